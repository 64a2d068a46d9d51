//! Checks any file that the library reads, and says what it holds.

use rustc_hash::FxHashSet;

use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::KIND;
use crate::chunk::{self, model::Chunker};
use crate::dependency::{self, model::DependencyParser};
use crate::format::container::{has_kind, is_model};
use crate::format::files::Source;
use crate::format::kinds::peek;
use crate::grammar::model::Grammar;
use crate::phonotactics::{self, Phonotactics};
use crate::syntax::dependencies::Column;
use crate::syntax::schemes::Scheme;
use crate::syntax::tree::Tree;
use crate::syntax::treebank::Treebank;

/// Describes a treebank, model or grammar as a JSON object, whose `kind` says which it is.
pub fn describe(source: Source, options: &Options) -> Result<Value> {
    let is_treebank = |kind| kind != "grammar" && options.text(&KIND) != Some("grammar");
    if matches!(source, Source::Path(path) if path.is_dir()) || peek(source, options).is_some_and(is_treebank) {
        return Ok(Treebank::load(source, options)?.describe());
    }
    // Read once, since it may be a pipe.
    let bytes = source.read(options).map_err(|error| source.blame(error))?;
    let is_grammar = match options.text(&KIND) {
        Some(kind) => kind == "grammar",
        None => is_model(&bytes) || peek(Source::Memory(&bytes), options) == Some("grammar"),
    };
    let described = if has_kind(&bytes, dependency::file::KIND) {
        DependencyParser::from_bytes(&bytes).map(|parser| parser.describe())
    } else if has_kind(&bytes, chunk::file::KIND) {
        Chunker::from_bytes(&bytes).map(|chunker| chunker.describe())
    } else if has_kind(&bytes, phonotactics::KIND) {
        Phonotactics::from_bytes(&bytes).map(|model| model.describe())
    } else if is_grammar {
        Grammar::from_bytes(&bytes, options).map(|grammar| grammar.describe())
    } else {
        Treebank::read(Source::Memory(&bytes), source, options).map(|treebank| treebank.describe())
    };
    described.map_err(|error| source.blame(error))
}

impl Treebank {
    /// Its sizes, as a JSON object.
    pub fn describe(&self) -> Value {
        let mut sizes = self.sizes();
        if self.skipped() > 0 {
            sizes["skipped"] = self.skipped().into();
        }
        sizes
    }

    fn sizes(&self) -> Value {
        if self.has_dependencies() {
            let words =
                || self.dependencies().flat_map(|sentence| (0..sentence.len()).map(move |word| (sentence, word)));
            let headed = || words().filter(|(sentence, word)| sentence.heads()[*word].is_some());
            return json!({
                "kind": "dependencies",
                "sentences": self.dependencies().count(),
                "words": words().count(),
                "heads": headed().count(),
                "longest": self.dependencies().map(|sentence| sentence.len()).max().unwrap_or(0),
                "tags": words().map(|(sentence, word)| sentence.tag(word)).collect::<FxHashSet<_>>().len(),
                "labels": headed().map(|(sentence, word)| sentence.get(word, Column::Deprel)).collect::<FxHashSet<_>>().len(),
            });
        }
        if self.has_chunks() {
            let sentences = || self.entries().iter().filter_map(|entry| entry.chunks.as_deref());
            let chunks = || sentences().flat_map(|sentence| sentence.chunks());
            return json!({
                "kind": "chunks",
                "sentences": sentences().count(),
                "words": sentences().map(|sentence| sentence.len()).sum::<usize>(),
                "chunks": chunks().count(),
                "longest": sentences().map(|sentence| sentence.len()).max().unwrap_or(0),
                "columns": sentences().map(|sentence| sentence.width()).max(),
                "labels": chunks().map(|chunk| chunk.label).collect::<FxHashSet<_>>().len(),
                "scheme": Scheme::of(sentences().map(|sentence| sentence.tags().collect())).name(),
            });
        }
        let (mut tags, mut labels) = (FxHashSet::default(), FxHashSet::default());
        for node in self.trees().flat_map(|tree| tree.nodes().skip(1)) {
            if node.is_tag() { &mut tags } else { &mut labels }.insert(node.label());
        }
        json!({
            "kind": "trees",
            "sentences": self.trees().len(),
            "words": self.word_count(),
            "empty": self.trees().filter(|tree| tree.is_empty()).count(),
            "longest": self.trees().map(Tree::len).max().unwrap_or(0),
            "tags": tags.len(),
            "labels": labels.len(),
        })
    }
}
