//! The command line: a thin front end to the library, with one file for each command.

mod bound;
mod chunk;
mod classes;
mod completions;
mod convert;
mod deps;
mod draw;
mod extract;
mod files;
mod flags;
mod heads;
mod induce;
mod info;
mod judge;
mod likelihood;
mod manual;
mod parse;
mod phonotactics;
mod reestimate;
mod sample;
mod score;
mod specialise;
mod terminal;
mod train;

use std::io;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::{ErrorKind, Result};

/// How to describe a command, and how to run it.
type Entry = (fn() -> Command, fn(&ArgMatches) -> Result<ExitCode>);

const COMMANDS: &[Entry] = &[
    (train::command, train::run),
    (parse::command, parse::run),
    (score::command, score::run),
    (likelihood::command, likelihood::run),
    (extract::command, extract::run),
    (sample::command, sample::run),
    (reestimate::command, reestimate::run),
    (specialise::command, specialise::run),
    (induce::command, induce::run),
    (judge::command, judge::run),
    (bound::command, bound::run),
    (deps::command, deps::run),
    (chunk::command, chunk::run),
    (classes::command, classes::run),
    (phonotactics::command, phonotactics::run),
    (convert::command, convert::run),
    (heads::command, heads::run),
    (draw::command, draw::run),
    (info::command, info::run),
    (completions::command, completions::run),
    (manual::command, manual::run),
];

fn program() -> Command {
    flags::group("treewright", "Learns grammars and parsers, and runs them")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommands(COMMANDS.iter().map(|(command, _)| command()))
}

fn main() -> ExitCode {
    let matches = program().get_matches();
    let (name, arguments) = matches.subcommand().expect("a command is required");
    let (_, run) = COMMANDS.iter().find(|(command, _)| command().get_name() == name).expect("it is one of these");
    run(arguments).unwrap_or_else(|error| {
        if error.kind == ErrorKind::Io(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        terminal::tell(&error);
        ExitCode::from(if error.kind == ErrorKind::Usage { 2 } else { 1 })
    })
}
