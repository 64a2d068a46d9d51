//! Reads gold and test trees and pairs them up.

use super::brackets::Score;
use super::rules::{Rules, WHOLE_LINE};
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::format::brackets;
use crate::format::files::Source;
use crate::format::kinds::mistaken;
use crate::format::treebank::{cleaner_for, for_each_file};
use crate::syntax::spelling::paired;
use crate::syntax::tree::{Event, Tree, TreeBuilder};

/// Scores two files, folders or texts of bracketed trees.
pub fn score(gold: Source, test: Source, options: &Options) -> Result<Score> {
    let rules = Rules::new(options)?;
    let gold_trees = Trees::read(gold, &rules, options)?;
    if gold_trees.trees.is_empty() {
        return Err(gold.blame(Error::input("there are no gold trees")));
    }
    let mut test_trees = Trees::read(test, &rules, options)?;
    test_trees.count_blank_lines_as_failures(gold_trees.trees.len());
    let place = |index: usize, error: Error| {
        if test_trees.files == 1 { error.at_line(test_trees.trees[index].1) } else { error }
    };
    compare(gold_trees.iter(), test_trees.iter(), &rules, place).map_err(|error| test.blame(error))
}

/// Scores trees that are already in memory, as they stand.
pub fn score_trees<'a>(
    gold: impl ExactSizeIterator<Item = &'a Tree>,
    test: impl ExactSizeIterator<Item = &'a Tree>,
    options: &Options,
) -> Result<Score> {
    compare(gold, test, &Rules::new(options)?, |_, error| error)
}

fn compare<'a>(
    gold: impl ExactSizeIterator<Item = &'a Tree>,
    test: impl ExactSizeIterator<Item = &'a Tree>,
    rules: &Rules,
    place: impl Fn(usize, Error) -> Error,
) -> Result<Score> {
    // The test trees may be for every gold tree, or only for those that the conventions keep.
    let is_kept = |tree: &Tree| rules.conventions.as_ref().is_none_or(|conventions| conventions.apply(tree).is_some());
    let (all, found) = (gold.len(), test.len());
    let gold: Vec<_> = gold.filter(|tree| all == found || is_kept(tree)).collect();
    let expected = gold.len();
    let counts = format!("{found} test trees for {expected} gold trees");
    let mut score = Score { cutoff: rules.cutoff, ..Score::default() };
    for (index, (gold, test)) in gold.into_iter().zip(test).enumerate().filter(|(_, (gold, _))| is_kept(gold)) {
        let added = match &rules.conventions {
            Some(conventions) => {
                score.add(&conventions.like(gold, gold).to_tree(), &conventions.like(test, gold).to_tree(), rules)
            }
            None => score.add(gold, test, rules),
        };
        added.map_err(|error| {
            let hint = if expected == found { String::new() } else { format!(" (there are {counts})") };
            place(index, Error::input(format!("sentence {}: {}{hint}", index + 1, error.cause)))
        })?;
    }
    if expected == found { Ok(score) } else { Err(Error::input(format!("there are {counts}"))) }
}

/// Fails, with the cause, unless two sentences have the same words.
pub(super) fn same_words<'a>(
    gold: impl ExactSizeIterator<Item = &'a str>,
    test: impl ExactSizeIterator<Item = &'a str>,
) -> Result<(), String> {
    let lengths = (gold.len(), test.len());
    if let Some((number, (a, b))) = (1..).zip(gold.zip(test)).find(|(_, (a, b))| a != b && paired(a) != paired(b)) {
        return Err(format!("word {number} is `{}`, but `{}` in the gold sentence", excerpt(b), excerpt(a)));
    }
    match lengths {
        (gold, test) if gold == test => Ok(()),
        (gold, test) => Err(format!("it has {test} words, but the gold sentence has {gold}")),
    }
}

/// To EVALB, all the trees on one line are one sentence.
fn joined(line: &[(Tree, usize)]) -> (Tree, usize) {
    let mut builder = TreeBuilder::default();
    builder.open(WHOLE_LINE);
    line.iter().flat_map(|(tree, _)| tree.events()).for_each(|event| match event {
        Event::Open(node) => builder.open(node.label()),
        Event::Leaf(tag, word) => builder.leaf(tag, word),
        Event::Close => builder.close(),
    });
    (builder.finish(), line[0].1)
}

/// Trees with the lines where they open.
#[derive(Default)]
struct Trees {
    trees: Vec<(Tree, usize)>,
    files: usize,
    lines: usize,
    filled_lines: usize,
}

impl Trees {
    fn read(source: Source, rules: &Rules, options: &Options) -> Result<Self> {
        let mut all = Self::default();
        for_each_file(source, |file| {
            let (text, mut cleaner) = (file.read_text(options)?, cleaner_for(file, options));
            let keep = |raw, line| (if rules.evalb { raw } else { cleaner.clean(&raw) }, line);
            let mut trees =
                brackets::read(&text, options, keep).map_err(|error| mistaken(error, text.as_bytes(), "trees"))?;
            if rules.evalb && !trees.is_sorted_by(|a, b| a.1 < b.1) {
                trees = trees.chunk_by(|a, b| a.1 == b.1).map(joined).collect();
            }
            all.trees.append(&mut trees);
            all.files += 1;
            for line in text.lines() {
                all.lines += 1;
                all.filled_lines += usize::from(!line.trim_ascii().is_empty());
            }
            Ok(())
        })?;
        Ok(all)
    }

    /// In a one-tree-a-line file with a line for each gold tree, a blank line is a failed parse.
    fn count_blank_lines_as_failures(&mut self, expected: usize) {
        let one_a_line =
            self.files == 1 && self.filled_lines == self.trees.len() && self.trees.is_sorted_by(|a, b| a.1 < b.1);
        let fits = self.lines >= expected && self.trees.last().is_none_or(|&(_, line)| line <= expected);
        if one_a_line && fits {
            let mut lines: Vec<_> = (1..=expected).map(|line| (Tree::default(), line)).collect();
            for (tree, line) in self.trees.drain(..) {
                lines[line - 1].0 = tree;
            }
            self.trees = lines;
        }
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = &Tree> {
        self.trees.iter().map(|(tree, _)| tree)
    }
}
