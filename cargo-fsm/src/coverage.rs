//! Finds the rows of a workspace that never fired in a recording.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::machine::{Checks, Machines};
use crate::recording::{Recorded, Recording};
use crate::source::{Mistake, SourceFile, Workspace};
use crate::table::Table;

/// Which rows fired.
#[derive(Debug, Default)]
pub struct Coverage {
    /// Each machine, in the order of the files.
    pub machines: Vec<Covered>,
    /// The mistakes in the machines that are left out, each with its file.
    pub mistakes: Vec<(String, Mistake)>,
}

/// The rows of one machine. A row with several sources counts once for each.
#[derive(Debug)]
pub struct Covered {
    /// The machine's name.
    pub name: String,
    /// Its file.
    pub file: String,
    /// How many rows it has.
    pub rows: usize,
    /// The line and the text of each row that never fired.
    pub missed: Vec<(usize, String)>,
}

impl Coverage {
    /// Compares the machines of these files with a recording.
    pub fn of(workspace: &Workspace, files: &[SourceFile], recording: &Recording) -> Self {
        let mut coverage = Self::default();
        for file in files {
            let name = workspace.relative(&file.path).display().to_string();
            let machines = Machines::read(&name, &file.text, Checks::Skip);
            coverage
                .mistakes
                .extend(machines.all_mistakes().map(|mistake| (name.clone(), mistake.clone())));
            let tables: Vec<_> = machines.found.iter().map(|machine| &machine.table).collect();
            let mut builds = vec![Vec::new(); tables.len()];
            let mut made_by_macros = BTreeMap::<_, Vec<_>>::new();
            let is_here =
                |recorded: &&Recorded| same_file(&workspace.root, &recorded.table, &file.path);
            for recorded in recording.machines.iter().filter(is_here) {
                let (table, line) = (&recorded.table, recorded.table.first_line());
                let declared = machines.found.iter().position(|machine| {
                    machine.table.name == table.name && machine.lines.contains(&line)
                });
                match declared {
                    Some(position) => builds[position].push(recorded),
                    None if is_code(&file.text, line) => {
                        made_by_macros.entry(&table.name).or_default().push(recorded)
                    }
                    None => {}
                }
            }
            let made = made_by_macros.into_values().map(|builds| (&builds[0].table, builds));
            let all = tables.into_iter().zip(builds).chain(made);
            coverage.machines.extend(all.map(|(table, builds)| Covered::of(&name, table, &builds)));
        }
        coverage
    }

    /// How many rows fired, and how many there are.
    pub fn totals(&self) -> (usize, usize) {
        let rows: usize = self.machines.iter().map(|machine| machine.rows).sum();
        (rows - self.machines.iter().map(|machine| machine.missed.len()).sum::<usize>(), rows)
    }
}

impl Covered {
    /// A machine that ran has the rows that it was built with, which `#[cfg]` may have chosen.
    fn of(file: &str, table: &Table, builds: &[&Recorded]) -> Self {
        let mut rows = BTreeMap::new();
        let mut add = |table: &Table, fired: &[bool]| {
            let mut seen = HashSet::new();
            for (position, row) in table.rows.iter().enumerate() {
                let source = row.source.map_or("_", |source| &table.states[source].name);
                let text = if row.is_else {
                    format!("{} (from {source})", row.brief())
                } else {
                    row.brief()
                };
                let twin = (0..).find(|&twin| seen.insert((row.line, text.clone(), twin)));
                *rows.entry((row.line, text, twin)).or_insert(false) |=
                    fired.get(position) == Some(&true);
            }
        };
        if builds.is_empty() {
            add(table, &[]);
        }
        builds.iter().for_each(|build| add(&build.table, &build.fired));
        let missed = rows.iter().filter(|(_, has_fired)| !**has_fired);
        let missed = missed.map(|((line, text, _), _)| (*line, text.clone())).collect();
        Self { name: table.name.clone(), file: file.to_owned(), rows: rows.len(), missed }
    }
}

fn same_file(root: &Path, table: &Table, file: &Path) -> bool {
    Path::new(&table.file).file_name() == file.file_name()
        && root.join(&table.file).canonicalize().is_ok_and(|path| path == file)
}

/// The machines of doc tests name the lines of a comment.
fn is_code(text: &str, line: usize) -> bool {
    let line = line.checked_sub(1).and_then(|line| text.lines().nth(line));
    line.is_some_and(|line| !line.trim_start().starts_with("//") && !line.trim().is_empty())
}
