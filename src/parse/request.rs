//! A sentence's tags and constraints, in the grammar's own symbols.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result, excerpt};
use crate::grammar::symbol::{Alphabet, Symbol};
use crate::syntax::sentence::Sentence;
use crate::syntax::spelling::canonical;

/// The constraints on one span. `None` stands for any label.
#[derive(Default)]
pub struct Demands {
    pub required: Vec<Option<Symbol>>,
    pub forbidden: Vec<Option<Symbol>>,
}

impl Demands {
    /// Whether a span that carries this chain meets them.
    pub fn allow(&self, chain: &[Symbol], alphabet: &Alphabet) -> bool {
        let has = |label: &Option<Symbol>| {
            chain.iter().any(|&symbol| !alphabet.is_partial(symbol) && label.is_none_or(|label| label == symbol))
        };
        self.required.iter().all(has) && !self.forbidden.iter().any(has)
    }
}

/// Knowledge from outside the model, which is added to the span classifier's scores.
pub trait Guide {
    /// What to add to the log odds that the binarised tree has a span.
    fn odds(&self, start: usize, end: usize) -> f32;
    /// Adds to the score of each class of a span.
    fn add_classes(&self, span: [usize; 2], scores: &mut [f32]);
}

pub struct Request<'a> {
    pub guide: Option<&'a dyn Guide>,
    pub sentence: &'a Sentence,
    /// The words in their canonical spelling.
    pub words: Vec<Cow<'a, str>>,
    pub demands: FxHashMap<[u32; 2], Demands>,
    /// Whether some word has given tags, none of which the grammar knows.
    pub has_foreign_tags: bool,
    alphabet: &'a Alphabet,
}

impl<'a> Request<'a> {
    pub fn new(sentence: &'a Sentence, guide: Option<&'a dyn Guide>, alphabet: &'a Alphabet) -> Result<Self> {
        let mut demands = FxHashMap::<_, Demands>::default();
        for constraint in sentence.constraints() {
            let symbol = |label: &String| {
                let known = alphabet.phrase(label).filter(|&symbol| symbol != alphabet.root());
                known.ok_or_else(|| Error::usage(format!("the grammar has no phrase label `{}`", excerpt(label))))
            };
            let own = demands.entry([constraint.span.start as u32, constraint.span.end as u32]).or_default();
            let labels = if constraint.required { &mut own.required } else { &mut own.forbidden };
            labels.push(constraint.label.as_ref().map(symbol).transpose()?);
        }
        let words = sentence.tokens().iter().map(|token| canonical(&token.text)).collect();
        let mut request = Self { guide, sentence, words, demands, has_foreign_tags: false, alphabet };
        request.has_foreign_tags = (0..request.words.len()).any(|position| request.foreign_tag(position).is_some());
        Ok(request)
    }

    /// The given tags of a word that the grammar knows, with their log weights.
    pub fn given_tags(&self, position: usize) -> impl Iterator<Item = (Symbol, f32)> {
        self.sentence.tokens()[position]
            .tags
            .iter()
            .filter_map(|(tag, weight)| Some((self.alphabet.tag(tag)?, weight.ln())))
    }

    /// The tag and word to write. A given tag that the grammar does not know is kept in place of the one it used.
    pub fn leaf(&self, tag: Symbol, position: usize) -> (&'a str, &'a str) {
        (self.foreign_tag(position).unwrap_or_else(|| self.alphabet.name(tag)), &self.sentence.tokens()[position].text)
    }

    fn foreign_tag(&self, position: usize) -> Option<&'a str> {
        let heaviest = self.sentence.tokens()[position].heaviest_tag()?;
        self.given_tags(position).next().is_none().then_some(heaviest)
    }

    #[inline]
    pub fn demands_on(&self, span: [u32; 2]) -> Option<&Demands> {
        if self.demands.is_empty() { None } else { self.demands.get(&span) }
    }
}
