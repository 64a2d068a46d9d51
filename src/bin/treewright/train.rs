//! `treewright train`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{
    CONVERTING, EPOCHS, FIXED_STATES, HIDDEN, INPUT, MAX_WORDS, MIXING, ROUNDS, TRAINING, TREES,
};
use treewright::{Grammar, Result};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    let command = Command::new("train")
        .about("Learn a phrase-structure parser from treebanks")
        .arg(
            flags::path(
                "TREEBANK",
                "Files or folders of bracketed trees, and any of CoNLL-U to convert and learn from too",
            )
            .num_args(1..)
            .default_value("-"),
        )
        .arg(flags::model_output())
        .args(flags::under("With --method spectral, clustering, anchor or em", &[FIXED_STATES]))
        .args(flags::under(
            "With dependencies, plain sentences or a reranker",
            &[MIXING, CONVERTING, &[INPUT, MAX_WORDS]],
        ))
        .args(flags::of(&[TRAINING, TREES]));
    flags::reword(
        command,
        &[
            (EPOCHS, "Passes of the span classifier. By default 8, or 16 in a product, and more for a small treebank."),
            (HIDDEN, "Units in each direction of its LSTM, rounded up to a multiple of 16. By default 64."),
            (INPUT, "What the file of --self-train holds. By default tokens between spaces."),
        ],
    )
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let output = files::output(arguments)?;
    let treebank = files::treebanks(arguments, "TREEBANK", &options, |part| {
        if part.has_dependencies() { Ok(()) } else { part.check_phrases() }
    })?;
    let grammar = Grammar::train(&treebank, None, &terminal::watching("Training", options))?;
    grammar.save(output)?;
    let rounds = grammar.option(ROUNDS.name).map(|rounds| format!("; split-merge rounds: {rounds}"));
    let stopped = grammar
        .option("search-stopped-by")
        .map(|cause| format!("; the search was cut short ({cause}) and kept its best so far"));
    let figures = ["converted", "dev-f1-alone", "dev-f1"].map(|name| grammar.option(name));
    let mixed = figures[0]
        .zip(figures[1])
        .zip(figures[2])
        .map(|((added, alone), f1)| format!("; {added} converted trees took dev F1 from {alone} to {f1}"));
    let remarks: String = rounds.into_iter().chain(stopped).chain(mixed).collect();
    terminal::tell(format!(
        "{}: trained on {} trees{remarks}",
        output.display(),
        treebank.trees().filter(|tree| !tree.is_empty()).count()
    ));
    Ok(ExitCode::SUCCESS)
}
