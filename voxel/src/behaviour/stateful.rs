//! Blocks whose ids are the states of a machine.

use std::any::TypeId;
use std::time::Duration;

use fsm_runtime::{Enumerable, Inspection, Outcome};
use glam::IVec3;

use super::clock::{NEVER, time_left};
use super::naming::{describe, timer_keys};
use super::vtable::{Input, Target};
use super::{Behaviour, BehaviourVtable, Site};
use crate::registry::NewState;
use crate::world::Loaded;
use crate::{BlockId, ChunkPos, Error, Properties, Registry, World};

impl Registry {
    /// Registers a kind of block with one id for each configuration of a machine and each value of
    /// its fields, and returns that of the initial one. Such blocks take no more memory than plain
    /// ones, except while a timer runs.
    ///
    /// A state is named `door[hinge=open,power=off]`: each region with its active leaf, and each
    /// field with its value. Outside regions the leaf's key is `state`.
    ///
    /// # Errors
    /// If the name is malformed or taken, or the registry has no room for all the states.
    pub fn add_stateful<M: Behaviour + Enumerable>(
        &self,
        name: &str,
        mut properties: impl FnMut(&M) -> Properties,
    ) -> Result<BlockId, Error> {
        let refuse = |cause: String| Error::BadMachine { name: name.to_owned(), cause };
        if M::COUNT > BlockId::LIMIT {
            let (count, limit) = (M::COUNT, BlockId::LIMIT);
            return Err(refuse(format!(
                "it has {count} states, counting each value of its fields, and a registry holds {limit}; make it a tile entity"
            )));
        }
        let timer_keys = timer_keys(M::CHART).map_err(refuse)?;
        if !timer_keys.is_empty() && M::UPDATE.is_none() {
            return Err(refuse(
                "it has timers, so it must implement `Block` or set `UPDATE`".into(),
            ));
        }
        let states = (0..M::COUNT).map_while(M::from_index).map(|machine| {
            let state = NewState::new(name.to_owned(), properties(&machine));
            describe(&machine, state, &timer_keys).map_err(refuse)
        });
        let states = states.collect::<Result<_, _>>()?;
        let inspect = |world: &World, pos| world.state::<M>(pos).as_ref().map(Inspection::of);
        let vtable = BehaviourVtable { timer_keys, ..BehaviourVtable::of::<M>(step::<M>, inspect) };
        self.add_kind(name, states, vtable)
    }

    /// The machine that a block stands for, if it is a stateful block of an `M`.
    #[inline]
    pub fn state<M: Behaviour + Enumerable>(&self, block: BlockId) -> Option<M> {
        M::from_index(block.index() - self.first_state_of::<M>(block)?.index())
    }

    /// The block of the same kind in another state, if it is a stateful block of an `M`.
    #[inline]
    pub fn with_state<M: Behaviour + Enumerable>(
        &self,
        block: BlockId,
        machine: &M,
    ) -> Option<BlockId> {
        Some(BlockId(self.first_state_of::<M>(block)?.0 + machine.to_index() as u16))
    }

    #[inline]
    fn first_state_of<M: 'static>(&self, block: BlockId) -> Option<BlockId> {
        let vtable = self.vtable(block)?;
        (vtable.machine == TypeId::of::<M>() && vtable.tile.is_none())
            .then(|| self.first_of_kind(block))
    }
}

impl Site<'_> {
    /// Asks for a block of this one's own kind to be put at a position, in the state of a machine.
    /// Timers that are new there start afresh.
    ///
    /// # Panics
    /// If this block is not a stateful block of an `M`.
    #[inline]
    pub fn set_state<M: Behaviour + Enumerable>(&mut self, pos: IVec3, machine: &M) {
        let block = self.world().registry().with_state(self.world().get(self.pos()), machine);
        self.set(pos, block.expect("`set_state` takes the machine of the site's own block"));
    }
}

impl World {
    /// The machine of the block at a position, with its timers, if it is a stateful block of an `M`.
    #[inline]
    pub fn state<M: Behaviour + Enumerable>(&self, pos: IVec3) -> Option<M> {
        let block = self.get(pos);
        let mut machine = self.registry().state::<M>(block)?;
        if M::UPDATE.is_some() {
            self.load_timers(&mut machine, pos, self.registry().timers(block), false);
        }
        Some(machine)
    }

    /// Sets the timers of these rows to those of the machine's block. Returns the earliest deadline,
    /// and the time since it if the machine is to `catch_up` on that.
    #[inline]
    fn load_timers<M: Enumerable>(
        &self,
        machine: &mut M,
        pos: IVec3,
        rows: &[u16],
        catch_up: bool,
    ) -> (u64, Duration) {
        let loaded = rows.first().and_then(|_| self.loaded(ChunkPos::of(pos)));
        let Some(Loaded { machines: Some(machines), paused_at, .. }) = loaded else {
            return (NEVER, Duration::ZERO);
        };
        let now = paused_at.unwrap_or(self.activity.clock);
        let since = if catch_up { machines.timers.earliest(pos, rows).min(now) } else { now };
        let mut earliest = NEVER;
        for &row in rows {
            if let Some(deadline) = machines.timers.get(pos, row) {
                machine.set_timer(row.into(), time_left(since, deadline));
                earliest = earliest.min(deadline);
            }
        }
        (earliest, Duration::from_nanos(now - since))
    }
}

fn step<M: Behaviour + Enumerable>(world: &mut World, target: &Target, input: Input) -> Outcome {
    let Target { pos, source, block } = *target;
    let traits = world.registry().traits(block);
    let first = traits.kind;
    let decode = || M::from_index(block.index() - first.index()).expect("it is a state of `M`");
    let mut machine = decode();
    let is_time = matches!(input, Input::Time);
    let (was_due_at, late) = match M::UPDATE {
        Some(_) => world.load_timers(&mut machine, pos, &traits.timers, is_time),
        None => (NEVER, Duration::ZERO),
    };
    let outcome = match (input.into_event::<M>(), M::UPDATE) {
        (Some(event), _) => world.at_site(pos, source, |site| machine.on_event(event, site)),
        (None, Some(update)) if is_time => {
            world.at_site(pos, source, |site: &mut Site| update(&mut machine, late, site));
            Outcome::Ignored
        }
        _ => return Outcome::Ignored,
    };

    let next = BlockId(first.0 + machine.to_index() as u16);
    if next != block {
        world.write(pos, next).expect("the block is in a loaded chunk");
        if machine.concerns_neighbours(&decode()) {
            world.tell_neighbours(pos);
        }
    }
    if M::UPDATE.is_some() {
        let left = |row| Some(machine.timers().find(|&(running, _)| running == row)?.1);
        let scheduled = if is_time { NEVER } else { was_due_at };
        world.store_timers(pos, [block, next], scheduled, left);
    }
    world.end_step(pos);
    outcome
}
