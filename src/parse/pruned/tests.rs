//! The whole parser, with nothing pruned, against listing every tree and summing over every substate.

use std::collections::HashMap;

use super::*;
use crate::grammar::derivation::{Made, RuleId, Step};
use crate::numeric::simd::random_floats;
use crate::{Constraint, Source, Treebank};

const TREES: &str = "(S (NP (N a)) (VP (V b) (NP (N c) (N a)))) (S (NP (NP (N a)) (VP (V c))) (VP (V b)))
    (S (VP (V a) (NP (N b)) (NP (N c)))) (NP (N a) (N b) (N c)) (S (NP (N c)) (VP (V a) (S (VP (V b)))))
    (S (NP (V a) (N b)) (VP (N c) (NP (NP (N a)) (NP (V b)))))";
const WORDS: [&str; 4] = ["a", "b", "new", "c"];
const TAGS: [(&str, f64); 2] = [("N", 0.6), ("V", 0.3)];

/// A small, very ambiguous grammar. With `signed`, its numbers are random and some are negative.
fn grammar(signed: bool) -> Arc<Trained> {
    let options = Options::new().with("rounds", "2").unwrap().with("epochs", "2").unwrap();
    let mut grammar =
        Trained::train(&Treebank::load(Source::Memory(TREES.repeat(12).as_bytes()), &options).unwrap(), None, &options)
            .unwrap();
    assert!(grammar.latents[0].layout.all_states().iter().any(|&states| states > 2));
    let noise = random_floats(grammar.latents[0].values.len(), 3);
    for (value, noise) in grammar.latents[0].values.iter_mut().zip(noise).filter(|(value, _)| **value != 0.0) {
        *value = if signed { 0.3 + 0.7 * noise } else { 0.6 + 0.5 * noise };
    }
    Arc::new(grammar)
}

/// Every derivation over a span, with or without a unary rule on top.
fn derivations(grammar: &Trained, start: u32, end: u32) -> Vec<Vec<Step>> {
    let rules = || (0..).map(RuleId).zip(&grammar.skeleton.rules);
    let top = |steps: &[Step]| steps[steps.len() - 1].symbol;
    let mut all = Vec::new();
    if end == start + 1 {
        all.extend(TAGS.map(|(tag, _)| {
            vec![Step { symbol: grammar.skeleton.alphabet.tag(tag).unwrap(), start, end, made: Made::Word }]
        }));
    }
    for split in start + 1..end {
        let rights = derivations(grammar, split, end);
        for (left, right) in
            derivations(grammar, start, split).iter().flat_map(|left| rights.iter().map(move |right| (left, right)))
        {
            for (rule, found) in rules().filter(|(_, rule)| rule.left == top(left) && rule.right == Some(top(right))) {
                let shifted = right.iter().map(|&step| match step.made {
                    Made::Binary { rule, left: child } => {
                        Step { made: Made::Binary { rule, left: child + left.len() as u32 }, ..step }
                    }
                    _ => step,
                });
                let step =
                    Step { symbol: found.parent, start, end, made: Made::Binary { rule, left: left.len() as u32 - 1 } };
                all.push(left.iter().copied().chain(shifted).chain([step]).collect());
            }
        }
    }
    for steps in all.clone() {
        for (rule, found) in rules().filter(|(_, rule)| rule.left == top(&steps) && rule.right.is_none()) {
            all.push([&steps[..], &[Step { symbol: found.parent, start, end, made: Made::Unary(rule) }]].concat());
        }
    }
    all
}

/// The inside score of one substate of a step, straight from the definition.
fn inside(grammar: &Trained, steps: &[Step], index: usize, state: usize) -> f64 {
    let (rule, left) = match steps[index].made {
        Made::Word => {
            return grammar.latents[0]
                .emission(grammar.lexicon.look_up(WORDS[steps[index].start as usize], steps[index].symbol).0)[state]
                .into();
        }
        Made::Unary(rule) => (rule, None),
        Made::Binary { rule, left } => (rule, Some(left as usize)),
    };
    let tensor = grammar.latents[0].tensor(rule);
    let below = |[y, z]: [u8; 2]| match left {
        Some(left) => inside(grammar, steps, left, y.into()) * inside(grammar, steps, index - 1, z.into()),
        None => inside(grammar, steps, index - 1, y.into()),
    };
    tensor
        .rows()
        .nth(state)
        .unwrap()
        .iter()
        .zip(tensor.pairs())
        .map(|(&weight, pair)| f64::from(weight) * below(pair))
        .sum()
}

