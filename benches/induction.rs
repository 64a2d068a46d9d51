//! Induces grammars from samples of known ones, on one thread, and judges them. Arguments: a folder with the
//! paper's grammars as `NAME.pcfg`; then any options as `name=value`, `corpora=N`, and names of grammars to keep to.

use std::path::Path;
use std::time::Instant;

use treewright::{Corpus, Grammar, Options, Result, Source};

const PAPER: [(&str, usize); 7] = [
    ("num-agr", 100),
    ("langley1", 100),
    ("langley2", 100),
    ("emile2k", 200),
    ("emile2k", 1000),
    ("ta1", 200),
    ("ta1", 2000),
];
const OURS: [&str; 8] =
    ["agreement", "arithmetic", "clauses", "embedding", "gender", "mirror", "modifiers", "questions"];

/// Precision, recall, F and seconds on one fresh corpus.
fn trial(target: &Grammar, size: usize, seed: usize, options: &Options) -> Result<[f64; 4]> {
    let (mut text, sampling) = (Vec::new(), Options::new().with("seed", &seed.to_string())?);
    target.sample(&mut text, &sampling.clone().with("number", &size.to_string())?.with("max-words", "40")?)?;
    let (corpus, start) = (Corpus::load(Source::Memory(&text), options)?, Instant::now());
    let learned = Grammar::induce(&corpus, options)?;
    let seconds = start.elapsed().as_secs_f64();
    let figures = learned.judge(Some(target), None, &sampling)?;
    let [precision, recall, f1] = ["precision", "recall", "f1"].map(|name| figures[name].as_f64().unwrap_or(0.0));
    Ok([precision, recall, f1, seconds])
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let Some((folder, rest)) = arguments.split_first() else {
        eprintln!("usage: cargo bench --bench induction -- FOLDER [OPTION=VALUE | corpora=N | first=N | GRAMMAR]...");
        return Ok(());
    };
    let (mut options, mut corpora, mut first, mut names) = (Options::new(), 20, 101, Vec::new());
    for argument in rest {
        match argument.split_once('=') {
            Some(("corpora", count)) => corpora = count.parse().expect("a number"),
            Some(("first", seed)) => first = seed.parse().expect("a number"),
            Some((name, value)) => options.set(name, value)?,
            None => names.push(argument.as_str()),
        }
    }
    let ours = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/grammars");
    let rows = PAPER.map(|row| (Path::new(folder), row)).into_iter().chain(OURS.map(|name| (&*ours, (name, 200))));
    println!("| Grammar | Sentences | Precision | Recall | F | Deviation | Seconds |\n|---|---|---|---|---|---|---|");
    for (folder, (name, size)) in rows.filter(|(_, (name, _))| names.is_empty() || names.contains(name)) {
        let target = Grammar::load(Source::Path(&folder.join(format!("{name}.pcfg"))), &options)?;
        let trials =
            (first..first + corpora).map(|seed| trial(&target, size, seed, &options)).collect::<Result<Vec<_>>>()?;
        let mean = |figure: &dyn Fn(&[f64; 4]) -> f64| trials.iter().map(figure).sum::<f64>() / corpora as f64;
        let [precision, recall, f1, seconds] = [0, 1, 2, 3].map(|column| mean(&|trial| trial[column]));
        let deviation = mean(&|trial| (trial[2] - f1).powi(2)).sqrt();
        println!("| {name} | {size} | {precision:.1} | {recall:.1} | {f1:.1} | {deviation:.1} | {seconds:.2} |");
    }
    Ok(())
}
