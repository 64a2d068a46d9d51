//! `treewright bound`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{BOUNDS, DROP_TAGS, JSON, MAX_LENGTH, TERMINALS, TIME_LIMIT, TREES, WORD_CLASSES};
use treewright::{Bound, Options, Result};

use crate::{files, flags, terminal};

const OUTPUTS: [(&str, &str); 3] = [
    ("strings", "Write the strings of the best F1 to this file"),
    ("trees", "Write the trees that they make to this file"),
    ("plot", "Write an SVG plot of the best F1 against sentence length to this file"),
];

pub fn command() -> Command {
    let command = Command::new("bound")
        .about("Find the best score that any UNTS grammar can reach on a treebank")
        .arg(flags::path("TREEBANK", "A file or folder of bracketed trees. By default, standard input"))
        .args(OUTPUTS.map(|(name, help)| flags::file(name, help)))
        .args(flags::of(&[&[MAX_LENGTH, DROP_TAGS, TERMINALS, WORD_CLASSES], BOUNDS, &[TIME_LIMIT, JSON], TREES]));
    flags::reword(
        command,
        &[
            (TIME_LIMIT, "Seconds in all. By default each of the four searches gets 60."),
            (TERMINALS, "What strings are made of. By default tags."),
        ],
    )
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("TREEBANK"));
    let [strings, trees, plot] = OUTPUTS.map(|(name, _)| files::target(arguments, name));
    let (strings, trees, plot, source) = (strings?, trees?, plot?, files::source(input));
    let treebank = files::treebank(source, &options)?;
    let bound = Bound::compute(&treebank, &terminal::watching("Bounding", options.clone()))
        .map_err(|error| source.blame(error))?;
    strings.map(|path| files::save(path, &bound.strings)).transpose()?;
    trees.map(|path| bound.treebank.save(path, &Options::new())).transpose()?;
    plot.map(|path| files::save(path, &Bound::plot(&treebank, &terminal::watching("Plotting", options.clone()))?))
        .transpose()?;
    if ["f1_proven", "w_proven", "hits_proven"].iter().any(|key| bound.figures[key] == false) {
        terminal::tell(
            "the search was cut short, so some figures are not proven; a longer --time-limit may prove them",
        );
    }
    terminal::print(|out| {
        Ok(if options.get(&JSON) { writeln!(out, "{}", bound.figures) } else { write!(out, "{bound}") }?)
    })
}
