//! Forks that are misshapen, or name states that cannot be entered together.

use fsm_runtime::fsm;

fsm! {
    machine Car {
        states {
            Parked,
            parallel Driving { Lights { Dark, Lit }, Wipers { Still, Wiping { speed: u8 } } },
        }
        events { Go }
        transitions {
            Parked + Go => (Dark, Lit);
            Parked + Go => (Lit, Lit);
            Parked + Go => (Driving, Lit);
            Parked + Go => (Lit, Wiping);
            Parked + Go => (Lit, Wiping) { speed: 1 };
            Parked + Go => Lit, Still;
            Parked + Go => (Lit & Still);
            Parked + Go => ();
            Parked + Go => (push Lit, Still);
        }
    }
}

fn main() {
    Car::start().handle(CarEvent::Go);
}
