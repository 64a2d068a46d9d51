//! From parsed sentences and their translations, a parser for the language of the translations.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::adapt::by_words;
use super::arcs::{Arcs, single_rooted};
use super::decode::best_tree;
use super::marginals::{errors, marginals};
use super::model::DependencyParser;
use super::quasi::{Aligned, Configuration, Link};
use super::templates::Tokens;
use super::train::Weighted;
use super::transfer::Transfer;
use super::{align, unsupervised};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{ALIGNMENTS, PROJECTION, SEED};
use crate::base::threads::{self, Watch};
use crate::format::files::Source;
use crate::numeric::float_mode::pool_thread;
use crate::syntax::dependencies::{BLANK, Change, Column, Dependencies};
use crate::syntax::treebank::Treebank;

/// A link this sure counts as made.
const SURE: f32 = 0.5;
/// Passes over the source trees, and then over the translations.
const EPOCHS: [usize; 2] = [2, 4];
const RATE: f32 = 0.2;
/// How many times a given tree counts beside a projected one.
const GIVEN_WEIGHT: usize = 4;

struct Pair<'a> {
    source: &'a Dependencies,
    /// With no heads, but those of a given tree with the same words.
    target: Dependencies,
    links: Vec<Link>,
    aligned: Aligned,
}

impl DependencyParser {
    /// A parser for the language of `translations`, and those sentences with the trees that were projected onto them.
    /// Their own heads are never read. `trees` are any trees that there are in that language.
    pub fn project(
        source: &Treebank,
        translations: &Treebank,
        trees: Option<&Treebank>,
        options: &Options,
    ) -> Result<(Self, Treebank)> {
        source.with_heads(options).and(translations.weighted(options))?;
        let (sentences, given) = (
            paired(source, translations)?,
            trees.map(|trees| trees.with_heads(options)).transpose()?.unwrap_or_default(),
        );
        let read = |file: Source| {
            file.read_text(options).and_then(|text| align::read(&text, &sentences)).map_err(|error| file.blame(error))
        };
        let links = options.text(&ALIGNMENTS).map(Path::new).map(Source::Path).map(read).transpose()?;
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let links = links.map_or_else(|| align::learn(&sentences, || watch.advance(0.0)), Ok)?;
            let pairs = prepare(&sentences, links, &given);
            let heads = match options.text(&PROJECTION) {
                Some("hard") => pairs.iter().map(Pair::copied_heads).collect(),
                Some("none") => whole(unsupervised::trees(
                    &pairs.iter().map(|pair| Tokens::new(&pair.target)).collect::<Vec<_>>(),
                    || watch.advance(0.0),
                )?),
                _ => whole(soft_heads(&pairs, &given, &mut Rng::with_seed(options.get(&SEED)), watch)?),
            };
            let projected: Treebank = pairs.iter().zip(heads).map(|(pair, heads)| pair.tree(&heads)).collect();
            let mut all = projected.weighted(options)?;
            all.extend(given.iter().map(|&(sentence, weight)| (sentence, weight * GIVEN_WEIGHT as f32)));
            watch.advance(0.1)?;
            let parser = Self::learn(&all, None, options, |done| watch.advance(0.9 * done))?;
            Ok((parser, projected))
        })
    }
}

fn whole(trees: Vec<Vec<u32>>) -> Vec<Vec<Option<u32>>> {
    trees.into_iter().map(|heads| heads.into_iter().map(Some).collect()).collect()
}

fn paired<'a>(source: &'a Treebank, translations: &'a Treebank) -> Result<Vec<[&'a Dependencies; 2]>> {
    let [from, to] = [source, translations].map(|treebank| {
        let mut sentences: Vec<_> = treebank.entries.iter().filter_map(|entry| entry.dependencies.as_ref()).collect();
        while sentences.pop_if(|last| last.is_empty()).is_some() {}
        sentences
    });
    let unpaired = [(source, from.get(to.len())), (translations, to.get(from.len()))];
    if let Some((treebank, first)) = unpaired.into_iter().find_map(|(treebank, first)| Some((treebank, first?))) {
        let cause = format!(
            "this sentence has no partner: there are {} source sentences and {} translations",
            from.len(),
            to.len()
        );
        return Err(treebank.blame(Error::input(cause).at_line(first.line)));
    }
    Ok(from.into_iter().zip(to).map(Into::into).collect())
}

