//! The shapes of the village's blocks that are no cubes, and the patterns that they are painted with.

use voxel::{Cuboid, Error, Shape};

const IRON: [u8; 3] = [52, 48, 50];
const WOOD: [u8; 3] = [120, 86, 52];
const LINEN: [u8; 3] = [244, 240, 230];
const STEM: [u8; 3] = [84, 148, 60];

/// What the window paints on a surface. These are the village's texture numbers, and `scene.frag`
/// knows them by the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the pattern of that name")]
pub enum Pattern {
    /// The window chooses by the block's name.
    ByName,
    Smooth,
    Grain,
    Turf,
    Boards,
    Stones,
    Tiles,
    Leaves,
    Bark,
    Glass,
    Blades,
    Sprouts,
    Stalks,
    Glow,
    Sky,
}

fn part(min: [u8; 3], max: [u8; 3], pattern: Pattern) -> Cuboid {
    Cuboid::new(min, max).with_texture(pattern as u16)
}

fn trim(min: [u8; 3], max: [u8; 3], colour: [u8; 3]) -> Cuboid {
    part(min, max, Pattern::Smooth).with_colour(colour)
}

/// For a wall that runs along X.
pub fn door(is_open: bool) -> Result<Shape, Error> {
    match is_open {
        true => Shape::boxes([part([0; 3], [2, 16, 16], Pattern::Boards)]),
        false => Shape::boxes([
            part([0, 0, 7], [16, 16, 9], Pattern::Boards),
            trim([0, 7, 6], [10, 9, 10], IRON),
        ]),
    }
}

/// It hangs from the top of its cell.
pub fn fruit(is_ripe: bool) -> Result<Shape, Error> {
    let half = if is_ripe { 4 } else { 2 };
    let body = part([8 - half, 14 - 2 * half, 8 - half], [8 + half, 14, 8 + half], Pattern::Smooth);
    Shape::boxes([body, trim([7, 14, 7], [8, 16, 8], WOOD)])
}

/// Without its lid, which moves.
pub fn chest() -> Result<Shape, Error> {
    Shape::boxes([part([1, 0, 2], [15, 9, 14], Pattern::Boards)])
}

pub fn furnace(is_lit: bool) -> Result<Shape, Error> {
    let fire = |min, max| match is_lit {
        true => part(min, max, Pattern::Glow).with_colour([255, 150, 40]),
        false => trim(min, max, [24, 22, 24]),
    };
    let body = part([1, 0, 1], [15, 16, 15], Pattern::Stones);
    Shape::boxes([body, fire([4, 2, 0], [12, 9, 16]), fire([0, 2, 4], [16, 9, 12])])
}

pub fn lantern() -> Result<Shape, Error> {
    let flame = part([5, 1, 5], [11, 7, 11], Pattern::Glow);
    Shape::boxes([trim([5, 0, 5], [11, 1, 11], IRON), flame, trim([4, 7, 4], [12, 9, 12], IRON)])
}

pub fn bed() -> Result<Shape, Error> {
    let frame = part([1, 0, 0], [15, 3, 16], Pattern::Grain).with_colour(WOOD);
    Shape::boxes([
        frame,
        part([1, 3, 5], [15, 5, 16], Pattern::Grain),
        trim([2, 3, 0], [14, 5, 5], LINEN),
    ])
}

/// A crate with two bands of a colour.
pub fn supplies(mark: [u8; 3]) -> Result<Shape, Error> {
    let body = part([1, 0, 1], [15, 12, 15], Pattern::Boards);
    Shape::boxes([body, trim([6, 2, 0], [10, 13, 16], mark), trim([0, 2, 6], [16, 13, 10], mark)])
}

pub fn flower() -> Result<Shape, Error> {
    Shape::boxes([trim([7, 0, 7], [8, 7, 8], STEM), part([6, 7, 6], [9, 9, 9], Pattern::Smooth)])
}
