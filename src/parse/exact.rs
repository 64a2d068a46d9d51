//! Exact parsing with a written grammar: sentences in, and trees in the grammar's own rules out.

use std::sync::Arc;

use super::result::{Candidate, Outcome, Parse, SpanSums};
use crate::base::budget::{Budget, Stop};
use crate::base::error::excerpt;
use crate::base::options::Options;
use crate::base::settings::{COUNT, KBEST, PARTIAL, POSTERIORS, PROBABILITY};
use crate::cfg::chart::{Chart, Item, Leaf};
use crate::cfg::count::{TreeCount, count};
use crate::cfg::forest::Cells;
use crate::cfg::ranked::{Ranked, Step};
use crate::cfg::rules::Cfg;
use crate::cfg::sums::Sums;
use crate::syntax::sentence::{Sentence, Token};
use crate::syntax::tree::{Node, Tree, TreeBuilder, is_wrapper};

/// The tag of a word that a partial tree has no other for.
const UNKNOWN: &str = "X";

/// What the options ask for.
struct Wanted {
    trees: usize,
    count: bool,
    probability: bool,
    posteriors: bool,
    partial: bool,
}

pub struct Exact {
    cfg: Arc<Cfg>,
    wanted: Wanted,
    chart: Chart,
    cells: Cells,
    sums: Sums,
    best: Vec<f64>,
    fallback: Option<Box<Exact>>,
}

impl Exact {
    pub fn new(cfg: Arc<Cfg>, options: &Options) -> Self {
        let wanted = Wanted {
            trees: options.chosen(&KBEST).unwrap_or(1),
            count: options.get(&COUNT),
            probability: options.get(&PROBABILITY),
            posteriors: options.get(&POSTERIORS),
            partial: options.get(&PARTIAL),
        };
        let fallback = cfg.fallback.clone().map(|original| Box::new(Self::new(original, options)));
        Self {
            cfg,
            wanted,
            chart: Chart::default(),
            cells: Cells::default(),
            sums: Sums::default(),
            best: Vec::new(),
            fallback,
        }
    }

    pub fn parse(&mut self, sentence: &Sentence, with_trees: bool, budget: &Budget) -> Result<Parse, Stop> {
        let Self { cfg, wanted, chart, cells, sums, best, fallback } = self;
        let (tokens, mut leaves, mut unknown) = (sentence.tokens(), Vec::new(), None);
        for (position, token) in (0..).zip(tokens) {
            let before = leaves.len();
            leaves.extend(symbols_of(cfg, token).map(|(symbol, weight)| Leaf { position, symbol, weight }));
            unknown = unknown.or((leaves.len() == before).then_some(token));
        }
        let (words, partial) = (tokens.len() as u32, wanted.partial && with_trees);
        if unknown.is_some() && !partial && fallback.is_none() {
            return Ok(self.rejected(unknown));
        }
        chart.fill(&cfg.index, tokens.len(), &leaves, budget)?;
        if !chart.derives(cfg.start, 0, words) {
            if let Some(original) = fallback {
                return original.parse(sentence, with_trees, budget);
            }
            let tree = partial.then(|| self.fragments(tokens, budget)).transpose()?;
            let rejected = self.rejected(unknown);
            return Ok(match tree.map(|tree| Parse::unscored(tree, Outcome::Partial)) {
                Some(Parse { candidates, outcome, .. }) => Parse { candidates, outcome, ..rejected },
                None => rejected,
            });
        }
        let mut parse = Parse::unscored(Tree::default(), Outcome::Parsed);
        if !(with_trees || wanted.count || wanted.probability) {
            return Ok(parse);
        }
        let whole = Item::new(cfg.start, [0, words]);
        let forest = cells.select(&cfg.index, chart, &[whole], budget)?;
        let root = forest.cell(whole);
        parse.count = wanted.count.then(|| count(&forest, root, budget)).transpose()?;
        if wanted.probability || wanted.posteriors {
            parse.log_probability = Some(sums.inside(&forest, root, budget)?).filter(|_| wanted.probability);
        }
        if wanted.posteriors {
            let mut posteriors = SpanSums::default();
            sums.expect(&forest, root, |cell, _, uses| {
                let Item { state, span: [start, end] } = forest.item(cell);
                if state < cfg.index.root && !cfg.names.is_word(state) && start < end {
                    posteriors.add(start.into()..end.into(), cfg.label(cfg.shown(state)).unwrap_or(state), uses);
                }
            })?;
            parse.posteriors = posteriors.list(|label| cfg.shown(label));
        }
        if with_trees {
            let (mut ranked, mut builder) = (Ranked::new(forest, best, budget)?, TreeBuilder::default());
            parse.candidates.clear();
            while parse.candidates.len() < wanted.trees
                && let Some(steps) = ranked.nth(root, parse.candidates.len(), budget)?
            {
                let score = build(cfg, &steps, tokens, &mut builder);
                parse.candidates.push(Candidate { tree: builder.finish(), score, log_probability: Some(score) });
            }
        }
        Ok(parse)
    }

