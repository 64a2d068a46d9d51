//! Times the ways of parsing with the built-in model, on one thread. Argument: a folder with `craft/dev.mrg`.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use treewright::{Constraint, Grammar, Options, Parser, Result, Sentence, Source, Treebank};

/// The shortest of a few runs, in seconds.
fn seconds<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    (0..5).try_fold(f64::MAX, |best, _| {
        let start = Instant::now();
        black_box(work()?);
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

fn main() -> Result<()> {
    let Some(folder) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).map(PathBuf::from) else {
        eprintln!("usage: cargo bench --bench features -- FOLDER");
        return Ok(());
    };
    let options = Options::new();
    let dev = Treebank::load(Source::Path(&folder.join("craft/dev.mrg")), &options)?;
    println!("| Feature | Speed |\n|---|---|");
    println!("| Loading the built-in model | {:.1} ms |", 1e3 * seconds(|| Grammar::builtin("english"))?);

    let grammar = Grammar::builtin("english")?;
    let mut parser = Parser::new(grammar.clone(), &options)?;
    let row = |name: &str, seconds: f64| println!("| {name} | {:.0} sentences/s |", dev.trees().len() as f64 / seconds);
    let lines: Vec<_> = dev.trees().map(|tree| tree.words().collect::<Vec<_>>().join(" ")).collect();
    row("Tokenising", seconds(|| lines.iter().map(|line| parser.read(line)).collect::<Result<Vec<_>>>())?);
    row(
        "Log probability of a given tree",
        seconds(|| Ok(dev.trees().filter_map(|tree| parser.log_probability(tree)).count()))?,
    );

    let words = dev.trees().map(|tree| Sentence::from_words(tree.words())).collect::<Result<Vec<_>>>()?;
    let (mut tagged, mut bracketed) = (words.clone(), words.clone());
    for (index, tree) in dev.trees().enumerate() {
        tree.tagged().enumerate().try_for_each(|(position, (tag, _))| tagged[index].allow_tag(position, tag, 1.0))?;
        for node in tree.nodes().filter(|node| node.label() == "PP") {
            bracketed[index].constrain(Constraint { span: node.span(), label: Some("PP".into()), required: true })?;
        }
    }
    for (name, sentences, (option, value)) in [
        ("Parsing", &words, ("effort", "balanced")),
        ("Parsing with given tags", &tagged, ("effort", "balanced")),
        ("Parsing with every PP required", &bracketed, ("effort", "balanced")),
        ("Parsing with span posteriors", &words, ("posteriors", "true")),
        ("Parsing, 50 best", &words, ("kbest", "50")),
    ] {
        let mut parser = Parser::new(grammar.clone(), &Options::new().with(option, value)?)?;
        row(name, seconds(|| sentences.iter().try_for_each(|sentence| parser.parse(sentence).map(drop)))?);
    }
    let long = Sentence::from_words(dev.trees().flat_map(|tree| tree.words()).take(1000))?;
    println!("| Parsing one line of 1,000 words | {:.0} ms |", 1e3 * seconds(|| parser.parse(&long))?);
    Ok(())
}
