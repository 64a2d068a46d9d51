//! `treewright chunk`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgAction, ArgMatches, Command};
use treewright::settings::*;
use treewright::{Chunker, Options, Report, Result, Treebank};

use crate::{files, flags, terminal};

pub fn command() -> Command {
    let model = || flags::model().help("A chunker").required(true);
    let train = Command::new("train")
        .about("Learn a chunker, or another shallow parser")
        .arg(flags::path("FILE", "Columns that end in chunk tags, or bracketed trees").num_args(1..).default_value("-"))
        .arg(flags::model_output())
        .args(flags::of(&[CHUNKING, COMBINING, &[TASK, HEADS, EPOCHS, HIDDEN, SEED], WITH_CLASSES, TREES]))
        .mut_arg(NEIGHBOURS.name, |flag| flag.short('k'));
    let train = flags::reword(
        train,
        &[
            (EPOCHS, "Passes over the training data. By default, the learner's own number."),
            (HIDDEN, "Units of the srn learner. By default 96."),
            (HEADS, "A head table, in place of the English one."),
        ],
    );
    let compare = Command::new("compare")
        .about("Train several learners, and compare their accuracy and time")
        .arg(flags::path("TRAIN", "Columns that end in chunk tags, or bracketed trees").required(true))
        .arg(flags::path("TEST", "The same, to test on. By default the last tenth of TRAIN is held out"))
        .arg(flags::file("plot", "Also write a plot of accuracy against time, as SVG"))
        .args(flags::of(&[&[MEMBERS, TASK, SEED, JSON], TREES]));
    let tag = Command::new("tag")
        .about("Chunk sentences, and write the guesses as a last column")
        .arg(flags::path("FILE", "Columns, unless --input says otherwise. By default, standard input"))
        .arg(model())
        .args(flags::of(&[&[INPUT, SCHEME, JSON]]));
    let tag = flags::reword(tag, &[(INPUT, "What the input holds, if not columns.")]);
    let score = Command::new("score")
        .about("Score the last column against the one before it, as conlleval does")
        .arg(flags::path("FILE", "Columns that end in gold and guessed tags. By default, standard input"))
        .args(flags::of(&[&[TASK, JSON]]));
    let held_out = flags::file("held-out", "Once for each system: other sentences, with gold and guessed tags");
    let combine = Command::new("combine")
        .about("Combine the outputs of any systems")
        .arg(flags::path("FILE", "Columns that end in a system's guesses").num_args(1..).required(true))
        .arg(held_out.action(ArgAction::Append))
        .args(flags::of(&[&[VOTING, BEST_MEMBERS, SCHEME]]));
    let rules = Command::new("rules").about("Print the rules that a chunker has learned").arg(model());
    flags::group("chunk", "Train, run and combine chunkers and other shallow parsers")
        .subcommands([train, tag, score, combine, compare, rules])
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (name, arguments) = arguments.subcommand().expect("a command is required");
    let options = flags::options(arguments)?;
    let model = || Chunker::load(files::model(arguments));
    match name {
        "train" => train(arguments, options),
        "tag" => {
            let (chunker, source) = (model()?, files::source(arguments.get_one("FILE")));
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
    files::treebank(files::source(path), &options.clone().with(KIND.name, "chunks")?.with(SKIP_INVALID.name, "false")?)
}

fn train(arguments: &ArgMatches, options: Options) -> Result<ExitCode> {
    let output = files::output(arguments)?;
    let treebank = files::treebanks(arguments, "FILE", &options, |_| Ok(()))?;
    Chunker::train(&treebank, &terminal::watching("Training", options))?.save(output)?;
    terminal::tell(format!("{}: trained on {} sentences", output.display(), treebank.entries().len()));
    Ok(ExitCode::SUCCESS)
}

fn compare(arguments: &ArgMatches, options: Options) -> Result<ExitCode> {
    let paths = ["TRAIN", "TEST"].map(|name| arguments.get_one::<PathBuf>(name));
    let plot = files::target(arguments, "plot")?;
    let load = |path| files::treebank(files::source(path), &options);
    let (train, test) = (load(paths[0])?, paths[1].map(|path| load(Some(path))).transpose()?);
    let (report, svg) = Chunker::compare(&train, test.as_ref(), &terminal::watching("Comparing", options.clone()))?;
    plot.map(|path| files::save(path, &svg)).transpose()?;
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
