//! A section with one brick more on every side, as masks of cells.

use glam::{IVec3, ivec3};

use super::looks::{Looks, MERGES, OPAQUE};
use crate::bits::ones;
use crate::brick::{self, FACES, step_across, step_within};
use crate::{BlockId, SIDES, Section, SectionPos, World};

/// What to add to a brick's place, wrapping, to get its neighbour's on each side.
const STEPS: [usize; 6] = [!0, 1, !0 - 35, 36, !0 - 5, 6];

/// The place in the arrays of the brick at a position in `-1..=4`.
#[inline(always)]
pub(super) const fn place(at: IVec3) -> usize {
    ((at.y + 1) * 36 + (at.z + 1) * 6 + at.x + 1) as usize
}

/// A section, or `None` if a streamed world has not loaded it.
#[inline]
pub(super) fn section_at(world: &World, at: SectionPos) -> Option<&Section> {
    match world.chunk(at.chunk()) {
        Some(chunk) => Some(chunk.section(at.y)),
        None => (!world.is_streamed()).then_some(&crate::chunk::AIR),
    }
}

pub(super) struct Volume {
    /// Right in the section and against its sides. What is not loaded counts as opaque.
    pub opaque: [u64; 216],
    /// The cells of one see-through block, usually water, whose inner faces go by the brick.
    body: [u64; 216],
    cubes: [u64; 64],
    /// The other cells that have no faces against their like.
    merging: [u64; 64],
    pub models: [u64; 64],
    /// For each side and brick, the cubes that show that face.
    pub faces: [[u64; 64]; 6],
    /// For each side, the bricks that have any.
    pub with_faces: [u64; 6],
}

impl Volume {
    pub fn new() -> Self {
        Self {
            opaque: [0; _],
            body: [0; _],
            cubes: [0; _],
            merging: [0; _],
            models: [0; _],
            faces: [[0; _]; _],
            with_faces: [0; _],
        }
    }

    /// Finds the visible faces of a section.
    pub fn load(&mut self, looks: &Looks, world: &World, at: SectionPos) {
        let section = world.section(at);
        let mut body = None;
        section.may_hold(|block| {
            body = Some(looks.of(block)).filter(|look| look.flags & MERGES != 0);
            body.is_some()
        });
        let body = body.map(|look| look.drawn_as);
        let is_body = |block| u8::from(Some(looks.of(block).drawn_as) == body);

        let flags = |block| looks.of(block).flags | is_body(block) << 4;
        section.for_each_masks(!0, flags, |number, [opaque, cubes, models, merging, body]| {
            let (place, number) = (place(brick::position(number)), number as usize);
            (self.opaque[place], self.body[place]) = (opaque, body);
            (self.cubes[number], self.models[number]) = (cubes, models);
            self.merging[number] = cubes & merging & !body;
        });
        for (side, step) in SIDES.into_iter().enumerate() {
            let flags = |block| looks.of(block).flags & OPAQUE | is_body(block) << 1;
            let mut store = |number, masks| {
                let place = place(brick::position(number) + step * 4);
                [self.opaque[place], self.body[place]] = masks;
            };
            match section_at(world, at + step) {
                Some(neighbour) => neighbour.for_each_masks(FACES[side ^ 1], flags, store),
                None => ones(FACES[side ^ 1]).for_each(|number| store(number, [!0, 0])),
            }
        }
        self.find_faces();
        if self.merging.iter().fold(0, |any, cells| any | cells) != 0 {
            self.drop_inner_faces(looks, world, at);
        }
    }

    fn find_faces(&mut self) {
        let mut with_faces = [0; 6];
        for number in 0..64 {
            let place = place(brick::position(number as u32));
            for side in 0..6 {
                // The cells whose neighbour on this side is in a set.
                let facing = |set: &[u64; 216]| {
                    step_within(set[place], side ^ 1)
                        | step_across(set[place.wrapping_add(STEPS[side])], side ^ 1)
                };
                let hidden = facing(&self.opaque) | facing(&self.body) & self.body[place];
                let faces = self.cubes[number] & !hidden;
                self.faces[side][number] = faces;
                with_faces[side] |= u64::from(faces != 0) << number;
            }
        }
        self.with_faces = with_faces;
    }

    #[inline(never)]
    fn drop_inner_faces(&mut self, looks: &Looks, world: &World, at: SectionPos) {
        let section = world.section(at);
        let drawn_as = |block: BlockId| looks.of(block).drawn_as;
        for (faces, step) in self.faces.iter_mut().zip(SIDES) {
            let neighbour = world.section(at + step);
            for (number, faces) in (0..).zip(faces) {
                for cell in ones(*faces & self.merging[number as usize]) {
                    let pos = brick::position(number) * 4 + brick::position(cell);
                    let beyond =
                        if Section::WHOLE.contains(pos + step) { section } else { neighbour };
                    let is_inner = drawn_as(beyond.get(pos + step)) == drawn_as(section.get(pos));
                    *faces &= !(u64::from(is_inner) << cell);
                }
            }
        }
    }

    /// Whether an opaque cube is at a position in the section or against one of its sides.
    pub fn is_opaque(&self, pos: IVec3) -> bool {
        self.opaque[place(pos >> 2)] >> brick::index(pos) & 1 != 0
    }
}

/// The inverse of [`place`].
#[inline(always)]
pub(super) const fn position(place: usize) -> IVec3 {
    ivec3((place % 6) as i32 - 1, (place / 36) as i32 - 1, (place / 6 % 6) as i32 - 1)
}
