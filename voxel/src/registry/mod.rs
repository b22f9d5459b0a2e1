//! Each kind of block, once.

mod aliases;
mod guess;
mod machines;
mod name;
mod turning;

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::behaviour::BehaviourVtable;
use crate::{BlockId, Error, Properties};
use aliases::Alias;
pub(crate) use machines::NewState;
use machines::{MachineKind, Upgrade};
use name::{StateName, kind_of};
pub(crate) use turning::Turn;

/// Finds or registers the block of a saved name.
pub(crate) type Intern<'a> = &'a dyn Fn(&str) -> Result<BlockId, Error>;

/// The names and properties of all block states.
///
/// It only grows, through `&self`, so that worker threads can add the blocks that they meet while
/// a world uses it. Reading by id takes no lock.
pub struct Registry {
    entries: boxcar::Vec<Entry>,
    names: RwLock<Names>,
    machines: boxcar::Vec<MachineKind>,
    upgrades: boxcar::Vec<(TypeId, Upgrade)>,
    any_hears_neighbours: AtomicBool,
}

struct Entry {
    name: Box<str>,
    properties: Properties,
    source: Source,
    traits: Traits,
}

/// Who gave a block its properties.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// Nobody: they follow from its name.
    Guessed,
    /// Whoever met its name first, such as a biome or a save.
    Interned,
    Added,
    /// The game, as a state of a stateful block.
    Machine,
}

/// How a block behaves.
#[derive(Default)]
pub(crate) struct Traits {
    /// The first state that was registered of this kind of block.
    pub kind: BlockId,
    pub vtable: Option<Arc<BehaviourVtable>>,
    /// The rows of the timers that run in this state of a stateful block.
    pub timers: Box<[u16]>,
}

#[derive(Default)]
struct Names {
    states: HashMap<Box<str>, BlockId>,
    kinds: HashMap<Box<str>, BlockId>,
    /// The states of each kind that the game has added.
    added: HashMap<Box<str>, Vec<BlockId>>,
    aliases: Vec<Alias>,
    /// Other names that were found to stand for a state, since every chunk of a save repeats them.
    resolved: HashMap<Box<str>, BlockId>,
}

impl Registry {
    /// A registry that holds only air.
    pub fn new() -> Self {
        let registry = Self {
            entries: boxcar::Vec::new(),
            names: RwLock::default(),
            machines: boxcar::Vec::new(),
            upgrades: boxcar::Vec::new(),
            any_hears_neighbours: AtomicBool::new(false),
        };
        registry.add("air", Properties::EMPTY).expect("an empty registry has room for air");
        registry
    }

    /// Registers a plain block.
    ///
    /// # Errors
    /// If the name is malformed or taken, or the registry is full.
    pub fn add(&self, name: &str, properties: Properties) -> Result<BlockId, Error> {
        let name = StateName::parse(name)?;
        let mut names = self.names_mut();
        let text = name.to_string();
        if names.states.contains_key(&*text) || self.state_of_machine(&names, &name).is_some() {
            return Err(Error::DuplicateBlock(text));
        }
        self.push_state(&mut names, &name, properties, Source::Added)
    }

    /// The block of this name, which is registered as a plain one if it is new.
    ///
    /// A new block's properties are guessed from its name: Minecraft's shapes, liquids, plants and
    /// lights are known, `vox:rrggbb` is a cube of that colour, and anything else a solid cube.
    ///
    /// # Errors
    /// If the name is malformed, or the registry is full.
    pub fn intern(&self, name: &str) -> Result<BlockId, Error> {
        self.intern_saved(name, || None)
    }

    /// Like [`intern`](Self::intern), with the properties to give a new block.
    pub fn intern_with(
        &self,
        name: &str,
        properties: impl FnOnce() -> Properties,
    ) -> Result<BlockId, Error> {
        self.intern_by(name, |name| {
            (self.looks_of_kind(name).unwrap_or_else(properties), Source::Interned)
        })
    }

    /// Like [`intern`](Self::intern), with the properties that a save has kept for a new block.
    pub(crate) fn intern_saved(
        &self,
        name: &str,
        saved: impl FnOnce() -> Option<Properties>,
    ) -> Result<BlockId, Error> {
        self.intern_by(name, |name| match saved().or_else(|| self.looks_of_kind(name)) {
            Some(properties) => (properties, Source::Interned),
            None => (guess::properties(name), Source::Guessed),
        })
    }

