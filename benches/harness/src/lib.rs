//! Times contenders side by side and prints each ratio beside its target.
//!
//! The program's arguments are filters: a race runs when its name contains one of them, or when
//! there are none.
//!
//! ```no_run
//! use harness::Race;
//!
//! if let Some(race) = Race::named("sum/small") {
//!     let numbers: Vec<u64> = (0..1000).collect();
//!     race.per(numbers.len(), "number")
//!         .entry("ours", || numbers.iter().sum())
//!         .entry("fold", || numbers.iter().fold(0, |sum, n| sum + n))
//!         .target("fold", 1.0)
//!         .run();
//! }
//! harness::summary();
//! ```

mod heap;
mod input;
mod race;
mod report;

pub use heap::{HeapUse, heap_use};
pub use input::{EVENTS, random, repeating};
pub use race::{Race, Times};
pub use report::{at_least, at_most, figure, summary};

/// Whether the command line asks for the measurement of this name.
pub fn wanted(name: &str) -> bool {
    // `cargo bench` passes `--bench`.
    let filters = Vec::from_iter(std::env::args().skip(1).filter(|arg| !arg.starts_with("--")));
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// Prints the heading of a measurement if it is [`wanted`], and says whether it is.
pub fn section(name: &str) -> bool {
    let wanted = wanted(name);
    if wanted {
        report::heading(name);
    }
    wanted
}
