//! Light as it is usually written: a queue of cells, over flat arrays that hold the whole world.

use voxel::{Bounds, ChunkPos, IVec3, Properties, SIDES, World};

const SKY: usize = 0;
const BLOCK: usize = 1;

#[derive(Clone, Copy, PartialEq)]
enum Passage {
    Clear,
    Dims,
    Stops,
}

pub struct Flat {
    /// Its outermost cells are walls, so that no step needs a check.
    bounds: Bounds,
    steps: [isize; 6],
    passages: Vec<Passage>,
    emissions: Vec<u8>,
    levels: [Vec<u8>; 2],
    brighter: Vec<u32>,
    darker: Vec<(u32, u8)>,
}

fn passage(properties: &Properties) -> Passage {
    match (properties.stops_light.unwrap_or(properties.opaque), properties.dims) {
        (true, _) => Passage::Stops,
        (false, true) => Passage::Dims,
        (false, false) => Passage::Clear,
    }
}

/// What a chunk's loader would know already, and so is not timed.
pub struct Loaded {
    area: Bounds,
    lamps: Vec<IVec3>,
}

impl Flat {
    pub fn new(world: &World, area: Bounds) -> Self {
        let bounds = area.grown(1);
        let size = bounds.max() - bounds.min() + 1;
        let is_inside = |pos| area.contains(pos) && world.chunk(ChunkPos::of(pos)).is_some();
        let cell =
            |pos| if is_inside(pos) { passage(world.properties(pos)) } else { Passage::Stops };
        let mut flat = Self {
            bounds,
            steps: SIDES.map(|side| (side.x + size.x * (side.z + size.z * side.y)) as isize),
            passages: bounds.positions().map(cell).collect(),
            emissions: bounds.positions().map(|pos| world.properties(pos).emission).collect(),
            levels: [0; 2].map(|_| vec![0; bounds.volume() as usize]),
            brighter: Vec::new(),
            darker: Vec::new(),
        };
        for pos in area.chunks() {
            let chunk = flat.darken_chunk(world, pos);
            flat.light_chunk(&chunk);
        }
        flat
    }

    fn index(&self, pos: IVec3) -> usize {
        let at = (pos - self.bounds.min()).as_usizevec3();
        at.x + at.z * self.steps[5] as usize + at.y * self.steps[3] as usize
    }

    pub fn light(&self, pos: IVec3) -> [u8; 2] {
        [SKY, BLOCK].map(|kind| self.levels[kind][self.index(pos)])
    }

    /// Its neighbours keep the light that they had from it, which saves the next lighting some work.
    pub fn darken_chunk(&mut self, world: &World, pos: ChunkPos) -> Loaded {
        let heights = [self.bounds.min().y + 1, self.bounds.max().y - 1];
        let area =
            Bounds::new(pos.origin().with_y(heights[0]), (pos.origin() + 15).with_y(heights[1]));
        for at in area.positions() {
            let at = self.index(at);
            self.levels.iter_mut().for_each(|levels| levels[at] = 0);
        }
        let lamps = world.find(area, |block| world.registry().properties(block).emission > 0);
        Loaded { area, lamps: lamps.into_iter().map(|(pos, _)| pos).collect() }
    }

    pub fn light_chunk(&mut self, Loaded { area, lamps }: &Loaded) {
        let (min, max) = (area.min(), area.max());
        // The sky falls a row at a time, and only the cells beside darker ones are queued.
        let mut open = [[15_u8; 16]; 16];
        for y in (min.y..=max.y).rev() {
            let before = open;
            for (z, open) in (min.z..).zip(&mut open) {
                let start = self.index(IVec3::new(min.x, y, z));
                for (level, &passage) in open.iter_mut().zip(&self.passages[start..start + 16]) {
                    *level = if passage == Passage::Clear { *level } else { 0 };
                }
                self.levels[SKY][start..start + 16].copy_from_slice(open);
            }
            if open != [[15; 16]; 16] {
                let first = self.index(min.with_y(y));
                for (z, x) in (0..16).flat_map(|z| (0..16).map(move |x| (z, x))) {
                    let at = first + x + z * self.steps[5] as usize;
                    if open[z][x] == 15 || self.passages[at] == Passage::Stops {
                        continue;
                    }
                    let is_beside_sun =
                        |&step: &isize| self.levels[SKY][at.wrapping_add_signed(step)] == 15;
                    if before[z][x] == 15 || self.steps.iter().any(is_beside_sun) {
                        self.raise(SKY, at, 14);
                    }
                }
            }
            if open == [[0; 16]; 16] {
                break;
            }
        }
        self.exchange(SKY, *area);
        self.brighten(SKY);
        for &lamp in lamps {
            let at = self.index(lamp);
            self.raise(BLOCK, at, self.emissions[at]);
        }
        self.exchange(BLOCK, *area);
        self.brighten(BLOCK);
    }

