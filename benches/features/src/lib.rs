//! What the programs in `src/bin` share. Each races one feature, and builds alone. See
//! `docs/speed.md`.

use std::hint::black_box;
use std::time::Duration;

use harness::{EVENTS, Race, Times, at_least, random, section};

/// The target for any ratio in a debug build.
const DEBUG_TARGET: f64 = 0.6;

/// The target of a ratio, given what it is in a release build.
pub fn in_release(target: f64) -> f64 {
    if cfg!(debug_assertions) { DEBUG_TARGET } else { target }
}

/// Frames of uneven length.
pub fn frames() -> Vec<Duration> {
    random(&[15, 16, 17, 33].map(Duration::from_millis))
}

/// One call on a machine.
#[derive(Clone, Copy, Debug)]
pub enum Input<E> {
    Event(E),
    Frame(Duration),
}

/// Choices of input in which these events are rare, as in a game.
pub fn among_frames<E: Copy>(events: &[E]) -> Vec<Input<E>> {
    let frames = [15, 16, 17, 33].map(|millis| Input::Frame(Duration::from_millis(millis)));
    let frames = frames.into_iter().cycle().take(FRAMES_PER_EVENT * events.len());
    events.iter().copied().map(Input::Event).chain(frames).collect()
}

const FRAMES_PER_EVENT: usize = 20;

/// Adds a value to a checksum, so that the order of the values counts.
#[inline]
pub fn note(tally: &mut u64, value: u32) {
    *tally = tally.rotate_left(3) ^ u64::from(value);
}

/// The order in which events come.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    Random,
    /// A short cycle, with every choice in it.
    Repeating,
}

impl Order {
    /// Each order, with its name.
    pub const ALL: [(&str, Self); 2] = [("random", Self::Random), ("repeating", Self::Repeating)];

    /// An input made of these events.
    pub fn of<T: Copy>(self, choices: &[T]) -> Vec<T> {
        match self {
            Self::Random => random(choices),
            Self::Repeating => {
                let cycle = [choices, &random(choices)[..12]].concat();
                cycle.into_iter().cycle().take(EVENTS).collect()
            }
        }
    }
}

/// One way to write a behaviour, which notes what it does in a tally.
pub trait Contender<T> {
    fn new(tally: &mut u64) -> Self;

    /// Implement this with `#[inline(always)]`, as if it stood in the caller's loop. A peer's helpers
    /// have the attribute that makes them fastest.
    fn take(&mut self, input: T, tally: &mut u64);
}

/// Some work on an input, which gives its tally.
pub type Work<T> = fn(&[T]) -> u64;

/// Copies of one work, whose loops begin at different places in their cache lines. That alone
/// changes the time of a tight loop by up to half.
pub type Copies<T> = [Work<T>; 8];

macro_rules! copies {
    ($work:ident::<$M:ty, $T:ty>) => { copies!($work $M, $T, 0 1 2 3 4 5 6 7) };
    ($work:ident $M:ty, $T:ty, $($shift:literal)*) => { [$($work::<$M, $T, $shift>),*] };
}

/// Moves the code that follows by some bytes for each `shift`.
#[inline(always)]
fn pad(shift: usize) {
    for step in 0..shift {
        black_box(step);
    }
}

/// Copies of the work of giving all the input to one machine.
pub fn one_machine<M: Contender<T>, T: Copy>() -> Copies<T> {
    copies!(alone::<M, T>)
}

/// Gives all the input to one machine, which the optimizer may keep in registers.
fn alone<M: Contender<T>, T: Copy, const SHIFT: usize>(inputs: &[T]) -> u64 {
    pad(SHIFT);
    let mut tally = 0;
    let mut machine = M::new(&mut tally);
    for &input in inputs {
        machine.take(input, &mut tally);
    }
    tally
}

/// Deals the input out among the machines of an array, as a game does.
fn in_turns<M: Contender<T>, T: Copy, const SHIFT: usize>(inputs: &[T]) -> u64 {
    pad(SHIFT);
    let mut tally = 0;
    let mut machines: Vec<_> = (0..MANY).map(|_| M::new(&mut tally)).collect();
    for round in inputs.chunks(MANY) {
        for (machine, &input) in machines.iter_mut().zip(round) {
            machine.take(input, &mut tally);
        }
    }
    tally
}

const MANY: usize = 256;

/// Races two contenders: one machine on each order of input, and many on random input.
pub fn race<Ours: Contender<T>, ByHand: Contender<T>, T: Copy>(
    name: &str,
    choices: &[T],
    target: f64,
) {
    for (case, order) in Order::ALL {
        let (ours, by_hand) = (one_machine::<Ours, T>(), one_machine::<ByHand, T>());
        race_on(&format!("{name}/{case}"), &order.of(choices), ours, by_hand, target);
    }
    let (ours, by_hand) = (copies!(in_turns::<Ours, T>), copies!(in_turns::<ByHand, T>));
    race_on(&format!("{name}/many"), &Order::Random.of(choices), ours, by_hand, target);
}

/// Races the copies of two contenders on one input, unless the name is filtered out.
pub fn race_on<T>(
    name: &str,
    input: &[T],
    ours: Copies<T>,
    by_hand: Copies<T>,
    target: f64,
) -> Option<Times> {
    let mut race = Race::named(name)?.per(input.len(), "call");
    for (ours, by_hand) in ours.into_iter().zip(by_hand) {
        race = race.entry("fsm", move || ours(input)).entry("by hand", move || by_hand(input));
    }
    Some(race.target("by hand", in_release(target)).run())
}

/// Runs a race between `fsm` and `match` on one generated chart.
pub type Contest = fn(Race, Order) -> Times;

/// The [`Contest`] between two modules that `charts` wrote.
#[macro_export]
macro_rules! contest {
    ($ours:ident, $theirs:ident) => {
        |race, order| {
            let (ours, theirs) = (order.of($ours::EVENTS), order.of($theirs::EVENTS));
            let race = race.entry("fsm", move || $ours::run(&ours));
            race.entry("match", move || $theirs::run(&theirs)).run()
        }
    };
}

/// Races several charts, and judges the median. The target is for random input.
pub fn race_charts(name: &str, charts: &[Contest], target: f64) {
    for ((order_name, order), target) in Order::ALL.into_iter().zip([target, 0.9]) {
        let mut ratios = Vec::new();
        for (number, contest) in charts.iter().enumerate() {
            if let Some(race) = Race::named(&format!("{name}/{order_name}/chart {number}")) {
                let times = contest(race.per(EVENTS, "event"), order);
                ratios.push(times.of("match") / times.of("fsm"));
            }
        }
        ratios.sort_by(f64::total_cmp);
        if !ratios.is_empty() && section(&format!("{name}/{order_name}")) {
            at_least("median speed of fsm / match", ratios[ratios.len() / 2], in_release(target));
        }
    }
}
