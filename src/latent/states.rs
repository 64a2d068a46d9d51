//! How many substates each symbol has, where that is fixed before training, and the file that lists them.

use std::path::Path;

use super::corpus::Corpus;
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::format::files::{Source, write_whole};
use crate::grammar::symbol::Symbol;
use crate::grammar::trained::Trained;

/// The most substates that can be asked for.
pub const MOST: u16 = 64;

/// Numbers of substates by kind and name of symbol, so that they serve any treebank.
#[derive(Clone, Default)]
pub struct StateCounts(Vec<Line>);

#[derive(Clone)]
struct Line {
    kind: String,
    name: String,
    count: u16,
}

impl StateCounts {
    /// Reads lines of the form `phrase NP 24`.
    pub fn load(path: &Path, options: &Options) -> Result<Self> {
        let file = Source::Path(path);
        let text = file.read_text(options).map_err(|error| file.blame(error))?;
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with('#') && !line.trim_ascii().is_empty());
        let entry = |(number, line): (usize, &str)| {
            if let [kind @ ("tag" | "phrase" | "partial"), name, count] =
                line.split_ascii_whitespace().collect::<Vec<_>>()[..]
                && let Ok(count @ 1..=MOST) = count.parse()
            {
                return Ok(Line { kind: kind.to_owned(), name: name.to_owned(), count });
            }
            let cause = format!(
                "expected `tag`, `phrase` or `partial`, a name, and a count from 1 to {MOST}, not `{}`",
                excerpt(line)
            );
            Err(file.blame(Error::input(cause).at_line(number)))
        };
        lines.map(entry).collect::<Result<_>>().map(Self)
    }

    /// Those of a product's first grammar.
    pub fn of(grammar: &Trained) -> Self {
        let alphabet = &grammar.skeleton.alphabet;
        let entry = |symbol| Line {
            kind: alphabet.kind(symbol).into(),
            name: alphabet.name(symbol).into(),
            count: (grammar.latents[0].layout.states(symbol) as u16).min(MOST),
        };
        Self(grammar.skeleton.used_symbols().map(entry).collect())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, |out| {
            Ok(self.0.iter().try_for_each(|Line { kind, name, count }| writeln!(out, "{kind} {name} {count}"))?)
        })
    }

    /// The count of each symbol of a corpus. One that is not listed gets 1 if it was seen at most 50
    /// times, rising evenly to `usual` at 500. The wrapper always has 1.
    pub fn for_corpus(&self, corpus: &Corpus, usual: u16) -> Vec<u16> {
        let by_count = |count: f32| 1 + (f32::from(usual - 1) * ((count - 50.0) / 450.0).clamp(0.0, 1.0)) as u16;
        let mut states: Vec<_> = corpus.symbol_counts().into_iter().map(by_count).collect();
        let alphabet = &corpus.skeleton.alphabet;
        for Line { kind, name, count } in &self.0 {
            let symbol = match kind.as_str() {
                "tag" => alphabet.tag(name),
                "phrase" => alphabet.phrase(name),
                _ => alphabet.phrase(name).map(Symbol::partial),
            };
            if let Some(symbol) = symbol {
                states[symbol.index()] = *count;
            }
        }
        states[alphabet.root().index()] = 1;
        states
    }
}
