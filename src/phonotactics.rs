//! Phonotactics: which sequences are possible words. A sequence scores the log of how much likelier a learner finds it
//! than chance does, and is accepted above a threshold that is set by cross-validation.

use std::io::Write;
use std::path::Path;

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{ACCEPTANCE, ACCEPTOR, INPUT, JSON, MERGE_THRESHOLD, SEED};
use crate::base::symbols::Symbols;
use crate::base::threads;
use crate::format::container::{Sections, Writer, require};
use crate::format::files::{Source, utf8, write_whole};
use crate::format::records::Record;
use crate::format::sentences::{Input, Limits};
use crate::format::stream::{Answer, Notice, Stream};
use crate::label::machine::{END, Machine};
use crate::label::tagger::Tagger;
use crate::label::{Job, ilp, merging, srn};
use crate::numeric::float_mode::{flushing, pool_thread};
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;
use crate::syntax::corpus::Corpus;
use crate::syntax::spelling::canonical;

pub const KIND: &str = "phonotactics";
/// The name of [`END`], which also stands before a word. No token holds a space.
const EDGE: &str = "word edge";
const ORDER: usize = 3;
const FOLDS: usize = 5;
/// For clauses, whether a symbol may follow those before it.
const VERDICTS: [&str; 2] = ["impossible", "possible"];

enum Model {
    Machine(Machine),
    /// Predicts each symbol from the one before.
    Network(Tagger),
    Clauses(Tagger),
}

/// What tells possible words from other sequences. It never changes, so threads may share it.
pub struct Phonotactics {
    symbols: Symbols,
    /// The log probability by chance of each symbol, and of each length.
    chances: [Vec<f32>; 2],
    model: Model,
    threshold: f32,
    method: String,
}

/// The answer for one sequence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// Whether it is a possible word.
    pub accepted: bool,
    /// Higher for likelier words, and minus infinity with a symbol that no training word had.
    pub score: f64,
}

fn column(fields: Vec<&str>) -> Table<'_> {
    Table { width: 1, fields }
}

fn spelled<'a>(symbols: &'a Symbols, word: &[u32]) -> Vec<&'a str> {
    word.iter().map(|&symbol| symbols.name(symbol)).collect()
}

/// For each symbol of a word, the one before.
fn before<'a>(word: &[&'a str]) -> Table<'a> {
    column([&[EDGE], &word[..word.len() - 1]].concat())
}

/// Each of the words ends with [`END`].
fn learn(method: &str, symbols: &Symbols, words: &[Vec<u32>], job: Job) -> Result<Model> {
    let spelling: Vec<_> = words.iter().map(|word| spelled(symbols, word)).collect();
    Ok(match method {
        "ngram" => Model::Machine(Machine::of_ngrams(words, ORDER, job)?.0),
        "automaton" => Model::Machine(merging::learn(words, job.options.get(&MERGE_THRESHOLD), job)?),
        "srn" => {
            let tables: Vec<_> = spelling.iter().map(|word| before(word)).collect();
            Model::Network(Tagger::train(
                &srn::SRN,
                "word[0]",
                &Vec::from_iter(&tables),
                spelling.iter().flatten().copied(),
                job,
            )?)
        }
        _ => {
            // The negative examples are the steps of random strings that no word takes.
            let steps = |word: &[u32]| {
                [&[END; ORDER - 1], word].concat().windows(ORDER).map(<[u32]>::to_vec).collect::<Vec<_>>()
            };
            let (taken, mut random) = (
                words.iter().flat_map(|word| steps(word)).collect::<FxHashSet<_>>(),
                Rng::with_seed(job.options.get(&SEED)),
            );
            let pool: Vec<_> = words.iter().flatten().copied().filter(|&symbol| symbol != END).collect();
            let mut draw = |&symbol: &u32| if symbol == END { END } else { pool[random.usize(..pool.len())] };
            let all: Vec<Vec<_>> =
                words.iter().flat_map(|word| [word.clone(), word.iter().map(&mut draw).collect()]).collect();
            let tables: Vec<_> = all.iter().map(|word| column(spelled(symbols, word))).collect();
            let verdicts =
                all.iter().flat_map(|word| steps(word)).map(|step| VERDICTS[usize::from(taken.contains(&step))]);
            Model::Clauses(Tagger::train(&ilp::ILP, "word[0] word[-2..-1]", &Vec::from_iter(&tables), verdicts, job)?)
        }
    })
}

fn logs(values: impl Iterator<Item = usize>) -> Vec<f32> {
    let mut counts = Vec::new();
    for value in values {
        counts.resize(counts.len().max(value + 2), 0.5);
        counts[value] += 1.0;
    }
    let total: f32 = counts.iter().sum();
    counts.into_iter().map(|count| (count / total).ln()).collect()
}

