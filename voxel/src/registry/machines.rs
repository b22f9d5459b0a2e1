//! The kinds of block that have a machine.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::name::StateName;
use super::{Names, Registry};
use crate::behaviour::Role;
use crate::{BlockId, Error, Properties};

pub(super) struct MachineKind {
    role: Arc<Role>,
    /// Its states have the ids from here on.
    first: BlockId,
    states: usize,
    initial: BlockId,
}

impl Registry {
    /// Registers all states of a new kind, or none, and returns the one at `initial`.
    pub(crate) fn add_kind(
        &self,
        name: &str,
        states: Vec<(String, Properties)>,
        initial: usize,
        role: Role,
    ) -> Result<BlockId, Error> {
        let kind = StateName::parse(name)?.kind;
        let parsed =
            states.iter().map(|(name, _)| StateName::parse(name)).collect::<Result<Vec<_>, _>>()?;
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

        self.any_hears_neighbours.fetch_or(role.hears_neighbours, Relaxed);
        let role = Arc::new(role);
        for (name, (_, properties)) in parsed.iter().zip(&states) {
            self.push(&mut names, name, properties.clone(), Some(role.clone()))?;
        }
        let initial = BlockId((first + initial) as u16);
        self.machines.push(MachineKind {
            role,
            first: BlockId(first as u16),
            states: states.len(),
            initial,
        });
        Ok(initial)
    }

    /// The state of a stateful block that has all of a name's keys, and is otherwise as like the
    /// initial one as can be. So `door` is a door, and a save outlives the adding of a region.
    pub(super) fn complete(&self, names: &Names, name: &StateName) -> Option<BlockId> {
        let kind = self.machine_kind(names, name)?;
        let pairs = |id| StateName::parse(self.name(id)).map(|name| name.pairs).unwrap_or_default();
        let initial = pairs(kind.initial);
        let states =
            self.ids().skip(kind.first.index()).take(kind.states).map(|id| (id, pairs(id)));
        let fitting =
            states.filter(|(_, pairs)| name.pairs.iter().all(|pair| pairs.contains(pair)));
        let unlike = |(_, pairs): &(BlockId, Vec<_>)| {
            pairs.iter().filter(|pair| !initial.contains(pair)).count()
        };
        fitting.min_by_key(unlike).map(|(id, _)| id)
    }

    /// The properties for an unknown state of a kind with a machine.
    pub(super) fn looks_of_kind(&self, name: &StateName) -> Option<Properties> {
        Some(self.properties(self.machine_kind(&self.names(), name)?.initial).clone())
    }

    /// The role that a later state of a kind takes on: that of a tile entity, but not that of a
    /// stateful block, whose machine has no such configuration.
    pub(super) fn inherited_role(&self, names: &Names, name: &StateName) -> Option<Arc<Role>> {
        self.machine_kind(names, name)
            .map(|kind| &kind.role)
            .filter(|role| role.tile.is_some())
            .cloned()
    }

    fn machine_kind(&self, names: &Names, name: &StateName) -> Option<&MachineKind> {
        let first = *names.kinds.get(name.kind)?;
        self.machines.iter().map(|(_, kind)| kind).find(|kind| kind.first == first)
    }

    #[inline]
    pub(crate) fn role(&self, id: BlockId) -> Option<&Role> {
        self.entry(id).role.as_deref()
    }

    /// Each kind with a machine, as its initial state.
    pub(crate) fn roles(&self) -> impl Iterator<Item = (BlockId, &Role)> {
        self.machines.iter().map(|(_, kind)| (kind.initial, &*kind.role))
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
