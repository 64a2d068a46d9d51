//! `treewright convert`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{
    CHUNKS, CONVERTING, HEADS, INPUT, KBEST, KIND, MAX_WORDS, SPANS, TREES, WITH_CLASSES, WITH_MODEL, WRITING,
};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    let command = Command::new("convert")
        .about("Clean a treebank and write it in another form")
        .arg(flags::path("FILE", "A file or folder of bracketed trees, CoNLL-U or columns. By default, standard input"))
        .arg(flags::model().help("A trained model, with which dependencies become brackets"))
        .args(flags::under("To chunks", &[CHUNKS]))
        .args(flags::under(
            "From dependencies to brackets, with --model",
            &[CONVERTING, WITH_MODEL, &[KBEST, MAX_WORDS]],
        ))
        .args(flags::of(&[WRITING, &[KIND, INPUT, HEADS], SPANS, WITH_CLASSES, TREES]));
    flags::reword(
        command,
        &[
            (INPUT, "What the lines hold under --kind sentences. By default tokens between spaces."),
            (HEADS, "A head table, in place of the English one."),
            (KBEST, "How many parses --conversion kbest chooses among. By default 200."),
        ],
    )
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let mut treebank = files::treebank(files::source(arguments.get_one("FILE")), &options)?;
    if arguments.contains_id("model") {
        treebank = files::grammar(arguments, &options)?
            .convert(&treebank, &terminal::watching("Converting", options.clone()))?;
    }
    terminal::print(|out| treebank.write(out, &options))
}
