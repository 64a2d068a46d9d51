//! Messages, progress bars and standard output.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use treewright::settings::JSON;
use treewright::{Grammar, Notice, Options, Report, Result, Source};

const STEPS: u64 = 1000;

/// Writes a line to standard error, if that is still open.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes a command's result to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<ExitCode> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// Writes a grammar to its file, or to standard output.
pub fn deliver(grammar: &Grammar, path: Option<&Path>) -> Result<ExitCode> {
    print(|out| path.map_or_else(|| Ok(out.write_all(&grammar.to_bytes())?), |path| grammar.save(path)))
}

/// Writes a score as JSON or, by default, as tables.
pub fn print_report(Report { figures, text, .. }: &Report, options: &Options) -> Result<ExitCode> {
    print(|out| Ok(if options.get(&JSON) { writeln!(out, "{figures}") } else { write!(out, "{text}") }?))
}

/// Writes an object as JSON or, by default, a field a line.
pub fn print_object(object: &Value, options: &Options) -> Result<ExitCode> {
    print(|out| Ok(if options.get(&JSON) { writeln!(out, "{object}") } else { write_fields(out, object) }?))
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

/// Options for one long call, which then shows a bar and can be cancelled with Ctrl-C.
pub fn watching(doing: &'static str, mut options: Options) -> Options {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    // Without the handler Ctrl-C still stops the program, only less tidily.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed));
    let bar = bar(doing);
    options.progress = Some(Arc::new(move |done| {
        show(&bar, done);
        !INTERRUPTED.load(Relaxed)
    }));
    options
}

/// Runs a command that answers sentence after sentence. It fails, in the end, if any was refused.
pub fn stream(
    source: Source,
    mut options: Options,
    run: impl FnOnce(&Options, &mut dyn Write, &mut dyn FnMut(Notice)) -> Result<()>,
) -> Result<ExitCode> {
    // A bar needs a known length, and a terminal that the answers are not going to.
    let wanted = matches!(source, Source::Path(_)) && !io::stdout().is_terminal();
    let bar = if wanted { bar("Parsing") } else { ProgressBar::hidden() };
    if !bar.is_hidden() {
        let bar = bar.clone();
        options.progress = Some(Arc::new(move |done| {
            show(&bar, done);
            true
        }));
    }
    let mut status = ExitCode::SUCCESS;
    run(&options, &mut io::stdout().lock(), &mut |notice| {
        if matches!(notice, Notice::Refused(_)) {
            status = ExitCode::FAILURE;
        }
        let (Notice::Refused(message) | Notice::Marked(message)) = notice;
        bar.suspend(|| tell(message));
    })?;
    Ok(status)
}

/// A bar that shows only when standard error is a terminal, and clears itself.
fn bar(doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}").expect("the template is valid");
    ProgressBar::new(STEPS).with_style(style).with_message(doing)
}

fn show(bar: &ProgressBar, done: f64) {
    bar.set_position((done * STEPS as f64) as u64);
}
