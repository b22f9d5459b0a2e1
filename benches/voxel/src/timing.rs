//! Rounds that are too long to pass between two interruptions, timed by the thread's own clock.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;

pub fn time<T>(work: &mut dyn FnMut() -> T) -> (Duration, T) {
    let start = ThreadTime::now();
    let result = black_box(work)();
    (start.elapsed(), result)
}

/// Times a second pass, since the other contenders have emptied the caches before the first.
pub fn warmed(mut pass: impl FnMut() -> u64) -> impl FnMut() -> (Duration, u64) {
    move || {
        time(&mut pass);
        time(&mut pass)
    }
}

/// Times only `edit`, on a new subject each round.
pub fn edited<T>(
    make: impl Fn() -> T,
    edit: impl Fn(&mut T),
    checksum: fn(&T) -> u64,
) -> impl FnMut() -> (Duration, u64) {
    move || {
        let mut subject = make();
        (time(&mut || edit(&mut subject)).0, checksum(&subject))
    }
}
