//! `treewright draw`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{DRAWING, TREES};
use treewright::{Result, Treebank, draw};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("draw")
        .about("Draw trees as terminal text or SVG")
        .arg(flags::path("FILE", "Bracketed trees. By default, standard input"))
        .args(flags::of(&[DRAWING, TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let treebank = Treebank::load(flags::source(arguments.get_one("FILE")), &options)?;
    terminal::print(|out| draw(treebank.trees(), out, &options))
}
