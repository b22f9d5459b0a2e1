//! A main loop without a machine, whose size is taken off that of the lights.

#![no_std]
#![no_main]

use firmware::{input, output};

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    loop {
        output(input());
    }
}
