//! Parsing with a trained model: runs the passes, and loosens the search until the sentence has a tree.

use std::sync::Arc;

use super::beams::Beams;
use super::build::{Builder, Evidence};
use super::decode::decode;
use super::fallback;
use super::forest::{Forest, Kind};
use super::posterior::Posteriors;
use super::request::{Guide, Request};
use super::rerank::{CANDIDATES, rerank};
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
use crate::grammar::trained::Trained;
use crate::numeric::float_mode::flushing;
use crate::numeric::simd::Cpu;
use crate::syntax::heads::HeadTable;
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
    /// What a reranker needs, if one is to be used.
    heads: Option<HeadTable>,
}

impl Settings {
    fn new(options: &Options) -> Self {
        let (kbest, posteriors) = (options.chosen(&KBEST), options.get(&POSTERIORS));
        let (beams, span_weight) =
            (Beams::for_effort(options.text(&EFFORT).unwrap_or_default()), options.get(&SPAN_WEIGHT));
        Self {
            beams: if span_weight == 0.0 { beams.for_grammar_alone() } else { beams },
            trees: kbest.unwrap_or(1),
            log_probabilities: kbest.is_some() || posteriors || options.get(&JSON),
            posteriors,
            span_weight,
            heads: (options.text(&EFFORT) == Some("best")).then(HeadTable::english),
        }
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
    /// A reranker's parsers, and the span posteriors that each gave this sentence.
    voters: Vec<Self>,
    votes: Vec<Vec<SpanPosterior>>,
}

impl Pruned {
    pub fn new(grammar: Arc<Trained>, options: &Options) -> Self {
        Self::with(grammar, Settings::new(options), Cpu::new(options))
    }

    fn with(grammar: Arc<Trained>, settings: Settings, cpu: Cpu) -> Self {
        let voters = grammar.reranker.iter().filter(|_| settings.heads.is_some()).flat_map(|reranker| &reranker.voters);
        let voting = || Settings { posteriors: true, ..Settings::new(&Options::new()) };
        Self {
            voters: voters.map(|voter| Self::with(voter.clone(), voting(), cpu)).collect(),
            votes: Vec::new(),
            settings,
            cpu,
            committee: Committee::default(),
            chart: SpanChart::default(),
            spans: Vec::new(),
            builder: Builder::default(),
            forest: Forest::default(),
            posteriors: Posteriors::new(cpu),
            tree_scores: TreeScores::new(cpu),
            grammar,
        }
    }

    /// Parses a sentence. It fails if a constraint names an unknown label.
    pub fn parse(&mut self, sentence: &Sentence, budget: &Budget) -> Result<Result<Parse, Stop>> {
        self.parse_guided(sentence, None, budget)
    }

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
        let mut request = Request::new(sentence, &grammar.skeleton.alphabet)?;
        request.guide = guide;
        let vote = |voter: &mut Self| Some(voter.parse(sentence, budget).ok()?.ok()?.posteriors);
        self.votes =
            self.voters.iter_mut().filter(|_| guide.is_none()).map(|voter| vote(voter).unwrap_or_default()).collect();
        // The forest before pruning, and the substates after it, each get half.
        Ok(flushing(|| self.answer(&request, &Budget { bytes: bytes / 2, ..*budget })))
    }

