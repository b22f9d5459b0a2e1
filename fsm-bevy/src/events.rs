//! Sending events to machines.
//!
//! An event is a command, and is handled as it is applied. So no event waits anywhere between two
//! systems, where a save or a rollback could miss it.

use std::any::type_name;
use std::collections::VecDeque;

use bevy_ecs::prelude::*;

/// Sends events to machines, from [`Commands`] or the [`World`].
///
/// An event reaches the machines that take events of its type, in the order in which they were added
/// to the app. It is handled when the command is applied, or for a `World` at once. The commands of
/// the hooks that it runs are applied before the sender's next command.
pub trait SendEvent {
    /// Sends the event to one entity. Nothing happens if it has no such machine, or is despawned.
    fn send_to<E: Clone + Send + Sync + 'static>(&mut self, entity: Entity, event: E);

    /// Sends the event to every entity that is not disabled.
    fn send_to_all<E: Clone + Send + Sync + 'static>(&mut self, event: E);
}

impl SendEvent for Commands<'_, '_> {
    fn send_to<E: Clone + Send + Sync + 'static>(&mut self, entity: Entity, event: E) {
        self.queue(SendCommand { target: Some(entity), event });
    }

    fn send_to_all<E: Clone + Send + Sync + 'static>(&mut self, event: E) {
        self.queue(SendCommand { target: None, event });
    }
}

impl SendEvent for World {
    fn send_to<E: Clone + Send + Sync + 'static>(&mut self, entity: Entity, event: E) {
        SendCommand { target: Some(entity), event }.handle_error().apply(self);
    }

    fn send_to_all<E: Clone + Send + Sync + 'static>(&mut self, event: E) {
        SendCommand { target: None, event }.handle_error().apply(self);
    }
}

/// An event for one entity, or for all.
struct SendCommand<E> {
    target: Option<Entity>,
    event: E,
}

/// An event with the means to copy it, since a machine's event type need not be `Clone` until it is sent.
pub(crate) struct Copies<E> {
    event: E,
    clone: fn(&E) -> E,
}

impl<E> Copies<E> {
    pub fn next(&self) -> E {
        (self.clone)(&self.event)
    }

    pub fn duplicate(&self) -> Self {
        Self { event: self.next(), clone: self.clone }
    }
}

/// Gives an event to the machines of one type, on one entity or on all.
pub(crate) type Receiver<E> = fn(&mut World, Option<Entity>, &Copies<E>);

#[derive(Resource)]
struct Receivers<E: 'static>(Vec<Receiver<E>>);

pub(crate) fn add_receiver<E: 'static>(world: &mut World, receiver: Receiver<E>) {
    world.init_resource::<Chain>();
    world.get_resource_or_insert_with(|| Receivers(Vec::new())).0.push(receiver);
}

/// Events that are sent in answer to each other are handled on the stack, up to this depth.
const MAX_DEPTH: usize = 32;
/// How many events may follow from one, beyond that depth.
const MAX_OVERFLOW: usize = 1_000_000;

/// The events that follow from the one being handled. It is empty between commands.
#[derive(Resource, Default)]
struct Chain {
    depth: usize,
    is_overflowing: bool,
    /// The events that were sent too deep, and wait for the stack to unwind.
    overflow: VecDeque<Delivery>,
}

type Delivery = Box<dyn FnOnce(&mut World) + Send + Sync>;

/// One level of the chain, which ends even if a hook panics.
struct Level<'w>(&'w mut World);

impl Drop for Level<'_> {
    fn drop(&mut self) {
        if let Some(mut chain) = self.0.get_resource_mut::<Chain>() {
            chain.depth -= 1;
            if chain.depth == 0 {
                *chain = Chain::default();
            }
        }
    }
}

impl<E: Clone + Send + Sync + 'static> Command for SendCommand<E> {
    type Out = Result;

    fn apply(self, world: &mut World) -> Result {
        let name = type_name::<E>();
        if !world.contains_resource::<Receivers<E>>() {
            return Err(format!(
                "no machine takes events of the type `{name}`; call `add_machine` for one"
            )
            .into());
        }
        let mut chain = world.resource_mut::<Chain>();
        // Once one event waits, all later ones do, so that none overtakes it.
        if chain.depth == MAX_DEPTH || chain.is_overflowing {
            chain.is_overflowing = true;
            chain.overflow.push_back(Box::new(move |world| self.deliver(world)));
            return Ok(());
        }
        chain.depth += 1;
        let is_first = chain.depth == 1;
        let level = Level(world);
        self.deliver(level.0);
        if !is_first {
            return Ok(());
        }
        for _ in 0..=MAX_OVERFLOW {
            match level.0.resource_mut::<Chain>().overflow.pop_front() {
                Some(deliver) => deliver(level.0),
                None => return Ok(()),
            }
        }
        Err(format!("machines keep answering each other: over a million events have followed from one `{name}`").into())
    }
}

impl<E: Clone + 'static> SendCommand<E> {
    fn deliver(self, world: &mut World) {
        let copies = Copies { event: self.event, clone: E::clone };
        for position in 0..world.resource::<Receivers<E>>().0.len() {
            world.resource::<Receivers<E>>().0[position](world, self.target, &copies);
        }
    }
}
