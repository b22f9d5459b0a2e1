//! Each generated type takes only the generic parameters that it names.

use std::fmt::{Display, Write};
use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

fsm! {
    #[derive(Clone)]
    #[fsm(allow(all))]
    machine Buffer<'s, T: Display, P, W, const N: usize>(out: &mut W, name: &'s str)
    where
        P: Into<T>,
        W: Write + ?Sized,
    {
        states {
            label: &'s str = name,
            Empty,
            Used {
                enter { write!(out, "{label} ").unwrap(); }
                Filling { items: [Option<T>; N] },
                Stale { Old },
            },
        }
        events<'a> { Put(P), Note(&'a mut String) }
        transitions {
            Empty + Put(item) => Filling {
                items: {
                    let mut items = [const { None }; N];
                    items[0] = Some(item.into());
                    items
                },
            };
            Filling { items } + after(1s) => Stale do {
                items.into_iter().flatten().for_each(|item| write!(out, "{item}").unwrap());
            };
            _ + Note(note) do { note.push_str(label); };
        }
    }
}

#[test]
fn the_parameters_that_no_field_names_go_on_the_methods() {
    let (out, mut note) = (&mut String::new(), String::new());
    let mut buffer: Buffer<'_, u32, 2> = Buffer::start(out, "first");
    let events: [BufferEvent<'_, u8>; 2] = [BufferEvent::Put(5), BufferEvent::Note(&mut note)];
    buffer.handle_all(events, out as &mut dyn Write, "");
    buffer.clone().update(Duration::from_secs(1), out, "");
    let _: (&BufferState<u32, 2>, BufferStaleState) = (buffer.state(), BufferStaleState::Old);
    assert_eq!((out.as_str(), note.as_str()), ("first 5", "first"));
}

#[test]
fn a_parameter_may_appear_only_in_code_or_as_impl_trait() {
    fsm! {
        machine Limited<const MAX: u8>(source: &mut impl Iterator<Item = u8>) {
            states {
                total: u8 = 0,
                Reading { update(_) { *total = MAX.min(source.next().unwrap()); } },
            }
            transitions {}
        }
    }
    let source = &mut [9].into_iter();
    let mut limited = Limited::start::<4>(source);
    limited.update::<4>(Duration::ZERO, source);
    assert_eq!(limited.total, 4);
}

#[test]
fn a_borrowed_event_can_be_raised_and_an_outside_type_can_borrow() {
    fsm! {
        machine Words(count: &mut usize) {
            states { Counting }
            events<'a> = &'a str;
            transitions {
                Counting + text if let Some((first, rest)) = text.split_once(' ')
                    do { raise!(first); raise!(rest); };
                Counting + _ do { *count += 1; };
            }
        }
    }
    let count = &mut 0;
    assert_eq!(Words::start(count).handle(&String::from("a b c"), count), Outcome::Handled);
    assert_eq!(*count, 3);
}

#[test]
fn a_field_may_name_an_associated_type() {
    fsm! {
        #[fsm(allow(all))]
        machine Peek<I: Iterator>(source: &mut I) {
            states { Waiting, Holding { item: I::Item } }
            transitions { Waiting if let Some(item) = source.next() => Holding { item }; }
        }
    }
    assert!(matches!(Peek::start(&mut "x".chars()).state(), PeekState::Holding { item: 'x' }));
}
