//! `treewright manual`

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use clap_mangen::Man;
use treewright::Result;

use crate::terminal;

pub fn command() -> Command {
    Command::new("manual").about("Write the man page")
}

pub fn run(_: &ArgMatches) -> Result<ExitCode> {
    let mut program = crate::program().disable_help_subcommand(true);
    program.build();
    terminal::print(|out| {
        let page = Man::new(program.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        for command in
            program.get_subcommands().flat_map(|command| [command].into_iter().chain(command.get_subcommands()))
        {
            let (page, mut sections) = (Man::new(command.clone()), Vec::new());
            page.render_synopsis_section(&mut sections)?;
            page.render_options_section(&mut sections)?;
            let name = command.get_bin_name().unwrap_or_default().trim_start_matches("treewright ");
            writeln!(out, ".SH {}\n{}.", name.to_uppercase(), command.get_about().unwrap_or_default())?;
            write!(out, "{}", String::from_utf8_lossy(&sections).replace(".SH ", ".SS "))?;
        }
        Ok(writeln!(out, ".SH \"EXIT STATUS\"\n0 when done, 1 for bad input or failure, 2 for bad usage.")?)
    })
}
