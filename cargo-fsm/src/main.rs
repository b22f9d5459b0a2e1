//! The `cargo fsm` command.

mod commands {
    pub mod coverage;
    pub mod diagram;
    pub mod fmt;
    pub mod record;
    pub mod view;
}

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Formats, draws, simulates and records the machines that `fsm!` declares.
#[derive(Parser)]
#[command(name = "cargo-fsm", bin_name = "cargo fsm", version)]
enum Command {
    /// Formats every machine of the workspace, or of the files
    Fmt(commands::fmt::Arguments),
    /// Prints a diagram of a machine, without building its crate
    Diagram(commands::diagram::Arguments),
    /// Serves a page that draws, simulates and replays the machines of the workspace
    View(commands::view::Arguments),
    /// Runs a program or its tests, and records what their machines do
    Record(commands::record::Arguments),
    /// Runs the tests, and lists the rows that never fired
    Coverage(commands::coverage::Arguments),
}

fn main() -> ExitCode {
    let result = match cargo_fsm::record::wrap_rustc() {
        Some(status) => status.map(commands::record::exit_code),
        None => run(),
    };
    result.unwrap_or_else(|error| {
        let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if kind != Some(io::ErrorKind::BrokenPipe) {
            eprintln!("error: {error:#}");
        }
        ExitCode::FAILURE
    })
}

fn run() -> anyhow::Result<ExitCode> {
    let mut words: Vec<_> = std::env::args_os().collect();
    // Cargo passes the name of its subcommand on.
    if words.get(1).is_some_and(|word| word == "fsm") {
        words.remove(1);
    }
    match Command::parse_from(words) {
        Command::Fmt(arguments) => commands::fmt::run(arguments),
        Command::Diagram(arguments) => commands::diagram::run(arguments),
        Command::View(arguments) => commands::view::run(arguments),
        Command::Record(arguments) => commands::record::run(arguments),
        Command::Coverage(arguments) => commands::coverage::run(arguments),
    }
}
