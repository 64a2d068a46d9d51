//! Turns the library's option tables into flags, and the flags back into options.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use treewright::settings::{self, THREADS, WEIGHT};
use treewright::{Corpus, Error, Grammar, Options, Result, Setting, Source, Treebank, Values, check_writable};

use crate::terminal;

/// A flag for each option of these tables, and those that every command takes.
pub fn of(tables: &[&'static [Setting]]) -> impl Iterator<Item = Arg> {
    tables.iter().chain(&[settings::TEXT, settings::WORK]).flat_map(|table| table.iter()).map(flag)
}

pub fn flag(setting: &Setting) -> Arg {
    let flag = Arg::new(setting.name).long(setting.name).help(setting.help);
    let flag = match setting.values {
        Values::Flag => return flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
        Values::Integer(..) => flag.value_name("N"),
        Values::Real(..) => flag.value_name("X"),
        Values::Choice(words) => flag.value_name("NAME").value_parser(PossibleValuesParser::new(words)),
        Values::Text(what) => flag.value_name(what),
    };
    if setting.default.is_empty() { flag } else { flag.default_value(setting.default) }
}

/// The options that the flags give. `weight` is a list here, and is left to [`treebanks`].
pub fn options(arguments: &ArgMatches) -> Result<Options> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(256);
    let mut options = Options::new().with(THREADS.name, &cores.to_string())?;
    for setting in settings::all().filter(|setting| setting.name != WEIGHT.name) {
        if let Ok(Some(value)) = arguments.try_get_one::<String>(setting.name) {
            options.set(setting.name, value)?;
        }
    }
    Ok(options)
}

pub fn path(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).help(help).value_parser(value_parser!(PathBuf))
}

/// A path as a source, where none or `-` is standard input.
pub fn source(path: Option<&PathBuf>) -> Source<'_> {
    path.filter(|path| path.as_os_str() != "-").map_or(Source::Stdin, |path| Source::Path(path))
}

fn tell_skipped(source: Source, skipped: usize) {
    if skipped > 0 {
        let sentences = if skipped == 1 { "sentence" } else { "sentences" };
        terminal::tell(source.blame(Error::input(format!("skipped {skipped} invalid {sentences}"))));
    }
}

/// Reads a treebank, and says what was skipped.
pub fn treebank(source: Source, options: &Options) -> Result<Treebank> {
    Treebank::load(source, options).inspect(|treebank| tell_skipped(source, treebank.skipped()))
}

/// Reads a corpus, and says what was skipped.
pub fn corpus(source: Source, options: &Options) -> Result<Corpus> {
    Corpus::load(source, options).inspect(|corpus| tell_skipped(source, corpus.skipped()))
}

/// The treebanks that an argument names, each with its `weight`, and each of which must pass `check`.
pub fn treebanks(
    arguments: &ArgMatches,
    name: &str,
    options: &Options,
    check: fn(&Treebank) -> Result<()>,
) -> Result<Treebank> {
    let paths: Vec<_> = arguments.get_many::<PathBuf>(name).into_iter().flatten().collect();
    let weights: Vec<_> = arguments
        .try_get_one::<String>(WEIGHT.name)
        .ok()
        .flatten()
        .map_or(WEIGHT.default, String::as_str)
        .split(',')
        .collect();
    if weights.len() != paths.len() && weights != [WEIGHT.default] {
        return Err(Error::usage(format!(
            "--weight needs one number for each of the {} treebanks, with commas between",
            paths.len()
        )));
    }
    let mut all = Treebank::default();
    for (path, weight) in paths.into_iter().zip(weights.iter().cycle()) {
        let part = treebank(source(Some(path)), &options.clone().with(WEIGHT.name, weight)?)?;
        check(&part).map_err(|error| source(Some(path)).blame(error))?;
        all.append(part);
    }
    Ok(all)
}

pub fn model() -> Arg {
    path("model", "A trained model or a written grammar. By default, the built-in English model")
        .short('m')
        .long("model")
        .value_name("MODEL")
}

pub fn written_model() -> Arg {
    model().help("A written grammar").value_name("GRAMMAR").required(true)
}

pub fn output(what: &'static str, help: &'static str) -> Arg {
    path("output", help).short('o').long("output").value_name(what)
}

/// The file that a flag names for writing, if it can be written and is none of `inputs`.
pub fn target<'a>(
    arguments: &'a ArgMatches,
    flag: &str,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<Option<&'a Path>> {
    let Some(target) = arguments.get_one::<PathBuf>(flag) else { return Ok(None) };
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if (target.is_file() || !target.exists()) && inputs.into_iter().any(|input| real(input.as_ref()) == real(target)) {
        let cause = format!("writing here would overwrite a file that this command uses; give --{flag} another name");
        return Err(Error::usage(cause).in_file(target.display()));
    }
    check_writable(target).map(|()| Some(&**target))
}

pub fn grammar(arguments: &ArgMatches, options: &Options) -> Result<Arc<Grammar>> {
    match arguments.get_one::<PathBuf>("model") {
        Some(path) => Grammar::load(Source::Path(path), options).map(Arc::new),
        None => Grammar::builtin("english"),
    }
}
