//! Training, and the model files it makes.

mod common;

use std::sync::{Arc, Mutex};

use common::{load, options, read, tree, village};
use treewright::{ErrorKind, Grammar, Options, Outcome, Parser, Sentence, Source, Treebank, score_trees};

fn train(treebank: &Treebank, pairs: &[(&str, &str)]) -> Grammar {
    Grammar::train(treebank, None, &options(pairs)).unwrap()
}

fn tiny_model() -> Vec<u8> {
    train(
        &read(&"(S (NP (N a)) (VP (V b) (N c) (N a)))".repeat(10)),
        &[("rounds", "1"), ("epochs", "1"), ("hidden", "16")],
    )
    .to_bytes()
}

#[test]
fn the_defaults_learn_the_example_treebank() {
    let (dev, mut parser) = (load("examples/village-dev.mrg"), Parser::new(village(), &Options::new()).unwrap());
    let parses: Vec<_> =
        dev.trees().map(|tree| parser.parse(&Sentence::from_words(tree.words()).unwrap()).unwrap()).collect();
    let score = score_trees(dev.trees(), parses.iter().map(|parse| parse.tree()), &Options::new()).unwrap();
    assert!(score.all.labelled.f1() > 95.0, "{score}");
    assert_ne!(village().option("rounds"), Some("0"));
}

#[test]
fn substates_raise_the_likelihood_of_unseen_trees() {
    let dev = load("examples/village-dev.mrg");
    let likelihood = |grammar: Arc<Grammar>| {
        let mut parser = Parser::new(grammar, &Options::new()).unwrap();
        dev.trees().filter_map(|tree| parser.log_probability(tree)).filter(|value| value.is_finite()).sum::<f64>()
    };
    let plain = train(&load("examples/village.mrg"), &[("method", "plain"), ("epochs", "1")]);
    let gain = (likelihood(village()) - likelihood(Arc::new(plain))) / dev.word_count() as f64;
    assert!(gain > 0.1, "{gain} a word");
}

#[test]
fn a_plain_grammar_has_the_weighted_relative_frequencies() {
    let (first, second) = ("(S (NP (N a)) (VP (V b)))", "(S (NP (N c) (N a)) (VP (V b)))");
    let mut treebank = read(first);
    treebank.append(Treebank::load(Source::Memory(second.as_bytes()), &options(&[("weight", "3")])).unwrap());
    let mut parser =
        Parser::new(Arc::new(train(&treebank, &[("method", "plain"), ("epochs", "1")])), &Options::new()).unwrap();
    for (text, probability) in [(first, 1.0 / 4.0 * 4.0 / 7.0), (second, 3.0 / 4.0 * 3.0 / 7.0 * 4.0 / 7.0f64)] {
        assert!((parser.log_probability(&tree(text)).unwrap() - probability.ln()).abs() < 1e-5);
    }
    assert_eq!(parser.log_probability(&tree("(S (VP (V b)) (NP (N a)))")), Some(f64::NEG_INFINITY));
}

#[test]
fn the_heavier_treebank_wins_a_disagreement() {
    let styles = ["(ROOT (S (A (X a) (X b)) (X c)))", "(ROOT (S (X a) (B (X b) (X c))))"];
    for heavier in 0..2 {
        let mut treebank = Treebank::default();
        for index in 0..20 {
            treebank.push(tree(styles[index % 2]), if index % 2 == heavier { 5.0 } else { 1.0 }).unwrap();
        }
        let mut parser = Parser::new(Arc::new(train(&treebank, &[])), &Options::new()).unwrap();
        assert_eq!(parser.parse(&parser.read("a b c").unwrap()).unwrap().tree().to_string(), styles[heavier]);
    }
}

#[test]
fn dev_trees_choose_the_rounds() {
    let (treebank, quick) = (load("examples/village.mrg"), options(&[("epochs", "1")]));
    let rounds = |dev: &Treebank| {
        Grammar::train(&treebank, Some(dev), &quick)
            .map(|grammar| grammar.option("rounds").unwrap().parse::<u32>().unwrap())
    };
    assert!(rounds(&load("examples/village-dev.mrg")).unwrap() >= 2);
    // Subject and object have changed places, which only an unsplit grammar cannot mind.
    assert!(rounds(&read("(S (NP (PRP them)) (VP (VBD slept) (NP (PRP He))) (. ?))")).unwrap() < 2);
    assert!(rounds(&read("(IP (P x) (Q y))")).unwrap_err().cause.contains("same scheme"));
}

#[test]
fn the_model_depends_on_the_seed_and_not_on_the_threads() {
    let treebank = load("examples/village.mrg");
    let bytes = |threads, seed| train(&treebank, &[("threads", threads), ("seed", seed), ("epochs", "2")]).to_bytes();
    assert!(bytes("1", "1") == bytes("2", "1") && bytes("1", "1") == bytes("5", "1"));
    assert!(bytes("1", "1") != bytes("1", "2"));
}

