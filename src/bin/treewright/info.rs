//! `treewright info`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{DESCRIBING, JSON, NORMALISE, TREES};
use treewright::{Result, describe};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    Command::new("info")
        .about("Check a treebank, model or grammar, and describe it")
        .arg(flags::path("FILE", "A file or folder. By default, standard input"))
        .args(flags::of(&[DESCRIBING, &[JSON, NORMALISE], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    terminal::print_object(&describe(files::source(arguments.get_one("FILE")), &options)?, &options)
}
