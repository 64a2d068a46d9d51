//! Mutated files and models must give a result or an error, never a panic. Each test runs a fixed number of seeded
//! rounds or, under `make fuzz`, for some seconds. A failure names its round, which is its seed.

mod common;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use common::models::{MODELS, SENTENCES, answer, committed, reseal};
use common::{options, project};
use fastrand::Rng;
use treewright::{Chunker, Corpus, Grammar, Report, Source, Treebank, describe};

/// `found` are the rounds that once failed.
fn fuzz(found: &[u64], round: impl Fn(&mut Rng)) {
    let seconds = std::env::var("TREEWRIGHT_FUZZ_SECONDS").ok().map(|own| own.parse::<u64>().unwrap());
    let started = Instant::now();
    let seeds = (0..).take_while(|&seed| seconds.map_or(seed < 1500, |seconds| started.elapsed().as_secs() < seconds));
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| round(&mut Rng::with_seed(seed)))).is_err();
    let failed: Vec<_> = found.iter().copied().chain(seeds).filter(fails).take(20).collect();
    assert!(failed.is_empty(), "rounds {failed:?} failed");
}

fn pick<'a, T>(items: &'a [T], random: &mut Rng) -> &'a T {
    &items[random.usize(..items.len())]
}

fn mutated(samples: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let pieces =
        "( ) \n \t \r \0 \\ # * - _ ' \" | [ ] -> 0 1 9999999999 1-2 B-NP I- (S* *) é \u{feff} \n\n %fallback\n -X- ^";
    let (pieces, mut bytes) = (pieces.split(' ').chain([" "]).collect::<Vec<_>>(), pick(samples, random).clone());
    for _ in 0..random.usize(..5) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..4).pow(3));
        let new = match random.u8(..8) {
            0 => vec![random.u8(..)],
            1 | 2 => Vec::new(),
            3 => pick(samples, random).iter().skip(random.usize(..200)).take(random.usize(..60)).copied().collect(),
            _ => pick(&pieces, random).bytes().collect(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

#[test]
fn readers() {
    let mut paths: Vec<_> = std::fs::read_dir(project("tests/cases")).unwrap().map(|own| own.unwrap().path()).collect();
    paths.sort();
    let mut samples: Vec<_> =
        paths.iter().map(|path| std::fs::read(path).unwrap()).filter(|own| own.len() < 3000).collect();
    samples.push(br#"{"tokens": ["owls", "hunt"], "tags": ["N", {"V": 0.5}], "required": [[0, 1, "NP"]]}"#.into());
    samples.push(b"a N (S(NP*)\nb V (VP*\nc N (NP*)))\n\nowls/N hunt/V".into());
    let models: Vec<_> = MODELS.iter().map(|(name, _)| (name, committed(name))).collect();
    fuzz(&[], |random| {
        let bytes = mutated(&samples, random);
        let (source, skip) = (Source::Memory(&bytes), *pick(&["true", "false"], random));
        let mut set = options(&[
            ("skip-invalid", skip),
            ("max-words", "40"),
            ("svg", skip),
            ("json", pick::<&str>(&["true", "false"], random)),
        ]);
        for (name, values) in [
            ("input", "tokens text paragraphs tagged conllu json"),
            ("to", "brackets tokens tagged conllu chunks json"),
            ("task", "chunks np np-brackets clauses parse"),
            ("scheme", "iob1 ioe2 bioes brackets"),
            ("rules", "evalb"),
        ] {
            if random.bool() {
                set.set(name, pick::<&str>(&values.split(' ').collect::<Vec<_>>(), random)).unwrap();
            }
        }
        let _ = (describe(source, &set), Corpus::load(source, &set), Report::of_files(source, source, &set));
        if let Ok(treebank) = Treebank::load(source, &set) {
            let _ = (treebank.write(&mut Vec::new(), &set), treebank.draw(&mut Vec::new(), &set));
            let _ = (Report::of_guesses(&treebank, &set), Treebank::combine(&[&treebank; 2], &[], &set));
            let method =
                *pick(&["crf", "ib1", "memory", "maxent", "allis", "lscg", "automaton", "tree", "ilp", "mdl"], random);
            if let Ok(chunker) = Chunker::train(&treebank, &set.clone().with("method", method).unwrap()) {
                let _ = Chunker::load(Source::Memory(&chunker.to_bytes())).unwrap().tag_treebank(&treebank, &set);
            }
        }
        if let Ok(grammar) = Grammar::load(source, &set) {
            let mut words = Vec::new();
            let _ = grammar.sample(&mut words, &options(&[("number", "2"), ("max-words", "8")]));
            let _ = answer("grammar", &grammar.to_bytes(), &words, &options(&[("count", "true"), ("json", "true")]));
        }
        let (name, model) = pick(&models, random);
        let _ = answer(name, model, &bytes, &set);
    });
}

/// Where the data of each section starts, and its length.
fn sections(bytes: &[u8]) -> Vec<(usize, usize)> {
    let section =
        |at: usize| Some((at + 32, u64::from_le_bytes(bytes.get(at + 24..at + 32)?.try_into().ok()?) as usize));
    std::iter::successors(section(32), |&(start, length)| section(start + length.next_multiple_of(8))).collect()
}

#[test]
fn loaders() {
    let models: Vec<_> = MODELS.iter().map(|(name, _)| (name, committed(name))).collect();
    let set = options(&[("input", "tokens"), ("effort", "best")]);
    fuzz(&[84_438, 264_678], |random| {
        let (name, mut bytes) = pick(&models, random).clone();
        let (start, length) = *pick(&sections(&bytes), random);
        for _ in 0..random.usize(1..4).min(length) {
            let at = start + random.usize(..length);
            let word =
                pick(&[0, 1, 2, 1000, 1 << 16, 1 << 31, u32::MAX, 0x7f7f_ffff, 0xbf80_0000], random).to_le_bytes();
            match random.u8(..4) {
                0 => bytes[at] = random.u8(..),
                1 => bytes[at] = bytes[at].wrapping_add(*pick(&[1, 255], random)),
                _ => bytes[at / 4 * 4..][..4].copy_from_slice(&word),
            }
        }
        if random.u8(..5) == 0 {
            // The section loses some of its end.
            let shorter = length.saturating_sub(*pick(&[1, 4, 8, 16, usize::MAX], random));
            bytes.drain(start + shorter.next_multiple_of(8)..start + length.next_multiple_of(8));
            bytes[start - 8..start].copy_from_slice(&(shorter as u64).to_le_bytes());
        }
        reseal(&mut bytes);
        let _ = (
            describe(Source::Memory(&bytes), &set),
            answer(name, &bytes, [SENTENCES, "new\n"].concat().as_bytes(), &set),
        );
    });
}
