//! Exact parsing on random small grammars, against listing every tree.

use std::collections::HashMap;

use fastrand::Rng;

use super::chart::{Chart, Item};
use super::count::count;
use super::forest::{Cells, Made};
use super::ranked::{Ranked, Step};
use super::rules::{Cfg, Part, Rules};
use super::sums::Sums;
use crate::base::budget::Budget;
use crate::base::options::Options;

/// Rules of any length up to four, with terminals mixed in, and so with empty rules and cycles.
fn random_grammar(random: &mut Rng) -> Cfg {
    let parts =
        [Part::Label("S"), Part::Label("A"), Part::Label("B"), Part::Word("a"), Part::Word("b"), Part::Word("a")];
    let mut rules = Rules::default();
    parts.iter().for_each(|&part| _ = rules.names.intern(part));
    for left in ["S", "A", "B"] {
        for _ in 0..random.usize(2..=4) {
            let right: Vec<_> =
                (0..[0, 1, 1, 1, 2, 2, 2, 2, 3, 4][random.usize(..10)]).map(|_| parts[random.usize(..6)]).collect();
            rules.add(left, &right, Some(0.5 + random.f64())).unwrap();
        }
    }
    rules.normalised().unwrap()
}

/// Every leftmost derivation of the words that uses at most so many rules, as its rules.
fn derivations(cfg: &Cfg, symbols: &[u32], words: &[u32], rules: usize) -> Vec<Vec<u32>> {
    let terminals = symbols.iter().filter(|&&symbol| cfg.names.is_word(symbol)).count();
    match symbols {
        _ if terminals > words.len() || symbols.len() - terminals > rules => Vec::new(),
        [] => Vec::from_iter(words.is_empty().then(Vec::new)),
        [first, rest @ ..] if words.first() == Some(first) => derivations(cfg, rest, &words[1..], rules),
        [first, rest @ ..] => {
            let own = (0..).zip(&cfg.productions).filter(|(_, rule)| rule.left == *first);
            let after = |right: &[u32]| derivations(cfg, &[right, rest].concat(), words, rules - 1);
            own.flat_map(|(number, rule)| after(&rule.right).into_iter().map(move |tail| [vec![number], tail].concat()))
                .collect()
        }
    }
}

/// The sentence's probability, by iterating the inside equations over every span until they are still.
fn inside(cfg: &Cfg, words: &[u32]) -> f64 {
    fn sequence(table: &HashMap<(u32, usize, usize), f64>, symbols: &[u32], start: usize, end: usize) -> f64 {
        let Some((&first, rest)) = symbols.split_first() else { return f64::from(start == end) };
        (start..=end)
            .filter_map(|split| Some(table.get(&(first, start, split))? * sequence(table, rest, split, end)))
            .sum()
    }
    let mut table: HashMap<_, _> = words.iter().enumerate().map(|(at, &word)| ((word, at, at + 1), 1.0)).collect();
    for (start, end) in (0..=words.len()).flat_map(|width| (width..=words.len()).map(move |end| (end - width, end))) {
        for left in (0..3).cycle().take(600) {
            let own = cfg.productions.iter().filter(|rule| rule.left == left);
            let sum = own.map(|rule| rule.probability * sequence(&table, &rule.right, start, end)).sum();
            table.insert((left, start, end), sum);
        }
    }
    table[&(cfg.start, 0, words.len())]
}

#[test]
fn counts_probabilities_and_rankings_are_those_of_listing_every_tree() {
    const MOST_RULES: usize = 11;
    let (mut random, budget) = (Rng::with_seed(1), Budget::for_chart(&Options::new()));
    let (mut chart, mut cells, mut sums, mut best) = (Chart::default(), Cells::default(), Sums::default(), Vec::new());
    let (mut finite, mut infinite) = (0, 0);
    for _ in 0..600 {
        let mut cfg = random_grammar(&mut random);
        let words: Vec<_> = (0..random.usize(..=4)).map(|_| random.u32(3..5)).collect();
        let (listed, length) = (derivations(&cfg, &[cfg.start], &words, MOST_RULES), words.len() as u32);
        if !chart.recognise(&cfg.index, cfg.start, &words, &budget).unwrap() {
            assert!(listed.is_empty() && inside(&cfg, &words) == 0.0);
            continue;
        }
        let (whole, index) = (Item::new(cfg.start, [0, length]), cfg.index.clone());
        let forest = cells.select(&index, &chart, &[whole], &budget).unwrap();
        let (root, expected) = (forest.cell(whole), inside(&cfg, &words));
        assert!((sums.inside(&forest, root, &budget).unwrap() - expected.ln()).abs() < 1e-6, "{}", cfg.to_text());

        let mut ranked = Ranked::new(forest, &mut best, &budget).unwrap();
        let rules = |steps: Vec<Step>| {
            steps.into_iter().filter_map(|step| if let Step::Rule(rule) = step { Some(rule) } else { None }).collect()
        };
        let found: Vec<Vec<u32>> =
            (0..300).map_while(|rank| ranked.nth(root, rank, &budget).unwrap()).map(rules).collect();
        let log =
            |rules: &Vec<u32>| rules.iter().map(|&rule| cfg.productions[rule as usize].probability.ln()).sum::<f64>();
        assert!(found.is_sorted_by(|a, b| log(a) >= log(b) - 1e-6));
        for (rank, tree) in found.iter().enumerate() {
            assert!(!found[..rank].contains(tree) && (tree.len() > MOST_RULES || listed.contains(tree)));
        }
        let least = if found.len() < 300 { f64::MIN } else { log(&found[299]) + 1e-6 };
        assert!(listed.iter().all(|tree| log(tree) <= least || found.contains(tree)));
        match count(&forest, root, &budget).unwrap().to_string().parse::<usize>() {
            Ok(count) => (finite += 1, assert_eq!(count.min(300), found.len())),
            Err(_) => (infinite += 1, assert_eq!(found.len(), 300)),
        };

        // A rule's expected count is the derivative of the log probability by the log of its own.
        let (rule, mut uses) = (random.usize(..cfg.productions.len()), 0.0);
        sums.expect(&forest, root, |_, made, share| uses += share * f64::from(made == Made::Rule(rule as u32)))
            .unwrap();
        cfg.productions[rule].probability *= 1.0 - 1e-6;
        assert!(
            ((1.0 - inside(&cfg, &words) / expected) / 1e-6 - uses).abs() < 1e-3 * (1.0 + uses),
            "{}",
            cfg.to_text()
        );
    }
    assert!(finite > 40 && infinite > 40, "{finite} and {infinite} sentences prove little");
}
