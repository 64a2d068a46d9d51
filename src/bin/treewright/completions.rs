//! `treewright completions`

use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use treewright::Result;

use crate::terminal;

pub fn command() -> Command {
    Command::new("completions")
        .about("Write the completion script for a shell")
        .arg(Arg::new("SHELL").required(true).value_parser(value_parser!(Shell)))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(
        *arguments.get_one::<Shell>("SHELL").expect("it is required"),
        &mut crate::program(),
        "treewright",
        &mut script,
    );
    terminal::print(|out| Ok(out.write_all(&script)?))
}
