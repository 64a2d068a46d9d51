//! Bounds for UNTS grammars, against trying every set of strings on tiny random treebanks.

#![cfg(feature = "highs")]

mod common;

use std::collections::BTreeSet;
use std::sync::Arc;

use common::{load, options, read};
use fastrand::Rng;
use treewright::{Bound, Options, Source, Treebank, score, score_trees};

/// Its tags, one letter each, and its gold spans.
type Sentence = (String, BTreeSet<(usize, usize)>);

fn random_tree(random: &mut Rng, (tags, spans): &mut Sentence, words: usize, letters: u8) -> String {
    let start = tags.len();
    if words == 1 {
        tags.push(random.u8(b'a'..b'a' + letters).into());
        return format!("({} w)", &tags[start..]);
    }
    let (mut text, mut sentence) = (String::new(), (std::mem::take(tags), std::mem::take(spans)));
    while sentence.0.len() < start + words {
        let size = random.usize(1..=(start + words - sentence.0.len()).min(words - 1));
        text += &random_tree(random, &mut sentence, size, letters);
    }
    (*tags, *spans) = sentence;
    spans.insert((start, start + words));
    format!("(P {text})")
}

/// Every span of two or more words, whole sentences too, as its string with its contexts.
fn spans((tags, _): &Sentence, [left, right]: [usize; 2]) -> Vec<((usize, usize), String)> {
    let padded = format!("{}{tags}{}", "#".repeat(left), "#".repeat(right));
    let all = (0..tags.len()).flat_map(|start| (start + 2..=tags.len()).map(move |end| (start, end)));
    all.map(|(start, end)| ((start, end), padded[start..end + left + right].to_owned())).collect()
}

/// Hits and misses, if the strings make trees at all.
fn bracket(treebank: &[Sentence], context: [usize; 2], chosen: &[&String]) -> Option<[usize; 2]> {
    let mut counts = [0; 2];
    for sentence in treebank {
        let mut own = spans(sentence, context);
        own.retain(|(span, string)| chosen.contains(&string) && *span != (0, sentence.0.len()));
        for ((start, end), _) in &own {
            if own
                .iter()
                .any(|((other_start, other_end), _)| start < other_start && other_start < end && end < other_end)
            {
                return None;
            }
            counts[usize::from(!sentence.1.contains(&(*start, *end)))] += 1;
        }
    }
    Some(counts)
}

#[test]
fn every_class_agrees_with_exhaustive_search() {
    let (mut random, mut clashes) = (Rng::with_seed(1), 0);
    let classes = [
        ("variant", [0, 0]),
        ("strict", [0, 0]),
        ("sc", [0, 0]),
        ("variant", [1, 0]),
        ("variant", [1, 1]),
        ("strict", [0, 1]),
    ];
    for (case, (class, context)) in classes.into_iter().cycle().take(360).enumerate() {
        let (mut treebank, mut text) = (Vec::new(), String::new());
        for _ in 0..if class == "sc" { 9 } else { 6 } {
            let (mut sentence, words) = (Sentence::default(), random.usize(2..=5));
            text += &random_tree(&mut random, &mut sentence, words, 2 + (case / 6 % 3) as u8);
            sentence.1.remove(&(0, words));
            treebank.push(sentence);
        }
        let [left, right] = context.map(|size| size.to_string());
        let bound = Bound::compute(
            &read(&text),
            &options(&[("class", class), ("left-context", &left), ("right-context", &right)]),
        )
        .unwrap();

        let string_of = |sentence: &Sentence, wanted| {
            spans(sentence, context).into_iter().find(|(span, _)| *span == wanted).unwrap().1
        };
        let wholes: Vec<_> =
            treebank.iter().filter(|_| class == "strict").map(|own| string_of(own, (0, own.0.len()))).collect();
        let is_clashing = |whole: &String| {
            let crosses = |sentence| {
                let own: Vec<_> =
                    spans(sentence, context).into_iter().filter(|(_, string)| wholes.contains(string)).collect();
                own.iter().any(|(a, first)| {
                    own.iter()
                        .any(|(b, second)| a.0 < b.0 && b.0 < a.1 && a.1 < b.1 && [first, second].contains(&whole))
                })
            };
            treebank.iter().any(crosses)
        };
        let clashing: Vec<_> =
            (1..).zip(&wholes).filter(|(_, whole)| is_clashing(whole)).map(|(number, _)| number).collect();
        let named: Vec<_> = bound.figures["ungenerable"]
            .as_array()
            .unwrap()
            .iter()
            .map(|clash| clash["sentence"].as_u64().unwrap())
            .collect();
        assert_eq!(named, clashing, "{text}");
        clashes += clashing.len();

        let free: BTreeSet<_> =
            treebank.iter().flat_map(|own| own.1.iter().map(|&span| string_of(own, span))).collect();
        let ends_as_begins = |a: &str, b: &str| (1..a.len().min(b.len())).any(|length| a.ends_with(&b[..length]));
        let mut sets = vec![wholes.iter().filter(|whole| !is_clashing(whole)).collect::<Vec<_>>()];
        for string in &free {
            let allowed = |set: &Vec<&String>| {
                bracket(&treebank, context, set).is_some()
                    && (class != "sc" || set.iter().all(|a| set.iter().all(|b| !ends_as_begins(a, b))))
            };
            sets.extend(sets.clone().into_iter().map(|set| [set, vec![string]].concat()).filter(allowed));
        }
        let scores: Vec<_> =
            sets.iter().map(|set| bracket(&treebank, context, set).unwrap().map(|count| count as f64)).collect();
        let (gold, roots) = (treebank.iter().map(|own| own.1.len()).sum::<usize>() as f64, treebank.len() as f64);
        let most = |measure: &dyn Fn(f64, f64) -> f64| {
            scores.iter().map(|&[hits, misses]| measure(hits, misses)).fold(f64::MIN, f64::max)
        };
        let f1 = |further: f64| {
            most(&|hits, misses| 200.0 * (hits + further) / (hits + misses + gold + 2.0 * further).max(1.0))
        };
        let expected = [
            (["max_w", "upper_w"], most(&|hits, misses| hits - misses)),
            (["max_hits", "upper_hits"], most(&|hits, _| hits)),
            (["best_f1", "upper_f1"], f1(0.0)),
            (["best_f1_with_root", "upper_f1_with_root"], f1(roots)),
        ];
        for (key, value) in expected.into_iter().flat_map(|(keys, value)| keys.map(|key| (key, value))) {
            assert!(
                (bound.figures[key].as_f64().unwrap() - value).abs() < 1e-9,
                "{class} {key} is not {value} for {text}"
            );
        }
        assert!(["f1_proven", "w_proven", "hits_proven"].iter().all(|key| bound.figures[key] == true));
    }
    assert!(clashes > 20);
}

