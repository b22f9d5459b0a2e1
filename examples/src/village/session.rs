//! A village with its file: it streams the terrain, and saves the agents with the blocks.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{IVec3, ivec3};
use voxel::import::{self, Import, LeftOut};
use voxel::store::{Store, Values};
use voxel::stream::{Streamer, Viewer};
use voxel::terrain::{Meadow, Seed, Terrain};
use voxel::{Bounds, ChunkPos, Registry};

use super::{HAMLET_RADIUS, Life, Population, Village, cell_of, flattest_site, place_of};

/// The name under which the agents are saved. Another layout of them needs another name.
const LIFE: &str = "village/1";
/// How far from the origin a site is looked for, in blocks.
const SURVEYED: i32 = 160;
const MOST_CHUNKS_SURVEYED: usize = 4096;

/// A village that is kept in a file.
pub struct Session {
    /// The village.
    pub village: Village,
    /// How many chunks are kept around the player. Those of the hamlets are always kept.
    pub view_radius: u8,
    streamer: Streamer,
}

impl Session {
    /// Goes on with the village in a saved world. Where there is none yet, it founds one with this
    /// population; where there is no such file, on new terrain from the seed.
    ///
    /// # Errors
    /// If the file cannot be opened, is damaged, or has terrain from another seed.
    pub fn open(path: &Path, seed: Option<u64>, population: Population) -> Result<Self> {
        let mut village = Village::new();
        let store = Store::open(path)?;
        let registry = village.world.registry().clone();
        // An imported world has chunks and no seed, and ends where they do.
        let is_imported = store.seed()?.is_none() && !store.positions()?.is_empty();
        let seed = seed.or(store.seed()?).unwrap_or(1);
        let terrain = (!is_imported).then_some(Terrain::new(seed, Meadow::new(&registry)?));
        let life = store.value::<Life>(LIFE)?;
        let mut streamer = Streamer::new(&mut village.world, store, terrain)?;

        if let Some(life) = life {
            life.hamlets.iter().for_each(|hamlet| village.map.add_landmarks(hamlet));
            village.life = life;
        } else {
            let heights = match is_imported {
                true => survey_saved(streamer.store(), &registry)?,
                false => survey_meadow(seed),
            };
            let site = flattest_site(&heights).unwrap_or(ivec3(8, 64, 8));
            streamer.settle(&mut village.world, [Viewer::new(site, HAMLET_RADIUS)])?;
            village.world.set_seed(seed);
            village.found(site, population, seed)?;
        }
        let mut session = Self { village, view_radius: 1, streamer };
        session.wait_for_chunks()?;
        Ok(session)
    }

    /// Makes a saved world out of a Minecraft region, a folder of them or a MagicaVoxel model.
    /// Returns what was left out.
    ///
    /// # Errors
    /// If nothing of the source can be read, or the world cannot be written.
    pub fn import(source: &Path, path: &Path) -> Result<LeftOut> {
        let (mut left_out, mut is_empty) = (LeftOut::default(), true);
        let registry = Registry::new();
        // Under another name until it is whole, or a failure would leave an empty world to play in.
        let folder = tempfile::tempdir_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
        let draft = folder.path().join("draft");
        Store::open(&draft)?.write(&registry, |save| {
            for file in import::files(source)? {
                let import = Import::read(file, &registry)
                    .or_else(|error| left_out.skip(error).map(|()| Import::default()))?;
                left_out.merge(&import.left_out);
                is_empty &= import.chunks.is_empty();
                for (pos, chunk) in import.chunks {
                    save.put(pos, &chunk)?;
                }
            }
            ensure!(!is_empty, "{} has no blocks that can be read\n{left_out}", source.display());
            anyhow::Ok(())
        })?;
        std::fs::rename(draft, path)?;
        Ok(left_out)
    }

    /// Loads and drops chunks as the player moves, and saves now and then. Call it once a frame.
    ///
    /// # Errors
    /// If a chunk cannot be read or a save fails. Nothing is lost, and the game can go on.
    pub fn stream(&mut self) -> Result<()> {
        let viewers = self.viewers();
        let Village { world, life, .. } = &mut self.village;
        Ok(self.streamer.update(world, viewers, || Values::new().with(LIFE, life))?)
    }

    /// Waits until all the chunks in view are there.
    ///
    /// # Errors
    /// If one cannot be read.
    pub fn wait_for_chunks(&mut self) -> Result<()> {
        let viewers = self.viewers();
        Ok(self.streamer.settle(&mut self.village.world, viewers)?)
    }

    /// Puts the player in a cell, or as far above it as it takes to be clear of blocks.
    ///
    /// # Errors
    /// If the chunks there cannot be read.
    pub fn send_player_to(&mut self, cell: IVec3) -> Result<()> {
        let viewers = self.viewers().into_iter().chain([Viewer::new(cell, 1)]);
        self.streamer.settle(&mut self.village.world, viewers)?;
        self.village.life.player.drop_at(place_of(cell), &self.village.world);
        Ok(())
    }

    /// Saves the blocks, and every agent in the middle of what it is doing, in one commit.
    ///
    /// # Errors
    /// If the disk fails. The file still holds the save before.
    pub fn save(&mut self) -> Result<()> {
        let values = Values::new().with(LIFE, &self.village.life);
        let saved = self.streamer.flush(&mut self.village.world, values);
        saved.context("the village could not be saved")
    }

    fn viewers(&self) -> Vec<Viewer> {
        let player = Viewer::new(cell_of(self.village.player().position()), self.view_radius);
        let hamlets = self.village.hamlets().iter();
        let hamlets = hamlets.map(|hamlet| Viewer::new(hamlet.site, HAMLET_RADIUS));
        hamlets.chain([player]).collect()
    }
}

/// The height in the middle of each chunk near the origin.
fn survey_meadow(seed: u64) -> BTreeMap<ChunkPos, i32> {
    let area = Bounds::new([-SURVEYED, 0, -SURVEYED], [SURVEYED, 0, SURVEYED]);
    let height = |pos: ChunkPos| {
        let middle = pos.origin() + 8;
        (pos, Meadow::ground_height(Seed::new(seed), middle.x, middle.z))
    };
    area.chunks().map(height).collect()
}

/// The height in the middle of each saved chunk that is dry there.
fn survey_saved(store: &Store, registry: &Registry) -> Result<BTreeMap<ChunkPos, i32>> {
    let mut heights = BTreeMap::new();
    for pos in store.positions()?.into_iter().take(MOST_CHUNKS_SURVEYED) {
        let chunk = store.chunk(pos, registry)?.unwrap_or_default();
        let surface = chunk.top(8, 8, |block| super::build::is_surface(registry, block));
        let dry = surface.filter(|&(_, block)| registry.properties(block).solid);
        heights.extend(dry.map(|(height, _)| (pos, height)));
    }
    Ok(heights)
}
