//! A machine inside a state, and code for any machine.

use std::fmt::Debug;
use std::time::Duration;

use fsm_runtime::{Outcome, Run, Wake, fsm};
use fsm_tests::Log;

/// It is not `Clone`, so it must move in and come back.
enum Stimulus {
    Seen,
    Hit,
    Shout(String),
    Stun,
}

fsm! {
    machine Melee(log: &Log) {
        states {
            Swinging {
                enter { log.push("enter Swinging"); }
                exit { log.push("exit Swinging"); }
                pause { log.push("pause Swinging"); }
                resume { log.push("resume Swinging"); }
            },
            final Won,
        }
        events = Stimulus;
        transitions {
            Swinging + Stimulus::Hit do { log.push("parry"); };
            Swinging + after(2s)     => Won;
        }
    }
}

fsm! {
    machine Grunt(log: &Log) {
        states {
            Calm,
            Combat {
                machine melee: Melee(log),
                enter { log.push("enter Combat"); }
                exit { log.push("exit Combat"); }
            },
            Stunned,
        }
        events = Stimulus;
        transitions {
            Calm    + Stimulus::Seen                    => Combat;
            Combat  + Stimulus::Hit                     => Calm;
            Combat  + Stimulus::Shout(word)             => Calm do { log.push(word); };
            Combat  + done if melee.is_in(MeleeId::Won) => Calm;
            _       + Stimulus::Stun                    => push Stunned;
            Stunned + after(5s)                         => pop;
        }
    }
}

fn fighting(log: &Log) -> Grunt {
    let mut grunt = Grunt::start(log);
    grunt.handle(Stimulus::Seen, log);
    assert_eq!(log.take(), "enter Combat, enter Swinging");
    grunt
}

#[test]
fn the_outer_rows_get_only_what_the_inner_machine_ignores() {
    let log = &Log::default();
    let mut grunt = fighting(log);
    assert_eq!(grunt.handle(Stimulus::Hit, log), Outcome::Handled);
    grunt.handle(Stimulus::Shout("halt".into()), log);
    assert_eq!(log.take(), "parry, exit Swinging, exit Combat, halt");
}

#[test]
fn an_inner_timer_stands_still_while_its_state_is_paused() {
    let log = &Log::default();
    let mut grunt = fighting(log);
    grunt.update(Duration::from_millis(500), log);
    grunt.handle(Stimulus::Stun, log);
    grunt.update(Duration::from_secs(6), log);
    assert_eq!(log.take(), "pause Swinging, resume Swinging");
    assert_eq!(grunt.next_wake(), Wake::After(Duration::from_millis(500)));
    grunt.update(Duration::from_millis(500), log);
    assert!(grunt.is_in(GruntId::Calm));
}

#[test]
fn one_driver_serves_any_machine() {
    fn provoke<'a, M: Run<&'a Log, Stimulus, Error: Debug>>(log: &'a Log) -> String {
        let mut machine = M::start(log).unwrap();
        machine.handle(Stimulus::Seen, log).unwrap();
        machine.stop_mut(log).unwrap();
        assert_eq!(machine.handle(Stimulus::Hit, log).unwrap(), Outcome::Ignored);
        log.take()
    }
    let log = &Log::default();
    assert_eq!(provoke::<Melee>(log), "enter Swinging, exit Swinging");
    assert_eq!(provoke::<Grunt>(log), "enter Combat, enter Swinging, exit Swinging, exit Combat");
}

#[test]
fn rows_pass_on_events_of_another_type() {
    fsm! {
        machine Latch {
            states { Loose, final Fast }
            events { Click }
            transitions { Loose + Click => Fast; }
        }
    }
    fsm! {
        machine Gate {
            states {
                Closing {
                    #[fsm(own_events)]
                    machine latch: Latch(),
                },
                final Closed,
            }
            events { Bang }
            transitions {
                Closing + Bang do { latch.handle(LatchEvent::Click); };
                Closing + done => Closed;
            }
        }
    }
    let mut gate = Gate::start();
    gate.handle(GateEvent::Bang);
    assert!(gate.is_in(GateId::Closed));
}

fsm! {
    machine Blink {
        states { Dark, final Lit }
        transitions { Dark + after(1s) => Lit; }
    }
}

#[test]
fn a_machine_without_events_can_be_a_generic_inner_one() {
    fsm! {
        machine Beacon<M: Run<(), Stimulus, Error = std::convert::Infallible>> {
            states { Waiting { machine light: M() }, Alarmed, final Over }
            events = Stimulus;
            transitions {
                Waiting + Stimulus::Seen => Alarmed;
                Waiting + done           => Over;
                Alarmed + Stimulus::Hit  => Waiting;
            }
        }
    }
    let mut beacon = Beacon::<Blink>::start();
    assert_eq!(beacon.handle(Stimulus::Seen), Outcome::Transitioned);
    beacon.handle(Stimulus::Hit);
    beacon.update(Duration::from_secs(1));
    assert!(beacon.is_finished());
}

#[test]
fn a_machine_without_events_needs_no_copy_of_one_in_a_region() {
    fsm! {
        machine Sentry(log: &Log) {
            states { parallel Posted { Lamp { machine blink: Blink() }, Ears { Listening } } }
            events = Stimulus;
            transitions { Listening + Stimulus::Shout(words) do { log.push(words); }; }
        }
    }
    let log = &Log::default();
    Sentry::start(log).handle(Stimulus::Shout("halt".into()), log);
    assert_eq!(log.take(), "halt");
}

#[test]
fn a_panic_in_an_inner_machine_that_a_row_drives_interrupts_the_outer_one() {
    fsm! {
        machine Fuse {
            states { Whole, final Blown { enter { panic!("bang"); } } }
            events { Surge }
            transitions { Whole + Surge => Blown; }
        }
    }
    fsm! {
        machine Socket {
            states {
                Live {
                    #[fsm(own_events)]
                    machine fuse: Fuse(),
                },
            }
            events { Plug }
            transitions { Live + Plug do { fuse.handle(FuseEvent::Surge); }; }
        }
    }
    let mut socket = Socket::start();
    let plug = std::panic::AssertUnwindSafe(|| socket.handle(SocketEvent::Plug));
    assert!(std::panic::catch_unwind(plug).is_err());
    assert!(socket.is_interrupted());
}
