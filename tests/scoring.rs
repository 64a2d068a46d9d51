//! Bracket scores, against counts worked out by hand and figures that EVALB printed.

mod common;

use common::{options, project};
use treewright::{Counts, Options, Result, Score, Source, score};

fn case(name: &str, options: &Options) -> Result<Score> {
    let [gold, test] = ["gold", "test"].map(|side| project(&format!("tests/cases/score-{name}.{side}")));
    score(Source::Path(&gold), Source::Path(&test), options)
}

fn texts(gold: &str, test: &str) -> Result<Score> {
    score(Source::Memory(gold.as_bytes()), Source::Memory(test.as_bytes()), &Options::new())
}

#[test]
fn by_default_no_sentence_drops_out() {
    let labelled = |name| case(name, &Options::new()).unwrap().all.labelled;
    assert_eq!(labelled("failed-parse"), Counts { gold: 13, test: 9, matched: 9 });
    assert_eq!(labelled("quote-tags"), Counts { gold: 12, test: 11, matched: 10 });
    assert_eq!(labelled("unlabelled-root"), Counts { gold: 7, test: 7, matched: 7 });
    let error = case("length-mismatch", &Options::new()).unwrap_err().to_string();
    assert!(
        error.ends_with("score-length-mismatch.test:1: sentence 1: word 2 is `cannot`, but `can` in the gold sentence"),
        "{error}"
    );
}

#[test]
fn evalb_rules_say_what_they_leave_out() {
    let left_out =
        |name| case(name, &options(&[("rules", "evalb")])).map(|score| (score.all.skipped, score.all.errors)).unwrap();
    assert_eq!(["failed-parse", "length-mismatch", "quote-tags"].map(left_out), [(1, 0), (0, 2), (0, 1)]);
}

#[test]
fn to_evalb_a_line_is_a_sentence() {
    let (gold, test) = (Source::Memory(b"(S (A (X a)) (X b))"), Source::Memory(b"(A (X a)) (X b)"));
    let score = score(gold, test, &options(&[("rules", "evalb")])).unwrap();
    assert_eq!(score.all.labelled, Counts { gold: 2, test: 1, matched: 1 });
}

#[test]
fn a_parameter_file_sets_the_rules() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.prm");
    let with = |text: &str| {
        std::fs::write(&path, text).unwrap();
        case("quote-tags", &options(&[("params", path.to_str().unwrap())]))
    };
    let deletions = "# ours\r\nDELETE_LABEL TOP\r\nDELETE_LABEL .\r\nDELETE_LABEL ''\r\nDELETE_LABEL ``\r\n";
    let quotes = with(&format!("{deletions}QUOTE_LABEL ''\nQUOTE_LABEL POS\nCUTOFF_LEN 4")).unwrap();
    assert_eq!(
        (quotes.all.errors, quotes.all.labelled, quotes.short.sentences),
        (0, Counts { gold: 12, test: 11, matched: 10 }, 1)
    );
    assert_eq!(with(&format!("{deletions}LABELED 0")).unwrap().all.labelled, Counts { gold: 8, test: 8, matched: 8 });
    assert_eq!(with("LABELED 1\nDELETE_LABLE TOP").unwrap_err().line, Some(2));
}

#[test]
fn every_measure_matches_a_count_by_hand() {
    let gold = "(S (NP (D a) (N b)) (VP (V c) (NP (N d))) (. .))\n(S (NP (N -LRB-)) (VP (V f)))";
    let test = "(S (D a) (VP (N b) (V c)) (PP (P d) (. .)))\n(S (NP (N \\()) (VP (V f)))";
    let json = texts(gold, test).unwrap().to_json();
    for (figure, expected) in [
        ("/precision", 400.0 / 6.0),
        ("/recall", 400.0 / 7.0),
        ("/unlabelled_f1", 1000.0 / 13.0),
        ("/exact_match", 50.0),
        ("/average_crossing", 0.5),
        ("/no_crossing", 50.0),
        ("/tagging_accuracy", 500.0 / 6.0),
        ("/by_label/NP/recall", 100.0 / 3.0),
        ("/by_label/VP/precision", 50.0),
        ("/by_length/1-10/f1", 800.0 / 13.0),
    ] {
        assert_eq!(json.pointer(figure).unwrap().as_f64(), Some(expected), "{figure}");
    }
}

#[test]
fn a_blank_line_is_a_failed_parse_only_where_the_lines_add_up() {
    let (a, b, c) = ("(S (X a))", "(S (X b))", "(S (X c))");
    let gold = format!("{a}\n{b}\n{c}\n");
    for test in [format!("{a}\n\n{c}\n"), format!("\n{b}\n{c}"), format!("{a}\r\n{b}\r\n\r\n")] {
        let all = texts(&gold, &test).unwrap().all;
        assert_eq!((all.failed, all.labelled), (1, Counts { gold: 3, test: 2, matched: 2 }));
    }
    assert_eq!(texts(&gold, &format!("{a}\n\n{b}\n\n{c}\n\n")).unwrap().all.labelled.f1(), 100.0);
    assert_eq!(texts(&gold, &format!("{a}\n{b}\n")).unwrap_err().cause, "there are 2 test trees for 3 gold trees");
}

#[test]
fn long_files_score_alike_however_their_lines_fall() {
    let trees = 1000;
    let (gold, test) = ("(S (NP (X a) (X b)) (X c))\n", "(S (X a) (NP (X b) (X c)))\n");
    let expected = Counts { gold: 2 * trees, test: 2 * trees, matched: trees };
    for layout in [gold.to_owned(), gold.replace(" (", "\n  ("), format!("{gold}\n")] {
        assert_eq!(texts(&layout.repeat(trees), &test.repeat(trees)).unwrap().all.labelled, expected);
    }
    let late = |last: &str| texts(&gold.repeat(trees), &(test.repeat(trees - 1) + last));
    assert_eq!(late("\n").unwrap().all.failed, 1);
    assert_eq!(late("(S (X a) (X b) (X d))").unwrap_err().line, Some(trees));
}
