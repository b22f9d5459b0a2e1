//! The registry, worlds, their machines, and saving and streaming them.

use std::time::Duration;

use examples::blocks::{Blocks, Chest, ChestEvent, Item};
use tempfile::{TempDir, tempdir};
use voxel::store::{Store, Values};
use voxel::stream::{Streamer, Viewer};
use voxel::terrain::{Meadow, Terrain};
use voxel::{
    Aabb, BlockId, Bounds, ChunkPos, DVec3, Delta, IVec3, Mesher, Registry, Vec3, World, ivec3,
};

use crate::scale;

pub fn run() {
    let names = |count| (0..count).map(|n| format!("cloth[dye={n}]")).collect::<Vec<_>>();
    scale("registry/intern", 6_000, names, |names| {
        let registry = Registry::new();
        names.iter().for_each(|name| _ = registry.intern(name).unwrap());
        registry
    });
    chunks();
    machines();
    streaming();
}

fn terrain(world: &World) -> Terrain {
    Terrain::new(3, Meadow::new(world.registry()).unwrap())
}

/// A strip of land ten chunks wide.
fn land(chunks: usize) -> (World, Bounds) {
    let mut world = World::new(Registry::new());
    let area = Bounds::new([0, 0, 0], [159, 127, chunks as i32 / 10 * 16 - 1]);
    terrain(&world).generate(&mut world, area).unwrap();
    (world, area)
}

fn block(world: &World, name: &str) -> BlockId {
    world.registry().id(name).unwrap()
}

fn new_store() -> (Store, TempDir) {
    let folder = tempdir().unwrap();
    (Store::open(folder.path().join("world")).unwrap(), folder)
}

fn chunks() {
    fn each<T>(call: &str, work: impl Fn(&mut World, Bounds) -> T) {
        scale(&format!("chunks/{call}"), 300, land, |(world, area)| work(world, *area));
    }
    scale("chunks/generate", 300, |chunks| chunks, |chunks| land(*chunks));
    each("fill", |world, area| {
        world.fill(Bounds::new(area.min() + 5, area.max() - 5), block(world, "dirt")).unwrap()
    });
    each("clear all", |world, _| world.fill(Bounds::WORLD, BlockId::AIR).unwrap());
    each("replace", |world, area| {
        world.replace(area, block(world, "ore"), block(world, "log")).unwrap()
    });
    each("count", |world, _| world.count(Bounds::WORLD, block(world, "ore")));
    each("counts", |world, area| world.counts(area));
    each("find", |world, area| {
        let apple = block(world, "apple");
        world.find(area, |block| block == apple)
    });
    each("top of each column", |world, area| {
        let columns = Bounds::new(area.min(), area.max().with_y(0)).positions();
        columns.filter_map(|at| world.top(at.x, at.z, |block| !block.is_air())).count()
    });
    each("a ray over all", |world, _| {
        world.raycast(Vec3::splat(120.5), Vec3::Z, f32::MAX, |block| !block.is_air())
    });
    each("mesh the stale", |world, _| {
        let (stale, mut mesher) = (world.take_stale_sections(), Mesher::new());
        stale.into_iter().filter(|&at| !mesher.mesh(world, at).is_empty()).count()
    });
    each("set and compact", |world, area| {
        area.chunks().for_each(|at| _ = world.set(at.origin(), BlockId::AIR).unwrap());
        world.compact();
    });
    each("snapshot and remove", |world, _| {
        let dirty: Vec<ChunkPos> = world.dirty_chunks().collect();
        dirty.into_iter().filter(|&at| world.snapshot(at).is_ok() && world.remove_chunk(at)).count()
    });
    each("save, check and load", |world, _| saved_and_loaded(world));
    each("light", |world, _| world.set_lit(true));
    each("copy, paste and undo", |world, area| {
        let surface = Bounds::new(area.min().with_y(48), area.max().with_y(79));
        let clipboard = world.copy(surface).unwrap();
        let (_, undo) = world.undoable(|world| world.paste(&clipboard, ivec3(3, 1, 5)).unwrap());
        world.undo(&undo).unwrap()
    });
    each("send to a replica", |world, _| {
        let bytes = world.replica_feed().read(world).unwrap().unwrap().encode().unwrap();
        let mut replica = World::replica(Registry::new());
        replica.apply(&Delta::decode(&bytes, replica.registry()).unwrap()).unwrap();
        replica
    });
    each("a sweep over all", |world, area| {
        let (body, length) = (Aabb::new([8.0, 120.0, 0.0], [9.0, 122.0, 1.0]), area.max().z);
        world.sweep(body, DVec3::Z * f64::from(length), 0.0).unwrap()
    });
}

