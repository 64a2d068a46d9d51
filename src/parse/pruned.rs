//! Parsing with a trained model: runs the passes, and loosens the search until the sentence has a tree.

use std::sync::Arc;

use super::beams::Beams;
use super::build::{Builder, Evidence};
use super::decode::decode;
use super::fallback;
use super::forest::{Forest, Kind};
use super::posterior::Posteriors;
use super::request::{Guide, Request};
use super::rerank::{CANDIDATES, Jury};
use super::result::{Candidate, Outcome, Parse, SpanPosterior, SpanSums};
use super::spans::SpanChart;
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{EFFORT, JSON, KBEST, POSTERIORS, SPAN_WEIGHT};
use crate::classify::committee::Committee;
use crate::grammar::derivation::to_tree;
use crate::grammar::inside::TreeScores;
use crate::grammar::symbol::Symbol;
use crate::grammar::trained::{Reranker, Trained};
use crate::numeric::float_mode::flushing;
use crate::numeric::simd::Cpu;
use crate::syntax::sentence::Sentence;
use crate::syntax::spelling::canonical;
use crate::syntax::tree::Tree;

/// The factors on the beams in successive searches of one sentence.
const WIDENINGS: [f32; 4] = [1.0, 1.5, 2.2, 3.5];
/// The factor for a sentence whose first forest is too large.
const NARROWING: f32 = 0.4;

/// The options, read once.
struct Settings {
    beams: Beams,
    trees: usize,
    log_probabilities: bool,
    posteriors: bool,
    span_weight: f32,
    /// Whether to use the model's reranker, if it has one.
    reranks: bool,
}

impl Settings {
    fn new(options: &Options) -> Self {
        let (kbest, posteriors) = (options.chosen(&KBEST), options.get(&POSTERIORS));
        let (effort, span_weight) = (options.text(&EFFORT).unwrap_or_default(), options.get(&SPAN_WEIGHT));
        let beams = Beams::for_effort(effort);
        Self {
            beams: if span_weight == 0.0 { beams.for_grammar_alone() } else { beams },
            trees: kbest.unwrap_or(1),
            log_probabilities: kbest.is_some() || posteriors || options.get(&JSON),
            posteriors,
            span_weight,
            reranks: effort == "best",
        }
    }

    /// The reranker to apply to a request, if any.
    fn reranker<'a>(&self, grammar: &'a Trained, request: &Request) -> Option<&'a Reranker> {
        grammar.reranker.as_ref().filter(|_| self.reranks && request.guide.is_none())
    }
}

pub struct Pruned {
    grammar: Arc<Trained>,
    settings: Settings,
    cpu: Cpu,
    committee: Committee,
    chart: SpanChart,
    spans: Vec<[u32; 2]>,
    builder: Builder,
    pub(super) forest: Forest,
    posteriors: Posteriors,
    tree_scores: TreeScores,
    /// Made for the first sentence that is reranked, since guided ones never are.
    jury: Option<Jury>,
}

impl Pruned {
    pub fn new(grammar: Arc<Trained>, options: &Options) -> Self {
        Self::with(grammar, Settings::new(options), Cpu::new(options))
    }

    /// A parser that gives span posteriors, whatever the options of the one that it serves.
    pub(super) fn voter(grammar: Arc<Trained>, cpu: Cpu) -> Self {
        Self::with(grammar, Settings { posteriors: true, ..Settings::new(&Options::new()) }, cpu)
    }

    fn with(grammar: Arc<Trained>, settings: Settings, cpu: Cpu) -> Self {
        Self {
            settings,
            cpu,
            committee: Committee::default(),
            chart: SpanChart::default(),
            spans: Vec::new(),
            builder: Builder::default(),
            forest: Forest::default(),
            posteriors: Posteriors::new(cpu),
            tree_scores: TreeScores::new(cpu),
            jury: None,
            grammar,
        }
    }

