//! Answers the page's questions.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalogue::{Catalogue, Entry};
use super::sources::Sources;
use crate::diagram::{self, Detail};
use crate::machine::{Lines, Problem};
use crate::recording::{Agent, Recording, RecordingFile};
use crate::simulator::{Instances, Move, simulate};
use crate::source::Workspace;
use crate::table::{Kind, Table};

/// A larger machine opens with its outermost states folded.
const MAX_UNFOLDED_STATES: usize = 80;
const MAX_LISTED_AGENTS: usize = 100;
const MAX_LISTED_STEPS: usize = 200;

#[derive(Debug)]
pub struct Api {
    sources: Sources,
    /// Where a recording is, or may appear.
    recording_path: Option<PathBuf>,
    recording: Option<RecordingFile>,
    opens_recording: bool,
}

/// All that a question can bring. Each uses what it needs.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    machine: String,
    toggled: HashSet<String>,
    moves: Vec<Move>,
    assumed: HashMap<String, usize>,
    filter: String,
    agent: usize,
    from: usize,
    count: usize,
    current: usize,
}

impl Api {
    pub fn new(workspace: Option<Workspace>, path: Option<PathBuf>) -> Result<Self> {
        let recording = path.clone().map(RecordingFile::open).transpose()?;
        let recording_path = path.or(workspace.as_ref().map(Workspace::default_recording));
        let opens_recording = recording.is_some();
        Ok(Self { sources: Sources::new(workspace), recording_path, recording, opens_recording })
    }

    pub fn answer(&mut self, question: &str, body: &[u8]) -> Result<Value> {
        let arguments: Arguments = serde_json::from_slice(body)?;
        if matches!(question, "machine" | "simulate") {
            self.check(&arguments.machine)?;
        }
        match question {
            "status" => Ok(self.status()),
            "machines" => Ok(self.machines()),
            "machine" => self.machine(&arguments.machine),
            "diagram" => self.diagram(&arguments),
            "simulate" => self.simulate(&arguments),
            "agents" => self.agents(&arguments),
            "timeline" => Ok(json!(self.recording()?.timeline(self.agent(&arguments)?))),
            "steps" => self.steps(&arguments),
            _ => bail!("There is no such question."),
        }
    }

    /// Looks at the files, and says something different whenever they have changed.
    fn status(&mut self) -> Value {
        self.sources.follow();
        // A file that is missing or unreadable now may be in the middle of being replaced.
        match &mut self.recording {
            Some(file) => _ = file.follow(),
            None => {
                self.recording =
                    self.recording_path.clone().and_then(|path| RecordingFile::open(path).ok())
            }
        }
        let recording = self.recording.as_ref().map(|file| {
            let tables = file.recording.machines.len();
            json!({ "id": file.generation, "bytes": file.length(), "tables": tables, "warning": file.warning() })
        });
        json!({ "sources": self.sources.version, "recording": recording, "opensRecording": self.opens_recording })
    }

    fn machines(&self) -> Value {
        let mut totals = HashMap::<usize, (usize, usize)>::new();
        for agent in self.recording().iter().flat_map(|recording| &recording.agents) {
            let (agents, steps) = totals.entry(agent.machine).or_default();
            (*agents, *steps) = (*agents + 1, *steps + agent.step_count());
        }
        let describe = |entry: &Entry| {
            let totals = entry.recorded.iter().filter_map(|machine| totals.get(machine));
            json!({
                "id": entry.id,
                "name": entry.table.name,
                "file": entry.table.file,
                "line": first_line(entry),
                "agents": totals.clone().map(|(agents, _)| agents).sum::<usize>(),
                "steps": totals.map(|(_, steps)| steps).sum::<usize>(),
                "hasMistake": !mistakes(entry).is_empty(),
                "isRecordedOnly": entry.source.is_none(),
            })
        };
        let broken = self.sources.files.iter().filter(|(_, file)| file.machines.found.is_empty());
        let broken = broken.flat_map(|(name, file)| {
            file.machines.mistakes.iter().map(move |mistake| format!("{name}:{mistake}"))
        });
        json!({
            "machines": self.catalogue().entries.iter().map(describe).collect::<Value>(),
            "mistakes": broken.collect::<Value>(),
        })
    }

    fn machine(&self, id: &str) -> Result<Value> {
        let catalogue = self.catalogue();
        let entry = catalogue.get(id)?;
        let (table, machine) = (entry.table, entry.source.map(|(_, machine)| machine));
        let range = |lines: &Lines| [*lines.start(), *lines.end()];
        let has_children = |kind| matches!(kind, Kind::Compound | Kind::Parallel);
        let states = table.states.iter().enumerate().map(|(position, state)| {
            json!({
                "name": state.name,
                "hasChildren": has_children(state.kind),
                "inner": catalogue.inner(table, position).map(|inner| &inner.id),
                "lines": machine.map(|machine| range(&machine.state_lines[position])),
            })
        });
        let rows = table.rows.iter().enumerate().map(|(position, row)| {
            json!({ "lines": machine.map_or([row.line; 2], |machine| range(&machine.row_lines[position])) })
        });
        let source: Vec<_> = match entry.source {
            Some((file, machine)) => (1..)
                .zip(file.text.lines())
                .filter(|(line, _)| machine.lines.contains(line))
                .collect(),
            None => table.rows.iter().map(|row| (row.line, row.text.as_str())).collect(),
        };
        let mut problems = mistakes(entry);
        problems.extend(machine.into_iter().flat_map(|machine| machine.problems.clone()));
        let mut coverage = Vec::new();
        catalogue.coverage(entry, "", &mut coverage);
        Ok(json!({
            "id": id,
            "name": table.name,
            "file": table.file,
            "line": first_line(entry),
            "shape": shape(table),
            "states": states.collect::<Value>(),
            "rows": rows.collect::<Value>(),
            "source": source,
            "problems": problems,
            "coverage": coverage,
            "folded": folded_at_first(table),
            "canSimulate": machine.is_some_and(|machine| machine.chart.is_some()),
            "isRecordedOnly": machine.is_none(),
        }))
    }

