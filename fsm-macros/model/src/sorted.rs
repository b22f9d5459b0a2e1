//! Sets as sorted lists.
//!
//! Every project compiles this macro on its first build. Each kind of B-tree set and each call of
//! `sort` is compiled anew there, and costs about as much as one of our source files.

/// Adds an item to a sorted list, unless the list has it already.
pub fn insert_sorted<T: Ord>(list: &mut Vec<T>, item: T) {
    if let Err(position) = list.binary_search(&item) {
        list.insert(position, item);
    }
}
