//! `treewright specialise`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{MAX_CHART_MIB, NORMALISE, SPECIALISING, TREES};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    Command::new("specialise")
        .about("Make a written grammar less ambiguous and faster on the domain of some trees")
        .arg(flags::path("TREEBANK", "A file or folder of bracketed trees. By default, standard input"))
        .arg(flags::written_model())
        .arg(flags::grammar_output())
        .args(flags::of(&[SPECIALISING, &[NORMALISE, MAX_CHART_MIB], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("TREEBANK"));
    let output = files::target(arguments, "output")?;
    let (original, treebank) = (files::grammar(arguments, &options)?, files::treebank(files::source(input), &options)?);
    let grammar = original.specialise(&treebank, &terminal::watching("Specialising", options))?;
    let figure = |name| grammar.option(name).unwrap_or_default();
    terminal::tell(format!(
        "{} rules in place of {}, from the {} of {} trees that the grammar derives; {}% of held-out sentences covered",
        grammar.describe()["rules"],
        original.describe()["rules"],
        figure("trees"),
        treebank.entries().len(),
        figure("covered"),
    ));
    terminal::deliver(&grammar, output)
}
