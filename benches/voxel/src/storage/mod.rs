//! Memory, and the speed of reading and writing blocks.

mod peers;

use std::sync::Arc;
use std::time::Duration;

use harness::Race;
use voxel::{BlockId, Bounds, ChunkPos, IVec3, World};

use crate::timing::{edited, warmed};
use crate::worlds::{self, SCENES, Scene, random_in};
use peers::{Aligned, Classic, Fast, Flat, Grid, Oxidized, Peer};

const PALETTEVEC: [&str; 2] = ["palettevec, aligned", "palettevec, fast"];
const CRATES: [&str; 3] = [PALETTEVEC[0], PALETTEVEC[1], "oxidized-chunks"];

/// Passes `value` through `step::<Peer>(value, name, arguments…)` for each peer.
macro_rules! for_peers {
    ($step:ident($value:expr $(, $argument:expr)*)) => {{
        let value = $step::<Aligned>($value, CRATES[0] $(, $argument)*);
        let value = $step::<Fast>(value, CRATES[1] $(, $argument)*);
        let value = $step::<Oxidized>(value, CRATES[2] $(, $argument)*);
        let value = $step::<Classic>(value, "Minecraft-style sections" $(, $argument)*);
        $step::<Flat>(value, "flat array" $(, $argument)*)
    }};
}

type Contest = fn(Race, &Scene);

pub fn run() {
    let contests: [(&str, Contest); 8] = [
        ("get anywhere", get_anywhere),
        ("get in cache", get_in_cache),
        ("get through the world", get_through_world),
        ("set anywhere", |race, scene| set(race, scene, scene.bounds())),
        ("set nearby", |race, scene| set(race, scene, nearby(scene))),
        ("fill", fill),
        ("iterate", iterate),
        ("queries", queries),
    ];
    for (name, scene) in &SCENES {
        if harness::section(&format!("storage/{name}/memory"))
            && let Some(scene) = &**scene
        {
            memory(scene, *name == "real");
        }
        for (contest, run) in contests {
            if let Some(race) = Race::named(&format!("storage/{name}/{contest}"))
                && let Some(scene) = &**scene
            {
                run(race, scene);
            }
        }
    }
}

fn memory(scene: &Scene, is_real: bool) {
    fn peer<P: Peer>((): (), name: &str, scene: &Scene) {
        let (_, heap) = harness::heap_use(|| Grid::<P>::of(scene));
        harness::figure(name, heap.bytes as f64 / scene.volume() as f64, "bytes a block");
    }
    let each_block =
        |scene: &Scene| harness::heap_use(|| scene.world()).1.bytes as f64 / scene.volume() as f64;
    harness::figure("chunks", scene.chunks.len() as f64, "");
    harness::figure("ours", each_block(scene), "bytes a block");
    for_peers!(peer((), scene));
    let (world, heap) = harness::heap_use(|| scene.world());
    harness::at_most(
        "error of resident_bytes, in percent",
        100.0 * (world.resident_bytes() as f64 / heap.bytes as f64 - 1.0).abs(),
        1.0,
    );
    if is_real {
        harness::at_most("bytes a block", each_block(scene), 0.10);
        for path in worlds::region_files() {
            if let Some(region) = worlds::region(&path, &Arc::default()) {
                harness::figure(
                    &path.file_name().unwrap().to_string_lossy(),
                    each_block(&region),
                    "bytes a block",
                );
            }
        }
    }
}

/// Four chunks, which fit in the processor's cache in any form.
fn nearby(scene: &Scene) -> Bounds {
    Bounds::new(scene.bounds().min(), scene.bounds().max().with_x(31).with_z(31))
}

/// Too many for the processor to learn their branches by heart.
fn positions(within: Bounds) -> Vec<IVec3> {
    let mut random = fastrand::Rng::with_seed(2);
    (0..1 << 18).map(|_| random_in(within, &mut random)).collect()
}

fn get_anywhere(race: Race, scene: &Scene) {
    get(race, scene, scene.bounds(), &CRATES, 2.0);
}

fn get_in_cache(race: Race, scene: &Scene) {
    get(race, scene, nearby(scene), &PALETTEVEC, 1.0);
}

/// With the chunk at hand.
fn get(race: Race, scene: &Scene, within: Bounds, rivals: &[&'static str], target: f64) {
    type Spot = (u16, [i16; 3]);
    fn peer<'a, P: Peer + 'a>(
        race: Race<'a>,
        name: &'static str,
        scene: &Scene,
        spots: &'a [Spot],
    ) -> Race<'a> {
        let mut grid = Grid::<P>::of(scene);
        let chunks: Vec<_> = (0..scene.chunks.len())
            .map(|index| grid.chunks.remove(&Scene::place(index)).unwrap())
            .collect();
        race.entry_timed(
            name,
            warmed(move || read(spots, |chunk, pos| grid.get_in(&chunks[chunk], pos))),
        )
    }
    fn read(spots: &[Spot], get: impl Fn(usize, IVec3) -> u16) -> u64 {
        spots
            .iter()
            .map(|&(chunk, pos)| u64::from(get(chunk.into(), pos.map(i32::from).into())))
            .sum()
    }
    let index = |pos| (0..).position(|index| Scene::place(index) == ChunkPos::of(pos)).unwrap();
    let spots: Vec<Spot> = positions(within)
        .into_iter()
        .map(|pos| (index(pos) as u16, pos.as_i16vec3().into()))
        .collect();
    let ours = || read(&spots, |chunk, pos| scene.chunks[chunk].get(pos).raw());
    let race = race.per(spots.len(), "block").entry_timed("ours", warmed(ours));
    for_peers!(peer(race, scene, &spots)).target_best(rivals, target).run();
}