    /// The answer for a sentence outside the language.
    fn rejected(&self, unknown: Option<&Token>) -> Parse {
        let reason = match unknown.map(|token| (token.heaviest_tag(), &token.text)) {
            Some((Some(tag), _)) => format!("the grammar has no symbol for the tag `{}`", excerpt(tag)),
            Some((None, word)) => format!("the grammar does not have the word `{}`", excerpt(word)),
            None => "the grammar has these words, but no tree for them".to_owned(),
        };
        Parse {
            reason: Some(reason),
            count: self.wanted.count.then_some(TreeCount::NONE),
            log_probability: self.wanted.probability.then_some(f64::NEG_INFINITY),
            ..Parse::unscored(Tree::default(), Outcome::Rejected)
        }
    }

    /// The start symbol over the fewest phrases that cover the sentence, each with its likeliest label and tree.
    fn fragments(&mut self, tokens: &[Token], budget: &Budget) -> Result<Tree, Stop> {
        let Self { cfg, chart, cells, best, .. } = self;
        let mut cover = chart.cover(&cfg.index);
        cover.iter_mut().for_each(|(_, items)| items.retain(|item| !cfg.names.is_word(item.state)));
        let roots: Vec<_> = cover.iter().flat_map(|(_, items)| items).copied().collect();
        let (mut ranked, mut builder) =
            (Ranked::new(cells.select(&cfg.index, chart, &roots, budget)?, best, budget)?, TreeBuilder::default());
        builder.open(cfg.names.name(cfg.start));
        for (start, items) in cover {
            let token = &tokens[start];
            match ranked.likeliest(&items, budget)? {
                Some(steps) => _ = build(cfg, &steps, &tokens[start..], &mut builder),
                None => builder.leaf(token.heaviest_tag().unwrap_or(UNKNOWN), &token.text),
            }
        }
        Ok(builder.finish())
    }

    /// `None` if the grammar lacks one of the tree's rules. A wrapper over the start symbol is passed over. A
    /// specialised grammar gives its original's figure.
    pub fn log_probability(&self, tree: &Tree) -> Option<f64> {
        let cfg = self.cfg.fallback.as_ref().unwrap_or(&self.cfg);
        let symbol = |node: Node| match node.word() {
            Some(word) if node.label().is_empty() => cfg.word(word),
            _ => cfg.label(node.label()),
        };
        let root = tree.node(0)?;
        let wrapped = symbol(root) != Some(cfg.start) && is_wrapper(root.label()) && root.children().count() == 1;
        let top = tree.node(wrapped.into()).filter(|&top| symbol(top) == Some(cfg.start))?;
        let rule = |node: Node| {
            let right = node.children().map(symbol).chain(node.word().map(|word| cfg.word(word)));
            Some(cfg.index.find(symbol(node)?, &right.collect::<Option<Vec<_>>>()?)?.probability.ln())
        };
        tree.nodes().skip(top.index()).filter(|node| !node.label().is_empty()).map(rule).sum()
    }
}

/// A word stands for its terminal or, if it has tags, for each as a nonterminal or else as a terminal.
fn symbols_of(cfg: &Cfg, token: &Token) -> impl Iterator<Item = (u32, f32)> {
    let tags = token.tags.iter().filter_map(|(tag, weight)| Some((cfg.label(tag).or_else(|| cfg.word(tag))?, *weight)));
    tags.chain(cfg.word(&token.text).filter(|_| token.tags.is_empty()).map(|word| (word, 1.0)))
}

/// Adds a tree over the first of `tokens` to a builder, and gives its log probability.
fn build(cfg: &Cfg, steps: &[Step], tokens: &[Token], builder: &mut TreeBuilder) -> f64 {
    let (mut steps, mut tokens, mut log) = (steps.iter(), tokens.iter().peekable(), 0.0);
    // For each open phrase, how many children it still lacks.
    let mut lacking = Vec::new();
    while let Some(&step) = steps.next() {
        lacking.last_mut().into_iter().for_each(|count| *count -= 1);
        match step {
            Step::Word(symbol, weight) => {
                let token = tokens.next().expect("each leaf has its word");
                builder.leaf(if token.tags.is_empty() { "" } else { cfg.names.name(symbol) }, &token.text);
                log += f64::from(weight).ln();
            }
            Step::Rule(rule) => {
                let rule = &cfg.productions[rule as usize];
                let name = cfg.shown(rule.left);
                log += rule.probability.ln();
                if rule.right.is_empty() {
                    builder.empty(name);
                } else if let [only] = rule.right[..]
                    && cfg.names.is_word(only)
                    && let Some(token) = tokens.next_if(|token| token.tags.is_empty())
                {
                    builder.leaf(name, &token.text);
                    steps.next();
                } else {
                    builder.open(name);
                    lacking.push(rule.right.len());
                }
            }
        }
        while lacking.pop_if(|count| *count == 0).is_some() {
            builder.close();
        }
    }
    log
}
