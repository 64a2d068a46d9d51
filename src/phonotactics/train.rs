//! Learns from a list of words, and sets the threshold so that a given share of unseen words would pass.

use fastrand::Rng;
use rayon::prelude::*;

use super::Phonotactics;
use super::model::{Chance, EDGE, Model};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{ACCEPTANCE, ACCEPTOR, SEED};
use crate::base::symbols::Symbols;
use crate::base::threads;
use crate::label::Job;
use crate::label::folds::fold;
use crate::label::machine::END;
use crate::numeric::float_mode::pool_thread;
use crate::syntax::corpus::Corpus;
use crate::syntax::spelling::canonical;

const FOLDS: usize = 5;

/// The symbols of a corpus, and its distinct words.
fn numbered(corpus: &Corpus) -> Result<(Symbols, Vec<Vec<u32>>)> {
    let mut symbols = Symbols::default();
    symbols.intern(EDGE);
    let numbers: Vec<_> = corpus.vocabulary.iter().map(|symbol| symbols.intern(&canonical(symbol))).collect();
    let number = |word: &[u32]| word.iter().map(|&symbol| numbers[symbol as usize]).chain([END]).collect();
    Ok((symbols, corpus.distinct()?.iter().map(|own| number(own.words)).collect()))
}

/// The lowest score that is accepted, if this share of these scores is to be.
fn threshold(mut scores: Vec<f32>, acceptance: f64) -> f32 {
    scores.sort_by(f32::total_cmp);
    let rejected = ((1.0 - acceptance) * scores.len() as f64) as usize;
    scores[rejected.min(scores.len() - 1)].max(f32::MIN)
}

impl Phonotactics {
    /// Learns from a corpus that has one word a line, as its symbols, by the learner that `method` names.
    pub fn train(corpus: &Corpus, options: &Options) -> Result<Self> {
        let method = options.text(&ACCEPTOR).unwrap_or_default();
        ACCEPTOR.check(method)?;
        let (symbols, mut words) = numbered(corpus)?;
        Rng::with_seed(options.get(&SEED)).shuffle(&mut words);
        let (chance, folds) = (Chance::of(&words), FOLDS.min(words.len()));
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let job = Job::new(options, watch).each_of(FOLDS + 1);
            let held_out_scores = |number: usize| -> Result<Vec<_>> {
                let (rest, own) = fold(&words, number, folds);
                let rest: Vec<_> = rest.cloned().collect();
                let trial = Model::learn(method, &symbols, if rest.is_empty() { own } else { &rest }, job)?;
                own.iter().map(|word| job.check().map(|()| trial.score(job.cpu, &symbols, &chance, word))).collect()
            };
            let scores = (0..folds).into_par_iter().map(held_out_scores).collect::<Result<Vec<_>>>()?;
            let threshold = threshold(scores.concat(), options.get(&ACCEPTANCE));
            let model = Model::learn(method, &symbols, &words, job)?;
            Ok(Self { symbols, chance, model, threshold, method: method.to_owned() })
        })
    }
}
