//! Valid machines that look like mistakes, and must not be refused.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

#[test]
fn names_may_look_like_the_language_s_words() {
    fsm! {
        #[allow(non_camel_case_types)]
        #[fsm(allow(all))]
        machine Words(state: u8, event: u8) {
            states {
                initial: u8 = 1,
                enter: u8 = 2,
                on_ground { walking, running },
                edit { update: u8 = state.max(event), r#type: u8 = 0 },
                exits {},
                Final,
                Initial,
                Done,
                History,
            }
            events { Done, After(u8), Initial, Move { r#in: u8, to: u8 } }
            transitions {
                walking | running + (Done | Initial)      => edit { r#type: *initial + *enter };
                edit + After(n) if n == *update + *r#type => Done;
                Done + Move { r#in: 1, .. }               => History;
            }
        };
    }
    let mut words = Words::start(4, 5);
    let events = [WordsEvent::Done, WordsEvent::After(8), WordsEvent::Move { r#in: 1, to: 0 }];
    assert_eq!(words.handle_all(events, 4, 5), 0);
    assert!(words.is_in(WordsId::History));
}

#[test]
#[allow(
    clippy::needless_question_mark,
    clippy::redundant_closure_call,
    reason = "these are what is tested"
)]
fn closures_and_items_keep_their_own_effects() {
    fsm! {
        #[fsm(allow(all))]
        machine Inner(out: &mut String) {
            states {
                Idle {
                    map: BTreeMap<u8, u8> = BTreeMap::<u8, u8>::new(),
                    pick: fn(u8, u8) -> Option<u8> = |a, b| a.checked_sub(b)?.checked_mul(2),
                    enter {
                        struct Local(u8);
                        impl Local {
                            fn half(&self) -> Option<u8> {
                                Some(self.0.checked_div(2)?)
                            }
                        }
                        fn first<T: AsRef<[u8]> + ?Sized>(all: &T) -> Option<u8> {
                            Some(*all.as_ref().first()? + 1)
                        }
                        macro_rules! maybe { ($($n:literal)?) => { $($n)? }; }
                        let _unpolled =
                            async { std::future::ready(Some(1u8)).await?.checked_add(1u8) };
                        let parse = || -> Option<u8> { "4".parse::<u8>().ok()?.checked_add(1) };
                        let all = (
                            Local(4).half(),
                            first("a"),
                            parse(),
                            maybe!(7),
                            pick(3, 1),
                            map.len(),
                        );
                        write!(out, "{all:?} {:?}", (1.., 2., ..)).unwrap();
                    }
                },
            }
            transitions {
                Idle if (|| -> bool { out.is_empty() })() do { out.push('!'); };
            }
        }
    }
    let mut out = String::new();
    let _ = Inner::start(&mut out);
    assert_eq!(out, "(Some(2), Some(98), Some(5), 7, Some(4), 0) (1.., 2.0, ..)");
}

#[test]
fn context_may_be_an_alias_a_copy_or_impl_trait() {
    type Lent<'a> = &'a mut Vec<u8>;
    fsm! {
        machine Lender<T: Copy + Into<u8>>(
            log: Lent<'_>,
            n: T,
            text: &mut impl Write,
            unused: Option<&str>,
        ) {
            states { Idle { enter { log.push(n.into()); } exit { log.push(0); } } }
            events { Again }
            transitions { Idle + Again => Idle do { text.write_char('x').unwrap(); }; }
        }
    }
    let (mut log, mut text) = (Vec::new(), String::new());
    let mut lender = Lender::start(&mut log, 3u8, &mut text, None);
    lender.handle(LenderEvent::Again, &mut log, 4u8, &mut text, None);
    assert_eq!((log, text.as_str()), (vec![3, 0, 4], "x"));
}

#[test]
fn another_macro_may_supply_every_part() {
    macro_rules! toggle {
        ($(#[$meta:meta])* $vis:vis $name:ident($n:ident: $context:ty) -> $output:ty, $($state:ident)*, $ty:ty = $default:expr, $from:ident $trigger:pat, $guard:expr, $length:expr, $to:ident, $action:block) => {
            fsm! {
                $(#[$meta])*
                $vis machine $name($n: $context) -> $output {
                    states { count: $ty = $default * 2, enter $action $($state),* }
                    events { Go(u8) }
                    transitions {
                        $from + $trigger if $guard && *count == 6 => $to do $action;
                        $to + after($length) => $from;
                    }
                }
            }
        };
    }
    toggle!(#[derive(Debug)] Toggle(n: &mut u8) -> Result<(), String>, Off On, u8 = 1 + 2, Off Go(1 | 2), *n == 1 || *n == 9, 1s, On, { *n += 1; });
    let mut n = 0;
    let mut toggle = Toggle::start(&mut n).unwrap();
    assert_eq!(toggle.count, 6);
    assert_eq!(toggle.handle(ToggleEvent::Go(2), &mut n), Ok(Outcome::Transitioned));
    assert_eq!(toggle.update(Duration::from_secs(1), &mut n), Ok(Outcome::Transitioned));
    assert_eq!(n, 2);
}
