//! Parses many sentences on several threads, and keeps their order.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::parser::Parser;
use super::result::Parse;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::threads;
use crate::numeric::float_mode::pool_thread;
use crate::syntax::sentence::Sentence;

impl Parser {
    /// Parses each sentence, on as many threads as the `threads` option gives. Only cancelling fails
    /// the whole batch.
    pub fn parse_batch(&mut self, sentences: &[&Sentence]) -> Result<Vec<Result<Parse>>> {
        self.map(sentences, &self.options.clone(), |parser, sentence| parser.parse(sentence))
    }

    /// Applies `work` to each item, with one parser for each thread.
    pub(crate) fn map<I: Sync, O: Send>(
        &mut self,
        items: &[I],
        options: &Options,
        work: impl Fn(&mut Self, &I) -> O + Sync,
    ) -> Result<Vec<O>> {
        let threads = threads::count(options).min(items.len());
        if threads <= 1 && options.progress.is_none() {
            return Ok(items.iter().map(|item| work(self, item)).collect());
        }
        let mut helpers = std::mem::take(&mut self.helpers);
        while helpers.len() + 1 < threads {
            helpers.push(Self::new(self.grammar.clone(), &self.options)?);
        }
        let parsers: Vec<_> = [&mut *self].into_iter().chain(&mut helpers).take(threads).collect();
        let next = AtomicUsize::new(0);
        let shares = threads::run(threads.max(1), options, pool_thread, |watch| {
            // Each parser takes the next item that is left, since sentences differ so much in what they cost.
            let share = |parser: &mut Self| {
                let mut outputs = Vec::new();
                loop {
                    let index = next.fetch_add(1, Relaxed);
                    let Some(item) = items.get(index) else { return Ok(outputs) };
                    watch.advance(1.0 / items.len() as f64)?;
                    outputs.push((index, work(parser, item)));
                }
            };
            parsers.into_par_iter().with_max_len(1).map(share).collect::<Result<Vec<_>>>()
        });
        self.helpers = helpers;
        let mut numbered: Vec<_> = shares?.into_iter().flatten().collect();
        numbered.sort_by_key(|&(index, _)| index);
        Ok(numbered.into_iter().map(|(_, output)| output).collect())
    }
}