fn saved_and_loaded(world: &mut World) -> World {
    let ((store, _folder), mut copy) = (new_store(), World::new(world.registry().clone()));
    store.save(world, Values::new()).unwrap();
    assert!(store.check(|_, _| {}).unwrap().is_empty());
    store.load_all(&mut copy).unwrap();
    copy
}

/// A world, and a box of so many blocks in one chunk.
fn yard(count: usize) -> (World, Blocks, Bounds) {
    let registry = Registry::new();
    let blocks = Blocks::register(&registry).unwrap();
    (World::new(registry), blocks, Bounds::new([0, 0, 0], [15, count as i32 / 256 - 1, 15]))
}

fn machines() {
    const COUNT: usize = 256 * 40;
    fn each<T>(call: &str, work: impl Fn(&mut World, Bounds) -> T) {
        let chests = |count| {
            let (mut world, blocks, area) = yard(count);
            world.fill(area, blocks.chest).unwrap();
            (world, area)
        };
        scale(&format!("tiles/{call}"), COUNT, chests, |(world, area)| work(world, *area));
    }
    scale("tiles/fill", COUNT, yard, |(world, blocks, area)| world.fill(*area, blocks.chest));
    each("send and update", |world, area| {
        area.positions().for_each(|at| _ = world.send(at, ChestEvent::Put(Item::Ore)));
        world.update(Duration::from_secs(5))
    });
    each("list", |world, _| world.tiles::<Chest>().map(|(at, _)| at).sum::<IVec3>());
    each("inspect", |world, area| area.positions().filter_map(|at| world.inspect(at)).count());
    each("break singly", |world, area| {
        area.positions().filter_map(|at| world.set(at, BlockId::AIR).unwrap().tile).count()
    });
    each("break in small boxes", |world, area| {
        let boxes = area.positions().map(|at| Bounds::new(at, at));
        boxes.map(|one| world.fill(one, BlockId::AIR).unwrap().len()).sum::<usize>()
    });
    each("save, check and load", |world, _| saved_and_loaded(world));

    // With no ground under them, all the crops fall away.
    scale("stateful/a chain of changes", COUNT, yard, |(world, blocks, area)| {
        world.fill(*area, blocks.crop).unwrap();
        while world.waiting_changes() > 0 {
            world.update(Duration::ZERO);
        }
    });
    let doors = |count| {
        let (mut world, blocks, area) = yard(count);
        world.set_change_budget(usize::MAX);
        world.fill(area, blocks.door).unwrap();
        (world, area)
    };
    scale("stateful/save, check and load", COUNT, doors, |(world, _)| saved_and_loaded(world));
}

fn streaming() {
    let viewers = |count: usize, step: i32| {
        (0..count as i32).map(move |n| Viewer::new(ivec3(200 * n + 16 * step, 0, 0), 2))
    };
    let streamed = |count| {
        let (mut world, (store, folder)) = (World::new(Registry::new()), new_store());
        let terrain = terrain(&world);
        let mut streamer = Streamer::new(&mut world, store, terrain).unwrap();
        streamer.settle(&mut world, viewers(count, 0)).unwrap();
        (world, streamer, count, folder)
    };
    scale("viewers/a still frame", 20, streamed, |(world, streamer, count, _)| {
        streamer.update(world, viewers(*count, 0), Values::new).unwrap();
    });
    scale("viewers/all move", 20, streamed, |(world, streamer, count, _)| {
        streamer.settle(world, viewers(*count, 5)).unwrap();
        streamer.flush(world, Values::new()).unwrap();
    });
}
