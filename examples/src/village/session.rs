//! A village with its file: it streams the terrain and the agents, and saves them together.
//!
//! An agent is awake while its chunk runs, and is then saved with the village's [`Life`]. Otherwise
//! it lies in its chunk's data, and leaves and comes back with that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{IVec3, ivec3};
use voxel::import::{self, Import, LeftOut};
use voxel::store::{Store, Values};
use voxel::stream::{Streamer, Viewer};
use voxel::terrain::{Meadow, Seed, Terrain};
use voxel::{Bounds, ChunkPos, Registry};

use super::folk::Folk;
use super::{HAMLET_RADIUS, Life, Population, Village, cell_of, flattest_site, place_of};

/// The name under which the agents are saved. Another layout of them needs another name.
const LIFE: &str = "village/1";
/// The name of the agents that lie in a chunk.
const SLEEPERS: &str = "folk/1";
/// How far from the origin a site is looked for, in blocks.
const SURVEYED: i32 = 160;
const MOST_CHUNKS_SURVEYED: usize = 4096;

/// A village that is kept in a file.
pub struct Session {
    /// The village.
    pub village: Village,
    /// How many chunks are kept around the player. A hamlet that is near is kept whole.
    pub view_radius: u8,
    streamer: Streamer,
    /// The loaded chunks in which agents may lie.
    dormitories: BTreeSet<ChunkPos>,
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
        let mut session = Self { village, view_radius: 1, streamer, dormitories: BTreeSet::new() };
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
        self.put_agents_away(&viewers)?;
        let Village { world, life, .. } = &mut self.village;
        let streamed = self.streamer.update(world, viewers, || Values::new().with(LIFE, life));
        self.wake_agents()?;
        Ok(streamed?)
    }

    /// Waits until all the chunks in view are there.
    ///
    /// # Errors
    /// If one cannot be read.
    pub fn wait_for_chunks(&mut self) -> Result<()> {
        self.settle(self.viewers())
    }

    /// Puts the player in a cell, or as far above it as it takes to be clear of blocks.
    ///
    /// # Errors
    /// If the chunks there cannot be read.
    pub fn send_player_to(&mut self, cell: IVec3) -> Result<()> {
        self.settle([self.viewers(), vec![Viewer::new(cell, 1)]].concat())?;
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

    fn settle(&mut self, viewers: Vec<Viewer>) -> Result<()> {
        self.put_agents_away(&viewers)?;
        let settled = self.streamer.settle(&mut self.village.world, viewers);
        self.wake_agents()?;
        Ok(settled?)
    }

    fn viewers(&self) -> Vec<Viewer> {
        let player = cell_of(self.village.player().position());
        let reach = 16 * (u32::from(self.view_radius) + 2 * u32::from(HAMLET_RADIUS));
        let sites = self.village.hamlets().iter().map(|hamlet| hamlet.site);
        let near = sites.filter(|site| site.with_y(player.y).chebyshev_distance(player) <= reach);
        // After a load, somebody who is awake may stand where nobody looks.
        let occupied = self.village.life.folk.chunks().into_iter();
        let missing = occupied.filter(|&chunk| self.village.world.chunk(chunk).is_none());
        near.map(|site| Viewer::new(site, HAMLET_RADIUS))
            .chain(missing.map(|chunk| Viewer::new(chunk.origin(), 0)))
            .chain([Viewer::new(player, self.view_radius)])
            .collect()
    }

    /// Moves each agent whose chunk has stopped running, or is about to leave, into that chunk.
    fn put_agents_away(&mut self, viewers: &[Viewer]) -> Result<()> {
        let Village { world, life, .. } = &mut self.village;
        let leaving = self.streamer.leaving(world, viewers.iter().copied());
        for chunk in life.folk.chunks() {
            if world.chunk(chunk).is_some() && !world.is_running(chunk) || leaving.contains(&chunk)
            {
                let mut sleepers: Folk = world.chunk_data(chunk, SLEEPERS)?.unwrap_or_default();
                life.folk.hand_over(chunk, &mut sleepers);
                world.set_chunk_data(chunk, SLEEPERS, &sleepers)?;
                self.dormitories.insert(chunk);
            }
        }
        Ok(())
    }

    /// Takes the agents out of each chunk that has begun to run.
    fn wake_agents(&mut self) -> Result<()> {
        let Village { world, life, .. } = &mut self.village;
        self.dormitories.extend(self.streamer.entered());
        self.dormitories.retain(|&chunk| world.chunk(chunk).is_some());
        let running = self.dormitories.extract_if(.., |&chunk| world.is_running(chunk));
        for chunk in running.collect::<Vec<_>>() {
            if let Some(mut sleepers) = world.take_chunk_data::<Folk>(chunk, SLEEPERS)? {
                sleepers.hand_over(chunk, &mut life.folk);
            }
        }
        Ok(())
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
