//! Palettes as the packed forms hold them: each block as a little-endian `u16`.

use crate::{BlockId, bits};

#[inline]
pub(super) fn blocks(bytes: &[u8], len: usize) -> impl ExactSizeIterator<Item = BlockId> + Clone {
    bytes[..2 * len].as_chunks().0.iter().map(|&block| BlockId(u16::from_le_bytes(block)))
}

/// The first entry that holds a block. It reads 16 at once, so up to 30 bytes past the palette.
#[inline]
pub(super) fn find(bytes: &[u8], len: usize, block: BlockId) -> Option<usize> {
    (0..len.div_ceil(16)).find_map(|group| {
        let (entries, _) = bytes[32 * group..][..32].as_chunks();
        let entries = std::array::from_fn::<_, 16, _>(|at| u16::from_le_bytes(entries[at]));
        let place = bits::position(entries, block.0);
        (place < (len - 16 * group).min(16)).then_some(16 * group + place)
    })
}
