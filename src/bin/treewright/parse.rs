//! `treewright parse`

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{ArgMatches, Command};
use indicatif::ProgressBar;
use treewright::settings::{EXACT, NORMALISE, PARSING};
use treewright::{Notice, Parser, Result, Source};

use crate::{flags, terminal};

pub fn command() -> Command {
    Command::new("parse")
        .about("Parse sentences, one a line")
        .arg(flags::path("FILE", "The sentences. By default, standard input"))
        .arg(flags::model())
        .args(flags::of(&[PARSING, EXACT, &[NORMALISE]]))
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let (mut options, source) = (flags::options(arguments)?, flags::source(arguments.get_one("FILE")));
    // A bar needs a known length, and a terminal that the trees are not going to.
    let wanted = matches!(source, Source::Path(_)) && !io::stdout().is_terminal();
    let bar = if wanted { terminal::bar("Parsing") } else { ProgressBar::hidden() };
    if !bar.is_hidden() {
        let bar = bar.clone();
        options.progress = Some(Arc::new(move |done| {
            terminal::show(&bar, done);
            true
        }));
    }
    let mut status = ExitCode::SUCCESS;
    Parser::new(flags::grammar(arguments, &options)?, &options)?.parse_stream(
        source,
        &mut io::stdout().lock(),
        |notice| {
            if matches!(notice, Notice::Refused(_)) {
                status = ExitCode::FAILURE;
            }
            let (Notice::Refused(message) | Notice::Marked(message)) = notice;
            bar.suspend(|| terminal::tell(message));
        },
    )?;
    Ok(status)
}
