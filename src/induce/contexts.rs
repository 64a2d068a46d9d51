//! Context distribution clustering (Clark 2000): word classes from plain text. A word's context is the distribution of
//! the classes on its left and on its right, and it joins the class from whose context it diverges least.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::CLASS_COUNT;
use crate::base::symbols::Symbols;
use crate::base::threads::{self, Watch};
use crate::numeric::float_mode::pool_thread;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, padded};
use crate::syntax::classes::{WordClasses, class_key};
use crate::syntax::corpus::Corpus;

/// Frequent words are classed over so many rounds, until they cover this share of the text.
const ROUNDS: usize = 200;
const COVERAGE: f64 = 0.8;
/// Then every word is placed so many times.
const PASSES: usize = 8;
const BLOCK: usize = 1024;

struct Clustering {
    cpu: Cpu,
    /// For each word, from the most frequent: its neighbours, each with its side and count. The last word is the edge
    /// of a sentence.
    neighbours: Vec<Vec<(u32, bool, f32)>>,
    /// That of each word. After the real ones come a spare class for words not yet placed, and one for the edge.
    classes: Vec<usize>,
    count: usize,
}

/// The counts times the log of their shares: minus their entropy, times their total.
fn fit(counts: impl Iterator<Item = f32> + Clone) -> f64 {
    let total: f32 = counts.clone().sum();
    counts.filter(|&count| count > 0.0).map(|count| f64::from(count * (count / total).ln())).sum()
}

impl Clustering {
    fn contexts(&self, words: impl ExactSizeIterator<Item = usize>) -> Matrix {
        let mut contexts = Matrix::zeros(words.len(), padded(2 * (self.count + 2)));
        for (row, word) in words.enumerate() {
            self.add_context(word, contexts.row_mut(row));
        }
        contexts
    }

    fn add_context(&self, word: usize, context: &mut [f32]) {
        for &(other, is_right, count) in &self.neighbours[word] {
            context[2 * self.classes[other as usize] + usize::from(is_right)] += count;
        }
    }

    /// The summed contexts of each class's words, among the most frequent `words`.
    fn sums(&self, words: usize) -> Matrix {
        let mut sums = Matrix::zeros(self.count, padded(2 * (self.count + 2)));
        (0..words)
            .filter(|&word| self.classes[word] < self.count)
            .for_each(|word| self.add_context(word, sums.row_mut(self.classes[word])));
        sums
    }

    /// Gives each of the most frequent `words` its likeliest class, where `prior` is that of each class. The result is
    /// the word that loses most by being in its class, and that loss.
    fn place(&mut self, words: usize, prior: &[f32], watch: &Watch) -> Result<(f64, usize)> {
        let (sums, mut worst) = (self.sums(words), (0.0, 0));
        let mut logs = Matrix::zeros(sums.columns(), padded(self.count));
        for class in 0..self.count {
            let total = sums.row(class).iter().sum::<f32>() + 0.1 * sums.columns() as f32;
            sums.row(class)
                .iter()
                .enumerate()
                .for_each(|(row, count)| logs.row_mut(row)[class] = ((count + 0.1) / total).ln());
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
                worst = if loss > worst.0 { (loss, first + row) } else { worst };
                chosen.push(best);
            }
        }
        self.classes[..words].copy_from_slice(&chosen);
        Ok(worst)
    }

    /// Merges the two classes that are most alike and seeds the free one with `word`, if that loses less than `gain`.
    fn reseed(&mut self, words: usize, (gain, word): (f64, usize)) {
        let sums = self.sums(words);
        let alone: Vec<_> = (0..self.count).map(|class| fit(sums.row(class).iter().copied())).collect();
        let loss = |(a, b): (usize, usize)| {
            (alone[a] + alone[b] - fit(sums.row(a).iter().zip(sums.row(b)).map(|(a, b)| a + b)), a, b)
        };
        let pairs = (0..self.count).flat_map(|b| (0..b).map(move |a| (a, b)));
        if let Some((_, kept, freed)) =
            pairs.map(loss).min_by(|a, b| a.0.total_cmp(&b.0)).filter(|least| least.0 < gain)
        {
            self.classes.iter_mut().filter(|class| **class == freed).for_each(|class| *class = kept);
            self.classes[word] = freed;
        }
    }
}

impl Corpus {
    /// The text of a list of its words, from the most frequent, each with one of as many classes as the `classes`
    /// option says.
    pub fn word_classes(&self, options: &Options) -> Result<String> {
        let (sentences, mut keys) = (self.distinct()?, Symbols::default());
        let folded: Vec<_> = self.vocabulary.iter().map(|word| keys.intern(&class_key(word)) as usize).collect();
        let (words, mut counts, count) = (keys.len(), vec![0; keys.len()], options.get::<usize>(&CLASS_COUNT));
        if words < count {
            return Err(self.blame(Error::input(format!("there are {words} different words for {count} classes"))));
        }
        sentences.iter().for_each(|own| own.words.iter().for_each(|&word| counts[folded[word as usize]] += own.count));
        let (mut order, mut ranks) = ((0..words).collect::<Vec<_>>(), vec![0; words]);
        order.sort_by_key(|&word| Reverse(counts[word]));
        (0..).zip(&order).for_each(|(rank, &word)| ranks[word] = rank);
        let mut pairs = BTreeMap::<[u32; 2], f32>::new();
        for sentence in &sentences {
            let inner = sentence.words.iter().map(|&word| ranks[folded[word as usize]]);
            let padded: Vec<_> = [words as u32].into_iter().chain(inner).chain([words as u32]).collect();
            padded.windows(2).for_each(|pair| *pairs.entry([pair[0], pair[1]]).or_default() += sentence.count as f32);
        }
        let mut neighbours = vec![Vec::new(); words + 1];
        for ([left, right], count) in pairs {
            neighbours[left as usize].push((right, true, count));
            neighbours[right as usize].push((left, false, count));
        }
        let (needed, mut covered) = (COVERAGE * counts.iter().sum::<usize>() as f64, 0);
        let is_enough = |&word: &usize| {
            covered += counts[word];
            covered as f64 >= needed
        };
        let frequent = order.iter().position(is_enough).unwrap_or(0).max(count);
        let classes = (0..words).map(|word| word.min(count)).chain([count + 1]).collect();
        let mut clustering = Clustering { cpu: Cpu::new(options), neighbours, classes, count };
        threads::run(1, options, pool_thread, |watch| {
            for round in 1..=ROUNDS {
                let placed = count + (frequent - count) * round.min(ROUNDS / 2) / (ROUNDS / 2);
                let worst = clustering.place(placed, &vec![0.0; count], watch)?;
                clustering.reseed(placed, worst);
                watch.advance(0.8 / ROUNDS as f64)?;
            }
            for _ in 0..PASSES {
                // A rare word is likelier to be in a class that has many words.
                let mut sizes = vec![1.0f32; count + 2];
                clustering.classes.iter().for_each(|&class| sizes[class] += 1.0);
                clustering.place(words, &sizes.iter().map(|size| size.ln()).collect::<Vec<_>>(), watch)?;
                watch.advance(0.2 / PASSES as f64)?;
            }
            Ok(())
        })?;
        let listed = order
            .iter()
            .zip(clustering.classes)
            .map(|(&word, class)| (keys.name(word as u32).into(), format!("C{class}")));
        WordClasses::new(listed.collect()).map(|classes| classes.to_string())
    }
}
