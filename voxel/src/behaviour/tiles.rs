//! Tile entities that are machines.
//!
//! A machine leaves its slot for each step that it takes, so that its hooks can read every other.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use fsm_runtime::{Inspection, Outcome, Wake};
use glam::IVec3;
use serde::de::DeserializeOwned;

use super::clock::{EVERY_FRAME, NEVER, deadline};
use super::vtable::{Input, Target, TileVtable};
use super::{BehaviourVtable, Site, TileEntity};
use crate::cbor::{from_cbor, to_cbor, to_loadable};
use crate::registry::NewState;
use crate::{BlockId, ChunkPos, Error, Properties, Registry, World};

pub(crate) type AnyMachine = Box<dyn AnyTile>;

/// What a world does with a tile entity without knowing its type.
pub(crate) trait AnyTile: Any + Send + Sync {
    fn wake(&self) -> Wake;
    fn catch_up(&mut self, dt: Duration);
    fn copy(&self) -> AnyMachine;
    fn inspection(&self) -> Inspection;
    fn save(&self) -> Result<Vec<u8>, String>;
    /// Whether time alone changes its saved form, as it does for `elapsed!()`.
    fn ages(&self) -> bool;
}

impl<M: TileEntity> AnyTile for M {
    fn wake(&self) -> Wake {
        self.next_wake()
    }

    fn catch_up(&mut self, dt: Duration) {
        self.skip(dt);
    }

    fn copy(&self) -> AnyMachine {
        Box::new(self.clone())
    }

    fn inspection(&self) -> Inspection {
        Inspection::of(self)
    }

    fn save(&self) -> Result<Vec<u8>, String> {
        to_loadable::<M>(self)
    }

    fn ages(&self) -> bool {
        let mut later = self.clone();
        later.skip(Duration::from_secs(1));
        to_cbor(self) != to_cbor(&later)
    }
}

pub(crate) struct TileSlot {
    /// `None` during its own step.
    machine: Option<AnyMachine>,
    /// When the machine's clocks last moved.
    since: u64,
    pub deadline: u64,
}

impl TileSlot {
    /// A copy of the machine with its clocks up to date.
    pub fn copy(&self, now: u64) -> Option<AnyMachine> {
        let copy = Self { machine: self.machine.as_ref().map(|machine| machine.copy()), ..*self };
        copy.into_machine(now)
    }

    /// The machine with its clocks up to date.
    pub fn into_machine(self, now: u64) -> Option<AnyMachine> {
        let mut machine = self.machine?;
        machine.catch_up(Duration::from_nanos(now - self.since));
        Some(machine)
    }

    pub fn delay(&mut self, pause: u64) {
        self.since += pause;
        if self.deadline < EVERY_FRAME {
            self.deadline = deadline(self.deadline, Duration::from_nanos(pause));
        }
    }

    /// Whether the passing of time makes a save of it out of date.
    pub fn ages(&self) -> bool {
        self.deadline != NEVER || self.machine.as_ref().is_some_and(|machine| machine.ages())
    }

    fn get<M: Any>(&self) -> Option<&M> {
        (self.machine.as_deref()? as &dyn Any).downcast_ref()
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
        let inspect = |world: &World, pos| Some(world.copy_machine(pos)?.inspection());
        let tile = TileVtable {
            start: |site| Box::new(M::on_start(site)),
            load: |bytes| Ok(Box::new(from_cbor::<M>(bytes)?)),
        };
        let vtable =
            BehaviourVtable { tile: Some(tile), ..BehaviourVtable::of::<M>(step::<M>, inspect) };
        self.add_kind(name, vec![NewState::new(name.to_owned(), properties)], vtable)
    }

    /// Says how to make an `M` of a saved tile entity that no longer loads as one, but does as an
    /// `Old`: the machine of an earlier release, say. Upgrades are tried in the order of adding.
    pub fn add_upgrade<Old: DeserializeOwned, M: TileEntity>(
        &self,
        upgrade: impl Fn(Old) -> M + Send + Sync + 'static,
    ) {
        let load = move |bytes: &[u8]| Some(Box::new(upgrade(from_cbor(bytes).ok()?)) as _);
        self.push_upgrade(TypeId::of::<M>(), Box::new(load));
    }
}

fn step<M: TileEntity>(world: &mut World, target: &Target, input: Input) -> Outcome {
    let Target { pos, source, block } = *target;
    if let Input::Time = input {
        world.step_tile(pos, source, true, |machine: &mut M, dt, site| machine.on_update(dt, site));
        return Outcome::Ignored;
    }
    let mut event = input.into_event::<M>();
    let mut handle = |world: &mut World| {
        event.as_ref()?;
        world.step_tile(pos, source, false, |machine: &mut M, dt, site| {
            machine.skip(dt);
            event.take().map_or(Outcome::Ignored, |event| machine.on_event(event, site))
        })
    };
    // A block in a chunk that has never run has no machine yet.
    let outcome = handle(world).or_else(|| {
        world.start_block(pos, block);
        handle(world)
    });
    outcome.unwrap_or(Outcome::Ignored)
}

