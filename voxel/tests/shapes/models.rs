//! Shapes, as the mesher and rays see them.

use voxel::{
    Aabb, BlockId, Bounds, Buffers, Cuboid, DVec3, Error, IVec3, Mesh, Mesher, Properties, Shape,
    Vec3, World, dvec3, ivec3, vec3,
};

use crate::{fill, world_of};

fn mesh(world: &World) -> Mesh {
    Mesher::new().with_textures().mesh(world, IVec3::ZERO)
}

/// The area of the faces that look one way, in 256ths of a block's side.
fn area(buffers: &Buffers, normal: Vec3) -> f32 {
    let triangles = buffers.indices.as_chunks::<3>().0.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|at| Vec3::from(buffers.vertices[at as usize].position));
        let cross = (b - a).cross(c - a);
        assert!(
            cross
                .normalize()
                .abs_diff_eq(buffers.vertices[triangle[0] as usize].normal.into(), 1e-6)
        );
        cross
    });
    triangles.map(|cross| cross.dot(normal).max(0.0) * 128.0).sum()
}

fn outline(world: &World, pos: [i32; 3]) -> [[f64; 3]; 2] {
    let union = |a: Aabb, b: Aabb| Aabb::new(a.min.min(b.min), a.max.max(b.max));
    let whole = world.boxes(pos.into()).reduce(union).unwrap().moved(-IVec3::from(pos).as_dvec3());
    [whole.min, whole.max].map(|corner| (corner * 16.0).into())
}

#[test]
fn a_malformed_shape_is_refused() {
    let whole = Cuboid::new([0; 3], [16; 3]);
    for (shape, cause) in [
        (Shape::boxes([]), "1 to 64 boxes"),
        (Shape::boxes(std::iter::repeat(whole)), "1 to 64 boxes"),
        (Shape::boxes([Cuboid::new([0, 8, 0], [16, 8, 16])]), "[0, 8, 0] to [16, 8, 16] is empty"),
        (Shape::boxes([Cuboid::new([0; 3], [16, 24, 16])]), "out of the block"),
        (Shape::boxes([whole.joining(IVec3::ONE)]), "six sides"),
    ] {
        assert!(matches!(&shape, Err(Error::BadShape(text)) if text.contains(cause)), "{shape:?}");
    }
    let saved = serde_json::to_string(&Shape::fence()).unwrap();
    assert_eq!(serde_json::from_str::<Shape>(&saved).unwrap(), Shape::fence());
    assert!(serde_json::from_str::<Shape>(&saved.replace("16", "17")).is_err());
}

#[test]
fn every_level_of_a_liquid_has_a_shape_that_loads() {
    assert_eq!([0, 17].map(Shape::liquid), [Shape::liquid(1), Shape::Cube]);
    let saved = serde_json::to_string(&Shape::liquid(0)).unwrap();
    assert_eq!(serde_json::from_str::<Shape>(&saved).unwrap(), Shape::liquid(1));
    assert!(serde_json::from_str::<Shape>(&saved.replace('1', "17")).is_err());
}

#[test]
fn imported_blocks_face_the_way_that_the_game_shows_them() {
    for (name, expected) in [
        ("oak_slab[type=top]", [[0, 8, 0], [16, 16, 16]]),
        ("oak_slab[type=double]", [[0, 0, 0], [16, 16, 16]]),
        ("oak_door[facing=east,hinge=left,open=false]", [[0, 0, 0], [3, 16, 16]]),
        ("oak_door[facing=east,hinge=left,open=true]", [[0, 0, 0], [16, 16, 3]]),
        ("oak_trapdoor[facing=north,half=top,open=true]", [[0, 0, 13], [16, 16, 16]]),
        ("wall_torch[facing=east]", [[0, 3, 7], [4, 14, 9]]),
        ("oak_fence[east=true,north=false,south=false,west=false]", [[6, 0, 6], [16, 16, 10]]),
        ("minecraft:snow[layers=3]", [[0, 0, 0], [16, 6, 16]]),
        ("piston[extended=true,facing=up]", [[0, 0, 0], [16, 12, 16]]),
    ] {
        let world = world_of([([0; 3], name)]);
        assert_eq!(outline(&world, [0; 3]), expected.map(|it| it.map(f64::from)), "{name}");
    }
    let world = world_of([([0; 3], "oak_stairs[facing=east,half=bottom,shape=outer_left]")]);
    assert!(world.boxes(IVec3::ZERO).any(|it| it == Aabb::new([0.5, 0.5, 0.0], [1.0, 1.0, 0.5])));
}

