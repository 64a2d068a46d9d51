//! Exact parsing with a written grammar: sentences in, and trees in the grammar's own rules out.

use std::sync::Arc;

use super::result::{Candidate, Outcome, Parse, SpanSums};
use crate::base::budget::{Budget, Stop};
use crate::base::error::excerpt;
use crate::base::options::Options;
use crate::base::settings::{COUNT, KBEST, PARTIAL, POSTERIORS, PROBABILITY};
use crate::cfg::chart::{Chart, Item, Leaf};
use crate::cfg::count::{TreeCount, count};
use crate::cfg::forest::{Cells, Forest};
use crate::cfg::ranked::{Ranked, Step, likeliest_pieces};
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
    /// If posteriors are wanted: for each nonterminal, the symbol under whose label trees show it.
    shown_as: Vec<Option<u32>>,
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
        let shown_as = |symbol| (!cfg.names.is_word(symbol)).then(|| cfg.label(cfg.shown(symbol)).unwrap_or(symbol));
        let shown_as = if wanted.posteriors { (0..cfg.names.len() as u32).map(shown_as).collect() } else { Vec::new() };
        let (chart, cells, sums, best) = Default::default();
        Self { cfg, wanted, chart, cells, sums, best, shown_as, fallback }
    }

    pub fn parse(&mut self, sentence: &Sentence, with_trees: bool, budget: &Budget) -> Result<Parse, Stop> {
        let (tokens, mut leaves, mut unknown) = (sentence.tokens(), Vec::new(), None);
        for (position, token) in (0..).zip(tokens) {
            let before = leaves.len();
            leaves.extend(symbols_of(&self.cfg, token).map(|(symbol, weight)| Leaf { position, symbol, weight }));
            unknown = unknown.or((leaves.len() == before).then_some(token));
        }
        let partial = self.wanted.partial && with_trees;
        if unknown.is_some() && !partial && self.fallback.is_none() {
            return Ok(self.rejected(unknown));
        }
        self.chart.fill(&self.cfg.index, tokens.len(), &leaves, budget)?;
        if self.chart.derives(self.cfg.start, 0, tokens.len() as u32) {
            return self.accepted(tokens, with_trees, budget);
        }
        if let Some(original) = &mut self.fallback {
            return original.parse(sentence, with_trees, budget);
        }
        let mut parse = self.rejected(unknown);
        if partial {
            parse.candidates[0].tree = self.fragments(tokens, budget)?;
            parse.outcome = Outcome::Partial;
        }
        Ok(parse)
    }

    /// The answer for a sentence that the chart derives.
    fn accepted(&mut self, tokens: &[Token], with_trees: bool, budget: &Budget) -> Result<Parse, Stop> {
        let Self { cfg, wanted, chart, cells, sums, best, shown_as, .. } = self;
        let mut parse = Parse::unscored(Tree::default(), Outcome::Parsed);
        if !(with_trees || wanted.count || wanted.probability) {
            return Ok(parse);
        }
        let whole = Item::new(cfg.start, [0, tokens.len() as u32]);
        let forest = cells.select(&cfg.index, chart, &[whole], budget)?;
        let root = forest.cell(whole);
        parse.count = wanted.count.then(|| count(&forest, root, budget)).transpose()?;
        if wanted.probability || wanted.posteriors {
            parse.log_probability = Some(sums.inside(&forest, root, budget)?).filter(|_| wanted.probability);
        }
        if wanted.posteriors {
            parse.posteriors = span_sums(&forest, root, sums, shown_as)?.list(|label| cfg.shown(label));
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
        cover.iter_mut().for_each(|piece| piece.items.retain(|item| !cfg.names.is_word(item.state)));
        let mut builder = TreeBuilder::default();
        builder.open(cfg.names.name(cfg.start));
        for (piece, steps) in cover.iter().zip(likeliest_pieces(&cfg.index, chart, &cover, cells, best, budget)?) {
            let token = &tokens[piece.start];
            match steps {
                Some(steps) => _ = build(cfg, &steps, &tokens[piece.start..], &mut builder),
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

/// The expected number of each phrase that has words, once `sums` has the inside probabilities.
fn span_sums(forest: &Forest, root: u32, sums: &mut Sums, shown_as: &[Option<u32>]) -> Result<SpanSums, Stop> {
    let mut phrases = SpanSums::default();
    sums.expect(forest, root, |cell, _, uses| {
        let Item { state, span: [start, end] } = forest.item(cell);
        if let Some(&Some(label)) = shown_as.get(state as usize)
            && start < end
        {
            phrases.add(start.into()..end.into(), label, uses);
        }
    })?;
    Ok(phrases)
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
        if let Some(count) = lacking.last_mut() {
            *count -= 1;
        }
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
