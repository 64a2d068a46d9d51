//! Context distribution clustering (Clark 2000): word classes from plain text. A word's context is the distribution of
//! the classes on its left and on its right, and it joins the class from whose context it diverges least.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::CLASS_COUNT;
use crate::base::symbols::Symbols;
use crate::base::threads::{self, Watch};
use crate::numeric::float_mode::pool_thread;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, padded};
use crate::syntax::classes::{WordClasses, class_key};
use crate::syntax::corpus::{Corpus, Distinct};

/// Frequent words are classed over so many rounds, until they cover this share of the text.
const ROUNDS: usize = 200;
const COVERAGE: f64 = 0.8;
/// Then every word is placed so many times.
const PASSES: usize = 8;
/// Words are scored so many at a time.
const BLOCK: usize = 1024;
/// Added to each count in the context of a class.
const SMOOTHING: f32 = 0.1;

#[derive(Clone, Copy)]
struct Neighbour {
    word: u32,
    is_right: bool,
    count: f32,
}

/// The word that loses most by being in its class, and that loss.
#[derive(Default)]
struct Misfit {
    word: usize,
    loss: f64,
}

struct Clustering {
    cpu: Cpu,
    /// Those of each word, from the most frequent. The last word is the edge of a sentence.
    neighbours: Vec<Vec<Neighbour>>,
    /// That of each word. After the real ones come a spare class for words not yet placed, and one for the edge.
    classes: Vec<usize>,
    /// Of the real classes.
    count: usize,
}

/// The counts times the log of their shares: minus their entropy, times their total.
fn fit(counts: impl Iterator<Item = f32> + Clone) -> f64 {
    let total: f32 = counts.clone().sum();
    counts.filter(|&count| count > 0.0).map(|count| f64::from(count * (count / total).ln())).sum()
}

impl Clustering {
    /// Each of the `count` most frequent words starts a class.
    fn new(cpu: Cpu, neighbours: Vec<Vec<Neighbour>>, count: usize) -> Self {
        let classes = (0..neighbours.len() - 1).map(|word| word.min(count)).chain([count + 1]).collect();
        Self { cpu, neighbours, classes, count }
    }

    /// Classes the most `frequent` words, a few more each round, and then all.
    fn run(&mut self, frequent: usize, watch: &Watch) -> Result<()> {
        let (words, uniform) = (self.neighbours.len() - 1, vec![0.0; self.count]);
        for round in 1..=ROUNDS {
            let placed = self.count + (frequent - self.count) * round.min(ROUNDS / 2) / (ROUNDS / 2);
            let misfit = self.place(placed, &uniform, watch)?;
            self.reseed(placed, misfit);
            watch.advance(0.8 / ROUNDS as f64)?;
        }
        for _ in 0..PASSES {
            // A rare word is likelier to be in a class that has many words.
            let mut sizes = vec![1.0f32; self.count + 2];
            self.classes.iter().for_each(|&class| sizes[class] += 1.0);
            self.place(words, &sizes.iter().map(|size| size.ln()).collect::<Vec<_>>(), watch)?;
            watch.advance(0.2 / PASSES as f64)?;
        }
        Ok(())
    }

    /// A context has a count for each class on each side.
    fn empty_contexts(&self, rows: usize) -> Matrix {
        Matrix::zeros(rows, padded(2 * (self.count + 2)))
    }

    fn add_context(&self, word: usize, context: &mut [f32]) {
        for &Neighbour { word, is_right, count } in &self.neighbours[word] {
            context[2 * self.classes[word as usize] + usize::from(is_right)] += count;
        }
    }

    fn contexts(&self, words: Range<usize>) -> Matrix {
        let mut contexts = self.empty_contexts(words.len());
        for (row, word) in words.enumerate() {
            self.add_context(word, contexts.row_mut(row));
        }
        contexts
    }

    /// The summed contexts of each class's words, among the most frequent `words`.
    fn sums(&self, words: usize) -> Matrix {
        let mut sums = self.empty_contexts(self.count);
        for word in (0..words).filter(|&word| self.classes[word] < self.count) {
            self.add_context(word, sums.row_mut(self.classes[word]));
        }
        sums
    }

