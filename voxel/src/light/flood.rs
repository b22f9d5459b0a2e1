//! Spreads light and takes it back, a level at a time and 64 cells at a time.
//!
//! Each step costs exactly one level. So all the cells that get one level are found together, from
//! those of the level above, by shifting the bits of their bricks.

use glam::IVec3;

use super::levels::Planes;
use super::window::{Masks, Place, Window, beside};
use crate::SIDES;
use crate::bits::ones;
use crate::brick::{self, FACES, UP, step_across, step_within};

/// A brick that the flood has reached.
#[derive(Clone, Copy)]
pub(super) struct Node {
    place: Place,
    pub planes: Planes,
    /// The cells beside those that were darkened, which may light them again.
    border: u64,
    /// The cells whose light was taken, so that a lamp among them must shine again.
    darkened: u64,
    changed: u64,
    masks: Option<Masks>,
}

/// The memory that floods work in, kept from one to the next.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each place, one more than the number of its node, or else 0.
    grid: Vec<u32>,
    nodes: Vec<Node>,
    /// The cells to visit at the next even level, and at the next odd one, by the numbers in the
    /// grid. Scanning these is quicker than keeping a queue.
    offers: [Vec<u64>; 2],
    /// For each level, the cells that the flood starts from.
    seeds: [Vec<(Place, u64)>; 16],
    /// What the last flood changed in each chunk of its window: bricks, by position.
    pub changes: [Vec<(IVec3, Planes)>; 16],
}

impl Scratch {
    /// What the grid has on each side of a place.
    #[inline(always)]
    fn numbers_around(&self, place: Place) -> [u32; 6] {
        const LAYER: usize = beside(0, UP);
        let near = &self.grid[place - LAYER..][..=2 * LAYER];
        std::array::from_fn(|side| near[beside(LAYER, side)])
    }

    pub fn resident_bytes(&self) -> usize {
        fn bytes<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let offers = self.offers.iter().map(bytes);
        let lists = self.seeds.iter().map(bytes).chain(self.changes.iter().map(bytes));
        bytes(&self.grid) + bytes(&self.nodes) + offers.chain(lists).sum::<usize>()
    }
}

pub(super) struct Flood<'a> {
    pub window: Window<'a>,
    scratch: &'a mut Scratch,
}

impl<'a> Flood<'a> {
    pub fn new(window: Window<'a>, scratch: &'a mut Scratch) -> Self {
        if scratch.grid.len() < window.len() {
            scratch.grid = vec![0; window.len()];
        }
        Self { window, scratch }
    }

    /// Lists the changed bricks in the scratch, and reports the cells that differ in each.
    pub fn finish(self, mut changed: impl FnMut(IVec3, u64)) {
        for node in self.scratch.nodes.drain(..) {
            self.scratch.grid[node.place] = 0;
            // A cell that was darkened may have got its old level back.
            let difference = match node.darkened & node.planes.lit() {
                0 => node.changed,
                _ => node.planes.difference(self.window.stored(node.place)),
            };
            if difference != 0 {
                let at = self.window.brick(node.place);
                self.scratch.changes[Window::chunk_number(node.place)].push((at, node.planes));
                changed(at, difference);
            }
        }
    }

    #[inline(always)]
    fn number(&mut self, place: Place) -> usize {
        match self.scratch.grid[place] {
            0 => self.add_node(place),
            number => number as usize - 1,
        }
    }

    #[inline(never)]
    fn add_node(&mut self, place: Place) -> usize {
        let planes = self.window.stored(place);
        let Scratch { nodes, grid, offers, .. } = &mut *self.scratch;
        if offers[0].len() <= nodes.len() + 1 {
            offers.iter_mut().for_each(|offers| offers.resize(nodes.len() + 64, 0));
        }
        nodes.push(Node { place, planes, border: 0, darkened: 0, changed: 0, masks: None });
        grid[place] = nodes.len() as u32;
        nodes.len() - 1
    }

    #[inline(always)]
    pub fn node(&mut self, place: Place) -> &mut Node {
        let number = self.number(place);
        &mut self.scratch.nodes[number]
    }

