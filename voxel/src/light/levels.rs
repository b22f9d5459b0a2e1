//! How the light of one kind is stored: as bricks of four bit planes, where it is not even.

use glam::IVec3;

use crate::brick::{self, everywhere};

/// The levels of a brick's cells. Plane `p` holds bit `p` of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Planes(pub [u64; 4]);

impl Planes {
    pub const DARK: Self = Self([0; 4]);
    pub const FULL: Self = Self([!0; 4]);

    #[inline(always)]
    pub fn level(self, cell: u32) -> usize {
        self.0.iter().rev().fold(0, |level, plane| 2 * level + (plane >> cell & 1) as usize)
    }

    /// The cells that have any light.
    #[inline(always)]
    pub fn lit(self) -> u64 {
        self.0.iter().fold(0, |any, plane| any | plane)
    }

    #[inline(always)]
    pub fn equal_to(self, level: usize) -> u64 {
        (0..4).fold(!0, |cells, bit| cells & !(self.0[bit] ^ everywhere(level >> bit)))
    }

    #[inline(always)]
    pub fn below(self, level: usize) -> u64 {
        // The borrow out of subtracting the level.
        (0..4).fold(0, |borrow, bit| {
            let (zero, wanted) = (!self.0[bit], everywhere(level >> bit));
            zero & wanted | borrow & (zero | wanted)
        })
    }

    #[inline(always)]
    pub fn set(&mut self, cells: u64, level: usize) {
        for (bit, plane) in self.0.iter_mut().enumerate() {
            *plane = *plane & !cells | cells & everywhere(level >> bit);
        }
    }

    /// The lit ones among some cells, by level.
    #[inline(always)]
    pub fn by_level(self, cells: u64) -> impl Iterator<Item = (usize, u64)> {
        let mut left = cells & self.lit();
        std::iter::from_fn(move || {
            let level = (left != 0).then(|| self.level(left.trailing_zeros()))?;
            let cells = left & self.equal_to(level);
            left &= !cells;
            Some((level, cells))
        })
    }

    pub fn difference(self, other: Self) -> u64 {
        (0..4).fold(0, |any, bit| any | self.0[bit] ^ other.0[bit])
    }
}

/// The light of a section.
#[derive(Clone)]
pub(crate) enum Levels {
    Dark,
    Full,
    Mixed(Box<Mixed>),
}

#[derive(Clone)]
pub(crate) struct Mixed {
    /// For each brick: `DARK`, `FULL`, or its place in `stored`.
    slots: [u8; 64],
    stored: Vec<Planes>,
}

const DARK: u8 = 254;
const FULL: u8 = 255;
/// How many bricks a section has room for when it first becomes mixed.
const FIRST_BRICKS: usize = 32;

impl Levels {
    #[inline(always)]
    pub fn brick(&self, brick: usize) -> Planes {
        match self {
            Self::Dark => Planes::DARK,
            Self::Full => Planes::FULL,
            Self::Mixed(mixed) => {
                let slot = usize::from(mixed.slots[brick & 63]);
                mixed.stored.get(slot).copied().unwrap_or(Planes([everywhere(slot); 4]))
            }
        }
    }

    /// Leaves the old planes in `stored`, until the next [`compact`](Self::compact).
    #[inline]
    fn set_brick(&mut self, brick: usize, planes: Planes) {
        let Self::Mixed(mixed) = self else {
            let slots = [if matches!(self, Self::Dark) { DARK } else { FULL }; 64];
            *self =
                Self::Mixed(Box::new(Mixed { slots, stored: Vec::with_capacity(FIRST_BRICKS) }));
            return self.set_brick(brick, planes);
        };
        let slot = &mut mixed.slots[brick & 63];
        match (planes, mixed.stored.get_mut(usize::from(*slot))) {
            (Planes::DARK, _) => *slot = DARK,
            (Planes::FULL, _) => *slot = FULL,
            (_, Some(stored)) => *stored = planes,
            (_, None) => {
                *slot = mixed.stored.len() as u8;
                mixed.stored.push(planes);
            }
        }
    }

