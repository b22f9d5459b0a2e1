//! Inner machines that are misshapen, or stand where none can.

use fsm_runtime::fsm;

fsm! {
    machine Swing(level: u8) {
        states { Up, final Down }
        transitions { Up if level > 0 => Down; }
    }
}

fsm! {
    machine Shapes(level: u8) {
        states {
            A { machine Swing(level) },
            B { machine swing = Swing(level) },
            C { machine swing: Swing = Swing::start(level) },
            D { machine swing: Swing::start(level) },
            E { machine inner: Shapes(level) },
            F { async machine swing: Swing(level) },
        }
        transitions {
            B if swing.is_finished() => C;
            F if swing.is_finished() => A;
        }
    }
}

fsm! {
    machine Places(level: u8) {
        states {
            machine top: Swing(level),
            Parent { machine swing: Swing(level), Child },
            Twice { machine left: Swing(level), machine right: Swing(level) },
            final End { machine last: Swing(level) },
        }
        transitions {
            Twice if right.is_finished() => End;
        }
    }
}

fsm! {
    machine Uses(level: u8) {
        states {
            Idle,
            Busy { machine swing: Swing(level), exit { swing.is_finished(); } },
            Odd { machine swing: Swing({ raise!(Go); level }) },
        }
        events { Go }
        transitions {
            Idle + Go => Busy { swing: Swing::start(level) };
            Idle + Go => history(Busy);
            Busy { swing } + Go => Idle;
        }
    }
}

fn main() {
    Places::start(1).is_in(PlacesId::Child);
}
