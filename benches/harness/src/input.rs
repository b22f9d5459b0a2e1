//! Seeded input for machines.

/// The length of an input.
pub const EVENTS: usize = 1 << 17;

/// Enough random events that the processor cannot learn them by heart.
pub fn random<T: Copy>(choices: &[T]) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(7);
    (0..EVENTS).map(|_| choices[rng.usize(..choices.len())]).collect()
}

/// As many events, in a short cycle.
pub fn repeating<T: Copy>(choices: &[T]) -> Vec<T> {
    random(choices)[..12].iter().copied().cycle().take(EVENTS).collect()
}
