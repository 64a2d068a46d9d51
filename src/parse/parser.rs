//! One thread's parser: runs the passes, and loosens the search until the sentence has a tree.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::build::{Builder, Evidence};
use super::decode::Decoder;
use super::fallback;
use super::forest::{Forest, Kind};
use super::limits::{Beams, Budget, Stop};
use super::posterior::Posteriors;
use super::request::Request;
use super::result::{Candidate, Outcome, Parse, SpanPosterior};
use super::spans::SpanChart;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{
    EFFORT, INPUT, JSON, KBEST, MAX_CHART_MIB, MAX_TOKEN_BYTES, MAX_WORDS, POSTERIORS, SPAN_WEIGHT, TIME_LIMIT,
};
use crate::classify::committee::Committee;
use crate::format::brackets::check_token;
use crate::format::sentences::Input;
use crate::grammar::derivation::to_tree;
use crate::grammar::inside::TreeScores;
use crate::grammar::model::Grammar;
use crate::numeric::float_mode::flushing;
use crate::numeric::simd::Cpu;
use crate::syntax::sentence::Sentence;
use crate::syntax::spelling::canonical;
use crate::syntax::tree::Tree;

/// The factors on the beams in successive searches of one sentence.
const WIDENINGS: [f32; 4] = [1.0, 1.5, 2.2, 3.5];
/// The factor for a sentence whose first forest is too large.
const NARROWING: f32 = 0.4;
const LEAST_REPORTED_POSTERIOR: f64 = 1e-4;

/// The options, read once.
struct Settings {
    beams: Beams,
    trees: usize,
    log_probabilities: bool,
    posteriors: bool,
    span_weight: f32,
    time_limit: Option<Duration>,
    max_words: usize,
    max_token_bytes: usize,
    max_chart_bytes: usize,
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
            time_limit: options.chosen(&TIME_LIMIT).map(Duration::from_secs_f64),
            max_words: options.get(&MAX_WORDS),
            max_token_bytes: options.get(&MAX_TOKEN_BYTES),
            max_chart_bytes: options.get::<usize>(&MAX_CHART_MIB).saturating_mul(1 << 20),
        }
    }
}

/// Parses sentences with one grammar, reusing its memory from one to the next.
pub struct Parser {
    pub(super) grammar: Arc<Grammar>,
    pub(crate) options: Options,
    /// The parsers of the other threads of a batch.
    pub(super) helpers: Vec<Parser>,
    pub(super) input: Input,
    settings: Settings,
    cpu: Cpu,
    committee: Committee,
    chart: SpanChart,
    spans: Vec<[u32; 2]>,
    builder: Builder,
    pub(super) forest: Forest,
    posteriors: Posteriors,
    tree_scores: TreeScores,
}

impl Parser {
    /// A parser that keeps `grammar` alive.
    pub fn new(grammar: Arc<Grammar>, options: &Options) -> Self {
        let cpu = Cpu::new(options);
        Self {
            options: options.clone(),
            helpers: Vec::new(),
            input: Input::named(options.text(&INPUT).or(grammar.option(INPUT.name))),
            settings: Settings::new(options),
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

    /// Reads one sentence in the form that the `input` option names.
    pub fn read(&self, text: &str) -> Result<Sentence> {
        self.input.read(text)
    }

    /// Parses one sentence. It fails only if the sentence passes a limit or names an unknown phrase label.
    pub fn parse(&mut self, sentence: &Sentence) -> Result<Parse> {
        let (Settings { max_words, max_token_bytes, max_chart_bytes, .. }, words) =
            (&self.settings, sentence.tokens().len());
        if words > *max_words {
            return Err(Error::limit(format!(
                "the sentence has {words} words, more than {max_words} (the limit `max-words`)"
            )));
        }
        sentence.tokens().iter().try_for_each(|token| check_token(&token.text, *max_token_bytes))?;
        if words == 0 {
            return Ok(unscored(Tree::default(), Outcome::Parsed));
        }
        let mib = max_chart_bytes >> 20;
        let too_large = || {
            Error::limit(format!(
                "the chart needs more than {mib} MiB (the limit `max-chart-mib`) or than the machine has"
            ))
        };
        let bytes = max_chart_bytes.checked_sub(SpanChart::bytes(words)).ok_or_else(too_large)?;
        // The forest before pruning, and the substates after it, each get half.
        let budget =
            Budget { deadline: self.settings.time_limit.map(|limit| Instant::now() + limit), bytes: bytes / 2 };
        let grammar = Arc::clone(&self.grammar);
        let request = Request::new(sentence, &grammar.skeleton.alphabet)?;
        flushing(|| self.answer(&request, &budget)).map_err(|_| too_large())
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
        Ok(unscored(fallback::tree(self.cpu, &self.grammar, &mut self.committee, &self.chart, request), outcome))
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
        self.builder.build(
            &Evidence { grammar, request, committee, chart, spans, span_weight: settings.span_weight, beams },
            budget,
            forest,
        )?;
        self.posteriors.compute(&grammar.latents, forest, budget)?;
        let mut decoder = Decoder::new(forest, &self.posteriors.scores);
        let mut parse = Parse::default();
        for (steps, score) in (0..settings.trees).map_while(|rank| decoder.nth(rank)) {
            let tree = to_tree(&steps, &grammar.skeleton.alphabet, &grammar.skeleton.rules, |tag, position| {
                request.leaf(tag, position)
            });
            let wanted = settings.log_probabilities && !request.has_foreign_tags;
            let log_probability =
                if wanted { grammar.log_probability(&steps, &request.words, &mut self.tree_scores) } else { None };
            parse.candidates.push(Candidate { tree, score, log_probability });
            if budget.check_time().is_err() {
                break;
            }
        }
        if settings.posteriors {
            parse.posteriors = span_posteriors(grammar, forest, &self.posteriors.means);
        }
        Ok(parse)
    }
}

fn unscored(tree: Tree, outcome: Outcome) -> Parse {
    Parse { candidates: vec![Candidate { tree, score: 0.0, log_probability: None }], outcome, posteriors: Vec::new() }
}

/// Every tree has one lift over each of its spans, so a phrase's posterior is the sum over the lifts that carry it.
fn span_posteriors(grammar: &Grammar, forest: &Forest, of_edges: &[f32]) -> Vec<SpanPosterior> {
    let (mut sums, alphabet) = (BTreeMap::new(), &grammar.skeleton.alphabet);
    for (edge, &posterior) in forest.edges.iter().zip(of_edges) {
        let Kind::Lift { index, .. } = edge.kind else { continue };
        let below = &forest.nodes[edge.children[0] as usize];
        let chain = &grammar.skeleton.lifts(below.symbol)[index as usize].chain;
        for (_, &label) in chain
            .iter()
            .enumerate()
            .filter(|&(depth, label)| !alphabet.is_partial(*label) && !chain[..depth].contains(label))
        {
            *sums.entry((below.span[0] as usize, Reverse(below.span[1] as usize), label)).or_insert(0.0) +=
                f64::from(posterior);
        }
    }
    let reported = sums.into_iter().filter(|(_, sum)| *sum >= LEAST_REPORTED_POSTERIOR);
    reported
        .map(|((start, Reverse(end), label), sum)| SpanPosterior {
            span: start..end,
            label: alphabet.name(label).to_owned(),
            probability: sum.clamp(0.0, 1.0),
        })
        .collect()
}

#[cfg(test)]
mod tests;
