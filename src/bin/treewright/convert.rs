//! `treewright convert`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{INPUT, KIND, SPANS, TREES, WRITING};
use treewright::{Result, Treebank};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("convert")
        .about("Clean a treebank and write it in another form")
        .arg(flags::path("FILE", "A file or folder of bracketed trees or CoNLL-U. By default, standard input"))
        .args(flags::of(&[WRITING, SPANS, &[KIND, INPUT], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let treebank = Treebank::load(flags::source(arguments.get_one("FILE")), &options)?;
    terminal::print(|out| treebank.write(out, &options))
}