    /// Gives back memory: all that it can, or with `has_slack` only what is more than it uses.
    fn compact(&mut self, has_slack: bool) {
        let Self::Mixed(mixed) = self else {
            return;
        };
        let used = usize::from(mixed.slots.iter().map(|&slot| u8::from(slot < DARK)).sum::<u8>());
        if mixed.slots == [DARK; 64] {
            *self = Self::Dark;
        } else if mixed.slots == [FULL; 64] {
            *self = Self::Full;
        } else if has_slack && mixed.stored.capacity() <= (2 * used).max(FIRST_BRICKS) {
            // The next edit is likely to be near, and to need the room.
        } else if mixed.stored.len() == used {
            mixed.stored.shrink_to_fit();
        } else {
            let mut stored = Vec::with_capacity(used);
            for slot in mixed.slots.iter_mut().filter(|slot| **slot < DARK) {
                stored.push(mixed.stored[usize::from(*slot)]);
                *slot = stored.len() as u8 - 1;
            }
            mixed.stored = stored;
        }
    }

    fn resident_bytes(&self) -> usize {
        match self {
            Self::Mixed(mixed) => {
                size_of::<Mixed>() + mixed.stored.capacity() * size_of::<Planes>()
            }
            _ => 0,
        }
    }
}

impl PartialEq for Levels {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Mixed(_), Self::Mixed(_)) => (0..64).all(|at| self.brick(at) == other.brick(at)),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// The light of a chunk, over all heights.
///
/// Far enough under the lowest block, light no longer depends on the height. So the first section
/// stands for all those below it, and the last for all those above.
#[derive(Clone)]
pub(crate) struct Column {
    /// The Y of `sections[0]`.
    bottom: i32,
    sections: Vec<Levels>,
}

impl Column {
    /// A column that is alike at all heights.
    pub fn even(levels: Levels) -> Self {
        Self { bottom: 0, sections: vec![levels] }
    }

    /// Full from the section at this Y upwards, and dark below it.
    pub fn full_from(y: i32) -> Self {
        Self { bottom: y - 1, sections: vec![Levels::Dark, Levels::Full] }
    }

    #[inline(always)]
    pub fn section(&self, y: i32) -> &Levels {
        let at = y.saturating_sub(self.bottom).max(0) as usize;
        &self.sections[at.min(self.sections.len() - 1)]
    }

    /// The brick at a position, which counts bricks.
    #[inline(always)]
    pub fn brick(&self, at: IVec3) -> Planes {
        self.section(at.y >> 2).brick(brick::index(at))
    }

    /// The light in one cell.
    #[inline]
    pub fn level(&self, pos: IVec3) -> u8 {
        self.brick(pos >> 2).level(brick::index(pos) as u32) as u8
    }

    /// The Y of the first and the last section, unless it is alike at all heights.
    pub fn span(&self) -> Option<(i32, i32)> {
        (self.sections.len() > 1).then(|| (self.bottom, self.top()))
    }

    fn top(&self) -> i32 {
        self.bottom + self.sections.len() as i32 - 1
    }

    /// Changes bricks, given by position. The section at `floor` stands for all those below it.
    /// With `has_slack` some memory is kept for the next change.
    pub fn write(&mut self, bricks: &[(IVec3, Planes)], floor: i32, has_slack: bool) {
        let heights = bricks.iter().map(|(at, _)| at.y >> 2);
        let (low, high) = heights.fold((i32::MAX, i32::MIN), |(a, b), y| (a.min(y), b.max(y)));
        if self.sections.len() == 1 {
            self.bottom = low;
        }
        let below = (self.bottom - floor.max(low - 1)).max(0);
        if below > 0 {
            let first = self.sections[0].clone();
            self.sections.splice(..0, std::iter::repeat_n(first, below as usize));
            self.bottom -= below;
        }
        if high >= self.top() {
            let last = self.section(high).clone();
            self.sections.resize((high + 2 - self.bottom) as usize, last);
        }

        for &(at, planes) in bricks {
            self.sections[((at.y >> 2) - self.bottom) as usize].set_brick(brick::index(at), planes);
        }
        let written = (low - self.bottom) as usize..=(high - self.bottom) as usize;
        self.sections[written].iter_mut().for_each(|levels| levels.compact(has_slack));
        self.trim();
        self.sections.shrink_to(self.sections.len() * if has_slack { 2 } else { 1 });
    }

    /// Drops the sections at each end that only repeat the next.
    fn trim(&mut self) {
        while matches!(&self.sections[..], [.., a, b] if a == b) {
            self.sections.pop();
        }
        let repeats = self.sections.windows(2).take_while(|pair| pair[0] == pair[1]).count();
        self.sections.drain(..repeats);
        self.bottom += repeats as i32;
    }

    pub fn is_even(&self, levels: &Levels) -> bool {
        matches!(&self.sections[..], [only] if only == levels)
    }

    pub fn resident_bytes(&self) -> usize {
        size_of_val(&*self.sections)
            + self.sections.iter().map(Levels::resident_bytes).sum::<usize>()
    }
}
