//! Names and properties of blocks.

use voxel::{Error, Properties, Registry, Shape};

#[test]
fn a_name_means_one_block_however_it_is_typed() {
    let registry = Registry::new();
    let door = registry.intern("door[power=off,hinge=open]").unwrap();
    assert_eq!((registry.name(door), registry.kind(door)), ("door[hinge=open,power=off]", "door"));
    assert_eq!(registry.id(" door[ hinge = open, power=off, ] "), Some(door));
    assert_eq!(registry.intern("stone[]"), registry.intern("stone"));
    assert_eq!(
        registry.add("stone", Properties::EMPTY),
        Err(Error::DuplicateBlock("stone".into()))
    );
}

#[test]
fn a_malformed_name_is_refused() {
    let registry = Registry::new();
    for name in ["", "[a=b]", "door[", "door]", "door[a]", "door[a=]", "door[a=1,a=2]", "a\nb"] {
        assert_eq!(registry.intern(name), Err(Error::BadName(name.into())));
    }
    assert_eq!(registry.len(), 1);
}

#[test]
fn blocks_that_are_met_get_their_looks_from_their_names() {
    let registry = Registry::new();
    let looks = |name: &str| registry.properties(registry.intern(name).unwrap()).clone();
    for (name, expected) in [
        ("cave_air", (false, false, Shape::Invisible)),
        ("water[level=0]", (false, false, Shape::Cube)),
        ("short_grass", (false, false, Shape::Plant)),
        ("torch", (false, false, Shape::torch())),
        ("red_stained_glass", (true, false, Shape::Cube)),
        ("grass_block[snowy=false]", (true, true, Shape::Cube)),
        ("oak_stairs", (true, false, Shape::stairs())),
        ("lava[level=0]", (false, true, Shape::Cube)),
        ("never_heard_of", (true, true, Shape::Cube)),
    ] {
        let Properties { solid, opaque, shape, .. } = looks(&format!("minecraft:{name}"));
        assert_eq!((solid, opaque, shape), expected, "{name}");
    }
    assert_eq!(looks("vox:ff8001").colour, [255, 128, 1, 255]);
}
