//! The blocks that are no cubes. A model stands on the middle of its cell's floor.

use std::f32::consts::{FRAC_PI_2, TAU};

use examples::blocks::{Chest, ChestId, Crop, CropId, Door, DoorId};
use examples::village::{Blocks, Fruit, FruitId, place_of};
use glam::{Affine3A, IVec3, Vec3, vec3};
use voxel::World;
use voxel::terrain::Seed;

use super::shapes::Pattern::{Boards, Glow, Grain, Smooth, Stones};
use super::shapes::Shapes;
use crate::palette::Rgb;

const IRON: Rgb = [52, 48, 50];
const WOOD: Rgb = [120, 86, 52];
const LINEN: Rgb = [244, 240, 230];
const STEM: Rgb = [84, 148, 60];

pub fn fitting(shapes: &mut Shapes, world: &World, blocks: &Blocks, pos: IVec3) {
    let (block, colour) = (world.get(pos), colour_at(world, pos));
    let is_solid = |side: IVec3| world.properties(pos + side).solid;
    let is_door = world.state::<Door>(pos).is_some();
    // A door lies in its wall.
    let turn =
        if is_door && is_solid(IVec3::Z) && is_solid(IVec3::NEG_Z) { FRAC_PI_2 } else { 0.0 };
    let frame = Affine3A::from_translation(place_of(pos)) * Affine3A::from_rotation_y(turn);
    let mut part = |min, max, paint| shapes.cuboid(frame, min, max, paint);

    if let Some(door) = world.state::<Door>(pos) {
        if door.is_in(DoorId::Open) {
            return part([-0.5, 0.0, -0.5], [-0.38, 1.0, 0.5], Boards.of(colour));
        }
        part([-0.5, 0.0, -0.07], [0.5, 1.0, 0.07], Boards.of(colour));
        part([-0.5, 0.45, -0.09], [0.1, 0.55, 0.09], Smooth.of(IRON));
    } else if let Some(fruit) = world.state::<Fruit>(pos) {
        let half = if fruit.is_in(FruitId::Ripe) { 0.24 } else { 0.13 };
        part([-0.03, 0.85, -0.03], [0.03, 1.0, 0.03], Smooth.of(WOOD));
        part([-half, 0.85 - 2.0 * half, -half], [half, 0.85, half], Smooth.of(colour));
    } else if block == blocks.chest {
        part([-0.44, 0.0, -0.38], [0.44, 0.55, 0.38], Boards.of(colour));
        part([-0.38, 0.55, -0.32], [0.38, 0.56, 0.32], Smooth.of(IRON));
    } else if block == blocks.furnace || block == blocks.lit_furnace {
        let fire =
            if block == blocks.furnace { Smooth.of([24, 22, 24]) } else { Glow.of([255, 150, 40]) };
        part([-0.48, 0.0, -0.48], [0.48, 1.0, 0.48], Stones.of(colour));
        part([-0.28, 0.12, -0.5], [0.28, 0.55, 0.5], fire);
        part([-0.5, 0.12, -0.28], [0.5, 0.55, 0.28], fire);
    } else if block == blocks.fence {
        part([-0.1, 0.0, -0.1], [0.1, 1.0, 0.1], Grain.of(colour));
        let has_rail = |side| world.get(pos + side) == block;
        for y in [0.3, 0.68] {
            for side in [IVec3::X, IVec3::Z].into_iter().filter(|&side| has_rail(side)) {
                part(
                    [-0.04, y, -0.04],
                    [side.x as f32 + 0.04, y + 0.14, side.z as f32 + 0.04],
                    Grain.of(colour),
                );
            }
        }
    } else if block == blocks.lantern {
        part([-0.2, 0.0, -0.2], [0.2, 0.08, 0.2], Smooth.of(IRON));
        part([-0.16, 0.08, -0.16], [0.16, 0.46, 0.16], Glow.of(colour));
        part([-0.24, 0.46, -0.24], [0.24, 0.56, 0.24], Smooth.of(IRON));
    } else if block == blocks.bed {
        part([-0.45, 0.0, -0.5], [0.45, 0.16, 0.5], Grain.of(WOOD));
        part([-0.42, 0.16, -0.2], [0.42, 0.3, 0.48], Grain.of(colour));
        part([-0.38, 0.16, -0.48], [0.38, 0.32, -0.2], Smooth.of(LINEN));
    } else {
        let mark =
            Smooth.of(if block == blocks.first_aid { [214, 48, 44] } else { [226, 190, 70] });
        part([-0.42, 0.0, -0.42], [0.42, 0.8, 0.42], Boards.of(colour));
        part([-0.1, 0.15, -0.44], [0.1, 0.82, 0.44], mark);
        part([-0.44, 0.15, -0.1], [0.44, 0.82, 0.1], mark);
    }
}

