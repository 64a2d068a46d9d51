//! From parsed sentences and their translations, a parser for the language of the translations.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::adapt::KnownTrees;
use super::arcs::{Arcs, single_rooted};
use super::decode::best_tree;
use super::marginals::{errors, marginals};
use super::model::DependencyParser;
use super::quasi::{Aligned, Configuration, Image, Link};
use super::templates::Tokens;
use super::train::Weighted;
use super::transfer::{Evidence, Transfer};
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

/// A source sentence and its translation.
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
        let sentences = paired(source, translations)?;
        let given = trees.map(|trees| trees.with_heads(options)).transpose()?.unwrap_or_default();
        let read = |file: Source| {
            file.read_text(options).and_then(|text| align::read(&text, &sentences)).map_err(|error| file.blame(error))
        };
        let links = options.text(&ALIGNMENTS).map(Path::new).map(Source::Path).map(read).transpose()?;
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let links = links.map_or_else(|| align::learn(&sentences, || watch.advance(0.0)), Ok)?;
            let pairs = prepare(&sentences, links, &given);
            let heads = match options.text(&PROJECTION) {
                Some("hard") => pairs.iter().map(Pair::copied_heads).collect(),
                Some("none") => {
                    let tokens: Vec<_> = pairs.iter().map(|pair| Tokens::new(&pair.target)).collect();
                    whole(unsupervised::trees(&tokens, || watch.advance(0.0))?)
                }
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

/// Each source sentence with its translation. Empty ones at the end of either file are left out.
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
    let known = KnownTrees::new(given.iter().map(|(sentence, _)| *sentence));
    let mut votes = FxHashMap::<_, BTreeMap<_, f32>>::default();
    for ([source, target], links) in sentences.iter().zip(&links) {
        for link in links {
            let tags = votes.entry(target.get(link.target, Column::Form)).or_default();
            *tags.entry(source.tag(link.source)).or_default() += link.weight;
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
        let target = known.of(target).unwrap_or_else(bare);
        Pair { aligned: Aligned::new(source, target.len(), links.iter().copied()), source, target, links }
    };
    sentences.iter().zip(links).map(pair).collect()
}

/// Each pair's best tree after EM. The model first learns what it can from the source trees' tags.
fn soft_heads(pairs: &[Pair], given: &[Weighted], random: &mut Rng, watch: &Watch) -> Result<Vec<Vec<u32>>> {
    enum Lesson<'a> {
        Pair(&'a Pair<'a>),
        Tree(&'a Dependencies),
    }
    let mut model = Transfer::new();
    for _ in 0..EPOCHS[0] {
        for Pair { source, .. } in pairs {
            watch.advance(0.0)?;
            model.supervise(Evidence::Own(&Tokens::new(source).unlexicalised()), source, RATE);
        }
    }
    let trees = given.iter().map(|&(tree, _)| Lesson::Tree(tree)).cycle().take(given.len() * GIVEN_WEIGHT / 2);
    let mut lessons: Vec<_> = pairs.iter().map(Lesson::Pair).chain(trees).collect();
    for _ in 0..EPOCHS[1] {
        random.shuffle(&mut lessons);
        for lesson in &lessons {
            watch.advance(0.0)?;
            match *lesson {
                Lesson::Pair(pair) => pair.teach(&mut model),
                Lesson::Tree(tree) => model.supervise(Evidence::Own(&Tokens::new(tree)), tree, RATE),
            }
        }
    }
    let tree = |pair: &Pair| {
        let (_, joint) = pair.scores(&model, &Tokens::new(&pair.target));
        watch.advance(0.0).map(|()| best_tree(&joint, true))
    };
    pairs.iter().map(tree).collect()
}

impl Pair<'_> {
    /// The scores of the target's arcs from its own `tokens`, and from those and the source tree together.
    fn scores(&self, model: &Transfer, tokens: &Tokens) -> (Arcs, Arcs) {
        let own = model.scores(Evidence::Own(tokens));
        let mut joint = model.scores(Evidence::Source(tokens, &self.aligned));
        joint.add_scaled(1.0, &own);
        (own, joint)
    }

    /// One step of EM, which moves the target's own features towards the joint posterior of its arcs. If its tree is
    /// given, the quasi-synchronous features learn from that instead.
    fn teach(&self, model: &mut Transfer) {
        let tokens = &Tokens::new(&self.target);
        let (own, joint) = self.scores(model, tokens);
        if self.is_given() {
            let errors = errors(&joint, &single_rooted(self.target.heads()));
            model.step(Evidence::Source(tokens, &self.aligned), &errors, RATE);
        } else {
            let mut errors = marginals(&own);
            errors.add_scaled(-1.0, &marginals(&joint));
            model.step(Evidence::Own(tokens), &errors, RATE);
        }
    }

    fn is_given(&self) -> bool {
        self.target.heads().iter().any(Option::is_some)
    }

    /// Each source arc whose two ends are aligned one to one.
    fn copied_heads(&self) -> Vec<Option<u32>> {
        let sure = || self.links.iter().filter(|link| link.weight >= SURE);
        let is_alone = |link: &&Link| {
            sure().filter(|other| other.source == link.source || other.target == link.target).count() == 1
        };
        // The target node of each source node.
        let mut partners = vec![None; self.source.len() + 1];
        partners[0] = Some(0);
        sure().filter(is_alone).for_each(|link| partners[link.source + 1] = Some(link.target as u32 + 1));
        let mut heads = vec![None; self.target.len()];
        for (partner, head) in partners[1..].iter().zip(single_rooted(self.source.heads())) {
            if let Some(node) = *partner {
                heads[node as usize - 1] = head.and_then(|head| partners[head as usize]);
            }
        }
        heads
    }

    /// The target sentence with these heads, unless it has a given tree. A monotonic arc takes its source's relation.
    fn tree(&self, heads: &[Option<u32>]) -> Dependencies {
        let is_sure = |image: &Image| image.configuration == Configuration::Monotonic && image.weight >= SURE / 2.0;
        let label = |word: usize, head: u32| {
            let image = self.aligned.images(word, head as usize).find(is_sure);
            image.map_or(BLANK, |image| self.source.get(image.ends[0] - 1, Column::Deprel))
        };
        let is_given = self.is_given();
        self.target.changed(|word| Change {
            arc: (!is_given).then(|| heads[word].map(|head| (head, label(word, head)))),
            ..Change::default()
        })
    }
}