    /// Gives each of the most frequent `words` its likeliest class, where `prior` is the log of that of each class.
    fn place(&mut self, words: usize, prior: &[f32], watch: &Watch) -> Result<Misfit> {
        let (sums, mut worst) = (self.sums(words), Misfit::default());
        let mut logs = Matrix::zeros(sums.columns(), padded(self.count));
        for class in 0..self.count {
            let total = sums.row(class).iter().sum::<f32>() + SMOOTHING * sums.columns() as f32;
            for (row, count) in sums.row(class).iter().enumerate() {
                logs.row_mut(row)[class] = ((count + SMOOTHING) / total).ln();
            }
        }
        let mut chosen = Vec::with_capacity(words);
        for first in (0..words).step_by(BLOCK) {
            watch.advance(0.0)?;
            let contexts = self.contexts(first..words.min(first + BLOCK));
            let mut scores = Matrix::zeros(contexts.rows(), logs.columns());
            self.cpu.add_product(scores.view_mut(), contexts.view(), logs.view());
            for row in 0..contexts.rows() {
                let score = |class: usize| scores.row(row)[class] + prior[class];
                let best = (0..self.count).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0);
                let loss = fit(contexts.row(row).iter().copied()) - f64::from(scores.row(row)[best]);
                if loss > worst.loss {
                    worst = Misfit { word: first + row, loss };
                }
                chosen.push(best);
            }
        }
        self.classes[..words].copy_from_slice(&chosen);
        Ok(worst)
    }

    /// Merges the two classes that are most alike and seeds the free one with the misfit, if that loses less.
    fn reseed(&mut self, words: usize, misfit: Misfit) {
        let sums = self.sums(words);
        let alone: Vec<_> = (0..self.count).map(|class| fit(sums.row(class).iter().copied())).collect();
        let loss = |(a, b): (usize, usize)| {
            (alone[a] + alone[b] - fit(sums.row(a).iter().zip(sums.row(b)).map(|(a, b)| a + b)), a, b)
        };
        let pairs = (0..self.count).flat_map(|b| (0..b).map(move |a| (a, b)));
        if let Some((loss, kept, freed)) = pairs.map(loss).min_by(|a, b| a.0.total_cmp(&b.0))
            && loss < misfit.loss
        {
            self.classes.iter_mut().filter(|class| **class == freed).for_each(|class| *class = kept);
            self.classes[misfit.word] = freed;
        }
    }
}

/// The neighbours of each of so many `words`, and then of the edge. `numbers` gives those of the corpus's own words.
fn neighbours(sentences: &[Distinct], numbers: &[u32], words: usize) -> Vec<Vec<Neighbour>> {
    let (edge, mut pairs) = (words as u32, BTreeMap::<[u32; 2], f32>::new());
    for sentence in sentences {
        let mut left = edge;
        for right in sentence.words.iter().map(|&word| numbers[word as usize]).chain([edge]) {
            *pairs.entry([left, right]).or_default() += sentence.count as f32;
            left = right;
        }
    }
    let mut neighbours = vec![Vec::new(); words + 1];
    for ([left, right], count) in pairs {
        neighbours[left as usize].push(Neighbour { word: right, is_right: true, count });
        neighbours[right as usize].push(Neighbour { word: left, is_right: false, count });
    }
    neighbours
}

/// How many of the first words, which have these counts, stay short of [`COVERAGE`].
fn frequent_words(counts: impl Iterator<Item = usize> + Clone) -> usize {
    let (needed, mut covered) = (COVERAGE * counts.clone().sum::<usize>() as f64, 0);
    let is_short = |count: &usize| {
        covered += count;
        (covered as f64) < needed
    };
    counts.take_while(is_short).count()
}

impl Corpus {
    /// The text of a list of its words, from the most frequent, each with one of as many classes as the `classes`
    /// option says.
    pub fn word_classes(&self, options: &Options) -> Result<String> {
        let (sentences, mut keys) = (self.distinct()?, Symbols::default());
        let key_of: Vec<_> = self.vocabulary.iter().map(|word| keys.intern(&class_key(word)) as usize).collect();
        let (words, classes) = (keys.len(), options.get::<usize>(&CLASS_COUNT));
        if words < classes {
            return Err(self.blame(Error::input(format!("there are {words} different words for {classes} classes"))));
        }
        let mut counts = vec![0; words];
        for sentence in &sentences {
            sentence.words.iter().for_each(|&word| counts[key_of[word as usize]] += sentence.count);
        }
        let (mut order, mut ranks) = ((0..words).collect::<Vec<_>>(), vec![0; words]);
        order.sort_by_key(|&key| Reverse(counts[key]));
        (0..).zip(&order).for_each(|(rank, &key)| ranks[key] = rank);
        let rank_of: Vec<_> = key_of.iter().map(|&key| ranks[key]).collect();

        let frequent = frequent_words(order.iter().map(|&key| counts[key])).max(classes);
        let mut clustering = Clustering::new(Cpu::new(options), neighbours(&sentences, &rank_of, words), classes);
        threads::run(1, options, pool_thread, |watch| clustering.run(frequent, watch))?;
        let line = |(&key, class): (&usize, usize)| (keys.name(key as u32).into(), format!("C{class}"));
        Ok(WordClasses::new(order.iter().zip(clustering.classes).map(line).collect())?.to_string())
    }
}
