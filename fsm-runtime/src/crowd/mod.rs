//! Many machines of one type, of which only those with work to do cost any time.

mod frame;
mod ids;
#[cfg(feature = "serde")]
mod save;
mod storage;
mod wheel;

use alloc::vec::Vec;
use core::fmt::{self, Debug};

pub use ids::AgentId;
use ids::{Group, Ids, Place};
use storage::{Agent, Leaf, due_of, leaf_of};
use wheel::Wheel;

use crate::chart::Kind;
use crate::{Machine, StateId};

/// Many machines of type `M`, each with its own data `D`. The pair is an *agent*.
///
/// An agent whose [`next_wake`](Machine::next_wake) is not `EveryFrame` sleeps, and
/// [`update`](Self::update) passes it by until a timer is due. The others lie in one array for
/// each state, so the processor predicts which hook comes next.
///
/// If a closure panics, the crowd keeps all its agents, though some may have missed that frame.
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
    /// A frame's batches and one batch's leavers. Empty between frames, and kept for their capacity.
    scratch: (Vec<frame::Span>, Vec<u32>),
    /// Set while a closure runs. If it stays set, one panicked, and agents may be misfiled.
    lent: bool,
}

impl<M, D> Crowd<M, D> {
    /// An empty crowd, which has allocated nothing.
    pub const fn new() -> Self {
        Self {
            ids: Ids::new(),
            leaves: Vec::new(),
            wheel: Wheel::new(),
            now: 0,
            scratch: (Vec::new(), Vec::new()),
            lent: false,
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
        let slot = id.slot;
        self.put(Agent { machine, data, slot });
        self.ids.apply_notes();
        id
    }

    /// Takes the agent out, with its clocks up to date. Runs no hook.
    pub fn remove(&mut self, id: AgentId) -> Option<(M, D)> {
        let place = self.ids.place(id)?;
        if let Group::Asleep(bucket) = place.group {
            let now = self.now;
            self.asleep_in(bucket)[place.position as usize].catch_up(now);
        }
        let agent = self.take(place);
        self.tidy(place.group);
        self.ids.release(id);
        Some((agent.machine, agent.data))
    }

    /// Brings the agent's clocks up to date and lends it to `visit`, to handle an event, say.
    /// Returns `None` if it was removed.
    pub fn with<R>(&mut self, id: AgentId, visit: impl FnOnce(&mut M, &mut D) -> R) -> Option<R> {
        self.lend();
        let result = self.ids.place(id).map(|place| self.visit(place, visit));
        self.lent = false;
        result
    }

    /// Does [`with`](Self::with) for every agent, sleepers included.
    pub fn with_each(&mut self, mut visit: impl FnMut(AgentId, &mut M, &mut D)) {
        self.retain(|id, machine, data| {
            visit(id, machine, data);
            true
        });
    }

    /// Does [`with`](Self::with) for every agent, and drops those for which `keep` says `false`.
    pub fn retain(&mut self, mut keep: impl FnMut(AgentId, &mut M, &mut D) -> bool) {
        let ids: Vec<_> = self.iter().map(|(id, ..)| id).collect();
        for id in ids {
            if self.with(id, |machine, data| keep(id, machine, data)) == Some(false) {
                self.remove(id);
            }
        }
    }

    /// How many agents have this state active.
    ///
    /// The crowd keeps count by leaf, so only a state inside a region makes it look at each agent.
    pub fn count_in(&self, state: M::Id) -> usize {
        let (chart, index) = (M::CHART, state.index());
        let is_parallel = |state: usize| chart.states[state].kind == Kind::Parallel;
        if self.lent || chart.ancestors(index).any(is_parallel) {
            let agents = self.agents();
            return agents.filter(|(agent, _)| agent.machine.is_in(state)).count();
        }
        // A state's descendants follow it directly.
        let is_inside = |leaf: usize| leaf == index || chart.states[leaf].parent >= Some(index);
        let leaves = self.leaves.iter().enumerate().skip(index);
        let leaves = leaves.take_while(|&(leaf, _)| is_inside(leaf));
        leaves.map(|(_, leaf)| leaf.awake.len() + leaf.asleep).sum()
    }

    fn visit<R>(&mut self, place: Place, visit: impl FnOnce(&mut M, &mut D) -> R) -> R {
        let (position, now) = (place.position as usize, self.now);
        let (agent, leaf, due) = match place.group {
            Group::Awake(leaf) => (&mut self.awake_in(leaf)[position], leaf, None),
            Group::Asleep(bucket) => {
                let sleeper = &mut self.asleep_in(bucket)[position];
                sleeper.catch_up(now);
                (&mut sleeper.agent, sleeper.leaf, Some(sleeper.due))
            }
        };
        let result = visit(&mut agent.machine, &mut agent.data);
        if leaf_of(&agent.machine) != leaf || due_of(&agent.machine, now) != due {
            self.refile(place);
            self.tidy(place.group);
        }
        result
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
