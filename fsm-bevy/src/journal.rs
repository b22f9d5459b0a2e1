//! Collects the states that machines enter and leave, until observers can be told.
//!
//! A machine knows neither its entity nor the world. So its listener writes to a journal of the
//! thread, which is open while this crate runs machines.

use std::cell::{Cell, RefCell};

use bevy_ecs::prelude::*;
use fsm_runtime::{Change, StateId};

use crate::{Entered, Exited, Paused, Resumed};

/// A change to a state of any machine.
pub(crate) struct Entry {
    entity: Entity,
    change: Change,
    state: usize,
    trigger: fn(&Self, &mut World),
}

impl Entry {
    pub fn trigger(&self, world: &mut World) {
        (self.trigger)(self, world);
    }

    fn trigger_as<Id: StateId>(&self, world: &mut World) {
        let (entity, state) = (self.entity, Id::ALL[self.state]);
        match self.change {
            Change::Enter => world.trigger(Entered { entity, state }),
            Change::Exit => world.trigger(Exited { entity, state }),
            Change::Pause => world.trigger(Paused { entity, state }),
            Change::Resume => world.trigger(Resumed { entity, state }),
        }
    }
}

thread_local! {
    static ENTRIES: RefCell<Option<Vec<Entry>>> = const { RefCell::new(None) };
    /// How many of the last entries have no entity yet.
    static UNSIGNED: Cell<usize> = const { Cell::new(0) };
}

/// The listener of every machine that `fsm!` declares.
pub fn listen<Id: StateId>(change: Change, state: Id) {
    ENTRIES.with_borrow_mut(|entries| {
        if let Some(entries) = entries {
            let (entity, state) = (Entity::PLACEHOLDER, state.index());
            entries.push(Entry { entity, change, state, trigger: Entry::trigger_as::<Id> });
            UNSIGNED.set(UNSIGNED.get() + 1);
        }
    });
}

/// Keeps the thread's journal open for as long as it lives.
pub(crate) struct Journal {
    /// The journal that was open before, if a hook runs a world of its own.
    outer: (Option<Vec<Entry>>, usize),
}

impl Journal {
    pub fn open() -> Self {
        Self { outer: (ENTRIES.replace(Some(Vec::new())), UNSIGNED.take()) }
    }

    /// Whether there are entries since the last call of [`sign`](Self::sign).
    #[inline(always)]
    pub fn has_news(&self) -> bool {
        UNSIGNED.with(Cell::get) > 0
    }

    /// Says whose machine has made those entries.
    pub fn sign(&mut self, entity: Entity) {
        ENTRIES.with_borrow_mut(|entries| {
            let latest = entries.iter_mut().flatten().rev().take(UNSIGNED.take());
            latest.for_each(|entry| entry.entity = entity);
        });
    }

    pub fn close(self) -> Vec<Entry> {
        ENTRIES.take().unwrap_or_default()
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        ENTRIES.set(self.outer.0.take());
        UNSIGNED.set(self.outer.1);
    }
}
