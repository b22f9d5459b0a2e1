//! Chunks around moving viewers.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use voxel::store::{Store, StoreError, Values};
use voxel::stream::{ChunkLifeId as Life, Streamer, Viewer};
use voxel::terrain::{Biome, Canvas, Terrain};
use voxel::{BlockId, Chunk, ChunkPos, Error, World, ivec3};

use crate::damage::spoil;
use crate::disk::Disk;
use crate::support::*;

const HOME: ChunkPos = ChunkPos::new(0, 0);

/// One block in each chunk, which is quick to make.
struct Pebble(BlockId);

impl Biome for Pebble {
    fn paint(&self, canvas: &mut Canvas) {
        canvas.set(canvas.bounds().min(), self.0);
    }

    fn heights(&self) -> std::ops::Range<i32> {
        0..16
    }
}

pub struct Game {
    pub world: World,
    pub streamer: Streamer,
}

/// A viewer in the chunk at this X.
pub fn at(x: i32, radius: u8) -> [Viewer; 1] {
    [Viewer::new(ivec3(16 * x, 0, 0), radius)]
}

impl Game {
    pub fn new(mut world: World, store: Store) -> Self {
        let terrain = Terrain::new(7, Pebble(world.registry().intern("stone").unwrap()));
        let mut streamer = Streamer::new(&mut world, store, terrain).unwrap();
        streamer.set_autosave(Duration::MAX);
        Self { world, streamer }
    }

    pub fn go(&mut self, viewers: [Viewer; 1]) {
        self.streamer.settle(&mut self.world, viewers).unwrap();
    }

    pub fn flush(&mut self) -> Result<(), StoreError> {
        self.streamer.flush(&mut self.world, Values::new())
    }

    fn frame(&mut self, viewers: [Viewer; 1]) -> Result<(), StoreError> {
        self.streamer.update(&mut self.world, viewers, Values::new)
    }

    fn start_save(&mut self, viewers: [Viewer; 1]) {
        self.streamer.set_autosave(Duration::ZERO);
        self.frame(viewers).unwrap();
        self.streamer.set_autosave(Duration::MAX);
    }

    /// Runs frames until the workers have brought something about.
    fn until(
        &mut self,
        viewers: [Viewer; 1],
        done: impl Fn(&Self, Result<(), StoreError>) -> bool,
    ) {
        let start = Instant::now();
        loop {
            let result = self.frame(viewers);
            if done(self, result) {
                return;
            }
            assert!(start.elapsed().as_secs() < 60, "it never happened");
            std::thread::yield_now();
        }
    }

    fn is_home(&self, state: Life) -> bool {
        self.streamer.life(HOME).map_or(state == Life::Unloaded, |life| life.is_in(state))
    }
}

struct Unstall(Disk);

impl Drop for Unstall {
    fn drop(&mut self) {
        self.0.set(|state| state.is_stalled = false);
    }
}

fn saved_name(store: &Store, pos: [i32; 3]) -> String {
    let registry = voxel::Registry::new();
    let chunk = store.chunk(ChunkPos::of(pos.into()), &registry).unwrap();
    registry.name(chunk.unwrap_or_default().get(pos.into())).to_owned()
}

#[test]
fn chunks_come_around_every_viewer_nearest_first() {
    let mut game = Game::new(empty_world(), Disk::default().store());
    game.streamer
        .settle(&mut game.world, [at(-500, 9)[0], at(500, 1)[0], at(i32::MAX / 16, 1)[0]])
        .unwrap();
    let distance = |pos: &ChunkPos| (pos.x.abs() - 500).pow(2) + pos.z.pow(2);
    let distances: Vec<_> = game.streamer.entered().iter().map(distance).collect();
    assert_eq!(distances.len(), 373 + 25);
    // Workers may overtake each other, but only among the 64 chunks that they have been given.
    assert!(distances[..100].iter().all(|&distance| distance <= 53));
    assert_eq!(name(&game.world, [-8000, 0, 0]), "stone");

    game.go(at(500, 1));
    assert_eq!(
        (game.streamer.entered().len(), game.streamer.left().len(), game.world.chunks().len()),
        (0, 373, 25)
    );
}

#[test]
fn a_walk_keeps_little_in_memory_and_loses_no_edit() {
    let scratch = Scratch::new();
    let mut game = Game::new(empty_world(), Store::open(scratch.path("a")).unwrap());
    for x in 0..300 {
        game.go(at(x, 1));
        put(&mut game.world, [16 * x, 5, 0], "footprint");
        game.frame(at(x, 1)).unwrap();
        assert!(game.world.chunks().len() <= 35);
    }
    game.until(at(299, 1), |game, _| game.is_home(Life::Unloaded));
    game.go(at(0, 1));
    assert_eq!(name(&game.world, [0, 5, 0]), "footprint");
    game.flush().unwrap();
    drop(game);

    assert_eq!(counts(&loaded(&scratch.path("a")))["footprint"], 300);
    let other_seed = Terrain::new(8, Pebble(BlockId::AIR));
    let refused =
        Streamer::new(&mut empty_world(), Store::open(scratch.path("a")).unwrap(), other_seed);
    assert!(matches!(refused, Err(StoreError::OtherSeed { saved: 7, given: 8 })));
}

