//! Written grammars: reading, parsing, sampling and re-estimating.

mod common;

use std::sync::Arc;

use common::{load, options, tree, village};
use treewright::{Corpus, ErrorKind, Grammar, Notice, Options, Parser, Result, Source, Treebank, describe};

const SHAPES: &str = include_str!("../examples/shapes.pcfg");

fn read(text: impl AsRef<[u8]>) -> Result<Grammar> {
    Grammar::load(Source::Memory(text.as_ref()), &Options::new())
}

fn written(grammar: &Grammar) -> String {
    String::from_utf8(grammar.to_bytes()).unwrap()
}

fn corpus(text: &str) -> Corpus {
    Corpus::load(Source::Memory(text.as_bytes()), &Options::new()).unwrap()
}

/// What `parse` writes, with each message after it.
fn parse(grammar: &str, pairs: &[(&str, &str)], input: &str) -> String {
    let (mut out, mut messages) = (Vec::new(), String::new());
    let notify = |notice| match notice {
        Notice::Marked(message) => messages += &format!("{message}\n"),
        Notice::Refused(message) => messages += &format!("refused: {message}\n"),
    };
    let mut parser = Parser::new(Arc::new(read(grammar).unwrap()), &options(pairs)).unwrap();
    parser.parse_stream(Source::Memory(input.as_bytes()), &mut out, notify).unwrap();
    String::from_utf8(out).unwrap() + &messages
}

fn sample(grammar: &Grammar, number: &str) -> Result<String> {
    let mut out = Vec::new();
    grammar.sample(&mut out, &options(&[("number", number)])).map(|()| String::from_utf8(out).unwrap())
}

