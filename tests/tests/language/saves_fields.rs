//! Fields in saves: their defaults, and serde's attributes.

use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::time::Duration;

use fsm_runtime::fsm;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

fsm! {
    #[derive(Serialize)]
    machine Bare {
        states { base: u8 = 10, accept Only }
        transitions {}
    }
}

fn load_bare<M: DeserializeOwned>() -> Result<M, serde_json::Error> {
    serde_json::from_value(serde_json::to_value(Bare::start()).unwrap())
}

/// The machine's JSON, which must load as the same machine.
#[track_caller]
fn round_trip<M: Serialize + DeserializeOwned + PartialEq + Debug>(machine: &M) -> Value {
    let save = serde_json::to_value(machine).unwrap();
    assert_eq!(serde_json::from_value::<M>(save.clone()).unwrap(), *machine);
    save
}

fn seven() -> u8 {
    7
}

#[test]
fn an_added_field_takes_the_first_default_that_it_can() {
    fsm! {
        #[derive(Deserialize)]
        machine Grown(seed: u8) {
            states {
                base: u8 = 0,
                #[serde(default = "seven")]
                by_function: u8 = 1,
                #[serde(default)]
                by_table: u8 = 100,
                #[serde(default)]
                by_type: u8 = seed,
                pet: Option<u8> = Some(1),
                #[serde(skip)]
                never_saved: Vec<u8> = vec![3],
                patience: Duration = 2s,
                accept Only {
                    double: u8 = 2 * base,
                    seed: u8 = 5,
                    label: String = format!("{double} {seed}"),
                },
            }
            transitions {}
        }
    }
    let new: Grown = load_bare().unwrap();
    assert_eq!((new.by_function, new.by_table, new.by_type, new.pet), (7, 100, 0, Some(1)));
    assert_eq!((&new.never_saved, new.patience), (&vec![3], Duration::from_secs(2)));
    let GrownState::Only { label, .. } = new.state();
    assert_eq!(label, "20 5");
}

#[test]
fn an_added_field_without_such_a_default_is_an_error() {
    fsm! {
        #[derive(Debug, Deserialize)]
        machine FromContext(seed: u8) {
            states { accept Only { pet: Option<u8> = Some(seed) } }
            transitions {}
        }
    }
    fsm! {
        #[derive(Debug, Deserialize)]
        machine FromGeneric<T> {
            states { accept Only { size: usize = size_of::<T>() } }
            transitions {}
        }
    }
    fsm! {
        #[derive(Debug, Deserialize)]
        machine FromStart {
            states { owner: String, accept Only }
            transitions {}
        }
    }
    for (message, field) in [
        (load_bare::<FromContext>().unwrap_err(), "`pet` of `Only`"),
        (load_bare::<FromGeneric>().unwrap_err(), "`size` of `Only`"),
        (load_bare::<FromStart>().unwrap_err(), "`owner` of `FromStart`"),
    ] {
        assert!(message.to_string().contains(field), "{message}");
    }
}

#[test]
fn a_field_that_was_left_out_is_not_taken_for_an_added_one() {
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        machine Sparse {
            states {
                #[serde(default, skip_serializing_if = "std::ops::Not::not")]
                is_hot: bool = true,
                #[serde(rename = "friend")]
                pet: Option<u8> = Some(1),
                accept Only,
            }
            transitions {}
        }
    }
    let mut sparse = Sparse::start();
    assert_eq!(round_trip(&sparse)["fields"]["_"], json!({ "is_hot": true, "friend": 1 }));
    (sparse.is_hot, sparse.pet) = (false, None);
    let mut save = round_trip(&sparse);
    assert_eq!(save["fields"]["_"], json!({ "friend": null }));

    // TOML has no null, and leaves a `None` out.
    save["fields"]["_"] = json!({});
    assert_eq!(serde_json::from_value::<Sparse>(save).unwrap(), sparse);
}

/// Saves only values that are exactly of a type with `FromStr`, which no reference is.
mod as_text {
    use super::*;

