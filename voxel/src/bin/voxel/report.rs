//! What a command has to say, and printing it.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use voxel::import::LeftOut;

/// The result of a command that did its work, or as much of it as could be done.
#[derive(Default)]
pub struct Report {
    pub text: String,
    /// For standard error.
    pub warnings: Vec<String>,
    /// Whether some of the input was damaged, which makes the status 1.
    pub has_damage: bool,
}

impl Report {
    /// Warns of the chunks and regions that could not be read.
    pub fn add_unread(&mut self, left_out: &LeftOut) {
        self.warnings.extend(left_out.unread_lines().map(|line| format!("left out {line}")));
        self.has_damage |= left_out.has_damage();
    }
}

impl From<String> for Report {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

pub fn print(result: Result<Report>) -> ExitCode {
    let printed = result.and_then(|report| match writeln!(io::stdout(), "{}", report.text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(report),
    });
    let error = match printed {
        Ok(report) => {
            report.warnings.iter().for_each(|warning| complain("warning", warning));
            if !report.has_damage {
                return ExitCode::SUCCESS;
            }
            "some of the input is damaged; all the rest was used".into()
        }
        Err(error) => format!("{error:#}"),
    };
    complain("error", &error);
    ExitCode::FAILURE
}

/// Writes to standard error. Unlike `eprintln!`, it does not panic if that is a closed pipe.
pub fn complain(level: &str, message: &str) {
    // The message may quote a file, whose control codes must not reach the terminal.
    let is_code = |c: char| c.is_control() && c != '\n';
    _ = writeln!(io::stderr(), "{level}: {}", message.replace(is_code, "\u{fffd}"));
}
