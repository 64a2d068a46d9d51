//! `treewright phonotactics`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{EPOCHS, HIDDEN, INPUT, JSON, MAX_WORDS, MERGE_THRESHOLD, PHONOTACTICS, SEED};
use treewright::{Phonotactics, Result, Setting};

use crate::{files, flags, terminal};

const HELPS: &[(Setting, &str)] = &[
    (EPOCHS, "Passes of the srn learner. By default 8 to 60."),
    (HIDDEN, "Units of the srn learner. By default 96."),
    (INPUT, "What the lines hold. By default symbols between spaces."),
    (MAX_WORDS, "The most symbols in a word."),
];

pub fn command() -> Command {
    let words = || flags::path("FILE", "One word a line, with spaces between its symbols. By default, standard input");
    let train = Command::new("train")
        .about("Learn from a list of words")
        .args([words(), flags::model_output()])
        .args(flags::of(&[PHONOTACTICS, &[EPOCHS, HIDDEN, MERGE_THRESHOLD, SEED, INPUT, MAX_WORDS]]));
    let judge = Command::new("judge")
        .about("Write whether each line is a possible word, and its score")
        .args([words(), flags::model().help("A model of phonotactics").required(true)])
        .args(flags::of(&[&[INPUT, JSON, MAX_WORDS]]));
    flags::group("phonotactics", "Learn which sequences are possible words")
        .subcommands([train, judge].map(|command| flags::reword(command, HELPS)))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (name, arguments) = arguments.subcommand().expect("a command is required");
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("FILE"));
    let source = files::source(input);
    if name == "judge" {
        let model = Phonotactics::load(files::model(arguments))?;
        return terminal::stream(source, options, |options, out, notify| {
            model.judge_stream(source, out, options, notify)
        });
    }
    let (output, corpus) = (files::output(arguments)?, files::corpus(source, &options)?);
    Phonotactics::train(&corpus, &terminal::watching("Training", options))?.save(output)?;
    terminal::tell(format!("{}: trained on {} words", output.display(), corpus.len()));
    Ok(ExitCode::SUCCESS)
}
