//! `treewright draw`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{DRAWING, KIND, TREES};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    Command::new("draw")
        .about("Draw trees, dependencies or chunks as terminal text or SVG")
        .arg(flags::path("FILE", "Bracketed trees, CoNLL-U or columns. By default, standard input"))
        .args(flags::of(&[DRAWING, &[KIND], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let treebank = files::treebank(files::source(arguments.get_one("FILE")), &options)?;
    terminal::print(|out| treebank.draw(out, &options))
}
