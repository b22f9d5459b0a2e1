//! Answers the page's questions.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::catalogue::{Catalogue, Entry};
use super::description::describe;
use super::sources::Sources;
use crate::diagram::{self, Detail};
use crate::recording::{Agent, Recording, RecordingFile};
use crate::simulator::{Instances, Move, simulate};
use crate::source::Workspace;
use crate::table::Table;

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
    agent: Option<usize>,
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
            self.check(&arguments)?;
        }
        match question {
            "status" => Ok(self.status()),
            "machines" => Ok(self.machines()),
            "machine" => describe(&self.catalogue_for(&arguments), &arguments.machine),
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
        let agents = self.recording().into_iter().flat_map(|recording| &recording.agents);
        for agent in agents.filter(|agent| agent.step_count() > 0) {
            let (agents, steps) = totals.entry(agent.machine).or_default();
            (*agents, *steps) = (*agents + 1, *steps + agent.step_count());
        }
        let describe = |entry: &Entry| {
            let totals = entry.recorded.iter().filter_map(|machine| totals.get(machine));
            json!({
                "id": entry.id,
                "name": entry.table.name,
                "file": entry.table.file,
                "line": entry.first_line(),
                "agents": totals.clone().map(|(agents, _)| agents).sum::<usize>(),
                "steps": totals.map(|(_, steps)| steps).sum::<usize>(),
                "hasMistake": entry.mistakes().next().is_some(),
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

    fn diagram(&self, arguments: &Arguments) -> Result<Value> {
        let catalogue = self.catalogue_for(arguments);
        let inner = |outer: &Table, state| Some(catalogue.inner(outer, state)?.table);
        let detail = Detail { toggled: &arguments.toggled, inner: &inner };
        Ok(match diagram::svg_for_page(catalogue.get(&arguments.machine)?.table, detail) {
            Ok(svg) => json!({ "svg": svg }),
            Err(error) => json!({ "error": format!("{error:#}") }),
        })
    }

    fn simulate(&self, arguments: &Arguments) -> Result<Value> {
        let catalogue = self.catalogue_for(arguments);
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
    fn check(&mut self, arguments: &Arguments) -> Result<()> {
        let catalogue = self.catalogue_for(arguments);
        let (mut waiting, mut seen, mut files) =
            (vec![catalogue.get(&arguments.machine)?], HashSet::new(), Vec::new());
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

    fn catalogue_for(&self, arguments: &Arguments) -> Catalogue<'_> {
        self.catalogue().for_agent(self.agent(arguments).ok())
    }

    fn recording(&self) -> Result<&Recording> {
        Ok(&self.recording.as_ref().context("There is no recording.")?.recording)
    }

    fn agent(&self, arguments: &Arguments) -> Result<&Agent> {
        let agents = &self.recording()?.agents;
        arguments
            .agent
            .and_then(|agent| agents.get(agent))
            .context("This agent is no longer there.")
    }
}
