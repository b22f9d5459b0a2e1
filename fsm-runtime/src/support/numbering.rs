//! The arithmetic of [`Enumerable`](crate::Enumerable) for machines with fields or regions.
//!
//! A state's fields and regions are the digits of its number, the first one lowest. The children
//! of a compound state follow each other.

use core::fmt::{self, Display};

use crate::chart::Kind;
use crate::{Chart, Finite};

/// The numbers that stand for one state, among those of its siblings.
#[derive(Clone, Copy)]
pub struct Numbers {
    /// The first of them.
    pub first: usize,
    /// How many there are.
    pub count: usize,
}

/// A machine whose fields all have few values.
pub trait Numbered {
    /// The numbers of each state, and last those of the machine itself.
    const NUMBERS: &'static [Numbers];
}

/// The numbers of each state, given how many values the fields of each have. The machine itself
/// comes last. A count that is too large stops at `usize::MAX`.
pub const fn numbers<const N: usize>(chart: &Chart, values: [usize; N]) -> [Numbers; N] {
    let machine = N - 1;
    // For each state, the sum of its children's counts, or the product of its regions'.
    let mut inside = [0_usize; N];
    let mut numbers = [Numbers { first: 0, count: 0 }; N];
    let mut state = machine;
    while state > 0 {
        state -= 1;
        let own = if inside[state] == 0 { 1 } else { inside[state] };
        let count = values[state].saturating_mul(own);
        numbers[state].count = count;
        match chart.states[state].parent {
            Some(parent) if matches!(chart.states[parent].kind, Kind::Parallel) => {
                let others = if inside[parent] == 0 { 1 } else { inside[parent] };
                inside[parent] = others.saturating_mul(count);
            }
            Some(parent) => inside[parent] = inside[parent].saturating_add(count),
            None => inside[machine] = inside[machine].saturating_add(count),
        }
    }
    numbers[machine].count = values[machine].saturating_mul(inside[machine]);

    let mut next = [0_usize; N];
    while state < machine {
        let parent = if let Some(parent) = chart.states[state].parent { parent } else { machine };
        numbers[state].first = next[parent];
        next[parent] = next[parent].saturating_add(numbers[state].count);
        state += 1;
    }
    numbers
}

/// The number whose lowest digit is `digit`, out of `count`, and whose other digits are `rest`.
#[inline(always)]
pub fn join_digit(digit: usize, count: usize, rest: usize) -> usize {
    digit.wrapping_add(count.wrapping_mul(rest))
}

/// [`join_digit`] for the value of a field.
#[inline(always)]
pub fn join_field<T: Finite>(field: &T, rest: usize) -> usize {
    join_digit(field.to_index(), T::COUNT, rest)
}

/// Takes the lowest digit, out of `count`, off a number.
#[inline(always)]
pub fn take_digit(number: &mut usize, count: usize) -> usize {
    let digit = *number % count;
    *number /= count;
    digit
}

/// [`take_digit`] for the value of a field.
#[inline(always)]
pub fn take_field<T: Finite>(number: &mut usize) -> Option<T> {
    T::from_index(take_digit(number, T::COUNT))
}

/// Shows a field to the visitor of [`Enumerable::fields`](crate::Enumerable::fields).
pub fn visit_field<T: Finite>(
    visit: &mut dyn FnMut(&'static str, &dyn Display, bool),
    name: &'static str,
    field: &T,
    default: Option<T>,
) {
    let is_default = field.to_index() == default.map_or(0, |default| default.to_index());
    visit(name, &fmt::from_fn(|f| field.write_name(f)), is_default);
}
