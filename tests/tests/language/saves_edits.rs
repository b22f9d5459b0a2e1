//! Saves that are loaded after their table was edited.

use std::time::Duration;

use fsm_runtime::{Machine, Wake};
use fsm_tests::Log;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// One version of a machine that logs.
macro_rules! version {
    ($name:ident($log:ident) $($body:tt)*) => {
        fsm_runtime::fsm! {
            #[derive(serde::Serialize, serde::Deserialize)]
            #[fsm(allow(all))]
            machine $name($log: &Log) { $($body)* }
        }
    };
}

fn try_load<New: DeserializeOwned>(old: &impl Serialize) -> Result<New, String> {
    serde_json::from_str(&serde_json::to_string(old).unwrap()).map_err(|error| error.to_string())
}

fn load<New: DeserializeOwned>(old: &impl Serialize) -> New {
    try_load(old).unwrap()
}

fn load_binary<New: DeserializeOwned>(old: &impl Serialize) -> New {
    postcard::from_bytes(&postcard::to_allocvec(old).unwrap()).unwrap()
}

fn names<Id: ToString>(states: impl Iterator<Item = Id>) -> String {
    states.map(|id| id.to_string()).collect::<Vec<_>>().join(" ")
}

const fn secs(count: u64) -> Duration {
    Duration::from_secs(count)
}

#[test]
fn a_moved_state_loads_under_its_new_parent_with_its_fields_and_timers() {
    version!(Old(log)
        states { Calm { Patrol { lap: u8 = 0 }, Idle }, Alert { Chase } }
        transitions { Patrol + every(3s) do { *lap += 1; log.push(lap); }; });
    version!(Moved(log)
        states { Calm { Idle }, Alert { nerves: u8 = 9, Chase, Patrol { lap: u8 = 0 } } }
        transitions { Patrol + every(3s) do { *lap += 1; log.push(format!("{lap} {nerves}")); }; });
    version!(Hoisted(_log) states { Chase, Patrol } transitions {});
    version!(InRegion(_log)
        states { parallel Both { Mood { Bored, Calm { Idle } }, Legs { Chase, Patrol } } }
        transitions {});

    let log = &Log::default();
    let mut old = Old::start(log);
    old.update(secs(5), log);
    let mut moved: Moved = load(&old);
    assert_eq!(names(moved.active()), "Alert Patrol");
    moved.update(secs(1), log);
    assert_eq!(log.take(), "1, 2 9");
    assert_eq!(names(load::<Hoisted>(&old).active()), "Patrol");
    assert_eq!(names(load::<InRegion>(&old).active()), "Both Mood Calm Idle Legs Patrol");
}

#[test]
fn a_remembered_state_that_moved_away_is_forgotten() {
    version!(Old(_log)
        states { Calm { Idle, Patrol }, Alert }
        events { Go }
        transitions { Idle + Go => Patrol; Patrol + Go => Alert; Alert + Go => history(Calm); });
    version!(New(_log)
        states { Calm { Idle }, Alert, Patrol }
        events { Go }
        transitions { Alert + Go => history(Calm); });

    let log = &Log::default();
    let mut old = Old::start(log);
    old.handle_all([OldEvent::Go; 2], log);
    let mut new: New = load(&old);
    new.handle(NewEvent::Go, log);
    assert_eq!(names(new.active()), "Calm Idle");
}

