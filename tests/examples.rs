//! Runs the examples. One fixture gives the same output through every interface; Python's is in its own tests.

#![cfg(all(target_os = "linux", feature = "cli", feature = "english"))]

mod common;

use std::process::Command;

use common::assert_current;
use common::programs::{output, run_java, run_native};
use treewright::{Grammar, Options, Parser};

const C99: &[&str] = &["-std=c99", "-pedantic", "-ltreewright"];
const SENTENCES: &str = include_str!("../examples/sentences.txt");
const OWLS: &str = "(ROOT (S (NP (NNS Owls)) (VP (VBP hunt))))\n";

/// What each language's parsing example should print, from Rust.
fn expected() -> String {
    let (mut parser, mut text) =
        (Parser::new(Grammar::builtin("english").unwrap(), &Options::new()).unwrap(), String::new());
    for line in SENTENCES.lines() {
        let parse = parser.parse(&parser.read(line).unwrap()).unwrap();
        let (tree, words) = (parse.tree(), parse.tree().words().collect::<Vec<_>>());
        text += &if tree.is_empty() { "\n".to_owned() } else { format!("{tree}\n") };
        text.extend(
            tree.nodes()
                .filter(|node| node.label() == "NP")
                .map(|node| format!("  NP: {}\n", words[node.span()].join(" "))),
        );
    }
    text
}

fn expected_trees() -> String {
    expected().split_inclusive('\n').filter(|line| !line.starts_with(' ')).collect()
}

/// A treebank of one short tree, since Valgrind is slow.
fn with_treebank(run: impl FnOnce(&str) -> String) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, OWLS).unwrap();
    run(file.path().to_str().unwrap())
}

#[test]
fn rust_and_the_command_line() {
    assert_current("tests/sentences.expected", &expected());
    assert_eq!(output(Command::new(env!("CARGO_BIN_EXE_treewright")).arg("parse")), expected_trees());
}

#[test]
fn c() {
    assert_eq!(run_native("examples/parse.c", C99, &[]), expected());
}

#[test]
fn cpp() {
    assert_eq!(run_native("examples/parse.cpp", &["-std=c++17", "-pedantic", "-ltreewright"], &[]), expected());
}

#[test]
fn java() {
    assert_eq!(run_java("examples/Parse.java", &[]), expected());
}

#[test]
fn eight_pthreads_share_a_grammar() {
    let sentences: Vec<_> = SENTENCES.lines().chain(SENTENCES.lines()).collect();
    assert_eq!((sentences.len(), run_native("examples/threads.c", C99, &sentences)), (8, expected_trees().repeat(2)));
}

#[test]
fn training() {
    assert_eq!(with_treebank(|path| run_native("examples/train.c", C99, &[path, "owls.tw", "Owls hunt"])), OWLS);
}

#[test]
fn progress_and_cancelling() {
    let printed = with_treebank(|path| run_native("examples/progress.c", C99, &[path, "10"]));
    assert!(printed.starts_with("\r  0%") && printed.ends_with("%\ncancelled\n"), "{printed:?}");
}

#[test]
fn c89_with_dlopen() {
    let expected =
        "(ROOT (S (NP (NNS sailors)) (VP (VBD saw) (NP (NP (NNS whales)) (PP (IN with) (NP (NNS telescopes)))))))\n";
    assert_eq!(run_native("examples/legacy.c", &["-std=c89", "-pedantic"], &[]), expected);
}

/// Five strings that conflict in a ring, which no reduction decides, so that HiGHS runs under Valgrind.
#[cfg(feature = "highs")]
#[test]
fn a_bound_from_c() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let tree = |first: usize| format!("(S (X (T{first} w) (T{} w)) (T{} w))\n", (first + 1) % 5, (first + 2) % 5);
    std::fs::write(&file, (0..5).map(tree).collect::<String>()).unwrap();
    let printed = run_native("examples/bound.c", C99, &[file.path().to_str().unwrap()]);
    assert!(printed.starts_with("F1 44.44, and at most 44.44\n") && printed.lines().count() == 3, "{printed}");
}