#[test]
fn frames_go_on_while_the_disk_stalls_and_edits_during_the_save_are_kept() {
    for leaves in [false, true] {
        let disk = Disk::default();
        let mut game = Game::new(empty_world(), disk.store());
        game.go(at(0, 0));
        put(&mut game.world, [1, 1, 1], "before");
        disk.set(|state| state.is_stalled = true);
        // If the test fails, dropping the streamer must not wait for the disk for ever.
        let _unstall = Unstall(disk.clone());
        game.start_save(at(0, 0));
        let was_saving = game.is_home(Life::Saving);
        put(&mut game.world, [1, 1, 1], "during");
        let viewers = at(if leaves { 50 } else { 0 }, 1);
        game.until(viewers, |game, _| game.world.chunks().len() == 25);

        disk.set(|state| state.is_stalled = false);
        assert!(was_saving);
        game.until(viewers, |game, _| {
            game.is_home(Life::Dirty) && saved_name(game.streamer.store(), [1; 3]) == "before"
        });
        game.flush().unwrap();
        assert_eq!(saved_name(&disk.after_power_cut(), [1; 3]), "during");
        assert!(game.is_home(if leaves { Life::Unloaded } else { Life::Clean }));
    }
}

#[test]
fn a_full_disk_is_an_error_and_chunks_wait_in_memory() {
    let disk = Disk::default();
    let mut game = Game::new(empty_world(), disk.store());
    game.go(at(0, 0));
    put(&mut game.world, [1, 1, 1], "gold");
    game.go(at(50, 0));
    disk.set(|state| state.fails_after = Some(0));
    game.start_save(at(50, 0));
    game.until(at(50, 0), |_, result| matches!(result, Err(StoreError::Io(_))));
    assert!(game.flush().is_err());
    assert!(game.is_home(Life::Parked) && game.is_home(Life::Dirty));
    game.go(at(0, 0));
    assert_eq!(name(&game.world, [1, 1, 1]), "gold");

    // With no flush and no autosave, it tries again by itself.
    disk.set(|state| state.fails_after = None);
    game.until(at(0, 0), |game, _| game.is_home(Life::Clean));
    assert_eq!(saved_name(&disk.after_power_cut(), [1; 3]), "gold");
}

#[test]
fn a_chunk_that_cannot_be_read_is_never_generated_or_written_over() {
    let scratch = Scratch::new();
    let path = scratch.path("a");
    drop(Store::open(&path).unwrap());
    spoil(&path, HOME);
    let mut game = Game::new(empty_world(), Store::open(&path).unwrap());
    for _ in 0..2 {
        assert_mentions(
            game.streamer.settle(&mut game.world, at(0, 1)).unwrap_err(),
            &["chunk (0, 0) is damaged"],
        );
        assert!(game.is_home(Life::Unreadable));
        assert_eq!(game.world.chunks().len(), 24);
        assert_eq!(
            game.world.set(ivec3(0, 0, 0), BlockId::AIR).unwrap_err(),
            Error::NotLoaded(HOME)
        );
        game.flush().unwrap();
    }
    assert!(game.streamer.store().chunk(HOME, game.world.registry()).is_err());
}

#[test]
fn chunks_that_the_game_inserts_or_removes_are_followed() {
    let (disk, mut world) = (Disk::default(), empty_world());
    put(&mut world, [1, 1, 1], "house");
    let mut game = Game::new(world, disk.store());
    game.frame(at(50, 0)).unwrap();
    // A worker is generating this one.
    game.world.insert_chunk(ChunkPos::new(50, 0), Chunk::new()).unwrap();
    game.go(at(50, 0));
    game.flush().unwrap();
    assert_eq!(
        [[1; 3], [800, 0, 0]].map(|pos| saved_name(game.streamer.store(), pos)),
        ["house", "air"]
    );

    game.go(at(0, 0));
    game.world.remove_chunk(HOME);
    game.go(at(0, 0));
    assert_eq!(name(&game.world, [1, 1, 1]), "house");
    drop(game);

    let mut world = empty_world();
    put(&mut world, [2, 2, 2], "tent");
    assert!(matches!(
        Streamer::new(&mut world, disk.store(), None),
        Err(StoreError::NeverLoaded(HOME))
    ));
}

#[test]
fn without_terrain_only_edited_chunks_are_saved() {
    let mut world = empty_world();
    let mut streamer = Streamer::new(&mut world, Disk::default().store(), None).unwrap();
    streamer.settle(&mut world, at(0, 2)).unwrap();
    put(&mut world, [1, 1, 1], "gold");
    streamer.flush(&mut world, Values::new()).unwrap();
    assert_eq!(streamer.store().positions().unwrap(), [HOME]);
    let _: &(dyn Send + Sync) = &streamer;
}

