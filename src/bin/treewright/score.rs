//! `treewright score`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{JSON, KIND, SCORING, SPANS, TASK, TREES};
use treewright::{Report, Result};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    Command::new("score")
        .about("Score trees, dependencies or chunks against gold ones")
        .arg(flags::path("GOLD", "The right trees").required(true))
        .arg(flags::path("TEST", "The trees to judge. By default, standard input"))
        .arg(flags::file("against", "Another system's trees: test the difference by the paired bootstrap"))
        .args(flags::of(&[SCORING, SPANS, &[JSON, KIND, TASK], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let score = |name| {
        Report::of_files(files::source(arguments.get_one("GOLD")), files::source(arguments.get_one(name)), &options)
    };
    let report = score("TEST")?;
    let figures = &report.figures;
    let left_out: u64 = ["skipped", "errors"].into_iter().filter_map(|key| figures[key].as_u64()).sum();
    if left_out > 0 {
        terminal::tell(format!("EVALB's rules leave out {left_out} of {} sentences", figures["sentences"]));
    }
    let report = if arguments.contains_id("against") { report.against(&score("against")?)? } else { report };
    terminal::print_report(&report, &options)
}
