//! What a section remembers of its edits, to choose its form by.

/// The strain past which unpacking a section is cheaper than going on editing it in place.
const MOST_STRAIN: u16 = 640;
const SCATTERED: u16 = 6 * Wear::WIDENING;

#[derive(Clone, Copy, Debug)]
pub(super) struct Wear {
    /// Whether it was edited since it was packed, and so may be larger than it need be.
    pub loose: bool,
    /// Whether it was edited since the world last came by to pack it.
    pub busy: bool,
    strain: u16,
}

impl Wear {
    /// The strain of giving a brick another plane. That of writing a packed index is 1.
    pub const WIDENING: u16 = 8;

    pub const PACKED: Self = Self { loose: false, busy: false, strain: 0 };
    pub const EDITED: Self = Self { loose: true, busy: true, strain: 0 };

    #[inline]
    pub fn touch(&mut self) {
        (self.loose, self.busy) = (true, true);
    }

    /// Counts the writing of a packed index in a loose section, if that changed it.
    #[inline]
    pub fn count_write(&mut self, has_changed: bool) {
        self.busy |= has_changed;
        self.strain += u16::from(has_changed);
    }

    /// Counts work that a flat array would not need, and says whether to do it.
    #[inline]
    pub fn bears(&mut self, strain: u16) -> bool {
        self.strain += strain;
        !self.is_worn_out()
    }

    /// Counts a single edit of bricks, and says whether most of the latest have widened one. Building
    /// row by row widens few.
    #[inline]
    pub fn edits_are_scattered(&mut self) -> bool {
        let are_scattered = self.strain > SCATTERED;
        if !are_scattered {
            self.strain = self.strain.saturating_sub(Self::WIDENING / 4);
        }
        are_scattered
    }

    #[inline]
    pub fn is_worn_out(self) -> bool {
        self.strain > MOST_STRAIN
    }
}
