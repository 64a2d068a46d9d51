//! Turns the library's option tables into flags, and the flags back into options.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use treewright::settings::{self, INPUT, THREADS, WEIGHT};
use treewright::{Options, Result, Setting, Values};

/// The help of `--input` for the commands that read plain sentences.
pub const PLAIN_INPUT: (Setting, &str) = (INPUT, "What the sentences are. By default tokens between spaces.");

/// A flag for each option of these tables, and those that every command takes.
pub fn of(tables: &[&'static [Setting]]) -> impl Iterator<Item = Arg> {
    tables.iter().copied().flatten().map(flag).chain(under("Common options", &[settings::WORK, settings::TEXT]))
}

/// A flag for each option of these tables, under a heading of the help.
pub fn under(heading: &'static str, tables: &[&'static [Setting]]) -> Vec<Arg> {
    tables.iter().copied().flatten().map(|setting| flag(setting).help_heading(heading)).collect()
}

/// Gives the flag of an option that several commands share the help that suits one of them.
pub fn reword(command: Command, helps: &[(Setting, &'static str)]) -> Command {
    let help = |flag: &Arg| helps.iter().find(|(setting, _)| flag.get_id() == setting.name).map(|&(_, help)| help);
    command.mut_args(|flag| match help(&flag) {
        Some(help) => flag.help(help),
        None => flag,
    })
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

/// The options that the flags give. `weight` is a list here, and is left to [`crate::files::treebanks`].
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

/// A flag that names a file.
pub fn file(name: &'static str, help: &'static str) -> Arg {
    path(name, help).long(name).value_name("FILE")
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

pub fn model_output() -> Arg {
    output("MODEL", "The model file to write").required(true)
}

pub fn grammar_output() -> Arg {
    output("GRAMMAR", "The grammar file to write. By default, standard output")
}

/// A command that only holds others.
pub fn group(name: &'static str, about: &'static str) -> Command {
    Command::new(name).about(about).subcommand_required(true).arg_required_else_help(true)
}
