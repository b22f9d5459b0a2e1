//! Tile entities that are machines. Those of one type live in one [`Crowd`].
//!
//! A machine leaves its crowd for each step that it takes, so that its hooks can read every other.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::time::Duration;

use fsm_runtime::{AgentId, Crowd, Inspection, Outcome, Wake};
use glam::IVec3;

use super::{Message, Role, Site, TileEntity, from_cbor, to_cbor};
use crate::{BlockId, Error, Properties, Registry, World};

pub(crate) type AnyMachine = Box<dyn Any + Send + Sync>;

/// What a crowd keeps beside each machine.
struct Post {
    pos: IVec3,
    /// The crowds' time when the machine's clocks last moved.
    since: Duration,
    /// Whether time alone changes its saved form, as it does for `elapsed!()`. Found out on demand.
    ages: OnceLock<bool>,
}

trait AnyCrowd: Any + Send + Sync {
    fn wake(&mut self, dt: Duration, due: &mut Vec<(IVec3, Duration)>);
}

impl<M: TileEntity> AnyCrowd for Crowd<M, Post> {
    fn wake(&mut self, dt: Duration, due: &mut Vec<(IVec3, Duration)>) {
        self.update(dt, |_, post, slept| due.push((post.pos, slept)));
    }
}

/// One crowd for each type of machine.
#[derive(Default)]
pub(crate) struct Crowds {
    all: Vec<Box<dyn AnyCrowd>>,
    /// The sum of all updates.
    time: Duration,
}

impl Crowds {
    fn find<M: TileEntity>(&self) -> Option<&Crowd<M, Post>> {
        self.all.iter().find_map(|crowd| (&**crowd as &dyn Any).downcast_ref())
    }

    fn of<M: TileEntity>(&mut self) -> &mut Crowd<M, Post> {
        if self.find::<M>().is_none() {
            self.all.push(Box::new(Crowd::<M, Post>::new()));
        }
        let found =
            self.all.iter_mut().find_map(|crowd| (&mut **crowd as &mut dyn Any).downcast_mut());
        found.expect("it was just added")
    }
}

/// What a world does with a tile entity without knowing its type.
pub(crate) trait TileType: Send + Sync {
    /// Makes the machine of a new block.
    fn start(&self, world: &mut World, pos: IVec3);
    fn update(&self, world: &mut World, pos: IVec3, dt: Duration);
    fn insert(&self, world: &mut World, pos: IVec3, machine: AnyMachine);
    fn remove(&self, crowds: &mut Crowds, agent: AgentId) -> Option<AnyMachine>;
    fn save(&self, world: &World, pos: IVec3) -> Option<Result<Vec<u8>, String>>;
    fn load(&self, bytes: &[u8]) -> Result<AnyMachine, String>;
    /// Whether the passing of time makes a save of it out of date.
    fn ages(&self, world: &World, pos: IVec3) -> bool;
}

struct Typed<M>(PhantomData<fn() -> M>);

impl<M: TileEntity> TileType for Typed<M> {
    fn start(&self, world: &mut World, pos: IVec3) {
        let machine = world.at_site(pos, pos, M::on_start);
        world.enlist(pos, machine);
    }

    fn update(&self, world: &mut World, pos: IVec3, dt: Duration) {
        world.step(pos, pos, |machine: &mut M, site| machine.on_update(dt, site));
    }

    fn insert(&self, world: &mut World, pos: IVec3, machine: AnyMachine) {
        world.enlist::<M>(pos, *machine.downcast().expect("`load` made it"));
    }

    fn remove(&self, crowds: &mut Crowds, agent: AgentId) -> Option<AnyMachine> {
        Some(Box::new(crowds.of::<M>().remove(agent)?.0))
    }

    fn save(&self, world: &World, pos: IVec3) -> Option<Result<Vec<u8>, String>> {
        world.tile_now::<M>(pos).as_ref().map(to_cbor)
    }

    fn load(&self, bytes: &[u8]) -> Result<AnyMachine, String> {
        Ok(Box::new(from_cbor::<M>(bytes)?))
    }

    fn ages(&self, world: &World, pos: IVec3) -> bool {
        let Some((machine, post)) = world.agent::<M>(pos) else {
            return false;
        };
        machine.next_wake() != Wake::Never
            || *post.ages.get_or_init(|| {
                let mut later = machine.clone();
                later.skip(Duration::from_secs(1));
                to_cbor(machine) != to_cbor(&later)
            })
    }
}

