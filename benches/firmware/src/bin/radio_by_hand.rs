//! The radio of `radio.rs`, with a loop over its follow-up event.

#![no_std]
#![no_main]

use core::hint::black_box;

use firmware::{Packet, input, output};

#[expect(clippy::large_enum_variant, reason = "the size of the event is the point")]
enum Event {
    Receive(Packet),
    Sleep,
}

#[inline(never)]
fn handle(is_awake: &mut bool, event: Event) {
    let mut next = Some(event);
    while let Some(event) = next.take() {
        match (*is_awake, event) {
            (false, Event::Receive(packet)) => {
                (*is_awake, next) = (true, Some(Event::Receive(packet)))
            }
            (true, Event::Receive(packet)) => output(packet[input() as usize % 64]),
            (_, Event::Sleep) => *is_awake = false,
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let mut is_awake = false;
    loop {
        let event = if input() == 0 { Event::Sleep } else { Event::Receive([0; 64]) };
        handle(&mut is_awake, black_box(event));
    }
}
