//! Reads recordings. `docs/cargo-fsm.md` has their format.

mod file;
mod timeline;

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

pub use self::file::RecordingFile;
pub use self::timeline::{Band, Timeline};
use crate::step::{Call, Configuration, Effect, Explanation, Step};
use crate::table::Table;

const VERSION: u32 = 1;
const FIRST_BYTES: &[u8] = b"{\"process\":";

/// What the programs of one run did, as far as it has been read.
#[derive(Debug, Default)]
pub struct Recording {
    /// The machines, each once however many programs had it.
    pub machines: Vec<Recorded>,
    /// Those who ran them, in the order of their first steps.
    pub agents: Vec<Agent>,
    /// The inner machines of all agents. Where they differ, the latest counts.
    pub inner: InnerMachines,
    /// A program stopped recording steps, because the file had reached its limit.
    pub is_full: bool,
    /// How many lines could not be read.
    pub damaged_lines: usize,
    /// A step's effects are parsed only when it is looked at.
    text: Vec<u8>,
    /// The start of the first line that is not whole yet.
    read_to: usize,
    processes: Vec<Process>,
    /// The latest process with each id.
    running: HashMap<u32, usize>,
    machine_ids: HashMap<Table, usize>,
    configurations: Vec<Configuration>,
}

/// A machine in a [`Recording`].
#[derive(Debug)]
pub struct Recorded {
    /// Its states and rows.
    pub table: Table,
    /// For each row, whether it ever fired.
    pub fired: Vec<bool>,
}

/// From a machine and one of its states to the machine that was seen inside that state.
pub type InnerMachines = HashMap<(usize, usize), usize>;

/// One machine under one label, in one program.
#[derive(Debug)]
pub struct Agent {
    /// Its position in [`Recording::machines`].
    pub machine: usize,
    /// Its label, or else the name of its thread.
    pub name: String,
    process: usize,
    steps: Vec<StepIndex>,
}

#[derive(Clone, Copy, Debug)]
struct StepIndex {
    /// Where its line starts.
    offset: usize,
    nanoseconds: u64,
    configuration: Option<u32>,
}

/// From the numbers that one process uses to positions in the recording.
#[derive(Debug, Default)]
struct Process {
    machines: HashMap<usize, usize>,
    agents: HashMap<usize, usize>,
    configurations: HashMap<usize, u32>,
}

/// A line of the file. Its first number is the id of the process that wrote it.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line<Effects> {
    Process(u32, u32),
    Table(u32, usize, Table),
    Agent(u32, usize, usize, String),
    Configuration(u32, usize, Configuration),
    Step(u32, usize, u64, Call, Option<usize>, Effects),
    Fired(u32, usize, usize),
    Full(IgnoredAny),
}

impl Agent {
    /// How many steps it made.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }
}

impl Recording {
    /// Whether a file that starts with these bytes is a recording, or the start of one.
    pub fn can_start_with(bytes: &[u8]) -> bool {
        bytes.iter().zip(FIRST_BYTES).all(|(a, b)| a == b)
    }

    /// Reads the next bytes of a file. They need not end with a line.
    pub fn extend(&mut self, bytes: &[u8]) -> Result<()> {
        self.text.extend(bytes);
        self.read_new_lines()
    }

    fn read_new_lines(&mut self) -> Result<()> {
        ensure!(Self::can_start_with(&self.text), "it is not a recording of `cargo fsm record`");
        while let Some(length) = memchr::memchr(b'\n', &self.text[self.read_to..]) {
            let line = serde_json::from_slice(&self.text[self.read_to..][..length]);
            if let Ok(Line::Process(_, version)) = line
                && version != VERSION
            {
                bail!("it has format {version}, and this cargo-fsm reads format {VERSION}");
            }
            self.damaged_lines += usize::from(line.ok().and_then(|line| self.add(line)).is_none());
            self.read_to += length + 1;
        }
        Ok(())
    }

    /// Whether it ends in the middle of a line.
    pub fn is_cut_short(&self) -> bool {
        self.read_to < self.text.len()
    }

