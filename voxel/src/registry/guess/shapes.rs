//! The shapes of Minecraft's blocks. The common ones are exact, and the rest are one box each.

use glam::IVec3;

use super::Name;
use crate::{Cuboid, Shape};

/// The compass, in the order of quarter turns.
const DIRECTIONS: [(&str, IVec3); 4] =
    [("north", IVec3::NEG_Z), ("east", IVec3::X), ("south", IVec3::Z), ("west", IVec3::NEG_X)];

/// Upright boxes in the middle of the floor: the last words of a name, the width and the height.
#[rustfmt::skip]
const STANDING: &[(&str, u8, u8)] = &[
    ("carpet", 16, 1), ("rail", 16, 1), ("wire", 16, 1), ("lily_pad", 14, 1), ("plate", 14, 1),
    ("repeater", 16, 2), ("comparator", 16, 2), ("daylight_detector", 16, 6), ("campfire", 16, 7),
    ("sculk_sensor", 16, 8), ("sculk_shrieker", 16, 8), ("bed", 16, 9), ("stonecutter", 16, 9),
    ("enchanting_table", 16, 12), ("end_portal", 16, 12), ("end_portal_frame", 16, 13),
    ("farmland", 16, 15), ("dirt_path", 16, 15), ("grass_path", 16, 15),
    ("cauldron", 16, 16), ("composter", 16, 16), ("hopper", 16, 16), ("scaffolding", 16, 16),
    ("azalea", 16, 16), ("chest", 14, 14), ("cactus", 14, 16), ("decorated_pot", 14, 16),
    ("cake", 14, 8), ("chorus_flower", 14, 14), ("anvil", 12, 16), ("grindstone", 12, 16),
    ("egg", 12, 12), ("brewing_stand", 10, 14), ("dried_ghast", 10, 10), ("statue", 10, 14),
    ("chorus_plant", 10, 16), ("bell", 8, 13), ("head", 8, 8), ("skull", 8, 8),
    ("heavy_core", 8, 8), ("conduit", 6, 11), ("flower_pot", 6, 6), ("pointed_dripstone", 6, 16),
    ("rod", 4, 16), ("chain", 2, 16), ("candle", 2, 7), ("nether_portal", 8, 16),
];

