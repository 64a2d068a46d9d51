//! `treewright convert`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::Result;
use treewright::settings::{
    CHUNKS, CONVERTING, HEADS, INPUT, KBEST, KIND, MAX_WORDS, SPANS, TREES, WITH_CLASSES, WITH_MODEL, WRITING,
};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("convert")
        .about("Clean a treebank and write it in another form")
        .arg(flags::path("FILE", "A file or folder of bracketed trees, CoNLL-U or columns. By default, standard input"))
        .arg(flags::model().help("A trained model, with which dependencies become brackets"))
        .args(flags::of(&[
            WRITING,
            CHUNKS,
            SPANS,
            CONVERTING,
            WITH_MODEL,
            WITH_CLASSES,
            &[HEADS, KBEST, MAX_WORDS, KIND, INPUT],
            TREES,
        ]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let mut treebank = flags::treebank(flags::source(arguments.get_one("FILE")), &options)?;
    if arguments.contains_id("model") {
        treebank = flags::grammar(arguments, &options)?
            .convert(&treebank, &terminal::watching("Converting", options.clone()))?;
    }
    terminal::print(|out| treebank.write(out, &options))
}
