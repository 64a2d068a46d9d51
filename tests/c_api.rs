//! Compiles C programs against the shared library and runs them, alone and under Valgrind.

#![cfg(all(target_os = "linux", feature = "english"))]

mod common;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use common::project;

/// Cargo builds the shared library beside the test programs.
fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

fn output(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}; `make test` installs what the tests need"));
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// What the program prints when it runs in a scratch folder. It must also run cleanly under Valgrind.
fn run(source: &str, arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let mut compile = Command::new("cc");
    compile
        .args(["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-g", "-I"])
        .arg(project("include"))
        .arg(project(source));
    output(compile.arg("-L").arg(library_folder()).args(["-ltreewright", "-lm", "-pthread", "-o"]).arg(&program));
    let start = |command: &mut Command| {
        output(command.args(arguments).current_dir(folder.path()).env("LD_LIBRARY_PATH", library_folder()))
    };
    start(
        Command::new("valgrind")
            .args(["--quiet", "--error-exitcode=9", "--leak-check=full", "--num-callers=8"])
            .arg(&program),
    );
    start(&mut Command::new(&program))
}

#[test]
fn the_parsing_example() {
    let expected =
        "(ROOT (S (NP (DT The) (NN dog)) (VP (VBD found) (NP (DT a) (NN bone))) (. .)))\n  NP: The dog\n  NP: a bone\n";
    assert_eq!(run("examples/parse.c", &["The dog found a bone."]), expected);
}

#[test]
fn the_training_example() {
    // One short tree, since Valgrind is slow.
    let (file, tree) = (tempfile::NamedTempFile::new().unwrap(), "(ROOT (S (NP (NNS Owls)) (VP (VBP hunt))))\n");
    std::fs::write(&file, tree).unwrap();
    assert_eq!(run("examples/train.c", &[file.path().to_str().unwrap(), "owls.tw", "Owls hunt"]), tree);
}

#[test]
fn every_function_with_good_and_bad_arguments() {
    assert_eq!(run("tests/c/api.c", &[]), "ok\n");
    let source = std::fs::read_to_string(project("tests/c/api.c")).unwrap();
    assert_eq!(
        declared().into_iter().filter(|name| !source.contains(&format!("{name}("))).collect::<Vec<_>>(),
        [""; 0]
    );
}

/// The functions of the committed header.
fn declared() -> BTreeSet<String> {
    let header = std::fs::read_to_string(project("include/treewright.h")).unwrap();
    let before_brackets = header.split('(').filter_map(|before| before.rsplit([' ', '*', '\n']).next());
    before_brackets.filter(|name| name.starts_with("tw_") && !name.ends_with(')')).map(String::from).collect()
}

#[test]
fn the_library_exports_the_header_and_nothing_else() {
    let symbols = output(
        Command::new("nm")
            .args(["-D", "--defined-only", "--format=just-symbols"])
            .arg(library_folder().join("libtreewright.so")),
    );
    assert_eq!(symbols.lines().map(String::from).collect::<BTreeSet<_>>(), declared());
}

#[test]
fn the_header_is_valid_cpp() {
    assert_eq!(
        output(
            Command::new("c++")
                .args(["-Wall", "-Werror", "-fsyntax-only", "-x", "c++"])
                .arg(project("include/treewright.h"))
        ),
        ""
    );
}
