//! The light of `light.rs`, as an enum and a countdown.

#![no_std]
#![no_main]

use firmware::{input, output};

enum State {
    Off,
    Bright,
    Dim,
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let (mut state, mut left) = (State::Off, 0);
    output(0);
    loop {
        if input() != 0 {
            (state, left) = (State::Bright, 30_000);
            output(255);
        }
        let mut ticks = input();
        while !matches!(state, State::Off) {
            if ticks < left {
                left -= ticks;
                break;
            }
            ticks -= left;
            if matches!(state, State::Bright) {
                (state, left) = (State::Dim, 5_000);
                output(64);
            } else {
                state = State::Off;
                output(0);
            }
        }
    }
}