    /// Parses a sentence. It fails if a constraint names an unknown label.
    pub fn parse(&mut self, sentence: &Sentence, budget: &Budget) -> Result<Result<Parse, Stop>> {
        self.parse_guided(sentence, None, budget)
    }

    /// Parses the words of a gold tree within the usual memory, for training.
    pub fn reparse(&mut self, gold: &Tree) -> Option<Parse> {
        let sentence = Sentence::from_words(gold.words()).ok()?;
        self.parse(&sentence, &Budget::for_chart(&Options::new())).ok()?.ok()
    }

    /// Parses a sentence with any guide's scores added to the classifier's. A guided parse is not reranked.
    pub fn parse_guided(
        &mut self,
        sentence: &Sentence,
        guide: Option<&dyn Guide>,
        budget: &Budget,
    ) -> Result<Result<Parse, Stop>> {
        if sentence.tokens().is_empty() {
            return Ok(Ok(Parse::unscored(Tree::default(), Outcome::Parsed)));
        }
        let Some(bytes) = budget.bytes.checked_sub(SpanChart::bytes(sentence.tokens().len())) else {
            return Ok(Err(Stop::Memory));
        };
        let grammar = Arc::clone(&self.grammar);
        let request = Request::new(sentence, guide, &grammar.skeleton.alphabet)?;
        if let Some(reranker) = self.settings.reranker(&grammar, &request) {
            self.jury.get_or_insert_with(|| Jury::new(reranker, self.cpu)).hear(sentence, budget);
        }
        // The forest before pruning, and the substates after it, each get half.
        Ok(flushing(|| self.answer(&request, &Budget { bytes: bytes / 2, ..*budget })))
    }

    /// The natural log of P(tree, words) for a cleaned tree: minus infinity if the grammar lacks one of
    /// its rules, and `None` if the grammar defines no probability for it.
    pub fn log_probability(&mut self, tree: &Tree) -> Option<f64> {
        let Some(steps) = self.grammar.skeleton.derive(tree) else { return Some(f64::NEG_INFINITY) };
        let words: Vec<_> = tree.words().map(canonical).collect();
        flushing(|| self.grammar.log_probability(&steps, &words, &mut self.tree_scores))
    }

    fn answer(&mut self, request: &Request, budget: &Budget) -> Result<Parse, Stop> {
        self.committee.read(self.cpu, &self.grammar.networks, &request.words);
        self.chart.score(self.cpu, &self.grammar, &mut self.committee, request)?;
        let outcome = match self.chart.solve(self.cpu, budget).and_then(|()| self.widen(request, budget)) {
            Ok(parse) if request.has_foreign_tags => return Ok(Parse { outcome: Outcome::Loosened, ..parse }),
            Ok(parse) => return Ok(parse),
            Err(Stop::Memory) => return Err(Stop::Memory),
            Err(Stop::Time) => Outcome::TimedOut,
            Err(Stop::NoTree | Stop::Crowded) => Outcome::Fallback,
        };
        Ok(Parse::unscored(fallback::tree(self.cpu, &self.grammar, &mut self.committee, &self.chart, request), outcome))
    }

    /// Searches ever more widely until there are enough trees. Asking for more never changes the first.
    fn widen(&mut self, request: &Request, budget: &Budget) -> Result<Parse, Stop> {
        let mut found: Option<Parse> = None;
        for (attempt, factor) in WIDENINGS.into_iter().enumerate() {
            let is_first = attempt == 0;
            match (self.search(request, self.settings.beams.times(factor), budget), &mut found) {
                (Ok(parse), None) if is_first => found = Some(parse),
                (Ok(parse), None) => found = Some(Parse { outcome: Outcome::Loosened, ..parse }),
                (Ok(wider), Some(parse)) if wider.tree() == parse.tree() => parse.candidates = wider.candidates,
                (Ok(_), Some(_)) | (Err(Stop::NoTree), _) => {}
                (Err(Stop::Crowded), None) if is_first => {
                    return self.search(request, self.settings.beams.times(NARROWING), budget);
                }
                (Err(stop), None) if is_first || stop == Stop::Time => return Err(stop),
                (Err(_), _) => break,
            }
            if found.as_ref().is_some_and(|parse| parse.candidates.len() == self.settings.trees) {
                break;
            }
        }
        found.ok_or(Stop::NoTree)
    }

