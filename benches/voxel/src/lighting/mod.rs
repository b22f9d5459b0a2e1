//! Light in the largest real region, beside a queue over flat arrays.

mod queue;

use std::time::Duration;

use harness::Race;
use voxel::{BlockId, Bounds, ChunkPos, IVec3, Shape, World};

use crate::timing::time;
use crate::worlds;
use queue::Flat;

/// Chooses where to edit in a column of blocks.
type Spot = fn(&World, IVec3) -> Option<IVec3>;

pub fn run() {
    if harness::section("lighting/memory") {
        memory();
    }
    if let Some(race) = Race::named("lighting/chunk")
        && let Some(land) = Land::new()
    {
        chunk(race, land);
    }
    let edits: [(&str, &str, Spot, [f64; 2]); 3] = [
        ("a torch in the open", "torch", surface, [1.0, 2.0]),
        ("a torch in a cave", "torch", cave, [1.0, 1.0]),
        ("a block over a column of 64", "stone", aloft, [1.0 / 3.0, 1.0 / 6.0]),
    ];
    for (name, block, spot, targets) in edits {
        for (phase, verb) in ["placed", "removed"].into_iter().enumerate() {
            if let Some(race) = Race::named(&format!("lighting/{name}/{verb}"))
                && let Some(land) = Land::new()
            {
                edit(race, land, block, spot, phase).target("queue", targets[phase]).run();
            }
        }
    }
}

fn memory() {
    let mut world = worlds::real_in_place();
    let blocks = world.chunks().len() * 16 * 16 * 384;
    if blocks > 0 {
        let heap = harness::heap_use(|| world.set_lit(true)).1;
        harness::figure("chunks", world.chunks().len() as f64, "");
        harness::figure("light_bytes", world.light_bytes() as f64 / blocks as f64, "bytes a block");
        harness::at_most("bytes a block", heap.bytes as f64 / blocks as f64, 0.04);
    }
}

struct Land {
    world: World,
    flat: Flat,
    /// Chunks with all their neighbours, no two of which touch.
    inner: Vec<ChunkPos>,
    heights: [i32; 2],
}

impl Land {
    fn new() -> Option<Self> {
        let regions = worlds::region_files().into_iter().filter_map(|path| worlds::imported(&path));
        let mut world = regions.max_by_key(|world| world.chunks().len())?;
        // The peer knows no shapes.
        for block in world.registry().ids() {
            if matches!(world.registry().properties(block).shape, Shape::Boxes(_)) {
                world.replace(Bounds::WORLD, block, BlockId::AIR).unwrap();
            }
        }
        world.compact();
        world.set_streamed(true);
        world.set_lit(true);
        let sections =
            world.chunks().flat_map(|(pos, it)| it.sections().map(move |(y, _)| pos.section(y)));
        let blocks = sections.map(Bounds::of_section).reduce(Bounds::union)?;
        let area = Bounds::new(blocks.min(), blocks.max() + IVec3::Y * 64);
        let is_inner =
            |pos: &ChunkPos| pos.bounds().grown(1).chunks().all(|it| world.chunk(it).is_some());
        let inner = area.chunks().filter(|pos| (pos.x | pos.z) & 1 == 0).filter(is_inner).collect();
        Some(Self {
            flat: Flat::new(&world, area),
            world,
            inner,
            heights: [area.min().y, area.max().y],
        })
    }
}

fn checksum(cells: impl Iterator<Item = IVec3>, light: impl Fn(IVec3) -> [u8; 2]) -> u64 {
    cells.map(|pos| u64::from(u16::from_le_bytes(light(pos)))).sum()
}

fn levels(world: &World, pos: IVec3) -> [u8; 2] {
    world.light(pos).map_or([0; 2], |light| [light.sky, light.block])
}

fn chunk(race: Race, Land { mut world, mut flat, inner, heights }: Land) {
    let diagonal = |pos: ChunkPos| {
        (heights[0]..=heights[1])
            .flat_map(move |y| (0..16).map(move |at| (pos.origin() + at).with_y(y)))
    };
    let blocks = worlds::copy(&world);
    let ours = || {
        let mut total = Duration::ZERO;
        for &pos in &inner {
            let mut chunk = world.snapshot(pos).ok();
            world.remove_chunk(pos);
            total += time(&mut || world.insert_chunk(pos, chunk.take().unwrap()).unwrap()).0;
        }
        (total, checksum(inner.iter().copied().flat_map(diagonal), |pos| levels(&world, pos)))
    };
    let peer = || {
        let mut total = Duration::ZERO;
        for &pos in &inner {
            let chunk = flat.darken_chunk(&blocks, pos);
            total += time(&mut || flat.light_chunk(&chunk)).0;
        }
        (total, checksum(inner.iter().copied().flat_map(diagonal), |pos| flat.light(pos)))
    };
    race.per(inner.len(), "chunk")
        .entry_timed("ours", ours)
        .entry_timed("queue", peer)
        .target("queue", 2.0)
        .run();
}

fn surface(world: &World, column: IVec3) -> Option<IVec3> {
    Some(column.with_y(world.top(column.x, column.z, |_| true)?.0 + 1))
}

fn aloft(world: &World, column: IVec3) -> Option<IVec3> {
    Some(surface(world, column)? + IVec3::Y * 64)
}

fn cave(world: &World, column: IVec3) -> Option<IVec3> {
    let mut cells = (-50..40).map(|y| column.with_y(y));
    cells.find(|&pos| world.get(pos).is_air() && levels(world, pos) == [0; 2])
}

/// Times placing a block at each spot in phase 0, and removing it in phase 1.
fn edit<'a>(race: Race<'a>, land: Land, block: &str, spot: Spot, phase: usize) -> Race<'a> {
    let Land { mut world, mut flat, inner, heights } = land;
    let in_chunk = |pos: &ChunkPos| {
        let columns =
            (0..256).map(|at| pos.origin() + IVec3::new(at * 7 % 16, 0, (at / 16 + 5) % 16));
        columns.filter_map(|column| spot(&world, column)).find(|pos| pos.y < heights[1])
    };
    let spots: Vec<_> = inner.iter().filter_map(in_chunk).collect();
    let blocks = [world.registry().intern(block).unwrap(), BlockId::AIR];
    let properties = blocks.map(|block| world.registry().properties(block).clone());
    let near = |spots: &[IVec3]| {
        Vec::from_iter(spots.iter().flat_map(|&it| Bounds::new(it - 2, it + 1).positions()))
    };

    let (count, our_spots) = (spots.len(), spots.clone());
    let ours = move || {
        let mut step = |phase: usize| {
            let mut set =
                || our_spots.iter().for_each(|&pos| _ = world.set(pos, blocks[phase]).unwrap());
            (time(&mut set).0, checksum(near(&our_spots).into_iter(), |pos| levels(&world, pos)))
        };
        // The first pass warms the caches.
        [0, 1, 0, 1].map(&mut step)[2 + phase]
    };
    let peer = move || {
        let mut step = |phase: usize| {
            let mut set = || spots.iter().for_each(|&pos| flat.set(pos, &properties[phase]));
            (time(&mut set).0, checksum(near(&spots).into_iter(), |pos| flat.light(pos)))
        };
        [0, 1, 0, 1].map(&mut step)[2 + phase]
    };
    race.per(count, "edit").entry_timed("ours", ours).entry_timed("queue", peer)
}