/// A target word without a tag takes the one that its form is most linked to.
fn prepare<'a>(sentences: &[[&'a Dependencies; 2]], links: Vec<Vec<Link>>, given: &[Weighted]) -> Vec<Pair<'a>> {
    let (known, mut votes) =
        (by_words(given.iter().map(|(sentence, _)| *sentence)), FxHashMap::<_, BTreeMap<_, f32>>::default());
    for ([source, target], links) in sentences.iter().zip(&links) {
        for &(from, to, weight) in links {
            *votes
                .entry(target.get(to as usize, Column::Form))
                .or_default()
                .entry(source.tag(from as usize))
                .or_default() += weight;
        }
    }
    let pair = |(&[source, target], links): (&[&'a Dependencies; 2], Vec<Link>)| {
        let tag = |word| {
            votes.get(target.get(word, Column::Form))?.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|(tag, _)| *tag)
        };
        let bare = || {
            target.changed(|word| Change {
                tags: [tag(word).filter(|_| target.tag(word) == BLANK), None],
                arc: Some(None),
            })
        };
        let target =
            known.get(&target.column(Column::Form).collect::<Vec<_>>()).map_or_else(bare, |&tree| tree.clone());
        Pair { aligned: Aligned::new(source, target.len(), links.iter().copied()), source, target, links }
    };
    sentences.iter().zip(links).map(pair).collect()
}

/// EM. The model first learns what it can from the source trees' tags. In each step the posterior of a sentence's
/// arcs comes from its own features and the source tree together, and its own features are moved towards that.
/// Where the tree is known, the quasi-synchronous features learn too.
fn soft_heads(pairs: &[Pair], given: &[Weighted], random: &mut Rng, watch: &Watch) -> Result<Vec<Vec<u32>>> {
    let mut model = Transfer::new();
    let supervise = |model: &mut Transfer, tokens: &Tokens, tree: &Dependencies| {
        model.step(tokens, true, None, &errors(&model.scores(tokens, true, None), &single_rooted(tree.heads())), RATE);
        watch.advance(0.0)
    };
    for _ in 0..EPOCHS[0] {
        pairs
            .iter()
            .try_for_each(|pair| supervise(&mut model, &Tokens::new(pair.source).unlexicalised(), pair.source))?;
    }
    let posterior = |model: &Transfer, pair: &Pair, tokens: &Tokens, own: &Arcs| {
        let mut scores = model.scores(tokens, false, Some(&pair.aligned));
        scores.values.iter_mut().zip(&own.values).for_each(|(score, own)| *score += own);
        scores
    };
    // A pair, or else a given tree.
    let trees = given.iter().map(|(sentence, _)| (*sentence, None)).cycle().take(given.len() * GIVEN_WEIGHT / 2);
    let mut order: Vec<_> = pairs.iter().map(|pair| (&pair.target, Some(pair))).chain(trees).collect();
    for _ in 0..EPOCHS[1] {
        random.shuffle(&mut order);
        for &(sentence, pair) in &order {
            let tokens = &Tokens::new(sentence);
            let Some(pair) = pair else {
                supervise(&mut model, tokens, sentence)?;
                continue;
            };
            let (own, known) = (model.scores(tokens, true, None), single_rooted(pair.target.heads()));
            let scores = posterior(&model, pair, tokens, &own);
            if known.iter().any(Option::is_some) {
                model.step(tokens, false, Some(&pair.aligned), &errors(&scores, &known), RATE);
                continue;
            }
            let mut errors = marginals(&own);
            errors.values.iter_mut().zip(marginals(&scores).values).for_each(|(error, wanted)| *error -= wanted);
            model.step(tokens, true, None, &errors, RATE);
            watch.advance(0.0)?;
        }
    }
    let tree = |pair: &Pair| {
        let tokens = &Tokens::new(&pair.target);
        watch
            .advance(0.0)
            .map(|()| best_tree(&posterior(&model, pair, tokens, &model.scores(tokens, true, None)), true))
    };
    pairs.iter().map(tree).collect()
}

impl Pair<'_> {
    /// Each source arc whose two ends are aligned one to one.
    fn copied_heads(&self) -> Vec<Option<u32>> {
        let sure: Vec<_> = self.links.iter().filter(|link| link.2 >= SURE).collect();
        let mut images = vec![None; self.source.len() + 1];
        for link in
            sure.iter().filter(|link| sure.iter().filter(|other| other.0 == link.0 || other.1 == link.1).count() == 1)
        {
            images[link.0 as usize + 1] = Some(link.1 + 1);
        }
        images[0] = Some(0);
        let mut heads = vec![None; self.target.len()];
        for (image, head) in images[1..].iter().zip(single_rooted(self.source.heads())) {
            image.iter().for_each(|&word| heads[word as usize - 1] = head.and_then(|head| images[head as usize]));
        }
        heads
    }

    /// The target sentence with these heads, unless it has a given tree. A monotonic arc takes its source's relation.
    fn tree(&self, heads: &[Option<u32>]) -> Dependencies {
        let label = |word: usize, head: u32| {
            let mut sure = self
                .aligned
                .configurations(word, head as usize)
                .filter(|&(kind, weight, _)| kind == Configuration::Monotonic && weight >= SURE / 2.0);
            sure.next().map_or(BLANK, |(.., [node, _])| self.source.get(node - 1, Column::Deprel))
        };
        let is_given = self.target.heads().iter().any(Option::is_some);
        self.target.changed(|word| Change {
            arc: (!is_given).then(|| heads[word].map(|head| (head, label(word, head)))),
            ..Change::default()
        })
    }
}
