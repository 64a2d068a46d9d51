//! The C API, its ABI, and the C++ and Java bindings over it.

#![cfg(all(target_os = "linux", feature = "english", feature = "highs"))]

mod common;

use std::collections::BTreeSet;
use std::process::Command;

use common::programs::{library_folder, output, run_java, run_native};
use common::project;

/// The declarations of the committed header, each on one line, without comments or parameter names.
fn declarations() -> BTreeSet<String> {
    let header = std::fs::read_to_string(project("include/treewright.h")).unwrap();
    let code: String =
        header.split("/*").map(|piece| piece.split_once("*/").map_or(piece, |(_, after)| after)).collect();
    let lines = code.lines().filter(|line| !line.starts_with('#') && !line.contains("extern \"C\""));
    let code = lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let unnamed = |parameter: &str| {
        if parameter == "void" {
            parameter
        } else {
            parameter.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_')
        }
        .trim()
        .to_owned()
    };
    let split = |statement: &str| match (statement.split_once('{'), statement.rsplit_once('(')) {
        (Some((_, members)), _) => members
            .split([',', '}'])
            .filter(|member| member.contains('='))
            .map(|member| member.trim().to_owned())
            .collect(),
        (_, Some((name, parameters))) => vec![format!(
            "{name}({})",
            parameters.trim_end_matches(')').split(',').map(unnamed).collect::<Vec<_>>().join(", ")
        )],
        _ => vec![statement.to_owned()],
    };
    code.split_terminator(';').flat_map(|statement| split(statement.trim())).collect()
}

fn functions() -> BTreeSet<String> {
    let name = |declaration: &String| Some(declaration.split_once('(')?.0.rsplit([' ', '*']).next()?.to_owned());
    declarations().iter().filter(|declaration| !declaration.starts_with("typedef")).filter_map(name).collect()
}

#[test]
fn every_function_with_good_and_bad_arguments() {
    assert_eq!(run_native("tests/c/api.c", &["-std=c99", "-pedantic", "-ltreewright"], &[]), "ok\n");
    let source = std::fs::read_to_string(project("tests/c/api.c")).unwrap();
    assert_eq!(
        functions().into_iter().filter(|name| !source.contains(&format!("{name}("))).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn loading_often_forking_and_unloading() {
    assert_eq!(run_native("tests/c/lifetime.c", &["-std=gnu99"], &[]), "ok\n");
}

#[test]
fn the_cpp_wrapper() {
    assert_eq!(run_native("tests/c/wrapper.cpp", &["-std=c++17", "-pedantic", "-ltreewright"], &[]), "ok\n");
}

#[test]
fn the_java_binding() {
    assert_eq!(run_java("bindings/java/test/BindingTest.java", &[&project("examples")]), "ok\n");
}

/// A binding names each function, or makes its name from the handle's, or covers it by another.
#[test]
fn every_binding_reaches_every_function() {
    let composed = ["_free", "_load", "_load_memory", "_save", "_save_memory", "_describe"];
    let walking = "tree_label tree_start tree_end tree_parent tree_first_child tree_next_sibling";
    for (path, covered) in [
        ("include", "tree_nodes tree_words analysis_tree_count analysis_span_count".to_owned()),
        ("bindings/java/src/treewright", format!("{walking} tree_word")),
        (
            "bindings/python/src/treewright",
            format!("{walking} analysis_span_count sentence_word_count score_get bound_get"),
        ),
    ] {
        let files = std::fs::read_dir(project(path)).unwrap().map(|entry| entry.unwrap().path());
        let source: String = files
            .filter(|file| file.is_file() && !file.ends_with("treewright.h"))
            .map(|file| std::fs::read_to_string(file).unwrap())
            .collect();
        let words: BTreeSet<_> = source.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_reached = |name: &str| {
            words.contains(name)
                || composed.iter().filter_map(|verb| name.strip_suffix(verb)).any(|handle| words.contains(handle))
                || covered.split(' ').chain(["grammar_train"]).any(|rest| name == format!("tw_{rest}"))
        };
        assert_eq!(functions().into_iter().filter(|name| !is_reached(name)).collect::<Vec<_>>(), [""; 0], "{path}");
    }
}

#[test]
fn the_library_exports_the_header_and_nothing_else() {
    let symbols = output(
        Command::new("nm")
            .args(["-D", "--defined-only", "--format=just-symbols"])
            .arg(library_folder().join("libtreewright.so")),
    );
    assert_eq!(symbols.lines().map(String::from).collect::<BTreeSet<_>>(), functions());
}

/// `make generated` adds to the record of a soname, and never takes from it.
#[test]
fn no_declaration_changes_under_one_soname() {
    let path = concat!("tests/abi/libtreewright.so.", env!("TREEWRIGHT_ABI"), ".txt");
    let (record, now) = (std::fs::read_to_string(project(path)).unwrap_or_default(), declarations());
    let lost: Vec<_> = record.lines().filter(|line| !now.contains(*line)).collect();
    assert!(lost.is_empty(), "these have changed or gone, which needs a new ABI number in build.rs: {lost:#?}");
    common::assert_current(path, &now.iter().flat_map(|line| [line, "\n"]).collect::<String>());
}
