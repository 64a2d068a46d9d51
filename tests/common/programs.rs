//! Compiles and runs programs in other languages against the shared library.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::project;

/// Cargo builds the shared library beside the test programs.
pub fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// What a command prints, given the example sentences. It must succeed without a message.
pub fn output(command: &mut Command) -> String {
    let child = command
        .env("LD_LIBRARY_PATH", library_folder())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child =
        child.unwrap_or_else(|error| panic!("{command:?}: {error}; `make test` installs what the tests need"));
    // Many of them read nothing.
    let _ = child.stdin.take().unwrap().write_all(include_bytes!("../../examples/sentences.txt"));
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// What a C or C++ program prints in a scratch folder. It must also run cleanly under Valgrind.
pub fn run_native(source: &str, flags: &[&str], arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let mut compile = Command::new(if source.ends_with(".cpp") { "c++" } else { "cc" });
    compile.args(["-Wall", "-Wextra", "-Werror", "-g", "-I"]).arg(project("include")).arg(project(source));
    output(compile.arg("-L").arg(library_folder()).args(flags).args(["-lm", "-ldl", "-pthread", "-o"]).arg(&program));
    let start = |command: &mut Command| output(command.args(arguments).current_dir(folder.path()));
    start(
        Command::new("valgrind")
            .args(["--quiet", "--error-exitcode=9", "--leak-check=full", "--num-callers=8"])
            .arg(&program),
    );
    start(&mut Command::new(&program))
}

/// What a Java program prints in a scratch folder, where the platform's charset is ASCII.
pub fn run_java(source: &str, arguments: &[&Path]) -> String {
    let (folder, jna) =
        (tempfile::tempdir().unwrap(), std::env::var("JNA").unwrap_or("/usr/share/java/jna.jar".into()));
    let binding =
        std::fs::read_dir(project("bindings/java/src/treewright")).unwrap().map(|entry| entry.unwrap().path());
    output(
        Command::new("javac")
            .args(["-Xlint:all,-path", "-cp", &jna, "-d"])
            .arg(folder.path())
            .args(binding)
            .arg(project(source)),
    );
    let mut java = Command::new("java");
    java.args(["-ea", "-Dfile.encoding=US-ASCII", "-cp", &format!(".:{jna}")])
        .arg(Path::new(source).file_stem().unwrap());
    output(java.args(arguments).current_dir(folder.path()))
}