impl Registry {
    /// Registers a kind of block of which each one has a machine of its own.
    ///
    /// Further states of the kind, such as `furnace[lit=true]`, can be [added](Self::add) after it.
    /// A block that changes between them keeps its machine.
    ///
    /// # Errors
    /// If the name is malformed or taken, or the registry is full.
    pub fn add_tile<M: TileEntity>(
        &self,
        name: &str,
        properties: Properties,
    ) -> Result<BlockId, Error> {
        let deliver = |world: &mut World, pos, source, message: Message| {
            let event = message.into_event::<M>();
            let outcome = event.and_then(|event| {
                world.step(pos, source, |machine: &mut M, site| machine.on_event(event, site))
            });
            outcome.unwrap_or(Outcome::Ignored)
        };
        let inspect = |world: &World, pos| world.tile_now::<M>(pos).as_ref().map(Inspection::of);
        let role = Role::of::<M>(deliver, inspect, Some(&Typed::<M>(PhantomData)));
        self.add_kind(name, vec![(name.to_owned(), properties)], 0, role)
    }
}

impl World {
    /// The tile entity at a position, if it is an `M`.
    ///
    /// The timers of a machine that only waits read as they did at its last step.
    /// [`inspect`](Self::inspect) and [`with_tile`](Self::with_tile) show them up to date.
    pub fn tile<M: TileEntity>(&self, pos: IVec3) -> Option<&M> {
        self.agent(pos).map(|(machine, _)| machine)
    }

    /// Every loaded tile entity of one type, in no particular order.
    pub fn tiles<M: TileEntity>(&self) -> impl Iterator<Item = (IVec3, &M)> {
        let agents = self.crowds.find::<M>().into_iter().flat_map(Crowd::iter);
        agents.map(|(_, machine, post)| (post.pos, machine))
    }

    /// Lends the tile entity at a position to `visit`, if it is an `M`: to change its fields, say.
    pub fn with_tile<M: TileEntity, R>(
        &mut self,
        pos: IVec3,
        visit: impl FnOnce(&mut M, &mut Site) -> R,
    ) -> Option<R> {
        let result = self.step(pos, pos, visit);
        self.settle();
        result
    }

    /// Lets time pass for the tile entities, in the order of their positions. Unlike that of a
    /// crowd, it is the same after a load.
    pub(super) fn update_tiles(&mut self, dt: Duration) {
        let mut due = Vec::new();
        self.crowds.time = self.crowds.time.saturating_add(dt);
        self.crowds.all.iter_mut().for_each(|crowd| crowd.wake(dt, &mut due));
        due.sort_unstable_by_key(|(pos, _)| pos.to_array());
        for (pos, slept) in due {
            if let Some(tile) = self.role_at(pos).and_then(|role| role.tile) {
                tile.update(self, pos, slept);
            }
        }
    }

    fn agent_id<M: TileEntity>(&self, pos: IVec3) -> Option<AgentId> {
        // An id means something only to its own crowd.
        self.role_at(pos).filter(|role| role.machine == std::any::TypeId::of::<M>())?;
        self.agent_at(pos)
    }

    fn agent<M: TileEntity>(&self, pos: IVec3) -> Option<(&M, &Post)> {
        self.crowds.find::<M>()?.get(self.agent_id::<M>(pos)?)
    }

    /// A copy of a tile entity with its clocks up to date.
    fn tile_now<M: TileEntity>(&self, pos: IVec3) -> Option<M> {
        let (machine, post) = self.agent::<M>(pos)?;
        let mut machine = machine.clone();
        machine.skip(self.crowds.time - post.since);
        Some(machine)
    }

    fn step<M: TileEntity, R>(
        &mut self,
        pos: IVec3,
        source: IVec3,
        run: impl FnOnce(&mut M, &mut Site) -> R,
    ) -> Option<R> {
        let agent = self.agent_id::<M>(pos)?;
        let (mut machine, _) = self.crowds.of::<M>().remove(agent)?;
        // A hook that panics must not cost the block its machine.
        let step = std::panic::AssertUnwindSafe(|| {
            self.at_site(pos, source, |site| run(&mut machine, site))
        });
        let result = std::panic::catch_unwind(step);
        self.enlist(pos, machine);
        Some(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    fn enlist<M: TileEntity>(&mut self, pos: IVec3, machine: M) {
        let post = Post { pos, since: self.crowds.time, ages: OnceLock::new() };
        let agent = self.crowds.of().insert(machine, post);
        self.set_agent_at(pos, agent);
    }
}
