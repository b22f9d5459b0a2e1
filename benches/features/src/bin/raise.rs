//! `raise!`, beside a hand-written machine that loops over its follow-up event.

use fsm_runtime::fsm;

fn main() {
    use GunEvent::{Pull, Release, Reload};
    features::race_orders("raise", &[Pull, Pull, Release, Reload], 1.0, ours, by_hand);
    harness::summary();
}

const MAGAZINE: u32 = 6;

fsm! {
    machine Gun(tally: &mut u64) {
        states { rounds: u32 = MAGAZINE, Ready, Firing, Empty }
        events { Pull, Release, Reload, Shot, Dry }
        transitions {
            Ready + Pull => Firing do { raise!(Shot); };
            Firing + Pull do { raise!(Shot); };
            Firing + Shot do {
                *tally = tally.wrapping_add(u64::from(*rounds));
                *rounds -= 1;
                if *rounds == 0 {
                    raise!(Dry);
                }
            };
            Firing + Dry => Empty;
            Firing + Release => Ready;
            Empty + Reload => Ready do { (*rounds, *tally) = (MAGAZINE, tally.rotate_left(1)); };
        }
    }
}

fn ours(events: &[GunEvent]) -> u64 {
    let mut tally = 0;
    let mut gun = Gun::start(&mut tally);
    for &event in events {
        gun.handle(event, &mut tally);
    }
    tally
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

fn by_hand(events: &[GunEvent]) -> u64 {
    let (mut gun, mut tally) = (PlainGun { state: State::Ready, rounds: MAGAZINE }, 0);
    for &event in events {
        gun.handle(event, &mut tally);
    }
    tally
}
