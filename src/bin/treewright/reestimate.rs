//! `treewright reestimate`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{INPUT, ITERATIONS, MAX_CHART_MIB, MAX_WORDS, NORMALISE, TERMINALS};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("reestimate")
        .about("Fit a written grammar's probabilities to plain sentences")
        .arg(flags::path("SENTENCES", "One sentence a line. By default, standard input"))
        .arg(flags::written_model())
        .arg(flags::output("GRAMMAR", "The grammar file to write. By default, standard output"))
        .args(flags::of(&[&[ITERATIONS, NORMALISE, INPUT, TERMINALS, MAX_WORDS, MAX_CHART_MIB]]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("SENTENCES"));
    let (output, before) = (flags::target(arguments, "output", input)?, flags::grammar(arguments, &options)?);
    let corpus = flags::corpus(flags::source(input), &options)?;
    let grammar = before.reestimate(&corpus, &terminal::watching("Re-estimating", options))?;
    let parsed = grammar.option("parsed").unwrap_or_default();
    terminal::tell(format!("fitted to the {parsed} of {} sentences that the grammar generates", corpus.len()));
    terminal::deliver(&grammar, output)
}
