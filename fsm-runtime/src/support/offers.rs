//! Deferred events, and the passes in which they are offered again.

use super::{Empty, Queue};

/// Who gave an event to the machine.
pub enum Sender<'a, Event> {
    /// A call of `handle`.
    Caller,
    /// An outer machine, which wants the event back in this place if it is ignored.
    Outer(&'a mut Option<Event>),
    /// `raise!`.
    Itself,
    /// The queue of deferred events.
    Queue,
}

impl<Event> Sender<'_, Event> {
    /// Whether the event comes from outside the machine.
    #[inline(always)]
    pub fn is_outside(&self) -> bool {
        matches!(self, Self::Caller | Self::Outer(_))
    }

    /// Returns an ignored event to an outer machine. Any other is left to the `ignored` observer.
    #[inline(always)]
    pub fn give_back(self, event: Event) -> Option<Event> {
        match self {
            Self::Outer(place) => place.replace(event),
            _ => Some(event),
        }
    }
}

/// A pass over the deferred events, which takes them from the front of their queue and puts those
/// that are deferred again at its back.
pub struct Offers {
    /// How many events at the front this pass has yet to offer.
    left: usize,
    /// How many events at the back were deferred again.
    kept: usize,
}

impl Empty for Offers {
    const EMPTY: Self = Self { left: 0, kept: 0 };
}

impl Offers {
    /// Keeps an event for later, in its place by arrival. The queue must have room.
    #[inline(always)]
    pub fn defer<Q: Queue, E>(&mut self, queue: &mut Q, event: Q::Item, sender: &Sender<'_, E>) {
        if matches!(sender, Sender::Queue) {
            self.kept += 1;
        } else if self.kept > 0 {
            return insert_before(queue, event, self.kept);
        }
        queue.push(event);
    }

    /// Begins a pass, after a transition. It offers nothing if the machine would defer every event.
    #[inline(always)]
    pub fn begin<Q: Queue>(&mut self, queue: &mut Q, would_defer_all: bool) {
        self.end(queue);
        self.left = if would_defer_all { 0 } else { queue.waiting() };
    }

    /// The next event to offer.
    #[inline(always)]
    pub fn next<Q: Queue>(&mut self, queue: &mut Q) -> Option<Q::Item> {
        if self.left == 0 {
            self.end(queue);
            return None;
        }
        self.left -= 1;
        queue.pop()
    }

    /// Puts the events that were deferred again back before those that were not offered.
    #[inline(always)]
    pub fn end<Q: Queue>(&mut self, queue: &mut Q) {
        if self.kept > 0 {
            queue.rewind(core::mem::take(&mut self.kept));
        }
    }
}

/// A new event belongs before the `kept` ones, which are older and will return to the front.
#[cold]
fn insert_before<Q: Queue>(queue: &mut Q, event: Q::Item, kept: usize) {
    queue.rewind(kept);
    queue.push(event);
    for _ in 0..kept {
        if let Some(older) = queue.pop() {
            queue.push(older);
        }
    }
}
