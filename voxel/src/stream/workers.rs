//! The threads that wait for the disk, so that the frame need not.

use std::any::Any;
use std::io;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, unbounded};

use crate::store::{Save, Stamp, Store, StoreError, Values};
use crate::terrain::Terrain;
use crate::{Chunk, ChunkPos, Registry};

/// More would outrun what a frame can take in.
const MAX_FETCHERS: usize = 4;

pub(super) struct Workers {
    pub fetchers: Pool<ChunkPos, (ChunkPos, Fetch)>,
    pub saver: Pool<Batch, thread::Result<Result<(), StoreError>>>,
    pub store: Arc<Store>,
}

pub(super) enum Fetch {
    /// The file lacks the chunk. `Done` follows.
    Absent,
    Done(Result<Chunk, StoreError>),
    /// The biome has panicked. The game's thread goes on with it.
    Panicked(Box<dyn Any + Send>),
}

/// All that one commit holds.
pub(super) struct Batch {
    pub chunks: Vec<(ChunkPos, Arc<Chunk>)>,
    pub activity: Vec<u8>,
    pub values: Values,
    pub stamp: Stamp,
}

impl Workers {
    pub fn start(
        store: Store,
        terrain: Option<Terrain>,
        registry: &Arc<Registry>,
    ) -> io::Result<Self> {
        let (store, seed) = (Arc::new(store), terrain.as_ref().map(Terrain::seed));

        // One core is the frame's.
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let (file, blocks) = (store.clone(), registry.clone());
        let fetchers = Pool::start((cores - 1).clamp(1, MAX_FETCHERS), move |pos, reply| {
            let generate = || {
                reply((pos, Fetch::Absent));
                terrain.as_ref().map(|terrain| terrain.chunk(pos)).unwrap_or_default()
            };
            let fetch = || file.chunk(pos, &blocks).map(|saved| saved.unwrap_or_else(generate));
            let fetched = catch_unwind(AssertUnwindSafe(fetch));
            reply((pos, fetched.map_or_else(Fetch::Panicked, Fetch::Done)));
        })?;

        let (file, blocks) = (store.clone(), registry.clone());
        let saver = Pool::start(1, move |batch: Batch, reply| {
            let write = |save: &mut Save| {
                batch.chunks.iter().try_for_each(|(pos, chunk)| save.put(*pos, chunk))?;
                seed.map_or(Ok(()), |seed| save.put_seed(seed))?;
                save.put_activity(&batch.activity)?;
                save.put_values(batch.values)?;
                Ok(((), Some(batch.stamp)))
            };
            reply(catch_unwind(AssertUnwindSafe(|| file.commit(&blocks, write).map(drop))));
        })?;
        Ok(Self { fetchers, saver, store })
    }
}

/// Threads that share a queue of jobs. Dropping it waits for them, so that the file gets closed.
pub(super) struct Pool<Job, Reply> {
    // Fields drop in order, and closing the queue is what ends the threads.
    queue: Sender<Job>,
    replies: Receiver<Reply>,
    threads: Vec<Joined>,
}

struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}

impl<Job: Send + 'static, Reply: Send + 'static> Pool<Job, Reply> {
    fn start(
        count: usize,
        work: impl Fn(Job, &dyn Fn(Reply)) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let ((queue, jobs), (sender, replies)) = (unbounded(), unbounded());
        let mut pool = Self { queue, replies, threads: Vec::new() };
        for (jobs, work, sender) in std::iter::repeat_n((jobs, Arc::new(work), sender), count) {
            let run =
                move || jobs.iter().for_each(|job| work(job, &|reply| _ = sender.send(reply)));
            let thread = thread::Builder::new().name("voxel stream".into()).spawn(run)?;
            pool.threads.push(Joined(Some(thread)));
        }
        Ok(pool)
    }

    pub fn send(&self, job: Job) {
        self.queue.send(job).expect("workers outlive their queue");
    }

    pub fn reply(&self, wait: bool) -> Option<Reply> {
        if wait { self.replies.recv().ok() } else { self.replies.try_recv().ok() }
    }
}
