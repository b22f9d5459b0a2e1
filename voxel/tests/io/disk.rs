//! A disk that fills up, fails or stalls.

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use voxel::store::redb::{BackendError, StorageBackend};
use voxel::store::{Store, StoreError, Values};
use voxel::{ChunkPos, World};

use crate::support::*;

#[derive(Clone, Debug, Default)]
pub struct Disk(Arc<(Mutex<State>, Condvar)>);

#[derive(Clone, Debug, Default)]
pub struct State {
    bytes: Vec<u8>,
    /// What a power cut would leave.
    synced: Vec<u8>,
    /// How many more writes, resizes and syncs succeed.
    pub fails_after: Option<usize>,
    /// Whether syncs wait.
    pub is_stalled: bool,
    written: usize,
}

impl Disk {
    pub fn store(&self) -> Store {
        let disk = self.clone();
        Store::with_backend(move || disk.clone()).unwrap()
    }

    pub fn set(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.0.1.notify_all();
    }

    pub fn after_power_cut(&self) -> Store {
        let disk = Self::default();
        disk.set(|state| state.bytes = self.state().synced.clone());
        disk.store()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap()
    }

    fn change(&self, change: impl FnOnce(&mut State)) -> Result<(), BackendError> {
        let mut state = self.state();
        if let Some(left) = &mut state.fails_after {
            *left = left.checked_sub(1).ok_or(io::Error::from(io::ErrorKind::StorageFull))?;
        }
        change(&mut state);
        Ok(())
    }
}

impl StorageBackend for Disk {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.state().bytes.len() as u64)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let state = self.state();
        let bytes = state.bytes.get(offset as usize..offset as usize + out.len());
        out.copy_from_slice(bytes.ok_or(io::Error::other("past the end"))?);
        Ok(())
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        self.change(|state| state.bytes.resize(len as usize, 0))
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        drop(self.0.1.wait_while(self.state(), |state| state.is_stalled));
        self.change(|state| state.synced.clone_from(&state.bytes))
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        self.change(|state| {
            state.written += data.len();
            state.bytes[offset as usize..][..data.len()].copy_from_slice(data);
        })
    }
}

fn mark(world: &mut World, block: &str) -> Values {
    (0..3).for_each(|x| put(world, [16 * x, 0, 0], block));
    Values::new().with("mark", block)
}

/// The one mark that all parts of the saved world agree on.
fn saved_mark(store: &Store) -> String {
    let mut world = empty_world();
    store.load_all(&mut world).unwrap();
    let mark: String = store.value("mark").unwrap().unwrap();
    assert_eq!([0, 16, 32].map(|x| name(&world, [x, 0, 0])), [&mark; 3]);
    mark
}

#[test]
fn a_disk_that_fails_at_any_step_of_a_save_loses_nothing() {
    for steps in 0.. {
        let (disk, mut world) = (Disk::default(), empty_world());
        let store = disk.store();
        let values = mark(&mut world, "old");
        store.save(&mut world, values).unwrap();

        (0..3).for_each(|x| {
            world.insert_chunk(ChunkPos::new(x, 0), noisy_chunk(world.registry(), 16, 1)).unwrap()
        });
        disk.set(|state| state.fails_after = Some(steps));
        let values = mark(&mut world, "new");
        let Err(error) = store.save(&mut world, values) else {
            assert_eq!(saved_mark(&disk.after_power_cut()), "new");
            assert!(steps > 4);
            return;
        };
        assert!(
            matches!(&error, StoreError::Io(error) if error.kind() == io::ErrorKind::StorageFull),
            "{error}"
        );
        assert!(store.save(&mut world, Values::new()).is_err());
        assert_eq!(world.dirty_chunks().count(), 3);
        assert_eq!(saved_mark(&disk.after_power_cut()), "old");

        disk.set(|state| state.fails_after = None);
        store.save(&mut world, Values::new().with("mark", "new")).unwrap();
        assert_eq!(saved_mark(&disk.after_power_cut()), "new");
    }
}

#[test]
fn a_save_writes_only_what_changed() {
    let (disk, mut world) = (Disk::default(), empty_world());
    let (store, chunk) = (disk.store(), noisy_chunk(world.registry(), 200, 1));
    (0..200).for_each(|x| world.insert_chunk(ChunkPos::new(x, 0), chunk.clone()).unwrap());
    store.save(&mut world, Values::new()).unwrap();
    let all = std::mem::take(&mut disk.state().written);
    put(&mut world, [0, 0, 0], "gold");
    store.save(&mut world, Values::new()).unwrap();
    assert!(disk.state().written < all / 10);
}
