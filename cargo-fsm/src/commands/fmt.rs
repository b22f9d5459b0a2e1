//! `cargo fsm fmt`

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cargo_fsm::format::{format, rustfmt};
use cargo_fsm::source::{SourceFile, Workspace};
use similar::TextDiff;

#[derive(clap::Args)]
pub struct Arguments {
    /// Changes nothing, but prints the differences and fails if there are any
    #[arg(long)]
    check: bool,
    /// Reads a file's text from standard input, and prints it formatted; a FILE says where it lies
    #[arg(long)]
    stdin: bool,
    /// Runs rustfmt on the rest of each file too, as an editor's format command must
    #[arg(long)]
    rustfmt: bool,
    /// The files to format, instead of the whole workspace
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (originals, workspace) = read(&arguments)?;
    let mut files = originals.clone();
    if arguments.rustfmt {
        for file in &mut files {
            file.text = rustfmt(file).with_context(|| file.path.display().to_string())?;
        }
    }
    let mut has_failed = false;
    for (file, formatted) in originals.iter().zip(format(&files)?) {
        let name = workspace.as_ref().map_or(&*file.path, |known| known.relative(&file.path));
        let name = name.display().to_string();
        for mistake in &formatted.mistakes {
            eprintln!("error: {name}:{mistake}");
            has_failed = true;
        }
        let differs = formatted.text != file.text;
        if arguments.check && differs {
            let diff = TextDiff::from_lines(&file.text, &formatted.text);
            write!(io::stdout(), "{}", diff.unified_diff().header(&name, &name))?;
            has_failed = true;
        } else if arguments.stdin && !arguments.check {
            io::stdout().write_all(formatted.text.as_bytes())?;
        } else if differs && let Err(error) = replace(file, &formatted.text) {
            eprintln!("error: cannot write {name}: {error}");
            has_failed = true;
        }
    }
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// The files, and their workspace if they are all of it.
fn read(arguments: &Arguments) -> Result<(Vec<SourceFile>, Option<Workspace>)> {
    if arguments.files.is_empty() && !arguments.stdin {
        let workspace = Workspace::around(Path::new("."))?;
        return Ok((workspace.files(), Some(workspace)));
    }
    let mut workspaces = HashMap::new();
    let mut workspace_of = |file: &Path| {
        let file = std::path::absolute(file).ok()?;
        let package = file.ancestors().find(|folder| folder.join("Cargo.toml").is_file())?;
        workspaces
            .entry(package.to_owned())
            .or_insert_with(|| Workspace::around(package).ok())
            .clone()
    };
    if arguments.stdin {
        ensure!(arguments.files.len() <= 1, "standard input holds one file, but several are named");
        let path = arguments.files.first().cloned().unwrap_or("<stdin>".into());
        let text = io::read_to_string(io::stdin()).context("cannot read standard input")?;
        let workspace = workspace_of(&path);
        return Ok((vec![SourceFile::new(path, text, workspace.as_ref())], None));
    }
    let read = |path: &PathBuf| SourceFile::read(path, workspace_of(path).as_ref());
    Ok((arguments.files.iter().map(read).collect::<Result<_>>()?, None))
}

/// Replaces a file whole or not at all. A link stays a link, and the permissions stay.
fn replace(file: &SourceFile, text: &str) -> Result<()> {
    let path = file.path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    ensure!(!permissions.readonly(), "it is read-only");
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(permissions)?;
    new.as_file().sync_all()?;
    let now = fs::read_to_string(&path)?;
    ensure!(now == file.text || now == text, "it was changed while it was being formatted");
    new.persist(path)?;
    Ok(())
}
