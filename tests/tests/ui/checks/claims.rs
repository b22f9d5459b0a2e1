use fsm_runtime::fsm;

fsm! {
    machine Gun {
        states {
            parallel Held { Trigger { Safe, Firing }, Magazine { Loaded, Reloading } },
            final Dropped,
        }
        events { Pull, Reload, Drop }
        transitions {
            Safe + Pull if !is_in!(Reloading) => Firing;
            Loaded + Reload => Reloading;
            Firing + after(1s) => Dropped;
            Held + Drop => Held;
        }
        checks { never(Firing, Reloading); can_always_reach(Safe); exhaustive; }
    }
}

fsm! {
    machine Payloads {
        states { Low, High }
        events { Level(bool), Reset }
        transitions {
            Low + Level(true) => High;
            Low + Level(false);
            High + Level(false) => Low;
            _ + Reset => Low;
        }
        checks { exhaustive; }
    }
}

fsm! {
    machine Slips {
        states { Idle, Busy }
        transitions {}
        checks { never(Idle, Bsuy); exhastive; never; can_always_reach(Idle, Busy); }
    }
}

macro_rules! switches {
    ($($region:ident $off:ident $on:ident $event:ident),*) => {
        fsm! {
            machine Vast {
                states { parallel All { $($region { $off, $on }),* } }
                events { $($event),* }
                transitions { $($off + $event => $on; $on + $event => $off;)* }
                checks { exhaustive; }
            }
        }
    };
}

switches!(
    A A0 A1 Ae, B B0 B1 Be, C C0 C1 Ce, D D0 D1 De, E E0 E1 Ee, F F0 F1 Fe, G G0 G1 Ge,
    H H0 H1 He, I I0 I1 Ie, J J0 J1 Je, K K0 K1 Ke, L L0 L1 Le, M M0 M1 Me, N N0 N1 Ne,
    O O0 O1 Oe, P P0 P1 Pe, Q Q0 Q1 Qe, R R0 R1 Re, S S0 S1 Se, T T0 T1 Te
);

fsm! {
    machine Client(patient: bool) {
        states { Idle, Waiting, Online }
        events { Dial, Reply }
        transitions {
            Idle + Dial => Waiting;
            Waiting + Reply => Online;
            Waiting + after(1s) if !patient => Idle;
            Online + Dial => Waiting;
        }
        checks { times_out(Waiting); never(!Idle, !Waiting); exhaustive; }
    }
}

fn main() {}
