//! `treewright bound`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::{BOUNDS, DROP_TAGS, JSON, MAX_LENGTH, TERMINALS, TIME_LIMIT, TREES, WORD_CLASSES};
use treewright::{Bound, Result, write_whole};

use crate::{flags, terminal};

const OUTPUTS: [(&str, &str); 3] = [
    ("strings", "Write the strings of the best F1 to this file"),
    ("trees", "Write the trees that they make to this file"),
    ("plot", "Write an SVG plot of the best F1 against sentence length to this file"),
];

pub fn command() -> Command {
    Command::new("bound")
        .about("Find the best score that any UNTS grammar can reach on a treebank")
        .arg(flags::path("TREEBANK", "A file or folder of bracketed trees. By default, standard input"))
        .args(OUTPUTS.map(|(name, help)| flags::path(name, help).long(name).value_name("FILE")))
        .args(flags::of(&[&[MAX_LENGTH, DROP_TAGS, TERMINALS, WORD_CLASSES], BOUNDS, &[TIME_LIMIT, JSON], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (options, input) = (flags::options(arguments)?, arguments.get_one::<PathBuf>("TREEBANK"));
    let [strings, trees, plot] = OUTPUTS.map(|(name, _)| {
        let others = OUTPUTS.iter().filter(|other| other.0 != name).filter_map(|other| arguments.get_one(other.0));
        flags::target(arguments, name, others.chain(input))
    });
    let (strings, trees, plot, source) = (strings?, trees?, plot?, flags::source(input));
    let treebank = flags::treebank(source, &options)?;
    let bound = Bound::compute(&treebank, &terminal::watching("Bounding", options.clone()))
        .map_err(|error| source.blame(error))?;
    let save = |path: &Path, text: &str| write_whole(path, |out| Ok(out.write_all(text.as_bytes())?));
    strings.map(|path| save(path, &bound.strings)).transpose()?;
    trees.map(|path| bound.treebank.save(path, &options)).transpose()?;
    plot.map(|path| save(path, &Bound::plot(&treebank, &terminal::watching("Plotting", options.clone()))?))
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
