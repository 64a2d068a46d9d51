//! Parsing through the library. Its arithmetic is checked against brute force beside the parser's code.

mod common;

use common::{load, parser};
use serde_json::{Value, json};
use treewright::{Constraint, ErrorKind, Notice, Outcome, Parse, Sentence, Source};

const AMBIGUOUS: &str = "The baker opened the basket with the knife near the mill .";

fn parse(text: &str, pairs: &[(&str, &str)]) -> Parse {
    let mut parser = parser(pairs);
    parser.parse(&parser.read(text).unwrap()).unwrap()
}

/// The output of a stream, and the message for each sentence that was refused.
fn stream(input: &[u8], pairs: &[(&str, &str)]) -> (String, Vec<String>) {
    let (mut out, mut refused) = (Vec::new(), Vec::new());
    let note =
        |notice| refused.extend(if let Notice::Refused(error) = notice { Some(error.to_string()) } else { None });
    parser(pairs).parse_stream(Source::Memory(input), &mut out, note).unwrap();
    (String::from_utf8(out).unwrap(), refused)
}

#[test]
fn more_trees_are_distinct_ordered_and_start_with_the_best() {
    let (one, many) = (parse(AMBIGUOUS, &[]), parse(AMBIGUOUS, &[("kbest", "10")]));
    let distinct: std::collections::HashSet<_> =
        many.candidates.iter().map(|candidate| candidate.tree.to_string()).collect();
    assert_eq!((distinct.len(), many.tree(), many.outcome), (10, one.tree(), Outcome::Parsed));
    assert!(many.candidates.is_sorted_by(|a, b| a.score >= b.score));
    assert!(many.candidates.iter().all(|candidate| candidate.log_probability.unwrap() < 0.0));
}

#[test]
fn given_tags_are_kept_even_if_the_grammar_lacks_them() {
    let tags = |parse: &Parse| parse.tree().tagged().map(|(tag, _)| tag).collect::<Vec<_>>().join(" ");
    let given = parse("The/DT old/NN 1/2/VBD ./.", &[("input", "tagged")]);
    assert_eq!((tags(&given).as_str(), given.tree().word(2)), ("DT NN VBD .", Some("1/2")));
    let foreign = parse("The/DT baker/NOUN slept/VBD ./.", &[("input", "tagged")]);
    assert_eq!((tags(&foreign).as_str(), foreign.outcome), ("DT NOUN VBD .", Outcome::Loosened));
    for (weights, tag) in [(json!({"NN": 1000, "NNS": 1}), "NN"), (json!({"NN": 1, "NNS": 1000}), "NNS")] {
        let line = json!({"tokens": ["The", "sheep", "slept", "."], "tags": ["DT", weights, null, null]}).to_string();
        assert_eq!(tags(&parse(&line, &[("input", "json")])), format!("DT {tag} VBD ."));
    }
}

#[test]
fn any_words_get_a_tree_that_meets_any_constraints() {
    let (dev, mut random) = (load("examples/village-dev.mrg"), fastrand::Rng::with_seed(1));
    let vocabulary: Vec<_> = dev.trees().flat_map(|tree| tree.words()).chain(["(", "a b", "雨", "\0"]).collect();
    let (mut parsers, mut outcomes) =
        ([parser(&[]), parser(&[("kbest", "3")]), parser(&[("time-limit", "0")])], Vec::new());
    for round in 0..600 {
        let words: Vec<_> = (0..random.usize(1..12)).map(|_| vocabulary[random.usize(..vocabulary.len())]).collect();
        let mut sentence = Sentence::from_words(words.iter().copied()).unwrap();
        for _ in 0..random.usize(..4) {
            let (start, label) =
                (random.usize(..words.len()), [None, Some("NP"), Some("VP"), Some("S")][random.usize(..4)]);
            // Contradictions are refused, and leave the sentence as it was.
            let _ = sentence.constrain(Constraint {
                span: start..random.usize(start + 1..=words.len()),
                label: label.map(String::from),
                required: random.bool(),
            });
        }
        let parse = parsers[round % 3].parse(&sentence).unwrap();
        outcomes.push(parse.outcome);
        for tree in parse.candidates.iter().map(|candidate| &candidate.tree) {
            assert_eq!(tree.words().collect::<Vec<_>>(), words);
            for Constraint { span, label, required } in sentence.constraints() {
                let mut phrases = tree.nodes().skip(1).filter(|node| !node.is_tag() && node.span() == *span);
                assert_eq!(
                    phrases.any(|node| label.as_ref().is_none_or(|label| label == node.label())),
                    *required,
                    "{sentence:?} {tree}"
                );
            }
        }
    }
    assert!(
        [Outcome::Parsed, Outcome::Loosened, Outcome::Fallback, Outcome::TimedOut]
            .iter()
            .all(|outcome| outcomes.contains(outcome))
    );
}

