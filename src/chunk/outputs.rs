//! Combines the output files of any systems.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::finder::Example;
use super::model::scheme_of;
use super::voting::{Voting, streams};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::VOTING;
use crate::base::threads;
use crate::label::Job;
use crate::numeric::float_mode::pool_thread;
use crate::score::check_same_sentences;
use crate::syntax::chunks::Chunks;
use crate::syntax::schemes::{self, Chunk};
use crate::syntax::treebank::Treebank;

/// Each system's sentences, once they are found to be the same ones.
fn aligned<'a>(systems: &[&'a Treebank], options: &Options) -> Result<Vec<Vec<Cow<'a, Chunks>>>> {
    let all = systems.iter().map(|system| system.to_chunks(options)).collect::<Result<Vec<_>>>()?;
    for (sentences, system) in all.iter().zip(systems) {
        check_same_sentences(&all[0], sentences).map_err(|error| system.blame(error))?;
    }
    Ok(all)
}

fn chunks_of<'a>(systems: &'a [Vec<Cow<Chunks>>]) -> Vec<Vec<Vec<Chunk<'a>>>> {
    systems.iter().map(|sentences| sentences.iter().map(|own| own.chunks()).collect()).collect()
}

/// The chunks that more than half of the systems have. No two of those can cross.
fn shared<'a>(found: &[&[Chunk<'a>]]) -> Vec<Chunk<'a>> {
    let (mut votes, mut chunks) = (FxHashMap::default(), Vec::new());
    for (system, own) in found.iter().enumerate() {
        for &chunk in *own {
            // A system that has a chunk twice still has one vote.
            let (count, last) = votes.entry(chunk).or_insert((0, None));
            if last.replace(system) != Some(system) {
                *count += 1;
                if *count == found.len() / 2 + 1 {
                    chunks.push(chunk);
                }
            }
        }
    }
    schemes::sort(&mut chunks);
    chunks
}

impl Treebank {
    /// The first system's columns, with the last replaced by what the systems decide under the `voting` option.
    /// `held_out` is empty, or has each system's guesses for other sentences, after a column of gold tags.
    pub fn combine(systems: &[&Self], held_out: &[&Self], options: &Options) -> Result<Self> {
        let method = options.text(&VOTING).unwrap_or_default();
        if systems.is_empty() {
            return Err(Error::usage("there are no systems to combine"));
        }
        if held_out.len() != systems.len() && !(held_out.is_empty() && method == VOTING.default) {
            let cause = format!("`voting` {method} needs held-out guesses from each of the {} systems", systems.len());
            return Err(Error::usage(cause));
        }
        let (outputs, trials) = (aligned(systems, options)?, aligned(held_out, options)?);
        let found = chunks_of(&outputs);
        let nested = found.iter().flatten().any(|chunks| schemes::nest(chunks));
        if nested && ![VOTING.default, "best"].contains(&method) {
            return Err(Error::usage("nested chunks are combined only by `voting` majority or best"));
        }
        let gold = held_out.first().map(|first| first.without_guesses()).transpose()?.unwrap_or_default();
        let gold = gold.to_chunks(options)?;
        let examples: Vec<_> = gold.iter().map(|own| Example { words: own.words(), chunks: own.chunks() }).collect();
        let scheme = scheme_of(&outputs[0], nested);
        threads::run(1, options, pool_thread, |watch| {
            let job = Job::new(options, watch);
            let (order, voting) = match examples.is_empty() {
                true => ((0..systems.len()).collect(), Voting::majority(systems.len())?),
                false => Voting::learn(&examples, &chunks_of(&trials), job.part(0.0))?,
            };
            let combined = |(sentence, first): (usize, &Cow<Chunks>)| {
                let own: Vec<_> = order.iter().map(|&system| &found[system][sentence][..]).collect();
                let chunks = if nested {
                    shared(&own)
                } else {
                    let said: Vec<_> = own.iter().map(|chunks| streams(chunks, first.len())).collect();
                    voting.decide(job.cpu, &first.words(), &said)
                };
                job.each_of(outputs[0].len()).done()?;
                Ok(Chunks::marking(&first.input(), &chunks, scheme, first.layout.clone()))
            };
            outputs[0].iter().enumerate().map(combined).collect()
        })
    }
}