impl Phonotactics {
    /// Learns from a corpus that has one word a line, as its symbols, by the learner that `method` names.
    pub fn train(corpus: &Corpus, options: &Options) -> Result<Self> {
        let method = options.text(&ACCEPTOR).unwrap_or_default();
        ACCEPTOR.check(method)?;
        let mut symbols = Symbols::default();
        symbols.intern(EDGE);
        let numbers: Vec<_> = corpus.vocabulary.iter().map(|symbol| symbols.intern(&canonical(symbol))).collect();
        let number = |word: &[u32]| word.iter().map(|&symbol| numbers[symbol as usize]).chain([END]).collect();
        let mut words: Vec<Vec<_>> = corpus.distinct()?.iter().map(|own| number(own.words)).collect();
        Rng::with_seed(options.get(&SEED)).shuffle(&mut words);
        let inner = words.iter().flatten().filter(|&&symbol| symbol != END);
        let chances = [logs(inner.map(|&symbol| symbol as usize)), logs(words.iter().map(|word| word.len() - 1))];
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let (job, folds) = (Job::new(options, watch).each_of(FOLDS + 1), FOLDS.min(words.len()));
            let of = |words: &[Vec<u32>]| -> Result<_> {
                let (model, method) = (learn(method, &symbols, words, job)?, method.to_owned());
                Ok(Self { symbols: symbols.clone(), chances: chances.clone(), model, threshold: 0.0, method })
            };
            let held_out = |fold: usize| {
                let own = fold * words.len() / folds..(fold + 1) * words.len() / folds;
                let rest = [&words[..own.start], &words[own.end..]].concat();
                let trial = of(if rest.is_empty() { &words } else { &rest })?;
                words[own]
                    .iter()
                    .map(|word| job.check().map(|()| trial.score(job.cpu, word)))
                    .collect::<Result<Vec<_>>>()
            };
            let mut scores = (0..folds).into_par_iter().map(held_out).collect::<Result<Vec<_>>>()?.concat();
            scores.sort_by(f32::total_cmp);
            let rejected = (1.0 - options.get::<f64>(&ACCEPTANCE)) * scores.len() as f64;
            Ok(Self { threshold: scores[(rejected as usize).min(scores.len() - 1)].max(f32::MIN), ..of(&words)? })
        })
    }

    fn score(&self, cpu: Cpu, word: &[u32]) -> f32 {
        let ([of_symbols, of_lengths], spelling) = (&self.chances, spelled(&self.symbols, word));
        let inner = word[..word.len() - 1].iter().map(|&symbol| of_symbols[symbol as usize]);
        let chance = f64::from(inner.sum::<f32>() + of_lengths[(word.len() - 1).min(of_lengths.len() - 1)]);
        let score = match &self.model {
            Model::Machine(machine) => Some(machine.log_probability(word) - chance),
            Model::Network(tagger) => {
                tagger.log_probability(cpu, &before(&spelling), &spelling).map(|own| own - chance)
            }
            Model::Clauses(tagger) => tagger.log_probability(cpu, &column(spelling), &vec![VERDICTS[1]; word.len()]),
        };
        score.map_or(f32::NEG_INFINITY, |score| score as f32)
    }

    /// Judges one sequence: symbols with spaces between, or the form that the `input` option names.
    pub fn judge(&self, text: &str, options: &Options) -> Result<Verdict> {
        let sequence = Input::named(options.text(&INPUT)).read(text)?;
        Limits::new(options).check(&sequence)?;
        let symbols = sequence.tokens().iter().map(|token| self.symbols.get(&canonical(&token.text)));
        let word = symbols.chain([Some(END)]).collect::<Option<Vec<_>>>().filter(|word| word.len() > 1);
        let score = word.map_or(f32::NEG_INFINITY, |word| flushing(|| self.score(Cpu::new(options), &word)));
        Ok(Verdict { accepted: score >= self.threshold, score: score.into() })
    }

    /// Writes a line for each line of `source`: true or false, and the score.
    pub fn judge_stream(
        &self,
        source: Source,
        out: &mut dyn Write,
        options: &Options,
        notify: impl FnMut(Notice),
    ) -> Result<()> {
        let answer = |record: &Record| -> Answer {
            let judged =
                utf8(&record.bytes).and_then(|text| self.judge(text, options)).map_err(|error| record.blame(error));
            let Verdict { accepted, score } =
                judged.clone().unwrap_or(Verdict { accepted: false, score: f64::NEG_INFINITY });
            let line = match options.get(&JSON) {
                true => format!("{}\n", json!({ "accepted": accepted, "score": score })),
                false if record.bytes.trim_ascii().is_empty() => "\n".into(),
                false => format!("{accepted}\t{score:.3}\n"),
            };
            (line.into(), judged.err().map(Notice::Refused))
        };
        let stream = Stream { source, input: Input::named(options.text(&INPUT)), batch: 1024 };
        stream.answer(options, out, notify, |batch, options| {
            threads::report(options, 0.0).map(|()| batch.iter().map(answer).collect())
        })
    }

    /// Its sizes and how it was made, as a JSON object.
    pub fn describe(&self) -> Value {
        json!({ "kind": KIND, "symbols": self.symbols.len() - 1, "threshold": self.threshold, "method": self.method })
    }

    /// Writes the model file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, |out| Ok(out.write_all(&self.to_bytes())?))
    }

    /// The bytes of the model file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Writer::new(KIND);
        file.line("method", &self.method);
        file.lines("symbols", self.symbols.iter());
        self.chances.iter().for_each(|chances| file.numbers("chances", chances));
        file.numbers("threshold", &[self.threshold]);
        match &self.model {
            Model::Machine(machine) => machine.save(&mut file),
            Model::Network(tagger) | Model::Clauses(tagger) => tagger.save(&mut file),
        }
        file.finish()
    }

    /// Reads and checks a model file.
    pub fn load(source: Source) -> Result<Self> {
        source.read_model().and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| source.blame(error))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = &Sections::open(bytes, KIND)?.in_order();
        let (method, symbols) = (file.line("method")?.to_owned(), file.symbols("symbols")?);
        let (chances, [threshold]) = ([file.floats("chances")?, file.floats("chances")?], file.array("threshold")?);
        require(symbols.len() > 0 && chances[0].len() >= symbols.len() && !chances[1].is_empty(), "chances")?;
        let model = match method.as_str() {
            "srn" => Model::Network(Tagger::load(file, 1)?),
            "ilp" => Model::Clauses(Tagger::load(file, 1)?),
            _ => Model::Machine(Machine::load(file)?),
        };
        Ok(Self { symbols, chances, model, threshold, method })
    }
}
