//! The kinds of block that have a machine.

use std::any::TypeId;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use glam::IVec3;

use super::aliases::Lineage;
use super::name::StateName;
use super::{Names, Registry, Source, Traits};
use crate::behaviour::{AnyMachine, BehaviourVtable};
use crate::{BlockId, Error, Properties, TileData, TileFormat};

/// Makes a machine of saved bytes that are in an earlier form, if they are.
pub(super) type Upgrade = Box<dyn Fn(&[u8]) -> Option<AnyMachine> + Send + Sync>;

/// One state of a kind that is being registered.
pub(crate) struct NewState {
    pub name: String,
    properties: Properties,
    /// The rows of the timers that run in it.
    pub timers: Box<[u16]>,
    pub lineage: Lineage,
}

impl NewState {
    pub fn new(name: String, properties: Properties) -> Self {
        Self { name, properties, timers: Box::default(), lineage: Lineage::default() }
    }
}

pub(super) struct MachineKind {
    pub vtable: Arc<BehaviourVtable>,
    /// Its states have the ids from here on, one for each lineage.
    pub first: BlockId,
    pub lineages: Vec<Lineage>,
    pub initial: BlockId,
}

impl Registry {
    /// Registers all states of a new kind, or none, and returns the initial one.
    pub(crate) fn add_kind(
        &self,
        name: &str,
        states: Vec<NewState>,
        vtable: BehaviourVtable,
    ) -> Result<BlockId, Error> {
        let kind = StateName::parse(name)?.kind;
        let parsed = states.iter().map(|state| StateName::parse(&state.name));
        let parsed = parsed.collect::<Result<Vec<_>, _>>()?;
        let mut seen = HashSet::new();
        if let Some(twice) = parsed.iter().find(|state| !seen.insert(&state.pairs)) {
            return Err(Error::DuplicateBlock(twice.to_string()));
        }
        let mut names = self.names_mut();
        if names.kinds.contains_key(kind) {
            return Err(Error::DuplicateBlock(kind.to_owned()));
        }
        let first = self.len();
        if first + states.len() > BlockId::LIMIT {
            return Err(Error::TooManyBlocks(kind.to_owned()));
        }

        self.any_hears_neighbours.fetch_or(vtable.hears_neighbours, Relaxed);
        let source = if vtable.tile.is_some() { Source::Added } else { Source::Machine };
        let vtable = Arc::new(vtable);
        for (name, state) in parsed.iter().zip(&states) {
            let (vtable, timers) = (Some(vtable.clone()), state.timers.clone());
            let traits = Traits { vtable, timers, ..Traits::default() };
            self.push(&mut names, name, state.properties.clone(), source, traits)?;
        }
        let lineages: Vec<_> = states.into_iter().map(|state| state.lineage).collect();
        let initial = (0..lineages.len()).min_by_key(|&state| lineages[state].departures);
        let initial = BlockId((first + initial.unwrap_or(0)) as u16);
        self.machines.push(MachineKind { vtable, first: BlockId(first as u16), lineages, initial });
        Ok(initial)
    }

    pub(super) fn machine_kind(&self, names: &Names, kind: &str) -> Option<&MachineKind> {
        let first = *names.kinds.get(kind)?;
        self.machines.iter().map(|(_, kind)| kind).find(|kind| kind.first == first)
    }

    /// What a later state of a kind takes on: the machine of a tile entity, but not that of a
    /// stateful block, which has no such configuration.
    pub(super) fn inherited_traits(&self, names: &Names, kind: &str) -> Traits {
        let vtable = self.machine_kind(names, kind).map(|kind| kind.vtable.clone());
        Traits { vtable: vtable.filter(|vtable| vtable.tile.is_some()), ..Traits::default() }
    }

    pub(crate) fn push_upgrade(&self, machine: TypeId, upgrade: Upgrade) {
        self.upgrades.push((machine, upgrade));
    }

    /// The machine that a saved tile entity holds, if its block has a machine of that name.
    pub(crate) fn revive(
        &self,
        pos: IVec3,
        block: BlockId,
        data: &TileData,
    ) -> Result<Option<AnyMachine>, Error> {
        let Some(&BehaviourVtable { machine, tile: Some(tile), .. }) = self.vtable(block) else {
            return Ok(None);
        };
        if data.format != TileFormat::Machine || !self.was_called(block, &data.name) {
            return Ok(None);
        }
        let upgraded = |cause| {
            let upgrades = self.upgrades.iter().map(|(_, upgrade)| upgrade);
            let mut upgrades = upgrades.filter(|(target, _)| *target == machine);
            let upgraded = upgrades.find_map(|(_, upgrade)| upgrade(&data.bytes));
            upgraded.ok_or_else(|| Error::Tile { name: data.name.clone(), pos, cause })
        };
        (tile.load)(&data.bytes).or_else(upgraded).map(Some)
    }

    #[inline]
    pub(crate) fn traits(&self, id: BlockId) -> &Traits {
        &self.entry(id).traits
    }

    #[inline]
    pub(crate) fn vtable(&self, id: BlockId) -> Option<&BehaviourVtable> {
        self.traits(id).vtable.as_deref()
    }

    /// The rows of the timers that run in a state of a stateful block.
    #[inline]
    pub(crate) fn timers(&self, id: BlockId) -> &[u16] {
        &self.traits(id).timers
    }

    /// Whether a new block has a tile entity or timers to start.
    #[inline]
    pub(crate) fn starts(&self, id: BlockId) -> bool {
        let Traits { vtable, timers, .. } = self.traits(id);
        !timers.is_empty() || vtable.as_ref().is_some_and(|vtable| vtable.tile.is_some())
    }

    /// The kind with a machine that has this name, or had it once.
    pub(crate) fn machine_called(&self, kind: &str) -> Option<(BlockId, &BehaviourVtable)> {
        self.vtables().find(|&(block, _)| self.was_called(block, kind))
    }

    /// The first kind whose machine takes events of a type.
    pub(crate) fn machine_taking(&self, event: TypeId) -> Option<(BlockId, &BehaviourVtable)> {
        self.vtables().find(|(_, vtable)| vtable.event == event)
    }

    /// Each kind with a machine, as its initial state.
    fn vtables(&self) -> impl Iterator<Item = (BlockId, &BehaviourVtable)> {
        self.machines.iter().map(|(_, kind)| (kind.initial, &*kind.vtable))
    }

    #[inline]
    pub(crate) fn has_machines(&self) -> bool {
        !self.machines.is_empty()
    }

    #[inline]
    pub(crate) fn any_hears_neighbours(&self) -> bool {
        self.any_hears_neighbours.load(Relaxed)
    }
}
