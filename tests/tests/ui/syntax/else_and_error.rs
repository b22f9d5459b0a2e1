//! Rows that start with `else`, and rows that take errors.

use fsm_runtime::fsm;

fsm! {
    machine Retry(n: u8) {
        states { A, B, C }
        events { Go }
        transitions {
            else => B;
            A + Go if n > 1 => B
            else => C;
            B + Go if n > 1 => A;
            else C;
            C + after(1s) if n > 1 => A;
            #[fsm(timer = second)]
            else => B;
            A + error(_) => C;
        }
    }
}

fsm! {
    machine Fallible -> Result<(), u8> {
        states { A, B }
        events { Go }
        transitions {
            A + error => B;
            A + error() => B;
            A + error(1, 2) => B;
            A + Go | error(_) => B;
            A + Error(_) => B;
            A + error(_) => defer;
        }
    }
}

fn main() {
    Retry::start(0).handle(RetryEvent::Go, 0);
}
