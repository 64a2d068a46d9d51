//! A class of grammars as a problem over strings: which must be chosen, which cannot be, and which conflict.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Graph;
use super::independent::{self, Solution, Stop};
use super::strings::{Strings, Substring};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{CLASS, LEFT_CONTEXT, RIGHT_CONTEXT, TERMINALS};
use crate::format::treebank::word_classes;
use crate::syntax::bracketing::Bracketing;
use crate::syntax::spelling::canonical;

/// A sentence that no strict UNTS grammar can generate together with another, because their strings cross in a
/// third. The three need not differ.
pub struct Clash {
    pub sentence: usize,
    pub other: usize,
    pub within: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Free,
    Forced,
    Barred,
}

pub struct Problem {
    pub strings: Strings,
    pub clashes: Vec<Clash>,
    statuses: Vec<Status>,
    /// Whether strings conflict when they could overlap, and not only when they do.
    separated: bool,
}

impl Problem {
    pub fn new(treebank: &[Bracketing], options: &Options) -> Result<Self> {
        let (class, context) = (options.text(&CLASS), [LEFT_CONTEXT, RIGHT_CONTEXT].map(|side| options.get(&side)));
        let (strict, separated) = (class == Some("strict"), class == Some("sc"));
        if separated && context != [0, 0] {
            return Err(Error::usage("the class `sc` takes no contexts"));
        }
        let (classes, over_words) = (word_classes(options)?, options.text(&TERMINALS) == Some("words"));
        let strings = Strings::new(
            treebank,
            |tag, word| match &classes {
                Some(classes) => classes.of(word).to_owned().into(),
                None => canonical(if over_words { word } else { tag }),
            },
            context,
            strict,
        );
        let crossed = strings.self_crossings();
        let status = |(string, crossed): (u32, &Option<usize>)| {
            let symbols = strings.symbols(string);
            let has_border = || (1..symbols.len()).any(|length| symbols.ends_with(&symbols[..length]));
            if crossed.is_some() || separated && has_border() { Status::Barred } else { Status::Free }
        };
        let mut problem =
            Self { statuses: (0..).zip(&crossed).map(status).collect(), strings, clashes: Vec::new(), separated };
        if strict {
            problem.force_sentences(crossed);
        }
        Ok(problem)
    }

    /// Makes every sentence a constituent, except those that clash.
    fn force_sentences(&mut self, crossed: Vec<Option<usize>>) {
        let (strings, mut first) = (&self.strings, FxHashMap::default());
        let sentences =
            || strings.sentences.iter().enumerate().filter_map(|(sentence, string)| Some((sentence, (*string)?)));
        sentences().for_each(|(sentence, string)| _ = first.entry(string).or_insert(sentence));
        // For each string, one that it crosses, and the sentence where it does.
        let mut rivals: Vec<_> = (0..).zip(crossed).map(|(string, within)| Some((string, within?))).collect();
        let is_sentence = |string| first.contains_key(&string);
        strings.crossings(is_sentence, |[a, b], within| {
            rivals[a as usize].get_or_insert((b, within));
            rivals[b as usize].get_or_insert((a, within));
        });
        for (sentence, string) in sentences() {
            match rivals[string as usize] {
                Some((other, within)) => self.clashes.push(Clash { sentence, other: first[&other], within }),
                None => self.statuses[string as usize] = Status::Forced,
            }
        }
        strings.crossings(
            |_| true,
            |[a, b], _| {
                for (one, other) in [(a, b), (b, a)] {
                    if self.statuses[one as usize] == Status::Forced {
                        self.statuses[other as usize] = Status::Barred;
                    }
                }
            },
        );
    }

    /// The heaviest set of strings in the class.
    pub fn maximise(&self, weigh: impl Fn(&Substring) -> i64, stop: Stop) -> Result<Solution> {
        let all = || self.strings.all.iter().map(&weigh).zip(&self.statuses);
        let weights: Vec<_> =
            all().map(|(weight, &status)| if status == Status::Free { weight.max(0) } else { 0 }).collect();
        let (count, total) = (weights.len(), weights.iter().sum::<i64>());
        let (mut chosen, mut upper) = (Vec::new(), total);
        if !stop() {
            let graph = if self.separated { self.possible_overlaps(weights) } else { self.actual_overlaps(weights) };
            let solution = independent::solve(&graph, stop)?;
            // One of each two added vertices is chosen.
            let added = graph.weights[count..].iter().sum::<i64>() / 2;
            chosen = solution.chosen;
            upper = upper.min(solution.upper - added);
        }
        chosen.resize(count, false);
        chosen.iter_mut().zip(&self.statuses).for_each(|(chosen, &status)| *chosen |= status == Status::Forced);
        let forced: i64 = all().filter(|(_, status)| **status == Status::Forced).map(|(weight, _)| weight).sum();
        Ok(Solution { chosen, upper: upper + forced })
    }

    fn actual_overlaps(&self, weights: Vec<i64>) -> Graph {
        let mut edges = FxHashSet::default();
        self.strings
            .crossings(|string| weights[string as usize] > 0, |[a, b], _| _ = edges.insert([a.min(b), a.max(b)]));
        Graph::new(weights, edges)
    }

    /// For each piece that ends some strings and begins others, only one of the two groups can be used. Joining
    /// them all would take far too many edges. So each group is joined to a new vertex that shuts it out, and those
    /// two to each other. They weigh more than the lighter group, so any set that no single vertex can improve, as
    /// every solution here is, has one of them.
    fn possible_overlaps(&self, mut weights: Vec<i64>) -> Graph {
        let (mut groups, mut edges) = (FxHashMap::<_, [Vec<u32>; 2]>::default(), Vec::new());
        for string in (0..weights.len() as u32).filter(|&string| weights[string as usize] > 0) {
            let symbols = self.strings.symbols(string);
            for cut in 1..symbols.len() {
                groups.entry(&symbols[..cut]).or_default()[0].push(string);
                groups.entry(&symbols[cut..]).or_default()[1].push(string);
            }
        }
        for sides in groups.into_values() {
            let [beginning, ending] = &sides;
            if beginning.len() * ending.len() <= 2 * (beginning.len() + ending.len()) {
                edges.extend(beginning.iter().flat_map(|&a| ending.iter().map(move |&b| [a.min(b), a.max(b)])));
                continue;
            }
            let [a, b] = sides.each_ref().map(|side| side.iter().map(|&string| weights[string as usize]).sum::<i64>());
            let first = weights.len() as u32;
            weights.extend([a.min(b) + 1; 2]);
            edges.push([first, first + 1]);
            edges.extend(beginning.iter().map(|&string| [string, first]));
            edges.extend(ending.iter().map(|&string| [string, first + 1]));
        }
        edges.sort_unstable();
        edges.dedup();
        Graph::new(weights, edges)
    }
}
