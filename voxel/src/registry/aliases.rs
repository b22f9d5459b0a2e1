//! Finds the block that a name stands for today, after its kind was renamed or its machine edited.

use super::name::StateName;
use super::{Names, Registry};
use crate::{BlockId, Error};

/// A renaming. Both names are known to parse.
pub(super) struct Alias {
    old: Box<str>,
    new: Box<str>,
}

impl Alias {
    fn names(&self) -> [StateName<'_>; 2] {
        [&self.old, &self.new].map(|name| StateName::parse(name).expect("it parsed when added"))
    }
}

/// What it takes to find a state of a machine under the name of an earlier one.
#[derive(Default)]
pub(crate) struct Lineage {
    /// Every active state, in snake case.
    pub active: Vec<String>,
    /// The keys that are fields.
    pub fields: Vec<String>,
    /// How many of its states and fields are not the initial ones.
    pub departures: usize,
}

impl Registry {
    /// Says that blocks which are saved or imported as `old` are now called `new`. Their tile
    /// entities, timers and waiting events follow.
    ///
    /// Keys in `old` pick the blocks that have them, and are replaced by those in `new`. Other keys
    /// are kept.
    ///
    /// ```
    /// use voxel::{Properties, Registry};
    ///
    /// let registry = Registry::new();
    /// let log = registry.add("oak_log[axis=y]", Properties::solid([110, 85, 50]))?;
    /// registry.add_alias("log", "oak_log")?;
    /// registry.add_alias("oak_log[lying=false]", "oak_log[axis=y]")?;
    /// assert_eq!(registry.id("log[lying=false]"), Some(log));
    /// # Ok::<(), voxel::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a name is malformed, or the registry still has a block of the old one.
    pub fn add_alias(&self, old: &str, new: &str) -> Result<(), Error> {
        let (parsed, _) = (StateName::parse(old)?, StateName::parse(new)?);
        let mut names = self.names_mut();
        if let Some(taken) = self.states_of(&names, parsed.kind).find(|(_, it)| it.has_all(&parsed))
        {
            return Err(Error::DuplicateBlock(taken.1.to_string()));
        }
        names.aliases.push(Alias { old: old.into(), new: new.into() });
        names.resolved.clear();
        Ok(())
    }

    /// Whether a block's kind has this name, or had it once.
    pub(super) fn was_called(&self, block: BlockId, kind: &str) -> bool {
        if self.kind(block) == kind {
            return true;
        }
        let names = self.names();
        let (mut kinds, mut next) = (vec![kind], 0);
        while let Some(&kind) = kinds.get(next) {
            for [old, new] in names.aliases.iter().map(Alias::names) {
                if old.kind == kind && !kinds.contains(&new.kind) {
                    kinds.push(new.kind);
                }
            }
            next += 1;
        }
        kinds.contains(&self.kind(block))
    }

    /// The registered block that a name stands for, or else the name to register it under.
    pub(super) fn resolve<'a>(
        &self,
        names: &'a Names,
        name: StateName<'a>,
    ) -> Result<BlockId, StateName<'a>> {
        let exact = |name: &StateName| names.states.get(name.to_string().as_str()).copied();
        if let Some(id) = exact(&name) {
            return Ok(id);
        }
        let name = renamed(names, name);
        let found = exact(&name).or_else(|| self.state_of_machine(names, &name));
        found.or_else(|| self.state_with_more_keys(names, &name)).ok_or(name)
    }

    /// The state of a stateful block in which all that a name says is true, and which is otherwise
    /// as like the initial one as can be. So `door` is a door, and `door[state=open]` is still an
    /// open one after the machine has gained regions.
    pub(super) fn state_of_machine(&self, names: &Names, name: &StateName) -> Option<BlockId> {
        let kind = self.machine_kind(names, name.kind).filter(|kind| kind.vtable.tile.is_none())?;
        if let Some(id) = self.completed(names, name, kind.initial) {
            return Some(id);
        }
        let states = || self.ids().skip(kind.first.index()).zip(&kind.lineages);
        let is_field =
            |key: &str| states().any(|(_, it)| it.fields.iter().any(|field| field == key));
        let is_state = |value: &str| states().any(|(_, it)| it.active.iter().any(|at| at == value));
        let (fields, others): (Vec<_>, Vec<_>) =
            name.pairs.iter().partition(|(key, _)| is_field(key));
        // A field that the machine has lost is forgotten. A state that it has lost is not.
        let is_value = |value: &str| value.parse::<bool>().is_ok() || value.parse::<i64>().is_ok();
        let wanted: Vec<_> =
            others.iter().filter(|(_, it)| is_state(it) || !is_value(it)).collect();

        let fitting = states().filter(|(id, lineage)| {
            let has_field = |pair: &(&str, &str)| {
                StateName::parse(self.name(*id)).is_ok_and(|name| name.pairs.contains(pair))
            };
            wanted.iter().all(|(_, value)| lineage.active.iter().any(|state| state == value))
                && fields.iter().all(has_field)
        });
        fitting.min_by_key(|(_, lineage)| lineage.departures).map(|(id, _)| id)
    }

    /// The state of a machine that has a name's keys, and the other keys of the `initial` state. That
    /// is the usual answer, and takes no search through all the states.
    fn completed(&self, names: &Names, name: &StateName, initial: BlockId) -> Option<BlockId> {
        let mut whole = StateName::parse(self.name(initial)).ok()?;
        whole.pairs.retain(|pair| name.pairs.iter().all(|given| given.0 != pair.0));
        whole.pairs.extend(&name.pairs);
        whole.pairs.sort_unstable();
        let id = *names.states.get(whole.to_string().as_str())?;
        self.vtable(id).map(|_| id)
    }

    /// The first state that the game has added with all of a name's keys.
    fn state_with_more_keys(&self, names: &Names, name: &StateName) -> Option<BlockId> {
        let mut added = names.added.get(name.kind)?.iter().copied();
        added.find(|&id| StateName::parse(self.name(id)).is_ok_and(|state| state.has_all(name)))
    }

    fn states_of(
        &self,
        names: &Names,
        kind: &str,
    ) -> impl Iterator<Item = (BlockId, StateName<'_>)> {
        let first = names.kinds.get(kind).copied();
        let ids = self.ids().filter(move |&id| Some(self.first_of_kind(id)) == first);
        ids.filter_map(|id| Some((id, StateName::parse(self.name(id)).ok()?)))
    }
}

/// Applies each alias that fits once, so that a chain of them is followed and a ring ends.
fn renamed<'a>(names: &'a Names, mut name: StateName<'a>) -> StateName<'a> {
    let mut unused: Vec<_> = names.aliases.iter().map(Alias::names).collect();
    // The alias that names the most keys says the most about this block.
    unused.sort_by_key(|[old, _]| std::cmp::Reverse(old.pairs.len()));
    while let Some(at) =
        unused.iter().position(|[old, _]| old.kind == name.kind && name.has_all(old))
    {
        let [old, new] = unused.remove(at);
        let is_replaced = |key| old.pairs.iter().chain(&new.pairs).any(|pair| pair.0 == key);
        name.pairs.retain(|pair| !is_replaced(pair.0));
        name.pairs.extend(new.pairs);
        name.pairs.sort_unstable();
        name.kind = new.kind;
    }
    name
}