/// A chest's block stays the same when it opens, so its lid is drawn from its machine on each frame.
pub fn chest_lids(shapes: &mut Shapes, world: &World) {
    for (pos, chest) in world.tiles::<Chest>() {
        let angle = if chest.is_in(ChestId::Open) { -1.2 } else { 0.0 };
        let hinge = Affine3A::from_translation(place_of(pos) + vec3(0.0, 0.57, -0.38));
        let frame = hinge * Affine3A::from_rotation_x(angle);
        shapes.cuboid(
            frame,
            [-0.46, 0.0, -0.02],
            [0.46, 0.24, 0.78],
            Grain.of(colour_at(world, pos)),
        );
        shapes.cuboid(frame, [-0.07, -0.12, 0.76], [0.07, 0.12, 0.82], Smooth.of([240, 208, 96]));
    }
}

/// A tuft of blades, or a flower.
pub fn plant(shapes: &mut Shapes, world: &World, blocks: &Blocks, pos: IVec3) {
    let (block, colour) = (world.get(pos), colour_at(world, pos));
    // The upper half of a tall plant is drawn with the lower.
    if world.get(pos - IVec3::Y) == block {
        return;
    }
    let roll = |number: i32| Seed::new(number as u64).at(pos).roll();
    if blocks.flowers.contains(&block) {
        let (spot, top) = (vec3(roll(0) - 0.5, 0.0, roll(1) - 0.5) * 0.6, 0.3 + 0.25 * roll(2));
        let frame = Affine3A::from_translation(place_of(pos) + spot);
        shapes.cuboid(frame, [-0.02, 0.0, -0.02], [0.02, top, 0.02], Smooth.of(STEM));
        return shapes.cuboid(frame, [-0.1, top, -0.1], [0.1, top + 0.12, 0.1], Smooth.of(colour));
    }
    let (blades, height, spread) = match world.state::<Crop>(pos) {
        Some(crop) if crop.is_in(CropId::Seedling) => (12, 0.3, 0.9),
        Some(_) => (12, 0.9, 0.9),
        None if world.get(pos + IVec3::Y) == block => (5, 1.2, 0.5),
        None => (4, 0.55, 0.5),
    };
    for blade in (0..blades).map(|blade| 4 * blade) {
        let spot = vec3(roll(blade) - 0.5, 0.0, roll(blade + 1) - 0.5) * spread;
        let (sin, cos) = (roll(blade + 2) * TAU).sin_cos();
        let (foot, side) = (place_of(pos) + spot, vec3(cos, 0.0, sin) * 0.08);
        let tip = foot + spot * 0.4 + Vec3::Y * height * (0.6 + 0.4 * roll(blade + 3));
        for side in [side, -side] {
            let corners = [foot - side, foot + side, tip + side * 0.4, tip - side * 0.4];
            shapes.quad(corners, Vec3::Y, [0.6, 0.6, 1.1, 1.1], Smooth.of(colour));
        }
    }
}

fn colour_at(world: &World, pos: IVec3) -> Rgb {
    let [red, green, blue, _] = world.properties(pos).colour;
    [red, green, blue]
}
