//! `#[cfg]` and `#[cfg_attr]` on each part of a machine. Here `test` is set, and `doc` is not.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

#[test]
fn a_part_that_is_off_may_name_what_does_not_exist() {
    fsm! {
        #[fsm(deny(all))]
        machine Lamp(log: &mut Vec<u8>, #[cfg(doc)] probe: &Missing) {
            states {
                #[cfg(doc)]
                Tracing { probe: Missing },
                Off,
                On {
                    #[cfg(doc)]
                    trace: Missing,
                    #[cfg(all(test, not(doc)))]
                    level: u8,
                    #[cfg(doc)]
                    enter { missing(); }
                    #[cfg(not(doc))]
                    enter { log.push(*level); }
                },
            }
            events {
                Dim {
                    #[cfg(doc)]
                    by: Missing,
                    level: u8,
                },
                #[cfg(doc)]
                Trace(Missing),
            }
            transitions {
                #[cfg(doc)]
                _ + Trace(probe) => Tracing { probe };
                Off + Dim { level } => On {
                    #[cfg(doc)]
                    trace: missing(),
                    level,
                } do {
                    #[cfg(doc)]
                    raise!(Trace(missing()));
                    #[cfg(test)]
                    log.push(0);
                };
                On + every(1s) => best {
                    #[cfg(doc)]
                    2.0 => Tracing,
                    1.0 => Off,
                };
            }
            #[cfg(doc)]
            observe { enter(id) { missing(id); } }
            checks {
                #[cfg(doc)]
                never(Tracing);
                can_always_reach(Off);
            }
        }
    }
    let log = &mut Vec::new();
    let mut lamp = Lamp::start(log);
    lamp.handle(LampEvent::Dim { level: 7 }, log);
    assert_eq!(*log, [0, 7]);
    assert_eq!(LampId::ALL, [LampId::Off, LampId::On]);
    assert_eq!(Lamp::CHART.rows.len(), 2);
}

#[test]
fn an_else_row_takes_the_place_of_a_row_that_is_off() {
    fsm! {
        machine Link {
            states { Idle, Waiting, final Failed }
            events { Dial }
            transitions {
                Idle    + Dial                   => Waiting;
                #[cfg(doc)]
                #[fsm(timer = patience)]
                Waiting + every(1s) if missing() => Idle;
                else                             => Failed;
            }
        }
    }
    let mut link = Link::start();
    link.handle(LinkEvent::Dial);
    assert_eq!(link.time_left(LinkTimer::Patience), Some(Duration::from_secs(1)));
    link.update(Duration::from_secs(1));
    assert!(link.is_finished());
}

#[test]
fn cfg_attr_may_hold_any_attribute() {
    fsm! {
        #[cfg_attr(test, fsm(id = Mode), cfg_attr(not(doc), derive(PartialOrd)))]
        #[cfg_attr(doc, fsm(no_such_option), derive(Missing))]
        machine Dial {
            states {
                Low,
                #[cfg_attr(test, cfg(doc))]
                Middle,
                High,
            }
            events { Turn }
            transitions {
                Low  + Turn => High;
                High + Turn => Low;
            }
        }
    }
    let mut dial = Dial::start();
    assert_eq!(dial.handle(DialEvent::Turn), Outcome::Transitioned);
    assert!(dial > Dial::start());
    assert_eq!(Mode::ALL.len(), 2);
}

#[test]
fn a_machine_that_is_off_leaves_its_name_free() {
    fsm! { #[cfg(doc)] machine Twin { states { A } transitions { A + Nothing => Nowhere; } } }
    fsm! {
        #[cfg(not(doc))]
        machine Twin {
            states { accept B }
            transitions {}
        }
    }
    assert!(Twin::start().is_in(TwinId::B));
}

/// Asking about all options at once would take 2^40 copies of the machine.
#[test]
fn many_options_are_decided_one_after_the_other() {
    macro_rules! machine {
        ($($os:literal)*) => {
            fsm! {
                machine Ported {
                    states { accept Anywhere { $(#[cfg(target_os = $os)] ported: Missing,)* } }
                    transitions {}
                }
            }
        };
    }
    #[expect(unexpected_cfgs)]
    {
        machine!(
            "a" "b" "c" "d" "e" "f" "g" "h" "i" "j" "k" "l" "m" "n" "o" "p" "q" "r" "s" "t"
            "A" "B" "C" "D" "E" "F" "G" "H" "I" "J" "K" "L" "M" "N" "O" "P" "Q" "R" "S" "T"
        );
        assert!(Ported::start().is_accepting());
    }
}
