//! Errors, panics and dropped futures.

use std::future::pending;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::{Context, Waker};
use std::time::Duration;

use fsm_runtime::{Outcome, Wake, fsm};
use fsm_tests::{Log, Token, block_on};

const SECOND: Duration = Duration::from_secs(1);

/// Logs a step, and fails if it is one of those that are `broken`.
fn attempt(log: &Log, broken: &str, step: &'static str) -> io::Result<()> {
    log.push(step);
    if broken.split(' ').any(|name| name == step) { Err(io::Error::other(step)) } else { Ok(()) }
}

fsm! {
    #[fsm(allow(all))]
    #[derive(Debug)]
    machine Flaky(log: &Log, broken: &str) -> io::Result<()> {
        states {
            A {
                enter { attempt(log, broken, "start")?; }
                exit { attempt(log, broken, "exit") }
            },
            B { enter { raise!(Next); attempt(log, broken, "enter")?; log.push("entered"); } },
            C,
            D { update(_) { attempt(log, broken, "update")? } },
            E { enter { return Err(io::Error::other("always")); } },
        }
        events { Go, Next, Job(u8), Doom }
        transitions {
            A + Go     => B do { attempt(log, broken, "action")?; };
            A + Job(_) => defer;
            A + Doom   => E do { return Ok(()); };
            B + Next   => C;
            C + Job(number) if let () = attempt(log, broken, "guard")? do { log.push(number); };
            C + after(1s) => D do { attempt(log, broken, "timer")?; };
            D + after(1s) => A;
        }
    }
}

fn flaky() -> (Flaky, Log) {
    let log = Log::default();
    let flaky = Flaky::start(&log, "").unwrap();
    log.take();
    (flaky, log)
}

#[test]
fn a_start_that_fails_returns_no_machine() {
    assert_eq!(Flaky::start(&Log::default(), "start").unwrap_err().to_string(), "start");
}

#[test]
fn a_transition_completes_and_settles_and_then_returns_the_first_error() {
    let (mut flaky, log) = flaky();
    let error = flaky.handle(FlakyEvent::Go, &log, "exit action enter").unwrap_err();
    assert_eq!((error.to_string().as_str(), log.take().as_str()), ("exit", "exit, action, enter"));
    assert!(flaky.is_in(FlakyId::C));
}

#[test]
fn the_rest_of_dt_passes_after_an_error() {
    let (mut flaky, log) = flaky();
    flaky.handle(FlakyEvent::Go, &log, "").unwrap();
    let error = flaky.update(3 * SECOND / 2, &log, "timer update").unwrap_err();
    assert_eq!(error.to_string(), "timer");
    flaky.update(SECOND / 2, &log, "").unwrap();
    assert!(flaky.is_in(FlakyId::A));
}

#[test]
fn a_deferred_event_whose_guard_fails_is_dropped_and_the_next_is_offered() {
    let (mut flaky, log) = flaky();
    let events = [FlakyEvent::Job(1), FlakyEvent::Job(2), FlakyEvent::Go, FlakyEvent::Job(3)];
    assert_eq!(flaky.handle_all(events, &log, "guard").unwrap_err().to_string(), "guard");
    assert_eq!(log.take(), "exit, action, enter, entered, guard, guard, guard");
}

#[test]
fn return_ends_only_its_block() {
    let (mut flaky, log) = flaky();
    assert_eq!(flaky.handle(FlakyEvent::Doom, &log, "").unwrap_err().to_string(), "always");
    assert!(flaky.is_in(FlakyId::E));
}

#[test]
fn a_guard_s_error_cancels_the_picks_of_other_regions() {
    fsm! {
        #[fsm(allow(all))]
        machine Split -> Result<(), u8> {
            states { parallel Both { Left { L1, L2 }, Right { R1, R2 } } }
            events { Go(Result<bool, u8>) }
            transitions {
                L1 + Go(_)                   => L2;
                R1 + Go(verdict) if verdict? => R2;
            }
        }
    }
    let mut split = Split::start().unwrap();
    assert_eq!(split.handle(SplitEvent::Go(Err(7))), Err(7));
    assert!(split.is_in(SplitId::L1) && split.is_in(SplitId::R1));
}

fn panic_message(run: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(run)).expect_err("it did not panic");
    payload
        .downcast_ref::<&str>()
        .map(ToString::to_string)
        .or(payload.downcast_ref::<String>().cloned())
        .unwrap()
}

