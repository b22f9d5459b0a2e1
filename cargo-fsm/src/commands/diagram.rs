//! `cargo fsm diagram`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use cargo_fsm::diagram;
use cargo_fsm::machine::{Checks, Machines};
use cargo_fsm::source::SourceFile;

#[derive(clap::Args)]
pub struct Arguments {
    /// The Rust file that declares the machine
    file: PathBuf,
    /// The machine to draw, if the file has several: its name, or NAME:LINE if they share one
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// The kind of diagram
    #[arg(long, value_enum, default_value_t = Format::Svg)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    Mermaid,
    Dot,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (file, wanted) = (arguments.file.display().to_string(), arguments.machine.as_deref());
    let machines =
        Machines::read(&file, &SourceFile::read(&arguments.file, None)?.text, Checks::Skip);
    let all = &machines.found;
    let with_line =
        |position: usize| format!("{}:{}", all[position].table.name, all[position].lines.start());
    let is_wanted = |&position: &usize| {
        wanted.is_none_or(|name| name == all[position].table.name || name == with_line(position))
    };
    let chosen: Vec<_> = (0..all.len()).filter(is_wanted).collect();

    let mistakes = match chosen[..] {
        [only] => &all[only].mistakes,
        _ => &machines.mistakes,
    };
    if !mistakes.is_empty() {
        mistakes.iter().for_each(|mistake| eprintln!("error: {file}:{mistake}"));
        return Ok(ExitCode::FAILURE);
    }
    let name = |position: usize| {
        let name = &all[position].table.name;
        let is_shared = all.iter().filter(|other| other.table.name == *name).count() > 1;
        if is_shared { with_line(position) } else { name.clone() }
    };
    let names = || (0..all.len()).map(name).collect::<Vec<_>>().join(", ");
    let table = match (&chosen[..], wanted) {
        (&[only], _) => &all[only].table,
        _ if all.is_empty() => bail!("{file} has no machine"),
        ([], Some(wanted)) => bail!("{file} has no machine `{wanted}`, only {}", names()),
        _ => bail!("{file} has several machines; choose one with --machine: {}", names()),
    };
    let text = match arguments.format {
        Format::Svg => diagram::svg(table)?,
        Format::Mermaid => diagram::leak_chart(table).mermaid().to_string(),
        Format::Dot => diagram::leak_chart(table).dot().to_string(),
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