    pub fn serialize<T: Display + FromStr, S: Serializer>(
        value: &T,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn deserialize<'de, T: FromStr, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(|_| serde::de::Error::custom("no number"))
    }
}

trait Config {
    type Item;
}

#[derive(Debug, PartialEq)]
struct Bytes;

impl Config for Bytes {
    type Item = u8;
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Point {
    x: u8,
}

#[test]
fn attributes_and_types_work_as_in_a_struct() {
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        #[fsm(allow(all))]
        machine Rich<C: Config, T: Display + FromStr>
        where
            C::Item: Debug + PartialEq,
        {
            states {
                Holding {
                    item: C::Item,
                    #[serde(with = "as_text")]
                    count: u32 = 3,
                    #[serde(with = "as_text", bound = "")]
                    other: T,
                    #[serde(flatten)]
                    at: Point = Point { x: 4 },
                    #[serde(alias = "kind")]
                    r#type: u8 = 5,
                },
            }
            events {
                #[serde(with = "as_text")]
                Count(u32),
                Item { item: C::Item },
            }
            transitions { Holding + _ => defer; }
        }
    }
    let mut rich = Rich::<Bytes, i8>::start(1, -2);
    rich.handle_all([RichEvent::Count(6), RichEvent::Item { item: 7 }]);
    let save = round_trip(&rich);
    assert_eq!(
        save["fields"]["Holding"],
        json!({ "item": 1, "count": "3", "other": "-2", "x": 4, "type": 5 })
    );
    assert_eq!(save["deferred"], json!([{ "Count": "6" }, { "Item": { "item": 7 } }]));
}

#[test]
fn a_field_may_borrow_from_the_save() {
    fsm! {
        #[derive(Serialize, Deserialize)]
        machine Reader<'a> {
            states { line: &'a str = "first", word: Option<&'a str> = None, accept Only }
            transitions {}
        }
    }
    let mut reader = Reader::start();
    reader.word = Some("second");
    let bytes = postcard::to_allocvec(&reader).unwrap();
    let loaded: Reader = postcard::from_bytes(&bytes).unwrap();
    assert_eq!((loaded.line, loaded.word), ("first", Some("second")));
}

#[test]
fn attributes_that_shape_the_state_types_do_not_break_saves() {
    macro_rules! check {
        ($(#[$on_machine:meta])* ; $(#[$on_states:meta])*) => {{
            fsm! {
                #[derive(Debug, PartialEq, Serialize, Deserialize)]
                $(#[$on_machine])*
                machine Shaped {
                    $(#[$on_states])*
                    states { PartOne { FirstHalf, SecondHalf }, PartTwo }
                    events { Add(u8), Sub(u8), Go }
                    transitions {
                        FirstHalf + Go => SecondHalf;
                        PartOne + Go => PartTwo;
                        PartTwo + Add(_) | Sub(_) => defer;
                        PartTwo + Go => history(PartOne);
                    }
                }
            }
            let mut shaped = Shaped::start();
            shaped.handle_all([ShapedEvent::Go, ShapedEvent::Go, ShapedEvent::Sub(1)]);
            assert_eq!(round_trip(&shaped)["history"], json!({ "PartOne": "SecondHalf" }));
            let bytes = postcard::to_allocvec(&shaped).unwrap();
            assert_eq!(postcard::from_bytes::<Shaped>(&bytes).unwrap(), shaped);
            serde_json::to_value(shaped.state()).unwrap()
        }};
    }
    assert_eq!(check!(#[serde(tag = "type")];), json!({ "type": "PartTwo" }));
    assert_eq!(check!(#[serde(tag = "t", content = "c")];), json!({ "t": "PartTwo" }));
    assert_eq!(check!(#[serde(untagged)];), json!(null));
    assert_eq!(check!(#[serde(rename_all = "kebab-case")];), json!("part-two"));
    assert_eq!(check!(; #[serde(rename_all = "snake_case")]), json!("part_two"));
}
