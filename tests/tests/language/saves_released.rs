//! Saves that version 0.1.0 wrote from these tables. They must load in every later release.

use std::time::Duration;

use fsm_runtime::fsm;
use fsm_tests::Log;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(allow(all))]
    machine Teller(log: &Log) {
        states {
            balance: i32 = 0,
            exit { log.push(format!("open for {:?}", elapsed!())); }
            Serving { Greeting, Counting { Coins, Notes { counted: u32 = 0 } } },
            parallel Away {
                Desk {
                    Tidy,
                    #[serde(rename = "Messy")]
                    Cluttered { papers: u8 = 3 },
                },
                Body {
                    #[cfg_attr(test, serde(rename = "Lunch"))]
                    Eating {
                        dish: Option<String> = Some("soup".into()),
                        exit { log.push(format!("ate for {:?}", elapsed!())); }
                    },
                },
            },
        }
        events { Next, Withdraw(i32), Leave, Deposit(i32), Spill, Letter { from: String } }
        transitions {
            Greeting + Next                       => Coins;
            Coins    + Next                       => Notes { counted: 12 };
            Serving  + Leave                      => Away;
            Serving  + Withdraw(sum)              do { *balance -= sum; };
            Serving  + Deposit(sum)               do { *balance += sum; };
            Serving  + Letter { from }            do { log.push(from); };
            Away     + Deposit(_) | Letter { .. } => defer;
            Tidy     + Spill                      => Cluttered { papers: 9 };
            Cluttered + after(2s) do { log.push(format!("{papers} papers in {:?}", elapsed!())); };
            Eating + after(1s)    do { log.push("sip"); };
            Eating + after(3s)    do { log.push("pay"); };
            Eating + after(3s)    => deep_history(Serving);
            _ + every(2500ms)     do { log.push("chime"); };
        }
    }
}

fn teller(log: &Log) -> Teller {
    use TellerEvent::*;
    let mut teller = Teller::start(log);
    teller.handle_all([Next, Next, Withdraw(5), Leave, Deposit(100)], log);
    teller.update(Duration::from_millis(500), log);
    teller.handle_all([Spill, Letter { from: "Ada".into() }], log);
    teller.update(Duration::from_millis(1000), log);
    log.take();
    teller
}

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    #[fsm(allow(all))]
    machine Pump {
        states {
            SwitchedOn { LowSpeed, FullSpeed },
            CoolingDown {
                #[serde(default, skip_serializing_if = "Option::is_none")]
                fan: Option<u8> = Some(2),
                degrees: u8 = 70,
            },
        }
        events { TooHot, SpeedUp }
        transitions {
            LowSpeed    + SpeedUp     => FullSpeed;
            SwitchedOn  + TooHot      => CoolingDown { fan: None, degrees: 95 };
            CoolingDown + SpeedUp     => defer;
            CoolingDown + after(1min) => history(SwitchedOn);
        }
    }
}

fn pump() -> Pump {
    let mut pump = Pump::start();
    pump.handle_all([PumpEvent::SpeedUp, PumpEvent::TooHot, PumpEvent::SpeedUp]);
    pump.update(Duration::from_secs(20));
    pump
}

fsm! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    #[fsm(allow(all))]
    machine Valve {
        states { Shut, Moving { Opening } }
        events { Open, Set { percent: u8 } }
        transitions {
            Shut   + Open              => Moving;
            Moving + Open | Set { .. } => defer;
        }
    }
}

fn valve() -> Valve {
    let mut valve = Valve::start();
    valve.handle_all([ValveEvent::Open, ValveEvent::Set { percent: 40 }, ValveEvent::Open]);
    valve
}

/// Reads JSON as it stands, and with its keys sorted, which puts `format` in the middle.
fn from_json<M: DeserializeOwned>(text: &str) -> [M; 2] {
    let sorted = serde_json::from_str(text).unwrap();
    [serde_json::from_str(text).unwrap(), serde_json::from_value(sorted).unwrap()]
}

#[test]
fn json_and_postcard_go_on_where_they_stopped() {
    let log = Log::default();
    let [first, second] = from_json(include_str!("../../fixtures/teller-format-1.json"));
    let binary = include_bytes!("../../fixtures/teller-format-1.postcard");
    for mut loaded in [first, second, postcard::from_bytes::<Teller>(binary).unwrap()] {
        assert_eq!(loaded, teller(&log));
        loaded.update(Duration::from_millis(1500), &log);
        assert!(loaded.is_in(TellerId::Notes));
        assert_eq!(loaded.balance, 95);
        loaded.stop(&log);
        assert_eq!(log.take(), "9 papers in 2s, chime, pay, ate for 3s, Ada, open for 3s");
    }
}

#[test]
fn names_in_another_case_and_skipped_fields_load() {
    let loaded: [Pump; 2] = from_json(include_str!("../../fixtures/pump-format-1.json"));
    assert_eq!(loaded, [pump(), pump()]);
}

#[test]
fn tagged_names_load() {
    let loaded: [Valve; 2] = from_json(include_str!("../../fixtures/valve-format-1.json"));
    assert_eq!(loaded, [valve(), valve()]);
}
