//! The manual's examples. Its Python blocks are run by the Python tests, and its install commands by packages.sh.

#![cfg(all(unix, feature = "cli", feature = "english", feature = "highs"))]

mod common;

use std::path::Path;
use std::process::Command;

use common::{assert_current, project};

/// The language and text of each code block.
fn blocks() -> Vec<(String, String)> {
    let pages =
        std::fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([project("README.md")]);
    let texts = pages
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| std::fs::read_to_string(path).unwrap());
    let of_page = |text: String| {
        let fenced = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
        fenced.map(|(language, code)| (language.to_owned(), code.to_owned())).collect::<Vec<_>>()
    };
    texts.flat_map(of_page).collect()
}

/// What a script prints, in a scratch folder that has the examples.
fn shell(script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(project("examples"), folder.path().join("examples")).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_treewright")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let output =
        Command::new("sh").args(["-ec", script]).env("PATH", path).current_dir(folder.path()).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn commands_run_and_print_what_is_shown() {
    for (language, code) in blocks() {
        match language.as_str() {
            "sh" if code.lines().all(|line| line.starts_with("treewright ") || line.starts_with("echo ")) => {
                drop(shell(&code))
            }
            "console" => {
                let (commands, shown): (Vec<_>, Vec<_>) =
                    code.split_inclusive('\n').partition(|line| line.starts_with("$ "));
                assert_eq!(shell(&commands.iter().map(|line| &line[2..]).collect::<String>()), shown.concat());
            }
            _ => {}
        }
    }
}

#[test]
fn compiled_languages_are_quoted_from_the_examples() {
    let words = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
    for (language, example) in [("c", "parse.c"), ("cpp", "parse.cpp"), ("java", "Parse.java")] {
        let source = words(&std::fs::read_to_string(project("examples").join(example)).unwrap());
        let quoted: Vec<_> = blocks().into_iter().filter(|block| block.0 == language).collect();
        assert!(!quoted.is_empty() && quoted.iter().all(|(_, code)| source.contains(&words(code))), "{language}");
    }
}

#[test]
fn the_picture_is_current() {
    assert_current(
        "docs/tree.svg",
        &shell("echo \"The committee didn't approve the plan.\" | treewright parse | treewright draw --svg"),
    );
}
