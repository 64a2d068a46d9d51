//! Scores files or treebanks of whatever kind they are.

use std::fmt::Display;

use serde_json::Value;

use super::bootstrap::Comparison;
use super::chunks::ChunkScore;
use super::{Attachments, Counts, Score, score, score_trees};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{KIND, SKIP_INVALID, TASK};
use crate::format::files::Source;
use crate::format::kinds::peek;
use crate::syntax::tasks::Task;
use crate::syntax::treebank::Treebank;

/// A score of any kind.
#[derive(Clone, Debug)]
pub struct Report {
    /// Every figure, as a JSON object.
    pub figures: Value,
    /// The tables that the command line prints.
    pub text: String,
    by_sentence: Vec<Counts>,
}

impl Report {
    /// Scores two files, folders or texts: of brackets, dependencies or chunks.
    pub fn of_files(gold: Source, test: Source, options: &Options) -> Result<Self> {
        let peeked = [gold, test].map(|source| peek(source, options));
        let is_trees = |kind: &str| !matches!(kind, "dependencies" | "chunks");
        let options = match options.text(&KIND).or(peeked.into_iter().flatten().find(|kind| !is_trees(kind))) {
            Some("dependencies") => options.clone().with(KIND.name, "dependencies")?,
            Some("chunks") => options.clone(),
            _ if options.text(&TASK).is_some() => options.clone(),
            _ => return score(gold, test, options).map(Self::of_brackets),
        };
        let options = options.with(SKIP_INVALID.name, "false")?;
        Self::of_treebanks(&Treebank::load(gold, &options)?, &Treebank::load(test, &options)?, &options)
    }

    /// Scores the last column of a column file against the one before it, as conlleval does.
    pub fn of_guesses(both: &Treebank, options: &Options) -> Result<Self> {
        Self::of_treebanks(&both.without_guesses()?, both, options)
    }

    /// Scores two treebanks.
    pub fn of_treebanks(gold: &Treebank, test: &Treebank, options: &Options) -> Result<Self> {
        let is_shallow = gold.has_chunks() || test.has_chunks() || options.text(&TASK).is_some();
        if is_shallow && Task::new(options) != Task::Parse {
            let (wanted, found) = (gold.to_chunks(options)?, test.to_chunks(options)?);
            if wanted.is_empty() {
                return Err(gold.blame(Error::input("there are no gold sentences")));
            }
            let score = ChunkScore::of(&wanted, &found).map_err(|error| test.blame(error))?;
            return Ok(Self::new(score.to_json(), &score, score.by_sentence.clone()));
        }
        if !gold.has_dependencies() && !test.has_dependencies() && options.text(&KIND) != Some("dependencies") {
            return score_trees(gold.trees(), test.trees(), options).map(Self::of_brackets);
        }
        gold.check_heads()?;
        let [wanted, found] = [gold, test].map(|treebank| treebank.dependencies().collect::<Vec<_>>());
        Attachments::of(&wanted, &found)
            .map(|score| Self::new(score.to_json(), &score, score.by_sentence.clone()))
            .map_err(|error| test.blame(error))
    }

    /// Whether its F1, or LAS, differs from that of another system on the same sentences, by the paired bootstrap.
    pub fn against(&self, other: &Self) -> Result<Self> {
        Comparison::of(&self.by_sentence, &other.by_sentence).map(|found| Self::new(found.to_json(), found, Vec::new()))
    }

    fn of_brackets(score: Score) -> Self {
        Self::new(score.to_json(), &score, score.by_sentence.clone())
    }

    pub(crate) fn new(figures: Value, text: impl Display, by_sentence: Vec<Counts>) -> Self {
        Self { figures, text: text.to_string(), by_sentence }
    }
}
