//! `treewright train`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{CONVERTING, FIXED_STATES, INPUT, MAX_WORDS, MIXING, ROUNDS, TRAINING, TREES};
use treewright::{Grammar, Result};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("train")
        .about("Learn a phrase-structure parser from treebanks")
        .arg(
            flags::path(
                "TREEBANK",
                "Files or folders of bracketed trees, and any of CoNLL-U to convert and learn from too",
            )
            .num_args(1..)
            .default_value("-"),
        )
        .arg(flags::output("MODEL", "The model file to write").required(true))
        .args(flags::of(&[TRAINING, FIXED_STATES, MIXING, CONVERTING, &[INPUT, MAX_WORDS], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let paths: Vec<_> = arguments.get_many::<PathBuf>("TREEBANK").into_iter().flatten().collect();
    let inputs = paths.iter().map(|&path| path.clone()).chain(
        ["dev", "self-train"].into_iter().filter_map(|name| arguments.get_one::<String>(name)).map(PathBuf::from),
    );
    let output = flags::target(arguments, "output", inputs)?.expect("it is required");
    let treebank = flags::treebanks(arguments, "TREEBANK", &options, |part| {
        if part.has_dependencies() { Ok(()) } else { part.check_phrases() }
    })?;
    let grammar = Grammar::train(&treebank, None, &terminal::watching("Training", options))?;
    grammar.save(output)?;
    let rounds = grammar.option(ROUNDS.name).map(|rounds| format!("; split-merge rounds: {rounds}"));
    let stopped = grammar
        .option("search-stopped-by")
        .map(|cause| format!("; the search was cut short ({cause}) and kept its best so far"));
    let figures = ["converted", "dev-f1-alone", "dev-f1"].map(|name| grammar.option(name));
    let mixed = figures[0]
        .zip(figures[1])
        .zip(figures[2])
        .map(|((added, alone), f1)| format!("; {added} converted trees took dev F1 from {alone} to {f1}"));
    let remarks: String = rounds.into_iter().chain(stopped).chain(mixed).collect();
    terminal::tell(format!(
        "{}: trained on {} trees{remarks}",
        output.display(),
        treebank.trees().filter(|tree| !tree.is_empty()).count()
    ));
    Ok(ExitCode::SUCCESS)
}