#[test]
fn after_a_panic_the_machine_is_legal_or_says_that_it_is_not() {
    fsm! {
        #[fsm(allow(all))]
        machine Risky(log: &Log) {
            states { Holding { token: Token = log.token("token") }, Free }
            events { Keep, Give }
            transitions {
                Holding           + Keep => Free do { panic!("in place") };
                Holding { token } + Give => Free do { panic!("{}", token.name) };
            }
        }
    }
    let log = &Log::default();
    let mut risky = Risky::start(log);
    assert_eq!(panic_message(|| _ = risky.handle(RiskyEvent::Keep, log)), "in place");
    assert!(risky.is_in(RiskyId::Holding));

    assert_eq!(panic_message(|| _ = risky.handle(RiskyEvent::Give, log)), "token");
    assert!(panic_message(|| _ = risky.handle(RiskyEvent::Keep, log)).contains("interrupted"));
    assert!(panic_message(|| _ = risky.is_in(RiskyId::Free)).contains("interrupted"));
    assert!(panic_message(|| risky.stop(log)).contains("interrupted"));
    assert_eq!(log.take(), "make token, drop token");
}

fsm! {
    #[fsm(allow(all))]
    async machine Worker(log: &Log) -> Result<(), &'static str> {
        states {
            Busy { First, Second { enter { async { log.push("second") }.await; } } },
            Paused,
            Stuck { enter { pending::<()>().await; } },
        }
        events { Pause, Hesitate, Stick }
        transitions {
            First  + after(1s) => Second;
            Busy   + Pause     => Paused;
            Paused + after(1s) => history(Busy) do { async { Err("late") }.await?; };
            Busy + Hesitate if pending::<bool>().await => Paused;
            Busy + Stick                               => Stuck;
        }
    }
}

#[test]
fn timers_history_and_errors_work_in_an_async_machine() {
    let log = &Log::default();
    block_on(async {
        let mut worker = Worker::start(log).await.unwrap();
        assert_eq!(worker.update(SECOND, log).await, Ok(Outcome::Transitioned));
        worker.handle(WorkerEvent::Pause, log).await.unwrap();
        assert_eq!(worker.update(SECOND, log).await, Err("late"));
    });
    assert_eq!(log.take(), "second, second");
}

#[test]
fn a_dropped_future_never_leaves_a_state_without_its_timers() {
    let log = &Log::default();
    let mut worker = block_on(Worker::start(log)).unwrap();
    let mut abandon = |event| {
        let poll = pin!(worker.handle(event, log)).poll(&mut Context::from_waker(Waker::noop()));
        assert!(poll.is_pending());
        catch_unwind(AssertUnwindSafe(|| worker.next_wake())).ok()
    };
    assert_eq!(abandon(WorkerEvent::Hesitate), Some(Wake::After(SECOND)));
    assert_eq!(abandon(WorkerEvent::Stick), None);
}

#[test]
fn a_step_that_does_not_end_panics_naming_the_states() {
    fsm! {
        #[fsm(allow(all))]
        machine Ring {
            states { Calm, Echo { Loud }, Tick, Tock }
            events { Shout, Spin }
            transitions {
                _    + Shout     => Echo do { raise!(Shout); };
                _    + Spin      => Tick;
                Tick + after(0s) => Tock;
                Tock + after(0s) => Tick;
            }
        }
    }
    assert!(
        panic_message(|| _ = Ring::start().handle(RingEvent::Shout))
            .contains("a chain of 10,000 events in one step, and is in Echo, Loud")
    );
    let mut ring = Ring::start();
    ring.handle(RingEvent::Spin);
    // Timers of no length do end: each fires once in an instant.
    assert_eq!(ring.update(Duration::ZERO), Outcome::Transitioned);
    assert!(ring.is_in(RingId::Tick));
}

#[test]
fn a_raise_that_does_not_fit_names_the_attribute() {
    fsm! {
        #[fsm(queue = 2)]
        machine Tight {
            states { Only }
            events { Burst(u8), Spark }
            transitions {
                Only + Burst(count) do {
                    for _ in 0..count {
                        raise!(Spark);
                    }
                };
                Only + Spark;
            }
        }
    }
    assert_eq!(Tight::start().handle(TightEvent::Burst(2)), Outcome::Handled);
    assert!(
        panic_message(|| _ = Tight::start().handle(TightEvent::Burst(3)))
            .contains("#[fsm(queue = N)]")
    );
}

#[test]
fn a_choice_whose_guard_has_failed_is_not_asked_again() {
    fn fail(calls: &mut u32) -> Result<bool, ()> {
        *calls += 1;
        Err(())
    }
    fsm! {
        #[fsm(allow(all))]
        machine Chooser(calls: &mut u32) -> Result<(), ()> {
            states { parallel Both { Left { A, B }, Right { X, Y } } }
            transitions {
                A if fail(calls)? => best { 1.0 => Left, 1.0 => Y };
                else              => B;
                X + error(_)      => Y;
            }
        }
    }
    let mut calls = 0;
    assert!(Chooser::start(&mut calls).is_ok_and(|chooser| chooser.is_in(ChooserId::Y)));
    assert_eq!(calls, 1);
}