#[test]
fn a_fence_joins_its_like_and_walls() {
    let mut world =
        world_of([([1, 1, 1], "oak_fence"), ([0, 1, 1], "water"), ([1, 1, 0], "torch")]);
    assert_eq!(outline(&world, [1, 1, 1]), [[6.0, 0.0, 6.0], [10.0, 16.0, 10.0]]);
    fill(&mut world, [2, 1, 1], [2, 1, 1], "birch_fence");
    fill(&mut world, [1, 1, 2], [1, 1, 2], "stone");
    assert_eq!(outline(&world, [1, 1, 1]), [[6.0, 0.0, 6.0], [16.0; 3]]);
}

#[test]
fn boxes_have_no_faces_that_are_wholly_hidden() {
    let slabs =
        mesh(&world_of([([1, 1, 1], "oak_slab"), ([2, 1, 1], "oak_slab"), ([1, 0, 1], "stone")]));
    assert_eq!([Vec3::X, Vec3::NEG_Y].map(|side| area(&slabs.opaque, side)), [384.0, 512.0]);
    let stairs = mesh(&world_of([([1, 1, 1], "oak_stairs")]));
    assert_eq!([Vec3::Z, Vec3::NEG_Y].map(|side| area(&stairs.opaque, side)), [256.0; 2]);
    let panes = mesh(&world_of([([1, 1, 1], "glass_pane"), ([2, 1, 1], "glass_pane")]));
    assert_eq!([Vec3::X, Vec3::Z].map(|side| area(&panes.see_through, side)), [32.0, 288.0]);
}

#[test]
fn a_liquid_is_one_body_with_steps_between_its_levels() {
    let names = ["water[level=0]", "water[level=2]", "water[level=6]"];
    let mut world = world_of((1..).zip(names).map(|(x, name)| ([x, 1, 1], name)));
    let areas = |world: &World| {
        [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z].map(|side| area(&mesh(world).see_through, side))
    };
    assert_eq!(areas(&world), [256.0, 256.0, 768.0, 256.0 + 192.0 + 64.0]);
    fill(&mut world, [3, 2, 1], [3, 2, 1], "water[level=8]");
    assert_eq!(areas(&world), [512.0 + 64.0, 512.0 + 64.0, 768.0, 768.0 + 192.0]);
}

#[test]
fn a_waterlogged_block_is_drawn_in_one_body_with_the_water_around_it() {
    let wet =
        ["oak_slab", "oak_fence", "oak_leaves", "fern"].map(|it| format!("{it}[waterlogged=true]"));
    for name in wet.iter().map(String::as_str).chain(["kelp", "brain_coral"]) {
        // The mesher meets the block before the registry has any water.
        let (mut world, mut mesher) = (world_of([([2, 1, 1], name)]), Mesher::new());
        let alone = mesher.mesh(&world, IVec3::ZERO);
        assert_eq!(area(&alone.see_through, Vec3::Y), 256.0, "{name}");
        assert!(alone.opaque.indices.len() + alone.plants.indices.len() > 0, "{name}");

        fill(&mut world, [1, 1, 1], [1, 1, 1], "water[level=0]");
        fill(&mut world, [2, 0, 1], [2, 0, 1], "water[level=4]");
        let pool = mesher.mesh(&world, IVec3::ZERO);
        let areas = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z];
        assert_eq!(
            areas.map(|side| area(&pool.see_through, side)),
            [512.0, 512.0, 512.0, 512.0, 768.0],
            "{name}"
        );
        let water = world.properties(IVec3::ONE).colour;
        let is_water = |it: &voxel::Vertex| {
            it.colour == water
                && world.registry().kind(BlockId::from_raw(it.block as u16)) == "water"
        };
        assert!(pool.see_through.vertices.iter().all(is_water), "{name}");
    }
    // No face of the water lies in the plane of one of the slab's.
    let slab = mesh(&world_of([([1, 1, 1], "oak_slab[waterlogged=true]")]));
    let mut east = slab.see_through.vertices.iter().filter(|it| it.normal[0] == 1.0);
    assert!(east.all(|it| (1.99..2.0).contains(&it.position[0])));
    for dry in ["oak_slab[type=double,waterlogged=true]", "oak_slab[waterlogged=false]"] {
        assert_eq!(mesh(&world_of([([1, 1, 1], dry)])).see_through, Buffers::default());
    }
}

