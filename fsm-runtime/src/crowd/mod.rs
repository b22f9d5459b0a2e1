//! Many machines of one type, of which only those with work to do cost any time.

mod agent;
mod capacity;
mod frame;
mod ids;
#[cfg(feature = "serde")]
mod save;
mod storage;
mod visit;
mod wheel;

use alloc::vec::Vec;
use core::fmt::{self, Debug};

use agent::{Agent, is_running};
pub use ids::AgentId;
use ids::{Group, Ids, Place};
use storage::Leaf;
use wheel::Wheel;

use crate::chart::Kind;
use crate::{Machine, StateId};

/// Many machines of type `M`, each with its own data `D`. The pair is an *agent*.
///
/// An agent whose [`next_wake`](Machine::next_wake) is not `EveryFrame` sleeps, and
/// [`update`](Self::update) passes it by until a timer is due. The others lie in one array for
/// each state, so the processor predicts which hook comes next.
///
/// If a closure panics, the crowd keeps all its agents. Those that had not had their turn get that
/// frame's time with the next.
///
/// ```
/// use core::time::Duration;
/// use fsm_runtime::{Crowd, fsm};
///
/// fsm! {
///     machine Hen(eggs: &mut u32) {
///         states { Sitting }
///         transitions { Sitting + every(1h) do { *eggs += 1; }; }
///     }
/// }
///
/// let mut hens = Crowd::new();
/// let id = hens.insert(Hen::start(&mut 0), 0);
/// hens.update(Duration::from_secs(2 * 3600), |hen, eggs, dt| {
///     hen.update(dt, eggs);
/// });
/// assert_eq!(hens.get(id).unwrap().1, &2);
/// ```
#[derive(Clone)]
pub struct Crowd<M, D = ()> {
    ids: Ids,
    /// By the index of the state. Empty until the first agent comes.
    leaves: Vec<Leaf<M, D>>,
    wheel: Wheel<M, D>,
    /// The clock, in nanoseconds.
    now: u64,
    /// A frame's batches and one batch's progress. Empty between frames, and kept for their capacity.
    scratch: (Vec<frame::Span>, frame::Progress),
}

impl<M, D> Crowd<M, D> {
    /// An empty crowd, which has allocated nothing.
    pub const fn new() -> Self {
        Self {
            ids: Ids::new(),
            leaves: Vec::new(),
            wheel: Wheel::new(),
            now: 0,
            scratch: (Vec::new(), frame::Progress::NONE),
        }
    }

    /// How many agents there are.
    pub const fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are no agents.
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many agents are updated every frame. The rest sleep.
    pub fn count_awake(&self) -> usize {
        self.leaves.iter().map(|leaf| leaf.awake.len()).sum()
    }

    /// Whether the agent is still in the crowd.
    pub fn contains(&self, id: AgentId) -> bool {
        self.ids.place(id).is_some()
    }

    /// The agent's machine and data, or `None` if it was removed.
    ///
    /// A sleeper's timers read as they did when its clocks last moved; [`with`](Self::with) shows
    /// them up to date.
    pub fn get(&self, id: AgentId) -> Option<(&M, &D)> {
        let Place { group, position } = self.ids.place(id)?;
        let agent = match group {
            Group::Awake(leaf) => &self.leaves[usize::from(leaf)].awake[position as usize],
            Group::Asleep(bucket) => {
                &self.wheel.buckets[usize::from(bucket)].sleepers[position as usize].agent
            }
        };
        Some((&agent.machine, &agent.data))
    }

    /// Every agent as [`get`](Self::get) shows it, in an order that is the same on every run.
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &M, &D)> {
        let agents = self.agents();
        agents.map(|(agent, _)| (self.ids.id(agent.slot), &agent.machine, &agent.data))
    }

    /// Every agent, with the time that its clocks have reached.
    fn agents(&self) -> impl Iterator<Item = (&Agent<M, D>, u64)> {
        let awake = self.leaves.iter().flat_map(|leaf| &leaf.awake);
        let asleep = self.wheel.buckets.iter().flat_map(|bucket| &bucket.sleepers);
        let awake = awake.map(|agent| (agent, self.now));
        awake.chain(asleep.map(|sleeper| (&sleeper.agent, sleeper.since)))
    }
}

