//! `treewright sample`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{MAX_WORDS, NORMALISE, NUMBER, SEED};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("sample")
        .about("Write random sentences of a written grammar, one a line")
        .arg(flags::written_model())
        .arg(flags::flag(&NUMBER).short('n'))
        .args(flags::of(&[&[SEED, MAX_WORDS, NORMALISE]]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let grammar = flags::grammar(arguments, &options)?;
    terminal::print(|out| grammar.sample(out, &options))
}