#[test]
fn the_conventions_and_the_baselines() {
    let trees = read("(S (NP (DT a) (NN b)) (, ,) (VP (VP (V c) (NP (DT d) (NN e)))) (. .)) (S (. !)) (S (V f) (. .))");
    let figures = Bound::compute(&trees, &Options::new()).unwrap().figures;
    assert!(figures["sentences"] == 2 && figures["gold_spans"] == 3 && figures["best_f1"] == 100.0);
    let recall = |table: &str, row: &str| figures[table][row]["recall"].as_f64().unwrap().round();
    assert_eq!(
        [
            recall("table", "right_branching"),
            recall("table", "left_branching"),
            recall("table_with_root", "left_branching")
        ],
        [67.0, 33.0, 50.0]
    );
    assert_eq!(Bound::compute(&trees, &options(&[("max-length", "4")])).unwrap().figures["gold_spans"], 0);
    assert_eq!(Bound::compute(&trees, &options(&[("drop-tags", "")])).unwrap().figures["sentences"], 3);
    assert_eq!(
        Bound::compute(&trees, &options(&[("terminals", "words")])).unwrap().strings,
        "a b\t1\t0\nc d e\t1\t0\nd e\t1\t0\n"
    );
    assert!(Bound::compute(&Treebank::default(), &Options::new()).unwrap_err().cause.contains("no trees"));
}

#[test]
fn scoring_the_trees_that_it_writes_gives_its_f1() {
    let gold = load("examples/village.mrg");
    for pairs in [&[][..], &[("max-length", "8")], &[("class", "sc")], &[("left-context", "1"), ("drop-tags", "DT")]] {
        let (options, mut text) = (options(pairs).with("unlabelled", "true").unwrap(), Vec::new());
        let bound = Bound::compute(&gold, &options).unwrap();
        bound.treebank.write(&mut text, &Options::new()).unwrap();
        let scored =
            score(Source::Memory(include_bytes!("../examples/village.mrg")), Source::Memory(&text), &options).unwrap();
        assert_eq!(bound.figures["best_f1"], scored.all.labelled.f1(), "{pairs:?}");
        assert_eq!(
            bound.figures["gold_spans"],
            score_trees(gold.trees(), gold.trees(), &options).unwrap().all.labelled.matched
        );
    }
}

#[test]
fn a_search_that_is_cut_short_says_so_and_its_bounds_hold() {
    let gold = load("examples/village.mrg");
    let (exact, mut cancelled) = (Bound::compute(&gold, &Options::new()).unwrap().figures, Options::new());
    cancelled.progress = Some(Arc::new(|_| false));
    for options in [options(&[("time-limit", "0")]), cancelled] {
        let bound = Bound::compute(&gold, &options).unwrap();
        for [found, upper] in [
            ["best_f1", "upper_f1"],
            ["best_f1_with_root", "upper_f1_with_root"],
            ["max_w", "upper_w"],
            ["max_hits", "upper_hits"],
        ] {
            assert!(
                [&bound.figures[found], &exact[found], &bound.figures[upper]].map(|value| value.as_f64()).is_sorted()
            );
        }
        assert!(
            bound.figures["f1_proven"] == false
                && bound.figures["hits_proven"] == false
                && bound.to_string().contains("not proven")
        );
    }
}