    fn search(&mut self, request: &Request, beams: Beams, budget: &Budget) -> Result<Parse, Stop> {
        self.build_forest(request, beams, budget)?;
        self.posteriors.compute(&self.grammar.latents, &self.forest, budget)?;
        let is_reranked = self.settings.reranker(&self.grammar, request).is_some();
        let count = if is_reranked { self.settings.trees.max(CANDIDATES) } else { self.settings.trees };
        let mut parse = Parse { candidates: self.candidates(request, count, budget), ..Parse::default() };
        if !is_reranked && !self.settings.posteriors {
            return Ok(parse);
        }
        let posteriors = span_posteriors(&self.grammar, &self.forest, &self.posteriors.means);
        if let (Some(reranker), Some(jury)) = (self.settings.reranker(&self.grammar, request), &self.jury) {
            jury.rerank(reranker, &posteriors, &mut parse.candidates);
            parse.candidates.truncate(self.settings.trees);
        }
        if self.settings.posteriors {
            parse.posteriors = posteriors;
        }
        Ok(parse)
    }

    fn build_forest(&mut self, request: &Request, beams: Beams, budget: &Budget) -> Result<(), Stop> {
        let Self { grammar, settings, committee, chart, spans, .. } = self;
        chart.select(&beams, spans);
        committee.classify(self.cpu, &grammar.networks, spans);
        if let Some(guide) = request.guide {
            for (index, span) in spans.iter().enumerate() {
                guide.add_classes(span.map(|gap| gap as usize), committee.classes_mut(index));
            }
        }
        let evidence = Evidence { grammar, request, committee, chart, spans, span_weight: settings.span_weight, beams };
        self.builder.build(&evidence, budget, &mut self.forest)
    }

    /// Up to `count` of the forest's best trees; fewer if time runs out, but at least one.
    fn candidates(&mut self, request: &Request, count: usize, budget: &Budget) -> Vec<Candidate> {
        let Self { grammar, settings, forest, posteriors, tree_scores, .. } = self;
        let with_probabilities = settings.log_probabilities && !request.has_foreign_tags;
        let mut candidates = Vec::new();
        decode(forest, &posteriors.scores, count, |steps, score| {
            let leaf = |tag, position| request.leaf(tag, position);
            let tree = to_tree(steps, &grammar.skeleton.alphabet, &grammar.skeleton.rules, leaf);
            let log_probability =
                if with_probabilities { grammar.log_probability(steps, &request.words, tree_scores) } else { None };
            candidates.push(Candidate { tree, score, log_probability });
            budget.check_time().is_ok()
        });
        candidates
    }
}

/// Every tree has one lift over each of its spans, so a phrase's posterior is the sum over the lifts that carry it.
fn span_posteriors(grammar: &Trained, forest: &Forest, of_edges: &[f32]) -> Vec<SpanPosterior> {
    let (mut sums, alphabet) = (SpanSums::default(), &grammar.skeleton.alphabet);
    for (edge, &posterior) in forest.edges.iter().zip(of_edges) {
        let Kind::Lift { index, .. } = edge.kind else { continue };
        let below = &forest.nodes[edge.children[0] as usize];
        let chain = &grammar.skeleton.lifts(below.symbol)[index as usize].chain;
        for (depth, label) in chain.iter().enumerate() {
            if !alphabet.is_partial(*label) && !chain[..depth].contains(label) {
                sums.add(below.span[0] as usize..below.span[1] as usize, label.0, posterior.into());
            }
        }
    }
    sums.list(|label| alphabet.name(Symbol(label)))
}

#[cfg(test)]
mod tests;
