//! Worlds that follow another, and run nothing themselves.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use glam::IVec3;

use super::{Change, Feed};
use crate::random::unique_id;
use crate::tile::LooseTile;
use crate::world::{Attachments, Origin};
use crate::{BlockId, Bounds, Chunk, ChunkPos, Error, Registry, TileData, World};

/// What a replica needs to catch up with its server: see [`ReplicaFeed`].
///
/// With the feature `store`, `encode` and `decode` turn it into bytes and back.
#[derive(Clone)]
pub struct Delta {
    pub(crate) registry: Arc<Registry>,
    /// Which feed it is from, and its place among that feed's deltas. Number 0 holds a whole world.
    pub(crate) feed: u64,
    pub(crate) number: u64,
    pub(crate) is_streamed: bool,
    /// Only `Block`, `Fill` and `ChunkLeft`.
    pub(crate) edits: Vec<Change>,
    /// As they are after all the edits, as are the tile entities.
    pub(crate) chunks: Vec<(ChunkPos, Chunk)>,
    pub(crate) tiles: Vec<(IVec3, Option<TileData>)>,
}

impl fmt::Debug for Delta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delta")
            .field("number", &self.number)
            .field("edits", &self.edits.len())
            .field("chunks", &self.chunks.len())
            .field("tiles", &self.tiles.len())
            .finish_non_exhaustive()
    }
}

/// The server's end of one replica. Its first [`Delta`] holds the whole world, so a replica may
/// join at any time.
///
/// ```
/// use voxel::{Registry, World, ivec3};
///
/// let mut server = World::new(Registry::new());
/// let mut replica = World::replica(server.registry().clone());
/// let mut feed = server.replica_feed();
/// for x in 0..3 {
///     server.set(ivec3(x, 0, 0), server.registry().intern("stone")?)?;
///     if let Some(delta) = feed.read(&mut server)? {
///         replica.apply(&delta)?;
///     }
/// }
/// assert_eq!(replica.get(ivec3(2, 0, 0)), server.get(ivec3(2, 0, 0)));
/// # Ok::<(), voxel::Error>(())
/// ```
#[derive(Debug)]
pub struct ReplicaFeed {
    feed: Feed,
    id: u64,
    next: u64,
    was_streamed: bool,
}

impl ReplicaFeed {
    /// What has changed since the last call, if anything. It holds blocks, and no tile entity,
    /// timer or data of a chunk. A feed that has fallen too far behind sends the whole world again.
    ///
    /// # Errors
    /// If the world is another than the one that made the feed.
    pub fn read(&mut self, world: &mut World) -> Result<Option<Delta>, Error> {
        self.read_with_tiles(world, |_, _| false)
    }

    /// Like [`read`](Self::read), but with those of the new and changed tile entities that `shows`
    /// picks by their position and block.
    ///
    /// # Errors
    /// Also if one of those cannot be serialized. The next delta then holds the whole world.
    pub fn read_with_tiles(
        &mut self,
        world: &mut World,
        mut shows: impl FnMut(IVec3, BlockId) -> bool,
    ) -> Result<Option<Delta>, Error> {
        let changes = match self.feed.read(world) {
            Err(Error::FeedOverrun) => None,
            changes => Some(changes?),
        };
        // Until this delta is made, the changes that were just read could get lost.
        let number = std::mem::take(&mut self.next);
        let (number, changes) = match changes.filter(|_| number > 0) {
            Some(changes) => (number, changes),
            None => (0, world.chunks().map(|(pos, _)| Change::ChunkCame(pos)).collect()),
        };

        let (mut edits, mut whole, mut stepped) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for change in changes {
            match change {
                Change::ChunkCame(pos) => _ = whole.insert(pos),
                Change::Paste { bounds } => _ = whole.insert(ChunkPos::of(bounds.min())),
                Change::Tile(pos) => _ = stepped.insert(pos.to_array()),
                edit => edits.push(edit),
            }
        }
        let mut chunks = Vec::new();
        for (pos, chunk) in whole.into_iter().filter_map(|pos| Some((pos, world.chunk(pos)?))) {
            chunks.push((pos, chunk.blocks_only()));
            stepped
                .extend(world.attached_in(pos, pos.bounds()).iter().map(|(at, _)| at.to_array()));
        }
        let mut tiles = Vec::new();
        for pos in stepped.into_iter().map(IVec3::from) {
            let block = world.get(pos);
            // A stateful block has no tile entity to send, however often its timers change.
            let is_stateful = world.registry().vtable(block).is_some_and(|it| it.tile.is_none());
            if world.chunk(ChunkPos::of(pos)).is_some() && !is_stateful && shows(pos, block) {
                let tile = world.copy_tile(pos);
                let data = tile.map(|tile| tile.save(pos, world.registry().kind(block)));
                tiles.push((pos, data.transpose()?));
            }
        }

        let is_streamed = world.is_streamed();
        let is_news = std::mem::replace(&mut self.was_streamed, is_streamed) != is_streamed
            || number == 0
            || edits.len() + chunks.len() + tiles.len() > 0;
        self.next = number + u64::from(is_news);
        let (registry, feed) = (world.registry().clone(), self.id);
        Ok(is_news.then_some(Delta { registry, feed, number, is_streamed, edits, chunks, tiles }))
    }

