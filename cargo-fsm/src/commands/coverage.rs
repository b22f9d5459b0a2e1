//! `cargo fsm coverage`

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cargo_fsm::coverage::Coverage;
use cargo_fsm::record::{Depth, run_cargo};
use cargo_fsm::recording::RecordingFile;
use cargo_fsm::source::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// Fails if less than this percentage of the rows fired
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<f64>,
    /// Counts only the machines in these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Arguments for `cargo test`, instead of `--workspace`
    #[arg(last = true, value_name = "TEST ARGUMENTS")]
    test: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let workspace = Workspace::around(Path::new("."))?;
    let find = |path: &PathBuf| {
        path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
    };
    let paths = arguments.paths.iter().map(find).collect::<Result<Vec<_>>>()?;
    let mut files = workspace.files();
    files.retain(|file| paths.is_empty() || paths.iter().any(|path| file.path.starts_with(path)));

    let path = workspace.default_recording().with_file_name("coverage.jsonl");
    let test = if arguments.test.is_empty() { vec!["--workspace".into()] } else { arguments.test };
    let status = run_cargo(&[vec!["test".into()], test].concat(), &path, Depth::Rows)?;
    ensure!(status.success(), "the tests failed, so their coverage is not known");
    let file = RecordingFile::open(path)?;
    if let Some(warning) = file.warning() {
        eprintln!("warning: {warning}");
    }
    let coverage = Coverage::of(&workspace, &files, &file.recording);
    for (file, mistake) in &coverage.mistakes {
        eprintln!("warning: {file}:{mistake}");
    }
    report(&coverage, &mut io::stdout().lock())?;

    if let Some(least) = arguments.fail_under {
        let (fired, rows) = coverage.totals();
        ensure!(rows > 0, "there is no row to cover");
        ensure!(
            100.0 * fired as f64 >= least * rows as f64,
            "less than {least}% of the rows fired"
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn report(coverage: &Coverage, out: &mut impl Write) -> io::Result<()> {
    for machine in &coverage.machines {
        for (line, text) in &machine.missed {
            writeln!(out, "{}:{line}: never fired: {text}", machine.file)?;
        }
    }
    let width = coverage.machines.iter().map(|machine| machine.name.len()).max().unwrap_or(0);
    writeln!(out)?;
    for machine in coverage.machines.iter().filter(|machine| machine.rows > 0) {
        let (fired, rows) = (machine.rows - machine.missed.len(), machine.rows);
        let (name, file, share) = (&machine.name, &machine.file, share(fired, rows));
        writeln!(out, "{name:width$}  {fired:>4} of {rows:<4} {share:>6}  {file}")?;
    }
    let (fired, rows) = coverage.totals();
    writeln!(out, "{fired} of {rows} rows fired ({})", share(fired, rows))
}

/// It is rounded down, so that only all rows give 100%.
fn share(fired: usize, rows: usize) -> String {
    format!("{:.1}%", (1000 * fired).checked_div(rows).unwrap_or(1000) as f64 / 10.0)
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}
