//! What a section remembers of its edits, to choose its form by.

/// After this many, two for each brick, unpacking the section is cheaper than going on.
const MOST_WIDENINGS: u8 = 128;

#[derive(Clone, Copy, Debug)]
pub(super) struct Wear {
    /// Whether it was edited since it was packed, and so may be larger than it need be.
    pub loose: bool,
    /// Whether it was edited since the world last came by to pack it.
    pub busy: bool,
    widenings: u8,
}

impl Wear {
    pub const PACKED: Self = Self {
        loose: false,
        busy: false,
        widenings: 0,
    };
    pub const EDITED: Self = Self {
        loose: true,
        busy: true,
        widenings: 0,
    };

    #[inline]
    pub fn touch(&mut self) {
        (self.loose, self.busy) = (true, true);
    }

    /// Counts a brick that needs another plane, and says whether to give it one.
    #[inline]
    pub fn allows_widening(&mut self) -> bool {
        self.widenings += 1;
        !self.is_worn_out()
    }

    pub fn is_worn_out(self) -> bool {
        self.widenings > MOST_WIDENINGS
    }
}
