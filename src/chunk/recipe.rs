//! From the options to the finder that suits a method and a task.

use super::finder::{Example, Finder};
use super::tagging::Plan;
use super::{cascade, clauses, combination, lscg, mdl, memory};
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::{FEATURES, LEARNER, MEMBERS, REPRESENTATION};
use crate::label::{Job, Learner};
use crate::syntax::schemes::Scheme;
use crate::syntax::tasks::Task;

const USUAL_MEMBERS: &str = "crf,crf:iob2,crf:ioe2,maxent-tagger:bioes,srn";

type Train = fn(&[Example], Job) -> Result<Box<dyn Finder>>;

/// A method, as the options or a list of members name it.
pub enum Recipe {
    Tagging(&'static Learner, Scheme),
    Memory,
    /// A learner of grammars, whose chunks nest if those that it learns from do.
    Grammar(Train),
    Combination(Vec<Recipe>),
}

impl Recipe {
    pub fn new(options: &Options) -> Result<Self> {
        match (options.text(&LEARNER).unwrap_or_default(), options.text(&MEMBERS)) {
            (combination::KIND, members) => {
                let members = members.unwrap_or(USUAL_MEMBERS).split(',').map(|name| Self::named(name.trim(), options));
                members.collect::<Result<_>>().map(Self::Combination)
            }
            (_, Some(_)) => Err(Error::usage("`members` needs the method `combination`")),
            (name, None) => Self::named(name, options),
        }
    }

    /// A learner's name, perhaps with a colon and a representation.
    pub fn named(text: &str, options: &Options) -> Result<Self> {
        let (name, scheme) =
            text.split_once(':').map_or((text, options.text(&REPRESENTATION)), |own| (own.0, Some(own.1)));
        LEARNER.check(name)?;
        scheme.map(|scheme| REPRESENTATION.check(scheme)).transpose()?;
        match (name, Learner::named(name)) {
            (_, Some(learner)) => Ok(Self::Tagging(learner, scheme.and_then(Scheme::named).unwrap_or(learner.scheme))),
            (memory::KIND, _) => Ok(Self::Memory),
            ("lscg", _) => Ok(Self::Grammar(lscg::train)),
            ("mdl", _) => Ok(Self::Grammar(mdl::train)),
            _ => Err(Error::usage(format!("`{}` cannot be a member", excerpt(name)))),
        }
    }

    /// Learns a task from one or more examples.
    pub fn train(&self, examples: &[Example], nested: bool, job: Job) -> Result<Box<dyn Finder>> {
        match Task::new(job.options) {
            _ if matches!(self, Self::Grammar(_)) => self.flat(examples, job),
            Task::Clauses => clauses::train(self, examples, job),
            _ if nested => cascade::train(self, examples, job),
            _ => self.flat(examples, job),
        }
    }

    /// Learns without a cascade.
    pub fn flat(&self, examples: &[Example], job: Job) -> Result<Box<dyn Finder>> {
        match *self {
            Self::Tagging(learner, scheme) => {
                let features = job.options.text(&FEATURES).unwrap_or(learner.features);
                let second = format!("{features} {}", learner.second_pass);
                let second = Some(second.as_str()).filter(|_| !learner.second_pass.is_empty());
                Ok(Box::new(Plan { learner, scheme, features, second }.train(examples, job)?))
            }
            Self::Memory => memory::train(examples, job),
            Self::Grammar(train) => train(examples, job),
            Self::Combination(ref members) => combination::train(members, examples, job),
        }
    }
}
