//! `treewright train`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{FIXED_STATES, ROUNDS, TRAINING, TREES};
use treewright::{Grammar, Result, Treebank};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("train")
        .about("Learn a phrase-structure parser from treebanks")
        .arg(flags::path("TREEBANK", "Files or folders of bracketed trees").num_args(1..).default_value("-"))
        .arg(flags::output("MODEL", "The model file to write").required(true))
        .args(flags::of(&[TRAINING, FIXED_STATES, TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let paths: Vec<_> = arguments.get_many::<PathBuf>("TREEBANK").into_iter().flatten().collect();
    let inputs = paths.iter().map(|&path| path.clone()).chain(arguments.get_one::<String>("dev").map(PathBuf::from));
    let output = flags::target(arguments, "output", inputs)?.expect("it is required");
    let treebank = flags::treebanks(arguments, "TREEBANK", &options, Treebank::check_phrases)?;
    let grammar = Grammar::train(&treebank, None, &terminal::watching("Training", options))?;
    grammar.save(output)?;
    let rounds = grammar.option(ROUNDS.name).map(|rounds| format!("; split-merge rounds: {rounds}"));
    let stopped = grammar
        .option("search-stopped-by")
        .map(|cause| format!("; the search was cut short ({cause}) and kept its best so far"));
    let remarks: String = rounds.into_iter().chain(stopped).collect();
    terminal::tell(format!("{}: trained on {} trees{remarks}", output.display(), treebank.trees().len()));
    Ok(ExitCode::SUCCESS)
}
