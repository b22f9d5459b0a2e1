//! Reads lists, maps and strings piece by piece, so that loading needs no heap.

use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use super::refusal::Refusal;

/// Reads each element of a list with a seed, and gives it to a function.
#[derive(Clone, Copy)]
pub struct List<S, F>(S, F);

pub fn list<'de, S, F>(element: S, add: F) -> List<S, F>
where
    S: DeserializeSeed<'de>,
    F: FnMut(S::Value) -> Result<(), Refusal>,
{
    List(element, add)
}

impl<'de, S, F> DeserializeSeed<'de> for List<S, F>
where
    Self: Visitor<'de, Value = ()>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, S, F> Visitor<'de> for List<S, F>
where
    S: DeserializeSeed<'de> + Copy,
    F: FnMut(S::Value) -> Result<(), Refusal>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(element) = list.next_element_seed(self.0)? {
            self.1(element).map_err(Error::custom)?;
        }
        Ok(())
    }
}

/// Reads each key and value of a map with two seeds, and gives them to a function.
pub struct Map<K, V, F>(K, V, F);

pub fn map<'de, K, V, F>(key: K, value: V, add: F) -> Map<K, V, F>
where
    K: DeserializeSeed<'de>,
    V: DeserializeSeed<'de>,
    F: FnMut(K::Value, V::Value) -> Result<(), Refusal>,
{
    Map(key, value, add)
}

impl<'de, K, V, F> DeserializeSeed<'de> for Map<K, V, F>
where
    Self: Visitor<'de, Value = ()>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, K, V, F> Visitor<'de> for Map<K, V, F>
where
    K: DeserializeSeed<'de> + Copy,
    V: DeserializeSeed<'de> + Copy,
    F: FnMut(K::Value, V::Value) -> Result<(), Refusal>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry_seed(self.0, self.1)? {
            self.2(key, value).map_err(Error::custom)?;
        }
        Ok(())
    }
}

/// Reads a string, and gives what a function makes of it.
#[derive(Clone, Copy)]
pub struct Text<F>(pub F);

/// The same for the name of a struct's field. Some formats give its position among these names.
pub struct Identifier<F>(pub &'static [&'static str], pub F);

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for Text<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for Identifier<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl<T, F: FnOnce(&str) -> T> Visitor<'_> for Text<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<T, E> {
        self.visit_str(str::from_utf8(bytes).map_err(E::custom)?)
    }
}

impl<T, F: FnOnce(&str) -> T> Visitor<'_> for Identifier<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_u64<E: Error>(self, position: u64) -> Result<T, E> {
        match usize::try_from(position).ok().and_then(|position| self.0.get(position)) {
            Some(name) => self.visit_str(name),
            None => Err(E::invalid_value(Unexpected::Unsigned(position), &self)),
        }
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T, E> {
        Text(self.1).visit_str(name)
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<T, E> {
        Text(self.1).visit_bytes(name)
    }
}
