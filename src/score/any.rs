//! Scores files or treebanks of whatever kind they are.

use std::fmt::Display;
use std::io::BufRead;

use serde_json::Value;

use super::bootstrap::Comparison;
use super::{Attachments, Counts, Score, score, score_trees};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::KIND;
use crate::format::conll::is_conll;
use crate::format::files::Source;
use crate::format::treebank::first_file;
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
    /// Scores two files, folders or texts: of brackets, or of dependencies.
    pub fn of_files(gold: Source, test: Source, options: &Options) -> Result<Self> {
        let peeked = || [gold, test].into_iter().find_map(|source| starts_as_conll(source, options)) == Some(true);
        if !options.text(&KIND).map_or_else(peeked, |kind| kind == "dependencies") {
            return score(gold, test, options).map(Self::of_brackets);
        }
        let options = &options.clone().with(KIND.name, "dependencies")?;
        Self::of_treebanks(&Treebank::load(gold, options)?, &Treebank::load(test, options)?, options)
    }

    /// Scores two treebanks.
    pub fn of_treebanks(gold: &Treebank, test: &Treebank, options: &Options) -> Result<Self> {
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

    fn new(figures: Value, text: impl Display, by_sentence: Vec<Counts>) -> Self {
        Self { figures, text: text.to_string(), by_sentence }
    }
}

/// `None` for a pipe, which can be read only once, or for what cannot be read at all.
fn starts_as_conll(source: Source, options: &Options) -> Option<bool> {
    let inside = first_file(source);
    let file = inside.as_deref().map_or(source, Source::Path);
    file.size()?;
    Some(is_conll(file.open_text(options).ok()?.fill_buf().ok()?))
}