impl<M: Machine, D> Crowd<M, D> {
    /// Adds an agent.
    ///
    /// # Panics
    ///
    /// If the crowd already holds 2³² agents.
    pub fn insert(&mut self, machine: M, data: D) -> AgentId {
        let id = self.ids.allocate();
        self.put(Agent::new(machine, data, id.slot), self.now);
        self.ids.apply_notes();
        id
    }

    /// Takes the agent out, with its clocks up to date. Runs no hook.
    pub fn remove(&mut self, id: AgentId) -> Option<(M, D)> {
        let place = self.ids.place(id)?;
        let mut sleeper = self.take(place);
        sleeper.skip_to(self.now);
        self.tidy(place.group);
        self.ids.release(id);
        Some((sleeper.agent.machine, sleeper.agent.data))
    }

    /// The agents whose machine a panic has [interrupted](Machine::is_interrupted).
    ///
    /// They are in no state, and are not updated. [`remove`](Self::remove) them, or give them a new
    /// machine in [`with`](Self::with).
    pub fn interrupted(&self) -> impl Iterator<Item = AgentId> {
        let agents = self.wheel.untimed().iter().map(|sleeper| &sleeper.agent);
        agents.filter(|agent| agent.machine.is_interrupted()).map(|agent| self.ids.id(agent.slot))
    }

    /// How many agents have this state active.
    ///
    /// The crowd keeps count by leaf, so only a state inside a region makes it look at each agent.
    pub fn count_in(&self, state: M::Id) -> usize {
        let (chart, index) = (M::CHART, state.index());
        let is_parallel = |state: usize| chart.states[state].kind == Kind::Parallel;
        if chart.ancestors(index).any(is_parallel) {
            let machines = self.agents().map(|(agent, _)| &agent.machine);
            return machines.filter(|machine| is_running(*machine) && machine.is_in(state)).count();
        }
        // A state's descendants follow it directly.
        let is_inside = |leaf: usize| leaf == index || chart.states[leaf].parent >= Some(index);
        let leaves = self.leaves.iter().enumerate().skip(index);
        let leaves = leaves.take_while(|&(leaf, _)| is_inside(leaf));
        leaves.map(|(_, leaf)| leaf.awake.len() + leaf.asleep).sum()
    }
}

/// Holds a value, and calls `finish` with it when dropped. So a panic leaves no agent misfiled.
struct OnDrop<T, F: FnMut(&mut T)> {
    value: T,
    finish: F,
}

impl<T, F: FnMut(&mut T)> OnDrop<T, F> {
    #[inline(always)]
    fn new(value: T, finish: F) -> Self {
        Self { value, finish }
    }
}

impl<T, F: FnMut(&mut T)> Drop for OnDrop<T, F> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.finish)(&mut self.value);
    }
}

impl<M, D> Default for Crowd<M, D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Machine, D> Extend<(M, D)> for Crowd<M, D> {
    fn extend<I: IntoIterator<Item = (M, D)>>(&mut self, agents: I) {
        for (machine, data) in agents {
            self.insert(machine, data);
        }
    }
}

impl<M: Machine, D> FromIterator<(M, D)> for Crowd<M, D> {
    fn from_iter<I: IntoIterator<Item = (M, D)>>(agents: I) -> Self {
        let mut crowd = Self::new();
        crowd.extend(agents);
        crowd
    }
}

impl<M: Debug, D: Debug> Debug for Crowd<M, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agents = self.iter().map(|(id, machine, data)| (id, (machine, data)));
        f.debug_map().entries(agents).finish()
    }
}
