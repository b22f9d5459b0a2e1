//! `best` and `weighted`.

use core::hint::select_unpredictable;

/// The position of the highest score, the first on a tie. NaN never wins.
#[inline]
pub fn best(scores: &[f32]) -> Option<usize> {
    let contenders = scores.iter().enumerate().filter(|(_, score)| !score.is_nan());
    let winner = contenders.reduce(|best, next| if next.1 > best.1 { next } else { best });
    winner.map(|(position, _)| position)
}

/// The position that `roll` falls on when `0.0..1.0` is shared out by weight.
///
/// Only weights above zero take part. A roll outside the range counts as its nearer end.
#[inline]
pub fn weighted<const N: usize>(roll: f32, weights: &[f32; N]) -> Option<usize> {
    // In `f64` no sum overflows, and infinite weights share the range evenly.
    let (mut shares, mut total, mut position) = ([0.0; N], 0.0, 0);
    while position < N {
        shares[position] = at_most(positive(weights[position]) as f64, 1e300);
        total += shares[position];
        position += 1;
    }
    // No processor foresees a roll, so this has no branch.
    let (mut left, mut winner, mut position) = (positive(roll) as f64 * total, N, 0);
    while position < N {
        winner = select_unpredictable((left >= 0.0) & (shares[position] > 0.0), position, winner);
        left -= shares[position];
        position += 1;
    }
    (winner < N).then_some(winner)
}

/// The number, or zero if it is negative or NaN.
#[inline(always)]
fn positive(number: f32) -> f32 {
    if number > 0.0 { number } else { 0.0 }
}

#[inline(always)]
fn at_most(number: f64, limit: f64) -> f64 {
    if number < limit { number } else { limit }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn best_takes_the_first_highest_number() {
        assert_eq!(best(&[1.0, 3.0, 3.0]), Some(1));
        assert_eq!(best(&[f32::NAN, f32::NEG_INFINITY]), Some(1));
        assert_eq!(best(&[f32::NAN]), None);
        assert_eq!(best(&[]), None);
    }

    #[test]
    fn weighted_shares_the_range_in_proportion() {
        let picks = [0.0, 0.24, 0.25, 0.99].map(|roll| weighted(roll, &[1.0, 0.0, 3.0]));
        assert_eq!(picks, [Some(0), Some(0), Some(2), Some(2)]);
    }

    #[test]
    fn weighted_never_picks_a_weight_that_is_not_positive() {
        for roll in [-1.0, 0.0, 0.5, 1.0, 7.0, f32::NAN] {
            assert_eq!(weighted(roll, &[0.0, -2.0, 1.0, f32::NAN, 0.0]), Some(2));
            assert_eq!(weighted(roll, &[0.0, -2.0, f32::NAN]), None);
        }
    }

    #[test]
    fn weighted_survives_huge_weights() {
        assert_eq!(weighted(0.25, &[f32::MAX, f32::MAX]), Some(0));
        assert_eq!(weighted(0.5, &[1.0, f32::INFINITY, 1.0]), Some(1));
    }
}
