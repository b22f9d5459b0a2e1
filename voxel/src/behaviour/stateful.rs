//! Blocks whose ids are the states of a machine.

use std::any::TypeId;
use std::sync::Arc;
use std::time::Duration;

use fsm_runtime::chart::{Chart, Kind, Trigger};
use fsm_runtime::{Enumerable, Inspection, Outcome, StateId};
use glam::IVec3;
use heck::ToSnakeCase;

use super::schedule::NEVER;
use super::timers::time_left;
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
        let (now, earliest) =
            (paused_at.unwrap_or(self.activity.clock), machines.timers.earliest(pos, rows));
        let since = if catch_up { earliest.min(now) } else { now };
        for &row in rows {
            if let Some(deadline) = machines.timers.get(pos, row) {
                machine.set_timer(row.into(), time_left(since, deadline));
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

/// Gives a state its keys, its timers, and what it takes to find it under an earlier name.
fn describe<M: Enumerable>(
    machine: &M,
    mut state: NewState,
    timer_keys: &[(u16, Arc<str>)],
) -> Result<NewState, String> {
    let chart = M::CHART;
    let is_region = |state: usize| {
        chart.states[state].parent.is_some_and(|parent| chart.states[parent].kind == Kind::Parallel)
    };
    let name = |state: usize| chart.states[state].name.to_snake_case();
    let active: Vec<_> = machine.active().map(StateId::index).collect();

    let mut pairs = Vec::new();
    for &leaf in &active {
        if matches!(chart.states[leaf].kind, Kind::Atomic | Kind::Final) {
            let region = [leaf].into_iter().chain(chart.ancestors(leaf)).find(|&at| is_region(at));
            pairs.push((region.map_or("state".to_owned(), name), name(leaf)));
        }
    }
    let is_unusual = |&&state: &&usize| !chart.states[state].initial && !is_region(state);
    state.lineage.departures = active.iter().filter(is_unusual).count();
    state.lineage.active = active.iter().map(|&state| name(state)).collect();
    machine.fields(&mut |field, value, is_default| {
        let (key, value) = (field.to_snake_case(), value.to_string());
        // Only a name has a case to change. A number keeps its sign.
        let is_name = value.starts_with(char::is_alphabetic);
        pairs.push((key.clone(), if is_name { value.to_snake_case() } else { value }));
        state.lineage.fields.push(key);
        state.lineage.departures += usize::from(!is_default);
    });

    pairs.sort_unstable();
    if let Some([(key, _), _]) = pairs.array_windows().find(|[a, b]| a.0 == b.0) {
        return Err(format!("two of its fields or regions would both have the key `{key}`"));
    }
    let pairs: Vec<_> = pairs.iter().map(|(key, value)| format!("{key}={value}")).collect();
    state.name = format!("{}[{}]", state.name, pairs.join(","));
    let is_active = |row: &u16| {
        chart.rows[usize::from(*row)].source.is_none_or(|source| active.contains(&source))
    };
    state.timers = timer_keys.iter().map(|&(row, _)| row).filter(is_active).collect();
    Ok(state)
}

/// Each timer's row, with a key that outlives edits to other rows: `Flowing+after(250ms)`.
fn timer_keys(chart: &Chart) -> Result<Vec<(u16, Arc<str>)>, String> {
    let (mut keys, mut seen) = (Vec::new(), Vec::new());
    for (index, row) in chart.rows.iter().enumerate().filter(|(_, row)| !row.is_else) {
        let trigger = match row.trigger {
            Trigger::After(length) => format!("after({length})"),
            Trigger::Every(length) => format!("every({length})"),
            _ => continue,
        };
        let index = u16::try_from(index).map_err(|_| "it has more than 65,536 rows")?;
        let source = row.source.map_or("_", |source| chart.states[source].name);
        let key = format!("{source}+{trigger}").replace(char::is_whitespace, "");
        let twins = seen.iter().filter(|&earlier| *earlier == key).count();
        let numbered = if twins == 0 { key.clone() } else { format!("{key}#{}", twins + 1) };
        keys.push((index, numbered.into()));
        seen.push(key);
    }
    Ok(keys)
}
