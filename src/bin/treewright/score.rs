//! `treewright score`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{JSON, SCORING, SPANS, TREES};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("score")
        .about("Score trees against gold trees")
        .arg(flags::path("GOLD", "The right trees").required(true))
        .arg(flags::path("TEST", "The trees to judge. By default, standard input"))
        .args(flags::of(&[SCORING, SPANS, &[JSON], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let score = treewright::score(
        flags::source(arguments.get_one("GOLD")),
        flags::source(arguments.get_one("TEST")),
        &options,
    )?;
    let left_out = score.all.skipped + score.all.errors;
    if left_out > 0 {
        terminal::tell(format!("EVALB's rules leave out {left_out} of {} sentences", score.all.sentences));
    }
    terminal::print(|out| {
        Ok(if options.get(&JSON) { writeln!(out, "{}", score.to_json()) } else { write!(out, "{score}") }?)
    })
}
