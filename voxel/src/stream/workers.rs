//! The threads that wait for the disk, so that the frame need not.

use std::io;
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use crate::store::{Store, StoreError, Values};
use crate::terrain::Terrain;
use crate::{Chunk, ChunkPos, Registry};

/// More would outrun what a frame can take in.
const MAX_FETCHERS: usize = 4;

pub(super) struct Workers {
    pub fetchers: Pool<ChunkPos, (ChunkPos, Fetch)>,
    pub saver: Pool<Batch, Result<(), StoreError>>,
    pub store: Arc<Store>,
}

pub(super) enum Fetch {
    /// The file lacks the chunk. `Done` follows.
    Absent,
    Done(Result<Chunk, StoreError>),
}

/// All that one commit holds.
pub(super) struct Batch {
    pub chunks: Vec<(ChunkPos, Arc<Chunk>)>,
    pub activity: Vec<u8>,
    pub values: Values,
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
            let chunk = file.chunk(pos, &blocks).map(|saved| saved.unwrap_or_else(generate));
            reply((pos, Fetch::Done(chunk)));
        })?;

        let (file, blocks) = (store.clone(), registry.clone());
        let saver = Pool::start(1, move |batch: Batch, reply| {
            reply(file.write(&blocks, |save| {
                batch.chunks.iter().try_for_each(|(pos, chunk)| save.put(*pos, chunk))?;
                seed.map_or(Ok(()), |seed| save.put_seed(seed))?;
                save.put_activity(&batch.activity)?;
                save.put_values(batch.values)
            }));
        })?;
        Ok(Self { fetchers, saver, store })
    }
}

/// Threads that share a queue of jobs. Dropping it waits for them, so that the file gets closed.
pub(super) struct Pool<Job, Reply> {
    // Fields drop in order, and closing the queue is what ends the threads.
    queue: Sender<Job>,
    /// In a mutex only so that a streamer is `Sync`, as engines ask of their resources.
    replies: Mutex<Receiver<thread::Result<Reply>>>,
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
        let ((queue, jobs), (sender, replies)) = (mpsc::channel(), mpsc::channel());
        let mut pool = Self { queue, replies: replies.into(), threads: Vec::new() };
        let shared = Arc::new((Mutex::new(jobs), work, sender));
        for shared in std::iter::repeat_n(shared, count) {
            let thread = thread::Builder::new().name("voxel stream".into()).spawn(move || {
                let (jobs, work, sender) = &*shared;
                let next = || jobs.lock().ok()?.recv().ok();
                while let Some(job) = next() {
                    let run = || work(job, &|reply| _ = sender.send(Ok(reply)));
                    if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(run)) {
                        _ = sender.send(Err(payload));
                    }
                }
            })?;
            pool.threads.push(Joined(Some(thread)));
        }
        Ok(pool)
    }

    pub fn send(&self, job: Job) {
        self.queue.send(job).expect("workers outlive their queue");
    }

    /// The next reply. A panic in a worker, such as a biome's, goes on here.
    pub fn reply(&mut self, wait: bool) -> Option<Reply> {
        let replies = self.replies.get_mut().unwrap_or_else(PoisonError::into_inner);
        let reply = if wait { replies.recv().ok() } else { replies.try_recv().ok() };
        reply.map(|reply| reply.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }
}
