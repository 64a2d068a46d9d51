//! Files as people really save them, with the right result for each in cases/EXPECTED.tsv.

mod common;

use common::{options, parser, project, read};
use treewright::{Grammar, Options, Parser, Source, describe, score};

#[test]
fn every_case_gives_its_expected_result() {
    let table = std::fs::read_to_string(project("tests/cases/EXPECTED.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [name, kind, outcome, expected] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let path = project("tests/cases").join(name);
        let file = Source::Path(&path);
        match (kind, outcome) {
            ("trees" | "conll", "ok") => {
                let sizes = describe(file, &Options::new()).unwrap();
                assert_eq!(format!("sentences={} words={}", sizes["sentences"], sizes["words"]), expected, "{name}");
            }
            ("chunks", "ok") => {
                let sizes = describe(file, &Options::new()).unwrap();
                let found = ["sentences", "words", "chunks"].map(|key| format!("{key}={}", sizes[key]));
                assert_eq!(found.join(" "), expected, "{name}");
            }
            (_, "error") => {
                let error = describe(file, &Options::new()).unwrap_err();
                let (line, cause) = expected.strip_prefix("line=").unwrap().split_once(' ').unwrap();
                assert!(
                    error.to_string().starts_with(&format!("{}:{line}: ", path.display()))
                        && error.cause.contains(cause),
                    "{error}"
                );
            }
            ("grammar", "ok") => {
                let (grammar, mut out) = (Grammar::load(file, &Options::new()).unwrap(), Vec::new());
                let mut parser = Parser::new(grammar.into(), &options(&[("count", "true")])).unwrap();
                parser.parse_stream(Source::Path(&path.with_extension("sentences")), &mut out, drop).unwrap();
                let counts = String::from_utf8(out).unwrap().trim_end().replace('\n', ",");
                assert_eq!(
                    format!("rules={} parses={counts}", describe(file, &Options::new()).unwrap()["rules"]),
                    expected,
                    "{name}"
                );
            }
            ("score", "ok") => {
                let score =
                    score(file, Source::Path(&path.with_extension("test")), &options(&[("rules", "evalb")])).unwrap();
                assert_eq!(format!("f1={:.2}", score.all.labelled.f1()), expected, "{name}");
            }
            ("sentences", "ok") => {
                let mut out = Vec::new();
                parser(&[]).parse_stream(file, &mut out, drop).unwrap();
                let (input, output) = (std::fs::read_to_string(&path).unwrap(), String::from_utf8(out).unwrap());
                assert_eq!(format!("lines={}", output.lines().count()), expected, "{name}");
                for (sentence, answer) in input.lines().zip(output.lines()) {
                    assert_eq!(
                        read(answer).word_count(),
                        sentence.split_ascii_whitespace().count(),
                        "{name}: {answer}"
                    );
                }
            }
            _ => panic!("{row}"),
        }
    }
}
