//! A machine that the tests both compile and read as text.

fsm_runtime::fsm! {
    machine Route {
        states { Going, final There }
        transitions { Going + after(1s) => There; }
    }
}

fsm_runtime::fsm! {
    pub machine Courier(load: f32) -> Result<(), u8> {
        states {
            accept Idle,
            parallel Working {
                Legs { Standing, Walking { machine route: Route() } },
                Hands { Empty, Full },
            },
            Waiting,
            final Retired,
        }
        events { Order(u8), Halt }
        transitions {
            Idle     + Order(1..=9) if load < 3.0 => (Walking, Full);
            else                                  => deep_history(Working);
            Walking  + done                       => Standing;
            Standing + every(2s)                  => best { load => Walking, 1.0 => Idle };
            Working  + Order(_)                   => defer;
            Working  + Halt                       => push Waiting;
            Waiting  + after(1min)                => pop;
            Full     if load == 0.0               => Empty;
            _        + error(code) if code > 1    => Retired;
        }
    }
}
