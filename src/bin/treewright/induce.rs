//! `treewright induce`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{INDUCTION, INPUT, MAX_WORDS, SEED, TERMINALS, WORD_CLASSES};
use treewright::{Grammar, Result};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("induce")
        .about("Learn a PCFG from plain sentences")
        .arg(flags::path("SENTENCES", "One sentence a line. By default, standard input"))
        .arg(flags::output("GRAMMAR", "The grammar file to write. By default, standard output"))
        .arg(
            flags::path("and-or", "Also write the grammar to this file in AND-OR form")
                .long("and-or")
                .value_name("FILE"),
        )
        .args(flags::of(&[INDUCTION, &[SEED, INPUT, TERMINALS, WORD_CLASSES, MAX_WORDS]]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("SENTENCES"));
    let (output, and_or) = (
        flags::target(arguments, "output", input)?,
        flags::target(arguments, "and-or", input.into_iter().chain(arguments.get_one("output")))?,
    );
    let corpus = flags::corpus(flags::source(input), &options)?;
    let grammar = Grammar::induce(&corpus, &terminal::watching("Inducing", options))?;
    and_or.map(|path| grammar.and_or()?.save(path)).transpose()?;
    let reduced = grammar.option("fully-reduced").map(|share| format!("; share fully reduced: {share}"));
    terminal::tell(format!(
        "{} rules from {} sentences{}",
        grammar.describe()["rules"],
        corpus.len(),
        reduced.unwrap_or_default()
    ));
    terminal::deliver(&grammar, output)
}
