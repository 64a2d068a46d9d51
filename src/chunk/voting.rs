//! Combines several systems' chunks. Where chunks open and where they close are decided apart, and then paired.

use super::ballot::{Ballot, Weighting};
use super::finder::{Example, score};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{BEST_MEMBERS, NEIGHBOURS, VOTING};
use crate::format::container::{Sections, Writer};
use crate::label::Job;
use crate::label::ib1::IB1;
use crate::label::igtree::IGTREE;
use crate::label::tagger::Tagger;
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
fn paired<'a>([opens, closes]: &Streams<'a>) -> Vec<Chunk<'a>> {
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
enum Judge {
    Ballot(Ballot),
    /// A memory-based learner over each system's output and the part of speech.
    Stacked(Box<Tagger>),
}

/// A row for each word: what each system said on one side, and the part of speech.
fn stacked<'a>(words: &Table<'a>, said: &[Streams<'a>], side: usize) -> Table<'a> {
    let row = |word: usize| said.iter().map(move |system| system[side][word]).chain([words.tag(word)]);
    Table { width: said.len() + 1, fields: (0..words.len()).flat_map(row).collect() }
}

impl Judge {
    /// Learns as the `voting` option says, from the [`stacked`] tables of held-out sentences and each word's truth.
    fn learn<'a>(tables: &'a [Table], systems: usize, truths: impl Iterator<Item = &'a str>, job: Job) -> Result<Self> {
        let learner = match job.options.text(&VOTING).unwrap_or_default() {
            "stacked" => &IB1,
            "stacked-igtree" => &IGTREE,
            method => {
                let weighting = Weighting::named(method).unwrap_or(Weighting::Majority);
                let rows = tables.iter().flat_map(Table::rows);
                let cases = truths.zip(rows).map(|(truth, row)| [&[truth], &row[..systems]].concat());
                return Ballot::learn(weighting, systems, cases).map(Self::Ballot);
            }
        };
        let features: String = (1..=systems + 1).map(|column| format!("column{column}[0] ")).collect();
        let options = Options::new().with(NEIGHBOURS.name, "1")?;
        let tagger = Tagger::train(learner, &features, &Vec::from_iter(tables), truths, job.with(&options))?;
        Ok(Self::Stacked(Box::new(tagger)))
    }

    fn decide<'a>(&'a self, cpu: Cpu, words: &Table, said: &[Streams<'a>], side: usize) -> Vec<&'a str> {
        match self {
            Self::Stacked(tagger) => tagger.tag(cpu, &stacked(words, said, side)),
            Self::Ballot(ballot) => {
                let mut tags = Vec::new();
                let vote = |word: usize| {
                    tags.clear();
                    tags.extend(said.iter().map(|system| system[side][word]));
                    ballot.vote(&tags)
                };
                (0..words.len()).map(vote).collect()
            }
        }
    }
}

/// A judge of where chunks open, and one of where they close.
pub struct Voting([Judge; 2]);

impl Voting {
    pub fn majority(systems: usize) -> Result<Self> {
        let judge = || Ballot::learn(Weighting::Majority, systems, std::iter::empty()).map(Judge::Ballot);
        Ok(Self([judge()?, judge()?]))
    }

    /// The systems that have a say, from the best down, and how they vote. `found` has each system's chunks in each
    /// held-out sentence.
    pub fn learn(held_out: &[Example], found: &[Vec<Vec<Chunk>>], job: Job) -> Result<(Vec<usize>, Self)> {
        let scores: Vec<_> = found.iter().map(|own| score(held_out, own).f1()).collect();
        let mut order: Vec<_> = (0..found.len()).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        if job.options.text(&VOTING) == Some("best") {
            order.truncate(job.options.get(&BEST_MEMBERS));
        }
        let outputs = |(sentence, example): (usize, &Example)| -> Vec<_> {
            order.iter().map(|&system| streams(&found[system][sentence], example.words.len())).collect()
        };
        let said: Vec<_> = held_out.iter().enumerate().map(outputs).collect();
        let gold: Vec<_> = held_out.iter().map(|example| streams(&example.chunks, example.words.len())).collect();
        let judge = |side: usize| {
            let tables: Vec<_> =
                held_out.iter().zip(&said).map(|(own, said)| stacked(&own.words, said, side)).collect();
            let truths = gold.iter().flat_map(|own| own[side].iter().copied());
            Judge::learn(&tables, order.len(), truths, job.each_of(2))
        };
        let voting = Self([judge(0)?, judge(1)?]);
        Ok((order, voting))
    }

    pub fn decide<'a>(&'a self, cpu: Cpu, words: &Table, said: &[Streams<'a>]) -> Vec<Chunk<'a>> {
        paired(&[0, 1].map(|side| self.0[side].decide(cpu, words, said, side)))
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
