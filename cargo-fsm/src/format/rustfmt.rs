//! Runs rustfmt on many pieces at once, since starting it costs more than its work.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::comments::wording;
use super::piece::Piece;
use crate::source::SourceFile;

const BEGIN: &str = "__fsm_piece_begins;";
const END: &str = "__fsm_piece_ends;";
const UNLIMITED: &str = ",max_width=100000,use_small_heuristics=Max";

/// What decides how rustfmt formats a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setup {
    /// The nearest folder with a `rustfmt.toml`, or else the root.
    folder: PathBuf,
    edition: String,
}

/// The options of `rustfmt.toml` that apply to a machine's own lines.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub max_width: usize,
    pub tab_spaces: usize,
    pub hard_tabs: bool,
    pub is_disabled: bool,
}

/// The pieces that rustfmt has formatted, and those that are still wanted.
#[derive(Debug, Default)]
pub struct Pieces {
    /// An error is rustfmt's complaint.
    known: HashMap<Piece, Result<String, String>>,
    wanted: HashSet<Piece>,
}

impl Setup {
    pub fn of(file: &SourceFile) -> Result<Self> {
        let path = file.path.canonicalize().or_else(|_| std::path::absolute(&file.path))?;
        let has_options = |folder: &&Path| {
            ["rustfmt.toml", ".rustfmt.toml"].iter().any(|name| folder.join(name).is_file())
        };
        let folder = path.ancestors().find(has_options).or(path.ancestors().last());
        Ok(Self { folder: folder.unwrap_or(&path).to_owned(), edition: file.edition.clone() })
    }

    pub fn style(&self) -> Result<Style> {
        let file = self.folder.join("machine.rs");
        let options = match self.run(&["--print-config", "current", &file.to_string_lossy()], "")? {
            Ok(options) => options,
            Err(complaint) => bail!("rustfmt cannot read its options: {complaint}"),
        };
        let option = |name: &str| {
            let value =
                options.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "));
            value.with_context(|| format!("rustfmt has no option `{name}`"))
        };
        Ok(Style {
            max_width: option("max_width")?.parse()?,
            tab_spaces: option("tab_spaces")?.parse::<usize>()?.max(1),
            hard_tabs: option("hard_tabs")?.parse()?,
            is_disabled: option("disable_all_formatting")?.parse()?,
        })
    }

    /// Formats Rust, or gives rustfmt's complaint. `options` are as for its `--config`.
    pub fn format(&self, code: &str, options: &str) -> Result<Result<String, String>> {
        let folder = self.folder.to_string_lossy();
        let mut arguments = vec!["--edition", &self.edition, "--color=never"];
        if self.folder.parent().is_some() {
            arguments.extend(["--config-path", &folder]);
        }
        if !options.is_empty() {
            arguments.extend(["--config", options]);
        }
        self.run(&arguments, code)
    }

    fn run(&self, arguments: &[&str], input: &str) -> Result<Result<String, String>> {
        let mut rustfmt = Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
        rustfmt.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            rustfmt.spawn().context("cannot run rustfmt; try `rustup component add rustfmt`")?;
        // rustfmt reads all its input before it writes. If it ends early, its status says why.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        // Where it leaves a line as it was, it may complain of that line and still give all the text.
        let is_whole = complaint.contains("error[internal]") && !output.stdout.is_empty();
        Ok(match output.status.success() || is_whole {
            true => Ok(String::from_utf8(output.stdout)?),
            false => Err(complaint.trim().to_owned()),
        })
    }
}

impl Pieces {
    /// A formatted piece. Until [`fetch`](Self::fetch) has been called for it, it is as written.
    pub fn get(&mut self, piece: Piece) -> Result<String, String> {
        self.known.get(&piece).cloned().unwrap_or_else(|| {
            let as_written = piece.as_written();
            if !piece.is_word() {
                self.wanted.insert(piece);
            }
            Ok(as_written)
        })
    }

    /// Formats the pieces that were asked for, and says whether there were any.
    pub fn fetch(&mut self, setup: &Setup) -> Result<bool> {
        let has_work = !self.wanted.is_empty();
        let (unlimited, limited): (Vec<_>, Vec<_>) =
            self.wanted.drain().partition(|piece| piece.is_unlimited);
        self.fetch_batch(setup, &unlimited)?;
        self.fetch_batch(setup, &limited)?;
        Ok(has_work)
    }

    fn fetch_batch(&mut self, setup: &Setup, batch: &[Piece]) -> Result<()> {
        let Some(first) = batch.first() else {
            return Ok(());
        };
        let mut code = String::new();
        for piece in batch {
            let level = piece.statement_level();
            let (open, close) = ("{".repeat(level), "}".repeat(level));
            code += &format!("fn f() {open}\n{BEGIN}\n{}\n{END}\n{close}\n", piece.wrap());
        }
        let width = if first.is_unlimited { UNLIMITED } else { "" };
        let formatted = setup.format(&code, &format!("newline_style=Unix{width}"))?;
        match formatted.as_ref().map(|code| code.split(BEGIN).skip(1).collect::<Vec<_>>()) {
            Ok(statements) if statements.len() == batch.len() => {
                for (piece, statement) in batch.iter().zip(statements) {
                    let text = statement.rsplit_once(END).and_then(|(text, _)| piece.unwrap(text));
                    // There are places where rustfmt drops a comment.
                    let text = text.filter(|text| wording(text) == wording(&piece.text));
                    self.known
                        .insert(piece.clone(), Ok(text.unwrap_or_else(|| piece.as_written())));
                }
            }
            // Halving finds the pieces that are to blame.
            _ if batch.len() > 1 => {
                let (front, back) = batch.split_at(batch.len() / 2);
                self.fetch_batch(setup, front)?;
                self.fetch_batch(setup, back)?;
            }
            _ => _ = self.known.insert(first.clone(), formatted.map(|_| first.as_written())),
        }
        Ok(())
    }
}