impl World {
    /// The tile entity at a position, if it is an `M`.
    ///
    /// The timers of a machine that only waits read as they did at its last step.
    /// [`inspect`](Self::inspect) and [`with_tile`](Self::with_tile) show them up to date.
    pub fn tile<M: TileEntity>(&self, pos: IVec3) -> Option<&M> {
        self.tile_slot(pos)?.get()
    }

    /// Every loaded tile entity of one type, in no particular order.
    pub fn tiles<M: TileEntity>(&self) -> impl Iterator<Item = (IVec3, &M)> {
        self.tile_slots().filter_map(|(pos, slot)| Some((pos, slot.get()?)))
    }

    /// Lends the tile entity at a position to `visit`, if it is an `M`: to change its fields, say.
    pub fn with_tile<M: TileEntity, R>(
        &mut self,
        pos: IVec3,
        visit: impl FnOnce(&mut M, &mut Site) -> R,
    ) -> Option<R> {
        let is_wanted = |vtable: &BehaviourVtable| vtable.machine == TypeId::of::<M>();
        if self.vtable_at(pos).is_some_and(is_wanted) {
            self.start_block(pos, self.get(pos));
        }
        let result = self.step_tile(pos, pos, false, |machine: &mut M, dt, site| {
            machine.skip(dt);
            visit(machine, site)
        });
        self.deliver_messages();
        result
    }

    fn tile_slot(&self, pos: IVec3) -> Option<&TileSlot> {
        self.machines_at(pos)?.tile(pos)
    }

    /// A copy of a tile entity's machine with its clocks up to date.
    pub(crate) fn copy_machine(&self, pos: IVec3) -> Option<AnyMachine> {
        self.tile_slot(pos)?.copy(self.clock_in(ChunkPos::of(pos)))
    }

    /// Makes the machine of a block that has none, unless data of another kind takes its place.
    pub(super) fn start_tile(&mut self, pos: IVec3, vtable: TileVtable) {
        let has_data = |world: &Self| world.chunk(ChunkPos::of(pos))?.tile(pos).map(drop);
        if self.tile_slot(pos).is_none() && has_data(self).is_none() {
            self.remember(pos);
            let machine = self.at_site(pos, pos, vtable.start);
            self.insert_tile(pos, machine);
            self.tile_changed(pos);
            self.end_step(pos);
        }
    }

    /// Gives a block a machine whose clocks are up to date.
    pub(crate) fn insert_tile(&mut self, pos: IVec3, machine: AnyMachine) {
        let since = self.clock_in(ChunkPos::of(pos));
        let deadline = deadline_of(machine.wake(), since);
        self.machines_mut(pos)
            .insert_tile(pos, TileSlot { machine: Some(machine), since, deadline });
        self.schedule(pos, deadline);
    }

    /// Lends a machine to `run`, with the time since its clocks last moved. If it `was_due`, its
    /// entry in the schedule is used up.
    #[inline]
    fn step_tile<M: TileEntity, R>(
        &mut self,
        pos: IVec3,
        source: IVec3,
        was_due: bool,
        run: impl FnOnce(&mut M, Duration, &mut Site) -> R,
    ) -> Option<R> {
        self.remember(pos);
        let (slot, now) = self.tile_slot_mut(pos)?;
        let mut machine = slot.machine.take()?;
        let Some(typed) = (&mut *machine as &mut dyn Any).downcast_mut::<M>() else {
            slot.machine = Some(machine);
            return None;
        };
        let dt = Duration::from_nanos(now - std::mem::replace(&mut slot.since, now));

        // A hook that panics must not cost the block its machine.
        let step = AssertUnwindSafe(|| self.at_site(pos, source, |site| run(typed, dt, site)));
        let result = catch_unwind(step);
        let deadline = deadline_of(typed.next_wake(), now);
        let (slot, _) = self.tile_slot_mut(pos).expect("hooks only read the world");
        slot.machine = Some(machine);
        if std::mem::replace(&mut slot.deadline, deadline) != deadline || was_due {
            self.schedule(pos, deadline);
        }
        self.tile_changed(pos);
        let result = result.unwrap_or_else(|panic| resume_unwind(panic));
        self.end_step(pos);
        Some(result)
    }
}

#[inline]
fn deadline_of(wake: Wake, now: u64) -> u64 {
    match wake {
        Wake::EveryFrame => EVERY_FRAME,
        Wake::After(left) => deadline(now, left),
        Wake::Never => NEVER,
    }
}
