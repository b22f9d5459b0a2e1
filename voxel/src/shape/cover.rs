//! What boxes cover of a side of their block, which hides faces and stops light.

use super::Cuboid;

/// Part of a side of a block, as 16 × 16 bits. Opposite sides are laid out alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cover([u16; 16]);

impl Cover {
    pub const NONE: Self = Self([0; 16]);
    pub const WHOLE: Self = Self([!0; 16]);

    /// The outline of a box, seen from a side.
    pub fn of(Cuboid { min, max, .. }: Cuboid, side: usize) -> Self {
        let (across, along) = ((side / 2 + 1) % 3, (side / 2 + 2) % 3);
        let mut rows = [0; 16];
        let row = (1_u32 << max[across]) - (1 << min[across]);
        rows[min[along].into()..max[along].into()].fill(row as u16);
        Self(rows)
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }
}
