//! Each kind of block, once.

mod looks;
mod machines;
mod name;

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::behaviour::Role;
use crate::{BlockId, Error, Properties};
use machines::MachineKind;
use name::{StateName, kind_of};

/// The names and properties of all block states.
///
/// It only grows, through `&self`, so that worker threads can add the blocks that they meet while
/// a world uses it. Reading by id takes no lock.
pub struct Registry {
    entries: boxcar::Vec<Entry>,
    names: RwLock<Names>,
    machines: boxcar::Vec<MachineKind>,
    any_hears_neighbours: AtomicBool,
}

struct Entry {
    name: Box<str>,
    /// The first state that was registered of this kind of block.
    kind: BlockId,
    properties: Properties,
    role: Option<Arc<Role>>,
}

#[derive(Default)]
struct Names {
    states: HashMap<Box<str>, BlockId>,
    kinds: HashMap<Box<str>, BlockId>,
}

impl Registry {
    /// A registry that holds only air.
    pub fn new() -> Self {
        let registry = Self {
            entries: boxcar::Vec::new(),
            names: RwLock::default(),
            machines: boxcar::Vec::new(),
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
        if self.find(&names, &name).is_some() {
            return Err(Error::DuplicateBlock(name.to_string()));
        }
        self.push_state(&mut names, &name, properties)
    }

    /// The block of this name, which is registered as a plain one if it is new.
    ///
    /// A new block's properties are guessed from its name: Minecraft's shapes, liquids, plants and
    /// lights are known, `vox:rrggbb` is a cube of that colour, and anything else a solid cube.
    ///
    /// # Errors
    /// If the name is malformed, or the registry is full.
    pub fn intern(&self, name: &str) -> Result<BlockId, Error> {
        self.intern_with(name, || looks::guess(name))
    }

    /// Like [`intern`](Self::intern), with the properties to give a new block.
    pub fn intern_with(
        &self,
        name: &str,
        properties: impl FnOnce() -> Properties,
    ) -> Result<BlockId, Error> {
        if let Some(id) = self.id(name) {
            return Ok(id);
        }
        let name = StateName::parse(name)?;
        let properties = self.looks_of_kind(&name).unwrap_or_else(properties);
        let mut names = self.names_mut();
        // Another thread may have met the same name meanwhile.
        self.find(&names, &name).map_or_else(|| self.push_state(&mut names, &name, properties), Ok)
    }

    /// The block of this name. Keys may be in any order, and those of a stateful block that are
    /// left out are as in its initial state.
    pub fn id(&self, name: &str) -> Option<BlockId> {
        let names = self.names();
        let exact = names.states.get(name).copied();
        exact.or_else(|| self.find(&names, &StateName::parse(name).ok()?))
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
        self.entry(id).kind
    }

    /// The block's properties.
    #[inline]
    pub fn properties(&self, id: BlockId) -> &Properties {
        &self.entry(id).properties
    }

    /// Whether this registry has given out the id.
    #[inline]
    pub fn contains(&self, id: BlockId) -> bool {
        self.entries.get(id.index()).is_some()
    }

    /// How many block states there are, air included.
    #[expect(clippy::len_without_is_empty, reason = "air is always there")]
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

    fn find(&self, names: &Names, name: &StateName) -> Option<BlockId> {
        let exact = names.states.get(name.to_string().as_str()).copied();
        exact.or_else(|| self.complete(names, name))
    }

    fn push_state(
        &self,
        names: &mut Names,
        name: &StateName,
        properties: Properties,
    ) -> Result<BlockId, Error> {
        let role = self.inherited_role(names, name);
        self.push(names, name, properties, role)
    }

    fn push(
        &self,
        names: &mut Names,
        name: &StateName,
        properties: Properties,
        role: Option<Arc<Role>>,
    ) -> Result<BlockId, Error> {
        let text = name.to_string();
        let Ok(id) = u16::try_from(self.len()).map(BlockId) else {
            return Err(Error::TooManyBlocks(text));
        };
        let kind = *names.kinds.entry(name.kind.into()).or_insert(id);
        names.states.insert(text.as_str().into(), id);
        self.entries.push(Entry { name: text.into(), kind, properties, role });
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
