//! Words as sets of small numbers.

/// The positions of a word's set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}

/// How many of a word's set bits are below this one.
#[inline]
pub(crate) fn rank(word: u64, bit: u64) -> usize {
    (word & (bit - 1)).count_ones() as usize
}

/// The word with these bits, lowest first.
#[inline]
pub(crate) fn gather(bits: [bool; 64]) -> u64 {
    // The product moves the lowest bit of each byte into the top byte.
    let byte = |bits: [bool; 8]| {
        u64::from_le_bytes(bits.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    bits.as_chunks().0.iter().rev().fold(0, |word, &bits| word << 8 | byte(bits))
}

/// How many bits it takes to tell `count` things apart.
#[inline]
pub(crate) fn width_for(count: usize) -> usize {
    count.next_power_of_two().trailing_zeros() as usize
}

/// Evaluates `body` with the constant `name` equal to `width`, one of the listed values. That is
/// one branch, where each loop over the width would be another.
macro_rules! with_width {
    ($width:expr, [$($value:literal),+], $name:ident => $body:expr) => {
        match $width {
            $($value => {
                const $name: usize = $value;
                $body
            })+
            other => unreachable!("a width of {other}"),
        }
    };
}
pub(crate) use with_width;

/// The place of the first item that equals `wanted`, or 255, found without a branch.
#[inline]
pub(crate) fn position<T: PartialEq, const N: usize>(items: [T; N], wanted: T) -> usize {
    let places = (0..).zip(items).map(|(place, item)| if item == wanted { place } else { u8::MAX });
    places.fold(u8::MAX, u8::min).into()
}
