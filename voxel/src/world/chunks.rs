//! Whole chunks coming and going.

use glam::IVec3;

use super::{Loaded, Origin, World};
use crate::behaviour::AnyMachine;
use crate::space::check_in_world;
use crate::{BlockId, Chunk, ChunkPos, Error};

/// A chunk that was checked, and whose machines were read, so that inserting it cannot fail.
pub(crate) struct Arrival {
    pos: ChunkPos,
    chunk: Chunk,
    machines: Vec<(IVec3, AnyMachine)>,
    origin: Origin,
}

impl World {
    /// Says whether there are chunks that are not in memory. If so, a write to a missing chunk is
    /// refused, and the chunks beside it do not [run](Self::is_running). If not, as at first, a
    /// missing chunk is air, and a write makes it.
    pub fn set_streamed(&mut self, streamed: bool) {
        if std::mem::replace(&mut self.streamed, streamed) != streamed {
            self.streaming_changed();
        }
    }

    /// What [`set_streamed`](Self::set_streamed) was last told.
    #[inline]
    pub fn is_streamed(&self) -> bool {
        self.streamed
    }

    /// A loaded chunk's blocks, data and opaque tile entities.
    #[inline]
    pub fn chunk(&self, pos: ChunkPos) -> Option<&Chunk> {
        self.chunks.get(&pos).map(|loaded| &loaded.chunk)
    }

    /// Every loaded chunk, in no particular order.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = (ChunkPos, &Chunk)> {
        self.chunks.iter().map(|(&pos, loaded)| (pos, &loaded.chunk))
    }

    #[inline]
    pub(crate) fn loaded(&self, pos: ChunkPos) -> Option<&Loaded> {
        self.chunks.get(&pos)
    }

    #[inline]
    pub(crate) fn loaded_mut(&mut self, pos: ChunkPos) -> &mut Loaded {
        self.chunks.get_mut(&pos).expect("the caller found the chunk loaded")
    }

    /// Puts a whole chunk in the place of any that is loaded there. It is dirty until it is
    /// [marked as saved](Self::mark_saved).
    ///
    /// Each block that was registered with a tile entity gets its saved machine, or else a new one
    /// as soon as the chunk [runs](Self::is_running). All other data is kept as it is.
    ///
    /// # Errors
    /// If it is outside the world, holds an id of another registry or a saved machine that no longer
    /// fits its type, or would replace [a saved chunk](Self::overwrite_saved) that was never loaded.
    pub fn insert_chunk(&mut self, pos: ChunkPos, chunk: Chunk) -> Result<(), Error> {
        self.insert_chunks([(pos, chunk)])
    }

    /// Inserts all of these chunks before any machine starts in them.
    ///
    /// # Errors
    /// As for [`insert_chunk`](Self::insert_chunk). None is inserted then.
    pub fn insert_chunks(
        &mut self,
        chunks: impl IntoIterator<Item = (ChunkPos, Chunk)>,
    ) -> Result<(), Error> {
        let arrivals = chunks.into_iter().map(|(pos, chunk)| {
            if self.saves.is_unread(pos) {
                return Err(Error::WouldReplaceSaved(pos));
            }
            self.arrival(pos, chunk, Origin::Inserted)
        });
        let arrivals = arrivals.collect::<Result<_, _>>()?;
        self.admit(arrivals);
        Ok(())
    }

    /// The part of inserting a chunk that can fail.
    pub(crate) fn arrival(
        &self,
        pos: ChunkPos,
        mut chunk: Chunk,
        origin: Origin,
    ) -> Result<Arrival, Error> {
        check_in_world(pos.origin())?;
        let mut highest = BlockId::AIR;
        for (_, section) in chunk.sections() {
            section.may_hold(|block| {
                highest = highest.max(block);
                false
            });
        }
        self.check_known(highest)?;
        let machines = self.revive_tiles(pos, &mut chunk)?;
        Ok(Arrival { pos, chunk, machines, origin })
    }

    /// Inserts chunks, and then starts their machines.
    pub(crate) fn admit(&mut self, arrivals: Vec<Arrival>) {
        let is_generated = |arrival: &&Arrival| arrival.origin == Origin::Generated;
        let generated: Vec<_> = arrivals.iter().filter(is_generated).map(|it| it.pos).collect();
        arrivals.into_iter().for_each(|arrival| self.admit_one(arrival));
        self.start_woken_chunks();
        // What its own blocks did as they started is part of generating a chunk.
        for pos in generated {
            let loaded = self.loaded_mut(pos);
            loaded.arrived = loaded.changed;
        }
    }

    fn admit_one(&mut self, Arrival { pos, chunk, machines, origin }: Arrival) {
        self.take_out(pos);
        for (y, section) in chunk.sections() {
            if section.is_loose() {
                self.packer.add(pos.section(y));
            }
            if self.registry.has_machines()
                && section.may_hold(|block| self.hears_random_ticks(block))
            {
                self.activity.ticking.insert(pos.section(y));
            }
        }
        self.put(pos, chunk, origin);
        machines.into_iter().for_each(|(at, machine)| self.insert_tile(at, machine));
        self.revive_timers(pos);
        self.review_chunks_around(pos);
    }

    /// Makes a chunk of air for an edit.
    pub(super) fn make_chunk(&mut self, pos: ChunkPos) {
        self.put(pos, Chunk::new(), Origin::Edit);
        self.review_chunks_around(pos);
        self.skip_waking(pos);
    }

    /// Adds a chunk that does not run yet.
    fn put(&mut self, pos: ChunkPos, chunk: Chunk, origin: Origin) {
        let (now, paused_at) = (self.revision.advance(), Some(self.activity.clock()));
        let is_saved = matches!(origin, Origin::Read(_) | Origin::Absent);
        let (machines, saved) = (None, if is_saved { now } else { Default::default() });
        let loaded =
            Loaded { chunk, machines, paused_at, origin, arrived: now, changed: now, saved };
        self.chunks.insert(pos, loaded);
        self.chunk_came(pos, origin);
    }

    /// Drops a chunk with its tile entities, and says whether it was loaded.
    pub fn remove_chunk(&mut self, pos: ChunkPos) -> bool {
        let was_loaded = self.take_out(pos);
        if was_loaded {
            self.review_chunks_around(pos);
        }
        was_loaded
    }

    fn take_out(&mut self, pos: ChunkPos) -> bool {
        if !self.chunks.contains_key(&pos) {
            return false;
        }
        self.chunk_going(pos);
        self.chunks.remove(&pos);
        self.advance_revision();
        true
    }

    /// A copy of a loaded chunk for another thread, with its machines and timers as data.
    ///
    /// # Errors
    /// If it is not loaded, or a machine cannot be serialized or could not be loaded again.
    pub fn snapshot(&self, pos: ChunkPos) -> Result<Chunk, Error> {
        let mut copy = self.chunk(pos).ok_or(Error::NotLoaded(pos))?.clone();
        self.save_attachments(pos, &mut copy)?;
        Ok(copy)
    }
}