    /// `describe` is given the name that a new block gets, and runs without the lock.
    fn intern_by(
        &self,
        text: &str,
        describe: impl FnOnce(&str) -> (Properties, Source),
    ) -> Result<BlockId, Error> {
        if let Some(id) = self.names().known(text) {
            return Ok(id);
        }
        let found =
            self.resolve(&self.names(), StateName::parse(text)?).map_err(|new| new.to_string());
        let id = found.or_else(|new| {
            let (name, (properties, source)) = (StateName::parse(&new)?, describe(&new));
            let mut names = self.names_mut();
            // Another thread may have met the same name meanwhile.
            let met = names.states.get(&*new).copied();
            met.map_or_else(|| self.push_state(&mut names, &name, properties, source), Ok)
        })?;
        if self.name(id) != text {
            self.names_mut().resolved.insert(text.into(), id);
        }
        Ok(id)
    }

    /// The properties for an unknown state of a kind with a machine.
    fn looks_of_kind(&self, name: &str) -> Option<Properties> {
        Some(self.properties(self.machine_kind(&self.names(), kind_of(name))?.initial).clone())
    }

    /// The block of this name, or of [an earlier one](Self::add_alias). Keys may be in any order.
    /// Those that are left out are as in the initial state of a stateful block, and as in the first
    /// state that was added of any other.
    pub fn id(&self, name: &str) -> Option<BlockId> {
        let names = self.names();
        names.known(name).or_else(|| self.resolve(&names, StateName::parse(name).ok()?).ok())
    }

    /// The block's full name, keys sorted: `door[hinge=open,power=off]`.
    ///
    /// # Panics
    /// This and the other lookups by id panic on an id that this registry has not given out.
    pub fn name(&self, id: BlockId) -> &str {
        &self.entry(id).name
    }

    /// The block's name without its state: `door`.
    pub fn kind(&self, id: BlockId) -> &str {
        kind_of(self.name(id))
    }

    /// Whether both are states of one kind of block.
    #[inline]
    pub fn same_kind(&self, a: BlockId, b: BlockId) -> bool {
        self.first_of_kind(a) == self.first_of_kind(b)
    }

    #[inline]
    pub(crate) fn first_of_kind(&self, id: BlockId) -> BlockId {
        self.traits(id).kind
    }

    /// The block's properties.
    #[inline]
    pub fn properties(&self, id: BlockId) -> &Properties {
        &self.entry(id).properties
    }

    /// Whether this registry has given out the id.
    #[inline]
    pub fn contains(&self, id: BlockId) -> bool {
        id.index() < self.len()
    }

    /// How many block states there are, air included.
    #[expect(clippy::len_without_is_empty, reason = "air is always there")]
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.count()
    }

    /// Every id, in order.
    pub fn ids(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..=u16::MAX).take(self.len()).map(BlockId)
    }

    #[inline]
    fn entry(&self, id: BlockId) -> &Entry {
        self.entries.get(id.index()).expect("the block id is from another registry")
    }

    #[cfg(feature = "store")]
    pub(crate) fn source(&self, id: BlockId) -> Source {
        self.entry(id).source
    }

    fn push_state(
        &self,
        names: &mut Names,
        name: &StateName,
        properties: Properties,
        source: Source,
    ) -> Result<BlockId, Error> {
        let traits = self.inherited_traits(names, name.kind);
        self.push(names, name, properties, source, traits)
    }

    fn push(
        &self,
        names: &mut Names,
        name: &StateName,
        properties: Properties,
        source: Source,
        traits: Traits,
    ) -> Result<BlockId, Error> {
        let text = name.to_string();
        let Ok(id) = u16::try_from(self.len()).map(BlockId) else {
            return Err(Error::TooManyBlocks(text));
        };
        let kind = *names.kinds.entry(name.kind.into()).or_insert(id);
        names.states.insert(text.as_str().into(), id);
        if source == Source::Added {
            names.added.entry(name.kind.into()).or_default().push(id);
        }
        self.entries.push(Entry {
            name: text.into(),
            properties,
            source,
            traits: Traits { kind, ..traits },
        });
        Ok(id)
    }

    // No user code runs under the lock, so a poisoned one still guards whole maps.
    fn names(&self) -> RwLockReadGuard<'_, Names> {
        self.names.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn names_mut(&self) -> RwLockWriteGuard<'_, Names> {
        self.names.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Names {
    fn known(&self, name: &str) -> Option<BlockId> {
        self.states.get(name).or_else(|| self.resolved.get(name)).copied()
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.ids().map(|id| self.name(id))).finish()
    }
}
