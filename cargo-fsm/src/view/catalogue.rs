//! The machines that the page can show: those of the source, and those that only a recording has.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::sources::{File, Sources};
use crate::machine::Machine;
use crate::recording::{Agent, InnerMachines, Recording};
use crate::source::Mistake;
use crate::table::Table;

pub struct Catalogue<'a> {
    pub entries: Vec<Entry<'a>>,
    recording: Option<&'a Recording>,
    /// Those of the agent that is being replayed.
    inner_of_agent: InnerMachines,
}

pub struct Entry<'a> {
    /// It stays the same while the machine is edited.
    pub id: String,
    pub table: &'a Table,
    pub source: Option<(&'a File, &'a Machine)>,
    /// The machines of the recording that have the same states and rows.
    pub recorded: Vec<usize>,
}

impl Entry<'_> {
    pub fn first_line(&self) -> usize {
        self.source.map_or(self.table.first_line(), |(_, machine)| *machine.lines.start())
    }

    /// The machine's mistakes, and those of its file that belong to no machine.
    pub fn mistakes(&self) -> impl Iterator<Item = &Mistake> {
        let source = self.source.iter();
        source.flat_map(|(file, machine)| file.machines.mistakes.iter().chain(&machine.mistakes))
    }
}

impl<'a> Catalogue<'a> {
    pub fn new(sources: &'a Sources, recording: Option<&'a Recording>) -> Self {
        let mut entries = Vec::new();
        let mut counts = HashMap::new();
        let mut id = |name: String| match counts
            .entry(name.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            1 => name,
            count => format!("{name}:{count}"),
        };
        for (name, file) in &sources.files {
            for machine in &file.machines.found {
                let (id, table) = (id(format!("{name}:{}", machine.table.name)), &machine.table);
                entries.push(Entry {
                    id,
                    table,
                    source: Some((file, machine)),
                    recorded: Vec::new(),
                });
            }
        }
        for (position, recorded) in recording.iter().flat_map(|all| &all.machines).enumerate() {
            let table = &recorded.table;
            let same = entries.iter_mut().filter(|entry| entry.table.is_same_machine(table));
            match same.min_by_key(|entry| entry.table.distance(table)) {
                Some(entry) => entry.recorded.push(position),
                None => {
                    let id = id(format!("recorded:{}:{}", table.file, table.name));
                    entries.push(Entry { id, table, source: None, recorded: vec![position] });
                }
            }
        }
        Self { entries, recording, inner_of_agent: InnerMachines::new() }
    }

    /// Prefers the inner machines that this agent had.
    pub fn for_agent(self, agent: Option<&Agent>) -> Self {
        let inner = self.recording.zip(agent).map(|(recording, agent)| recording.inner_of(agent));
        Self { inner_of_agent: inner.unwrap_or_default(), ..self }
    }

    pub fn get(&self, id: &str) -> Result<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.id == id).context("This machine is no longer there.")
    }

    /// The machine inside a state: the one that was recorded there, or else the nearest of its name.
    pub fn inner(&self, outer: &Table, state: usize) -> Option<&Entry<'a>> {
        let name = outer.states.get(state)?.inner_name()?;
        let machines = self.recording.iter().flat_map(|recording| &recording.machines).enumerate();
        let same = machines.filter(|(_, recorded)| recorded.table.is_same_machine(outer));
        let places: Vec<_> = same.map(|(machine, _)| (machine, state)).collect();
        let seen = [Some(&self.inner_of_agent), self.recording.map(|recording| &recording.inner)];
        let mut seen = seen.into_iter().flatten();
        if let Some(inner) = seen.find_map(|known| places.iter().find_map(|place| known.get(place)))
        {
            return self.entries.iter().find(|entry| entry.recorded.contains(inner));
        }
        let named =
            self.entries.iter().filter(|entry| entry.table.name == name && entry.table != outer);
        named.min_by_key(|entry| (entry.source.is_none(), entry.table.distance(outer)))
    }

    /// The key of each row, and of those of the inner machines, with whether it ever fired.
    pub fn coverage(&self, entry: &Entry, prefix: &str, rows: &mut Vec<(String, bool)>) {
        const MAX_ROWS: usize = 100_000;
        const MAX_PREFIX: usize = 40;

        let Some(recording) = self.recording else { return };
        for row in 0..entry.table.rows.len() {
            let has_fired =
                entry.recorded.iter().any(|&machine| recording.machines[machine].fired[row]);
            rows.push((format!("{prefix}{row}"), has_fired));
        }
        for state in 0..entry.table.states.len() {
            if rows.len() < MAX_ROWS
                && prefix.len() < MAX_PREFIX
                && let Some(inner) = self.inner(entry.table, state)
            {
                self.coverage(inner, &format!("{prefix}{state}."), rows);
            }
        }
    }
}