#[test]
fn impossible_requests_are_refused_with_their_cause() {
    let requests = [
        (r#""required": [[0, 2], [1, 3]]"#, "cross"),
        (r#""required": [[0, 2, "NP"]], "forbidden": [[0, 2]]"#, "both required and forbidden"),
        (r#""required": [[2, 4]]"#, "no span 2..4"),
        (r#""forbidden": [[0, 2, "XP"]]"#, "no phrase label `XP`"),
        (r#""tags": ["DT"]"#, "one item for each token"),
        (r#""tags": [{"DT": -1}, null, null]"#, "positive weight"),
        (r#""requierd": []"#, "unknown key"),
    ];
    for (request, cause) in requests {
        let (out, refused) =
            stream(format!(r#"{{"tokens": ["a", "b", "c"], {request}}}"#).as_bytes(), &[("input", "json")]);
        assert!(out == "(())\n" && refused[0].starts_with("line 1: ") && refused[0].contains(cause), "{refused:?}");
    }
}

#[test]
fn limits_are_refused_by_name() {
    let long = Sentence::from_words(std::iter::repeat_n("the", 400)).unwrap();
    for (limit, value) in [("max-words", "399"), ("max-token-bytes", "2"), ("max-chart-mib", "1")] {
        let error = parser(&[(limit, value)]).parse(&long).unwrap_err();
        assert!(error.kind == ErrorKind::Limit && error.cause.contains(limit), "{error}");
    }
}

#[test]
fn the_longest_sentence_parses_on_a_small_stack() {
    let (mut parser, text) = (parser(&[("kbest", "3")]), "Ada said that ".repeat(332) + "the baker slept .");
    let thread = std::thread::Builder::new()
        .stack_size(128 << 10)
        .spawn(move || parser.parse(&parser.read(&text).unwrap()).unwrap());
    assert_eq!(thread.unwrap().join().unwrap().tree().len(), 1000);
}

#[cfg(feature = "english")]
#[test]
fn a_long_line_of_one_word_still_gets_a_tree() {
    let mut parser =
        treewright::Parser::new(treewright::Grammar::builtin("english").unwrap(), &common::options(&[])).unwrap();
    for word in ["the", "雨"] {
        assert_eq!(parser.parse(&Sentence::from_words([word; 1000]).unwrap()).unwrap().tree().len(), 1000);
    }
}

#[test]
fn composed_and_decomposed_accents_are_one_word() {
    let [composed, decomposed] = ["Ada sold a café .", "Ada sold a cafe\u{301} ."].map(|text| parse(text, &[]));
    assert_eq!(composed.candidates[0].score, decomposed.candidates[0].score);
    assert_eq!(decomposed.tree().word(3), Some("cafe\u{301}"));
}

#[test]
fn a_stream_keeps_its_order_and_bytes_on_any_threads() {
    let dev = load("examples/village-dev.mrg");
    let lines: Vec<_> = dev.trees().map(|tree| tree.words().collect::<Vec<_>>().join(" ")).collect();
    let expected: String = lines.iter().map(|line| format!("{}\n", parse(line, &[]).tree())).collect();
    // Enough for more than one batch.
    let input = (lines.join("\n") + "\n").repeat(80);
    for threads in ["1", "3"] {
        assert!(stream(input.as_bytes(), &[("threads", threads)]).0 == expected.repeat(80));
    }
}

#[test]
fn a_refused_line_does_not_stop_the_others() {
    let (out, refused) = stream(b"Hello\r\n\ncaf\xe9\na b c\nHello", &[("max-words", "2")]);
    assert_eq!(out, "(ROOT (INTJ (UH Hello)))\n\n(())\n(())\n(ROOT (INTJ (UH Hello)))\n");
    assert!(
        refused[0].starts_with("line 3: not valid UTF-8") && refused[1].starts_with("line 4: the sentence has 3 words"),
        "{refused:?}"
    );
}

#[test]
fn conllu_gives_the_forms_of_its_words() {
    let row = |id: &str, form: &str| format!("{id}\t{form}{}\n", "\t_".repeat(8));
    let input = [
        "# text\n",
        &row("1-2", "Ada's"),
        &row("1", "Ada"),
        &row("2", "a b"),
        &row("2.1", "x"),
        "\n\n# two\n1 broken\n\n",
        &row("1", "Hello"),
    ]
    .concat();
    let (out, refused) = stream(input.as_bytes(), &[("input", "conllu"), ("json", "true")]);
    let words = |line: &str| {
        serde_json::from_str::<Value>(line).unwrap()["tokens"]
            .as_array()
            .unwrap()
            .iter()
            .map(|token| token["text"].clone())
            .collect()
    };
    assert_eq!(out.lines().map(words).collect::<Vec<Value>>(), [json!(["Ada", "a b"]), json!([]), json!(["Hello"])]);
    assert!(refused[0].starts_with("line 9: "), "{refused:?}");
}

#[test]
fn paragraphs_are_cut_into_sentences_with_offsets_from_the_start() {
    let input = b"Ada slept. Bram\r\nlaughed!\r\n\r\n\r\nHello\n\nAda\nslept. The caf\xe9 waited. Thanks";
    let (out, refused) = stream(input, &[("input", "paragraphs"), ("json", "true")]);
    let words = |line: &str| {
        let tokens = serde_json::from_str::<Value>(line).unwrap()["tokens"].as_array().unwrap().clone();
        let at = |token: &Value, key: &str| token[key].as_u64().unwrap() as usize;
        tokens
            .iter()
            .map(|token| str::from_utf8(&input[at(token, "start")..at(token, "end")]).unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        out.lines().map(words).collect::<Vec<_>>(),
        ["Ada slept .", "Bram laughed !", "Hello", "Ada slept .", "", "Thanks"]
    );
    assert!(refused.len() == 1 && refused[0].starts_with("line 8: not valid UTF-8"), "{refused:?}");
}

#[test]
fn both_spellings_of_a_bracket_parse_alike() {
    let [literal, escaped] =
        ["Ada ( the baker ) slept .", "Ada -LRB- the baker -RRB- slept ."].map(|text| parse(text, &[("kbest", "1")]));
    assert_eq!((literal.tree().word(1), literal.tree().to_string()), (Some("("), escaped.tree().to_string()));
    assert_eq!(literal.candidates[0].log_probability, escaped.candidates[0].log_probability);
}
