//! Search by ruin and repair. A few nonterminals are dissolved or split in the trees of the corpus, which undoes
//! what they generalised. The rules are then generalised greedily, and the result stays if its posterior is higher.

use fastrand::Rng;

use super::draft::Draft;
use super::generalise::generalise;
use super::trees::{Fate, Site, Trees};
use crate::base::error::Result;
use crate::syntax::corpus::Distinct;

/// A candidate is parsed only if it costs at most this much more than the current draft.
const MARGIN: f64 = 10.0;
/// One that costs x more then replaces it with the probability exp(−x / `TEMPERATURE`).
const TEMPERATURE: f64 = 5.0;
/// The search ends after so many candidates in a row that are not the best yet.
const PATIENCE: usize = 200;
const SAME_COST: f64 = 1e-6;

/// The best draft found from `start`, which need not cover the corpus, in about the work `allowed`.
/// `advance` hears shares of that work, and can cancel.
pub fn refine(
    start: &Draft,
    corpus: &[Distinct],
    allowed: usize,
    random: &mut Rng,
    advance: impl Fn(f64) -> Result<()>,
) -> Result<Draft> {
    let check = || advance(0.0);
    let mut trees = Trees::parse(start, corpus, &check)?;
    let mut best = trees.read(|_| Fate::Keep);
    let mut work = trees.work + generalise(&mut best, allowed, random, &check)?;
    // A large corpus can use up the work already, and then needs no second draft in memory.
    let (mut current, mut told, mut failures) = (None::<Draft>, 0, 0);
    while failures < PATIENCE && work + trees.work < allowed {
        advance((work - told) as f64 / allowed as f64)?;
        told = work;
        let mut candidate = current.as_ref().map_or_else(|| best.clone(), |current| ruin(&trees, current, random));
        work += trees.size() + generalise(&mut candidate, allowed - work, random, &check)?;
        failures += 1;
        let cost = current.as_ref().map_or(f64::INFINITY, |current| current.cost);
        if candidate.cost < cost + MARGIN && (candidate.cost - cost).abs() > SAME_COST {
            let parsed = Trees::parse(&candidate, corpus, &check)?;
            let next = parsed.read(|_| Fate::Keep);
            work += parsed.work;
            if next.cost < best.cost - SAME_COST {
                (best, failures) = (next.clone(), 0);
            }
            if next.cost < cost - TEMPERATURE * random.f64().ln() {
                (current, trees) = (Some(next), parsed);
            }
        }
    }
    advance(1.0 - told as f64 / allowed.max(1) as f64).map(|()| best)
}

/// The draft of the trees with some of their nodes undone.
fn ruin(trees: &Trees, draft: &Draft, random: &mut Rng) -> Draft {
    let is_nonterminal = |symbol: &&u32| **symbol >= draft.words;
    let joins: Vec<_> = draft.rules().filter(|(rule, _)| rule[1..].iter().filter(is_nonterminal).count() > 1).collect();
    match random.choice(joins).filter(|_| random.f64() < 0.25) {
        // Dissolving the children of one rule lays bare any agreement between them.
        Some((rule, _)) => {
            let opened: Vec<_> = rule[1..].iter().map(|_| random.f64() < 0.7).collect();
            trees.read(|Site { symbol, parent, place }| {
                let is_here = parent == rule[0] && rule.get(1 + place as usize) == Some(&symbol);
                if is_here && opened[place as usize] { Fate::Dissolve } else { Fate::Keep }
            })
        }
        None => ruin_symbols(trees, draft, random),
    }
}

/// Dissolves a few nonterminals everywhere, or dissolves or renames them in about half of their places.
fn ruin_symbols(trees: &Trees, draft: &Draft, random: &mut Rng) -> Draft {
    let (nonterminals, fresh): (Vec<_>, _) = (draft.nonterminals().collect(), draft.unused());
    let mut chosen = vec![nonterminals[random.usize(..nonterminals.len())]];
    // Further ones are mostly neighbours in some rule, since a wrong bracketing involves several.
    while random.f64() < 0.6 {
        let from = chosen[random.usize(..chosen.len())];
        let rules = draft.rules_of(from).chain(draft.users_of(from));
        let near: Vec<_> = rules.flat_map(|(rule, _)| rule).copied().filter(|&symbol| symbol >= draft.words).collect();
        let among = if random.f64() < 0.8 { &near } else { &nonterminals };
        chosen.extend(random.choice(among));
    }
    let (kind, salt) = (random.f64(), random.u64(..));
    // The same site always gets the same toss.
    let toss = |Site { symbol, parent, place }| {
        Rng::with_seed(salt ^ (u64::from(symbol) << 40 | u64::from(parent) << 16 | u64::from(place))).bool()
    };
    trees.read(|site| match kind {
        _ if !chosen.contains(&site.symbol) => Fate::Keep,
        ..0.3 => Fate::Dissolve,
        _ if toss(site) => Fate::Keep,
        ..0.7 => Fate::Dissolve,
        _ => Fate::Rename(fresh + site.symbol),
    })
}