fn get_through_world(race: Race, scene: &Scene) {
    fn peer<'a, P: Peer + 'a>(
        race: Race<'a>,
        name: &'static str,
        scene: &Scene,
        positions: &'a [IVec3],
    ) -> Race<'a> {
        let grid = Grid::<P>::of(scene);
        race.entry_timed(
            name,
            warmed(move || positions.iter().map(|&pos| u64::from(grid.get(pos))).sum()),
        )
    }
    let (world, positions) = (scene.world(), positions(scene.bounds()));
    let ours = || positions.iter().map(|&pos| u64::from(world.get(pos).raw())).sum();
    let race = race.per(positions.len(), "block").entry_timed("ours", warmed(ours));
    for_peers!(peer(race, scene, &positions)).run();
}

fn sum(world: &World) -> u64 {
    world.blocks(Bounds::WORLD).map(|(_, block)| u64::from(block.raw())).sum()
}

/// Air or one of seven other blocks.
fn any_block(random: &mut fastrand::Rng) -> BlockId {
    BlockId::from_raw(random.u16(..8))
}

/// What an edit is to our world and to a peer's.
trait Edit: Copy {
    fn ours(self, world: &mut World);
    fn theirs<P: Peer>(self, grid: &mut Grid<P>);
}

impl Edit for (IVec3, BlockId) {
    #[inline]
    fn ours(self, world: &mut World) {
        world.set(self.0, self.1).unwrap();
    }

    #[inline]
    fn theirs<P: Peer>(self, grid: &mut Grid<P>) {
        grid.set(self.0, self.1.raw());
    }
}

impl Edit for (Bounds, BlockId) {
    fn ours(self, world: &mut World) {
        world.fill(self.0, self.1).unwrap();
    }

    fn theirs<P: Peer>(self, grid: &mut Grid<P>) {
        grid.fill(self.0, self.1.raw());
    }
}

/// Every contender makes the edits in a new copy of the scene, in each round.
fn editing<'a>(race: Race<'a>, scene: &'a Scene, edits: &'a [impl Edit]) -> Race<'a> {
    fn peer<'a, P: Peer + 'a>(
        race: Race<'a>,
        name: &'static str,
        scene: &Scene,
        edits: &'a [impl Edit],
    ) -> Race<'a> {
        let grid = Grid::<P>::of(scene);
        let theirs = |grid: &mut Grid<P>| edits.iter().for_each(|edit| edit.theirs(grid));
        race.entry_timed(name, edited(move || grid.clone(), theirs, Grid::sum))
    }
    let ours = |world: &mut World| edits.iter().for_each(|edit| edit.ours(world));
    let race = race.budget(Duration::from_secs(4));
    for_peers!(peer(race.entry_timed("ours", edited(|| scene.world(), ours, sum)), scene, edits))
}

fn set(race: Race, scene: &Scene, within: Bounds) {
    let mut random = fastrand::Rng::with_seed(3);
    let edits: Vec<_> =
        positions(within).into_iter().map(|pos| (pos, any_block(&mut random))).collect();
    editing(race.per(edits.len(), "block"), scene, &edits).target_best(&PALETTEVEC, 1.0).run();
}

/// Boxes with sides of 1 to 24 blocks.
fn fill(race: Race, scene: &Scene) {
    let mut random = fastrand::Rng::with_seed(4);
    let mut any_box = || {
        let corner = random_in(scene.bounds(), &mut random);
        let opposite = corner + random_in(Bounds::new([0; 3], [23; 3]), &mut random);
        (Bounds::new(corner, opposite.min(scene.bounds().max())), any_block(&mut random))
    };
    let fills: Vec<_> = (0..500).map(|_| any_box()).collect();
    let volume = fills.iter().map(|(bounds, _)| bounds.volume() as usize).sum();
    editing(race.per(volume, "block"), scene, &fills).target_best(&CRATES, 3.0).run();
}

fn iterate(race: Race, scene: &Scene) {
    fn peer<'a, P: Peer + 'a>(race: Race<'a>, name: &'static str, scene: &Scene) -> Race<'a> {
        let grid = Grid::<P>::of(scene);
        race.entry_timed(name, warmed(move || grid.sum()))
    }
    let world = scene.world();
    let race = race.per(scene.volume(), "block").entry_timed("ours", warmed(|| sum(&world)));
    for_peers!(peer(race, scene)).target_best(&CRATES, 5.0).run();
}

/// Our own ways to the same sum.
fn queries(race: Race, scene: &Scene) {
    let world = scene.world();
    let looped = || {
        let mut sum = 0;
        for (_, block) in world.blocks(Bounds::WORLD) {
            sum += u64::from(block.raw());
        }
        sum
    };
    let counted = || {
        world
            .counts(Bounds::WORLD)
            .iter()
            .map(|(block, count)| u64::from(block.raw()) * count)
            .sum()
    };
    race.per(scene.volume(), "block")
        .entry_timed("blocks().sum()", warmed(|| sum(&world)))
        .entry_timed("for … in blocks()", warmed(looped))
        .entry_timed("counts()", warmed(counted))
        .run();
}
