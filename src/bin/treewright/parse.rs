//! `treewright parse`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{EXACT, NORMALISE, PARSING};
use treewright::{Parser, Result};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("parse")
        .about("Parse sentences, one a line")
        .arg(flags::path("FILE", "The sentences. By default, standard input"))
        .arg(flags::model())
        .args(flags::of(&[PARSING, EXACT, &[NORMALISE]]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, source) = (flags::options(arguments)?, flags::source(arguments.get_one("FILE")));
    let grammar = flags::grammar(arguments, &options)?;
    terminal::stream(source, options, |options, out, notify| {
        Parser::new(grammar, options)?.parse_stream(source, out, notify)
    })
}