    fn diagram(&self, arguments: &Arguments) -> Result<Value> {
        let catalogue = self.catalogue();
        let inner = |outer: &Table, state| Some(catalogue.inner(outer, state)?.table);
        let detail = Detail { toggled: &arguments.toggled, inner: &inner };
        Ok(match diagram::svg_for_page(catalogue.get(&arguments.machine)?.table, detail) {
            Ok(svg) => json!({ "svg": svg }),
            Err(error) => json!({ "error": format!("{error:#}") }),
        })
    }

    fn simulate(&self, arguments: &Arguments) -> Result<Value> {
        let catalogue = self.catalogue();
        let (_, machine) =
            catalogue.get(&arguments.machine)?.source.context("It has no source.")?;
        let chart = machine.chart.as_ref().context("It has a mistake.")?;
        let inner = |outer: &Table, state| Some(catalogue.inner(outer, state)?.source?.1);
        let instances = Instances::new(&machine.table, chart, inner);
        Ok(json!(simulate(&instances, &arguments.moves, &arguments.assumed)?))
    }

    fn agents(&self, arguments: &Arguments) -> Result<Value> {
        let catalogue = self.catalogue();
        let (entry, filter) = (catalogue.get(&arguments.machine)?, arguments.filter.to_lowercase());
        let agents = self.recording()?.agents.iter().enumerate();
        let own = agents
            .filter(|(_, agent)| entry.recorded.contains(&agent.machine) && agent.step_count() > 0);
        let mut matching: Vec<_> = own
            .clone()
            .filter(|(_, agent)| filter.is_empty() || agent.name.to_lowercase().contains(&filter))
            .collect();
        // Beside labelled agents, this is usually no more than their starts.
        matching.sort_by_key(|(_, agent)| agent.name == "unlabelled");
        let describe = |(id, agent): (usize, &Agent)| json!({ "id": id, "name": agent.name, "steps": agent.step_count() });
        Ok(json!({
            "total": own.count(),
            "matching": matching.len(),
            "agents": matching.into_iter().take(MAX_LISTED_AGENTS).map(describe).collect::<Value>(),
        }))
    }

    fn steps(&self, arguments: &Arguments) -> Result<Value> {
        let (recording, agent) = (self.recording()?, self.agent(arguments)?);
        let positions =
            (arguments.from..agent.step_count()).take(arguments.count.min(MAX_LISTED_STEPS));
        let steps: Vec<_> =
            positions.filter_map(|position| recording.explain(agent, position)).collect();
        Ok(json!({ "steps": steps, "place": agent.place(arguments.current) }))
    }

    /// Runs the checks of a machine and of the machines inside it.
    fn check(&mut self, id: &str) -> Result<()> {
        let catalogue = self.catalogue();
        let (mut waiting, mut seen, mut files) =
            (vec![catalogue.get(id)?], HashSet::new(), Vec::new());
        while let Some(entry) = waiting.pop() {
            if seen.insert(&entry.id) {
                files.push(entry.table.file.clone());
                waiting.extend(
                    (0..entry.table.states.len())
                        .filter_map(|state| catalogue.inner(entry.table, state)),
                );
            }
        }
        files.iter().for_each(|file| self.sources.check(file));
        Ok(())
    }

    fn catalogue(&self) -> Catalogue<'_> {
        Catalogue::new(&self.sources, self.recording().ok())
    }

    fn recording(&self) -> Result<&Recording> {
        Ok(&self.recording.as_ref().context("There is no recording.")?.recording)
    }

    fn agent(&self, arguments: &Arguments) -> Result<&Agent> {
        self.recording()?.agents.get(arguments.agent).context("This agent is no longer there.")
    }
}

fn first_line(entry: &Entry) -> usize {
    entry.source.map_or(entry.table.first_line(), |(_, machine)| *machine.lines.start())
}

/// The mistakes of a machine, and those of its file that belong to no machine.
fn mistakes(entry: &Entry) -> Vec<Problem> {
    let all = entry
        .source
        .iter()
        .flat_map(|(file, machine)| file.machines.mistakes.iter().chain(&machine.mistakes));
    all.map(Problem::from).collect()
}

/// A text that changes when the states or the rows do, but not when they only move in the file.
fn shape(table: &Table) -> String {
    let rows: Vec<_> = table.rows.iter().map(|row| &row.text).collect();
    BuildHasherDefault::<DefaultHasher>::default().hash_one((&table.states, rows)).to_string()
}

/// The keys of the states that are so deep that showing their children would show too many.
fn folded_at_first(table: &Table) -> Vec<String> {
    let depths: Vec<_> =
        (0..table.states.len()).map(|state| table.lineage(Some(state)).count()).collect();
    let mut sorted = depths.clone();
    sorted.sort_unstable();
    let deepest_shown =
        sorted.get(MAX_UNFOLDED_STATES).map_or(usize::MAX, |depth| (depth - 1).max(1));
    let is_parent =
        |state: usize| table.states.get(state + 1).is_some_and(|next| next.parent == Some(state));
    let folded =
        (0..depths.len()).filter(|&state| depths[state] >= deepest_shown && is_parent(state));
    folded.map(|state| state.to_string()).collect()
}
