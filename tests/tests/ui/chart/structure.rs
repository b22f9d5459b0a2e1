//! Charts whose shape is illegal.

use fsm_runtime::fsm;

fsm! {
    machine Shapes {
        states {
            initial A,
            initial B,
            parallel Both { initial Left, final Right },
            parallel Empty,
            parallel final Mixed { X, Y },
            final Parent { Child },
            final End,
        }
        events { Go, Hit(u32) }
        transitions {
            End + Go => A;
            A + Go => history(B);
        }
    }
}

fsm! {
    machine Deferring {
        states { A, B }
        events<'a> { Go, Line(&'a str) }
        transitions {
            A + after(1s) => defer;
            A + Go => defer do {};
            A + Line(_) => defer;
        }
    }
}

fn main() {
    Shapes::start().handle(ShapesEvent::Go);
    Deferring::start().handle(DeferringEvent::Line("a"));
}