/// An anchored rule, or the choice of a tag or of a lift: what max-rule decoding multiplies over.
type Anchored = (&'static str, [u32; 3], Symbol, Option<u32>);

struct Listed {
    tree: Tree,
    weight: f64,
    probability: f64,
    anchored: Vec<Anchored>,
}

fn list(parser: &mut Pruned) -> Vec<Listed> {
    let (grammar, words) = (parser.grammar.clone(), WORDS.len() as u32);
    let alphabet = &grammar.skeleton.alphabet;
    let whole =
        derivations(&grammar, 0, words).into_iter().filter(|steps| steps[steps.len() - 1].symbol == alphabet.root());
    let listed = |steps: Vec<Step>| {
        let rules = inside(&grammar, &steps, steps.len() - 1, 0);
        let (mut weight, mut probability, mut anchored) = (rules, rules, Vec::new());
        for (step, lift) in grammar.skeleton.spans(&steps) {
            let Step { symbol, start, end, made } = *step;
            parser.committee.classify(parser.cpu, &grammar.networks, &[[start, end]]);
            let score =
                parser.chart.odds(start as usize, end as usize) + parser.committee.classes(0)[lift.class as usize];
            weight *= f64::from(parser.settings.span_weight * score).exp();
            anchored.push(("lift", [start, 0, end], symbol, lift.rule.map(|rule| rule.0)));
            if let Made::Binary { rule, left } = made {
                anchored.push(("join", [start, steps[left as usize].end, end], symbol, Some(rule.0)));
            } else {
                anchored.push(("word", [start, 0, end], symbol, None));
                let given = TAGS.iter().find(|(tag, _)| *tag == alphabet.name(symbol)).unwrap().1;
                weight *= given / f64::from(grammar.lexicon.tag_counts[symbol.index()]);
                probability *= f64::from(grammar.lexicon.look_up(WORDS[start as usize], symbol).1);
            }
        }
        let tree =
            to_tree(&steps, alphabet, &grammar.skeleton.rules, |tag, position| (alphabet.name(tag), WORDS[position]));
        assert_eq!(grammar.skeleton.derive(&tree), Some(steps), "binarising undoes unbinarising");
        Listed { tree, weight, probability, anchored }
    };
    whole.map(listed).collect()
}

fn has(tree: &Tree, span: &std::ops::Range<usize>, label: Option<&str>) -> bool {
    tree.nodes()
        .skip(1)
        .any(|node| !node.is_tag() && node.span() == *span && label.is_none_or(|label| label == node.label()))
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 2e-3 * expected.abs().max(1.0), "{found} is not {expected}");
}

