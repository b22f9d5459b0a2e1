//! Contenders that do the same work, timed in turns.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::{at_least, figure, section};

const MIN_ROUNDS: usize = 5;

/// One round of a contender, which gives its time and its checksum.
type Round<'a> = Box<dyn FnMut() -> (Duration, u64) + 'a>;

/// Contenders that do the same work. The first is ours, and the targets are about it.
///
/// Each round runs every contender once, and their checksums must agree. A contender's figure is
/// its fastest round, so rounds of about a millisecond stand up best to a busy machine. Entries
/// of the same name are copies of one contender, whose figure is their mean.
#[must_use = "a race does nothing until `run`"]
pub struct Race<'a> {
    items: usize,
    unit: &'static str,
    budget: Duration,
    entries: Vec<(&'static str, Round<'a>)>,
    targets: Vec<(Vec<&'static str>, f64)>,
}

impl<'a> Race<'a> {
    /// An empty race, unless the command line filters this name out.
    pub fn named(name: &str) -> Option<Self> {
        section(name).then(|| Self {
            items: 1,
            unit: "round",
            budget: Duration::from_secs(1),
            entries: Vec::new(),
            targets: Vec::new(),
        })
    }

    /// Reports the time for each of the `items` that one round works through.
    pub fn per(self, items: usize, unit: &'static str) -> Self {
        Self { items, unit, ..self }
    }

    /// Keeps starting rounds for this long, instead of a second. There are always five.
    pub fn budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }

    /// Adds a contender, which returns a checksum of its work.
    pub fn entry(self, name: &'static str, mut work: impl FnMut() -> u64 + 'a) -> Self {
        self.entry_timed(name, move || {
            let start = Instant::now();
            let checksum = black_box(black_box(&mut work)());
            (start.elapsed(), checksum)
        })
    }

    /// Adds a contender of which only `work` is timed, not its `setup`, `checksum` or drop.
    pub fn entry_with<T>(
        self,
        name: &'static str,
        mut setup: impl FnMut() -> T + 'a,
        mut work: impl FnMut(&mut T) + 'a,
        mut checksum: impl FnMut(&T) -> u64 + 'a,
    ) -> Self {
        self.entry_timed(name, move || {
            let mut subject = setup();
            let start = Instant::now();
            work(black_box(&mut subject));
            black_box(&mut subject);
            (start.elapsed(), checksum(&subject))
        })
    }

    /// Adds a contender that times itself, and returns the time and a checksum.
    pub fn entry_timed(
        mut self,
        name: &'static str,
        round: impl FnMut() -> (Duration, u64) + 'a,
    ) -> Self {
        self.entries.push((name, Box::new(round)));
        self
    }

    /// Ours should be `speedup` times as fast as `peer`. "Within 1.1x" is `1.0 / 1.1`.
    pub fn target(self, peer: &'static str, speedup: f64) -> Self {
        self.target_best(&[peer], speedup)
    }

    /// Ours should be `speedup` times as fast as the fastest of `peers`.
    pub fn target_best(mut self, peers: &[&'static str], speedup: f64) -> Self {
        self.targets.push((peers.to_vec(), speedup));
        self
    }

    /// Runs the rounds, and prints the times and the ratios.
    ///
    /// # Panics
    ///
    /// If two checksums of one round differ.
    pub fn run(mut self) -> Times {
        let times = self.fastest_rounds();
        let (ours, our_time) = times.0[0];
        let (scale, symbol) = match our_time {
            ..1e3 => (1.0, "ns"),
            ..1e6 => (1e3, "µs"),
            _ => (1e6, "ms"),
        };
        for &(name, time) in &times.0 {
            let unit = format!("{symbol}/{:<10} {:>8.2}x", self.unit, time / our_time);
            figure(name, time / scale, &unit);
        }
        for (peers, speedup) in &self.targets {
            let by_time = |a: &&&str, b: &&&str| times.of(a).total_cmp(&times.of(b));
            let peer = peers.iter().min_by(by_time).expect("a target names a peer");
            let label = format!("speed of {ours} / {peer}");
            at_least(&label, times.of(peer) / our_time, *speedup);
        }
        times
    }

    fn fastest_rounds(&mut self) -> Times {
        let count = self.entries.len();
        let mut fastest = vec![Duration::MAX; count];
        let start = Instant::now();
        let mut rounds = 0;
        while rounds < MIN_ROUNDS || start.elapsed() < self.budget {
            let mut first = None;
            // The order rotates, so that nobody always runs first.
            for index in (0..count).map(|turn| (turn + rounds) % count) {
                let (name, round) = &mut self.entries[index];
                let (time, checksum) = round();
                let (other, expected) = *first.get_or_insert((*name, checksum));
                assert_eq!(checksum, expected, "`{name}` disagrees with `{other}`");
                fastest[index] = fastest[index].min(time);
            }
            rounds += 1;
        }
        let mut copies = Vec::<(&str, Vec<Duration>)>::new();
        for (&(name, _), time) in self.entries.iter().zip(fastest) {
            match copies.iter_mut().find(|(known, _)| *known == name) {
                Some((_, times)) => times.push(time),
                None => copies.push((name, vec![time])),
            }
        }
        let mean = |(name, times): (_, Vec<Duration>)| {
            let total: Duration = times.iter().sum();
            (name, total.as_nanos() as f64 / (times.len() * self.items) as f64)
        };
        Times(copies.into_iter().map(mean).collect())
    }
}

/// What a [`Race`] measured.
pub struct Times(Vec<(&'static str, f64)>);

impl Times {
    /// The contender's nanoseconds for each item.
    ///
    /// # Panics
    ///
    /// If no contender has this name.
    pub fn of(&self, name: &str) -> f64 {
        match self.0.iter().find(|(entry, _)| *entry == name) {
            Some(&(_, time)) => time,
            None => panic!("no contender is called `{name}`"),
        }
    }
}
