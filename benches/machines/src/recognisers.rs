//! `accepts` over bytes, beside regex-automata's dense DFA and a `match`.

use fastrand::Rng;
use fsm_runtime::fsm;
use harness::Race;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};

use crate::TABLES;

fsm! {
    /// Numbers with commas between them.
    machine Numbers {
        states {
            Start,
            Sign,
            accept Whole,
            Point,
            accept Fraction,
            Mark,
            MarkSign,
            accept Exponent,
        }
        events = u8;
        transitions {
            Start + b'-'                             => Sign;
            Start | Sign | Whole + b'0'..=b'9'       => Whole;
            Whole + b'.'                             => Point;
            Point | Fraction + b'0'..=b'9'           => Fraction;
            Whole | Fraction + b'e'                  => Mark;
            Mark + b'-'                              => MarkSign;
            Mark | MarkSign | Exponent + b'0'..=b'9' => Exponent;
            Whole | Fraction | Exponent + b','       => Start;
        }
    }
}

const NUMBERS: &str = r"(?:-?\d+(?:\.\d+)?(?:e-?\d+)?,)*-?\d+(?:\.\d+)?(?:e-?\d+)?$";

fn numbers_by_match(text: &str) -> bool {
    use NumbersId::*;

    let end = text.bytes().try_fold(Start, |state, byte| match (state, byte) {
        (Start, b'-') => Some(Sign),
        (Start | Sign | Whole, b'0'..=b'9') => Some(Whole),
        (Whole, b'.') => Some(Point),
        (Point | Fraction, b'0'..=b'9') => Some(Fraction),
        (Whole | Fraction, b'e') => Some(Mark),
        (Mark, b'-') => Some(MarkSign),
        (Mark | MarkSign | Exponent, b'0'..=b'9') => Some(Exponent),
        (Whole | Fraction | Exponent, b',') => Some(Start),
        _ => None,
    });
    matches!(end, Some(Whole | Fraction | Exponent))
}

fn number(rng: &mut Rng) -> String {
    let whole = rng.i32(-9999..9999) >> rng.u32(..10);
    match rng.u8(..3) {
        0 => format!("{whole}"),
        1 => format!("{whole}.{}", rng.u16(..)),
        _ => format!("{whole}.{}e{}", rng.u8(..), rng.i8(..)),
    }
}

fsm! {
    /// Quoted strings and keywords with commas between them: as many states as a word can pack.
    machine Values {
        states { Start, Text, Escape, U1, U2, U3, U4, T, Tr, Tru, F, Fa, Fal, N, Ni, accept End }
        events = u8;
        transitions {
            Start  + b'"'                      => Text;
            Text   + b'"'                      => End;
            Text   + b'\\'                     => Escape;
            Text   + b' '..;
            Escape + b'"' | b'\\' | b'n'       => Text;
            Escape + b'u'                      => U1;
            U1     + b'0'..=b'9' | b'a'..=b'f' => U2;
            U2     + b'0'..=b'9' | b'a'..=b'f' => U3;
            U3     + b'0'..=b'9' | b'a'..=b'f' => U4;
            U4     + b'0'..=b'9' | b'a'..=b'f' => Text;
            Start  + b't'                      => T;
            T      + b'r'                      => Tr;
            Tr     + b'u'                      => Tru;
            Start  + b'f'                      => F;
            F      + b'a'                      => Fa;
            Fa     + b'l'                      => Fal;
            Fal    + b's'                      => Tru;
            Tru    + b'e'                      => End;
            Start  + b'n'                      => N;
            N      + b'i'                      => Ni;
            Ni     + b'l'                      => End;
            End    + b','                      => Start;
        }
    }
}

fn values_pattern() -> String {
    let value = r#"(?:"(?:[^"\\\x00-\x1f]|\\["\\n]|\\u[0-9a-f]{4})*"|true|false|nil)"#;
    format!("(?:{value},)*{value}$")
}

fn value(rng: &mut Rng) -> String {
    match rng.usize(..6) {
        word @ 0..3 => ["true", "false", "nil"][word].into(),
        3 => format!(r#""a\n\u{:04x}""#, rng.u16(..)),
        _ => format!(r#""{}""#, (0..rng.u8(..12)).map(|_| rng.alphabetic()).collect::<String>()),
    }
}

/// About 200 KB in texts of `items` items each. Of several texts, every eighth has a wrong byte.
fn texts(item: fn(&mut Rng) -> String, items: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(5);
    let mut text = |index| {
        let mut text = (0..items).map(|_| item(&mut rng)).collect::<Vec<_>>().join(",");
        if index % 8 == 7 {
            text.insert(rng.usize(..text.len()), '\t');
        }
        text
    };
    (0..25_000 / items).map(&mut text).collect()
}

fn regex(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let dfa = dense::Builder::new()
        .syntax(syntax::Config::new().unicode(false).utf8(false))
        .configure(dense::Config::new().start_kind(StartKind::Anchored).minimize(true))
        .build(pattern)
        .unwrap();
    move |text| dfa.try_search_fwd(&Input::new(text).anchored(Anchored::Yes)).unwrap().is_some()
}

/// A contender that sums up which of the texts `accepts` accepts.
fn verdicts(texts: &[String], accepts: impl Fn(&str) -> bool) -> impl FnMut() -> u64 {
    move || {
        texts
            .iter()
            .fold(0, |sum: u64, text| sum.wrapping_mul(3).wrapping_add(accepts(text).into()))
    }
}

pub fn races() {
    let target = if cfg!(feature = "simd") { 5.0 } else { 2.5 };
    for (size, items) in [("200KB", 25_000), ("1KB", 125), ("16B", 2)] {
        let start = |machine: &str| {
            let race = Race::named(&format!("{TABLES}/accepts/{machine}/{size}"))?;
            Some(if items == 25_000 { race.target("regex-automata", target) } else { race })
        };
        let bytes = |texts: &[String]| texts.iter().map(String::len).sum();

        if let Some(race) = start("8_states") {
            let texts = texts(number, items);
            race.per(bytes(&texts), "byte")
                .entry("fsm", verdicts(&texts, |text| Numbers::accepts(text.bytes())))
                .entry(
                    "fsm, iter().copied()",
                    verdicts(&texts, |text| Numbers::accepts(text.as_bytes().iter().copied())),
                )
                .entry("regex-automata", verdicts(&texts, regex(NUMBERS)))
                .entry("match", verdicts(&texts, numbers_by_match))
                .run();
        }
        if let Some(race) = start("16_states") {
            let texts = texts(value, items);
            race.per(bytes(&texts), "byte")
                .entry("fsm", verdicts(&texts, |text| Values::accepts(text.bytes())))
                .entry("regex-automata", verdicts(&texts, regex(&values_pattern())))
                .run();
        }
    }
}