    /// Queues the cells on both sides of a chunk's border that can brighten the other side.
    fn exchange(&mut self, kind: usize, area: Bounds) {
        let row = self.steps[5];
        for y in area.min().y..=area.max().y {
            let first = self.index(area.min().with_y(y)) as isize;
            for (start, along, out) in
                [(0, 1, -row), (15 * row, 1, row), (0, row, -1), (15, row, 1)]
            {
                for inside in (0..16).map(|step| first + start + step * along) {
                    let [inside, outside] = [inside, inside + out].map(|at| at as usize);
                    let [a, b] = [inside, outside].map(|at| self.levels[kind][at]);
                    if a.abs_diff(b) > 1 {
                        let (from, to) = if a > b { (inside, outside) } else { (outside, inside) };
                        if self.passages[to] != Passage::Stops {
                            self.brighter.push(from as u32);
                        }
                    }
                }
            }
        }
    }

    pub fn set(&mut self, pos: IVec3, properties: &Properties) {
        let at = self.index(pos);
        let (was, emitted) = (self.passages[at], self.emissions[at]);
        (self.passages[at], self.emissions[at]) = (passage(properties), properties.emission);
        let is_alike = was == self.passages[at];
        if !is_alike {
            let down = self.steps[2];
            let is_sunlit = self.levels[SKY][at.wrapping_add_signed(-down)] == 15;
            self.take(SKY, at);
            let mut below = at.wrapping_add_signed(down);
            while self.levels[SKY][below] == 15 {
                self.take(SKY, below);
                below = below.wrapping_add_signed(down);
            }
            self.darken(SKY);
            let mut cell = at;
            while is_sunlit && self.passages[cell] == Passage::Clear {
                self.raise(SKY, cell, 15);
                cell = cell.wrapping_add_signed(down);
            }
            self.brighten(SKY);
        }
        if !is_alike || properties.emission < emitted {
            self.take(BLOCK, at);
            self.darken(BLOCK);
        }
        self.raise(BLOCK, at, properties.emission);
        self.brighten(BLOCK);
    }

    fn raise(&mut self, kind: usize, at: usize, level: u8) {
        if self.levels[kind][at] < level {
            self.levels[kind][at] = level;
            self.brighter.push(at as u32);
        }
    }

    fn take(&mut self, kind: usize, at: usize) {
        self.darker.push((at as u32, std::mem::take(&mut self.levels[kind][at])));
    }

    fn darken(&mut self, kind: usize) {
        let mut next = 0;
        while let Some(&(from, level)) = self.darker.get(next) {
            next += 1;
            for to in self.steps.map(|step| (from as usize).wrapping_add_signed(step)) {
                match self.levels[kind][to] {
                    0 => {}
                    other if other < level => self.take(kind, to),
                    _ => self.brighter.push(to as u32),
                }
            }
        }
        if kind == BLOCK {
            for next in 0..self.darker.len() {
                let at = self.darker[next].0 as usize;
                self.raise(BLOCK, at, self.emissions[at]);
            }
        }
        self.darker.clear();
    }

    fn brighten(&mut self, kind: usize) {
        let (levels, mut next) = (&mut self.levels[kind][..], 0);
        while let Some(&from) = self.brighter.get(next) {
            next += 1;
            let level = levels[from as usize].saturating_sub(1);
            for to in self.steps.map(|step| (from as usize).wrapping_add_signed(step)) {
                if levels[to] < level && self.passages[to] != Passage::Stops {
                    levels[to] = level;
                    self.brighter.push(to as u32);
                }
            }
        }
        self.brighter.clear();
    }
}