    /// One of an agent's steps.
    pub fn explain(&self, agent: &Agent, position: usize) -> Option<Explanation> {
        let index = agent.steps.get(position)?;
        let mut lines = serde_json::Deserializer::from_slice(&self.text[index.offset..]);
        let (call, mut effects) = match Line::<Vec<Effect>>::deserialize(&mut lines) {
            Ok(Line::Step(_, _, _, call, _, effects)) => (call, effects),
            _ => (Call::Update, vec![Effect::Omitted]),
        };
        // An inner machine hands back an event that it has no row for, and records no more.
        if let ([Effect::Event(_)], Some(_)) = (&effects[..], index.configuration) {
            effects.push(Effect::Ignored);
        }
        self.processes[agent.process].renumber(&mut effects);
        let tables = |machine: usize| Some(&self.machines.get(machine)?.table);
        let table = &self.machines[agent.machine].table;
        let before = agent.steps[..position].last().and_then(|last| self.configuration(last));
        let step = Step { call, effects: &effects, before, after: self.configuration(index) };
        let step = Explanation::of(table, step, &tables);
        Some(Explanation { time: Some(index.nanoseconds as f64 / 1e9), ..step })
    }

    /// The inner machines of one agent. Agents of a generic machine can have different ones.
    pub fn inner_of(&self, agent: &Agent) -> InnerMachines {
        let (mut known, mut seen) = (InnerMachines::new(), vec![false; self.configurations.len()]);
        for position in agent.steps.iter().filter_map(|step| step.configuration) {
            if !std::mem::replace(&mut seen[position as usize], true) {
                note_inner(&mut known, agent.machine, &self.configurations[position as usize]);
            }
        }
        known
    }

    fn configuration(&self, step: &StepIndex) -> Option<&Configuration> {
        step.configuration.map(|position| &self.configurations[position as usize])
    }

    /// Adds the line at `read_to`, unless it refers to something unknown.
    fn add(&mut self, line: Line<IgnoredAny>) -> Option<()> {
        match line {
            Line::Process(id, _) => {
                self.running.insert(id, self.processes.len());
                self.processes.push(Process::default());
            }
            Line::Table(id, number, table) => {
                let process = *self.running.get(&id).filter(|_| table.is_sound())?;
                let machine = *self.machine_ids.entry(table.clone()).or_insert(self.machines.len());
                if machine == self.machines.len() {
                    let fired = vec![false; table.rows.len()];
                    self.machines.push(Recorded { table, fired });
                }
                self.processes[process].machines.insert(number, machine);
            }
            Line::Agent(id, number, table, name) => {
                let process = *self.running.get(&id)?;
                let machine = *self.processes[process].machines.get(&table)?;
                self.processes[process].agents.insert(number, self.agents.len());
                self.agents.push(Agent { machine, name, process, steps: Vec::new() });
            }
            Line::Configuration(id, number, mut configuration) => {
                let process = &mut self.processes[*self.running.get(&id)?];
                process.renumber_configuration(&mut configuration)?;
                process.configurations.insert(number, self.configurations.len().try_into().ok()?);
                self.configurations.push(configuration);
            }
            Line::Step(id, agent, nanoseconds, _, configuration, _) => {
                let process = &self.processes[*self.running.get(&id)?];
                let configuration = match configuration {
                    Some(number) => Some(*process.configurations.get(&number)?),
                    None => None,
                };
                let agent = &mut self.agents[*process.agents.get(&agent)?];
                let earlier = agent.steps.last().map_or(0, |step| step.nanoseconds);
                let nanoseconds = nanoseconds.max(earlier);
                agent.steps.push(StepIndex { offset: self.read_to, nanoseconds, configuration });
                if let Some(position) = configuration {
                    let configuration = &self.configurations[position as usize];
                    note_inner(&mut self.inner, agent.machine, configuration);
                }
            }
            Line::Fired(id, table, row) => {
                let machine = *self.processes[*self.running.get(&id)?].machines.get(&table)?;
                *self.machines[machine].fired.get_mut(row)? = true;
            }
            Line::Full(_) => self.is_full = true,
        }
        Some(())
    }
}

impl Process {
    fn renumber(&self, effects: &mut [Effect]) {
        for effect in effects {
            if let Effect::Inner(table, inner, _) = effect {
                *table = self.machines.get(table).copied().unwrap_or(usize::MAX);
                self.renumber(inner);
            }
        }
    }

    fn renumber_configuration(&self, configuration: &mut Configuration) -> Option<()> {
        configuration.inner.iter_mut().try_for_each(|(_, table, inner)| {
            *table = *self.machines.get(table)?;
            self.renumber_configuration(inner)
        })
    }
}

fn note_inner(known: &mut InnerMachines, machine: usize, configuration: &Configuration) {
    for (state, inner, configuration) in &configuration.inner {
        known.insert((machine, *state), *inner);
        note_inner(known, *inner, configuration);
    }
}
