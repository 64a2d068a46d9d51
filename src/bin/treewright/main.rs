//! The command line: a thin front end to the library, with one file for each command.

mod convert;
mod flags;
mod info;
mod likelihood;
mod parse;
mod score;
mod terminal;
mod train;

use std::io;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::{ErrorKind, Result};

type Run = fn(&ArgMatches) -> Result<ExitCode>;

fn main() -> ExitCode {
    let commands: [(Command, Run); 6] = [
        (train::command(), train::run),
        (parse::command(), parse::run),
        (score::command(), score::run),
        (likelihood::command(), likelihood::run),
        (convert::command(), convert::run),
        (info::command(), info::run),
    ];
    let matches = Command::new("treewright")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Learns parsers from treebanks, and runs them")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands.iter().map(|(command, _)| command.clone()))
        .get_matches();
    let chosen =
        commands.iter().find_map(|(command, run)| Some((run, matches.subcommand_matches(command.get_name())?)));
    let (run, arguments) = chosen.expect("a command is required");
    run(arguments).unwrap_or_else(|error| {
        if error.kind == ErrorKind::Io(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        terminal::tell(&error);
        ExitCode::from(if error.kind == ErrorKind::Usage { 2 } else { 1 })
    })
}
