//! The generated machines behind one interface.

use std::fmt::{self, Debug};
use std::time::Duration;

use fastrand::Rng;
use fsm_model::Chart;
use fsm_runtime::{Machine, Outcome, StateId};
use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;
use serde_json::Value;

use crate::world::{Fault, Unwound, World, attempt};

/// How a call ends: `None` if its future is dropped.
pub type Ending<T> = Option<Result<T, Fault>>;

/// One random machine.
pub struct Case {
    pub seed: u64,
    /// Those of the inner machines, and then its own.
    pub sources: &'static [&'static str],
    pub start: fn(&World) -> Box<dyn Subject>,
    pub crowd: Option<fn(&Case) -> usize>,
    /// Every state logs its entry and its exit, and every row that it fires.
    pub has_all_hooks: bool,
    pub is_async: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Go,
    Stop,
    Key(u8),
    /// The internal event.
    Tick,
    Update(Duration),
}

/// What the build script writes for each machine.
pub trait Calls: Machine + Clone + Debug + 'static {
    fn begin(w: &World) -> Ending<Self>;
    /// `start_in` with this machine's states, for the machines that are chosen for it.
    fn begin_like(&self, w: &World) -> Ending<Self>;
    fn give(&mut self, input: Input, w: &World) -> Ending<Outcome>;
    fn end(&mut self, w: &World) -> Ending<()>;
    /// `can`, if the machine has it.
    fn would_take(&self, input: Input, w: &World) -> Option<bool>;
    /// What a save of the machine loads as, if it can be saved.
    fn reload(&self) -> Option<Self>;

    /// The save of a machine whose format is JSON.
    fn to_json(&self) -> Option<String> {
        None
    }

    /// The machine that a save loads as, unless it is refused.
    fn from_json(_save: &str) -> Option<Self> {
        None
    }
}

/// [`Calls`] and [`Machine`] as an object, so that each test is compiled once.
pub trait Subject: Debug {
    fn copy(&self) -> Box<dyn Subject>;
    fn begin_like(&self, w: &World) -> Option<Box<dyn Subject>>;
    fn give(&mut self, input: Input, w: &World) -> Ending<Outcome>;
    fn end(&mut self, w: &World) -> Ending<()>;
    fn would_take(&self, input: Input, w: &World) -> Option<bool>;
    fn reload(&self) -> Option<Box<dyn Subject>>;
    fn to_json(&self) -> Option<Value>;
    fn load_json(&self, save: &Value) -> Option<Box<dyn Subject>>;
    fn skip(&mut self, dt: Duration);
    fn is_interrupted(&self) -> bool;
    fn view(&self) -> View;
}

/// What a machine shows of itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub active: Vec<&'static str>,
    pub paused: Vec<&'static str>,
    pub timers: Vec<(usize, Duration)>,
    pub is_finished: bool,
}

impl<M: Calls> Subject for M {
    fn copy(&self) -> Box<dyn Subject> {
        Box::new(self.clone())
    }

    fn begin_like(&self, w: &World) -> Option<Box<dyn Subject>> {
        Some(Box::new(Calls::begin_like(self, w)?.unwrap()))
    }

    fn give(&mut self, input: Input, w: &World) -> Ending<Outcome> {
        Calls::give(self, input, w)
    }

    fn end(&mut self, w: &World) -> Ending<()> {
        Calls::end(self, w)
    }

    fn would_take(&self, input: Input, w: &World) -> Option<bool> {
        Calls::would_take(self, input, w)
    }

    fn reload(&self) -> Option<Box<dyn Subject>> {
        Some(Box::new(Calls::reload(self)?))
    }

    fn to_json(&self) -> Option<Value> {
        Some(Calls::to_json(self)?.parse().unwrap())
    }

    fn load_json(&self, save: &Value) -> Option<Box<dyn Subject>> {
        Some(Box::new(M::from_json(&save.to_string())?))
    }

    fn skip(&mut self, dt: Duration) {
        Machine::skip(self, dt);
    }

    fn is_interrupted(&self) -> bool {
        Machine::is_interrupted(self)
    }

    fn view(&self) -> View {
        let mut view = View { is_finished: self.is_finished(), ..View::default() };
        for id in self.active() {
            view.active.push(id.name());
        }
        for id in self.paused() {
            view.paused.push(id.name());
        }
        for timer in self.timers() {
            view.timers.push(timer);
        }
        view
    }
}

impl Input {
    pub fn is_event(self) -> bool {
        !matches!(self, Self::Update(_))
    }
}

/// A seeded series of inputs. Times are multiples of the machines' tick.
pub fn inputs(seed: u64) -> Vec<Input> {
    let mut rng = Rng::with_seed(seed);
    let mut input = || match rng.u8(..20) {
        0..5 => Input::Go,
        5..9 => Input::Stop,
        9..14 => Input::Key([0, 1, 3, 9][rng.usize(..4)]),
        14 => Input::Tick,
        _ => Input::Update(Duration::from_millis(50 * rng.u64(..8))),
    };
    (0..30).map(|_| input()).collect()
}

/// A machine with its world.
pub struct Run {
    pub machine: Box<dyn Subject>,
    pub world: World,
}

impl Run {
    /// `None` if the machine does not settle.
    pub fn start(case: &Case, seed: u64) -> Option<Self> {
        let world = World::seeded(seed);
        Some(Self { machine: attempt(|| (case.start)(&world)).ok()?, world })
    }

    pub fn give(&mut self, input: Input) -> Result<Ending<Outcome>, Unwound> {
        if input.is_event() {
            self.world.count_event();
        }
        attempt(|| self.machine.give(input, &self.world))
    }

    pub fn copy(&self) -> Self {
        Self { machine: self.machine.copy(), world: self.world.clone() }
    }
}

impl Case {
    pub fn source(&self) -> &'static str {
        self.sources[self.sources.len() - 1]
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.sources.iter().any(|source| source.contains(text))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "FSM_SEED={} FSM_CHARTS=1\n{}", self.seed, self.sources.join("\n\n"))
    }
}

/// The model's chart of a machine.
pub fn compile(source: &str) -> Chart {
    let mut errors = Errors::default();
    let machine = fsm_syntax::parse(source.parse().unwrap(), &mut errors).unwrap();
    let mut resolved = Resolved::new(&machine, &mut errors);
    assert!(errors.is_empty(), "{source}\n{}", errors.into_tokens());
    fsm_check::run(&mut resolved, &mut errors);
    resolved.chart
}

#[allow(unused, clippy::all, reason = "random code is often silly")]
mod generated {
    use fsm_runtime::{Outcome, fsm};
    use serde::{Deserialize, Serialize};

    use super::{Calls, Case, Ending, Input};
    use crate::world::{Fault, Token, World};

    fn start<M: Calls>(world: &World) -> Box<dyn super::Subject> {
        Box::new(M::begin(world).unwrap().unwrap())
    }

    macro_rules! event {
        ($events:ident, $input:expr) => {
            match $input {
                Input::Go => $events::Go,
                Input::Stop => $events::Stop,
                Input::Key(key) => $events::Key(key),
                Input::Tick => $events::Tick,
                Input::Update(_) => unreachable!(),
            }
        };
    }

    include!(concat!(env!("OUT_DIR"), "/cases.rs"));
}
pub use generated::CASES;
