//! `treewright extract`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{TERMINALS, TREES};
use treewright::{Grammar, Result};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    Command::new("extract")
        .about("Read a PCFG off a treebank, as a written grammar")
        .arg(flags::path("TREEBANK", "A file or folder of bracketed trees. By default, standard input"))
        .arg(flags::grammar_output())
        .args(flags::of(&[&[TERMINALS], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("TREEBANK"));
    let (output, source) = (files::target(arguments, "output")?, files::source(input));
    let grammar =
        Grammar::extract(&files::treebank(source, &options)?, &options).map_err(|error| source.blame(error))?;
    terminal::deliver(&grammar, output)
}
