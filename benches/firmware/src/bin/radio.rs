//! A radio that raises each packet again once it has woken up.

#![no_std]
#![no_main]

use core::hint::black_box;

use firmware::{Packet, input, output};

fsm_runtime::fsm! {
    machine Radio {
        states { Asleep, Awake }
        events { Receive(Packet), Sleep }
        transitions {
            Asleep + Receive(packet) => Awake do { raise!(Receive(packet)); };
            Awake  + Receive(packet) do { output(packet[input() as usize % 64]); };
            Awake  + Sleep           => Asleep;
        }
    }
}

#[inline(never)]
fn handle(radio: &mut Radio, event: RadioEvent) {
    radio.handle(event);
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let mut radio = Radio::start();
    loop {
        let event = if input() == 0 { RadioEvent::Sleep } else { RadioEvent::Receive([0; 64]) };
        handle(&mut radio, black_box(event));
    }
}
