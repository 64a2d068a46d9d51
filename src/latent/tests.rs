//! The moment estimators against a known latent grammar, whose every tree and probability can be listed.

use fastrand::Rng;

use super::corpus::Corpus;
use super::maximise::Smoothing;
use super::moments::{Estimator, Kind, Plan};
use super::nodes::Nodes;
use super::spectral::Shrinkage;
use crate::grammar::derivation::tags;
use crate::grammar::inside::TreeScores;
use crate::numeric::simd::Cpu;
use crate::{Entry, Options, Source, Tree, Treebank};

/// Subtrees, each with its probability under the two substates of its label.
type Subtrees = Vec<(String, [f64; 2])>;

/// Each substate has a word of its own, its anchor, and they share a third.
fn words(tag: &str) -> Subtrees {
    [("a", [0.7, 0.0]), ("b", [0.0, 0.6]), ("c", [0.3, 0.4])]
        .map(|(word, inside)| (format!("({tag} {tag}{word})"), inside))
        .into()
}

/// `rule(x, y, z)` is the probability that substate x makes children with y and z.
fn joined(label: &str, lefts: &Subtrees, rights: &Subtrees, rule: impl Fn(usize, usize, usize) -> f64) -> Subtrees {
    let tree = |(left, a): &(String, [f64; 2]), (right, b): &(String, [f64; 2])| {
        let inside = [0, 1].map(|x| (0..4).map(|pair| rule(x, pair / 2, pair % 2) * a[pair / 2] * b[pair % 2]).sum());
        (format!("({label} {left} {right})"), inside)
    };
    lefts
        .iter()
        .flat_map(|left| rights.iter().map(move |right| (left, right)))
        .map(|(left, right)| tree(left, right))
        .collect()
}

/// Every tree of the grammar, with its probability.
fn language() -> Vec<(Tree, f64)> {
    let agree = |x, y, z| f64::from(x == y && y == z);
    let mut noun_phrases = joined("NP", &words("D"), &words("N"), |x, y, z| [0.8, 0.3][x] * agree(x, y, z));
    noun_phrases.extend(words("N").into_iter().map(|(tree, [a, b])| (format!("(NP {tree})"), [0.2 * a, 0.7 * b])));
    let verb_phrases =
        joined("VP", &words("V"), &noun_phrases, |x, y, z| f64::from(x == y) * [[0.9, 0.1], [0.2, 0.8]][x][z]);
    let sentences = joined("S", &noun_phrases, &verb_phrases, |_, y, z| [[0.05, 0.45], [0.4, 0.1]][y][z]);
    let read =
        |text: &str| Treebank::load(Source::Memory(text.as_bytes()), &Options::new()).unwrap().entries.remove(0).tree;
    let trees: Vec<_> =
        sentences.into_iter().filter(|(_, [p, _])| *p > 0.0).map(|(text, [p, _])| (read(&text), p)).collect();
    assert!((trees.iter().map(|(_, p)| p).sum::<f64>() - 1.0).abs() < 1e-9);
    trees
}

/// The sum over all trees of the error in their probability, after training on these counts of them.
fn error(kind: Kind, states: u16, count: impl FnMut(f64) -> f64) -> f64 {
    let (language, cpu) = (language(), Cpu::new(&Options::new()));
    let counts = language.iter().map(|&(_, p)| p).map(count);
    let entries =
        language.iter().zip(counts).map(|((tree, _), count)| Entry { weight: count as f32, ..tree.clone().into() });
    let corpus = Corpus::new(&entries.filter(|entry| entry.weight > 0.0).collect(), 1).unwrap();
    let (nodes, mut states) = (Nodes::new(&corpus, None), vec![states; corpus.skeleton.alphabet.len()]);
    states[corpus.skeleton.alphabet.root().index()] = 1;
    let plan = Plan { kind, noise: 0.0, seed: 1 };
    let mut estimator = Estimator::new(cpu, &corpus, &nodes, plan, &states, &|| Ok(())).unwrap();
    // Exact recovery needs no smoothing, and the concave EM run to convergence.
    (estimator.smoothing, estimator.shrinkage, estimator.rule_iterations) = (Smoothing::NONE, Shrinkage::NONE, 200);
    let latent = estimator.latent(&estimator.estimate(&states, &|| Ok(())).unwrap());
    let mut scores = TreeScores::new(cpu);
    let estimated = |tree: &Tree| {
        let sample = corpus.sample(tree)?;
        let tagged = tree.words().zip(tags(&sample.steps));
        let words: f64 = tagged.map(|(word, tag)| f64::from(corpus.lexicon.look_up(word, tag).1)).product();
        let (log, positive) = scores.inside(&latent, &sample.steps, &sample.emissions)?;
        Some(words * log.exp() * if positive { 1.0 } else { -1.0 })
    };
    language
        .iter()
        .map(|(tree, _)| tree)
        .map(estimated)
        .zip(&language)
        .map(|(found, (_, p))| (found.unwrap_or(0.0) - p).abs())
        .sum()
}

fn exact(probability: f64) -> f64 {
    1e6 * probability
}

#[test]
fn from_exact_moments_the_spectral_estimator_gives_back_every_probability() {
    assert!(error(Kind::Spectral, 1, exact) > 0.5, "substates must matter to this grammar");
    // Asked for more substates than there are, it finds no more.
    for states in [2, 8] {
        let error = error(Kind::Spectral, states, exact);
        assert!(error < 1e-3, "{error}");
    }
}

#[test]
fn from_samples_its_error_falls_as_they_grow() {
    let errors = [100, 1000, 10_000, 100_000].map(|size| {
        // A multinomial sample, drawn one tree at a time.
        let (mut random, mut trees, mut mass) = (Rng::with_seed(1), size, 1.0);
        error(Kind::Spectral, 2, |probability| {
            let drawn = (0..trees).filter(|_| random.f64() * mass < probability).count();
            (trees, mass) = (trees - drawn, mass - probability);
            drawn as f64
        })
    });
    assert!(errors.is_sorted_by(|a, b| a > b) && errors[3] < 0.03, "{errors:?}");
}

#[test]
fn the_anchor_estimator_recovers_the_planted_grammar() {
    let error = error(Kind::Anchor, 2, exact);
    assert!(error < 0.03, "{error}");
}

#[test]
fn clustering_comes_nearer_than_the_plain_grammar() {
    let errors = [1, 2].map(|states| error(Kind::Clustering, states, exact));
    assert!(errors[1] < 0.9 * errors[0], "{errors:?}");
}
