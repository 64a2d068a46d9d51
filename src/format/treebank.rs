//! Loads treebanks from files, folders and memory, and writes them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::files::{Source, write_whole};
use super::json::{self, TreeObject};
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Setting};
use crate::base::settings::{HEADS, RESTYLE, SCHEME, TO, WORD_CLASSES};
use crate::syntax::bracketing::Conventions;
use crate::syntax::classes::WordClasses;
use crate::syntax::clean::Cleaner;
use crate::syntax::heads::HeadTable;
use crate::syntax::restyle::Restyling;
use crate::syntax::schemes::Scheme;
use crate::syntax::spelling::is_space;
use crate::syntax::tasks::Task;
use crate::syntax::treebank::{Entry, Treebank};

const EXTENSIONS: &[&str] =
    &["mrg", "psd", "ptb", "penn", "tree", "trees", "parse", "prd", "fid", "conllu", "conll", "conllx"];

impl Treebank {
    /// Reads and cleans bracketed trees, or reads CoNLL-U or columns. A folder gives the sentences of its files, in order of name.
    pub fn load(source: Source, options: &Options) -> Result<Self> {
        let mut treebank = Self::default();
        for_each_file(source, |file| Self::read(file, file, options).map(|part| treebank.append(part)))?;
        Ok(treebank)
    }

    /// Reads the file or folder that an option names, if it is set.
    pub(crate) fn named_by(setting: &Setting, options: &Options) -> Result<Option<Self>> {
        options.text(setting).map(|path| Self::load(Source::Path(Path::new(path)), options)).transpose()
    }

    /// Writes the sentences in the form that the `to` option names; by default, that in which they came.
    pub fn write(&self, out: &mut dyn Write, options: &Options) -> Result<()> {
        let (conventions, restyling, table) =
            (Conventions::if_asked(options)?, Restyling::new(options)?, head_table(options)?);
        let classes = word_classes(options)?;
        if classes.is_some() && !matches!(options.text(&TO), Some("tags" | "tagged")) {
            return Err(Error::usage("word classes are written only with `to` tags or tagged"));
        }
        for entry in &self.entries {
            let has_phrases = entry.dependencies.is_none() || entry.confidence.is_some();
            let usual = if entry.chunks.is_some() {
                "chunks"
            } else if has_phrases {
                "brackets"
            } else {
                "conllu"
            };
            let form = options.text(&TO).unwrap_or(usual);
            if form == "chunks" || form == "json" && entry.chunks.is_some() {
                write_chunks(entry, form, options, out).map_err(|error| self.blame(error))?;
                continue;
            }
            let changed: Option<Entry> = match (&entry.dependencies, &conventions) {
                (_, Some(_)) if !has_phrases => return Err(Error::usage("`unlabelled` needs bracketed trees")),
                (_, Some(conventions)) if conventions.apply(&entry.tree).is_none() => continue,
                (_, Some(conventions)) => Some(conventions.like(&entry.tree, &entry.tree).to_tree().into()),
                (Some(own), None) => options.text(&RESTYLE).map(|_| restyling.apply(own).into()),
                (None, None) if options.text(&RESTYLE).is_some() => {
                    return Err(Error::usage("`restyle` needs dependencies"));
                }
                (None, None) => None,
            };
            write_entry(changed.as_ref().unwrap_or(entry), form, &table, classes.as_ref(), out)?;
        }
        Ok(())
    }

    /// Writes a file as [`write`](Self::write) would, whole or not at all.
    pub fn save(&self, path: &Path, options: &Options) -> Result<()> {
        write_whole(path, |out| self.write(out, options))
    }
}

/// The table that the `heads` option names, or else the built-in one.
pub fn head_table(options: &Options) -> Result<HeadTable> {
    let Some(file) = options.text(&HEADS).map(Path::new).map(Source::Path) else { return Ok(HeadTable::english()) };
    file.read_text(options).and_then(|text| HeadTable::parse(&text)).map_err(|error| file.blame(error))
}

/// The list that the `word-classes` option names, if it is set.
pub fn word_classes(options: &Options) -> Result<Option<WordClasses>> {
    let read = |file: Source| {
        file.read_text(options).and_then(|text| WordClasses::parse(&text)).map_err(|error| file.blame(error))
    };
    options.text(&WORD_CLASSES).map(Path::new).map(Source::Path).map(read).transpose()
}

