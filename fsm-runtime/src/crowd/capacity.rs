//! Keeps the crowd's arrays nearly full.
//!
//! A crowd passes through many states and buckets. With `Vec`'s own doubling, and no shrinking, it
//! would keep room for all of itself in each.

use alloc::vec::Vec;

/// Room for this many items is not worth an allocation, or giving back.
const SLACK: usize = 4;

/// Makes room for one more item. A full array grows by a quarter.
#[inline]
pub(super) fn reserve_one<T>(items: &mut Vec<T>) {
    if items.len() == items.capacity() {
        core::hint::cold_path();
        items.reserve_exact(items.len() / 4 + SLACK);
    }
}

/// Gives memory back once an array is a third empty.
#[inline]
pub(super) fn trim<T>(items: &mut Vec<T>) {
    let len = items.len();
    if len + len / 2 + 2 * SLACK < items.capacity() {
        items.shrink_to(len + len / 8);
    }
}
