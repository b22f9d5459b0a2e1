//! `raise!`, beside a hand-written machine that loops over its follow-up event.

use features::Contender;
use fsm_runtime::fsm;

fn main() {
    use GunEvent::{Pull, Release, Reload};
    features::race::<Gun, PlainGun, _>("raise", &[Pull, Pull, Release, Reload], 1.0);
    harness::summary();
}

const MAGAZINE: u32 = 6;

fsm! {
    machine Gun(tally: &mut u64) {
        states { rounds: u32 = MAGAZINE, Ready, Firing, Empty }
        events { Pull, Release, Reload, Shot, Dry }
        transitions {
            Ready  + Pull => Firing do { raise!(Shot); };
            Firing + Pull do { raise!(Shot); };
            Firing + Shot do {
                *tally = tally.wrapping_add(u64::from(*rounds));
                *rounds -= 1;
                if *rounds == 0 {
                    raise!(Dry);
                }
            };
            Firing + Dry     => Empty;
            Firing + Release => Ready;
            Empty  + Reload  => Ready do { (*rounds, *tally) = (MAGAZINE, tally.rotate_left(1)); };
        }
    }
}

impl Contender<GunEvent> for Gun {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: GunEvent, tally: &mut u64) {
        self.handle(input, tally);
    }
}

#[derive(Clone, Copy)]
enum State {
    Ready,
    Firing,
    Empty,
}

struct PlainGun {
    state: State,
    rounds: u32,
}

impl PlainGun {
    #[inline]
    fn handle(&mut self, event: GunEvent, tally: &mut u64) {
        let mut next = Some(event);
        while let Some(event) = next.take() {
            match (self.state, event) {
                (State::Ready | State::Firing, GunEvent::Pull) => {
                    self.state = State::Firing;
                    next = Some(GunEvent::Shot);
                }
                (State::Firing, GunEvent::Shot) => {
                    *tally = tally.wrapping_add(u64::from(self.rounds));
                    self.rounds -= 1;
                    if self.rounds == 0 {
                        next = Some(GunEvent::Dry);
                    }
                }
                (State::Firing, GunEvent::Dry) => self.state = State::Empty,
                (State::Firing, GunEvent::Release) => self.state = State::Ready,
                (State::Empty, GunEvent::Reload) => {
                    self.state = State::Ready;
                    (self.rounds, *tally) = (MAGAZINE, tally.rotate_left(1));
                }
                _ => {}
            }
        }
    }
}

impl Contender<GunEvent> for PlainGun {
    fn new(_: &mut u64) -> Self {
        Self { state: State::Ready, rounds: MAGAZINE }
    }

    #[inline(always)]
    fn take(&mut self, input: GunEvent, tally: &mut u64) {
        self.handle(input, tally);
    }
}
