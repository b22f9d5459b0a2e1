//! Palettes as the packed forms hold them: each block as a little-endian `u16`.

use crate::BlockId;

#[inline]
pub(super) fn blocks(bytes: &[u8], len: usize) -> impl ExactSizeIterator<Item = BlockId> + Clone {
    bytes[..2 * len].as_chunks().0.iter().map(|&block| BlockId(u16::from_le_bytes(block)))
}

/// The first entry that holds a block. It reads 16 at once, so up to 30 bytes past the palette.
#[inline(always)]
pub(super) fn find(bytes: &[u8], len: usize, block: BlockId) -> Option<usize> {
    let (groups, _) = bytes[..32 * len.div_ceil(16)].as_chunks();
    let mut found = groups.iter().map(|group| find_among_16(group, block)).enumerate();
    found.find_map(|(group, place)| Some(16 * group + place?)).filter(|&entry| entry < len)
}

#[inline(always)]
pub(super) fn find_among_16(entries: &[u8; 32], block: BlockId) -> Option<usize> {
    static BITS: [u16; 16] =
        [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
    // The compiler makes two vector comparisons of this, but only if it cannot see the bits.
    let pairs = blocks(entries, 16).zip(std::hint::black_box(&BITS));
    let matches = pairs.fold(0, |all, (entry, &bit)| all | if entry == block { bit } else { 0 });
    (matches != 0).then(|| matches.trailing_zeros() as usize)
}
