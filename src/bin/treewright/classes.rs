//! `treewright classes`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{CLASSES, INPUT, MAX_WORDS};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    let command = Command::new("classes")
        .about("Learn word classes from plain sentences")
        .arg(flags::path("SENTENCES", "One sentence a line. By default, standard input"))
        .arg(flags::output("FILE", "The list of words and classes to write. By default, standard output"))
        .args(flags::of(&[CLASSES, &[INPUT, MAX_WORDS]]));
    flags::reword(command, &[flags::PLAIN_INPUT])
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("SENTENCES"));
    let (output, corpus) = (files::target(arguments, "output")?, files::corpus(files::source(input), &options)?);
    let list = corpus.word_classes(&terminal::watching("Clustering", options))?;
    terminal::print(|out| output.map_or_else(|| Ok(out.write_all(list.as_bytes())?), |path| files::save(path, &list)))
}
