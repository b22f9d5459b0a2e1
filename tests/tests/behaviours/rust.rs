//! Being good Rust. `tests/strict` holds generated code to the strictest lints and surroundings.

use std::fmt::Write;
use std::time::Duration;

use fsm_runtime::{Outcome, Wake, fsm};
use fsm_tests::Log;

fsm! {
    #[fsm(allow(all))]
    machine Link(log: &Log) -> Result<(), &'static str> {
        states {
            Idle { tries: u32 = 0, exit { log.push("exit Idle"); } },
            Online {
                enter { log.push("enter Online"); }
                Greeting,
                Talking { topic: u8 = 0, enter { log.push(format!("enter Talking {topic}")); } },
            },
        }
        events { Connect(Result<(), &'static str>), Force }
        transitions {
            Idle    + Connect(opened) if let () = opened? => Online;
            Idle    + Force                               => Online do { Err("action")?; };
            Talking + after(1s)                           => Idle;
        }
    }
}

#[test]
fn start_in_begins_in_any_state() {
    let log = &Log::default();
    let link =
        Link::start_in(LinkState::Online { child: LinkOnlineState::Talking { topic: 3 } }, log)
            .unwrap();
    assert_eq!(log.take(), "enter Online, enter Talking 3");
    assert_eq!(link.next_wake(), Wake::After(Duration::from_secs(1)));
}

#[test]
fn a_guard_s_error_leaves_the_state_as_it_was() {
    let log = &Log::default();
    let mut link = Link::start_in(LinkState::Idle { tries: 2 }, log).unwrap();
    assert_eq!(link.handle(LinkEvent::Connect(Err("refused")), log), Err("refused"));
    assert!(matches!(link.state(), LinkState::Idle { tries: 2 }));
    assert_eq!(log.take(), "");
}

#[test]
fn an_action_s_error_runs_no_exit_twice() {
    let log = &Log::default();
    let mut link = Link::start(log).unwrap();
    assert_eq!(link.handle(LinkEvent::Force, log), Err("action"));
    link.stop(log).unwrap();
    assert_eq!(log.take(), "exit Idle, enter Online");
}

#[test]
fn events_borrow_from_a_reused_buffer_in_a_generic_machine() {
    fsm! {
        machine Echo<W: Write>(out: &mut W) {
            states { Listening }
            events<'a> { Line(&'a str) }
            transitions { Listening + Line(line) do { out.write_str(line).unwrap(); }; }
        }
    }
    let (mut out, mut buffer) = (String::new(), String::new());
    let mut echo = Echo::start(&mut out);
    for word in ["one ", "two"] {
        buffer.replace_range(.., word);
        echo.handle(EchoEvent::Line(&buffer), &mut out);
    }
    assert_eq!(out, "one two");
}

/// Implements nothing.
struct Bare(Vec<u8>);

fsm! {
    #[fsm(allow(all))]
    machine Relay {
        states { Empty, Holding { parcel: Bare }, Sent { parcel: Bare } }
        events { Take(Bare), Send }
        transitions {
            Empty              + Take(parcel) => Holding { parcel };
            Holding { parcel } + Send         => Sent { parcel };
        }
    }
}

#[test]
fn fields_and_payloads_need_no_traits() {
    assert_eq!(Relay::start().handle(RelayEvent::Take(Bare(Vec::new()))), Outcome::Transitioned);
}

#[test]
fn a_vec_moves_from_event_to_state_to_state_without_a_copy() {
    let bytes = vec![1, 2, 3];
    let address = bytes.as_ptr();
    let mut relay = Relay::start();
    relay.handle_all([RelayEvent::Take(Bare(bytes)), RelayEvent::Send]);
    assert!(matches!(relay.state(), RelayState::Sent { parcel } if parcel.0.as_ptr() == address));
}

#[test]
fn rows_match_on_payloads() {
    fsm! {
        machine Picky {
            states { Waiting }
            events { Key(char), Hit { damage: u32 }, Level(u8) }
            transitions { Waiting + Key('q') | Hit { damage: 0 } | Level(1..=9); }
        }
    }
    use PickyEvent::{Hit, Key, Level};
    assert_eq!(Picky::start().handle_all([Key('q'), Hit { damage: 0 }, Level(9)]), 0);
    assert_eq!(Picky::start().handle_all([Key('r'), Hit { damage: 1 }, Level(10)]), 3);
}

#[test]
fn an_action_hands_a_result_to_the_caller() {
    fsm! {
        machine Doubler(answer: &mut Option<u32>) {
            states { Ready }
            events { Ask(u32) }
            transitions { Ready + Ask(number) do { *answer = Some(2 * number); }; }
        }
    }
    let mut answer = None;
    Doubler::start(&mut answer).handle(DoublerEvent::Ask(21), &mut answer);
    assert_eq!(answer, Some(42));
}

#[test]
fn an_async_machine_runs_under_tokio_spawn() {
    use tokio::task::yield_now;

    fsm! {
        #[fsm(allow(all))]
        async machine Fetch(steps: &mut u32) {
            states {
                Idle { exit { yield_now().await; *steps += 1; } },
                Done { body: String, enter { yield_now().await; *steps += 1; } },
            }
            events { Get(String) }
            transitions {
                Idle + Get(url) if async { !url.is_empty() }.await
                    => Done { body: async { url }.await } do { yield_now().await; *steps += 1; };
            }
        }
    }
    let task = async {
        let mut steps = 0;
        let mut fetch = Fetch::start(&mut steps).await;
        fetch.handle(FetchEvent::Get("/".into()), &mut steps).await;
        (steps, fetch.is_in(FetchId::Done))
    };
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    assert_eq!(runtime.block_on(runtime.spawn(task)).unwrap(), (3, true));
}

#[test]
fn two_machines_with_the_same_state_names_share_a_function() {
    fsm! {
        machine Lamp {
            states { Off, On }
            events { Flip }
            transitions {
                Off + Flip => On;
                On  + Flip => Off;
            }
        }
    }
    fsm! {
        machine Fan {
            states { On, Off }
            events { Flip }
            transitions {
                Off + Flip => On;
                On  + Flip => Off;
            }
        }
    }
    assert!(Lamp::start().is_in(LampId::Off) && Fan::start().is_in(FanId::On));
}

#[test]
fn states_and_parameters_may_have_well_known_names() {
    fsm! {
        machine Odd(event: &mut u32, state: u32, step: u32, dt: u32) {
            states {
                clocks: u32 = state,
                None,
                Ok { child: u8 = 0, Error, State, Default, Err, Some, ALL },
            }
            events { Next }
            transitions {
                None + Next       => Ok do { *event += state + step + dt + *clocks; raise!(Next); };
                Error + Next      => State;
                State + after(1s) => Default;
                Default + Next    => Err;
                Err + Next        => Some;
                Some + Next       => ALL;
                ALL + Next        => None;
            }
        }
    }
    let mut total = 0;
    let mut odd = Odd::start(&mut total, 1000, 0, 0);
    odd.handle(OddEvent::Next, &mut total, 1, 20, 300);
    odd.update(Duration::from_secs(1), &mut total, 0, 0, 0);
    assert_eq!((total, odd.is_in(OddId::Default)), (1321, true));
    assert_eq!("None".parse(), Ok(OddId::None));
}