    #[inline(always)]
    pub fn masks(&mut self, place: Place) -> Masks {
        let number = self.number(place);
        self.scratch.nodes[number].masks(&self.window)
    }

    /// Starts the next flood from cells of this level.
    pub fn seed(&mut self, place: Place, cells: u64, level: usize) {
        self.scratch.seeds[level].push((place, cells));
    }

    /// Starts the next flood from the lit ones of these cells, at the levels that `planes` give.
    pub fn seed_lit(&mut self, place: Place, cells: u64, planes: Planes) {
        planes.by_level(cells).for_each(|(level, cells)| self.seed(place, cells, level));
    }

    /// Makes cells at least so bright, for [`brighten`](Self::brighten) to go on from.
    pub fn raise(&mut self, place: Place, cells: u64, level: usize) {
        let node = self.node(place);
        let cells = cells & node.planes.below(level);
        if cells != 0 {
            node.set(cells, level);
            self.seed(place, cells, level);
        }
    }

    /// Raises the lamps among some cells to their own levels.
    pub fn shine(&mut self, place: Place, cells: u64) {
        for cell in ones(cells & self.masks(place).emits) {
            let block = self.window.block(self.window.cell(place, cell));
            self.raise(place, 1 << cell, self.window.optics.emission(block));
        }
    }

    /// Takes the light of some cells, for [`darken`](Self::darken) to go on from.
    pub fn clear(&mut self, place: Place, cells: u64) {
        let node = self.node(place);
        let planes = node.planes;
        node.set(cells & planes.lit(), 0);
        node.darkened |= cells;
        self.seed_lit(place, cells, planes);
    }

    /// Has the neighbours of some cells light them, once [`darken`](Self::darken) is done.
    pub fn expose(&mut self, place: Place, cells: u64) {
        for side in 0..6 {
            self.node(place).border |= step_within(cells, side);
            if step_across(cells, side) != 0 {
                self.node(beside(place, side)).border |= step_across(cells, side);
            }
        }
    }

    /// Takes all light that may have come from the seeds, and seeds what can give some of it back.
    pub fn darken(&mut self, has_lamps: bool) {
        for level in (0..16).rev() {
            self.for_each_offer(level, |flood, number, offered| {
                let node = &mut flood.scratch.nodes[number];
                node.border |= offered;
                let cells = offered & node.planes.equal_to(level);
                if cells != 0 && level > 0 {
                    node.set(cells, 0);
                    node.darkened |= cells;
                    flood.offer_around(number, [cells; 6], level - 1);
                }
            });
            while let Some((place, cells)) = self.scratch.seeds[level].pop() {
                let number = self.number(place);
                self.offer_around(number, [cells; 6], level - 1);
            }
        }
        // Asking each section once is quicker than asking its bricks.
        let mut sections = vec![None; if has_lamps { self.window.len() / 64 } else { 0 }];
        for number in 0..self.scratch.nodes.len() {
            let Node { place, planes, border, darkened, .. } = self.scratch.nodes[number];
            self.seed_lit(place, border, planes);
            if has_lamps
                && darkened != 0
                && *sections[Window::section_number(place)]
                    .get_or_insert_with(|| self.window.may_have_lamps(place))
            {
                self.shine(place, darkened);
            }
        }
    }

    /// Spreads the light of the seeds.
    pub fn brighten(&mut self) {
        for level in (1..16).rev() {
            self.for_each_offer(level, |flood, number, offered| {
                let node = &mut flood.scratch.nodes[number];
                let mut cells = offered & node.planes.below(level);
                if cells == 0 {
                    return;
                }
                let (Masks { open, shaped, .. }, place) = (node.masks(&flood.window), node.place);
                cells &= open;
                if cells & shaped != 0 {
                    cells &= !flood.unreachable(place, cells & shaped, level);
                }
                if cells != 0 {
                    flood.scratch.nodes[number].set(cells, level);
                    flood.spread(number, cells, shaped, level);
                }
            });
            while let Some((place, cells)) = self.scratch.seeds[level].pop() {
                let (number, shaped) = (self.number(place), self.masks(place).shaped);
                self.spread(number, cells, shaped, level);
            }
        }
    }

