//! Meshes, held to a test of every face.

use std::collections::{HashMap, HashSet};

use voxel::{
    BlockId, Bounds, Chunk, ChunkPos, IVec3, Mesh, Mesher, Properties, Registry, SIDES, SectionPos,
    Shape, Vec3, World, ivec3,
};

const NAMES: [&str; 9] = [
    "air",
    "stone",
    "dirt",
    "glass",
    "ice",
    "water[level=0]",
    "water[level=1]",
    "fern",
    "cave_air",
];

fn world() -> (World, [BlockId; 9]) {
    let registry = Registry::new();
    let blocks = NAMES.map(|name| registry.intern(name).unwrap());
    (World::new(registry), blocks)
}

fn random_box(random: &mut fastrand::Rng, size: i32) -> Bounds {
    let corner = IVec3::from([0; 3].map(|_| random.i32(-20..4)));
    Bounds::new(corner, corner + IVec3::from([0; 3].map(|_| random.i32(0..size))))
}

fn expected_faces(world: &World, section: IVec3) -> HashMap<(IVec3, IVec3), BlockId> {
    let water = world.registry().id("water[level=0]").unwrap();
    let drawn = |pos| {
        if world.registry().kind(world.get(pos)) == "water" { water } else { world.get(pos) }
    };
    let cubes = Bounds::of_section(section)
        .positions()
        .filter(|&pos| world.properties(pos).shape == Shape::Cube);
    let faces = cubes.flat_map(|pos| SIDES.map(|side| (pos, side)));
    let shown = faces.filter(|&(pos, side)| {
        !world.properties(pos + side).opaque && drawn(pos + side) != drawn(pos)
    });
    shown.map(|(pos, side)| ((pos, side), drawn(pos))).collect()
}

#[test]
fn quads_cover_each_visible_face_once() {
    let (mut random, mut mesher) = (fastrand::Rng::with_seed(11), Mesher::new());
    for round in 0..12 {
        let (mut world, blocks) = world();
        world.fill(Bounds::new([-32; 3], [15; 3]), blocks[[0, 1, 5][round % 3]]).unwrap();
        for size in [20, 20, 20, 9].into_iter().chain([3; 40]) {
            world.fill(random_box(&mut random, size), random.choice(blocks).unwrap()).unwrap();
        }
        if round % 4 == 0 {
            for pos in Bounds::new([-17; 3], [0; 3]).positions() {
                world.set(pos, random.choice(blocks).unwrap()).unwrap();
            }
            world.compact();
        }
        for section in [IVec3::NEG_ONE, IVec3::NEG_ONE + SIDES[round % 6]] {
            let mut faces = HashMap::new();
            for quad in mesher.quads(&world, section) {
                for pos in quad.blocks.positions() {
                    assert_eq!(faces.insert((section * 16 + pos, quad.normal), quad.block), None);
                }
            }
            assert!(faces == expected_faces(&world, section), "round {round}, {section}");
        }
    }
}

#[test]
fn triangles_face_outwards_and_lie_on_the_surface() {
    let (mut world, [_, stone, _, glass, .., fern, _]) = world();
    world.fill(Bounds::new([-15, 1, 1], [-14, 3, 4]), stone).unwrap();
    world.set(ivec3(-8, 8, 8), glass).unwrap();
    world.set(ivec3(-4, 8, 8), fern).unwrap();
    let mesh = Mesher::new().mesh(&world, ivec3(-1, 0, 0));
    assert_eq!(mesh.origin, ivec3(-16, 0, 0));

    for (buffers, block, quads, area, centre) in [
        (&mesh.opaque, stone, 6, 52.0, Vec3::new(2.0, 2.5, 3.0)),
        (&mesh.see_through, glass, 6, 6.0, Vec3::splat(8.5)),
        (&mesh.plants, fern, 4, 32_f32.sqrt(), Vec3::new(12.5, 8.5, 8.5)),
    ] {
        assert_eq!((buffers.vertices.len(), buffers.indices.len()), (4 * quads, 6 * quads));
        let mut total = 0.0;
        for triangle in buffers.indices.as_chunks::<3>().0 {
            let vertex = buffers.vertices[triangle[0] as usize];
            let [a, b, c] =
                triangle.map(|index| Vec3::from(buffers.vertices[index as usize].position));
            let cross = (b - a).cross(c - a);
            assert!(cross.normalize().abs_diff_eq(vertex.normal.into(), 1e-6));
            assert!(block == fern || cross.dot(a - centre) > 0.0);
            assert_eq!(
                (vertex.colour, vertex.block),
                (world.registry().properties(block).colour, block.raw().into())
            );
            total += cross.length() / 2.0;
        }
        assert!((total - area).abs() < 1e-4);
        let sum: Vec3 = buffers.vertices.iter().map(|vertex| Vec3::from(vertex.position)).sum();
        assert_eq!(sum / (4 * quads) as f32, centre);
    }
    let repeats: f32 = mesh.opaque.vertices.iter().map(|vertex| vertex.uv[0] * vertex.uv[1]).sum();
    assert_eq!(repeats, 52.0);
}