#[test]
fn a_grammar_reads_the_same_however_it_was_saved() {
    let clean = written(&read(SHAPES).unwrap());
    let utf16 = "\u{feff}".encode_utf16().chain(SHAPES.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{SHAPES}"),
        SHAPES.replace('\n', " \r\n\r\n"),
        SHAPES.replace("]\n", "] # a remark\n").replace(" -> ", "->"),
        SHAPES.replace(" | ", " |\\\n\t"),
        SHAPES.trim_end().to_owned(),
        clean.clone(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(written(&read(&bytes).unwrap()), clean);
        assert_eq!(describe(Source::Memory(&bytes), &Options::new()).unwrap()["rules"], 16);
    }
}

#[test]
fn mistakes_are_named_with_their_lines() {
    let cases: [(&[u8], &str); 9] = [
        (b"S -> A\nA -> 'a", "line 2: `'a` lacks its closing '"),
        (b"S -> A [1.0]\n\nA -> 'a'", "line 3: a rule for A has no probability"),
        (b"S -> 'a' [1.5] | 'b' [-0.5]", "line 1: a probability must be"),
        (b"S -> [1.0] 'a'", "line 1: a probability must come last"),
        (b"S -> A\nA 'a'", "line 2: expected a rule"),
        (b"S -> A A -> 'a'", "line 1: a second `->`"),
        (b"S -> 'a'\nS -> 'caf\xe9'", "line 2: not valid UTF-8"),
        (b"%start T\nS -> 'a'", "the start symbol T has no rules"),
        (b"(S (N owls))", "this is not a treewright model, nor a grammar; it holds bracketed trees"),
    ];
    for (text, message) in cases {
        let error = read(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_sentence_outside_the_language_is_an_answer() {
    let input = "a circle rolls\n\na cube rolls\nrolls a circle\n";
    let reasons = "line 3: the grammar does not have the word `cube`\nline 4: the grammar has these words, but no tree for them\n";
    assert_eq!(parse(SHAPES, &[], input), format!("(S (NP (Det a) (N circle)) (VP rolls))\n\n(())\n(())\n{reasons}"));
    let figures = [("recognise", "true"), ("count", "true"), ("probability", "true")];
    let first = format!("true\t1\t{:.6}", (0.8 * 0.4 * 0.5 * 0.4_f64).ln());
    assert_eq!(parse(SHAPES, &figures, input), format!("{first}\n\nfalse\t0\t-inf\nfalse\t0\t-inf\n{reasons}"));
    assert_eq!(
        parse(SHAPES, &[("partial", "true")], "a cube touches the square\n"),
        "(S (Det a) (X cube) (VP (V touches) (NP (Det the) (N square))))\n"
    );
}

#[test]
fn a_long_sentence_keeps_its_tiny_probability() {
    let (grammar, words) = ("S -> 'a' S [0.001] | 'a' [0.999]", "a ".repeat(1000));
    let expected = 999.0 * 0.001_f64.ln() + 0.999_f64.ln();
    assert_eq!(parse(grammar, &[("probability", "true")], &words), format!("{expected:.6}\n"));
    assert!(parse(grammar, &[("kbest", "3")], &words).starts_with(&format!("{expected:.6}\t(S a (S a")));
}

#[test]
fn limits_refuse_a_sentence_and_not_the_run() {
    let answer =
        parse("S -> S S | 'a'", &[("max-chart-mib", "1"), ("count", "true")], &format!("{}\na a a", "a ".repeat(500)));
    assert!(answer.starts_with("(())\n2\nrefused: line 1") && answer.contains("max-chart-mib"), "{answer}");
    // The smallest tree has 2^60 empty phrases.
    let nested: String = (0..60).map(|level| format!("E{level} -> E{0} E{0}\n", level + 1)).collect();
    let grammar = format!("S -> 'a' E0\n{nested}E60 ->");
    assert!(parse(&grammar, &[], "a").contains("max-chart-mib"));
    assert_eq!(parse(&grammar, &[("count", "true")], "a"), "1\n");
}

#[test]
fn posteriors_share_out_an_attachment() {
    let answer = parse(SHAPES, &[("posteriors", "true")], "a circle covers a square above a circle");
    let spans = &serde_json::from_str::<serde_json::Value>(&answer).unwrap()["posteriors"];
    let object = spans.as_array().unwrap().iter().find(|span| span["start"] == 3 && span["end"] == 8).unwrap();
    assert!((object["probability"].as_f64().unwrap() - 0.2 / (0.2 + 0.1)).abs() < 1e-9);
}

#[test]
fn a_treebank_grammar_scores_its_trees_and_takes_tags() {
    let trees = common::read("(S (NP (PRP$ our) (NN boat)) (VP (VBZ drifts))) (S (NP (NN rain)) (VP (VBZ falls)))");
    let text = written(&Grammar::extract(&trees, &Options::new()).unwrap());
    assert!(text.contains("NP -> PRP_x24_ NN [0.5]"), "{text}");
    let mut parser = Parser::new(Arc::new(read(&text).unwrap()), &Options::new()).unwrap();
    assert!((parser.log_probability(&trees.entries()[0].tree).unwrap() - 0.125_f64.ln()).abs() < 1e-12);
    assert_eq!(parser.log_probability(&tree("(S (NP (NN rain)))")), Some(f64::NEG_INFINITY));
    assert_eq!(
        parse(&text, &[("input", "tagged")], "my/PRP$ kite/NN soars/VBZ"),
        "(ROOT (S (NP (PRP$ my) (NN kite)) (VP (VBZ soars))))\n"
    );
}

#[test]
fn its_trees_join_a_treebank_in_the_usual_form() {
    let mut parser = Parser::new(Arc::new(read("S -> E 'a' N\nE ->\nN -> 'b'").unwrap()), &Options::new()).unwrap();
    let (parse, mut treebank) = (parser.parse(&parser.read("a b").unwrap()).unwrap(), Treebank::default());
    assert_eq!(parser.log_probability(parse.tree()), Some(0.0));
    treebank.push(parse.tree().clone(), 1.0).unwrap();
    assert_eq!(treebank.entries()[0].tree.to_string(), "(ROOT (S (a a) (N b)))");
}

#[test]
fn samples_follow_the_probabilities() {
    let text = sample(&read(SHAPES).unwrap(), "20000").unwrap();
    for sentence in
        ["the circle rolls", "a triangle rolls", "the circle covers the circle", "the circle above the circle rolls"]
    {
        let expected =
            20000.0 * parse(SHAPES, &[("probability", "true")], sentence).trim().parse::<f64>().unwrap().exp();
        let seen = text.lines().filter(|line| *line == sentence).count() as f64;
        assert!((seen - expected).abs() < 4.0 * expected.sqrt(), "{sentence}: {seen}, not {expected}");
    }
    for endless in ["S -> 'a' S", "S -> A\nA -> S", "S -> S S S [0.999999999] | 'a' [0.000000001]"] {
        assert!(sample(&read(endless).unwrap(), "1").unwrap_err().cause.contains("never end"));
    }
}

#[test]
fn reestimating_finds_the_frequencies_and_raises_the_likelihood() {
    let grammar = read("S -> 'a' S | 'b' | 'c' T\nT -> 'x' | 'y'").unwrap();
    let fitted = grammar.reestimate(&corpus("a a b\nb\nnot in it\n"), &Options::new()).unwrap();
    assert_eq!(written(&fitted), "S -> 'a' S [0.5]\nS -> 'b' [0.5]\nT -> 'x' [0.5]\nT -> 'y' [0.5]\n");
    assert_eq!(fitted.option("parsed"), Some("2"));
    assert!(grammar.reestimate(&corpus("z"), &Options::new()).unwrap_err().cause.contains("none of the sentences"));

    let sentences = corpus(&sample(&read(SHAPES).unwrap(), "300").unwrap());
    let start = read(SHAPES.replace("[0.8]", "[0.1]").replace("PP [0.2]", "PP [0.9]")).unwrap();
    let after = |iterations, threads| {
        start.reestimate(&sentences, &options(&[("iterations", iterations), ("threads", threads)])).unwrap()
    };
    let likelihood = |grammar: Grammar| {
        grammar.judge(None, Some(&sentences), &Options::new()).unwrap()["log_likelihood"].as_f64().unwrap()
    };
    let rising = [start.clone(), after("1", "1"), after("2", "1"), after("30", "1")].map(likelihood);
    assert!(rising.is_sorted_by(|a, b| a < b) && rising[3] > likelihood(read(SHAPES).unwrap()), "{rising:?}");
    assert_eq!(written(&after("3", "1")), written(&after("3", "2")));
}

#[test]
fn judging_measures_each_language_by_the_other() {
    let (narrow, wide) = (read("S -> 'a' | 'b'").unwrap(), read("S -> 'a' | 'b' | 'c' | 'a' 'b'").unwrap());
    let figures = narrow.judge(Some(&wide), Some(&corpus("a\nc\nb")), &options(&[("samples", "10000")])).unwrap();
    let figure = |name: &str| figures[name].as_f64().unwrap();
    assert!(figure("precision") == 100.0 && (figure("recall") - 50.0).abs() < 2.0 && (figure("f1") - 66.7).abs() < 2.0);
    assert!(figure("parsed") == 2.0 && (figure("log_likelihood") - 0.25_f64.ln()).abs() < 1e-12);
}

#[test]
fn the_and_or_form_keeps_every_probability() {
    let converted = written(&read(SHAPES).unwrap().and_or().unwrap());
    assert!(converted.contains("NP -> NP_AND2 [0.2]\nNP_AND1 -> Det N [1]\n"), "{converted}");
    let (input, figures) =
        (sample(&read(SHAPES).unwrap(), "30").unwrap(), [("probability", "true"), ("count", "true")]);
    assert_eq!(parse(&converted, &figures, &input), parse(SHAPES, &figures, &input));
}

#[test]
fn a_trained_model_says_what_it_cannot_do() {
    assert_eq!(sample(&village(), "1").unwrap_err().kind, ErrorKind::Usage);
    assert!(Parser::new(village(), &options(&[("count", "true")])).err().unwrap().cause.contains("written grammar"));
    assert!(sample(&Grammar::extract(&load("examples/village.mrg"), &Options::new()).unwrap(), "1").is_ok());
}
