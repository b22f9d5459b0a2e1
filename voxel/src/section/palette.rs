//! Palettes as the packed forms hold them: each block as a little-endian `u16`.

use crate::{BlockId, bits};

#[inline]
pub(super) fn blocks(bytes: &[u8], len: usize) -> impl ExactSizeIterator<Item = BlockId> + Clone {
    bytes[..2 * len].as_chunks().0.iter().map(|&block| BlockId(u16::from_le_bytes(block)))
}

/// The first entry that holds a block. It reads 16 at once, so up to 30 bytes past the palette.
#[inline(always)]
pub(super) fn find(bytes: &[u8], len: usize, block: BlockId) -> Option<usize> {
    for group in 0..len.div_ceil(16) {
        let (words, _) = bytes[32 * group..][..32].as_chunks();
        let matches = words.iter().rev().fold(0, |matches, &word| {
            matches << 4 | bits::lanes_equal_to(u64::from_le_bytes(word), block.0)
        });
        let place = matches.trailing_zeros() as usize;
        if place < (len - 16 * group).min(16) {
            return Some(16 * group + place);
        }
    }
    None
}
