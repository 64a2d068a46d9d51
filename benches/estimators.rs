//! Compares the estimators on one thread. Arguments: a folder with `NAME/train.mrg` and `NAME/dev.mrg` for each
//! treebank and, to run only some of them, the names of rows or treebanks.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use treewright::{Grammar, Options, Parser, Result, Sentence, Source, Treebank, score_trees};

const TREEBANKS: [&str; 4] = ["craft", "wsj-sample", "icepahc", "keyaki"];
const ROWS: [(&str, &[(&str, &str)]); 10] = [
    ("plain", &[("method", "plain")]),
    ("split-merge", &[]),
    ("spectral", &[("method", "spectral")]),
    ("clustering", &[("method", "clustering")]),
    ("anchor", &[("method", "anchor")]),
    ("em", &[("method", "em")]),
    ("product", &[("product", "4")]),
    ("spectral-searched", &[("method", "spectral"), ("search-states", "true")]),
    ("clustering-searched", &[("method", "clustering"), ("search-states", "true")]),
    ("anchor-searched", &[("method", "anchor"), ("search-states", "true")]),
];

/// F1, and sentences a second.
fn parse(grammar: &Arc<Grammar>, gold: &Treebank, options: &Options) -> Result<(f64, f64)> {
    let (mut parser, start) = (Parser::new(grammar.clone(), options)?, Instant::now());
    let parses =
        gold.trees().map(|tree| parser.parse(&Sentence::from_words(tree.words())?)).collect::<Result<Vec<_>>>()?;
    let speed = parses.len() as f64 / start.elapsed().as_secs_f64();
    Ok((score_trees(gold.trees(), parses.iter().map(|parse| parse.tree()), options)?.all.labelled.f1(), speed))
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let Some((data, names)) = arguments.split_first() else {
        eprintln!("usage: cargo bench --bench estimators -- FOLDER [ROW or TREEBANK]...");
        return Ok(());
    };
    let named = |name: &str| names.iter().any(|given| given == name);
    let treebanks = TREEBANKS.into_iter().filter(|name| named(name) || !TREEBANKS.into_iter().any(named));
    let rows = ROWS.into_iter().filter(|row| named(row.0) || !ROWS.iter().any(|row| named(row.0)));
    println!(
        "| Treebank | Row | F1 | Unseen half | Classifier off | Training, s | Sentences/s |\n|---|---|---|---|---|---|---|"
    );
    for name in treebanks {
        let load = |file: &str| Treebank::load(Source::Path(&Path::new(data).join(name).join(file)), &Options::new());
        let (train, dev, mut halves) =
            (load("train.mrg")?, load("dev.mrg")?, [Treebank::default(), Treebank::default()]);
        dev.trees().enumerate().try_for_each(|(index, tree)| halves[index % 2].push(tree.clone(), 1.0))?;
        for (row, pairs) in rows.clone() {
            let options = pairs.iter().try_fold(Options::new(), |options, (name, value)| options.with(name, value))?;
            let (start, searched) = (Instant::now(), row.ends_with("searched"));
            let grammar = Arc::new(Grammar::train(&train, searched.then_some(&halves[0]), &options)?);
            let seconds = start.elapsed().as_secs_f64();
            let ((f1, speed), (unseen, _)) = (parse(&grammar, &dev, &options)?, parse(&grammar, &halves[1], &options)?);
            let (alone, _) = parse(&grammar, &dev, &options.with("span-weight", "0")?)?;
            println!("| {name} | {row} | {f1:.2} | {unseen:.2} | {alone:.2} | {seconds:.1} | {speed:.0} |");
        }
    }
    Ok(())
}
