//! A microwave oven. This file needs neither `std` nor a heap.

use core::time::Duration;

use fsm_runtime::fsm;

/// What the chip can switch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pin {
    Magnetron,
    Lamp,
    Fan,
    Buzzer,
}

/// The chip's outputs.
pub trait Pins {
    fn set(&mut self, pin: Pin, is_on: bool);
}

fsm! {
    /// Counts milliseconds in `u32`s, and holds at most four raised events.
    #[fsm(tick = 1ms, queue = 4, deny(all))]
    pub machine Oven(pins: &mut impl Pins) {
        states {
            parallel Powered {
                Door {
                    Shut,
                    Open {
                        enter { pins.set(Pin::Lamp, true); }
                        exit { pins.set(Pin::Lamp, false); }
                    },
                },
                Cooker {
                    Idle,
                    Setting { seconds: u8 = 0 },
                    Cooking {
                        time: Duration,
                        enter { pins.set(Pin::Magnetron, true); raise!(Heating); }
                        pause { pins.set(Pin::Magnetron, false); }
                        resume { pins.set(Pin::Magnetron, true); raise!(Heating); }
                        exit { pins.set(Pin::Magnetron, false); }
                    },
                    Waiting,
                    Beeping {
                        enter { pins.set(Pin::Buzzer, true); }
                        exit { pins.set(Pin::Buzzer, false); }
                    },
                    Overheated,
                },
                Fan {
                    Still,
                    Turning {
                        enter { pins.set(Pin::Fan, true); }
                        exit { pins.set(Pin::Fan, false); }
                        Blowing,
                        Cooling,
                    },
                },
            },
        }
        #[derive(Clone, Copy, Debug)]
        events {
            DoorOpened,
            DoorShut,
            Add(u8),
            Start,
            Stop,
            TooHot,
            #[fsm(internal)]
            Heating,
        }
        transitions {
            Shut + DoorOpened => Open;
            Open + DoorShut   => Shut;

            Idle    + Add(more) => Setting { seconds: more };
            Setting + Add(more) do { *seconds = seconds.saturating_add(more); restart!(patience); };
            #[fsm(timer = patience)]
            Setting + after(30s) => Idle;
            Setting + Start if is_in!(Shut)
                => Cooking { time: Duration::from_secs((*seconds).into()) };

            // The cooking time stands still while the oven waits.
            Cooking           + DoorOpened | Stop     => push Waiting;
            Waiting           + Start if is_in!(Shut) => pop;
            Waiting           + after(5min)           => Idle;
            Setting | Waiting + Stop                  => Idle;

            Cooking + after(*time) => Beeping;
            Beeping + after(1s)    => Idle;

            Powered    + TooHot      => Overheated;
            Overheated + after(2min) => Idle;

            Still | Cooling + Heating                                  => Blowing;
            Still | Cooling if is_in!(Overheated)                      => Blowing;
            Blowing         if !is_in!(Cooking) && !is_in!(Overheated) => Cooling;
            Cooling         + after(2s)                                => Still;
        }
        checks {
            // The interlock, and the cooling.
            never(Cooking, Open);
            never(Cooking, !Blowing);
            never(Overheated, !Blowing);
            // Left alone, the oven switches everything off.
            times_out(Setting);
            times_out(Cooking);
            times_out(Waiting);
            times_out(Beeping);
            times_out(Overheated);
            times_out(Turning);
            // Nothing leaves it stuck.
            can_always_reach(Cooking);
        }
    }
}
