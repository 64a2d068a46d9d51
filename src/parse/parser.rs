//! One thread's parser, for a grammar of either kind.

use std::sync::Arc;
use std::time::Duration;

use super::exact::Exact;
use super::pruned::Pruned;
use super::result::Parse;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{EXACT, INPUT, TIME_LIMIT};
use crate::format::sentences::{Input, Limits};
use crate::grammar::model::{Grammar, Kind};
use crate::syntax::sentence::Sentence;
use crate::syntax::tree::Tree;

enum Engine {
    Pruned(Box<Pruned>),
    Exact(Box<Exact>),
}

/// Parses sentences with one grammar, reusing its memory from one to the next.
pub struct Parser {
    pub(super) grammar: Arc<Grammar>,
    pub(crate) options: Options,
    /// The parsers of the other threads of a batch.
    pub(super) helpers: Vec<Parser>,
    pub(super) input: Input,
    limits: Limits,
    budget: Budget,
    time_limit: Option<Duration>,
    engine: Engine,
}

impl Parser {
    /// A parser that keeps `grammar` alive. The options of exact parsing fail with a trained model.
    pub fn new(grammar: Arc<Grammar>, options: &Options) -> Result<Self> {
        let engine = match (&grammar.0, EXACT.iter().find(|setting| options.get(setting))) {
            (Kind::Written(cfg, _), _) => Engine::Exact(Box::new(Exact::new(cfg.clone(), options))),
            (Kind::Trained(trained), None) => Engine::Pruned(Box::new(Pruned::new(trained.clone(), options))),
            (Kind::Trained(_), Some(setting)) => {
                return Err(Error::usage(format!(
                    "option `{}` needs a written grammar, not a trained model",
                    setting.name
                )));
            }
        };
        Ok(Self {
            options: options.clone(),
            helpers: Vec::new(),
            input: Input::named(options.text(&INPUT).or(grammar.option(INPUT.name))),
            limits: Limits::new(options),
            budget: Budget::for_chart(options),
            time_limit: options.chosen(&TIME_LIMIT).map(Duration::from_secs_f64),
            engine,
            grammar,
        })
    }

    /// Reads one sentence in the form that the `input` option names.
    pub fn read(&self, text: &str) -> Result<Sentence> {
        self.input.read(text)
    }

    /// Parses one sentence. It fails only if the sentence passes a limit or has a constraint that the grammar
    /// cannot take.
    pub fn parse(&mut self, sentence: &Sentence) -> Result<Parse> {
        self.answer(sentence, true)
    }

    /// The same, where an exact parser may be spared finding the trees.
    pub(super) fn answer(&mut self, sentence: &Sentence, with_trees: bool) -> Result<Parse> {
        self.limits.check(sentence)?;
        let budget = self.budget.lasting(self.time_limit);
        let parse = match &mut self.engine {
            Engine::Pruned(pruned) => pruned.parse(sentence, &budget)?,
            Engine::Exact(_) if !sentence.constraints().is_empty() => {
                return Err(Error::usage("required and forbidden spans need a trained model, not a written grammar"));
            }
            Engine::Exact(exact) => exact.parse(sentence, with_trees, &budget),
        };
        parse.map_err(|stop| stop.error(&self.options))
    }

    /// The natural log of P(tree, words): minus infinity if the grammar lacks one of the tree's rules, and
    /// `None` if the grammar defines no probability for it.
    pub fn log_probability(&mut self, tree: &Tree) -> Option<f64> {
        match &mut self.engine {
            Engine::Pruned(pruned) => pruned.log_probability(tree),
            Engine::Exact(exact) => Some(exact.log_probability(tree).unwrap_or(f64::NEG_INFINITY)),
        }
    }
}
