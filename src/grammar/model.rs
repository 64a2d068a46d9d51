//! The grammar that users hold: a trained model or a written grammar.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::trained::{Record, Trained};
use crate::base::error::{Error, ErrorKind, Result, excerpt};
use crate::base::options::Options;
use crate::cfg::rules::{Cfg, Rules};
use crate::cfg::text;
use crate::format::container::is_model;
use crate::format::files::{Source, write_whole};
use crate::format::kinds::{is_grammar, kind_of, mistaken};
use crate::syntax::corpus::Corpus;
use crate::syntax::treebank::Treebank;

#[derive(Clone, Debug)]
pub enum Kind {
    Trained(Arc<Trained>),
    Written(Arc<Cfg>, Record),
}

/// A trained model or a written grammar. It never changes, so threads can share it.
#[derive(Clone, Debug)]
pub struct Grammar(pub(crate) Kind);

impl From<Trained> for Grammar {
    fn from(trained: Trained) -> Self {
        Self(Kind::Trained(Arc::new(trained)))
    }
}

impl From<Cfg> for Grammar {
    fn from(cfg: Cfg) -> Self {
        Self(Kind::Written(Arc::new(cfg), Record::new()))
    }
}

impl Grammar {
    /// Reads and checks a model file, or grammar text.
    pub fn load(source: Source, options: &Options) -> Result<Self> {
        source.read(options).and_then(|bytes| Self::from_bytes(&bytes, options)).map_err(|error| source.blame(error))
    }

    pub(crate) fn from_bytes(bytes: &[u8], options: &Options) -> Result<Self> {
        if is_model(bytes) {
            return Trained::from_bytes(bytes).map(Self::from);
        }
        let decoded = Source::Memory(bytes).read_decoded(options)?;
        text::read(&decoded, options).map(Self::from).map_err(|error| match kind_of(&decoded) {
            _ if is_grammar(&decoded) => error,
            Some(_) => Error { kind: ErrorKind::Model, line: None, ..mistaken(error, &decoded, "grammar") },
            None => Error::new(
                ErrorKind::Model,
                "this is not a treewright model, nor a grammar with rules such as `S -> NP VP`",
            ),
        })
    }

    /// The model built into the library under this name. There is one, `english`.
    pub fn builtin(name: &str) -> Result<Arc<Self>> {
        if name != "english" {
            return Err(Error::usage(format!("there is no built-in model `{}`, only `english`", excerpt(name))));
        }
        Trained::english().map(Self::from).map(Arc::new)
    }

    /// A written grammar of these rules.
    pub fn from_rules(rules: Rules, options: &Options) -> Result<Self> {
        rules.finish(options).map(Self::from)
    }

    /// The written grammar of a treebank's own rules, with their relative frequencies.
    pub fn extract(treebank: &Treebank, options: &Options) -> Result<Self> {
        Cfg::extract(treebank, options).map(Self::from)
    }

    /// Writes the model file or grammar text, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, |out| Ok(out.write_all(&self.to_bytes())?))
    }

    /// The bytes of the model file or grammar text.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Kind::Trained(trained) => trained.to_bytes(),
            Kind::Written(cfg, _) => cfg.to_text().into_bytes(),
        }
    }

    /// The value that an option had when it was made, or a figure of that run.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.record().iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Its sizes and how it was made, as a JSON object.
    pub fn describe(&self) -> Value {
        let mut object = match &self.0 {
            Kind::Trained(trained) => trained.describe(),
            Kind::Written(cfg, _) => cfg.describe(),
        };
        object["options"] = self.record().iter().cloned().collect();
        object
    }

    /// Writes random sentences of a written grammar, one a line.
    pub fn sample(&self, out: &mut dyn Write, options: &Options) -> Result<()> {
        self.written("sampling")?.sample(out, options)
    }

    /// A written grammar with its probabilities fitted to plain sentences by the inside-outside algorithm.
    pub fn reestimate(&self, corpus: &Corpus, options: &Options) -> Result<Self> {
        let (cfg, fit) = self.written("re-estimation")?.reestimate(corpus, options)?;
        Ok(Self::recording(cfg, [("sentences", corpus.len().to_string()), ("parsed", fit.sentences.to_string())]))
    }

    /// A written grammar's precision and recall against a target, and its likelihood of held-out sentences,
    /// as a JSON object.
    pub fn judge(&self, target: Option<&Self>, held_out: Option<&Corpus>, options: &Options) -> Result<Value> {
        let cfg = self.written("judging")?;
        let target = target.map(|target| target.written("judging")).transpose()?;
        cfg.judge(target.map(Arc::as_ref), held_out, options)
    }

    /// A written grammar made smaller and less ambiguous for the domain of some trees. It falls back on this one.
    pub fn specialise(&self, treebank: &Treebank, options: &Options) -> Result<Self> {
        let made = self.written("specialising")?.specialise(treebank, options)?;
        Ok(Self::recording(made.cfg, [("trees", made.trees.to_string()), ("covered", format!("{:.1}", made.covered))]))
    }

    /// A written grammar in AND-OR form.
    pub fn and_or(&self) -> Result<Self> {
        self.written("the AND-OR form")?.and_or().map(Self::from)
    }

    /// A written grammar, with figures of the run that made it.
    pub(crate) fn recording(cfg: Cfg, figures: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        let record = figures.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self(Kind::Written(Arc::new(cfg), record))
    }

    fn record(&self) -> &Record {
        match &self.0 {
            Kind::Trained(trained) => &trained.options,
            Kind::Written(_, record) => record,
        }
    }

    fn written(&self, job: &str) -> Result<&Arc<Cfg>> {
        match &self.0 {
            Kind::Written(cfg, _) => Ok(cfg),
            Kind::Trained(_) => Err(Error::usage(format!(
                "{job} needs a written grammar, not a trained model; `extract` reads one off a treebank"
            ))),
        }
    }
}
