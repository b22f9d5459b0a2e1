//! `cargo fsm record`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};

use anyhow::Result;
use cargo_fsm::record::{Depth, run_cargo};
use cargo_fsm::recording::RecordingFile;
use cargo_fsm::source::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write the recording, instead of target/fsm/recording.jsonl
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What Cargo is to do, such as `run --release` or `test`
    #[arg(value_name = "CARGO ARGUMENTS", required = true, trailing_var_arg = true)]
    cargo: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let path = match arguments.output {
        Some(path) => path,
        None => Workspace::around(Path::new("."))?.default_recording(),
    };
    let status = run_cargo(&arguments.cargo, &path, Depth::Steps)?;
    let file = RecordingFile::open(path)?;
    let (agents, path) = (&file.recording.agents, file.path.display());
    let steps: usize = agents.iter().map(|agent| agent.step_count()).sum();
    if let Some(warning) = file.warning() {
        eprintln!("warning: {warning}");
    }
    if steps > 0 {
        eprintln!(
            "Recorded {} of {}. To replay them:",
            counted(steps, "step"),
            counted(agents.iter().filter(|agent| agent.step_count() > 0).count(), "agent")
        );
        eprintln!("    cargo fsm view {path}");
    } else if status.success() {
        eprintln!("warning: no machine ran, so {path} is empty");
    }
    Ok(exit_code(status))
}

/// The code with which to end, after a program that was run for the user has ended.
pub fn exit_code(status: ExitStatus) -> ExitCode {
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}

fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
