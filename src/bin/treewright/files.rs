//! Reads and writes the files that arguments name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ArgMatches;
use treewright::settings::{self, WEIGHT};
use treewright::{Corpus, Error, Grammar, Options, Result, Source, Treebank, Values, check_writable, write_whole};

use crate::terminal;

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

/// The file that `--model` names, where it is required.
pub fn model(arguments: &ArgMatches) -> Source<'_> {
    Source::Path(arguments.get_one::<PathBuf>("model").expect("it is required"))
}

/// The grammar that `--model` names, or else the built-in one.
pub fn grammar(arguments: &ArgMatches, options: &Options) -> Result<Arc<Grammar>> {
    match arguments.get_one::<PathBuf>("model") {
        Some(path) => Grammar::load(Source::Path(path), options).map(Arc::new),
        None => Grammar::builtin("english"),
    }
}

/// The file that a flag names for writing, if it can be written and no other argument names it.
/// `--output -` gives `None`, for standard output.
pub fn target<'a>(arguments: &'a ArgMatches, flag: &str) -> Result<Option<&'a Path>> {
    let Some(target) = arguments.get_one::<PathBuf>(flag) else { return Ok(None) };
    if target.as_os_str() == "-" {
        return if flag == "output" { Ok(None) } else { Err(needs_file(flag)) };
    }
    let paths = arguments.ids().filter(|&id| id != flag).filter_map(|id| arguments.try_get_many(id.as_str()).ok()?);
    let in_options = settings::all()
        .filter(|setting| matches!(setting.values, Values::Text("FILE")))
        .filter_map(|setting| arguments.try_get_one::<String>(setting.name).ok()?);
    let mut others = paths.flatten().map(PathBuf::as_path).chain(in_options.map(Path::new));
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if (target.is_file() || !target.exists()) && others.any(|other| real(other) == real(target)) {
        let cause = format!("writing here would overwrite a file that this command uses; give --{flag} another name");
        return Err(Error::usage(cause).in_file(target.display()));
    }
    check_writable(target).map(|()| Some(&**target))
}

/// The file that `--output` names, where it is required.
pub fn output(arguments: &ArgMatches) -> Result<&Path> {
    target(arguments, "output")?.ok_or_else(|| needs_file("output"))
}

fn needs_file(flag: &str) -> Error {
    Error::usage(format!("--{flag} needs the name of a file here, not `-`"))
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    write_whole(path, |out| Ok(out.write_all(text.as_bytes())?))
}
