//! Descriptions of the grader, for editors, shells and `man`.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Arguments, Exit, console};
use crate::error::{Error, Fault, Result};
use crate::{report, suite};

pub fn schema() -> Result<Exit> {
    print(report::json(&suite::json_schema()).as_bytes())
}

pub fn completions(shell: Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "grader", &mut script);
    print(&script)
}

/// One page, with a section for each command.
pub fn manual_page() -> Result<Exit> {
    let mut command = Arguments::command().disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let mut write = || {
        let whole = Man::new(command.clone());
        whole.render_title(&mut page)?;
        whole.render_name_section(&mut page)?;
        whole.render_synopsis_section(&mut page)?;
        for part in command.get_subcommands() {
            let mut options = Vec::new();
            Man::new(part.clone()).render_options_section(&mut options)?;
            let (name, about) = (part.get_name().to_uppercase(), part.get_about());
            let heading = format!(".SH \"GRADER {name}\"\n{}.", about.unwrap_or_default());
            let options = String::from_utf8_lossy(&options);
            page.extend(options.replacen(".SH OPTIONS", &heading, 1).bytes());
        }
        std::io::Result::Ok(())
    };
    write().map_err(|error| Error::wrap(Fault::Grader, error))?;
    print(&page)
}

fn print(bytes: &[u8]) -> Result<Exit> {
    console::print_rendered(&String::from_utf8_lossy(bytes)).map(|()| Exit::Success)
}
