//! `treewright deps`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use treewright::settings::*;
use treewright::{DependencyParser, Options, Result, Setting, Treebank};

use crate::{files, flags, terminal};

const TRAINING_OPTIONS: &[Setting] = &[EPOCHS, HIDDEN, SEED, MAX_WORDS];

const HELPS: &[(Setting, &str)] = &[
    (EPOCHS, "Passes over the training data. By default 10 to 60, of which adapting repeats a third."),
    (HIDDEN, "Units in each direction of an LSTM, rounded up to a multiple of 16. By default 96."),
    (INPUT, "What the sentences are. By default CoNLL-U."),
    (POSTERIORS, "Write JSON, with the probability of each likely head."),
];

pub fn command() -> Command {
    let train = Command::new("train")
        .about("Learn a tagger and dependency parser")
        .arg(flags::path("CONLLU", "Files or folders of CoNLL-U. A head may be _").num_args(1..).default_value("-"))
        .arg(flags::model_output())
        .args(flags::of(&[TRAINING_OPTIONS, &[WEIGHT]]));
    let parse = Command::new("parse")
        .about("Tag and parse sentences, and write CoNLL-U")
        .arg(flags::path("FILE", "CoNLL-U, unless --input says otherwise. By default, standard input"))
        .arg(flags::model().help("A dependency parser").required(true))
        .args(flags::of(&[DEPENDENCIES, &[INPUT, POSTERIORS, JSON, MAX_WORDS]]));
    let adapt = Command::new("adapt")
        .about("Learn a parser for another annotation style")
        .arg(flags::path("SOURCE", "A large treebank in one style").required(true))
        .arg(flags::path("TARGET", "A few trees in the other").required(true))
        .args([flags::model_output(), flags::file("rewritten", "Also write the source treebank in the target style")])
        .args(flags::of(&[&[SOURCE_MODEL], TRAINING_OPTIONS]));
    let project = Command::new("project")
        .about("Learn a parser for another language from translations")
        .arg(flags::path("SOURCE", "Parsed sentences").required(true))
        .arg(
            flags::path("TARGET", "Their translations, in order: CoNLL-U, unless --input says otherwise")
                .required(true),
        )
        .args([
            flags::model_output(),
            flags::file("trees", "Also learn from these trees in the target language"),
            flags::file("rewritten", "Also write the translations with their projected trees"),
        ])
        .args(flags::of(&[&[ALIGNMENTS, PROJECTION, INPUT], TRAINING_OPTIONS]));
    flags::group("deps", "Train, run, adapt and project dependency parsers")
        .subcommands([train, parse, adapt, project].map(|command| flags::reword(command, HELPS)))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (name, arguments) = arguments.subcommand().expect("a command is required");
    let options = flags::options(arguments)?.with(KIND.name, "dependencies")?;
    match name {
        "train" => train(arguments, options),
        "parse" => parse(arguments, options),
        _ => transfer(arguments, options, name == "adapt"),
    }
}

fn train(arguments: &ArgMatches, options: Options) -> Result<ExitCode> {
    let output = files::output(arguments)?;
    let treebank = files::treebanks(arguments, "CONLLU", &options, Treebank::check_heads)?;
    DependencyParser::train(&treebank, &terminal::watching("Training", options))?.save(output)?;
    terminal::tell(format!("{}: trained on {} sentences", output.display(), treebank.dependencies().count()));
    Ok(ExitCode::SUCCESS)
}

fn parse(arguments: &ArgMatches, options: Options) -> Result<ExitCode> {
    let parser = DependencyParser::load(files::model(arguments))?;
    let source = files::source(arguments.get_one("FILE"));
    terminal::stream(source, options, |options, out, notify| parser.parse_stream(source, out, options, notify))
}

fn transfer(arguments: &ArgMatches, options: Options, adapting: bool) -> Result<ExitCode> {
    let path = |name| arguments.try_get_one::<PathBuf>(name).ok().flatten();
    let (output, rewritten) = (files::output(arguments)?, files::target(arguments, "rewritten")?);
    let load = |name, options: &Options| files::treebank(files::source(path(name)), options);
    let is_text = options.text(&INPUT).is_some_and(|input| input != "conllu");
    let (source, target) = (
        load("SOURCE", &options)?,
        load("TARGET", &options.clone().with(KIND.name, if is_text { "sentences" } else { "dependencies" })?)?,
    );
    let trees = path("trees").map(|_| load("trees", &options)).transpose()?;
    let (parser, treebank) = match adapting {
        true => DependencyParser::adapt(&source, &target, &terminal::watching("Adapting", options))?,
        false => {
            DependencyParser::project(&source, &target, trees.as_ref(), &terminal::watching("Projecting", options))?
        }
    };
    parser.save(output)?;
    rewritten.map(|path| treebank.save(path, &Options::new())).transpose()?;
    Ok(ExitCode::SUCCESS)
}
