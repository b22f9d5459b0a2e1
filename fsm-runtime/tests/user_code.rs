//! The user's code means what it would in a function.

use std::cell::Cell;
use std::sync::Mutex;

use fsm_runtime::fsm;

#[test]
fn the_lock_of_a_score_ends_before_the_transition() {
    fsm! {
        machine Diner(hunger: &Mutex<f32>) {
            states {
                Idle,
                final Eating { enter { *hunger.try_lock().unwrap() = 0.0; } },
                final Napping,
            }
            events { Think }
            transitions {
                Idle + Think => best { *hunger.lock().unwrap() => Eating, 0.5 => Napping };
            }
        }
    }
    let hunger = Mutex::new(1.0);
    let mut diner = Diner::start(&hunger);
    diner.handle(DinerEvent::Think, &hunger);
    assert!(diner.is_in(DinerId::Eating));
    assert_eq!(hunger.into_inner().unwrap(), 0.0);
}

#[test]
fn a_future_is_send_although_its_context_is_not_sync() {
    fsm! {
        async machine Counter(count: &mut Cell<u8>) {
            states { Counting }
            events { Tick }
            transitions {
                Counting + Tick do { std::future::ready(()).await; count.set(count.get() + 1); };
            }
        }
    }
    fn run(future: impl Future<Output = ()> + Send) -> bool {
        let context = &mut std::task::Context::from_waker(std::task::Waker::noop());
        std::pin::pin!(future).poll(context).is_ready()
    }
    let mut count = Cell::new(0);
    let lent = &mut count;
    assert!(run(async move {
        let mut counter = Counter::start(lent).await;
        counter.handle(CounterEvent::Tick, lent).await;
    }));
    assert_eq!(count.get(), 1);
}

#[test]
fn a_negative_default_leaves_start_const() {
    fsm! {
        machine Lift {
            states { pub floor: i8 = -1, Waiting }
            events { Up }
            transitions { Waiting + Up do { *floor += 1; }; }
        }
    }
    let mut lift = const { Lift::start() };
    lift.handle(LiftEvent::Up);
    assert_eq!(lift.floor, 0);
}
