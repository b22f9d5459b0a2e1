//! Reads the lists and maps of a save into tables of a fixed size, so that loading needs no heap.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Saved, name};
use crate::__private::{Queue, Set};
use crate::StateId;

/// What one list or map is read into.
pub trait Table {
    const EMPTY: Self;
    /// An element of a list, or a key with its value.
    type Entry;

    fn add<E: Error>(&mut self, entry: Self::Entry) -> Result<(), E>;
}

/// A table that is saved as a list.
pub struct Listed<T>(pub T);

/// A table that is saved as a map.
pub struct Paired<T>(pub T);

impl<'de, T: Table<Entry: Deserialize<'de>>> Deserialize<'de> for Listed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(T::EMPTY))
    }
}

impl<'de, T: Table<Entry: Deserialize<'de>>> Visitor<'de> for Listed<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(entry) = list.next_element()? {
            self.0.add(entry)?;
        }
        Ok(self)
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>, T: Table<Entry = (K, V)>> Deserialize<'de>
    for Paired<T>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(T::EMPTY))
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>, T: Table<Entry = (K, V)>> Visitor<'de>
    for Paired<T>
{
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.add(entry)?;
        }
        Ok(self)
    }
}

/// A table with named rows.
pub trait Named {
    fn names() -> impl Iterator<Item = &'static str>;
}

/// A name, read as its row in a table, or `None` if that row is gone. Spaces do not count.
pub struct Key<T>(Option<usize>, PhantomData<T>);

impl<'de, T: Named> Deserialize<'de> for Key<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Self(None, PhantomData))
    }
}

impl<T: Named> Visitor<'_> for Key<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, saved: &str) -> Result<Self, E> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|letter| *letter != b' ')
        }
        Ok(Self(T::names().position(|name| letters(name).eq(letters(saved))), PhantomData))
    }
}

pub struct States<M, const WORDS: usize> {
    pub set: Set<WORDS>,
    machine: PhantomData<M>,
}

impl<M: Saved, const WORDS: usize> Table for States<M, WORDS> {
    const EMPTY: Self = Self { set: Set::EMPTY, machine: PhantomData };
    type Entry = M::Id;

    fn add<E: Error>(&mut self, id: M::Id) -> Result<(), E> {
        self.set.insert(id.index());
        Ok(())
    }
}

pub struct Timers<M, const ROWS: usize> {
    pub left: [Option<u64>; ROWS],
    machine: PhantomData<M>,
}

impl<M: Saved, const ROWS: usize> Named for Timers<M, ROWS> {
    fn names() -> impl Iterator<Item = &'static str> {
        M::TIMERS.iter().map(|timer| timer.key)
    }
}

impl<M: Saved, const ROWS: usize> Table for Timers<M, ROWS> {
    const EMPTY: Self = Self { left: [None; ROWS], machine: PhantomData };
    type Entry = (Key<Self>, u64);

    fn add<E: Error>(&mut self, (Key(row, _), left): Self::Entry) -> Result<(), E> {
        if let Some(row) = row {
            self.left[row] = Some(left);
        }
        Ok(())
    }
}

pub struct Spent<M, const ROWS: usize> {
    pub is_spent: [bool; ROWS],
    machine: PhantomData<M>,
}

impl<M: Saved, const ROWS: usize> Table for Spent<M, ROWS> {
    const EMPTY: Self = Self { is_spent: [false; ROWS], machine: PhantomData };
    type Entry = Key<Timers<M, ROWS>>;

    fn add<E: Error>(&mut self, Key(row, _): Self::Entry) -> Result<(), E> {
        if let Some(row) = row {
            self.is_spent[row] = true;
        }
        Ok(())
    }
}

pub struct Elapsed<M, const WATCHED: usize> {
    pub nanos: [u64; WATCHED],
    machine: PhantomData<M>,
}

impl<M: Saved, const WATCHED: usize> Named for Elapsed<M, WATCHED> {
    fn names() -> impl Iterator<Item = &'static str> {
        M::WATCHES.iter().map(|&(state, _)| name::<M>(state))
    }
}

impl<M: Saved, const WATCHED: usize> Table for Elapsed<M, WATCHED> {
    const EMPTY: Self = Self { nanos: [0; WATCHED], machine: PhantomData };
    type Entry = (Key<Self>, u64);

    fn add<E: Error>(&mut self, (Key(row, _), nanos): Self::Entry) -> Result<(), E> {
        if let Some(row) = row {
            self.nanos[row] = nanos;
        }
        Ok(())
    }
}

pub struct History<M: Saved, const SLOTS: usize> {
    pub children: [Option<M::Id>; SLOTS],
}

impl<M: Saved, const SLOTS: usize> Table for History<M, SLOTS> {
    const EMPTY: Self = Self { children: [None; SLOTS] };
    type Entry = (M::Id, M::Id);

    /// States may have been put between the two since, and each of those remembers the way too.
    fn add<E: Error>(&mut self, (parent, remembered): Self::Entry) -> Result<(), E> {
        let mut child = remembered.index();
        for ancestor in M::CHART.ancestors(child) {
            if let Ok(slot) = M::REMEMBERED.binary_search(&ancestor) {
                self.children[slot] = Some(M::Id::ALL[child]);
            }
            if ancestor == parent.index() {
                return Ok(());
            }
            child = ancestor;
        }
        Err(E::custom(format_args!(
            "the history of `{parent}` has `{remembered}`, which is not inside it"
        )))
    }
}

pub struct Deferred<Q>(pub Q);

impl<Q: Queue> Table for Deferred<Q> {
    const EMPTY: Self = Self(Q::EMPTY);
    type Entry = Q::Item;

    fn add<E: Error>(&mut self, event: Q::Item) -> Result<(), E> {
        if !self.0.has_room() {
            let room = self.0.waiting();
            return Err(E::custom(format_args!(
                "the save has more deferred events than the {room} that this machine can keep"
            )));
        }
        self.0.push(event);
        Ok(())
    }
}
