//! The format of saves, and what happens to those that do not fit.

use std::time::Duration;

use fsm_runtime::{Machine, Wake, fsm};
use fsm_tests::Log;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The same machine in each format. They must load in every later release.
const FORMAT_1: &str = include_str!("../../fixtures/courier-format-1.json");
const FORMAT_2: &str = include_str!("../../fixtures/courier-format-2.json");

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(allow(unreachable_state))]
    machine Courier(log: &Log) {
        states {
            trips: u32 = 0,
            Working {
                Loading,
                Driving { miles: u32 = 3, enter { log.push("drive"); } },
            },
            parallel Resting {
                enter { log.push("rest"); }
                exit { log.push(format!("rested {:?}", elapsed!())); }
                Body { Napping, Stretching },
                Mind { Dreaming { of: String = "parcels".into() } },
            },
        }
        events { Go, Rest, Order(u32) }
        transitions {
            Loading + Go            => Driving do { *trips += 1; };
            Working + Rest          => Resting;
            Working + Order(number) do { log.push(number); };
            Resting + Order(_)      => defer;
            Resting + after(1s)     do { log.push("yawn"); };
            Napping + after(2s)     do { log.push("alarm"); };
            Napping + after(2s)     => history(Working);
        }
    }
}

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// The machine of the fixture: 1.5 s into a nap, with two orders waiting.
fn napping(log: &Log) -> Courier {
    use CourierEvent::{Go, Order, Rest};
    let mut courier = Courier::start(log);
    courier.handle_all([Go, Rest, Order(7), Order(8)], log);
    courier.update(millis(1500), log);
    log.take();
    courier
}

fn fixture() -> Value {
    serde_json::from_str(FORMAT_2).unwrap()
}

fn refusal<M: DeserializeOwned>(save: Value) -> String {
    serde_json::from_value::<M>(save).err().expect("it loaded").to_string()
}

