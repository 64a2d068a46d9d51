//! Inducing grammars from samples of known ones.

mod common;

use common::{load, options, project};
use treewright::{Corpus, Grammar, Options, Outcome, Parser, Sentence, Source};

fn grammar(path: &str) -> Grammar {
    Grammar::load(Source::Path(&project(path)), &Options::new()).unwrap()
}

fn corpus(text: &[u8]) -> Corpus {
    Corpus::load(Source::Memory(text), &Options::new()).unwrap()
}

fn sample(target: &Grammar, number: &str) -> Corpus {
    let mut text = Vec::new();
    target.sample(&mut text, &options(&[("number", number), ("max-words", "40")])).unwrap();
    corpus(&text)
}

fn figure(learned: &Grammar, target: Option<&Grammar>, corpus: Option<&Corpus>, name: &str) -> f64 {
    learned.judge(target, corpus, &Options::new()).unwrap()[name].as_f64().unwrap()
}

#[test]
fn the_default_recovers_centre_embedding_with_agreement() {
    let target = grammar("benches/grammars/embedding.pcfg");
    let learned = Grammar::induce(&sample(&target, "300"), &options(&[("threads", "2")])).unwrap();
    assert_eq!(figure(&learned, Some(&target), None, "f1"), 100.0);
}

#[test]
fn biclustering_alone_learns_recursion_by_attaching() {
    let text = b"S -> NP VP\nNP -> 'the' N\nN -> 'cat' | 'dog' | A N\nA -> 'big' | 'old'\nVP -> 'ate' | 'slept' | V NP\nV -> 'saw' | 'heard'";
    let target = Grammar::load(Source::Memory(text), &Options::new()).unwrap();
    let learned =
        Grammar::induce(&sample(&target, "200"), &options(&[("refine", "none"), ("start-rules", "drop")])).unwrap();
    assert_eq!(figure(&learned, Some(&target), None, "f1"), 100.0);
    assert_eq!(learned.option("fully-reduced"), Some("1.0000"));
}

#[test]
fn every_training_sentence_stays_derivable_on_any_number_of_threads() {
    let sentences = sample(&grammar("benches/grammars/questions.pcfg"), "400");
    for (name, value) in [("refine", "none"), ("search-work", "0"), ("search-work", "0.05"), ("max-groups", "0")] {
        for combine in ["best", "average"] {
            let induce = |threads| {
                let pairs = [("search-work", "0.02"), (name, value), ("combine", combine), ("threads", threads)];
                Grammar::induce(&sentences, &options(&pairs)).unwrap()
            };
            assert_eq!(figure(&induce("1"), None, Some(&sentences), "parsed"), 400.0, "{name} {value}");
            assert_eq!(induce("1").to_bytes(), induce("2").to_bytes());
        }
    }
}

#[test]
fn odd_corpora_give_a_grammar_or_a_clear_error() {
    assert_eq!(Grammar::induce(&corpus(b"\n \n"), &Options::new()).unwrap_err().cause, "there are no sentences");
    for text in ["a", "a\na\nb", "x x x x x x x x x\nx x x", "S N1 W1 -> ' \" '\" | [1] #\n( )"] {
        let sentences = corpus(text.as_bytes());
        let saved = Grammar::induce(&sentences, &Options::new()).unwrap().to_bytes();
        let learned = Grammar::load(Source::Memory(&saved), &Options::new()).unwrap();
        assert_eq!(figure(&learned, None, Some(&sentences), "parsed"), sentences.len() as f64, "{text}");
    }
}

#[test]
fn a_grammar_of_tags_brackets_every_sentence() {
    let (mut tagged, over_tags) =
        (Vec::new(), options(&[("input", "tagged"), ("terminals", "tags"), ("search-work", "0.05")]));
    load("examples/village.mrg").write(&mut tagged, &options(&[("to", "tagged")])).unwrap();
    let learned = Grammar::induce(&Corpus::load(Source::Memory(&tagged), &over_tags).unwrap(), &over_tags).unwrap();
    let mut parser = Parser::new(learned.into(), &options(&[("partial", "true")])).unwrap();
    for gold in load("examples/village-dev.mrg").trees() {
        // Backwards, few of them are in the language.
        let pairs: Vec<_> = gold.tagged().collect::<Vec<_>>().into_iter().rev().collect();
        let mut sentence = Sentence::from_words(pairs.iter().map(|pair| pair.1)).unwrap();
        pairs.iter().enumerate().for_each(|(position, pair)| sentence.allow_tag(position, pair.0, 1.0).unwrap());
        let parse = parser.parse(&sentence).unwrap();
        assert!(matches!(parse.outcome, Outcome::Parsed | Outcome::Partial));
        assert_eq!(parse.tree().tagged().collect::<Vec<_>>(), pairs);
    }
}