#[test]
#[should_panic = "a bad biome"]
fn a_panic_in_a_worker_reaches_the_game() {
    let (mut world, terrain) =
        (empty_world(), Terrain::new(0, |_: &mut Canvas| panic!("a bad biome")));
    let mut streamer = Streamer::new(&mut world, Disk::default().store(), terrain).unwrap();
    _ = streamer.settle(&mut world, at(0, 0));
}

#[test]
fn a_streamer_goes_on_after_a_panic_in_its_biome() {
    let biome = |canvas: &mut Canvas| assert_ne!(canvas.bounds().min().x, 0);
    let (mut world, terrain) = (empty_world(), Terrain::new(0, biome));
    let mut streamer = Streamer::new(&mut world, Disk::default().store(), terrain).unwrap();
    let mut settle = || catch_unwind(AssertUnwindSafe(|| streamer.settle(&mut world, at(0, 0))));
    assert_eq!([(); 4].map(|()| settle().is_err()), [true, true, true, false]);
    assert_eq!(world.chunks().len(), 6);
    assert!(streamer.life(HOME).unwrap().is_in(Life::Unreadable));
}

#[test]
fn the_disc_of_a_viewer_runs_and_its_ring_does_not() {
    let mut game = Game::new(empty_world(), Disk::default().store());
    game.go(at(0, 3));
    for (pos, _) in game.world.chunks() {
        assert_eq!(game.world.is_running(pos), pos.x.pow(2) + pos.z.pow(2) <= 12, "{pos}");
    }
}

#[test]
fn data_of_a_chunk_leaves_and_comes_back_with_it() {
    let mut game = Game::new(empty_world(), Disk::default().store());
    game.go(at(0, 0));
    game.flush().unwrap();
    assert_eq!(game.streamer.leaving(&game.world, at(1, 0)), []);
    assert_eq!(game.streamer.leaving(&game.world, at(50, 0)).len(), 9);
    game.world.set_chunk_data(HOME, "mobs", &vec![1, 2]).unwrap();
    game.go(at(50, 0));
    assert_eq!(game.world.chunk_data::<Vec<u8>>(HOME, "mobs"), Err(Error::NotLoaded(HOME)));
    assert_eq!(game.world.set_chunk_data(HOME, "mobs", &0), Err(Error::NotLoaded(HOME)));
    for expected in [Some(vec![1, 2]), None] {
        game.go(at(50, 0));
        game.flush().unwrap();
        game.go(at(0, 0));
        assert_eq!(game.world.take_chunk_data::<Vec<u8>>(HOME, "mobs"), Ok(expected));
    }
}

/// A player carries coins between far-apart chunks, while saves start and fail at random.
#[test]
fn no_coin_is_doubled_or_lost_in_any_save() {
    let places = [0, 10, 20, 30].map(|x| ivec3(16 * x, 1, 0));
    let coins = |world: &World| counts(world).get("coin").copied().unwrap_or(0);
    let (disk, mut dice) = (Disk::default(), fastrand::Rng::with_seed(1));
    let mut game = Game::new(empty_world(), disk.store());
    let (mut pocket, mut here, mut moves) = (2_u64, 0, 0);
    game.streamer.flush(&mut game.world, Values::new().with("pocket", &pocket)).unwrap();
    for step in 0..3000 {
        let viewers = at(places[here].x / 16, 0);
        match dice.u8(..20) {
            0..3 => here = dice.usize(..places.len()),
            3 => {
                game.streamer.set_autosave(if dice.bool() { Duration::ZERO } else { Duration::MAX })
            }
            4 => {
                disk.set(|state| state.fails_after = (dice.u8(..4) == 0).then(|| dice.usize(..12)))
            }
            5 => _ = game.streamer.flush(&mut game.world, Values::new().with("pocket", &pocket)),
            6..9 => _ = game.streamer.settle(&mut game.world, viewers),
            9..13 if game.world.chunk(ChunkPos::of(places[here])).is_some() => {
                if name(&game.world, places[here]) == "coin" {
                    put(&mut game.world, places[here], "air");
                    (pocket, moves) = (pocket + 1, moves + 1);
                } else if pocket > 0 {
                    put(&mut game.world, places[here], "coin");
                    pocket -= 1;
                }
            }
            _ => {
                _ = game
                    .streamer
                    .update(&mut game.world, viewers, || Values::new().with("pocket", &pocket))
            }
        }
        if step % 20 == 0 {
            let (store, mut world) = (disk.after_power_cut(), empty_world());
            store.load_all(&mut world).unwrap();
            assert_eq!(
                coins(&world) + store.value::<u64>("pocket").unwrap().unwrap(),
                2,
                "at step {step}"
            );
        }
    }
    assert!(moves > 20, "{moves}");
}
