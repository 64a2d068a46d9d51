//! `treewright reestimate`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{INPUT, ITERATIONS, MAX_CHART_MIB, MAX_WORDS, NORMALISE, TERMINALS};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    let command = Command::new("reestimate")
        .about("Fit a written grammar's probabilities to plain sentences")
        .arg(flags::path("SENTENCES", "One sentence a line. By default, standard input"))
        .arg(flags::written_model())
        .arg(flags::grammar_output())
        .args(flags::of(&[&[ITERATIONS, NORMALISE, INPUT, TERMINALS, MAX_WORDS, MAX_CHART_MIB]]));
    flags::reword(command, &[flags::PLAIN_INPUT])
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("SENTENCES"));
    let (output, before) = (files::target(arguments, "output")?, files::grammar(arguments, &options)?);
    let corpus = files::corpus(files::source(input), &options)?;
    let grammar = before.reestimate(&corpus, &terminal::watching("Re-estimating", options))?;
    let parsed = grammar.option("parsed").unwrap_or_default();
    terminal::tell(format!("fitted to the {parsed} of {} sentences that the grammar generates", corpus.len()));
    terminal::deliver(&grammar, output)
}
