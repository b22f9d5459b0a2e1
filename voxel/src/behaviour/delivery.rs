//! Posts messages to blocks, and delivers the chain of them that follows from a call.

use std::any::{Any, TypeId};

use fsm_runtime::Outcome;
use glam::IVec3;

use super::mailbox::{Body, Mailbox, Message, Notice};
use super::outbox::{Payload, Reason, Undelivered};
use super::vtable::{AnyEvent, Input, Target};
use crate::{BlockId, Bounds, World};

/// How many new blocks may still start once a chain's budget is spent. A block is not whole until
/// it has, but start hooks that place blocks could go on for ever.
const STARTS_PAST_BUDGET: usize = 4096;

impl World {
    /// The most events and writes that may wait for the next update. As many again may wait for
    /// chunks that do not run.
    pub const MESSAGE_LIMIT: usize = 1 << 18;

    /// The most events and writes that may wait for one chunk that does not run.
    pub const CHUNK_MESSAGE_LIMIT: usize = 1 << 12;

    /// Runs the machine of the block at a position with an event, and then the changes that follow.
    /// If its chunk is not loaded, the event waits for it and is [`Deferred`](Outcome::Deferred).
    ///
    /// If the block has no machine, or one with another type of events, the event is
    /// [`Ignored`](Outcome::Ignored) and listed as [undelivered](Self::take_undelivered).
    pub fn send(&mut self, pos: IVec3, event: impl Any + Send + Sync) -> Outcome {
        self.try_send(pos, event).unwrap_or_else(|undelivered| {
            self.activity.outbox.undelivered.items.push_back(undelivered);
            Outcome::Ignored
        })
    }

    /// Like [`send`](Self::send), but gives an event that cannot arrive straight back.
    ///
    /// # Errors
    /// If the block has no machine, or one with another type of events, or too many events wait.
    pub fn try_send<E: Any + Send + Sync>(
        &mut self,
        pos: IVec3,
        event: E,
    ) -> Result<Outcome, Undelivered> {
        let refuse = |payload, reason| Undelivered { pos, source: pos, payload, reason };
        match self.addressee(pos, TypeId::of::<E>()) {
            Err(reason) => Err(refuse(Payload::Event(Box::new(event)), reason)),
            Ok(Some(block)) => {
                let target = Target { pos, source: pos, block };
                let outcome = self.step(target, Input::Lent(&mut Some(event)));
                self.deliver_messages();
                Ok(outcome)
            }
            Ok(None) => {
                let body = Body::Sent(Payload::Event(Box::new(event)));
                self.advance_revision();
                match self.activity.parked.push(Message { pos, source: pos, kind: None, body }) {
                    Some(Message { body: Body::Sent(payload), .. }) => {
                        Err(refuse(payload, Reason::TooMany))
                    }
                    _ => Ok(Outcome::Deferred),
                }
            }
        }
    }

    /// Sets how many messages the chain of one call may deliver: at first 16,384. What is left
    /// waits for the next [`update`](Self::update), which has the same budget.
    pub fn set_change_budget(&mut self, budget: usize) {
        self.activity.budget = budget;
    }

    /// How many messages wait for the next update, or for a chunk.
    pub fn waiting_changes(&self) -> usize {
        let parked: usize = self.activity.parked.lens().map(|(_, len)| len).sum();
        self.activity.chain.len() + self.activity.backlog.len() + parked
    }

    /// The block that would take an event of a type, or `None` if its chunk is not loaded.
    #[inline]
    fn addressee(&self, pos: IVec3, event: TypeId) -> Result<Option<BlockId>, Reason> {
        if !Bounds::WORLD.contains(pos) {
            return Err(Reason::OutsideWorld);
        }
        let Some(block) = self.known_block(pos) else {
            let is_taken = self.registry().machine_taking(event).is_some();
            return if is_taken { Ok(None) } else { Err(Reason::WrongType) };
        };
        match self.registry().vtable(block).filter(|_| !self.activity.is_replica) {
            Some(vtable) if vtable.event == event => Ok(Some(block)),
            Some(_) => Err(Reason::WrongType),
            None => Err(Reason::NoMachine),
        }
    }

