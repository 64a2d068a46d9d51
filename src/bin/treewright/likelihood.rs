//! `treewright likelihood`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{NORMALISE, TREES};
use treewright::{Parser, Result};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    Command::new("likelihood")
        .about("Print the natural log of each given tree's probability under a grammar")
        .arg(flags::path("FILE", "Bracketed trees. By default, standard input"))
        .arg(flags::model())
        .args(flags::of(&[&[NORMALISE], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let mut parser = Parser::new(files::grammar(arguments, &options)?, &options)?;
    let treebank = files::treebank(files::source(arguments.get_one("FILE")), &options)?;
    terminal::print(|out| {
        Ok(treebank
            .trees()
            .try_for_each(|tree| writeln!(out, "{:.6}", parser.log_probability(tree).unwrap_or(f64::NAN)))?)
    })
}
