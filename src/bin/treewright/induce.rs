//! `treewright induce`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{INDUCTION, INPUT, MAX_WORDS, SEED, TERMINALS, WORD_CLASSES};
use treewright::{Grammar, Result};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    let command = Command::new("induce")
        .about("Learn a PCFG from plain sentences")
        .arg(flags::path("SENTENCES", "One sentence a line. By default, standard input"))
        .arg(flags::grammar_output())
        .arg(flags::file("and-or", "Also write the grammar to this file in AND-OR form"))
        .args(flags::of(&[INDUCTION, &[SEED, INPUT, TERMINALS, WORD_CLASSES, MAX_WORDS]]));
    flags::reword(command, &[flags::PLAIN_INPUT])
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("SENTENCES"));
    let (and_or, output) = (files::target(arguments, "and-or")?, files::target(arguments, "output")?);
    let corpus = files::corpus(files::source(input), &options)?;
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