    pub(super) fn post_event(&mut self, pos: IVec3, source: IVec3, event: AnyEvent) {
        let addressee = self.addressee(pos, (*event).type_id());
        let payload = Payload::Event(event);
        match addressee {
            Ok(block) => {
                let kind = block.map(|block| self.registry().first_of_kind(block));
                self.post(Message { pos, source, kind, body: Body::Sent(payload) });
            }
            Err(reason) => self.activity.outbox.hand_back(pos, source, payload, reason),
        }
    }

    pub(super) fn post(&mut self, message: Message) {
        if self.activity.chain.is_full_for(&message) {
            self.hand_back(message, Reason::TooMany);
        } else {
            self.activity.chain.push(message);
        }
    }

    pub(super) fn park(&mut self, message: Message) {
        if let Some(refused) = self.activity.parked.push(message) {
            self.hand_back(refused, Reason::TooMany);
        }
    }

    /// Gives the game a message, unless it is a mere notice.
    fn hand_back(&mut self, message: Message, reason: Reason) {
        let payload = match message.body {
            Body::Notice(_) => return,
            Body::Sent(payload) => payload,
            Body::Overwrite(block) => Payload::Block(block),
        };
        self.activity.outbox.hand_back(message.pos, message.source, payload, reason);
    }

    /// Delivers the chain of the call that is ending, as far as the budget goes.
    #[inline]
    pub(crate) fn deliver_messages(&mut self) {
        if !self.activity.chain.is_empty() {
            self.deliver_chain(self.activity.budget);
        }
    }

    /// Delivers up to `budget` messages, leaves the rest to the next update, and returns how much
    /// of the budget it used.
    pub(super) fn deliver_chain(&mut self, budget: usize) -> usize {
        let most = budget.saturating_add(STARTS_PAST_BUDGET);
        let mut used = 0;
        while (used < budget || used < most && self.activity.chain.starts_next())
            && let Some(message) = self.activity.chain.pop()
        {
            used += usize::from(self.deliver(message));
        }
        if !self.activity.chain.is_empty() {
            let rest = std::mem::take(&mut self.activity.chain);
            self.add_to_backlog(rest);
        }
        self.activity.chain.shrink();
        used.min(budget)
    }

    pub(super) fn add_to_backlog(&mut self, mut messages: Mailbox) {
        if self.activity.backlog.is_empty() {
            self.activity.backlog = messages;
            return;
        }
        while let Some(message) = messages.pop() {
            if self.activity.backlog.is_full_for(&message) {
                self.hand_back(message, Reason::TooMany);
            } else {
                self.activity.backlog.push(message);
            }
        }
    }

    /// Returns `false` if the message has to wait for its chunk.
    #[inline]
    fn deliver(&mut self, message: Message) -> bool {
        let (pos, source) = (message.pos, message.source);
        let is_write = matches!(message.body, Body::Sent(Payload::Block(_)) | Body::Overwrite(_));
        let block = if is_write { self.known_block(pos) } else { self.running_block(pos) };
        let Some(block) = block else {
            self.park(message);
            return false;
        };
        if message.kind.is_some_and(|kind| kind != self.registry().first_of_kind(block)) {
            self.hand_back(message, Reason::BlockChanged);
            return true;
        }
        let target = Target { pos, source, block };
        match message.body {
            Body::Notice(Notice::Start) => self.start_block(pos, block),
            Body::Notice(notice) => _ = self.step(target, Input::Notice(notice)),
            Body::Overwrite(new) => self.write_for_hook(pos, source, new),
            Body::Sent(Payload::Block(new)) if block.is_air() => {
                self.write_for_hook(pos, source, new);
            }
            Body::Sent(Payload::Block(_)) => self.hand_back(message, Reason::Occupied),
            Body::Sent(Payload::Event(event)) => match self.addressee(pos, (*event).type_id()) {
                Ok(_) => _ = self.step(target, Input::Event(event)),
                Err(reason) => {
                    self.activity.outbox.hand_back(pos, source, Payload::Event(event), reason);
                }
            },
            Body::Sent(_) => self.hand_back(message, Reason::NoMachine),
        }
        true
    }

    /// Lets a block's machine take one step, if it has one.
    #[inline(always)]
    pub(super) fn step(&mut self, target: Target, input: Input) -> Outcome {
        let step = self.registry().vtable(target.block).map(|vtable| vtable.step);
        step.map_or(Outcome::Ignored, |step| step(self, &target, input))
    }
}