fn names(machine: &impl Machine) -> String {
    machine.active().map(|id| id.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_format_is_as_documented() {
    assert_eq!(serde_json::to_value(napping(&Log::default())).unwrap(), fixture());
}

#[test]
fn a_save_of_any_format_goes_on_where_it_stopped() {
    let log = Log::default();
    for save in [FORMAT_1, FORMAT_2] {
        let mut courier: Courier = serde_json::from_str(save).unwrap();
        assert_eq!(courier, napping(&log));
        courier.update(millis(499), &log);
        assert_eq!(log.take(), "");
        courier.update(millis(1), &log);
        assert_eq!(log.take(), "alarm, rested 2s, drive, 7, 8");
    }
}

#[test]
fn a_format_without_names_works_too() {
    let courier = napping(&Log::default());
    let bytes = postcard::to_allocvec(&courier).unwrap();
    assert_eq!(postcard::from_bytes::<Courier>(&bytes).unwrap(), courier);
}

fsm! {
    /// `Courier` a release later: reordered, and with more of everything.
    #[derive(Serialize, Deserialize)]
    #[fsm(allow(all))]
    machine Veteran(log: &Log) {
        states {
            #[serde(default)]
            rank: u8 = 1,
            trips: u32 = 0,
            Lost,
            OffDuty {
                parallel Resting {
                    Phone { Off, initial Muted },
                    Mind {
                        Blank,
                        #[serde(alias = "Dreaming")]
                        Musing { of: String = String::new() },
                    },
                    Body { Stretching, Napping { Dozing, Snoring } },
                },
            },
            Working { Outside { Parking, Driving }, Loading },
        }
        events { Order(u32), Wake }
        transitions {
            Dozing  + after(log_length(log)) => Snoring;
            Napping + after(2s)              => deep_history(Working);
            Resting + after(1s)              do { log.push("yawn"); };
            Resting + Order(_)               => defer;
            Working + Order(number)          do { log.push(number); };
        }
    }
}

fn log_length(log: &Log) -> Duration {
    log.push("roll");
    millis(100)
}

#[test]
fn a_save_loads_after_states_and_rows_were_added_and_reordered() {
    let log = Log::default();
    let mut veteran: Veteran = serde_json::from_str(FORMAT_1).unwrap();
    assert_eq!(names(&veteran), "OffDuty Resting Phone Muted Mind Musing Body Napping Dozing");
    assert_eq!((veteran.trips, veteran.rank), (1, 1));

    assert_eq!(veteran.next_wake(), Wake::After(Duration::ZERO));
    veteran.update(millis(100), &log);
    assert!(veteran.is_in(VeteranId::Snoring));
    veteran.update(millis(400), &log);
    assert_eq!(names(&veteran), "Working Outside Driving");
    assert_eq!(log.take(), "roll, 7, 8");
}

#[test]
fn a_timer_that_is_yet_to_start_stays_so_through_another_save() {
    let veteran: Veteran = serde_json::from_str(FORMAT_1).unwrap();
    let mut again: Veteran =
        serde_json::from_value(serde_json::to_value(&veteran).unwrap()).unwrap();
    let log = Log::default();
    again.handle(VeteranEvent::Wake, &log);
    assert_eq!((log.take().as_str(), again.next_wake()), ("roll", Wake::After(millis(100))));
}

#[test]
fn a_save_that_does_not_fit_names_the_cause() {
    for (key, value, cause) in [
        ("format", json!(3), "saved in format 3"),
        ("leaves", json!(["Dozing", "Dreaming"]), "there is no state `Dozing`"),
        ("active", json!(["Resting", "Body", "Napping"]), "the leaf `Dreaming` is not among"),
        ("leaves", json!(["Napping"]), "`Dreaming` is active without a child"),
        ("fields", json!({ "Dreams": { "of": "rain" } }), "there is no state `Dreams`"),
        ("fields", json!({ "Dreaming": { "of": 1 } }), "expected a string"),
        ("history", json!({ "Working": "Flying" }), "there is no state `Flying`"),
        ("deferred", json!(["Sleep"]), "unknown variant `Sleep`"),
        ("timers", json!({ "Napping + after(2s)": -1 }), "invalid value"),
        ("timers", json!({ "Dozing + after(2s)": 1 }), "there is no state `Dozing`"),
        ("spent", json!(["Napping"]), "not a source and a trigger"),
        ("paused", json!([["Loading"]]), "`Working` is paused, and no row pushes"),
        ("paused", json!([["Napping"]]), "`Napping` is paused, and is also active"),
        ("paused", json!([["Body"]]), "`Body` is paused, and is also active"),
        ("paused", json!([["Loading", "Stretching"]]), "were paused as one state"),
        ("stopped", json!(true), "it is stopped, and yet has states"),
        ("extra", json!(0), "unknown field `extra`"),
    ] {
        let mut save = fixture();
        save[key] = value;
        let message = refusal::<Courier>(save);
        assert!(message.contains(cause), "{message}");
    }

    for key in fixture().as_object().unwrap().keys() {
        let mut save = fixture();
        save.as_object_mut().unwrap().remove(key);
        assert_eq!(refusal::<Courier>(save), format!("missing field `{key}`"));
    }

    for (states, cause) in [
        (json!([]), "no state is active"),
        (json!(["Napping", "Stretching"]), "`Napping` and `Stretching` cannot both be active"),
        (json!(["Loading", "Napping"]), "`Working` and `Resting` cannot both be active"),
    ] {
        let mut save = fixture();
        (save["active"], save["leaves"]) = (states.clone(), states);
        let message = refusal::<Courier>(save);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn damage_to_any_byte_gives_an_error_or_a_machine_that_runs() {
    let log = Log::default();
    let json = serde_json::to_vec(&napping(&log)).unwrap();
    let binary = postcard::to_allocvec(&napping(&log)).unwrap();
    type Load = fn(&[u8]) -> Option<Courier>;
    let formats: [(_, Load); 2] = [
        (json, |bytes| serde_json::from_slice(bytes).ok()),
        (binary, |bytes| postcard::from_bytes(bytes).ok()),
    ];
    for (bytes, load) in formats {
        for at in 0..bytes.len() {
            assert!(load(&bytes[..at]).is_none());
            for bit in 0..8 {
                let mut damaged = bytes.clone();
                damaged[at] ^= 1 << bit;
                if let Some(mut courier) = load(&damaged) {
                    assert_eq!(names(&courier), "Resting Body Napping Mind Dreaming");
                    courier.update(Duration::from_secs(10), &log);
                }
            }
        }
    }
}

fsm! {
    #[derive(Debug, PartialEq)]
    #[cfg_attr(test, derive(Serialize, Deserialize))]
    #[fsm(queue = 1)]
    machine Mailbox<T, U: Default> {
        states {
            Closed {
                #[serde(skip)]
                cache: U = U::default(),
            },
            Open { letter: T },
        }
        events<'a> { Post(T), Peek(&'a str), Unlock(T) }
        transitions {
            Closed + Post(_)        => defer;
            Closed + Unlock(letter) => Open { letter };
            Open   + Post(letter)   => Open { letter };
            _      + Peek(_);
        }
    }
}

#[test]
fn a_generic_machine_saves_without_needless_bounds() {
    #[derive(Debug, Default, PartialEq)]
    struct Unsaved;

    let mut mailbox = Mailbox::<u8, Unsaved>::start();
    mailbox.handle(MailboxEvent::Post(4));
    let mut save = serde_json::to_value(&mailbox).unwrap();
    assert_eq!(serde_json::from_value::<Mailbox<u8, Unsaved>>(save.clone()).unwrap(), mailbox);

    save["deferred"] = json!([{ "Post": 1 }, { "Post": 2 }]);
    assert!(refusal::<Mailbox<u8, Unsaved>>(save).contains("more deferred events than the 1"));
}
