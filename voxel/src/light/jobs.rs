//! What a flood starts from, for each kind of change.

use glam::IVec3;

use super::flood::Flood;
use super::levels::{Column, Levels};
use super::optics::EMITS;
use super::window::{Masks, Place, beside};
use super::{Kind, MAX};
use crate::brick::{self, DOWN, FACES, UP, step_across, step_within};
use crate::{Bounds, ChunkPos, SIDES, SectionPos};

const HORIZONTAL: [usize; 4] = [0, 1, 4, 5];

impl Flood<'_> {
    /// Mends the light after any change of the blocks in a box.
    pub fn relight(&mut self, edit: Bounds, kind: Kind) {
        let mut sunlit = Vec::new();
        if kind == Kind::Sky {
            // A block's shape can shade the cell below it.
            let lowest = (edit.min().y - 1) >> 2;
            let top = Bounds::new(edit.min().with_y(edit.max().y) >> 2, edit.max() >> 2);
            for start in top.positions() {
                self.follow_sun(start, |flood, place, cells| {
                    let before = flood.node(place).planes.equal_to(MAX);
                    flood.clear(place, before & !cells);
                    sunlit.push((place, cells));
                    flood.window.brick(place).y > lowest || (before ^ cells) & FACES[DOWN] != 0
                });
            }
        }
        brick::for_each_in(edit, |at, cells| {
            let place = self.window.place(at);
            self.clear(place, cells);
            self.expose(place, cells);
        });
        self.darken(kind == Kind::Block);
        sunlit.into_iter().for_each(|(place, cells)| self.raise(place, cells, MAX));
        self.brighten();
    }

    /// Spreads the light of a block that has begun to shine, or shines brighter.
    pub fn light_lamp(&mut self, pos: IVec3) {
        self.shine(self.window.place(pos >> 2), 1 << brick::index(pos));
        self.brighten();
    }

    /// Lights a chunk that is dark up to the top of its blocks, and was a wall to its neighbours.
    pub fn light_chunk(&mut self, pos: ChunkPos, kind: Kind) {
        let corner = pos.section(self.window.floor).first_brick();
        let Some((chunk, _)) = self.window.chunk(self.window.place(corner)) else {
            return;
        };
        if kind == Kind::Block {
            let optics = self.window.optics;
            let emits = |block| optics.flags(block) & EMITS != 0;
            for (y, section) in chunk.sections().filter(|(_, section)| section.may_hold(emits)) {
                for number in 0..64 {
                    let [cells] = section.masks(number as usize, |block| emits(block).into());
                    if cells != 0 {
                        self.shine(
                            self.window
                                .place(pos.section(y).first_brick() + brick::position(number)),
                            cells,
                        );
                    }
                }
            }
        } else if let Some((top, _)) = chunk.sections().next_back() {
            for number in 0..16 {
                let start = corner.with_y(4 * top + 3) + brick::position(number);
                // The sky above also lights the blocks that dim it.
                self.seed(beside(self.window.place(start), UP), FACES[DOWN], MAX);
                self.follow_sun(start, |flood, place, cells| {
                    flood.raise(place, cells, MAX);
                    cells & FACES[DOWN] != 0
                });
            }
        }
        for side in HORIZONTAL {
            let next = neighbour(pos, side);
            self.let_in(pos, side);
            self.let_in(next, side ^ 1);
        }
        self.brighten();
    }

    /// Takes from its neighbours the light that came through a chunk, which is now a wall.
    pub fn withdraw_chunk(&mut self, pos: ChunkPos, old: &Column, kind: Kind) {
        let heights = self.heights();
        for (y, side) in heights.flat_map(|y| HORIZONTAL.map(|side| (y, side))) {
            if matches!(old.section(y), Levels::Dark) {
                continue;
            }
            for at in bricks_on_side(pos.section(y), side) {
                let place = self.window.place(at);
                let outside = self.window.stored(beside(place, side));
                let receiving = outside.lit() & outside.below(MAX);
                self.seed_lit(place, step_across(receiving, side ^ 1), old.brick(at));
            }
        }
        self.darken(kind == Kind::Block);
        self.brighten();
    }

    /// Seeds the light that waits at one side of a chunk, in its neighbour.
    fn let_in(&mut self, pos: ChunkPos, side: usize) {
        let column = |pos: ChunkPos| {
            let place = self.window.place(pos.section(self.window.floor).first_brick());
            self.window.chunk(place).map(|(_, column)| column)
        };
        let Some((inside, outside)) = column(pos).zip(column(neighbour(pos, side))) else {
            return;
        };
        for y in self.heights() {
            if matches!(
                (outside.section(y), inside.section(y)),
                (Levels::Dark, _) | (_, Levels::Full)
            ) {
                continue;
            }
            for at in bricks_on_side(pos.section(y), side) {
                let (place, planes) = (self.window.place(at), outside.brick(at + SIDES[side]));
                if planes.lit() & FACES[side ^ 1] == 0 {
                    continue;
                }
                let receiving = self.node(place).planes.below(MAX - 1) & FACES[side];
                if receiving != 0 {
                    let giving = step_across(receiving & self.masks(place).open, side);
                    self.seed_lit(beside(place, side), giving, planes);
                }
            }
        }
    }

    fn heights(&self) -> std::ops::RangeInclusive<i32> {
        self.window.floor..=self.window.ceiling
    }

    /// Goes down from a brick with the cells that the sky reaches undimmed, while `visit` says so.
    fn follow_sun(&mut self, start: IVec3, mut visit: impl FnMut(&mut Self, Place, u64) -> bool) {
        let mut above = beside(self.window.place(start), UP);
        let mut sunlit = self.node(above).planes.equal_to(MAX);
        for _ in 4 * self.window.floor..=start.y {
            let place = beside(above, DOWN);
            let Masks { open, dims, shaped, .. } = self.masks(place);
            let by_shapes =
                shaped | step_within(shaped, DOWN) | step_across(self.masks(above).shaped, DOWN);
            let clear = open & !dims & !self.sealed(place, by_shapes, UP);
            sunlit = step_across(sunlit, DOWN) & clear;
            for _ in 0..3 {
                sunlit |= step_within(sunlit, DOWN) & clear;
            }
            if !visit(self, place, sunlit) {
                return;
            }
            above = place;
        }
    }
}

fn neighbour(pos: ChunkPos, side: usize) -> ChunkPos {
    ChunkPos::new(pos.x + SIDES[side].x, pos.z + SIDES[side].z)
}

fn bricks_on_side(section: SectionPos, side: usize) -> impl Iterator<Item = IVec3> {
    crate::bits::ones(FACES[side])
        .map(move |number| section.first_brick() + brick::position(number))
}
