//! Links the oven for a Cortex-M0, with no `std` and no allocator.
//!
//! The registers are made up. A real board gets them, its vector table and its memory map from the
//! crates for its chip.

#![no_std]
#![no_main]

#[path = "../../oven.rs"]
mod oven;

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use crate::oven::{Oven, OvenEvent, Pin, Pins};

#[unsafe(no_mangle)]
static MILLISECONDS: AtomicU32 = AtomicU32::new(0);
#[unsafe(no_mangle)]
static ALARM: AtomicU32 = AtomicU32::new(0);
#[unsafe(no_mangle)]
static INPUT: AtomicU32 = AtomicU32::new(0);
#[unsafe(no_mangle)]
static OUTPUTS: AtomicU32 = AtomicU32::new(0);

struct Port;

impl Pins for Port {
    fn set(&mut self, pin: Pin, is_on: bool) {
        let others = OUTPUTS.load(Relaxed) & !(1 << pin as u32);
        OUTPUTS.store(others | u32::from(is_on) << pin as u32, Relaxed);
    }
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    use OvenEvent::*;

    let mut oven = Oven::start(&mut Port);
    let mut last = MILLISECONDS.load(Relaxed);
    loop {
        ALARM.store(oven.next_tick().unwrap_or(u32::MAX), Relaxed);
        // SAFETY: waiting for an interrupt touches no memory.
        unsafe { core::arch::asm!("wfi") };
        let now = MILLISECONDS.load(Relaxed);
        oven.update(now.wrapping_sub(last), &mut Port);
        last = now;
        let events = [DoorOpened, DoorShut, Add(10), Start, Stop, TooHot];
        if let Some(&event) = events.get(INPUT.load(Relaxed) as usize) {
            oven.handle(event, &mut Port);
        }
    }
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    OUTPUTS.store(0, Relaxed);
    loop {
        core::hint::spin_loop();
    }
}
