//! `treewright deps`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command};
use treewright::settings::*;
use treewright::{DependencyParser, Options, Result, Source, Treebank};

use crate::{flags, terminal};

const TRAINING_OPTIONS: &[treewright::Setting] = &[EPOCHS, HIDDEN, SEED, MAX_WORDS];

pub fn command() -> Command {
    let output = || flags::output("MODEL", "The model file to write").required(true);
    let file = |name: &'static str, help| -> Arg { flags::path(name, help).long(name).value_name("FILE") };
    let train = Command::new("train")
        .about("Learn a tagger and dependency parser")
        .arg(flags::path("CONLLU", "Files or folders of CoNLL-U. A head may be _").num_args(1..).default_value("-"))
        .arg(output())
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
        .args([output(), file("rewritten", "Also write the source treebank in the target style")])
        .args(flags::of(&[&[SOURCE_MODEL], TRAINING_OPTIONS]));
    let project = Command::new("project")
        .about("Learn a parser for another language from translations")
        .arg(flags::path("SOURCE", "Parsed sentences").required(true))
        .arg(
            flags::path("TARGET", "Their translations, in order: CoNLL-U, unless --input says otherwise")
                .required(true),
        )
        .args([
            output(),
            file("trees", "Any trees in the target language"),
            file("rewritten", "Also write the translations with their projected trees"),
        ])
        .args(flags::of(&[&[ALIGNMENTS, PROJECTION, INPUT], TRAINING_OPTIONS]));
    Command::new("deps")
        .about("Train, run, adapt and project dependency parsers")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([train, parse, adapt, project])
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
    let output = flags::target(arguments, "output", arguments.get_many::<PathBuf>("CONLLU").into_iter().flatten())?
        .expect("it is required");
    let treebank = flags::treebanks(arguments, "CONLLU", &options, Treebank::check_heads)?;
    DependencyParser::train(&treebank, &terminal::watching("Training", options))?.save(output)?;
    terminal::tell(format!("{}: trained on {} sentences", output.display(), treebank.dependencies().count()));
    Ok(ExitCode::SUCCESS)
}

fn parse(arguments: &ArgMatches, options: Options) -> Result<ExitCode> {
    let parser = DependencyParser::load(Source::Path(arguments.get_one::<PathBuf>("model").expect("it is required")))?;
    let source = flags::source(arguments.get_one("FILE"));
    terminal::stream(source, options, |options, out, notify| parser.parse_stream(source, out, options, notify))
}

fn transfer(arguments: &ArgMatches, options: Options, adapting: bool) -> Result<ExitCode> {
    let path = |name| arguments.try_get_one::<PathBuf>(name).ok().flatten();
    let named = [SOURCE_MODEL, ALIGNMENTS].map(|setting| options.text(&setting).map(PathBuf::from));
    let inputs = || ["SOURCE", "TARGET", "trees"].into_iter().filter_map(path).chain(named.iter().flatten());
    let output = flags::target(arguments, "output", inputs())?.expect("it is required");
    let rewritten = flags::target(arguments, "rewritten", inputs().chain(path("output")))?;
    let load = |name, options: &Options| flags::treebank(flags::source(path(name)), options);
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
