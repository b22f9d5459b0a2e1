//! Saves of inner machines and stacks, loaded by tables that were edited since.

use fsm_runtime::{Machine, Outcome, Wake, fsm};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Input::{self, *};
use crate::ms;

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(allow(all))]
    machine Hunt {
        states { Tracking, Resting, Fed }
        events = Input;
        transitions {
            Tracking + after(100ms) => Fed;
            Tracking + Go           => push Resting;
            Resting  + after(30ms)  => pop;
            _        + Job(_)       => defer;
        }
    }
}

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(allow(all))]
    machine Wolf {
        states { Alive { Hunting { machine hunt: Hunt() }, Stunned } }
        events = Input;
        transitions {
            Alive   + Stun        => push Stunned;
            Stunned + after(50ms) => pop;
        }
    }
}

/// A wolf that is stunned while its inner machine has a stack and a queue of its own.
fn stunned() -> Wolf {
    let mut wolf = Wolf::start();
    for event in [Job(1), Job(2), Go, Stun] {
        wolf.update(ms(10));
        wolf.handle(event);
    }
    wolf
}

fn load<M: DeserializeOwned>() -> Result<M, String> {
    serde_json::from_str(&serde_json::to_string(&stunned()).unwrap()).map_err(|it| it.to_string())
}

#[test]
fn a_stack_inside_a_paused_inner_machine_loads_with_its_timers() {
    let bytes = postcard::to_allocvec(&stunned()).unwrap();
    for mut wolf in [load::<Wolf>().unwrap(), postcard::from_bytes(&bytes).unwrap()] {
        assert_eq!(wolf, stunned());
        for left in [50, 20, 70] {
            assert_eq!(wolf.next_wake(), Wake::After(ms(left)));
            wolf.update(ms(left));
        }
    }
}

#[test]
fn a_paused_inner_machine_loads_into_a_new_region_and_with_ticks() {
    fsm! {
        #[derive(Deserialize)]
        #[fsm(allow(all), tick = 1ms)]
        machine Newer {
            states {
                parallel Alive {
                    Mood { Calm },
                    Body {
                        Stunned,
                        initial Busy { Idle, Hunting { machine hunt: TickingHunt() } },
                    },
                },
            }
            events = Input;
            transitions {
                Body    + Stun        => push Stunned;
                Stunned + after(50ms) => pop;
            }
        }
    }
    fsm! {
        #[derive(Deserialize)]
        #[fsm(allow(all), tick = 1ms)]
        machine TickingHunt {
            states { Tracking, Resting }
            events = Input;
            transitions {
                Tracking + Go          => push Resting;
                Resting  + after(30ms) => pop;
                _        + Job(_)      => defer;
            }
        }
    }
    use NewerId::*;
    let mut wolf = load::<Newer>().unwrap();
    assert!(wolf.paused().eq([Busy, Hunting]));
    wolf.update(50);
    assert!(wolf.active().eq([Alive, Mood, Calm, Body, Busy, Hunting]));
    assert_eq!(wolf.next_tick(), Some(20));
}

#[test]
fn a_paused_state_that_lost_its_inner_machine_or_gained_a_timer_loads() {
    fsm! {
        #[derive(Deserialize)]
        #[fsm(allow(all))]
        machine Newer {
            states { Alive { Hunting, Stunned, Fed } }
            events = Input;
            transitions {
                Alive   + Stun        => push Stunned;
                Stunned + after(50ms) => pop;
                Hunting + after(8ms)  => Fed;
            }
        }
    }
    let mut wolf = load::<Newer>().unwrap();
    wolf.update(ms(57));
    assert_eq!(wolf.next_wake(), Wake::After(ms(1)));
    assert_eq!(wolf.update(ms(1)), Outcome::Transitioned);
}

#[test]
fn an_error_names_the_inner_machine_that_does_not_fit() {
    fsm! {
        #[derive(Debug, Deserialize)]
        #[fsm(allow(all), queue = 1)]
        machine ShortHunt {
            states { Tracking, Resting }
            events = Input;
            transitions {
                Tracking + Go     => push Resting;
                _        + Job(_) => defer;
            }
        }
    }
    fsm! {
        #[derive(Debug, Deserialize)]
        #[fsm(allow(all))]
        machine Newer {
            states { Alive { Hunting { machine hunt: ShortHunt() }, Stunned } }
            events = Input;
            transitions { Alive + Stun => push Stunned; }
        }
    }
    let error = load::<Newer>().unwrap_err();
    assert!(error.contains("more deferred events than the 1 that `ShortHunt` can hold"), "{error}");
}

#[test]
fn a_stack_whose_states_became_regions_or_moved_apart_is_refused() {
    fsm! {
        #[derive(Debug, Deserialize)]
        #[fsm(allow(all))]
        machine Regions {
            states { parallel Alive { Hunting, Stunned } }
            transitions {}
        }
    }
    fsm! {
        #[derive(Debug, Deserialize)]
        #[fsm(allow(all))]
        machine Apart {
            states { Alive { Idle, Stunned }, Away { Hunting } }
            events = Input;
            transitions {
                Alive   + Stun => push Stunned;
                Stunned + Wake => pop;
            }
        }
    }
    for error in [load::<Regions>().unwrap_err(), load::<Apart>().unwrap_err()] {
        assert!(error.contains("is paused"), "{error}");
    }
}

#[test]
fn a_stack_whose_top_is_no_longer_pushed_is_refused_even_if_its_bottom_now_is() {
    fsm! {
        #[derive(Debug, Deserialize)]
        #[fsm(allow(all))]
        machine Newer {
            states { Alive { Stunned, Hunting } }
            events = Input;
            transitions {
                Alive + Go   => push Hunting;
                Alive + Wake => pop;
            }
        }
    }
    let error = load::<Newer>().unwrap_err();
    assert!(error.contains("`Hunting` is paused, and no row pushes the state above it"), "{error}");
}

#[test]
fn a_paused_state_that_gained_an_inner_machine_needs_a_function_that_starts_it() {
    fsm! {
        #[derive(Debug, Deserialize)]
        #[fsm(allow(all))]
        machine Without {
            states { Alive { Hunting { machine chase: Hunt() }, Stunned } }
            events = Input;
            transitions { Alive + Stun => push Stunned; }
        }
    }
    fsm! {
        #[derive(Debug, Deserialize)]
        #[fsm(allow(all))]
        machine With {
            states {
                Alive {
                    Hunting {
                        #[serde(default = "Hunt::start")]
                        machine chase: Hunt(),
                    },
                    Stunned,
                },
            }
            events = Input;
            transitions {
                Alive   + Stun => push Stunned;
                Stunned + Wake => pop;
            }
        }
    }
    let error = load::<Without>().unwrap_err();
    assert!(error.contains("lacks the field `chase` of `Hunting`"), "{error}");
    let mut wolf = load::<With>().unwrap();
    wolf.handle(Input::Wake);
    assert_eq!(wolf.next_wake(), Wake::After(ms(100)));
}