    #[inline(always)]
    fn spread(&mut self, number: usize, cells: u64, shaped: u64, level: usize) {
        if level > 1 && cells & shaped == 0 {
            self.offer_around(number, [cells; 6], level - 1);
        } else if level > 1 {
            self.spread_from_shapes(number, cells, shaped, level);
        }
    }

    #[cold]
    fn spread_from_shapes(&mut self, number: usize, cells: u64, shaped: u64, level: usize) {
        let place = self.scratch.nodes[number].place;
        let leaving = std::array::from_fn(|side| cells & !self.sealed(place, cells & shaped, side));
        self.offer_around(number, leaving, level - 1);
    }

    /// Those of the cells that shapes close on one side.
    pub fn sealed(&self, place: Place, cells: u64, side: usize) -> u64 {
        let is_sealed = |&cell: &u32| self.window.is_sealed(self.window.cell(place, cell), side);
        ones(cells).filter(is_sealed).fold(0, |sealed, cell| sealed | 1 << cell)
    }

    /// Those of the cells that have no brighter neighbour on an open side.
    #[cold]
    fn unreachable(&mut self, place: Place, cells: u64, level: usize) -> u64 {
        let mut unreachable = 0;
        for cell in ones(cells) {
            let pos = self.window.cell(place, cell);
            let is_reached = SIDES.iter().enumerate().any(|(side, &step)| {
                let planes = self.node(self.window.place((pos + step) >> 2)).planes;
                planes.level(brick::index(pos + step) as u32) > level
                    && !self.window.is_sealed(pos, side)
            });
            unreachable |= u64::from(!is_reached) << cell;
        }
        unreachable
    }

    /// Queues the neighbours of some cells, which are given for each side that they can leave by.
    #[inline(always)]
    fn offer_around(&mut self, number: usize, leaving: [u64; 6], level: usize) {
        let place = self.scratch.nodes[number].place;
        let mut around = self.scratch.numbers_around(place);
        let mut missing = 0;
        for side in 0..6 {
            let is_needed = leaving[side] & FACES[side] != 0;
            missing |= u64::from(is_needed & (around[side] == 0)) << side;
        }
        if missing != 0 {
            ones(missing).for_each(|side| _ = self.add_node(beside(place, side as usize)));
            around = self.scratch.numbers_around(place);
        }
        // No processor could predict a branch for each side. One without a node adds nothing to 0.
        let offers = &mut self.scratch.offers[level % 2][..];
        offers[number + 1] |=
            (0..6).fold(0, |cells, side| cells | step_within(leaving[side], side));
        for side in 0..6 {
            offers[around[side] as usize] |= step_across(leaving[side], side);
        }
    }

    /// Takes the offers of a level. `visit` may add nodes, and offers for the next level.
    #[inline(always)]
    fn for_each_offer(&mut self, level: usize, mut visit: impl FnMut(&mut Self, usize, u64)) {
        for first in (0..self.scratch.nodes.len()).step_by(64) {
            let offers = &self.scratch.offers[level % 2][first + 1..];
            let count = (self.scratch.nodes.len() - first).min(64);
            let any =
                offers[..count].iter().rev().fold(0, |any, &cells| 2 * any + u64::from(cells != 0));
            for number in ones(any).map(|bit| first + bit as usize) {
                let offered = std::mem::take(&mut self.scratch.offers[level % 2][number + 1]);
                visit(self, number, offered);
            }
        }
    }
}

impl Node {
    #[inline(always)]
    fn set(&mut self, cells: u64, level: usize) {
        self.planes.set(cells, level);
        self.changed |= cells;
    }

    #[inline(always)]
    fn masks(&mut self, window: &Window) -> Masks {
        match self.masks {
            Some(masks) => masks,
            None => *self.masks.insert(window.masks(self.place)),
        }
    }
}
