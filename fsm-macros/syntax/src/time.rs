//! Time literals such as `1.5s`.

use std::time::Duration;

use proc_macro2::Literal;
use syn::Lit;

const UNITS: [(&str, u128); 6] = [
    ("ns", 1),
    ("us", 1_000),
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("min", 60_000_000_000),
    ("h", 3_600_000_000_000),
];

const NUMBER_TYPES: [&str; 17] = [
    "", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
    "f16", "f32", "f64", "f128",
];

/// The length of a time literal, or `None` for any other literal.
///
/// Another macro's input may have units of its own, so there an unknown one is left alone.
pub fn parse(literal: &Literal, in_other_macro: bool) -> Option<syn::Result<Duration>> {
    let text = literal.to_string();
    if !text.starts_with(|first: char| first.is_ascii_digit())
        || text.ends_with(|last: char| last.is_ascii_digit())
    {
        return None;
    }
    let number = Lit::new(literal.clone());
    let (digits, unit) = match &number {
        Lit::Int(int) => (int.base10_digits(), int.suffix()),
        Lit::Float(float) => (float.base10_digits(), float.suffix()),
        _ => return None,
    };
    let length = match UNITS.iter().find(|(name, _)| *name == unit) {
        Some((_, nanos)) => scale(digits, *nanos).map_err(|problem| format!("`{text}` {problem}")),
        None if in_other_macro || NUMBER_TYPES.contains(&unit) => return None,
        None => Err(match meant(unit) {
            Some(meant) => format!("unknown time unit `{unit}`; write `{digits}{meant}`"),
            None => format!("unknown time unit `{unit}`; the units are ns, us, ms, s, min and h"),
        }),
    };
    Some(length.map_err(|message| syn::Error::new(literal.span(), message)))
}

/// `digits` units of `nanos` each, in exact decimal arithmetic.
fn scale(digits: &str, nanos: u128) -> Result<Duration, &'static str> {
    const TOO_LONG: &str = "is longer than a machine's clocks count, which is 584 years";
    const TOO_FINE: &str = "is not a whole number of nanoseconds";

    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let too_many_digits = if fraction.is_empty() { TOO_LONG } else { TOO_FINE };
    let count = format!("{whole}{fraction}").parse::<u128>().ok();
    let scaled = count.and_then(|count| count.checked_mul(nanos)).ok_or(too_many_digits)?;
    let shift = i64::from(exponent.parse::<i32>().or(Err(TOO_LONG))?) - fraction.len() as i64;
    let factor = u32::try_from(shift.abs()).ok().and_then(|shift| 10u128.checked_pow(shift));
    let total = if shift >= 0 {
        factor.and_then(|factor| scaled.checked_mul(factor)).ok_or(TOO_LONG)?
    } else {
        scaled / factor.filter(|factor| scaled.is_multiple_of(*factor)).ok_or(TOO_FINE)?
    };
    u64::try_from(total).map(Duration::from_nanos).or(Err(TOO_LONG))
}

/// The unit that a misspelt one stands for.
fn meant(unit: &str) -> Option<&'static str> {
    let stems = [
        ("n", "ns"),
        ("u", "us"),
        ("µ", "us"),
        ("μ", "us"),
        ("mic", "us"),
        ("mil", "ms"),
        ("ms", "ms"),
        ("m", "min"),
        ("s", "s"),
        ("h", "h"),
    ];
    let unit = unit.to_lowercase();
    stems.into_iter().find(|(stem, _)| unit.starts_with(stem)).map(|(_, meant)| meant)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nanos(text: &str) -> Option<Result<u128, String>> {
        let length = parse(&text.parse().unwrap(), false)?;
        Some(length.map(|length| length.as_nanos()).map_err(|error| error.to_string()))
    }

    #[test]
    fn lengths_are_exact() {
        for (text, expected) in [
            ("0s", 0),
            ("0.1s", 100_000_000),
            ("1_000us", 1_000_000),
            ("16.666667ms", 16_666_667),
            ("1.50min", 90_000_000_000),
            ("2h", 7_200_000_000_000),
            ("1e3ms", 1_000_000_000),
            ("25e-1us", 2_500),
        ] {
            assert_eq!(nanos(text), Some(Ok(expected)), "{text}");
        }
    }

    #[test]
    fn other_literals_are_left_alone() {
        for text in ["2", "2.0", "2u8", "2usize", "0xff", "\"2s\"", "'s'"] {
            assert_eq!(nanos(text), None, "{text}");
        }
    }

    #[test]
    fn bad_lengths_are_refused() {
        for (text, part) in [
            ("0.5ns", "whole number"),
            ("1e-999s", "whole number"),
            ("9999999h", "584 years"),
            ("1e99999999999s", "584 years"),
            ("2sec", "`2s`"),
            ("5m", "`5min`"),
            ("3days", "the units are"),
        ] {
            assert!(nanos(text).unwrap().unwrap_err().contains(part), "{text}");
        }
    }
}
