//! A recogniser for JSON's numbers and strings, held to serde_json.

use fsm_runtime::fsm;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::de::IgnoredAny;

fsm! {
    /// RFC 8259, sections 6 and 7, over text that is already UTF-8.
    #[fsm(deny(all))]
    machine Scalar {
        states {
            Start,
            Minus,
            accept Integer { Zero, Digits },
            Point,
            accept Fraction,
            Exponent { Mark, Sign, accept Power },
            Text,
            Escape,
            Hex1,
            Hex2,
            Hex3,
            Hex4,
            accept Closed,
        }
        events = u8;
        transitions {
            Start              + b'-'        => Minus;
            Start | Minus      + b'0'        => Zero;
            Start | Minus      + b'1'..=b'9' => Digits;
            Digits             + b'0'..=b'9';
            Integer            + b'.'        => Point;
            Point | Fraction   + b'0'..=b'9' => Fraction;
            Integer | Fraction + b'e' | b'E' => Exponent;
            Mark               + b'+' | b'-' => Sign;
            Exponent           + b'0'..=b'9' => Power;

            Start + b'"'  => Text;
            Text  + b'"'  => Closed;
            Text  + b'\\' => Escape;
            Text  + 0x20..;
            Escape + b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Text;
            Escape + b'u'                                    => Hex1;
            Hex1   + b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F' => Hex2;
            Hex2   + b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F' => Hex3;
            Hex3   + b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F' => Hex4;
            Hex4   + b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F' => Text;
        }
    }
}

/// Skipping a value checks its grammar alone, and not that a number fits an `f64`.
fn serde_accepts(text: &str) -> bool {
    let is_scalar =
        text.starts_with(|first: char| first == '"' || first == '-' || first.is_ascii_digit());
    is_scalar && text == text.trim_end() && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

#[test]
fn knows_the_usual_traps() {
    for text in ["0", "-0.0e-0", "1E400", r#""""#, r#""é\u00e9\/""#] {
        assert!(Scalar::accepts(text.bytes()), "{text}");
    }
    for text in ["", "01", "1.", ".5", "+1", "1e", r#""\x""#, r#""\u12""#, "\"\n\"", r#""a"b"#] {
        assert!(!Scalar::accepts(text.bytes()), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn agrees_with_serde_json_on_numbers(text in "[-+.eE001789]{0,7}") {
        prop_assert_eq!(Scalar::accepts(text.bytes()), serde_accepts(&text));
    }

    #[test]
    fn agrees_with_serde_json_on_strings(text in r#""([a é\x7f]{0,40}|\\[nu"/x\\]|\\u[0-9a-gD]{3,4}|["\t]){0,4}"?"#) {
        prop_assert_eq!(Scalar::accepts(text.bytes()), serde_accepts(&text));
    }
}