#[test]
fn a_renamed_state_keeps_its_fields_timers_and_stopwatch() {
    version!(Old(log)
        states { Outside { steps: u8 = 0, update(_) { *steps += 1; } exit { log.push(elapsed!().as_secs()); } Walk }, Home }
        transitions { Outside + after(5s) => Home; });
    macro_rules! renamed {
        ($name:ident $(#[$attribute:meta])?) => {
            version!($name(log)
                states {
                    $(#[$attribute])?
                    Out { steps: u8 = 0, exit { log.push(format!("{steps} in {:?}", elapsed!())); } Walk },
                    Home,
                }
                transitions { Out + after(5s) => Home; });
        };
    }
    renamed!(Aliased #[cfg_attr(test, serde(alias = "Outside"))]);
    renamed!(Renamed #[cfg_attr(test, serde(rename = "Outside"))]);
    renamed!(OneWay #[serde(rename(deserialize = "Outside"))]);
    renamed!(Forgotten);

    let log = &Log::default();
    let mut old = Old::start(log);
    old.update(secs(4), log);
    load::<Aliased>(&old).update(secs(1), log);
    load::<Renamed>(&old).update(secs(1), log);
    load::<OneWay>(&old).update(secs(1), log);
    assert_eq!(log.take(), "1 in 5s, 1 in 5s, 1 in 5s");
    let message = try_load::<Forgotten>(&old).err().unwrap();
    assert!(message.contains(r#"give it `#[serde(alias = "Outside")]`"#), "{message}");
}

#[test]
fn states_may_swap_their_saved_names() {
    version!(Swapped(log)
        states {
            #[serde(rename = "B")] A { n: u8 = 1, exit { log.push(format!("{n} {:?}", elapsed!())); } },
            #[serde(rename = "A")] B { n: u8 = 2, exit { log.push(format!("{n} {:?}", elapsed!())); } },
        }
        transitions { A + after(2s) => B; B + after(2s) => A; });

    let log = &Log::default();
    let mut machine = Swapped::start(log);
    for name in ["B", "B", "A", "A"] {
        assert_eq!(serde_json::to_value(&machine).unwrap()["active"][0], name);
        machine = load(&machine);
        machine.update(secs(1), log);
    }
    assert_eq!(log.take(), "1 2s, 2 2s");
}

#[test]
fn equal_timers_are_told_apart_by_the_rest_of_their_rows() {
    version!(Old(log) states { Play } transitions { Play + after(5s) do { log.push("gold"); }; });
    version!(Added(log) states { Play } transitions {
        Play + after(5s) do { log.push("hint"); };
        Play + after( 5s ) do { log.push("gold",) };
    });
    version!(Guarded(log) states { Play } transitions {
        Play + after(5s) do { log.push("hint"); };
        Play + after(5s) if elapsed!() > 1s do { log.push("gold"); };
    });
    version!(Edited(log) states { Play } transitions { Play + after(5s) do { log.push("more gold"); }; });
    version!(Longer(log) states { Play } transitions { Play + after(7s) do { log.push("gold"); }; });
    version!(Hint(log) states { Play } transitions { Play + after(5s) do { log.push("hint"); }; });

    let log = &Log::default();
    let mut old = Old::start(log);
    old.update(secs(3), log);
    assert_eq!(load::<Edited>(&old).next_wake(), Wake::After(secs(2)));
    let mut longer: Longer = load(&old);
    longer.update(Duration::ZERO, log);
    assert_eq!(longer.next_wake(), Wake::After(secs(7)));

    // The gold is now 2 s away and the hint 5 s. Each keeps its own when the other goes.
    let mut added: Added = load_binary(&old);
    added.update(Duration::ZERO, log);
    assert_eq!(load::<Old>(&added).next_wake(), Wake::After(secs(2)));
    assert_eq!(load::<Hint>(&added).next_wake(), Wake::After(secs(5)));

    old.update(secs(3), log);
    assert_eq!(log.take(), "gold");
    load::<Added>(&old).update(secs(9), log);
    load::<Guarded>(&old).update(secs(9), log);
    load::<Edited>(&old).update(secs(9), log);
    load::<Longer>(&old).update(secs(9), log);
    assert_eq!(log.take(), "hint, hint");
}

#[test]
fn a_named_timer_outlives_any_edit_of_its_row() {
    version!(Unnamed(_log) states { Up { Open, Busy }, Down } transitions { Open + after(90s) => Down; });
    version!(Named(_log) states { Up { Open, Busy }, Down } transitions {
        #[fsm(timer = hold)] Open + after(90s) => Down;
    });
    version!(Edited(log) states { Up { Open, Busy }, Down } transitions {
        Open + after(90s) do { log.push("other"); };
        #[fsm(timer = hold)] Up + after(3min) do { log.push("late"); };
    });
    version!(Split(_log) states { Up { Open, Busy }, Down } transitions {
        #[fsm(timer = hold)] Busy | Open + after(1s) => Down;
    });
    version!(Another(_log) states { Up { Open, Busy }, Down } transitions {
        #[fsm(timer = idle)] Open + after(90s) => Busy;
    });

    let log = &Log::default();
    let mut unnamed = Unnamed::start(log);
    unnamed.update(secs(30), log);
    let named: Named = load_binary(&unnamed);
    assert_eq!(named.time_left(NamedTimer::Hold), Some(secs(60)));
    let edited: Edited = load(&named);
    assert_eq!(edited.timers().collect::<Vec<_>>(), [(1, secs(60))]);
    assert_eq!(load::<Split>(&edited).time_left(SplitTimer::Hold), Some(secs(60)));
    assert_eq!(load::<Unnamed>(&named).next_wake(), Wake::After(secs(60)));
    let mut another: Another = load(&named);
    another.update(Duration::ZERO, log);
    assert_eq!(another.time_left(AnotherTimer::Idle), Some(secs(90)));
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Parcel(u8);

macro_rules! account {
    ($name:ident $($row:tt)*) => {
        version!($name(log)
            states { Busy, Ready }
            events { Withdraw(i32), Ship(Parcel), Deposit(i32), Note { text: String }, Ping, Wake }
            transitions {
                $($row)*
                Busy + Wake => Ready;
                Ready + Deposit(sum) do { log.push(sum); };
                Ready + Withdraw(sum) do { log.push(-sum); };
                Ready + Note { text } do { log.push(text); };
                Ready + Ping do { log.push("ping"); };
            });
    };
}

account!(DefersMost Busy + Deposit(_) | Note { .. } | Ping => defer;);
account!(DefersAll Busy + Withdraw(_) | Ship(_) | Deposit(_) | Note { .. } | Ping => defer;);
account!(DefersOthers Busy + Withdraw(_) => defer;);
account!(DefersNone);

#[test]
fn deferred_events_do_not_depend_on_which_rows_defer() {
    use DefersMostEvent::{Deposit, Note, Ping};
    let log = &Log::default();
    let mut old = DefersMost::start(log);
    old.handle_all([Deposit(100), Note { text: "rent".into() }, Ping], log);

    for mut new in [load::<DefersAll>(&old), load_binary(&old)] {
        new.handle(DefersAllEvent::Wake, log);
        assert_eq!(log.take(), "100, rent, ping");
    }
    for mut new in [load::<DefersOthers>(&old), load_binary(&old)] {
        new.handle(DefersOthersEvent::Wake, log);
        assert_eq!(log.take(), "100, rent, ping");
    }
}

#[test]
fn a_machine_without_data_keeps_its_traits_and_a_plain_event() {
    account!(DefersPing Busy + Ping => defer;);
    let log = &Log::default();
    let mut old = DefersMost::start(log);
    old.handle(DefersMostEvent::Deposit(5), log);
    let mut new: DefersPing = load(&old);
    assert_eq!(new.clone(), new);
    new.handle(DefersPingEvent::Wake, log);
    assert_eq!(log.take(), "5");
}

#[test]
fn an_event_that_the_machine_cannot_hold_is_refused_and_not_dropped() {
    let log = &Log::default();
    let mut old = DefersAll::start(log);
    old.handle(DefersAllEvent::Ship(Parcel(1)), log);
    assert!(try_load::<DefersMost>(&old).err().unwrap().contains("a deferred `Ship`"));
    assert!(try_load::<DefersNone>(&old).err().unwrap().contains("has no queue"));
    assert!(postcard::from_bytes::<DefersMost>(&postcard::to_allocvec(&old).unwrap()).is_err());
}

#[test]
fn paused_states_follow_edits_too() {
    version!(Old(_log)
        states { Chase { target: u8 = 0 }, Stunned }
        events { See(u8), Stun }
        transitions { Chase + See(who) do { *target = who; }; _ + Stun => push Stunned; Stunned + after(1s) => pop; });
    version!(Wrapped(log)
        states { Stunned, Normal { Idle, Chase { target: u8 = 0, resume { log.push(target); } Far, Near } } }
        events { Stun }
        transitions { _ + Stun => push Stunned; Stunned + after(1s) => pop; });
    version!(NeverPushes(_log) states { Chase, Stunned } transitions {});

    let log = &Log::default();
    let mut old = Old::start(log);
    old.handle_all([OldEvent::See(42), OldEvent::Stun], log);
    let mut new: Wrapped = load(&old);
    assert_eq!(names(new.paused()), "Normal Chase Far");
    new.update(secs(1), log);
    assert_eq!((names(new.active()), log.take()), ("Normal Chase Far".into(), "42".into()));
    assert!(try_load::<NeverPushes>(&old).err().unwrap().contains("`Chase` is paused"));
}
