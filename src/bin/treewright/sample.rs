//! `treewright sample`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{MAX_WORDS, NORMALISE, NUMBER, SEED};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    let command = Command::new("sample")
        .about("Write random sentences of a written grammar, one a line")
        .arg(flags::written_model())
        .arg(flags::flag(&NUMBER).short('n'))
        .args(flags::of(&[&[SEED, MAX_WORDS, NORMALISE]]));
    flags::reword(command, &[(MAX_WORDS, "The most words in a sentence. A longer one is drawn again.")])
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let grammar = files::grammar(arguments, &options)?;
    terminal::print(|out| grammar.sample(out, &options))
}
