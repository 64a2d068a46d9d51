//! What `info` says about a grammar.

use serde_json::{Value, json};

use super::lexicon::Entry;
use super::symbol::Symbol;
use super::trained::Trained;

const WORDS_SHOWN: usize = 5;

impl Trained {
    /// Its sizes and the substates of each symbol, as a JSON object. A product shows those of its first grammar.
    pub fn describe(&self) -> Value {
        let (alphabet, layout, words) = (&self.skeleton.alphabet, &self.latents[0].layout, self.likeliest_words());
        let symbol = |symbol: Symbol| {
            let (kind, name) = (alphabet.kind(symbol), alphabet.name(symbol));
            let mut object = json!({ "kind": kind, "name": name, "states": layout.states(symbol) });
            if let Some(words) = words.get(symbol.index()) {
                object["words"] = json!(words);
            }
            object
        };
        json!({
            "kind": "grammar",
            "rules": self.skeleton.rules.len(),
            "tags": alphabet.tags.len(),
            "labels": alphabet.labels.len() - 1,
            "substates": self.skeleton.used_symbols().map(|symbol| layout.states(symbol)).sum::<usize>(),
            "reranker": self.reranker.is_some(),
            "vocabulary": self.lexicon.words().count(),
            // The handle fills this in.
            "options": null,
            "symbols": self.skeleton.used_symbols().map(symbol).collect::<Value>(),
        })
    }

    /// For each substate of each tag, the words with the largest P(word | tag, substate).
    fn likeliest_words(&self) -> Vec<Vec<Vec<&str>>> {
        let (latent, mut seen) = (&self.latents[0], vec![Vec::new(); self.lexicon.tag_counts.len()]);
        for (key, word) in self.lexicon.words() {
            self.lexicon.entries_of(key).iter().for_each(|entry| seen[entry.tag.index()].push((word, entry)));
        }
        let of_state = |tag: Symbol, state: usize| {
            let weigh = |&(word, entry): &(_, &Entry)| (entry.count * latent.emission(entry.emission)[state], word);
            let mut ranked: Vec<_> = seen[tag.index()].iter().map(weigh).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            ranked.into_iter().take(WORDS_SHOWN).map(|(_, word)| word).collect()
        };
        let of_tag = |tag| (0..latent.layout.states(tag)).map(|state| of_state(tag, state)).collect();
        self.skeleton.alphabet.tag_symbols().map(of_tag).collect()
    }
}
