//! `cargo fsm view`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use cargo_fsm::source::Workspace;
use cargo_fsm::view::Server;

#[derive(clap::Args)]
pub struct Arguments {
    /// The recording to replay, instead of the last that `cargo fsm record` wrote
    recording: Option<PathBuf>,
    /// The port to listen on, instead of any free one
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let workspace = match Workspace::around(Path::new(".")) {
        Ok(workspace) => Some(workspace),
        // A recording holds its machines' tables, so it can be seen anywhere.
        Err(error) if arguments.recording.is_some() => {
            eprintln!("warning: the page will show no source: {error:#}");
            None
        }
        Err(error) => return Err(error),
    };
    let server = Server::new(workspace, arguments.recording, arguments.port.unwrap_or(0))?;
    writeln!(io::stdout(), "{}", server.address()?)?;
    eprintln!("Open this address in a browser. Ctrl-C ends the server.");
    server.run();
    Ok(ExitCode::SUCCESS)
}
