//! Finds out what a load would say, without holding the world in memory.

use std::sync::Arc;

use rayon::prelude::*;
use redb::ReadableTable;
use serde::de::IgnoredAny;

use super::tables::{ACTIVITY_KEY, META, VALUE_PREFIX};
use super::{BATCH, Store, StoreError};
use crate::world::Origin;
use crate::{Registry, World};

impl Store {
    /// Reads everything, and returns each fault that would stop a load. `progress` is told the
    /// chunks done, and their total.
    ///
    /// It knows no machines, so it takes each saved tile entity as bytes.
    pub fn check(&self, progress: impl FnMut(usize, usize)) -> Result<Vec<StoreError>, StoreError> {
        self.check_with(Registry::new(), progress)
    }

    /// Like [`check`](Self::check), and also finds the tile entities that no longer fit the machines
    /// of a registry.
    pub fn check_with(
        &self,
        registry: impl Into<Arc<Registry>>,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Vec<StoreError>, StoreError> {
        let world = World::new(registry);
        let keys: Vec<String> = self.disk.read(|file| {
            file.open_table(META)?.iter()?.map(|entry| Ok(entry?.0.value().to_owned())).collect()
        })?;
        let names = keys.iter().filter_map(|key| key.strip_prefix(VALUE_PREFIX));
        let mut faults: Vec<_> =
            names.filter_map(|name| self.value::<IgnoredAny>(name).err()).collect();
        faults.extend(self.seed().err());
        faults.extend(self.history().err());
        if let Some(bytes) = self.meta(ACTIVITY_KEY)? {
            faults.extend(self.read_activity(&bytes, world.registry()).err());
        }
        let positions = self.positions()?;
        for (done, batch) in (0..).step_by(BATCH).zip(positions.chunks(BATCH)) {
            progress(done, positions.len());
            let fault = |&pos| self.read_chunk(&world, pos, Origin::Inserted).err();
            faults.par_extend(batch.par_iter().filter_map(fault));
        }
        Ok(faults)
    }
}
