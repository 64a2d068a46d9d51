//! `treewright chunk`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgAction, ArgMatches, Command};
use treewright::settings::*;
use treewright::{Chunker, Options, Report, Result, Source, Treebank, write_whole};

use crate::{flags, terminal};

pub fn command() -> Command {
    let model = || flags::model().help("A chunker").required(true);
    let train = Command::new("train")
        .about("Learn a chunker, or another shallow parser")
        .arg(flags::path("FILE", "Columns that end in chunk tags, or bracketed trees").num_args(1..).default_value("-"))
        .arg(flags::output("MODEL", "The model file to write").required(true))
        .args(flags::of(&[CHUNKING, COMBINING, &[TASK, HEADS, EPOCHS, HIDDEN, SEED], WITH_CLASSES, TREES]))
        .mut_arg(NEIGHBOURS.name, |flag| flag.short('k'));
    let compare = Command::new("compare")
        .about("Train several learners, and compare their accuracy and time")
        .arg(flags::path("TRAIN", "Columns that end in chunk tags, or bracketed trees").required(true))
        .arg(flags::path("TEST", "The same, to test on. By default the last tenth of TRAIN is held out"))
        .arg(flags::path("plot", "Also write a plot of accuracy against time, as SVG").long("plot").value_name("FILE"))
        .args(flags::of(&[&[MEMBERS, TASK, SEED, JSON], TREES]));
    let tag = Command::new("tag")
        .about("Chunk sentences, and write the guesses as a last column")
        .arg(flags::path("FILE", "Columns, unless --input says otherwise. By default, standard input"))
        .arg(model())
        .args(flags::of(&[&[INPUT, SCHEME, JSON]]));
    let score = Command::new("score")
        .about("Score the last column against the one before it, as conlleval does")
        .arg(flags::path("FILE", "Columns that end in gold and guessed tags. By default, standard input"))
        .args(flags::of(&[&[TASK, JSON]]));
    let held_out = flags::path("held-out", "Once for each system: other sentences, with gold and guessed tags");
    let combine = Command::new("combine")
        .about("Combine the outputs of any systems")
        .arg(flags::path("FILE", "Columns that end in a system's guesses").num_args(1..).required(true))
        .arg(held_out.long("held-out").value_name("FILE").action(ArgAction::Append))
        .args(flags::of(&[&[VOTING, BEST_MEMBERS, SCHEME]]));
    let rules = Command::new("rules").about("Print the rules that a chunker has learned").arg(model());
    Command::new("chunk")
        .about("Train, run and combine chunkers and other shallow parsers")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([train, tag, score, combine, compare, rules])
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (name, arguments) = arguments.subcommand().expect("a command is required");
    let options = flags::options(arguments)?;
    let model = || Chunker::load(Source::Path(arguments.get_one::<PathBuf>("model").expect("it is required")));
    match name {
        "train" => train(arguments, options),
        "tag" => {
            let (chunker, source) = (model()?, flags::source(arguments.get_one("FILE")));
            terminal::stream(source, options, |options, out, notify| chunker.tag_stream(source, out, options, notify))
        }
        "score" => {
            let both = columns(arguments.get_one("FILE"), &options)?;
            terminal::print_report(&Report::of_guesses(&both, &options)?, &options)
        }
        "compare" => compare(arguments, options),
        "combine" => combine(arguments, &options),
        _ => terminal::print(|out| Ok(out.write_all(model()?.rules()?.as_bytes())?)),
    }
}

fn columns(path: Option<&PathBuf>, options: &Options) -> Result<Treebank> {
    flags::treebank(flags::source(path), &options.clone().with(KIND.name, "chunks")?.with(SKIP_INVALID.name, "false")?)
}

fn train(arguments: &ArgMatches, options: Options) -> Result<ExitCode> {
    let heads = options.text(&HEADS).map(PathBuf::from);
    let inputs = arguments.get_many::<PathBuf>("FILE").into_iter().flatten().chain(&heads);
    let output = flags::target(arguments, "output", inputs)?.expect("it is required");
    let treebank = flags::treebanks(arguments, "FILE", &options, |_| Ok(()))?;
    Chunker::train(&treebank, &terminal::watching("Training", options))?.save(output)?;
    terminal::tell(format!("{}: trained on {} sentences", output.display(), treebank.entries().len()));
    Ok(ExitCode::SUCCESS)
}

fn compare(arguments: &ArgMatches, options: Options) -> Result<ExitCode> {
    let paths = ["TRAIN", "TEST"].map(|name| arguments.get_one::<PathBuf>(name));
    let plot = flags::target(arguments, "plot", paths.into_iter().flatten())?;
    let load = |path| flags::treebank(flags::source(path), &options);
    let (train, test) = (load(paths[0])?, paths[1].map(|path| load(Some(path))).transpose()?);
    let (report, svg) = Chunker::compare(&train, test.as_ref(), &terminal::watching("Comparing", options.clone()))?;
    plot.map(|path| write_whole(path, |out| Ok(out.write_all(svg.as_bytes())?))).transpose()?;
    terminal::print_report(&report, &options)
}

fn combine(arguments: &ArgMatches, options: &Options) -> Result<ExitCode> {
    let load = |name| -> Result<Vec<_>> {
        arguments.get_many(name).into_iter().flatten().map(|path| columns(Some(path), options)).collect()
    };
    let [systems, held_out] = [load("FILE")?, load("held-out")?];
    let combined = Treebank::combine(&Vec::from_iter(&systems), &Vec::from_iter(&held_out), options)?;
    terminal::print(|out| combined.write(out, options))
}
