//! What every program needs. Inputs and outputs pass through `black_box`, which stands for the pins.

#![no_std]

use core::hint::black_box;

/// Reads a register.
#[inline(never)]
pub fn input() -> u32 {
    black_box(0)
}

/// Writes a register.
#[inline(never)]
pub fn output(value: u32) {
    black_box(value);
}

/// What a radio receives.
pub type Packet = [u32; 64];

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
