//! An async machine whose futures are always ready, beside a hand-written `async fn`.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use features::{Contender, note};
use fsm_runtime::fsm;

fn main() {
    use ClientEvent::{Connect, Leave, Say};
    let events = [Connect, Say(3), Say(5), Leave];
    features::race::<Client, PlainClient, _>("async", &events, 0.9);
    harness::summary();
}

async fn send(tally: &mut u64, message: u32) {
    note(tally, message);
}

#[inline(always)]
fn finish<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => unreachable!("nothing here waits"),
    }
}

fsm! {
    async machine Client(tally: &mut u64) {
        states {
            Away,
            Present { enter { send(tally, 1).await; } exit { send(tally, 2).await; } },
        }
        #[derive(Clone, Copy)]
        events { Connect, Say(u32), Leave }
        transitions {
            Away    + Connect      => Present;
            Present + Say(message) do { send(tally, message).await; };
            Present + Leave        => Away;
        }
    }
}

impl Contender<ClientEvent> for Client {
    fn new(tally: &mut u64) -> Self {
        finish(Self::start(tally))
    }

    #[inline(always)]
    fn take(&mut self, input: ClientEvent, tally: &mut u64) {
        finish(self.handle(input, tally));
    }
}

struct PlainClient {
    is_present: bool,
}

impl PlainClient {
    async fn handle(&mut self, event: ClientEvent, tally: &mut u64) {
        match (self.is_present, event) {
            (false, ClientEvent::Connect) => {
                send(tally, 1).await;
                self.is_present = true;
            }
            (true, ClientEvent::Say(message)) => send(tally, message).await,
            (true, ClientEvent::Leave) => {
                send(tally, 2).await;
                self.is_present = false;
            }
            _ => {}
        }
    }
}

impl Contender<ClientEvent> for PlainClient {
    fn new(_: &mut u64) -> Self {
        Self { is_present: false }
    }

    #[inline(always)]
    fn take(&mut self, input: ClientEvent, tally: &mut u64) {
        finish(self.handle(input, tally));
    }
}
