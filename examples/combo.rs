//! A recogniser: the keys A S A A S S A S A, each within half a second of the last.
//!
//! A wrong key does not always mean starting over. It falls back to the longest beginning of the
//! combo that the latest keys still spell, so a false start costs nothing.

use std::time::Duration;

use fsm_runtime::fsm;

const PATIENCE: Duration = Duration::from_millis(500);

fsm! {
    /// In `GotN`, the latest keys are the first N of the combo.
    #[fsm(deny(all))]
    machine Combo {
        states { Waiting, Got1, Got2, Got3, Got4, Got5, Got6, Got7, Got8, accept Complete }
        events = char;
        transitions {
            Got1 + 'S' => Got2;
            Got2 + 'A' => Got3;
            Got3 + 'A' => Got4;
            Got4 + 'S' => Got5;
            Got5 + 'S' => Got6;
            Got6 + 'A' => Got7;
            Got7 + 'S' => Got8;
            Got8 + 'A' => Complete;

            Got3 + 'S' => Got2; // A S A S ends in A S.
            Got5 + 'A' => Got3; // A S A A S A ends in A S A.
            _    + 'A' => Got1;
            _    + _   => Waiting;

            Got1 | Got2 | Got3 | Got4 | Got5 | Got6 | Got7 | Got8 + after(PATIENCE) => Waiting;
        }
    }
}

/// Types a key every 200 ms, where a space is a pause of that length. Returns the state after each.
fn type_keys(keys: &str) -> Vec<ComboState> {
    let mut combo = Combo::start();
    let press = |key| {
        combo.update(Duration::from_millis(200));
        if key != ' ' {
            combo.handle(key);
        }
        *combo.state()
    };
    keys.chars().map(press).collect()
}

fn main() {
    for keys in ["ASAASSASA", "AASAASSASA", "ASAASAASSASA", "ASAA   SSASA"] {
        println!("{keys:?}\n    {:?}", type_keys(keys));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn completes(keys: &str) -> bool {
        type_keys(keys).last() == Some(&ComboState::Complete)
    }

    #[test]
    fn a_false_start_costs_nothing() {
        assert!(completes("ASAASSASA"));
        assert!(completes("AASAASSASA"));
        assert!(!completes("ASAASXSASA"));
    }

    #[test]
    fn the_timeout_is_between_keys_and_not_for_the_whole() {
        assert!(completes("A S A A S S A S A"));
        assert!(!completes("ASAA  SSASA"));
        assert!(completes("ASAA  ASAASSASA"));
    }

    /// Fourteen keys reach every fallback, and are too few for a second combo.
    #[test]
    fn it_agrees_with_a_plain_search_on_every_fourteen_keys() {
        for bits in 0..1 << 14 {
            let keys: String = (0..14).map(|bit| ['A', 'S'][bits >> bit & 1]).collect();
            assert_eq!(Combo::accepts(keys.chars()), keys.ends_with("ASAASSASA"), "{keys}");
        }
    }
}