    /// Makes the next delta hold the whole world, for a replica that has missed one.
    pub fn restart(&mut self) {
        self.next = 0;
    }
}

impl World {
    /// An empty world that follows another through [`apply`](Self::apply). No block in it ever runs.
    pub fn replica(registry: impl Into<Arc<Registry>>) -> Self {
        let mut world = Self::new(registry);
        world.activity.is_replica = true;
        world
    }

    /// A new source of the deltas that keep one [replica](Self::replica) of this world in step.
    pub fn replica_feed(&mut self) -> ReplicaFeed {
        ReplicaFeed { feed: self.feed(), id: unique_id(), next: 0, was_streamed: false }
    }

    /// Makes the changes of a delta in this replica, without running any hook.
    ///
    /// # Errors
    /// If this world is no replica, the delta is of another registry or is not the one that comes
    /// next, or a tile entity does not fit its machine.
    pub fn apply(&mut self, delta: &Delta) -> Result<(), Error> {
        if !self.activity.is_replica {
            return Err(Error::NotAReplica);
        }
        if !Arc::ptr_eq(&delta.registry, self.registry()) {
            return Err(Error::OtherRegistry);
        }
        let expected = self.last_delta.filter(|&(feed, _)| feed == delta.feed);
        let expected = expected.map_or(0, |(_, number)| number.saturating_add(1));
        if delta.number != 0 && delta.number != expected {
            return Err(Error::FeedGap { expected, found: delta.number });
        }

        // All that can fail comes first.
        delta.edits.iter().try_for_each(|edit| self.check_edit(edit))?;
        let chunks = delta.chunks.iter();
        let arrivals =
            chunks.map(|(pos, chunk)| self.arrival(*pos, chunk.clone(), Origin::Inserted));
        let arrivals = arrivals.collect::<Result<_, _>>()?;
        let tiles = delta.tiles.iter().map(|(pos, data)| Ok((*pos, self.read_tile(*pos, data)?)));
        let tiles: Vec<_> = tiles.collect::<Result<_, Error>>()?;

        if delta.number == 0 {
            self.loaded_in(Bounds::WORLD).into_iter().for_each(|pos| _ = self.remove_chunk(pos));
        }
        delta.edits.iter().try_for_each(|edit| self.make_edit(edit))?;
        self.admit(arrivals);
        for (pos, tile) in tiles {
            self.replace_tile(pos, tile);
        }
        self.set_streamed(delta.is_streamed);
        self.last_delta = Some((delta.feed, delta.number));
        Ok(())
    }

    fn check_edit(&self, edit: &Change) -> Result<(), Error> {
        let (bounds, old, new) = match *edit {
            Change::Block { pos, old, new } => (Bounds::new(pos, pos), Some(old), new),
            Change::Fill { bounds, old, new } => (bounds, old, new),
            _ => return Ok(()),
        };
        self.check_fill(bounds, old, new)
    }

    fn make_edit(&mut self, edit: &Change) -> Result<(), Error> {
        match *edit {
            Change::Block { pos, new, .. } => _ = self.set(pos, new)?,
            Change::Fill { bounds, old, new } => _ = self.edit_box(bounds, old, new)?,
            Change::ChunkLeft(pos) => _ = self.remove_chunk(pos),
            _ => {}
        }
        Ok(())
    }

    /// Reads a tile entity as the machine of its own kind, since its block may be still to come.
    fn read_tile(&self, pos: IVec3, data: &Option<TileData>) -> Result<Option<LooseTile>, Error> {
        let Some(data) = data else {
            return Ok(None);
        };
        let registry = self.registry();
        let kind = registry.machine_called(&data.name);
        let machine = kind.map_or(Ok(None), |(block, _)| registry.revive(pos, block, data))?;
        Ok(Some(LooseTile::new(machine, data.clone())))
    }

    fn replace_tile(&mut self, pos: IVec3, tile: Option<LooseTile>) {
        if Bounds::WORLD.contains(pos) && self.chunk(ChunkPos::of(pos)).is_some() {
            let block = self.get(pos);
            self.detach(pos, block);
            self.attach(pos, block, Attachments { tile, ..Attachments::default() });
        }
    }
}
