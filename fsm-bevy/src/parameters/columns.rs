//! Reads single rows of a table whose columns a query has lent as slices.
//!
//! That costs a few instructions, where looking up an entity costs several misses of the cache.

use bevy_ecs::change_detection::{ContiguousComponentTicksMut, ContiguousMut, MaybeLocation, Tick};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ContiguousQueryData;

/// Query data whose items can be made from its slices.
pub trait Columns: ContiguousQueryData + 'static {
    /// Whether such an item detects changes exactly as one from the query would.
    const IS_EXACT: bool = true;

    /// The slices of one table.
    type Table<'w>;

    fn table<'w>(slices: Self::Contiguous<'w, '_>) -> Self::Table<'w>;

    fn row<'a>(table: &'a mut Self::Table<'_>, row: usize) -> Self::Item<'a, 'a>;
}

impl Columns for () {
    type Table<'w> = ();

    fn table<'w>((): ()) -> Self::Table<'w> {}

    #[inline(always)]
    fn row<'a>((): &'a mut (), _: usize) -> Self::Item<'a, 'a> {}
}

impl Columns for Entity {
    type Table<'w> = &'w [Self];

    fn table<'w>(slices: Self::Contiguous<'w, '_>) -> Self::Table<'w> {
        slices
    }

    #[inline(always)]
    fn row<'a>(table: &'a mut &[Self], row: usize) -> Self::Item<'a, 'a> {
        table[row]
    }
}

impl<T: Component> Columns for &'static T {
    type Table<'w> = &'w [T];

    fn table<'w>(slices: Self::Contiguous<'w, '_>) -> Self::Table<'w> {
        slices
    }

    #[inline(always)]
    fn row<'a>(table: &'a mut &[T], row: usize) -> Self::Item<'a, 'a> {
        &table[row]
    }
}

/// A column that may be written to.
pub struct MutColumn<'w, T> {
    pub(crate) values: &'w mut [T],
    ticks: ContiguousComponentTicksMut<'w>,
    /// A copy for the row that is lent, since `ticks` lends only one of its slices at a time.
    added: Tick,
    caller: MaybeLocation,
}

impl<T: Component<Mutability = Mutable>> Columns for &'static mut T {
    const IS_EXACT: bool = !T::HAS_SUMMARY_TICK && size_of::<MaybeLocation>() == 0;

    type Table<'w> = MutColumn<'w, T>;

    fn table<'w>(slices: Self::Contiguous<'w, '_>) -> Self::Table<'w> {
        let (values, ticks) = ContiguousMut::bypass_change_detection_split(slices);
        MutColumn { values, added: ticks.this_run(), ticks, caller: MaybeLocation::caller() }
    }

    #[inline(always)]
    fn row<'a>(table: &'a mut MutColumn<'_, T>, row: usize) -> Self::Item<'a, 'a> {
        let MutColumn { values, ticks, added, caller } = table;
        let (last_run, this_run) = (ticks.last_run(), ticks.this_run());
        *added = ticks.added()[row];
        let changed = &mut ticks.changed_mut()[row];
        Mut::new(&mut values[row], added, changed, None, last_run, this_run, caller.as_mut())
    }
}

impl<T: Columns> Columns for Option<T> {
    const IS_EXACT: bool = T::IS_EXACT;

    type Table<'w> = Option<T::Table<'w>>;

    fn table<'w>(slices: Self::Contiguous<'w, '_>) -> Self::Table<'w> {
        slices.map(T::table)
    }

    #[inline(always)]
    fn row<'a>(table: &'a mut Self::Table<'_>, row: usize) -> Self::Item<'a, 'a> {
        table.as_mut().map(|table| T::row(table, row))
    }
}

impl<A: Columns, B: Columns> Columns for (A, B) {
    const IS_EXACT: bool = A::IS_EXACT && B::IS_EXACT;

    type Table<'w> = (A::Table<'w>, B::Table<'w>);

    fn table<'w>((a, b): Self::Contiguous<'w, '_>) -> Self::Table<'w> {
        (A::table(a), B::table(b))
    }

    #[inline(always)]
    fn row<'a>((a, b): &'a mut Self::Table<'_>, row: usize) -> Self::Item<'a, 'a> {
        (A::row(a, row), B::row(b, row))
    }
}