#[test]
fn leaves_keep_their_inner_faces_and_each_side_has_its_texture() {
    let mut world = world_of([([1, 1, 1], "oak_leaves"), ([2, 1, 1], "oak_leaves")]);
    let turf = Properties::solid([0; 3]).with_textures(7, 8, 9);
    for (x, name, shape) in [(5, "turf", Shape::Cube), (7, "sod", Shape::slab())] {
        let block = world.registry().add(name, turf.clone().with_shape(shape)).unwrap();
        world.set(ivec3(x, 1, 1), block).unwrap();
    }
    let mesh = mesh(&world);
    assert_eq!(area(&mesh.plants, Vec3::X), 512.0);
    assert_eq!(mesh.opaque.textures.len(), 48);
    for (vertex, &texture) in mesh.opaque.vertices.iter().zip(&mesh.opaque.textures) {
        assert_eq!(texture as f32, 8.0 - vertex.normal[1]);
    }
    // The side of a slab shows the lower half of its texture.
    let is_slab_side = |it: &&voxel::Vertex| it.position[0] >= 7.0 && it.normal[1] == 0.0;
    assert!(
        mesh.opaque.vertices.iter().filter(is_slab_side).all(|it| it.uv[1] == 2.0 - it.position[1])
    );
}

#[test]
fn a_ray_passes_over_a_slab_and_hits_its_top() {
    let world = world_of([([2, 0, 0], "oak_slab"), ([5, 0, 0], "stone")]);
    let cast = |origin, direction, reach| {
        world
            .raycast(origin, direction, reach, |_| true)
            .map(|hit| (hit.pos.x, hit.normal, hit.distance))
    };
    assert_eq!(cast(vec3(0.0, 0.75, 0.5), Vec3::X, 9.0), Some((5, IVec3::NEG_X, 5.0)));
    assert_eq!(cast(vec3(0.0, 0.25, 0.5), Vec3::X, 9.0), Some((2, IVec3::NEG_X, 2.0)));
    assert_eq!(cast(vec3(2.5, 0.75, 0.5), Vec3::NEG_Y, 9.0), Some((2, IVec3::Y, 0.25)));
    assert_eq!(cast(vec3(2.5, 0.25, 0.5), Vec3::Y, 9.0), Some((2, IVec3::ZERO, 0.0)));
    assert_eq!(cast(vec3(2.5, 2.0, 0.5), Vec3::NEG_Y, 1.25), None);
}

#[test]
fn a_ray_in_double_precision_is_exact_at_the_edge_of_the_world() {
    let pos = Bounds::WORLD.max();
    let world = world_of([(pos.into(), "oak_fence")]);
    let cast = |z| {
        world.raycast_f64(pos.as_dvec3() + dvec3(-3.0, 0.5, z), DVec3::X * 1e300, 9.0, |_| true)
    };
    assert_eq!(cast(0.38).map(|hit| hit.distance), Some(3.375));
    assert_eq!(cast(0.37), None);
}
