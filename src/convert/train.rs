//! Training as users call it: on the trees, then with any sentences that have none, and last the reranker.

use rustc_hash::FxHashSet;

use super::{mixed, reranker};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{DEV, KIND, PRODUCT, RERANK, SAVE_STATE_COUNTS, SEARCH_STATES, SELF_TRAIN, WEIGHT};
use crate::base::threads::covering;
use crate::grammar::model::Grammar;
use crate::grammar::trained::Trained;
use crate::syntax::dependencies::Column;
use crate::syntax::spelling::paired;
use crate::syntax::treebank::{Entry, Treebank};

/// Of the progress.
const SHARE_BEFORE_RERANKER: f64 = 0.3;

impl Grammar {
    /// Learns a model from a treebank. `dev`, or else the `dev` option, gives trees on which to make choices: the
    /// number of rounds, the numbers of substates in a search, and how to use sentences that have no trees.
    ///
    /// Cancelling fails the call, except during a search, which then ends with the best counts so far.
    pub fn train(treebank: &Treebank, dev: Option<&Treebank>, options: &Options) -> Result<Self> {
        let as_lines = options.clone().with(KIND.name, "sentences")?.with(WEIGHT.name, "1")?;
        let text = Treebank::named_by(&SELF_TRAIN, &as_lines)?.unwrap_or_default();
        let reranks: bool = options.get(&RERANK);
        let is_mixed = treebank.has_dependencies() || !text.entries.is_empty();
        let (trees, others) = if is_mixed || reranks { divide(treebank, &text, options)? } else { Default::default() };
        if others.entries.is_empty() && !reranks {
            return Trained::train(treebank, dev, options).map(Self::from);
        }
        let loaded = if dev.is_none() { Treebank::named_by(&DEV, options)? } else { None };
        let dev = dev.or(loaded.as_ref());
        let share = if reranks { SHARE_BEFORE_RERANKER } else { 1.0 };
        let first = covering(options, 0.0, share);
        let (mut grammar, used) = if others.entries.is_empty() {
            (Trained::train(&trees, dev, &first)?, trees)
        } else {
            mixed::train(&trees, &others, dev, &first)?
        };
        if reranks {
            // The folds need only make errors of the same kind, so they are spared the search and the product.
            let mut plain = covering(options, share, 1.0);
            [&SEARCH_STATES, &PRODUCT, &SAVE_STATE_COUNTS, &DEV].into_iter().for_each(|setting| plain.unset(setting));
            grammar.reranker = Some(reranker::learn(&used, &plain)?);
        }
        Ok(grammar.into())
    }
}

/// The sentences with trees, and the others together with those of `text`. One that also comes with a tree goes.
fn divide(treebank: &Treebank, text: &Treebank, options: &Options) -> Result<(Treebank, Treebank)> {
    treebank.check_phrases().and(treebank.weighted(options)).and(text.weighted(options))?;
    let known: FxHashSet<Vec<_>> = treebank.trees().map(|tree| tree.words().map(paired).collect()).collect();
    let is_new = |entry: &&Entry| {
        entry.dependencies.as_ref().is_some_and(|own| {
            !own.is_empty() && !known.contains(&own.column(Column::Form).map(paired).collect::<Vec<_>>())
        })
    };
    let trees = treebank.entries.iter().filter(|entry| !entry.tree.is_empty()).cloned().collect();
    Ok((trees, treebank.entries.iter().chain(&text.entries).filter(is_new).cloned().collect()))
}
