//! `treewright heads`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::TREES;

use crate::{files, flags, terminal};

pub fn command() -> Command {
    Command::new("heads")
        .about("Learn a head table from the phrases and dependencies of the same sentences")
        .arg(flags::path("TREEBANK", "Bracketed trees").required(true))
        .arg(flags::path("CONLLU", "The same sentences as dependencies").required(true))
        .args(flags::of(&[TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let load = |name| files::treebank(files::source(arguments.get_one(name)), &options);
    let table = load("TREEBANK")?.learn_heads(&load("CONLLU")?)?;
    terminal::print(|out| Ok(out.write_all(table.as_bytes())?))
}
