//! Timers and time literals.

use fsm_runtime::fsm;

fsm! {
    machine Timers {
        states { A, B }
        events { Go, Hit(u32) }
        transitions {
            A + after(2sec) => B;
            A + after(5m) => B;
            A + after(3days) => B;
            A + after(0.5ns) => B;
            A + after(9999999h) => B;
            A + after(2) => B;
            A + after(1.5) => B;
            A + after("2s") => B;
            A + after(2 s) => B;
            A + after 2s => B;
            A + every() => B;
            A + After(2s) => B;
            A + timeout(2s) => B;
            A if elapsed!() > 2secs => B;
            A if elapsed!(A) > 2s => B;
            #[fsm(timer = wait)]
            B + after(1s) => A;
            B + Go do { restart!(wait, 2sec); raise!(Hit(2millis.subsec_millis())); };
        }
    }
}

fn main() {}
