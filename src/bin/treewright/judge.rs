//! `treewright judge`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{INPUT, JSON, MAX_CHART_MIB, MAX_WORDS, NORMALISE, SAMPLE_WORDS, SAMPLES, SEED, TERMINALS};
use treewright::{Grammar, Result, Source};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    let command = Command::new("judge")
        .about("Judge a written grammar against a target grammar, or on held-out sentences")
        .arg(flags::path("SENTENCES", "Held-out sentences, one a line. Without a target, by default standard input"))
        .arg(flags::written_model())
        .arg(flags::path("target", "The grammar whose language is right").long("target").value_name("GRAMMAR"))
        .args(flags::of(&[&[
            SAMPLES,
            SAMPLE_WORDS,
            SEED,
            JSON,
            NORMALISE,
            INPUT,
            TERMINALS,
            MAX_WORDS,
            MAX_CHART_MIB,
        ]]));
    flags::reword(command, &[flags::PLAIN_INPUT])
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("SENTENCES"));
    let grammar = files::grammar(arguments, &options)?;
    let target =
        arguments.get_one::<PathBuf>("target").map(|path| Grammar::load(Source::Path(path), &options)).transpose()?;
    let held_out =
        (input.is_some() || target.is_none()).then(|| files::corpus(files::source(input), &options)).transpose()?;
    let figures = grammar.judge(target.as_ref(), held_out.as_ref(), &terminal::watching("Judging", options.clone()))?;
    terminal::print_object(&figures, &options)
}
