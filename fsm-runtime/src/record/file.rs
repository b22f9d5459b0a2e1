//! The file of a recording, which the processes of one run share.
//!
//! Each step is appended with one write and no buffer. So lines of different processes do not mix,
//! a viewer can follow them, and nothing is lost however the program ends.

use core::fmt::{Arguments, Write as _};
use core::sync::atomic::{AtomicBool, Ordering};
use core::time::Duration;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::string::String;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{env, eprintln, process};

use super::{Call, json};
use crate::__private::MAX_RECORDING_BYTES;
use crate::Chart;

const VERSION: u32 = 1;
/// Other processes append too, so the size of the file is looked up after this many bytes.
const BYTES_BETWEEN_SIZE_CHECKS: usize = 64 << 10;

static RECORDER: LazyLock<Mutex<Option<Recorder>>> = LazyLock::new(|| Mutex::new(Recorder::open()));
/// Whether steps are wanted, and there is room for them. Which rows fire is noted regardless.
static RECORDS_STEPS: AtomicBool = AtomicBool::new(false);

pub fn is_recording_steps() -> bool {
    LazyLock::force(&RECORDER);
    RECORDS_STEPS.load(Ordering::Relaxed)
}

/// Does some work with the recorder, if there is one, and writes the lines that it adds.
pub fn with_recorder<T>(work: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
    let mut slot = RECORDER.lock().unwrap_or_else(PoisonError::into_inner);
    let recorder = slot.as_mut()?;
    let result = work(recorder);
    if let Err(error) = recorder.flush() {
        eprintln!("warning: the recording of machines ends here: {error}");
        RECORDS_STEPS.store(false, Ordering::Relaxed);
        *slot = None;
    }
    Some(result)
}

/// Tables, agents and configurations are written once, and then named by their numbers.
pub struct Recorder {
    file: File,
    process: u32,
    lines: String,
    /// What this process has written since it last checked the size of the file.
    unchecked_bytes: usize,
    /// One chart can have several addresses, so those are only a short cut to `tables`.
    addresses: HashMap<usize, usize>,
    tables: HashMap<String, usize>,
    agents: HashMap<(usize, String), Agent>,
    configurations: HashMap<String, usize>,
    fired: HashSet<(usize, usize)>,
    #[cfg(feature = "alloc")]
    label_counts: HashMap<(&'static str, String), usize>,
}

struct Agent {
    number: usize,
    time: Duration,
    has_stepped: bool,
}

impl Recorder {
    fn open() -> Option<Self> {
        let file = File::options().create(true).append(true).open(env::var_os("FSM_RECORDING")?);
        let mut recorder = Self {
            file: file
                .inspect_err(|error| eprintln!("warning: cannot record machines: {error}"))
                .ok()?,
            process: process::id(),
            lines: String::new(),
            unchecked_bytes: BYTES_BETWEEN_SIZE_CHECKS,
            addresses: HashMap::new(),
            tables: HashMap::new(),
            agents: HashMap::new(),
            configurations: HashMap::new(),
            fired: HashSet::new(),
            #[cfg(feature = "alloc")]
            label_counts: HashMap::new(),
        };
        recorder.line("process", format_args!("{VERSION}"));
        let wants_rows_only =
            env::var_os("FSM_RECORDING_DEPTH").is_some_and(|depth| depth == "rows");
        RECORDS_STEPS.store(!wants_rows_only, Ordering::Relaxed);
        Some(recorder)
    }

    /// The number of a machine's table.
    pub fn table(&mut self, chart: &'static Chart) -> usize {
        let address = core::ptr::from_ref(chart).addr();
        if let Some(&number) = self.addresses.get(&address) {
            return number;
        }
        let table = json::table(chart);
        let number = self.tables.get(&table).copied().unwrap_or(self.tables.len());
        if number == self.tables.len() {
            self.line("table", format_args!("{number},{table}"));
            self.tables.insert(table, number);
        }
        self.addresses.insert(address, number);
        number
    }

    /// Notes the first time that a row fires.
    pub fn fired(&mut self, chart: &'static Chart, row: usize) {
        let table = self.table(chart);
        if self.fired.insert((table, row)) {
            self.line("fired", format_args!("{table},{row}"));
        }
    }

    #[cfg(feature = "alloc")]
    pub fn unique_label(&mut self, machine: &'static str, label: String) -> String {
        let count = self.label_counts.entry((machine, label.clone())).or_default();
        *count += 1;
        if *count == 1 { label } else { std::format!("{label} ({count})") }
    }

    pub fn skip(&mut self, chart: &'static Chart, agent: String, dt: Duration) {
        let table = self.table(chart);
        self.advance(table, agent, dt);
    }

    /// Writes a call, unless it only let time pass. Returns the number of its table.
    pub fn step(&mut self, call: &Call) -> usize {
        let table = self.table(call.chart);
        let agent = self.advance(table, call.agent.clone(), call.dt);
        agent.time = call.timestamp.unwrap_or(agent.time);
        let is_first = !core::mem::replace(&mut agent.has_stepped, true);
        let (agent, time) =
            (agent.number, u64::try_from(agent.time.as_nanos()).unwrap_or(u64::MAX));
        if is_first || !call.effects.is_empty() || call.configuration.is_none() {
            let after = json::optional(
                call.configuration.as_ref().map(|states| self.configuration(states)),
            );
            let Call { name, effects, .. } = call;
            self.line("step", format_args!("{agent},{time},\"{name}\",{after},[{effects}]"));
        }
        table
    }

    /// Moves an agent's clock on.
    fn advance(&mut self, table: usize, name: String, dt: Duration) -> &mut Agent {
        let (key, number) = ((table, name), self.agents.len());
        if !self.agents.contains_key(&key) {
            self.line("agent", format_args!("{number},{table},{}", json::quoted(&key.1)));
        }
        let new = Agent { number, time: Duration::ZERO, has_stepped: false };
        let agent = self.agents.entry(key).or_insert(new);
        agent.time = agent.time.saturating_add(dt);
        agent
    }

    fn configuration(&mut self, states: &str) -> usize {
        let number = self.configurations.get(states).copied().unwrap_or(self.configurations.len());
        if number == self.configurations.len() {
            self.line("configuration", format_args!("{number},{states}"));
            self.configurations.insert(states.into(), number);
        }
        number
    }

    fn line(&mut self, kind: &str, values: Arguments) {
        let _ = writeln!(self.lines, "{{\"{kind}\":[{},{values}]}}", self.process);
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.write_all(self.lines.as_bytes())?;
        self.unchecked_bytes += self.lines.len();
        self.lines.clear();
        if self.unchecked_bytes >= BYTES_BETWEEN_SIZE_CHECKS {
            self.unchecked_bytes = 0;
            let is_full = self.file.stream_position()? >= MAX_RECORDING_BYTES;
            if is_full && RECORDS_STEPS.swap(false, Ordering::Relaxed) {
                self.file
                    .write_all(std::format!("{{\"full\":[{}]}}\n", self.process).as_bytes())?;
            }
        }
        Ok(())
    }
}
