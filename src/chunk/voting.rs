//! Combines several systems' chunks. Where chunks open and where they close are decided apart, and then paired.

use super::ballot::{Ballot, Weighting};
use super::finder::{Example, f1};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{BEST_MEMBERS, NEIGHBOURS, VOTING};
use crate::format::container::{Sections, Writer};
use crate::label::tagger::Tagger;
use crate::label::{Job, Learner};
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;
use crate::syntax::schemes::Chunk;

/// What stands where no chunk opens or closes, and for a chunk without a label. No label holds a space.
const NOTHING: &str = "no chunk";
const UNTYPED: &str = "a chunk";

/// For each word, the label of the chunk that opens there, and of the one that closes.
pub type Streams<'a> = [Vec<&'a str>; 2];

pub fn streams<'a>(chunks: &[Chunk<'a>], words: usize) -> Streams<'a> {
    let mut streams = [vec![NOTHING; words], vec![NOTHING; words]];
    for &Chunk { start, end, label } in chunks {
        let label = if label.is_empty() { UNTYPED } else { label };
        (streams[0][start], streams[1][end - 1]) = (label, label);
    }
    streams
}

/// Pairs each close with the nearest open of its label since the chunk before. The rest are dropped.
pub fn paired<'a>([opens, closes]: &Streams<'a>) -> Vec<Chunk<'a>> {
    let (mut chunks, mut unused) = (Vec::new(), Vec::<(usize, &str)>::new());
    for (word, (&open, &close)) in opens.iter().zip(closes).enumerate() {
        if open != NOTHING {
            unused.retain(|&(_, label)| label != open);
            unused.push((word, open));
        }
        if let Some(&(start, label)) = unused.iter().find(|&&(_, label)| label == close) {
            chunks.push(Chunk { start, end: word + 1, label: if label == UNTYPED { "" } else { label } });
            unused.clear();
        }
    }
    chunks
}

/// Decides one of the two streams.
pub enum Judge {
    Ballot(Ballot),
    /// A memory-based learner over each system's output and the part of speech.
    Stacked(Box<Tagger>),
}

fn stacked<'a>(words: &Table<'a>, said: &[Streams<'a>], side: usize) -> Table<'a> {
    let row = |word: usize| said.iter().map(move |system| system[side][word]).chain([words.tag(word)]);
    Table { width: said.len() + 1, fields: (0..words.len()).flat_map(row).collect() }
}

pub struct Voting([Judge; 2]);

impl Voting {
    pub fn majority(systems: usize) -> Result<Self> {
        let judge = || Ballot::learn(Weighting::Majority, systems, std::iter::empty()).map(Judge::Ballot);
        Ok(Self([judge()?, judge()?]))
    }

    /// The systems that have a say, from the best down, and how they vote. `found` has each system's chunks in each
    /// held-out sentence.
    pub fn learn(held_out: &[Example], found: &[Vec<Vec<Chunk>>], job: Job) -> Result<(Vec<usize>, Self)> {
        let (method, scores) =
            (job.options.text(&VOTING).unwrap_or_default(), found.iter().map(|own| f1(held_out, own)));
        let (scores, mut order): (Vec<_>, Vec<_>) = scores.zip(0..).unzip();
        order.sort_by(|&a: &usize, &b| scores[b].total_cmp(&scores[a]));
        order.truncate(if method == "best" { job.options.get(&BEST_MEMBERS) } else { found.len() });
        let outputs = |(sentence, example): (usize, &Example)| -> Vec<_> {
            order.iter().map(|&system| streams(&found[system][sentence], example.words.len())).collect()
        };
        let said: Vec<_> = held_out.iter().enumerate().map(outputs).collect();
        let gold: Vec<_> = held_out.iter().map(|example| streams(&example.chunks, example.words.len())).collect();
        let judge = |side: usize| {
            let tables: Vec<_> =
                held_out.iter().zip(&said).map(|(own, said)| stacked(&own.words, said, side)).collect();
            let truths = gold.iter().flat_map(|own| own[side].iter().copied());
            let Some(learner) =
                method.strip_prefix("stacked").and_then(|name| Learner::named(name.get(1..).unwrap_or("ib1")))
            else {
                let rows = tables.iter().flat_map(Table::rows);
                let cases = truths.zip(rows).map(|(truth, row)| [&[truth], &row[..order.len()]].concat());
                return Ballot::learn(Weighting::named(method).unwrap_or(Weighting::Majority), order.len(), cases)
                    .map(Judge::Ballot);
            };
            let features: String = (1..=order.len() + 1).map(|column| format!("column{column}[0] ")).collect();
            let options = Options::new().with(NEIGHBOURS.name, "1")?;
            let tagger = Tagger::train(
                learner,
                &features,
                &tables.iter().collect::<Vec<_>>(),
                truths,
                job.with(&options).each_of(2),
            );
            tagger.map(Box::new).map(Judge::Stacked)
        };
        let voting = Self([judge(0)?, judge(1)?]);
        Ok((order, voting))
    }

    pub fn decide<'a>(&'a self, cpu: Cpu, words: &Table, said: &[Streams<'a>]) -> Vec<Chunk<'a>> {
        paired(&[0, 1].map(|side| match &self.0[side] {
            Judge::Stacked(tagger) => tagger.tag(cpu, &stacked(words, said, side)),
            Judge::Ballot(ballot) => {
                let mut own = Vec::new();
                let vote = |word: usize| {
                    own.clear();
                    own.extend(said.iter().map(|system| system[side][word]));
                    ballot.vote(&own)
                };
                (0..words.len()).map(vote).collect()
            }
        }))
    }

    pub fn save(&self, file: &mut Writer) {
        for judge in &self.0 {
            file.numbers("stacked", &[u8::from(matches!(judge, Judge::Stacked(_)))]);
            match judge {
                Judge::Ballot(ballot) => ballot.save(file),
                Judge::Stacked(tagger) => tagger.save(file),
            }
        }
    }

    pub fn load(file: &Sections, systems: usize) -> Result<Self> {
        let judge = || match file.array("stacked")? {
            [0u8] => Ballot::load(file, systems).map(Judge::Ballot),
            _ => Tagger::load(file, systems + 1).map(Box::new).map(Judge::Stacked),
        };
        Ok(Self([judge()?, judge()?]))
    }
}
