//! Word classes, grammar specialisation and phonotactics, on problems whose answers are known.

mod common;

use std::collections::BTreeSet;
use std::sync::Arc;

use common::{options, read};
use fastrand::Rng;
use treewright::{Chunker, Corpus, Grammar, Options, Parser, Phonotactics, Source};

fn corpus(text: &str, set: &Options) -> Corpus {
    Corpus::load(Source::Memory(text.as_bytes()), set).unwrap()
}

#[test]
fn planted_classes_are_found_and_stand_in_for_tags() {
    // Each class of words has its letter. The most frequent words are all of one class, so the seeds are wrong.
    let (mut random, mut text) = (Rng::with_seed(1), String::new());
    for _ in 0..2000 {
        for class in ["dnvdn", "danv", "dnvpdan"][random.usize(..3)].chars() {
            text += &format!("{class}{} ", random.usize(..if class == 'd' { 5 } else { 12 }));
        }
        text.push('\n');
    }
    let list = corpus(&text, &Options::new()).word_classes(&options(&[("classes", "5")])).unwrap();
    let pairs: BTreeSet<_> = list.lines().map(|line| (&line[..1], line.split('\t').nth(1).unwrap())).collect();
    assert_eq!((pairs.len(), pairs.iter().map(|pair| pair.1).collect::<BTreeSet<_>>().len()), (5, 5), "{pairs:?}");

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), &list).unwrap();
    let set = options(&[("word-classes", file.path().to_str().unwrap()), ("method", "baseline")]);
    let chunker = Chunker::train(&read("d0 B-NP\nn0 I-NP\nv0 B-VP\n"), &set).unwrap();
    let loaded = Chunker::load(Source::Memory(&chunker.to_bytes())).unwrap();
    let found = loaded.tag("v7 X\nd3 X\nn5 X", &Options::new()).unwrap();
    assert_eq!(found.tags().collect::<Vec<_>>(), ["B-VP", "B-NP", "I-NP"]);
    let induced = Grammar::induce(&corpus("d0 n1 v2\nd3 n4 v5\n", &set), &options(&[("runs", "1")])).unwrap();
    assert_eq!(induced.describe()["terminals"], 3);
}

#[test]
fn a_specialised_grammar_is_less_ambiguous_and_falls_back() {
    let rules =
        "S -> NP VP\nVP -> V NP | V NP PP\nNP -> N | NP PP | P N\nPP -> R NP\nN -> 'n'\nV -> 'v'\nR -> 'r'\nP -> 'p'";
    let original = Grammar::load(Source::Memory(rules.as_bytes()), &Options::new()).unwrap();
    // In this domain only subjects have a modifier inside them.
    let tree = "(S (NP (NP (N n)) (PP (R r) (NP (N n)))) (VP (V v) (NP (N n)) (PP (R r) (NP (N n)))))";
    let special = original.specialise(&read(&tree.repeat(100)), &Options::new()).unwrap();
    let special = Grammar::load(Source::Memory(&special.to_bytes()), &Options::new()).unwrap();
    let parse = |grammar: &Grammar, words: &str| {
        let mut parser = Parser::new(Arc::new(grammar.clone()), &options(&[("kbest", "9")])).unwrap();
        parser
            .parse(&parser.read(words).unwrap())
            .unwrap()
            .candidates
            .iter()
            .map(|own| own.tree.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!((parse(&original, "n r n v n r n").len(), parse(&special, "n r n v n r n")), (2, vec![tree.to_owned()]));
    assert_eq!(parse(&special, "p n v n r n"), parse(&original, "p n v n r n"));
    assert!(original.specialise(&read("(X (N n))"), &Options::new()).unwrap_err().cause.contains("derives none"));
}

#[test]
fn every_learner_finds_planted_syllables() {
    let (onsets, codas) =
        (["p", "t", "k", "s p", "s t", "s k", "p l", "k l"], ["n", "m", "n t", "m p", "f", "f t", "x"]);
    let mut words: Vec<_> = (0..8 * 7 * 5)
        .map(|own| format!("{} {} {}", onsets[own % 8], ["a", "e", "i", "o", "u"][own / 56], codas[own / 8 % 7]))
        .collect();
    Rng::with_seed(1).shuffle(&mut words);
    let (unseen, known) = words.split_at(40);
    for method in ["ngram", "automaton", "srn", "ilp"] {
        let (list, set) = (corpus(&known.join("\n"), &Options::new()), options(&[("method", method)]));
        let bytes = Phonotactics::train(&list, &set).unwrap().to_bytes();
        assert!(bytes == Phonotactics::train(&list, &set.with("threads", "2").unwrap()).unwrap().to_bytes());
        let model = Phonotactics::load(Source::Memory(&bytes)).unwrap();
        let accepts = |word: &str| model.judge(word, &Options::new()).unwrap().accepted;
        assert!(unseen.iter().filter(|word| accepts(word)).count() >= 35, "{method}");
        let reversed = |word: &String| word.chars().rev().collect::<String>();
        assert!(!unseen.iter().any(|word| accepts(&reversed(word))) && !accepts("") && !accepts("p a z"), "{method}");
    }
}
