//! A light that a button switches on, and that dims and goes out by itself.

#![no_std]
#![no_main]

use firmware::{input, output};

fsm_runtime::fsm! {
    #[fsm(tick = 1ms)]
    machine Light {
        states {
            Off { enter { output(0); } },
            Bright { enter { output(255); } },
            Dim { enter { output(64); } },
        }
        events { Press }
        transitions {
            _      + Press      => Bright;
            Bright + after(30s) => Dim;
            Dim    + after(5s)  => Off;
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let mut light = Light::start();
    loop {
        if input() != 0 {
            light.handle(LightEvent::Press);
        }
        light.update(input());
    }
}