#[test]
fn an_edit_at_a_border_remeshes_the_neighbour_too() {
    let (mut world, [air, stone, ..]) = world();
    world.fill(Bounds::new([-16, 0, 0], [15, 15, 15]), stone).unwrap();
    let [west, here] = [-1, 0].map(|x| SectionPos::new(x, 0, 0));
    assert_eq!(world.take_stale_sections(), [west, here]);
    world.set(ivec3(5, 5, 5), stone).unwrap();
    assert_eq!(world.take_stale_sections(), []);
    world.set(ivec3(5, 5, 5), air).unwrap();
    assert_eq!(world.take_stale_sections(), [here]);
    world.set(ivec3(0, 5, 5), air).unwrap();
    assert_eq!(world.take_stale_sections(), [west, here]);
}

#[test]
fn remeshing_only_stale_sections_keeps_every_mesh_right() {
    let (mut random, mut mesher) = (fastrand::Rng::with_seed(12), Mesher::new());
    let (mut world, blocks) = world();
    let mut meshes: HashMap<SectionPos, Mesh> = HashMap::new();
    for round in 0..60 {
        let (bounds, block) = (random_box(&mut random, 18), random.choice(blocks).unwrap());
        let chunk = ChunkPos::of(bounds.min());
        match round % 6 {
            0 => _ = world.remove_chunk(chunk),
            1 => world
                .insert_chunk(chunk, world.snapshot(ChunkPos::new(-1, -1)).unwrap_or_default())
                .unwrap(),
            2 => _ = world.replace(bounds, blocks[1], block),
            _ => _ = world.fill(bounds, block),
        }
        world.set_streamed(round > 40);
        for section in world.take_stale_sections() {
            meshes.insert(section, mesher.mesh(&world, section));
        }
        let stored = world
            .chunks()
            .flat_map(|(pos, chunk)| chunk.sections().map(move |(y, _)| pos.section(y)));
        for section in stored.chain(meshes.keys().copied()).collect::<HashSet<_>>() {
            let fresh = mesher.mesh(&world, section);
            assert!(
                meshes.get(&section).map_or(fresh.is_empty(), |kept| *kept == fresh),
                "round {round}"
            );
        }
    }
}

#[test]
fn a_streamed_world_has_no_walls_towards_missing_chunks() {
    let (mut world, [_, stone, ..]) = world();
    world.fill(Bounds::of_section(IVec3::ZERO), stone).unwrap();
    world.set_streamed(true);
    world.insert_chunk(ChunkPos::new(1, 0), Chunk::new()).unwrap();
    let normals: HashSet<_> =
        Mesher::new().quads(&world, IVec3::ZERO).map(|quad| quad.normal).collect();
    assert_eq!(normals, [IVec3::Y, IVec3::NEG_Y, IVec3::X].into());
}

#[test]
fn one_mesher_serves_worlds_with_different_registries_and_any_coordinates() {
    let mut mesher = Mesher::new();
    for (properties, opaque) in [(Properties::solid([1; 3]), 24), (Properties::plant([1; 3]), 0)] {
        let mut world = World::new(Registry::new());
        let block = world.registry().add("thing", properties).unwrap();
        world.set(Bounds::WORLD.max(), block).unwrap();
        assert_eq!(
            mesher.mesh(&world, SectionPos::of(Bounds::WORLD.max())).opaque.vertices.len(),
            opaque
        );
        assert!(mesher.mesh(&world, IVec3::MAX).is_empty());
    }
}