#[test]
fn odd_treebanks_give_working_models() {
    let wide = format!("(S (Y b) {})", "(X a) ".repeat(300));
    let deep = format!("{}(X a){}", "(A ".repeat(2000), ")".repeat(2000));
    for text in
        ["(X a)", "(ROOT (X a) (X b)) (())", "(X (X (X a) (X b)))", "(S (ROOT (X a) (X b)) (X c))", &wide, &deep]
    {
        let treebank = read(text);
        let grammar = Grammar::load(
            Source::Memory(&train(&treebank, &[("rounds", "2"), ("epochs", "30")]).to_bytes()),
            &Options::new(),
        )
        .unwrap();
        let (mut parser, gold) =
            (Parser::new(Arc::new(grammar), &Options::new()).unwrap(), &treebank.entries()[0].tree);
        let parse = parser.parse(&Sentence::from_words(gold.words()).unwrap()).unwrap();
        assert!(parse.tree() == gold && parse.outcome != Outcome::Fallback, "{text:.40}: {:?}", parse.outcome);
        assert_eq!(parser.parse(&parser.read("five words it never saw").unwrap()).unwrap().tree().len(), 5);
    }
    assert_eq!(Grammar::train(&read("(())"), None, &Options::new()).unwrap_err().kind, ErrorKind::Input);
}

#[test]
fn progress_rises_on_the_calling_thread_and_can_cancel() {
    let (treebank, caller) = (load("examples/village.mrg"), std::thread::current().id());
    for stop_at in [2.0, 0.3] {
        let (heard, mut options) = (Arc::new(Mutex::new(Vec::new())), options(&[("threads", "2"), ("epochs", "5")]));
        let log = heard.clone();
        options.progress = Some(Arc::new(move |done| {
            assert_eq!(std::thread::current().id(), caller);
            log.lock().unwrap().push(done);
            done < stop_at
        }));
        let (result, heard) = (Grammar::train(&treebank, None, &options), heard.lock().unwrap());
        assert!(heard.is_sorted() && heard.len() > 10);
        assert_eq!(result.err().map(|error| error.kind), (stop_at < 1.0).then_some(ErrorKind::Cancelled));
        assert_eq!(heard.last() == Some(&1.0), stop_at > 1.0);
    }
}

#[test]
fn a_saved_model_parses_exactly_as_the_trained_one() {
    let bytes = village().to_bytes();
    let loaded = Arc::new(Grammar::load(Source::Memory(&bytes), &Options::new()).unwrap());
    assert!(loaded.to_bytes() == bytes);
    let [mut a, mut b] = [village(), loaded]
        .map(|grammar| Parser::new(grammar, &options(&[("kbest", "3"), ("posteriors", "true")])).unwrap());
    for tree in load("examples/village-dev.mrg").trees() {
        let sentence = Sentence::from_words(tree.words()).unwrap();
        assert_eq!(a.parse(&sentence).unwrap(), b.parse(&sentence).unwrap());
    }
}

#[test]
fn a_damaged_model_says_what_is_wrong() {
    let bytes = tiny_model();
    let cause = |bytes: &[u8]| Grammar::load(Source::Memory(bytes), &Options::new()).unwrap_err().cause;
    for at in (1..bytes.len()).filter(|at| *at < 100 || at % 37 == 0) {
        assert!(cause(&bytes[..at]).contains("cut short"));
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        assert!(cause(&flipped).contains(if at < 8 {
            "not a treewright model"
        } else if at < 12 {
            "newer"
        } else {
            "the model is"
        }));
    }
    assert!(cause(b"(S (X a))").contains("not a treewright model"));
}

#[test]
fn impossible_content_under_a_right_checksum_is_refused_or_harmless() {
    let bytes = tiny_model();
    let structure = bytes.windows(18).position(|name| name == b"network.embeddings").unwrap();
    let mut refused = 0;
    for (at, value) in
        (32..structure).flat_map(|at| [0, 3, 0xff].map(|value| (at, value))).filter(|&(at, value)| bytes[at] != value)
    {
        let mut changed = bytes[..bytes.len() - 4].to_vec();
        changed[at] = value;
        changed.extend(crc32fast::hash(&changed).to_le_bytes());
        match Grammar::load(Source::Memory(&changed), &Options::new()) {
            Ok(grammar) => {
                let mut parser =
                    Parser::new(Arc::new(grammar), &options(&[("kbest", "2"), ("posteriors", "true")])).unwrap();
                assert_eq!(parser.parse(&parser.read("a b new a").unwrap()).unwrap().tree().len(), 4);
            }
            Err(error) => refused += usize::from(error.kind == ErrorKind::Model),
        }
    }
    assert!(refused > 1000);
}