/// `None` for a block that is not made of boxes.
pub(super) fn shape(name: &Name) -> Option<Shape> {
    let is = |words| name.is(&[words]);
    // Shapes are built facing north.
    let facing = name.get("facing");
    let turns = DIRECTIONS.iter().position(|&(it, _)| Some(it) == facing).unwrap_or(0) as i32;
    let is_upper = name.get("half").or(name.get("type")) == Some("top");
    let upright = |shape: Shape| if is_upper { shape.upside_down() } else { shape };
    let is_open = name.flag("open") == Some(true);
    let one = |min, max| Shape::of([Cuboid::new(min, max)]);

    let shape = match name.kind {
        _ if name.kind.starts_with("potted_") => standing(6, 0, 6),
        "snow" if name.is_minecraft => match name.number("layers").unwrap_or(1) {
            layers @ 1..8 => standing(16, 0, 2 * layers),
            _ => return None,
        },
        "sea_lantern" | "jack_o_lantern" | "wall" => return None,
        "piston" | "sticky_piston" if name.flag("extended") == Some(true) => {
            pointing(Cuboid::new([0, 0, 4], [16; 3]), facing)
        }
        "piston_head" => pointing(Cuboid::new([0; 3], [16, 16, 4]), facing),
        "lectern" => {
            Shape::of([Cuboid::new([0; 3], [16, 2, 16]), Cuboid::new([4, 2, 4], [12, 14, 12])])
        }
        _ if is("slab") && name.get("type") != Some("double") => upright(Shape::slab()),
        _ if is("stairs") => upright(stairs(name.get("shape"))),
        _ if is("fence") => return Some(joined(name, Shape::fence())),
        _ if is("pane") || is("bars") => return Some(joined(name, Shape::pane())),
        _ if is("wall") => {
            let arm = Cuboid::new([5, 0, 0], [11, 14, 4]);
            let wall = Shape::post_with_arms(Cuboid::new([4, 0, 4], [12, 16, 12]), &[arm]);
            return Some(joined(name, wall.map(Cuboid::barring)));
        }
        _ if is("gate") && is_open => {
            Shape::of([0, 14].map(|x| Cuboid::new([x, 5, 1], [x + 2, 16, 9])))
        }
        _ if is("gate") => one([0, 5, 7], [16, 16, 9]).map(Cuboid::barring),
        // What hangs on a wall faces away from it.
        _ if is("door") && is_open => {
            Shape::door().turned(if name.get("hinge") == Some("right") { 1 } else { -1 })
        }
        _ if is("door") || is("trapdoor") && is_open || is("shelf") => Shape::door().turned(2),
        _ if is("trapdoor") => upright(standing(16, 0, 3)),
        _ if is("wall_torch") => Shape::wall_torch().turned(2),
        _ if is("torch") => Shape::torch(),
        _ if is("lantern") && name.flag("hanging") == Some(true) => standing(6, 7, 16),
        _ if is("lantern") => standing(6, 0, 9),
        _ if is("ladder") || is("wall_banner") => one([1, 0, 15], [15, 16, 16]),
        _ if is("wall_sign") => one([0, 4, 14], [16, 12, 16]),
        _ if is("sign") || is("banner") => {
            Shape::of([Cuboid::new([7, 0, 7], [9, 8, 9]), Cuboid::new([1, 8, 7], [15, 16, 9])])
        }
        _ if is("button") || is("lever") => match name.get("face") {
            Some("floor") => standing(4, 0, 2),
            Some("ceiling") => standing(4, 14, 16),
            _ => one([5, 6, 14], [11, 10, 16]),
        },
        _ => {
            let &(_, width, height) = STANDING.iter().find(|(words, ..)| is(words))?;
            standing(width, 0, height)
        }
    };
    Some(shape.turned(turns))
}

fn standing(width: u8, bottom: u8, top: u8) -> Shape {
    let (near, far) = (8 - width / 2, 8 + width / 2);
    Shape::of([Cuboid::new([near, bottom, near], [far, top, far])])
}

/// Tips a box that faces north up or down. The caller makes the other turns.
fn pointing(cuboid: Cuboid, facing: Option<&str>) -> Shape {
    Shape::of([cuboid.transformed(|v| match facing {
        Some("up") => IVec3::new(v.x, -v.z, v.y),
        Some("down") => IVec3::new(v.x, v.z, v.y),
        _ => v,
    })])
}

fn stairs(corner: Option<&str>) -> Shape {
    let quarter = |x, z| Cuboid::new([x, 8, z], [x + 8, 16, z + 8]);
    let (lower, upper) = (Cuboid::new([0; 3], [16, 8, 16]), Cuboid::new([0, 8, 0], [16, 16, 8]));
    match corner {
        Some("inner_left") => Shape::of([lower, upper, quarter(0, 8)]),
        Some("inner_right") => Shape::of([lower, upper, quarter(8, 8)]),
        Some("outer_left") => Shape::of([lower, quarter(0, 0)]),
        Some("outer_right") => Shape::of([lower, quarter(8, 0)]),
        _ => Shape::stairs(),
    }
}

/// Keeps the arms that the name says are there. Those that it says nothing of go by the neighbours.
fn joined(name: &Name, shape: Shape) -> Shape {
    let Shape::Boxes(boxes) = shape else {
        return shape;
    };
    Shape::of(boxes.cuboids().iter().filter_map(|&cuboid| {
        let direction = DIRECTIONS.iter().find(|&&(_, side)| cuboid.joins == Some(side));
        match direction.and_then(|(key, _)| name.get(key)) {
            None => Some(cuboid),
            Some("false" | "none") => None,
            Some(_) => Some(Cuboid { joins: None, ..cuboid }),
        }
    }))
}
