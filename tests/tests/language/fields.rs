//! When fields are made, lent, moved and dropped.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use fsm_tests::{Log, Token};

fsm! {
    machine Loader(log: &Log) {
        states {
            pub loads: u32 = 0,
            Session {
                key: Token = log.token("key"),
                enter { log.push("enter Session"); }
                Loading {
                    bytes: Token = log.token("bytes"),
                    spare: Token = log.token("spare"),
                    enter { log.push(format!("enter Loading with {}", key.name)); }
                    exit { log.push(format!("exit Loading with {}", bytes.name)); }
                },
                Ready {
                    bytes: Token,
                    enter { log.push("enter Ready"); }
                },
            },
            Closed { key: Token },
        }
        events { Loaded, Retry, Close, Reset }
        transitions {
            Loading { bytes } + Loaded => Ready { bytes } do { *loads += 1; log.push(bytes.name); };
            Loading           + Retry  => Loading do { log.push("retry"); };
            Session { key }   + Close  => Closed { key };
            _                 + Reset  => Session;
        }
    }
}

fn loader() -> (Loader, Log) {
    let log = Log::default();
    let loader = Loader::start(&log);
    log.take();
    (loader, log)
}

#[test]
fn a_default_is_made_as_its_state_is_entered() {
    let log = Log::default();
    let _loader = Loader::start(&log);
    assert_eq!(
        log.take(),
        "make key, enter Session, make bytes, make spare, enter Loading with key"
    );
}

#[test]
fn a_named_field_moves_and_the_others_drop_after_the_action() {
    let (mut loader, log) = loader();
    loader.handle(LoaderEvent::Loaded, &log);
    assert_eq!(log.take(), "exit Loading with bytes, bytes, drop spare, enter Ready");
    assert_eq!(loader.loads, 1);
    assert!(matches!(
        loader.state(),
        LoaderState::Session { child: LoaderSessionState::Ready { bytes }, .. } if bytes.name == "bytes"
    ));
}

#[test]
fn old_fields_are_dropped_before_new_ones_are_made() {
    let (mut loader, log) = loader();
    loader.handle(LoaderEvent::Retry, &log);
    assert_eq!(
        log.take(),
        "exit Loading with bytes, retry, drop spare, drop bytes, make bytes, make spare, enter Loading with key"
    );
}

#[test]
fn a_parent_s_field_moves_while_its_children_drop() {
    let (mut loader, log) = loader();
    loader.handle(LoaderEvent::Close, &log);
    assert_eq!(log.take(), "exit Loading with bytes, drop bytes, drop spare");
    loader.handle(LoaderEvent::Reset, &log);
    assert!(log.take().starts_with("drop key, make key"));
}

fsm! {
    machine Patrol(seen: &mut Vec<String>, pace: u32) {
        states {
            Route {
                stops: Vec<String> = vec!["gate".into()],
                visits: u32 = pace,
                Waiting { update(dt) { seen.push(format!("{visits} {dt:?}")); } },
                Walking { to: String },
            },
        }
        events { Peek, Go, Named(String), Faster(u32) }
        transitions {
            Waiting + Peek if let Some(stop) = stops.first()
                do { *visits += 1; seen.push(stop.clone()); };
            Waiting + Go if let Some(stop) = stops.first() => Walking { to: stop.clone() };
            Walking + Named(to)                            => Walking { to };
            Route   + Faster(pace) if pace > *visits       do { *visits = pace; };
        }
    }
}

#[test]
fn a_block_borrows_only_the_fields_that_it_names() {
    let mut seen = Vec::new();
    let mut patrol = Patrol::start(&mut seen, 7);
    assert_eq!(patrol.handle(PatrolEvent::Peek, &mut seen, 0), Outcome::Handled);
    patrol.update(Duration::from_secs(1), &mut seen, 0);
    assert_eq!(seen, ["gate", "8 1s"]);
}

#[test]
fn a_binding_hides_a_field_or_a_parameter() {
    let seen = &mut Vec::new();
    let mut patrol = Patrol::start(seen, 1);
    patrol.handle_all(
        [PatrolEvent::Go, PatrolEvent::Named("well".into()), PatrolEvent::Faster(5)],
        seen,
        0,
    );
    let PatrolState::Route { visits, child: PatrolRouteState::Walking { to }, .. } = patrol.state()
    else {
        panic!("not walking");
    };
    assert_eq!((*visits, to.as_str()), (5, "well"));
}
