//! The learners of words, and the model of chance that they are set against. A word is the numbers of its symbols, and
//! then [`END`].

use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::base::settings::{MERGE_THRESHOLD, SEED};
use crate::base::symbols::Symbols;
use crate::label::machine::{END, Machine};
use crate::label::tagger::Tagger;
use crate::label::{Job, ilp, merging, srn};
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;

/// The name of [`END`], which also stands before a word. No token holds a space.
pub const EDGE: &str = "word edge";
/// The length of the n-grams, and of the steps that clauses judge.
const ORDER: usize = 3;
/// The classes that clauses give a symbol, after those before it.
const POSSIBLE: &str = "possible";
const IMPOSSIBLE: &str = "impossible";

/// The log probability of each symbol and of each length, where they are drawn independently.
pub struct Chance {
    pub symbols: Vec<f32>,
    /// The last is for any greater length too.
    pub lengths: Vec<f32>,
}

impl Chance {
    pub fn of(words: &[Vec<u32>]) -> Self {
        Self {
            symbols: log_frequencies(inner_symbols(words).map(|symbol| symbol as usize)),
            lengths: log_frequencies(words.iter().map(|word| word.len() - 1)),
        }
    }

    fn log_probability(&self, word: &[u32]) -> f64 {
        let length = word.len() - 1;
        let of_symbols: f32 = word[..length].iter().map(|&symbol| self.symbols[symbol as usize]).sum();
        f64::from(of_symbols + self.lengths[length.min(self.lengths.len() - 1)])
    }
}

/// That of each value up to one past the greatest, with a half added to each count.
fn log_frequencies(values: impl Iterator<Item = usize>) -> Vec<f32> {
    let mut counts = Vec::new();
    for value in values {
        counts.resize(counts.len().max(value + 2), 0.5);
        counts[value] += 1.0;
    }
    let total: f32 = counts.iter().sum();
    counts.into_iter().map(|count| (count / total).ln()).collect()
}

pub enum Model {
    Machine(Machine),
    /// Predicts each symbol from the one before.
    Network(Tagger),
    /// Says of each symbol whether it is possible.
    Clauses(Tagger),
}

impl Model {
    pub fn learn(method: &str, symbols: &Symbols, words: &[Vec<u32>], job: Job) -> Result<Self> {
        match method {
            "ngram" => Machine::of_ngrams(words, ORDER, job).map(Self::Machine),
            "automaton" => merging::learn(words, job.options.get(&MERGE_THRESHOLD), job).map(Self::Machine),
            "srn" => learn_network(symbols, words, job).map(Self::Network),
            _ => learn_clauses(symbols, words, job).map(Self::Clauses),
        }
    }

    /// The log of how much likelier a word is than by chance or, for clauses, minus its impossible steps.
    pub fn score(&self, cpu: Cpu, symbols: &Symbols, chance: &Chance, word: &[u32]) -> f32 {
        let over_chance = |log_probability: f64| log_probability - chance.log_probability(word);
        let score = match self {
            Self::Machine(machine) => Some(over_chance(machine.log_probability(word))),
            Self::Network(tagger) => {
                let spelling = spelled(symbols, word);
                tagger.log_probability(cpu, &before(&spelling), &spelling).map(over_chance)
            }
            Self::Clauses(tagger) => {
                tagger.log_probability(cpu, &column(spelled(symbols, word)), &vec![POSSIBLE; word.len()])
            }
        };
        score.map_or(f32::NEG_INFINITY, |score| score as f32)
    }
}

fn learn_network(symbols: &Symbols, words: &[Vec<u32>], job: Job) -> Result<Tagger> {
    let spellings: Vec<_> = words.iter().map(|word| spelled(symbols, word)).collect();
    let tables: Vec<_> = spellings.iter().map(|word| before(word)).collect();
    Tagger::train(&srn::SRN, "word[0]", &Vec::from_iter(&tables), spellings.iter().flatten().copied(), job)
}

/// Each word is followed by a random string as long. The negative examples are the steps of those that no word takes.
fn learn_clauses(symbols: &Symbols, words: &[Vec<u32>], job: Job) -> Result<Tagger> {
    let taken: FxHashSet<_> = words.iter().flat_map(|word| steps(word)).collect();
    let (pool, mut random) = (Vec::from_iter(inner_symbols(words)), Rng::with_seed(job.options.get(&SEED)));
    let mut draw = |&symbol: &u32| if symbol == END { END } else { pool[random.usize(..pool.len())] };
    let all: Vec<Vec<_>> = words.iter().flat_map(|word| [word.clone(), word.iter().map(&mut draw).collect()]).collect();
    let tables: Vec<_> = all.iter().map(|word| column(spelled(symbols, word))).collect();
    let verdict = |step| if taken.contains(&step) { POSSIBLE } else { IMPOSSIBLE };
    let verdicts = all.iter().flat_map(|word| steps(word)).map(verdict);
    Tagger::train(&ilp::ILP, "word[0] word[-2..-1]", &Vec::from_iter(&tables), verdicts, job)
}

/// Each symbol of a word, after those just before it.
fn steps(word: &[u32]) -> impl Iterator<Item = [u32; ORDER]> {
    word.iter().scan([END; ORDER], |step, &symbol| {
        step.rotate_left(1);
        step[ORDER - 1] = symbol;
        Some(*step)
    })
}

fn inner_symbols(words: &[Vec<u32>]) -> impl Iterator<Item = u32> {
    words.iter().flatten().copied().filter(|&symbol| symbol != END)
}

fn spelled<'a>(symbols: &'a Symbols, word: &[u32]) -> Vec<&'a str> {
    word.iter().map(|&symbol| symbols.name(symbol)).collect()
}

fn column(fields: Vec<&str>) -> Table<'_> {
    Table { width: 1, fields }
}

/// For each symbol of a word, the one before.
fn before<'a>(word: &[&'a str]) -> Table<'a> {
    column([&[EDGE], &word[..word.len() - 1]].concat())
}