fn write_entry(
    entry: &Entry,
    form: &str,
    table: &HeadTable,
    classes: Option<&WordClasses>,
    out: &mut dyn Write,
) -> Result<()> {
    let tagged = || entry.tagged().map(|(tag, word)| (classes.map_or(tag, |classes| classes.of(word)), word));
    let line = |token: fn((&str, &str)) -> String| tagged().map(token).collect::<Vec<_>>().join(" ");
    Ok(match (form, &entry.dependencies, entry.confidence) {
        ("tokens", ..) => writeln!(out, "{}", line(|(_, word)| without_spaces(word))),
        ("tags", ..) => writeln!(out, "{}", line(|(tag, _)| without_spaces(tag))),
        ("tagged", ..) => writeln!(out, "{}", line(|(tag, word)| without_spaces(&format!("{word}/{tag}")))),
        ("conllu", Some(own), _) => write!(out, "{own}"),
        ("conllu", None, _) => write!(out, "{}", table.dependencies(&entry.tree)?),
        ("json", Some(own), None) => write!(out, "{}", json::line(own)),
        ("json", _, confidence) => write!(out, "{}", json::line(&TreeObject::new(&entry.tree, confidence))),
        (_, Some(_), None) => {
            return Err(Error::usage("dependencies become brackets only through a trained model; name one with -m"));
        }
        _ => writeln!(out, "{}", entry.tree),
    }?)
}

fn write_chunks(entry: &Entry, form: &str, options: &Options, out: &mut dyn Write) -> Result<()> {
    let own = entry.to_chunks(Task::new(options))?;
    Ok(match options.text(&SCHEME).and_then(Scheme::named) {
        _ if own.is_empty() => Ok(()),
        _ if form == "json" => write!(out, "{}", json::line(&*own)),
        Some(scheme) => write!(out, "{}", own.in_scheme(scheme)?),
        None => write!(out, "{own}"),
    }?)
}

fn without_spaces(token: &str) -> String {
    token.replace(is_space, "_")
}

/// The cleaner that suits a file's name.
pub fn cleaner_for(file: Source, options: &Options) -> Cleaner {
    Cleaner::new(options, matches!(file, Source::Path(path) if extension(path) == "psd"))
}

/// Visits `source` itself or, if it is a folder, the treebank files in and below it.
pub fn for_each_file(source: Source, mut visit: impl FnMut(Source) -> Result<()>) -> Result<()> {
    let mut visit = |file: Source| visit(file).map_err(|error| file.blame(error));
    match source {
        Source::Path(folder) if folder.is_dir() => {
            let files = files_below(folder).map_err(|error| source.blame(error))?;
            files.iter().try_for_each(|path| visit(Source::Path(path)))
        }
        _ => visit(source),
    }
}

/// The first treebank file of a folder.
pub fn first_file(source: Source) -> Option<PathBuf> {
    let Source::Path(folder) = source else { return None };
    files_below(folder).ok()?.into_iter().next()
}

/// Every visible file, except that READMEs and the like are passed over.
fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![folder.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        // Links can lead to one folder twice, or in a circle.
        let real = fs::canonicalize(&folder)?;
        if seen.contains(&real) {
            continue;
        }
        seen.push(real);
        let mut paths = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with('.') || name.ends_with('~') {
                continue;
            }
            if path.is_dir() {
                folders.push(path);
            } else if EXTENSIONS.contains(&extension(&path).as_str()) || starts_with_tree(&path)? {
                files.push(path);
            }
        }
    }
    files.sort();
    if files.is_empty() { Err(Error::input("this folder holds no bracketed trees or CoNLL-U")) } else { Ok(files) }
}

fn starts_with_tree(path: &Path) -> Result<bool> {
    let file = Source::Path(path);
    for line in std::io::BufRead::split(file.open_text(&Options::new()).map_err(|error| file.blame(error))?, b'\n') {
        let line = line?;
        let line = line.trim_ascii();
        if !(line.is_empty() || line.starts_with(b"#") || line.starts_with(b"*x*")) {
            return Ok(line.starts_with(b"("));
        }
    }
    Ok(false)
}

/// The extension in lower case, looking through `.gz`.
fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1.to_owned()
}
