use std::pin::pin;
use std::task::{Context, Waker};
use std::time::Duration;

use ai::machines::{Crowd, label, labelled};
use ai::{Door, DoorEvent, Guard, Stimulus};

fn main() {
    let second = Duration::from_secs(1);
    {
        let _label = label("captain");
        let mut guard = Guard::start(false);
        guard.handle(Stimulus::Seen(50), false);
        guard.update(second, false);
        guard.handle(Stimulus::Seen(5), false);
        guard.handle(Stimulus::Hit, false);
        guard.handle(Stimulus::Stun, false);
        guard.update(2 * second, false);
        guard.handle(Stimulus::Hit, false);
    }

    let mut crowd = Crowd::new();
    for _ in 0..2 {
        crowd.insert(Guard::start(false), ());
    }
    crowd.update(second, |guard, _, dt| _ = guard.update(dt, true));

    // The steps of two doors overlap.
    let visit = |name| labelled(name, async { Door::start().await.handle(DoorEvent::Push).await });
    let mut visits = [pin!(visit("front")), pin!(visit("back"))];
    for _ in 0..2 {
        for visit in &mut visits {
            let _ = visit.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        }
    }
    // No destructor runs.
    std::process::exit(3);
}
