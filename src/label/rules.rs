//! What the rule learners give: rules of the form "if these features, then that class".

use bytemuck::{Pod, Zeroable};

use super::examples::{Class, Examples, Kept, Rows, majority};
use super::{Labeller, Names, Shape};
use crate::base::error::Result;
use crate::format::container::{Sections, Writer, require};
use crate::numeric::simd::Cpu;

/// Over the features of the examples.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub conditions: Vec<u32>,
    pub class: Class,
    /// Of the training words that it was judged on.
    pub right: u32,
    pub covered: u32,
}

/// Laplace's estimate of a rule's accuracy.
pub fn confidence(right: u32, covered: u32) -> f64 {
    (f64::from(right) + 1.0) / (f64::from(covered) + 2.0)
}

impl Rule {
    /// The rule for the most frequent class of some words.
    pub fn over(examples: &Examples, conditions: Vec<u32>, words: &[u32]) -> Self {
        let counts = examples.tally(words.iter().copied());
        let class = majority(&counts);
        Self { conditions, class, right: counts[usize::from(class)], covered: words.len() as u32 }
    }
}

/// The words that have each feature.
pub struct Postings {
    starts: Vec<usize>,
    words: Vec<u32>,
}

impl Postings {
    pub fn new(examples: &Examples) -> Self {
        let mut starts = vec![0];
        examples.counts.iter().for_each(|&count| starts.push(starts[starts.len() - 1] + count as usize));
        let (mut next, mut words) = (starts.clone(), vec![0; examples.features.len()]);
        for (place, &feature) in examples.features.iter().enumerate() {
            words[next[feature as usize]] = (place / examples.width) as u32;
            next[feature as usize] += 1;
        }
        Self { starts, words }
    }

    /// The words that meet one or more conditions.
    pub fn meeting<'a>(&'a self, examples: &'a Examples, conditions: &[u32]) -> impl Iterator<Item = u32> + use<'a> {
        let rarest = conditions.iter().min_by_key(|&&own| examples.counts[own as usize]).map_or(0, |&own| own as usize);
        let tests: Vec<_> = conditions.iter().map(|&feature| (examples.template(feature), feature)).collect();
        let meets =
            move |&word: &u32| tests.iter().all(|&(template, feature)| examples.feature(word, template) == feature);
        self.words[self.starts[rarest]..self.starts[rarest + 1]].iter().copied().filter(meets)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stored {
    /// Where its tests end. The first is the rarest.
    end: u32,
    class: u32,
    right: u32,
    covered: u32,
}

pub struct Rules {
    rules: Vec<Stored>,
    /// Each is a template and the feature that it must have.
    tests: Vec<[u32; 2]>,
    /// Whether all the rules that match vote by their confidence. Otherwise the first decides.
    votes: bool,
    classes: usize,
    /// For each feature, the rules whose first test it is.
    by_feature: Vec<Vec<u32>>,
}

impl Rules {
    /// Each rule has a condition. A word that matches none gets the most frequent class.
    pub fn finish(list: Vec<Rule>, votes: bool, examples: &Examples, kept: &mut Kept) -> Box<dyn Labeller> {
        let (mut rules, mut tests) = (Vec::new(), Vec::new());
        for Rule { mut conditions, class, right, covered } in list {
            conditions.sort_by_key(|&feature| examples.counts[feature as usize]);
            for feature in conditions {
                tests.push([examples.template(feature) as u32, kept.number(feature)]);
            }
            rules.push(Stored { end: tests.len() as u32, class: class.into(), right, covered });
        }
        Self::indexed(rules, tests, votes, examples.shape(kept))
    }

    pub fn load(file: &Sections, shape: Shape) -> Result<Box<dyn Labeller>> {
        let (rules, tests) = (file.records::<Stored>("heads")?, file.records::<[u32; 2]>("tests")?);
        let is_known =
            |&[template, feature]: &[u32; 2]| (template as usize) < shape.width && (feature as usize) < shape.features;
        require(tests.iter().all(is_known), "tests")?;
        let is_sound =
            |rule: &Stored| (1..=tests.len()).contains(&(rule.end as usize)) && (rule.class as usize) < shape.classes;
        require(rules.iter().all(is_sound) && rules.is_sorted_by(|a, b| a.end < b.end), "heads")?;
        Ok(Self::indexed(rules, tests, file.array::<u8, 1>("votes")? == [1], shape))
    }

    fn indexed(rules: Vec<Stored>, tests: Vec<[u32; 2]>, votes: bool, shape: Shape) -> Box<dyn Labeller> {
        let mut this =
            Self { rules, tests, votes, classes: shape.classes, by_feature: vec![Vec::new(); shape.features] };
        for rule in 0..this.rules.len() as u32 {
            let [_, feature] = this.tests(rule)[0];
            this.by_feature[feature as usize].push(rule);
        }
        Box::new(this)
    }

    fn tests(&self, rule: u32) -> &[[u32; 2]] {
        let start = rule.checked_sub(1).map_or(0, |before| self.rules[before as usize].end);
        &self.tests[start as usize..self.rules[rule as usize].end as usize]
    }

    fn classify(&self, row: &[u32]) -> Class {
        let matches =
            |&rule: &u32| self.tests(rule).iter().all(|&[template, feature]| row[template as usize] == feature);
        let candidates = row.iter().map(|&feature| self.by_feature[feature as usize].iter().copied());
        if !self.votes {
            let first = candidates
                .fold(u32::MAX, |first, own| own.take_while(|&rule| rule < first).find(matches).unwrap_or(first));
            return self.rules.get(first as usize).map_or(0, |rule| rule.class as Class);
        }
        let mut votes = vec![0.0; self.classes];
        for rule in candidates.flatten().filter(matches).map(|rule| self.rules[rule as usize]) {
            votes[rule.class as usize] += confidence(rule.right, rule.covered);
        }
        majority(&votes)
    }
}

impl Labeller for Rules {
    fn label(&self, _: Cpu, rows: &mut Rows) -> Vec<Class> {
        rows.greedily(|row| self.classify(row))
    }

    fn save(&self, file: &mut Writer) {
        file.records("heads", &self.rules);
        file.records("tests", &self.tests);
        file.numbers("votes", &[u8::from(self.votes)]);
    }

    fn rules(&self, names: &Names) -> String {
        let line = |(number, &Stored { class, right, covered, .. })| {
            let mut tests = self.tests(number).to_vec();
            tests.sort_unstable();
            let tests: Vec<_> = tests.into_iter().map(|[_, feature]| (names.feature)(feature)).collect();
            format!("if {} then {} ({right} of {covered})\n", tests.join(" and "), (names.class)(class as Class))
        };
        let heading = if self.votes { "All the rules that match vote" } else { "The first rule that matches decides" };
        let lines: String = (0..).zip(&self.rules).map(line).collect();
        format!("# {heading}.\n{lines}otherwise {}\n", (names.class)(0))
    }
}
