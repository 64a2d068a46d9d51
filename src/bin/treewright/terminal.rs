//! Messages, progress bars and standard output.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use treewright::Result;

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

/// A bar that shows only when standard error is a terminal, and clears itself.
pub fn bar(doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}").expect("the template is valid");
    ProgressBar::new(STEPS).with_style(style).with_message(doing)
}

pub fn show(bar: &ProgressBar, done: f64) {
    bar.set_position((done * STEPS as f64) as u64);
}
