pub extern crate machines;

use machines::fsm;

#[derive(Debug)]
pub enum Stimulus {
    Seen(u32),
    Stun,
    Hit,
}

fsm! {
    pub machine Melee {
        states { Swinging, Recovering, final Won }
        events = Stimulus;
        transitions {
            Swinging   + Stimulus::Hit => Recovering;
            Recovering + after(1s)     => Swinging;
            Recovering + Stimulus::Hit => Won;
        }
    }
}

fsm! {
    pub machine Guard(is_tired: bool) {
        states {
            Awake {
                Calm,
                Combat { machine melee: Melee() },
                Stunned,
            },
            Asleep,
        }
        events = Stimulus;
        transitions {
            Calm    + Stimulus::Seen(metres) if metres < 10 => Combat;
            Combat  + done                                  => Calm;
            Awake   + Stimulus::Stun                        => push Stunned;
            Stunned + after(2s)                             => pop;
            Calm    if is_tired                             => Asleep;
            Asleep  + after(8h)                             => Calm;
        }
    }
}

fsm! {
    pub async machine Door {
        states { Shut, Open }
        events { Push }
        transitions {
            Shut + Push => Open do { crate::yield_once().await; };
            Open + Push => Shut;
        }
    }
}

async fn yield_once() {
    let mut has_yielded = false;
    std::future::poll_fn(|_| match std::mem::replace(&mut has_yielded, true) {
        true => std::task::Poll::Ready(()),
        false => std::task::Poll::Pending,
    })
    .await
}

#[test]
fn a_guard_fights_and_wins() {
    let mut guard = Guard::start(false);
    for event in [Stimulus::Seen(3), Stimulus::Hit, Stimulus::Hit] {
        guard.handle(event, false);
    }
    assert!(guard.is_in(GuardId::Calm));
}
