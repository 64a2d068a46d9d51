//! Chunking with a probabilistic automaton over pairs of a part of speech and a class (Thollard 2001). Viterbi's
//! search keeps to the arcs whose part of speech is the word's.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::examples::{Class, Examples, Kept, Rows};
use super::machine::{END, Machine};
use super::{Job, Labeller, Learner, Names, Shape, merging};
use crate::base::error::{Error, Result};
use crate::base::settings::MERGE_THRESHOLD;
use crate::format::container::{Sections, Writer, require};
use crate::numeric::simd::Cpu;
use crate::syntax::schemes::Scheme;

pub const AUTOMATON: Learner =
    Learner { name: "automaton", features: "tag[0]", second_pass: "", scheme: Scheme::Iob2, train, load };

/// A path that is this much less likely than the best is dropped, and so is any beyond the best few.
const MARGIN: f32 = 1e-4;
const BEAM: usize = 16;

struct Automaton {
    machine: Machine,
    /// The feature and class of each symbol after the one that ends a sentence.
    pairs: Vec<[u32; 2]>,
    /// The symbols of each feature. The unknown one has those of the feature that has the most.
    symbols: Vec<Vec<u32>>,
}

fn assemble(machine: Machine, pairs: Vec<[u32; 2]>, shape: Shape) -> Box<dyn Labeller> {
    let mut symbols = vec![Vec::new(); shape.features];
    (1..).zip(&pairs).for_each(|(symbol, pair)| symbols[pair[0] as usize].push(symbol));
    symbols[0] = symbols.iter().max_by_key(|own| own.len()).cloned().unwrap_or_default();
    Box::new(Automaton { machine, pairs, symbols })
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    examples.refuse_history("automaton")?;
    if examples.width > 1 {
        return Err(Error::usage("automaton reads one feature template; join several with `&`"));
    }
    let (mut pairs, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut symbol = |word: usize| {
        let pair = [kept.number(examples.features[word]), examples.classes[word].into()];
        *numbers.entry(pair).or_insert_with(|| {
            pairs.push(pair);
            pairs.len() as u32
        })
    };
    let sequences: Vec<_> =
        examples.sentences.iter().map(|words| words.clone().map(&mut symbol).chain([END]).collect()).collect();
    let machine = merging::learn(&sequences, job.options.get(&MERGE_THRESHOLD), job)?;
    Ok(assemble(machine, pairs, examples.shape(kept)))
}

fn load(file: &Sections, shape: Shape) -> Result<Box<dyn Labeller>> {
    let (machine, pairs) = (Machine::load(file)?, file.records::<[u32; 2]>("pairs")?);
    let is_known =
        |&[feature, class]: &[u32; 2]| (feature as usize) < shape.features && (class as usize) < shape.classes;
    require(!pairs.is_empty() && pairs.iter().all(is_known), "pairs")?;
    Ok(assemble(machine, pairs, shape))
}

/// The last step of a way through the automaton. Its probability is relative to the best of its length.
#[derive(Clone, Copy)]
struct Path {
    probability: f32,
    state: u32,
    symbol: u32,
    previous: usize,
}

impl Automaton {
    /// The symbols that a word with this feature may be.
    fn choices(&self, feature: u32) -> &[u32] {
        let own = &self.symbols[feature as usize];
        if own.is_empty() { &self.symbols[0] } else { own }
    }

    /// Extends the paths of `beam`, which are the last, by each symbol. Gives the next beam, the best first.
    fn advance(&self, paths: &mut Vec<Path>, beam: Range<usize>, symbols: &[u32]) -> Range<usize> {
        for &symbol in symbols {
            let rivals = paths.len();
            for previous in beam.clone() {
                let (chance, state) = self.machine.step(paths[previous].state, symbol);
                let path = Path { probability: chance * paths[previous].probability, state, symbol, previous };
                match paths[rivals..].iter_mut().find(|rival| rival.state == state) {
                    Some(rival) if rival.probability < path.probability => *rival = path,
                    Some(_) => {}
                    None => paths.push(path),
                }
            }
        }
        let new = &mut paths[beam.end..];
        new.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let top = new[0].probability.max(f32::MIN_POSITIVE);
        new.iter_mut().for_each(|path| path.probability /= top);
        let kept = 1 + new[1..].iter().take(BEAM - 1).filter(|path| path.probability > MARGIN).count();
        paths.truncate(beam.end + kept);
        beam.end..paths.len()
    }
}

impl Labeller for Automaton {
    fn label(&self, _: Cpu, rows: &mut Rows) -> Vec<Class> {
        let mut paths = vec![Path { probability: 1.0, state: self.machine.start, symbol: END, previous: 0 }];
        let mut beam = 0..1;
        for symbols in rows.all().map(|row| self.choices(row[0])).chain([&[END][..]]) {
            beam = self.advance(&mut paths, beam, symbols);
        }
        let back =
            std::iter::successors(Some(paths[beam.start]), |path| Some(paths[path.previous])).skip(1).take(rows.len());
        let mut classes: Vec<_> = back.map(|path| self.pairs[path.symbol as usize - 1][1] as Class).collect();
        classes.reverse();
        classes
    }

    fn save(&self, file: &mut Writer) {
        self.machine.save(file);
        file.records("pairs", &self.pairs);
    }

    fn rules(&self, names: &Names) -> String {
        let name = |symbol: u32| {
            if symbol == END {
                return "end".to_owned();
            }
            let [feature, class] = self.pairs[symbol as usize - 1];
            format!("{}/{}", (names.feature)(feature), (names.class)(class as Class))
        };
        let mut text = "# State, symbol, next state and count. It starts in state 0.\n".to_owned();
        let first = self.machine.start;
        for state in first..self.machine.states() {
            for arc in self.machine.arcs(state) {
                text += &format!("{} {} {} {}\n", state - first, name(arc.symbol), arc.next - first, arc.count);
            }
        }
        text
    }
}