fn check(grammar: &Arc<Trained>, simd: &str, constraints: &[Constraint]) {
    let options = [("kbest", "10000"), ("posteriors", "true"), ("simd", simd)]
        .iter()
        .try_fold(Options::new(), |all, (name, value)| all.with(name, value));
    let mut parser = Pruned::new(grammar.clone(), &options.unwrap());
    parser.settings.beams = parser.settings.beams.times(100.0);
    let mut sentence = Sentence::from_words(WORDS).unwrap();
    for (position, (tag, weight)) in (0..WORDS.len()).flat_map(|position| TAGS.map(|tag| (position, tag))) {
        sentence.allow_tag(position, tag, weight).unwrap();
    }
    // Listed first, while the chart holds the classifier's own odds.
    parser.parse(&sentence, &Budget::for_chart(&Options::new())).unwrap().unwrap();
    let mut trees = list(&mut parser);
    trees.retain(|listed| constraints.iter().all(|c| has(&listed.tree, &c.span, c.label.as_deref()) == c.required));
    constraints.iter().for_each(|constraint| sentence.constrain(constraint.clone()).unwrap());
    let parse = parser.parse(&sentence, &Budget::for_chart(&Options::new())).unwrap().unwrap();

    let total: f64 = trees.iter().map(|listed| listed.weight).sum();
    let mut posteriors = HashMap::<Anchored, f64>::new();
    for listed in &trees {
        listed.anchored.iter().for_each(|&rule| *posteriors.entry(rule).or_default() += listed.weight / total);
    }
    let mut by_text: HashMap<_, _> = trees.iter().map(|listed| (listed.tree.to_string(), listed)).collect();
    assert!(trees.len() > 5, "{} trees prove little", trees.len());
    assert_eq!([by_text.len(), parse.candidates.len()], [trees.len(); 2]);
    assert!(parse.candidates.is_sorted_by(|a, b| a.score >= b.score));
    for candidate in &parse.candidates {
        let listed = by_text.remove(&candidate.tree.to_string()).expect("each tree comes once");
        assert_near(candidate.score, listed.anchored.iter().map(|rule| posteriors[rule].abs().max(1e-20).ln()).sum());
        assert_eq!(candidate.log_probability.is_some(), listed.probability > 0.0);
        assert_eq!(candidate.log_probability, parser.log_probability(&candidate.tree));
        candidate.log_probability.into_iter().for_each(|found| assert_near(found, listed.probability.ln()));
    }
    assert!(parse.posteriors.len() > 3);
    for SpanPosterior { span, label, probability } in &parse.posteriors {
        let sum: f64 =
            trees.iter().filter(|listed| has(&listed.tree, span, Some(label))).map(|listed| listed.weight).sum();
        assert_near(*probability, (sum / total).clamp(0.0, 1.0));
    }
}

#[test]
fn posteriors_and_every_rank_match_brute_force_at_every_width() {
    for signed in [false, true] {
        let grammar = grammar(signed);
        ["scalar", "avx2", "auto"].into_iter().for_each(|simd| check(&grammar, simd, &[]));
    }
}

#[test]
fn constraints_leave_exactly_the_trees_that_meet_them() {
    let (grammar, constraint) = (grammar(false), |span, label: Option<&str>, required| Constraint {
        span,
        label: label.map(String::from),
        required,
    });
    check(&grammar, "auto", &[constraint(1..3, None, true)]);
    check(&grammar, "auto", &[constraint(2..4, Some("NP"), true), constraint(1..2, None, false)]);
    check(&grammar, "auto", &[constraint(0..2, None, false), constraint(1..4, Some("VP"), false)]);
}

#[test]
fn span_margins_match_brute_force_at_every_width() {
    fn best(
        chart: &SpanChart,
        memo: &mut HashMap<[usize; 2], f32>,
        [start, end]: [usize; 2],
        through: &std::ops::Range<usize>,
    ) -> f32 {
        if crate::syntax::sentence::crosses(&(start..end), through) {
            return -1e9;
        }
        if !memo.contains_key(&[start, end]) {
            let below = (start + 1..end)
                .map(|split| best(chart, memo, [start, split], through) + best(chart, memo, [split, end], through));
            let score = chart.odds(start, end) + below.reduce(f32::max).unwrap_or(0.0);
            memo.insert([start, end], score);
        }
        memo[&[start, end]]
    }
    let (grammar, words) = (grammar(false), 21);
    for simd in ["scalar", "avx2", "auto"] {
        let mut parser = Pruned::new(grammar.clone(), &Options::new().with("simd", simd).unwrap());
        parser
            .parse(
                &Sentence::from_words(WORDS.into_iter().cycle().take(words)).unwrap(),
                &Budget::for_chart(&Options::new()),
            )
            .unwrap()
            .unwrap();
        let through = |span| best(&parser.chart, &mut HashMap::new(), [0, words], &span);
        for (start, end) in (0..words).flat_map(|start| (start + 1..=words).map(move |end| (start, end))) {
            assert_near(parser.chart.margin(start, end).into(), (through(start..end) - through(0..words)).into());
        }
    }
}
