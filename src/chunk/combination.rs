//! Several chunkers that vote, as one.

use rayon::prelude::*;

use super::ballot::MOST_SYSTEMS;
use super::file::Loader;
use super::finder::{Example, Finder, each, headed};
use super::recipe::Recipe;
use super::voting::{Voting, streams};
use crate::base::error::Result;
use crate::base::settings::SEED;
use crate::format::container::{Writer, require};
use crate::label::Job;
use crate::label::folds::hold_out;
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;
use crate::syntax::schemes::Chunk;

pub const KIND: &str = "combination";

struct Combination {
    members: Vec<Box<dyn Finder>>,
    voting: Voting,
}

/// The members first learn from nine tenths of the examples, so that they can be ranked and weighted on the rest.
pub fn train(recipes: &[Recipe], examples: &[Example], job: Job) -> Result<Box<dyn Finder>> {
    let learn = |member: usize, examples: &[Example], job: Job| {
        // Members of one learner err apart more if their random choices differ.
        let seed = job.options.get::<u64>(&SEED).wrapping_add(member as u64);
        recipes[member].flat(examples, job.with(&job.options.clone().with(SEED.name, &seed.to_string())?))
    };
    let (first, held_out) = hold_out(examples);
    let trial = |member| learn(member, first, job.part(0.45).each_of(recipes.len()));
    let (order, voting) = {
        let trials = (0..recipes.len()).into_par_iter().map(trial).collect::<Result<Vec<_>>>()?;
        let judging = job.part(0.05).each_of(recipes.len());
        let found = trials.iter().map(|own| each(held_out, judging, |example| own.find(job.cpu, &example.words)));
        Voting::learn(held_out, &found.collect::<Result<Vec<_>>>()?, job.part(0.0))?
    };
    let members = order.par_iter().map(|&member| learn(member, examples, job.part(0.5).each_of(order.len())));
    Ok(Box::new(Combination { members: members.collect::<Result<_>>()?, voting }))
}

pub fn load(loader: Loader) -> Result<Box<dyn Finder>> {
    let [count] = loader.file.array::<u32, 1>("members")?.map(|count| count as usize);
    require((1..=MOST_SYSTEMS).contains(&count), "members")?;
    let members = (0..count).map(|_| loader.flat(loader.width)).collect::<Result<_>>()?;
    Ok(Box::new(Combination { members, voting: Voting::load(loader.file, count)? }))
}

impl Finder for Combination {
    fn find(&self, cpu: Cpu, words: &Table) -> Vec<Chunk<'_>> {
        let said: Vec<_> = self.members.iter().map(|member| streams(&member.find(cpu, words), words.len())).collect();
        self.voting.decide(cpu, words, &said)
    }

    fn save(&self, file: &mut Writer) {
        file.line("finder", KIND);
        file.numbers("members", &[self.members.len() as u32]);
        self.members.iter().for_each(|member| member.save(file));
        self.voting.save(file);
    }

    fn rules(&self) -> String {
        headed((1..).zip(&self.members).map(|(number, member)| (format!("Member {number}"), member.rules())))
    }
}
