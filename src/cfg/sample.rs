//! Random sentences from a grammar.

use std::io::Write;

use fastrand::Rng;

use super::rules::Cfg;
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::{MAX_WORDS, NUMBER, SEED};
use crate::base::threads;
use crate::syntax::spelling::is_space;

/// After so many draws in a row that do not end, a grammar is given up.
const MOST_ATTEMPTS: usize = 2000;
/// A draw may use so many rules for each word that it may have.
const RULES_PER_WORD: usize = 20;

pub struct Sampler<'a> {
    cfg: &'a Cfg,
    /// For each symbol, its rules that can end, each with the sum of the probabilities up to it.
    choices: Vec<Vec<(f64, &'a [u32])>>,
    random: Rng,
    max_words: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(cfg: &'a Cfg, seed: u64, max_words: usize) -> Result<Self> {
        let ends = cfg.index.deriving((0..cfg.names.len() as u32).filter(|&symbol| cfg.names.is_word(symbol)));
        if !ends[cfg.start as usize] {
            let start = excerpt(cfg.names.name(cfg.start));
            return Err(Error::input(format!(
                "the grammar's samples never end: no derivation from {start} reaches words alone"
            )));
        }
        let mut choices = vec![Vec::new(); cfg.names.len()];
        for rule in cfg.productions.iter().filter(|rule| rule.probability > 0.0 && ends[rule.left as usize]) {
            let own: &mut Vec<(f64, _)> = &mut choices[rule.left as usize];
            own.push((own.last().map_or(0.0, |last| last.0) + rule.probability, &rule.right[..]));
        }
        Ok(Self { cfg, choices, random: Rng::with_seed(seed), max_words })
    }

    /// The terminals of one sentence. A draw that grows too long, or cannot end, is made again.
    pub fn draw(&mut self) -> Result<Vec<u32>> {
        (0..MOST_ATTEMPTS).find_map(|_| self.attempt()).ok_or_else(|| {
            let limit = format!("{} words (the limit `max-words`)", self.max_words);
            Error::limit(format!("the grammar's samples almost never end: {MOST_ATTEMPTS} in a row passed {limit}"))
        })
    }

    fn attempt(&mut self) -> Option<Vec<u32>> {
        let (mut words, mut pending, mut rules) = (Vec::new(), vec![self.cfg.start], 0);
        while let Some(symbol) = pending.pop() {
            let choices = &self.choices[symbol as usize];
            match choices.last() {
                None if self.cfg.names.is_word(symbol) && words.len() < self.max_words => words.push(symbol),
                Some((total, _)) if rules < RULES_PER_WORD * self.max_words.max(1000) => {
                    let point = self.random.f64() * total;
                    let chosen = choices.partition_point(|choice| choice.0 <= point).min(choices.len() - 1);
                    pending.extend(choices[chosen].1.iter().rev());
                    rules += 1;
                }
                _ => return None,
            }
        }
        Some(words)
    }
}

impl Cfg {
    /// Writes as many sentences as the `number` option says, one a line.
    pub fn sample(&self, out: &mut dyn Write, options: &Options) -> Result<()> {
        let mut sampler = Sampler::new(self, options.get(&SEED), options.get(&MAX_WORDS))?;
        let number: u64 = options.get(&NUMBER);
        let spell = |symbol| self.names.name(symbol).replace(is_space, "_");
        let spelled: Vec<_> = (0..self.names.len() as u32).map(spell).collect();
        for done in 0..number {
            if done % 1024 == 0 {
                threads::report(options, done as f64 / number as f64)?;
            }
            let words: Vec<_> = sampler.draw()?.into_iter().map(|word| spelled[word as usize].as_str()).collect();
            writeln!(out, "{}", words.join(" "))?;
        }
        threads::report(options, 1.0)
    }
}
