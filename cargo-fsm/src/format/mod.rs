//! Formats the machines in Rust files.
//!
//! A machine is read into lists of lines, in which each piece of Rust is only a range of bytes.
//! Printing asks for those pieces at the places where they come to stand. rustfmt then formats
//! all that were asked for, and printing is repeated until it asks for nothing new.

mod columns;
mod comments;
mod grammar;
mod lists;
mod piece;
mod print;
mod rows;
mod rustfmt;
mod tree;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use anyhow::{Result, anyhow};

use self::comments::{Comments, wording};
use self::lists::Reader;
use self::print::Printer;
use self::rustfmt::{Pieces, Setup, Style};
use self::tree::List;
use crate::machine;
use crate::source::{self, Invocation, Mistake, SourceFile, inside, tokenize, with_tokens};

const MAX_PASSES: usize = 5;

/// A file with its machines formatted.
#[derive(Clone, Debug, Default)]
pub struct Formatted {
    /// The whole file.
    pub text: String,
    /// What is wrong with the machines that were left as they are.
    pub mistakes: Vec<Mistake>,
}

/// Formats every machine in these files, each with the `rustfmt.toml` above it.
///
/// This fails only if rustfmt cannot be run.
pub fn format(files: &[SourceFile]) -> Result<Vec<Formatted>> {
    Formatter::default().format(files)
}

/// Remembers what rustfmt has answered, since starting it takes far longer than all the rest.
#[derive(Debug, Default)]
pub struct Formatter {
    answers: HashMap<Setup, (Style, Pieces)>,
}

impl Formatter {
    /// As [`format()`].
    pub fn format(&mut self, files: &[SourceFile]) -> Result<Vec<Formatted>> {
        let mut results = self.format_once(files)?;
        // rustfmt is not always stable by itself, above all where it moves a comment.
        let mut changed: Vec<_> =
            files.iter().zip(&mut results).filter(|(file, new)| file.text != new.text).collect();
        for _ in 1..MAX_PASSES {
            let again = changed
                .iter()
                .map(|(file, new)| SourceFile { text: new.text.clone(), ..(*file).clone() });
            let mut newer = self.format_once(&again.collect::<Vec<_>>())?.into_iter();
            changed.retain_mut(|(_, new)| {
                newer
                    .next()
                    .is_some_and(|newer| std::mem::replace(&mut new.text, newer.text) != new.text)
            });
        }
        Ok(results)
    }

    fn format_once(&mut self, files: &[SourceFile]) -> Result<Vec<Formatted>> {
        with_tokens(|| {
            let mut jobs: Vec<_> = files.iter().map(|file| Job::new(&file.text)).collect();
            let mut batches: HashMap<Setup, Vec<&mut Job>> = HashMap::new();
            for (job, file) in
                jobs.iter_mut().zip(files).filter(|(job, _)| !job.machines.is_empty())
            {
                batches.entry(Setup::of(file)?).or_default().push(job);
            }
            for (setup, mut batch) in batches {
                let (style, pieces) = match self.answers.entry(setup.clone()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(place) => place.insert((setup.style()?, Pieces::default())),
                };
                let mut has_news = !style.is_disabled;
                while has_news {
                    batch.iter_mut().for_each(|job| job.print(*style, pieces));
                    has_news = pieces.fetch(&setup)?;
                }
            }
            Ok(jobs.into_iter().map(Job::finish).collect())
        })
    }
}

/// Formats all that is outside the machines of a file, with rustfmt.
pub fn rustfmt(file: &SourceFile) -> Result<String> {
    Setup::of(file)?.format(&file.text, "")?.map_err(|complaint| anyhow!("rustfmt: {complaint}"))
}

/// The work on one file.
struct Job<'a> {
    text: &'a str,
    machines: Vec<Machine>,
    mistakes: Vec<Mistake>,
}

/// A machine without mistakes.
struct Machine {
    invocation: Invocation,
    comments: Comments,
    list: List,
    /// Its new text with the macro's brackets, once it is printed.
    printed: Option<Result<String, Mistake>>,
}

impl<'a> Job<'a> {
    fn new(text: &'a str) -> Self {
        let mut job = Self { text, machines: Vec::new(), mistakes: Vec::new() };
        let invocations = source::invocations(text).unwrap_or_else(|mistake| {
            job.mistakes.push(mistake);
            Vec::new()
        });
        for invocation in invocations.into_iter().filter(|invocation| !invocation.is_skipped) {
            let is_template = invocation.is_template;
            match Machine::read(text, invocation) {
                Ok(machine) => job.machines.push(machine),
                Err(_) if is_template => {}
                Err(mistakes) => job.mistakes.extend(mistakes),
            }
        }
        job
    }

    fn print(&mut self, style: Style, pieces: &mut Pieces) {
        for Machine { invocation, comments, list, printed } in &mut self.machines {
            let mut printer = Printer { text: self.text, comments, style, pieces, refusal: None };
            let text = printer.invocation(list, invocation.name.byte_range().start);
            *printed = Some(printer.refusal.map_or(Ok(text), |(byte, complaint)| {
                let reason = complaint.lines().next().unwrap_or("").trim_start_matches("error: ");
                Err(mistake_at(self.text, byte, format!("rustfmt cannot read this code: {reason}")))
            }));
        }
    }

    fn finish(mut self) -> Formatted {
        let (mut text, mut end) = (String::new(), 0);
        for machine in self.machines {
            let bytes = machine.invocation.group.span().byte_range();
            let old = &self.text[bytes.clone()];
            match machine.printed.map(|printed| verified(printed?, old, &machine.invocation)) {
                Some(Ok(new)) => {
                    text += &self.text[end..bytes.start];
                    text += &new.replace('\n', line_break(self.text, &bytes));
                    end = bytes.end;
                }
                Some(Err(mistake)) if !machine.invocation.is_template => {
                    self.mistakes.push(mistake)
                }
                _ => {}
            }
        }
        self.mistakes.sort_by_key(|mistake| (mistake.line, mistake.column));
        Formatted { text: text + &self.text[end..], mistakes: self.mistakes }
    }
}

impl Machine {
    fn read(text: &str, invocation: Invocation) -> Result<Self, Vec<Mistake>> {
        machine::validate(&invocation)?;
        let comments = Comments::find(text, inside(&invocation.group), invocation.group.stream());
        let list = Reader { text, comments: &comments }.invocation(&invocation.group);
        Ok(Self {
            list: list.map_err(|error| vec![error.into()])?,
            invocation,
            comments,
            printed: None,
        })
    }
}

/// The new text, if it is still a machine with the same comments.
fn verified(new: String, old: &str, invocation: &Invocation) -> Result<String, Mistake> {
    let is_machine = || {
        let group = tokenize(&new).ok().and_then(|tokens| syn::parse2(tokens).ok());
        group.is_some_and(|group| machine::validate(&Invocation { group, ..*invocation }).is_ok())
    };
    if new == old || is_machine() && wording(&new) == wording(old) {
        return Ok(new);
    }
    Err(Mistake::at(
        invocation.name,
        "formatting would damage this machine, which is a bug in cargo-fsm",
    ))
}

/// The line break that a machine uses, or else its file.
fn line_break(text: &str, machine: &Range<usize>) -> &'static str {
    let first = text[machine.clone()].split_once('\n').or_else(|| text.split_once('\n'));
    if first.is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

fn mistake_at(text: &str, byte: usize, message: String) -> Mistake {
    let before = &text[..byte];
    let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
    Mistake { line: before.matches('\n').count() + 1, column, message }
}
