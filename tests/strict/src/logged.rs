//! Machines that firmware logs with defmt.

use renamed::fsm;

fsm! {
    /// Stands inside another machine.
    #[derive(defmt::Format)]
    #[fsm(tick = 1ms, derive_parts(defmt::Format))]
    pub machine Beep {
        states { Loud, final Quiet }
        transitions { Loud + after(100ms) => Quiet; }
    }
}

fsm! {
    /// Has each part that a machine can store: fields, clocks, history, a stack and a queue.
    #[derive(defmt::Format)]
    #[fsm(tick = 1ms, queue = 2, derive_parts(defmt::Format))]
    pub machine Pump {
        states {
            runs: u8 = 0,
            Ready { Idle, Running { speed: u8 = 1 } },
            Warning { machine beep: Beep() },
            Off,
        }
        #[derive(defmt::Format)]
        events { Run(u8), Warn, Power }
        transitions {
            Idle    + Run(speed) => Running { speed } do { *runs += 1; };
            Running + Run(_)     => defer;
            Running + after(10s) => Idle;
            Ready   + Warn       => push Warning;
            Warning + done       => pop;
            Ready   + Power      => Off;
            Off     + Power      => history(Ready);
        }
    }
}

/// Logs a step, with every type that it involves.
pub fn handle(pump: &mut Pump, event: PumpEvent) {
    defmt::info!("{}", event);
    let outcome = pump.handle(event);
    defmt::info!("{} {} {} {} {}", outcome, pump, pump.state(), PumpId::Off, pump.next_wake());
}
