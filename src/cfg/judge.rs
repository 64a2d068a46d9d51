//! How good a grammar is: its weak generative capacity against a target grammar, and held-out likelihood.

use serde_json::{Map, Value, json};

use super::chart::Chart;
use super::rules::Cfg;
use super::sample::Sampler;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{SAMPLE_WORDS, SAMPLES, SEED};
use crate::base::threads::{self, Watch};
use crate::numeric::float_mode::pool_thread;
use crate::syntax::corpus::Corpus;

impl Cfg {
    /// The figures, as a JSON object.
    pub fn judge(&self, target: Option<&Self>, held_out: Option<&Corpus>, options: &Options) -> Result<Value> {
        if target.is_none() && held_out.is_none() {
            return Err(Error::usage("judging needs a target grammar, held-out sentences, or both"));
        }
        let share = 1.0 / (2 * usize::from(target.is_some()) + usize::from(held_out.is_some())) as f64;
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let mut figures = Map::new();
            let mut record = |name: &str, value| figures.insert(name.to_owned(), value);
            if let Some(target) = target {
                let accepted = |from: &Self, by: &Self| by.accepted_of(from, options, watch, share);
                let (precision, recall) = rayon::join(|| accepted(self, target), || accepted(target, self));
                let (precision, recall) = (precision?, recall?);
                record("precision", json!(precision));
                record("recall", json!(recall));
                record("f1", json!(2.0 * precision * recall / (precision + recall).max(f64::MIN_POSITIVE)));
            }
            if let Some(corpus) = held_out {
                let fit = self.fit(corpus, &corpus.distinct()?, false, options, watch, share)?;
                record("sentences", json!(corpus.len()));
                record("parsed", json!(fit.sentences));
                record("log_likelihood", json!(fit.log_likelihood));
                // Each sentence's end counts as one more word.
                record("perplexity", json!((-fit.log_likelihood / (fit.words + fit.sentences) as f64).exp()));
            }
            Ok(figures.into())
        })
    }

    /// The percentage of another grammar's samples that this one accepts.
    fn accepted_of(&self, other: &Self, options: &Options, watch: &Watch, share: f64) -> Result<f64> {
        // A corpus sampled with the same seed must not come back as the test.
        let mut sampler = Sampler::new(other, !options.get::<u64>(&SEED), options.get(&SAMPLE_WORDS))?;
        let (samples, budget) = (options.get::<usize>(&SAMPLES), Budget::for_chart(options));
        let (mut chart, mut accepted) = (Chart::default(), 0);
        for _ in 0..samples {
            watch.advance(share / samples as f64)?;
            let words = sampler.draw()?.into_iter().map(|word| self.word(other.names.name(word)));
            if let Some(words) = words.collect::<Option<Vec<_>>>() {
                let recognised = chart.recognise(&self.index, self.start, &words, &budget);
                accepted += u32::from(recognised.map_err(|stop| stop.error(options))?);
            }
        }
        Ok(100.0 * f64::from(accepted) / samples as f64)
    }
}
