//! `treewright classes`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{CLASSES, INPUT, MAX_WORDS};
use treewright::{Result, write_whole};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("classes")
        .about("Learn word classes from plain sentences")
        .arg(flags::path("SENTENCES", "One sentence a line. By default, standard input"))
        .arg(flags::output("FILE", "The list of words and classes to write. By default, standard output"))
        .args(flags::of(&[CLASSES, &[INPUT, MAX_WORDS]]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("SENTENCES"));
    let (output, corpus) = (flags::target(arguments, "output", input)?, flags::corpus(flags::source(input), &options)?);
    let list = corpus.word_classes(&terminal::watching("Clustering", options))?;
    let write = |out: &mut dyn std::io::Write| Ok(out.write_all(list.as_bytes())?);
    terminal::print(|out| output.map_or_else(|| write(out), |path| write_whole(path, write)))
}
