//! `treewright phonotactics`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{EPOCHS, HIDDEN, INPUT, JSON, MAX_WORDS, MERGE_THRESHOLD, PHONOTACTICS, SEED};
use treewright::{Phonotactics, Result, Source};

use crate::{flags, terminal};

pub fn command() -> Command {
    let words = || flags::path("FILE", "One word a line, with spaces between its symbols. By default, standard input");
    let train = Command::new("train")
        .about("Learn from a list of words")
        .args([words(), flags::output("MODEL", "The model file to write").required(true)])
        .args(flags::of(&[PHONOTACTICS, &[EPOCHS, HIDDEN, MERGE_THRESHOLD, SEED, INPUT, MAX_WORDS]]));
    let judge = Command::new("judge")
        .about("Write whether each line is a possible word, and its score")
        .args([words(), flags::model().help("A model of phonotactics").required(true)])
        .args(flags::of(&[&[INPUT, JSON, MAX_WORDS]]));
    Command::new("phonotactics")
        .about("Learn which sequences are possible words")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([train, judge])
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (name, arguments) = arguments.subcommand().expect("a command is required");
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("FILE"));
    let source = flags::source(input);
    if name == "judge" {
        let model = Phonotactics::load(Source::Path(arguments.get_one::<PathBuf>("model").expect("it is required")))?;
        return terminal::stream(source, options, |options, out, notify| {
            model.judge_stream(source, out, options, notify)
        });
    }
    let (output, corpus) =
        (flags::target(arguments, "output", input)?.expect("it is required"), flags::corpus(source, &options)?);
    Phonotactics::train(&corpus, &terminal::watching("Training", options))?.save(output)?;
    terminal::tell(format!("{}: trained on {} words", output.display(), corpus.len()));
    Ok(ExitCode::SUCCESS)
}
