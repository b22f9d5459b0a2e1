//! A `macro_rules!` fragment means in a machine what it means in a function.

use std::fmt::Debug;
use std::time::Duration;

use fsm_runtime::{Outcome, Wake, fsm};

#[derive(Debug, PartialEq)]
struct Wrapper<T>(T);

#[derive(Clone, Copy, PartialEq)]
struct Point {
    x: i32,
}

struct Callable {
    abs: fn() -> i32,
}

/// Asserts that a block, as a function's body and as an action, has this value.
macro_rules! assert_same {
    ($expected:expr, { $($code:tt)* }) => {{
        fsm! {
            machine Subject(result: &mut String) {
                states { accept On }
                events { Run }
                transitions { On + Run do { let value = { $($code)* }; *result = format!("{value:?}"); }; }
            }
        }
        let mut result = String::new();
        Subject::start(&mut result).handle(SubjectEvent::Run, &mut result);
        assert_eq!({ $($code)* }, $expected);
        assert_eq!(result, format!("{:?}", $expected));
    }};
}

#[test]
fn an_expression_keeps_its_grouping() {
    macro_rules! with {
        ($sum:expr, $negative:expr, $choice:expr, $point:expr, $field:expr, $closure:expr, $cast:expr) => {
            assert_same!(6, { $sum * 2 });
            assert_same!(7, { 10 - $sum });
            assert_same!(-3, { -$sum });
            assert_same!(vec![6], { vec![$sum * 2] });
            assert_same!(10, { $negative.abs() });
            assert_same!(true, { matches!(-5, $negative..=0) });
            assert_same!(5, { 1 + $choice });
            assert_same!(1, { if $point == (Point { x: 1 }) { 1 } else { 0 } });
            assert_same!(1, {
                match $point {
                    Point { x } => x,
                }
            });
            assert_same!(9, { $field() });
            assert_same!(4, { $closure(3) });
            assert_same!(true, { $cast < 3 });
        };
    }
    with!(
        1 + 2,
        -10_i32,
        if 1 < 2 { 4 } else { 0 },
        Point { x: 1 },
        Callable { abs: || 9 }.abs,
        |x: i32| x + 1,
        2_u8 as u32
    );
}

#[test]
fn so_does_every_other_kind() {
    macro_rules! with {
        ($either:pat, $bounds:ty, $path:path, $statement:stmt, $change:stmt, $name:ident, $item:item, $call:ident, $label:lifetime, $low:literal) => {
            assert_same!(2, { match 2 { found @ $either => found, _ => 0 } });
            assert_same!("1", { let lent: &$bounds = &1; format!("{lent:?}") });
            assert_same!(Wrapper(1_u8), { $path(1) });
            assert_same!(3, { $statement $change $name });
            assert_same!(8, { $item $call() });
            assert_same!(1, { $label: loop { if $low < 0 { break $label 1; } } });
            assert_same!(2, { $low.abs() });
        };
    }
    with!(1 | 2, dyn Debug + Send, Wrapper<u8>, let mut three = 1, three += 2, three, fn eight() -> u8 { 8 }, eight, 'outer, -2_i8);
}

#[test]
fn a_fragment_hides_nothing_from_the_macro() {
    macro_rules! machine {
        ($context:ty, $inner:ty, $raised:expr, $either:pat, $length:expr, $target:path, $option:meta, $timer:ident) => {
            fsm! {
                machine Echo(log: $context) {
                    states { accept On { enter { log.push(9); } } }
                    transitions {}
                }
            }
            fsm! {
                #[$option]
                machine Subject(log: $context) {
                    states { Idle, Busy { machine echo: $inner(log) } }
                    events { Go, Count(u8) }
                    transitions {
                        Idle + Go do { Vec::push(log, 1); raise!($raised); };
                        Idle + Count(count @ $either) => $target do { log.push(count); };
                        #[fsm(timer = $timer)]
                        Busy + after($length) => Idle;
                        Busy + Go do { restart!($timer, $length * 2); };
                    }
                }
            }
        };
    }
    machine!(
        &mut Vec<u8>,
        Echo,
        Count(2),
        1 | 2,
        Duration::from_secs(1) + Duration::from_secs(2),
        Busy,
        fsm(deny(all)),
        wait
    );

    let log = &mut Vec::new();
    let mut subject = Subject::start(log);
    assert_eq!(subject.handle(SubjectEvent::Count(3), log), Outcome::Ignored);
    subject.handle(SubjectEvent::Go, log);
    assert_eq!(*log, [1, 2, 9]);
    subject.handle(SubjectEvent::Go, log);
    assert_eq!(subject.next_wake(), Wake::After(Duration::from_secs(6)));
}
