//! A fork into two regions, and `else`, beside a hand-written machine with a flag for each region.

use features::{Contender, note};
use fsm_runtime::fsm;

fn main() {
    use CarEvent::{Key, Light, Storm, Wipe};
    let events = [Key(1), Key(2), Light, Wipe, Light, Wipe, Storm];
    features::race::<Car, PlainCar, _>("forks", &events, 0.9);
    harness::summary();
}

fsm! {
    machine Car(tally: &mut u64) {
        states {
            Parked,
            parallel Driving {
                Lamps { Dark, Lit { enter { note(tally, 1); } } },
                Wipers { Still, Wiping { enter { note(tally, 2); } } },
            },
        }
        #[derive(Clone, Copy)]
        events { Key(u32), Light, Wipe, Storm }
        transitions {
            Parked  + Key(key) if key == 1 => Driving;
            else                           do { note(tally, key); };
            Parked  + Storm                => (Lit, Wiping);
            Driving + Key(_)               => Parked;
            Dark    + Light                => Lit;
            Lit     + Light                => Dark;
            Still   + Wipe                 => Wiping;
            Wiping  + Wipe                 => Still;
        }
    }
}

impl Contender<CarEvent> for Car {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: CarEvent, tally: &mut u64) {
        self.handle(input, tally);
    }
}

enum PlainCar {
    Parked,
    Driving { is_lit: bool, is_wiping: bool },
}

impl Contender<CarEvent> for PlainCar {
    fn new(_: &mut u64) -> Self {
        Self::Parked
    }

    #[inline(always)]
    fn take(&mut self, input: CarEvent, tally: &mut u64) {
        let mut toggle = |flag: &mut bool, number| {
            *flag = !*flag;
            if *flag {
                note(tally, number);
            }
        };
        match (&mut *self, input) {
            (Self::Parked, CarEvent::Key(1)) => {
                *self = Self::Driving { is_lit: false, is_wiping: false }
            }
            (Self::Parked, CarEvent::Key(key)) => note(tally, key),
            (Self::Parked, CarEvent::Storm) => {
                note(tally, 1);
                note(tally, 2);
                *self = Self::Driving { is_lit: true, is_wiping: true };
            }
            (Self::Driving { .. }, CarEvent::Key(_)) => *self = Self::Parked,
            (Self::Driving { is_lit, .. }, CarEvent::Light) => toggle(is_lit, 1),
            (Self::Driving { is_wiping, .. }, CarEvent::Wipe) => toggle(is_wiping, 2),
            _ => {}
        }
    }
}
