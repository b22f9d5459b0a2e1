//! The order of effects.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use fsm_tests::Log;

fsm! {
    #[fsm(allow(all))]
    machine Walk(log: &Log) {
        states {
            A,
            B,
            C,
            Parent { First, Second },
            Bounce { enter { raise!(Back); } },
            Outer { enter { raise!(Back); } Inner },
        }
        events { Go, Hit, Rehit, Nest, Next, Reset, Jump, Dive, Back, Try }
        transitions {
            A              + Go           => B do { log.push("x"); };
            A              + Hit          do { log.push("hit"); };
            A              + Rehit        => A;
            A              + after(2s)    do { log.push("timer"); };
            A              + Nest         => Second;
            Parent         + Reset        => Parent;
            A              + Jump         => Bounce;
            A              + Dive         => Outer;
            Bounce | Outer + Back         => A;
            A              + Try if false => B;
            A              + _            => C;
        }
        observe {
            enter(id) { log.push(format!("enter {id}")); }
            exit(id) { log.push(format!("exit {id}")); }
        }
    }
}

/// The effects of the last event.
fn trace(events: &[WalkEvent]) -> String {
    let log = Log::default();
    let mut walk = Walk::start(&log);
    for &event in events {
        log.take();
        walk.handle(event, &log);
    }
    log.take()
}

#[test]
fn a_row_runs_exit_then_action_then_entry() {
    assert_eq!(trace(&[WalkEvent::Go]), "exit A, x, enter B");
}

#[test]
fn an_observer_is_given_source_then_target() {
    fsm! {
        machine Watched(seen: &mut Vec<(WatchedId, WatchedId)>) {
            states { A, B }
            events { Go }
            transitions {
                A + Go => B;
                B + Go => A;
            }
            observe { transition(source, target) { seen.push((source, target)); } }
        }
    }
    let mut seen = Vec::new();
    Watched::start(&mut seen).handle(WatchedEvent::Go, &mut seen);
    assert_eq!(seen, [(WatchedId::A, WatchedId::B)]);
}

#[test]
fn a_parent_s_row_to_itself_restarts_it() {
    assert_eq!(
        trace(&[WalkEvent::Nest, WalkEvent::Reset]),
        "exit Second, exit Parent, enter Parent, enter First"
    );
}

#[test]
fn only_a_row_with_a_target_runs_hooks_and_restarts_timers() {
    for (event, effects, a_second_later) in
        [(WalkEvent::Hit, "hit", "timer"), (WalkEvent::Rehit, "exit A, enter A", "")]
    {
        let log = Log::default();
        let mut walk = Walk::start(&log);
        walk.update(Duration::from_secs(1), &log);
        log.take();
        walk.handle(event, &log);
        assert_eq!(log.take(), effects);
        walk.update(Duration::from_secs(1), &log);
        assert_eq!(log.take(), a_second_later);
    }
}

#[test]
fn a_row_without_a_target_blocks_a_wildcard_also_beside_a_region() {
    fsm! {
        #[fsm(allow(all))]
        machine Hero {
            states {
                parallel Ground { Arms { Attacking, Lowered }, Legs { Standing } },
                Air,
            }
            events { Jump, Lower }
            transitions {
                _         + Jump  => Air;
                Attacking + Jump;
                Attacking + Lower => Lowered;
            }
        }
    }
    let mut hero = Hero::start();
    assert_eq!(hero.handle(HeroEvent::Jump), Outcome::Handled);
    assert!(hero.is_in(HeroId::Attacking));
    hero.handle_all([HeroEvent::Lower, HeroEvent::Jump]);
    assert!(hero.is_in(HeroId::Air));
}

#[test]
fn an_entry_that_raises_its_own_way_back_is_exited_once() {
    assert_eq!(trace(&[WalkEvent::Jump]), "exit A, enter Bounce, exit Bounce, enter A");
}

#[test]
fn a_raised_event_waits_for_all_entries() {
    assert_eq!(
        trace(&[WalkEvent::Dive]),
        "exit A, enter Outer, enter Inner, exit Inner, exit Outer, enter A"
    );
}

#[test]
fn a_failed_guard_passes_to_the_next_row() {
    assert_eq!(trace(&[WalkEvent::Try]), "exit A, enter C");
}
