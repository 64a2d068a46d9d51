//! `treewright parse`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{EXACT, INPUT, NORMALISE, PARSING, TIME_LIMIT};
use treewright::{Parser, Result};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    let command = Command::new("parse")
        .about("Parse sentences, one a line")
        .arg(flags::path("FILE", "The sentences. By default, standard input"))
        .arg(flags::model())
        .args(flags::under("With a written grammar", &[EXACT, &[NORMALISE]]))
        .args(flags::of(&[PARSING]));
    flags::reword(
        command,
        &[
            (INPUT, "What the input holds. By default raw text for the built-in model, and tokens for any other."),
            (
                TIME_LIMIT,
                "Seconds for one sentence. It then gets the classifier's tree, or a written grammar refuses it.",
            ),
        ],
    )
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, source) = (flags::options(arguments)?, files::source(arguments.get_one("FILE")));
    let grammar = files::grammar(arguments, &options)?;
    terminal::stream(source, options, |options, out, notify| {
        Parser::new(grammar, options)?.parse_stream(source, out, notify)
    })
}
