//! The light that meshes carry.

use std::collections::{HashMap, HashSet};

use voxel::{Bounds, IVec3, Mesh, Mesher, Quad, SectionPos, VertexLight, World};

use crate::{Builder, fill, world_of};

/// The light at one corner of one block's face, from the four cells around it.
fn corner_light(world: &World, block: IVec3, normal: IVec3, corner: IVec3) -> VertexLight {
    let diagonal = (corner - block) * 2 - 1 - normal;
    let one = if diagonal.x == 0 { diagonal.with_z(0) } else { IVec3::X * diagonal.x };
    let light = |step: IVec3| {
        let cell = block + normal + step;
        world.light(cell).filter(|_| !world.properties(cell).opaque)
    };
    let edges = [light(one), light(diagonal - one)];
    let beyond = light(diagonal).filter(|_| edges != [None; 2]);
    let open: Vec<_> = edges.into_iter().chain([beyond, light(IVec3::ZERO)]).flatten().collect();
    let mean = |total: u8| (17 * usize::from(total) / open.len()) as u8;
    VertexLight {
        sky: mean(open.iter().map(|it| it.sky).sum()),
        block: mean(open.iter().map(|it| it.block).sum()),
        occlusion: 85 * (4 - open.len() as u8),
        emission: 0,
    }
}

#[test]
fn every_face_of_a_merged_quad_has_the_light_of_its_own_corners() {
    let (mut mesher, mut faces, mut quads) = (Mesher::new(), 0, 0);
    for seed in 0..4 {
        let mut builder = Builder::new(seed);
        (0..60).for_each(|_| builder.edit());
        let mut world = builder.world;
        world.set_streamed(seed % 2 == 1);
        world.set_lit(true);
        for section in world.take_stale_sections() {
            let plain: u128 = mesher.quads(&world, section).map(|quad| quad.blocks.volume()).sum();
            let before = faces;
            for (quad, corners) in mesher.lit_quads(&world, section) {
                quads += 1;
                for pos in quad.blocks.positions().map(|pos| pos + section.origin()) {
                    let face = Quad { blocks: Bounds::new(pos, pos), ..quad };
                    let light =
                        |at: voxel::Vec3| corner_light(&world, pos, quad.normal, at.as_ivec3());
                    assert_eq!(corners.light(0), face.corners().map(light), "{face:?}");
                    faces += 1;
                }
            }
            assert_eq!(faces - before, plain);
        }
    }
    assert!(quads > 1000 && faces > quads + 1000, "{faces} faces in {quads} quads");
}

#[test]
fn meshes_that_are_kept_up_to_date_equal_fresh_ones() {
    for seed in 0..3 {
        let (mut builder, mut mesher) = (Builder::new(seed), Mesher::new().with_textures());
        let mut other = Mesher::new().with_textures();
        let mut meshes: HashMap<SectionPos, Mesh> = HashMap::new();
        for round in 0..16 {
            builder.edit();
            let world = &mut builder.world;
            world.set_lit(seed > 0 && round > 2);
            world.set_streamed(seed % 2 == 1 && round > 8);
            for section in world.take_stale_sections() {
                meshes.insert(section, mesher.mesh(world, section));
            }
            let stored = world
                .chunks()
                .flat_map(|(pos, it)| it.sections().map(move |(y, _)| pos.section(y)));
            for section in stored.chain(meshes.keys().copied()).collect::<HashSet<_>>() {
                let fresh = other.mesh(world, section);
                let is_same = meshes.get(&section).map_or(fresh.is_empty(), |kept| *kept == fresh);
                assert!(is_same, "seed {seed}, round {round}, section {section}");
            }
        }
    }
}

#[test]
fn a_block_in_a_corner_makes_the_diagonal_section_stale() {
    let mut world = world_of([([-1, -1, -1], "stone"), ([5, 5, 5], "stone")]);
    world.set_lit(true);
    world.take_stale_sections();
    fill(&mut world, [0; 3], [0; 3], "stone");
    assert!(world.take_stale_sections().contains(&SectionPos::new(-1, -1, -1)));
}

#[test]
fn only_a_lit_world_has_light_in_its_meshes() {
    let mut world = world_of([([1, 1, 1], "torch"), ([3, 1, 1], "fern"), ([1, 0, 1], "glass")]);
    let mut mesher = Mesher::new();
    assert!(mesher.mesh(&world, IVec3::ZERO).opaque.light.is_empty());
    world.set_lit(true);
    let mesh = mesher.mesh(&world, IVec3::ZERO);
    for buffers in [&mesh.opaque, &mesh.plants, &mesh.see_through] {
        assert_eq!(buffers.light.len(), buffers.vertices.len());
    }
    let fern = VertexLight { sky: 255, block: 17 * 12, occlusion: 0, emission: 0 };
    assert_eq!(mesh.plants.light, [fern; 16]);
    assert!(mesh.opaque.light.iter().all(|it| it.emission == 17 * 14 && it.block >= 17 * 12));
}