    /// The natural log of P(tree, words) for a cleaned tree: minus infinity if the grammar lacks one of
    /// its rules, and `None` if the grammar defines no probability for it.
    pub fn log_probability(&mut self, tree: &Tree) -> Option<f64> {
        let Some(steps) = self.grammar.skeleton.derive(tree).filter(|steps| !steps.is_empty()) else {
            return Some(f64::NEG_INFINITY);
        };
        flushing(|| {
            self.grammar.log_probability(
                &steps,
                &tree.words().map(canonical).collect::<Vec<_>>(),
                &mut self.tree_scores,
            )
        })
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
            match (self.search(request, self.settings.beams.times(factor), budget), &mut found) {
                (Ok(wider), Some(parse)) if wider.tree() == parse.tree() => parse.candidates = wider.candidates,
                (Ok(_) | Err(Stop::NoTree), Some(_)) | (Err(Stop::NoTree), None) => {}
                (Ok(parse), None) if attempt > 0 => found = Some(Parse { outcome: Outcome::Loosened, ..parse }),
                (Ok(parse), None) => found = Some(parse),
                (Err(Stop::Crowded), None) if attempt == 0 => {
                    return self.search(request, self.settings.beams.times(NARROWING), budget);
                }
                (Err(stop), None) if attempt == 0 || stop == Stop::Time => return Err(stop),
                (Err(_), _) => break,
            }
            if found.as_ref().is_some_and(|parse| parse.candidates.len() == self.settings.trees) {
                break;
            }
        }
        found.ok_or(Stop::NoTree)
    }

    fn search(&mut self, request: &Request, beams: Beams, budget: &Budget) -> Result<Parse, Stop> {
        let Self { grammar, settings, committee, chart, spans, forest, .. } = self;
        chart.select(&beams, spans);
        committee.classify(self.cpu, &grammar.networks, spans);
        if let Some(guide) = request.guide {
            spans.iter().enumerate().for_each(|(index, span)| {
                guide.add_classes(span.map(|gap| gap as usize), committee.classes_mut(index))
            });
        }
        self.builder.build(
            &Evidence { grammar, request, committee, chart, spans, span_weight: settings.span_weight, beams },
            budget,
            forest,
        )?;
        self.posteriors.compute(&grammar.latents, forest, budget)?;
        let (mut parse, reranker) = (
            Parse::default(),
            grammar.reranker.as_ref().zip(settings.heads.as_ref()).filter(|_| request.guide.is_none()),
        );
        decode(
            forest,
            &self.posteriors.scores,
            if reranker.is_some() { settings.trees.max(CANDIDATES) } else { settings.trees },
            |steps, score| {
                let tree = to_tree(steps, &grammar.skeleton.alphabet, &grammar.skeleton.rules, |tag, position| {
                    request.leaf(tag, position)
                });
                let wanted = settings.log_probabilities && !request.has_foreign_tags;
                let log_probability =
                    if wanted { grammar.log_probability(steps, &request.words, &mut self.tree_scores) } else { None };
                parse.candidates.push(Candidate { tree, score, log_probability });
                budget.check_time().is_ok()
            },
        );
        if let Some((reranker, heads)) = reranker {
            self.votes.truncate(self.voters.len());
            self.votes.push(span_posteriors(grammar, forest, &self.posteriors.means));
            rerank(reranker, heads, &self.votes, &mut parse.candidates);
            parse.candidates.truncate(settings.trees);
        }
        if settings.posteriors {
            parse.posteriors = span_posteriors(grammar, forest, &self.posteriors.means);
        }
        Ok(parse)
    }
}

/// Every tree has one lift over each of its spans, so a phrase's posterior is the sum over the lifts that carry it.
fn span_posteriors(grammar: &Trained, forest: &Forest, of_edges: &[f32]) -> Vec<SpanPosterior> {
    let (mut sums, alphabet) = (SpanSums::default(), &grammar.skeleton.alphabet);
    for (edge, &posterior) in forest.edges.iter().zip(of_edges) {
        let Kind::Lift { index, .. } = edge.kind else { continue };
        let below = &forest.nodes[edge.children[0] as usize];
        let chain = &grammar.skeleton.lifts(below.symbol)[index as usize].chain;
        for (_, &label) in chain
            .iter()
            .enumerate()
            .filter(|&(depth, label)| !alphabet.is_partial(*label) && !chain[..depth].contains(label))
        {
            sums.add(below.span[0] as usize..below.span[1] as usize, label.0, posterior.into());
        }
    }
    sums.list(|label| alphabet.name(Symbol(label)))
}

#[cfg(test)]
mod tests;
