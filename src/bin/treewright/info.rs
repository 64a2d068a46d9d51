//! `treewright info`

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use serde_json::Value;
use treewright::settings::{DESCRIBING, JSON, TREES};
use treewright::{Result, describe};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("info")
        .about("Check a treebank or model, and describe it")
        .arg(flags::path("FILE", "A file or folder. By default, standard input"))
        .args(flags::of(&[DESCRIBING, &[JSON], TREES]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let options = flags::options(arguments)?;
    let description = describe(flags::source(arguments.get_one("FILE")), &options)?;
    terminal::print(|out| {
        Ok(if options.get(&JSON) { writeln!(out, "{description}") } else { write_fields(out, &description) }?)
    })
}

fn write_fields(out: &mut dyn Write, object: &Value) -> io::Result<()> {
    object.as_object().into_iter().flatten().try_for_each(|(key, value)| match value {
        Value::Object(_) => write_fields(out, value),
        Value::Array(symbols) => symbols.iter().try_for_each(|symbol| write_symbol(out, symbol)),
        Value::String(text) => writeln!(out, "{key:<11} {text}"),
        _ => writeln!(out, "{key:<11} {value}"),
    })
}

/// A symbol's number of substates and, for a tag, a line of likely words for each.
fn write_symbol(out: &mut dyn Write, symbol: &Value) -> io::Result<()> {
    let text = |value: &Value| value.as_str().unwrap_or_default().replace(char::is_control, "\u{fffd}");
    let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
    writeln!(out, "{:<11} {} has {}", text(&symbol["kind"]), text(&symbol["name"]), symbol["states"])?;
    for (state, words) in items(&symbol["words"]).iter().enumerate() {
        writeln!(out, "{state:>14}  {}", items(words).iter().map(text).collect::<Vec<_>>().join(" "))?;
    }
    Ok(())
}
