//! The memory-based chunker of Tjong Kim Sang (2000). Five representations find where chunks open and close, and vote.
//! A further classifier then labels each chunk.

use rayon::prelude::*;

use super::file::Loader;
use super::finder::{Example, Finder, tables};
use super::tagging::Plan;
use super::voting::{Voting, streams};
use crate::base::error::Result;
use crate::base::settings::{FEATURES, NEIGHBOURS};
use crate::format::container::Writer;
use crate::label::Job;
use crate::label::ib1::IB1;
use crate::label::tagger::Tagger;
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;
use crate::syntax::schemes::{Chunk, Scheme, Tags};

pub const KIND: &str = "memory";
const SCHEMES: [Scheme; 4] = [Scheme::Iob1, Scheme::Iob2, Scheme::Ioe1, Scheme::Ioe2];
const FIRST_PASS: &str = "word[-2..2] tag[-3..3] more[0]";
/// A word's own guess is left out, since its weight would swamp the rest.
const SECOND_PASS: &str = "word[-3..3] tag[-3..3] last[-2..-1] last[1..2]";
/// Over the rows of [`compressed`].
const LABELLING: &str = "word[-1..1] tag[-1..1] column3[0] column4[0]";
const COMPRESSED_WIDTH: usize = 4;
/// The schemes and the brackets.
const VOTERS: usize = SCHEMES.len() + 1;

struct Memory {
    tagging: Vec<Box<dyn Finder>>,
    /// The fifth representation: whether a chunk opens at a word, and whether one closes.
    brackets: [Tagger; 2],
    labelling: Tagger,
    voting: Voting,
}

/// A row for each chunk and for each word outside them: its last word and tag, its first word, and all its tags.
/// Also the row of each chunk. `sequences` is where the joined tags live.
fn compressed<'a>(words: &Table<'a>, chunks: &[Chunk], sequences: &'a mut Vec<String>) -> (Table<'a>, Vec<usize>) {
    let (mut spans, mut rows, mut next) = (Vec::new(), Vec::new(), 0);
    let alone = |word: usize| (word, word + 1);
    for chunk in chunks {
        spans.extend((next..chunk.start).map(alone));
        rows.push(spans.len());
        spans.push((chunk.start, chunk.end));
        next = chunk.end;
    }
    spans.extend((next..words.len()).map(alone));
    *sequences =
        spans.iter().map(|&(start, end)| (start..end).flat_map(|word| [words.tag(word), "+"]).collect()).collect();
    let row = |(&(start, end), tags): (&(usize, usize), &'a String)| {
        [words.get(end - 1, 0), words.tag(end - 1), words.get(start, 0), tags]
    };
    (Table { width: COMPRESSED_WIDTH, fields: spans.iter().zip(sequences.iter()).flat_map(row).collect() }, rows)
}

/// Learns the IOB2 tag of each row, so that what was taken for a chunk can still be found to be none.
fn learn_labels(examples: &[Example], job: Job) -> Result<Tagger> {
    let (mut sequences, mut tables, mut classes) = (vec![Vec::new(); examples.len()], Vec::new(), Vec::new());
    for (example, sequences) in examples.iter().zip(&mut sequences) {
        let (table, rows) = compressed(&example.words, &example.chunks, sequences);
        let chunks: Vec<_> =
            rows.iter().zip(&example.chunks).map(|(&row, own)| Chunk { start: row, end: row + 1, ..*own }).collect();
        classes.push(Scheme::Iob2.tags(&chunks, table.len()));
        tables.push(table);
    }
    let nearest = job.options.clone().with(NEIGHBOURS.name, "1")?;
    Tagger::train(&IB1, LABELLING, &Vec::from_iter(&tables), classes.iter().flat_map(Tags::iter), job.with(&nearest))
}

fn without_labels<'a>(example: &Example<'a>) -> Example<'a> {
    let chunks = example.chunks.iter().map(|&chunk| Chunk { label: "", ..chunk }).collect();
    Example { words: example.words.clone(), chunks }
}

pub fn train(examples: &[Example], job: Job) -> Result<Box<dyn Finder>> {
    let untyped: Vec<_> = examples.iter().map(without_labels).collect();
    let features = job.options.text(&FEATURES).unwrap_or(FIRST_PASS);
    let tagging = SCHEMES.par_iter().map(|&scheme| {
        let plan = Plan { learner: &IB1, scheme, features, second: Some(SECOND_PASS) };
        plan.train(&untyped, job.part(0.24)).map(|own| Box::new(own) as _)
    });
    let bracket = |side: usize| {
        let classes = untyped.iter().flat_map(|own| std::mem::take(&mut streams(&own.chunks, own.words.len())[side]));
        Tagger::train(&IB1, features, &tables(&untyped), classes, job.part(0.015))
    };
    let tagging = tagging.collect::<Result<_>>()?;
    let (opens, closes) = rayon::join(|| bracket(0), || bracket(1));
    let labelling = learn_labels(examples, job.part(0.01))?;
    Ok(Box::new(Memory { tagging, brackets: [opens?, closes?], labelling, voting: Voting::majority(VOTERS)? }))
}

pub fn load(loader: Loader) -> Result<Box<dyn Finder>> {
    let Loader { file, width, .. } = loader;
    let tagging = SCHEMES.iter().map(|_| loader.flat(width)).collect::<Result<_>>()?;
    let brackets = [Tagger::load(file, width)?, Tagger::load(file, width)?];
    Ok(Box::new(Memory {
        tagging,
        brackets,
        labelling: Tagger::load(file, COMPRESSED_WIDTH)?,
        voting: Voting::majority(VOTERS)?,
    }))
}

impl Finder for Memory {
    fn find(&self, cpu: Cpu, words: &Table) -> Vec<Chunk<'_>> {
        let mut said: Vec<_> = self.tagging.iter().map(|own| streams(&own.find(cpu, words), words.len())).collect();
        said.push(self.brackets.each_ref().map(|own| own.tag(cpu, words)));
        let (untyped, mut sequences) = (self.voting.decide(cpu, words, &said), Vec::new());
        let (table, rows) = compressed(words, &untyped, &mut sequences);
        let classes = self.labelling.tag(cpu, &table);
        let labelled = |(chunk, row): (Chunk, usize)| {
            let label = classes[row].strip_prefix('B')?;
            Some(Chunk { start: chunk.start, end: chunk.end, label: label.strip_prefix('-').unwrap_or(label) })
        };
        untyped.into_iter().zip(rows).filter_map(labelled).collect()
    }

    fn save(&self, file: &mut Writer) {
        file.line("finder", KIND);
        self.tagging.iter().for_each(|own| own.save(file));
        self.brackets.iter().chain([&self.labelling]).for_each(|own| own.save(file));
    }
}
