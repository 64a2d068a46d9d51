//! The command line, run as a user would.

#![cfg(all(feature = "cli", feature = "english"))]

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use common::project;
use serde_json::Value;

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_treewright"));
    command
        .args(arguments)
        .current_dir(project(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The exit status, standard output and standard error.
fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let output = assert_cmd::Command::new(env!("CARGO_BIN_EXE_treewright"))
        .args(arguments)
        .current_dir(project(""))
        .write_stdin(input)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn succeed(arguments: &[&str], input: &str) -> String {
    let (status, out, messages) = run(arguments, input);
    assert_eq!(status, 0, "{messages}");
    out
}

fn json(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&succeed(arguments, input)).unwrap()
}

#[test]
fn train_parse_and_score() {
    let folder = tempfile::tempdir().unwrap();
    let (model, dev) = (folder.path().join("village.tw"), "examples/village-dev.mrg");
    let model = model.to_str().unwrap();
    assert_eq!(
        succeed(
            &["train", "examples/village.mrg", "-", "--weight", "2,1", "--dev", dev, "-o", model],
            "(INTJ (UH Hi))"
        ),
        ""
    );
    let parsed = succeed(&["parse", "-m", model], &succeed(&["convert", dev, "--to", "tokens"], ""));
    assert!(json(&["score", dev, "-", "--json"], &parsed)["f1"].as_f64().unwrap() > 95.0);
    let tagged =
        succeed(&["parse", "-m", model, "--input", "tagged"], &succeed(&["convert", dev, "--to", "tagged"], ""));
    assert_eq!(json(&["score", dev, "--json"], &tagged)["tagging_accuracy"], 100.0);
    assert_eq!(json(&["info", model, "--json"], "")["kind"], "grammar");
    assert_eq!(json(&["info", dev, "--json"], "")["sentences"], 60);

    let best = json(&["parse", "-m", model, "--json"], "Ada slept .")["trees"][0].clone();
    let likelihood = succeed(&["likelihood", "-m", model], best["tree"].as_str().unwrap());
    assert_eq!(likelihood, format!("{:.6}\n", best["log_probability"].as_f64().unwrap()));
}

#[test]
fn the_built_in_model_takes_raw_text_and_keeps_offsets() {
    assert_eq!(
        succeed(&["parse"], "The café isn't open.\n"),
        "(ROOT (S (NP (DT The) (NN café)) (VP (VBZ is) (RB n't) (ADJP (JJ open))) (. .)))\n"
    );
    let parse = json(&["parse", "--posteriors"], "The café isn't open.");
    assert_eq!(parse["tokens"][3], serde_json::json!({"text": "n't", "tag": "RB", "start": 12, "end": 15}));
    assert_eq!(parse["posteriors"][0]["label"], "S");
    assert!(std::fs::metadata(project("models/english.tw")).unwrap().len() <= 8_000_000);
}

#[test]
fn a_dash_as_the_output_is_standard_output() {
    assert!(succeed(&["extract", "-", "-o", "-"], "(S (N owls) (V hunt))").contains("S -> N V"));
}

#[test]
fn kbest_gives_a_block_for_each_line() {
    let out = succeed(&["parse", "--kbest", "3"], "I saw a man with a hat.\n\nIt rains.\n");
    let shape: String = out.lines().map(|line| if line.is_empty() { '.' } else { 'T' }).collect();
    assert_eq!(shape, "TTT..TTT.");
    let (score, tree) = out.lines().next().unwrap().split_once('\t').unwrap();
    assert!(score.parse::<f64>().unwrap() <= 0.0 && tree.starts_with("(ROOT "));
}

#[test]
fn each_line_down_a_pipe_is_answered_at_once() {
    let mut child = start(&["parse"]);
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (send, receive) = std::sync::mpsc::channel();
    std::thread::spawn(move || output.lines().try_for_each(|line| send.send(line.unwrap())));
    for (line, answer) in [("\n", ""), ("It rains.\nIt", "rains"), (" pours.\n", "pours")] {
        input.write_all(line.as_bytes()).unwrap();
        assert!(receive.recv_timeout(std::time::Duration::from_secs(60)).unwrap().contains(answer));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = start(&["parse"]);
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"It rains.\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_man_page_and_completions_know_every_option() {
    let (page, script) = (succeed(&["manual"], "").replace("\\-", "-"), succeed(&["completions", "bash"], ""));
    for flag in treewright::settings::all().map(|setting| format!("--{}", setting.name)) {
        assert!(page.contains(&flag) && script.contains(&flag), "{flag}");
    }
}

#[test]
fn failures_have_their_status_and_place() {
    for (arguments, status, message) in [
        ("info tests/cases/trees-extra-close.mrg", 1, "tests/cases/trees-extra-close.mrg:6: closing bracket"),
        ("parse -m examples/village.mrg", 1, "examples/village.mrg: this is not a treewright model"),
        (
            "parse tests/cases/score-failed-parse.gold",
            0,
            "tests/cases/score-failed-parse.gold:1: this looks like a tree",
        ),
        (
            "parse tests/cases/conll-x-no-final-blank.conll",
            0,
            "tests/cases/conll-x-no-final-blank.conll:1: this looks like CoNLL-U",
        ),
        ("parse missing.txt", 1, "missing.txt: "),
        ("parse --max-words 1", 1, "<stdin>:1: the sentence has 2 words"),
        ("convert models/english.tw", 1, "models/english.tw: this is a model"),
        ("train examples/village.mrg -o missing/model.tw", 1, "missing/model.tw: "),
        ("parse --kbest 0", 2, "option `kbest` takes a whole number from 1"),
        ("train examples/village.mrg -o -", 2, "--output needs the name of a file"),
        ("parse --efort fast", 2, "error: unexpected argument"),
        ("train examples/village.mrg --weight 1,2 -o x.tw", 2, "--weight needs one number for each"),
    ] {
        let found = run(&arguments.split(' ').collect::<Vec<_>>(), "two words");
        assert!(found.0 == status && found.2.starts_with(message), "{arguments}: {found:?}");
    }
}

#[test]
#[cfg(feature = "highs")]
fn a_bound_on_short_sentences_writes_trees_that_score_its_f1() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trees");
    let (gold, trees) = ("examples/village.mrg", path.to_str().unwrap());
    let figure = |arguments: &[&str], key: &str| {
        let (_, json, _) = run(&[arguments, &["--max-length", "8", "--json"]].concat(), "");
        serde_json::from_str::<serde_json::Value>(&json).unwrap()[key].as_f64().unwrap()
    };
    let bound = figure(&["bound", gold, "--trees", trees], "best_f1");
    assert_eq!(figure(&["score", gold, trees, "--unlabelled"], "f1"), bound);
}

#[test]
fn a_failed_run_leaves_the_old_file_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old");
    std::fs::write(&path, "(X old)").unwrap();
    let old = path.to_str().unwrap();
    assert_eq!(run(&["train", "tests/cases/trees-missing-close.mrg", "-o", old], "").0, 1);
    assert_eq!(run(&["train", old, "-o", old], "").0, 2);
    assert_eq!(run(&["train", "examples/village.mrg", "--heads", old, "-o", old], "").0, 2);
    assert_eq!(run(&["reestimate", "-m", old, "-o", old], "").0, 2);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "(X old)");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
