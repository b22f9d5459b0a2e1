//! Hands each value of a save to a reader, in formats with keys and in those without.

use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

use super::KEYS;
use super::seeds::Identifier;

/// Takes the values of a save.
pub trait Read<'de> {
    /// Reads the value of one of [`KEYS`].
    fn read<D: Deserializer<'de>>(&mut self, key: &str, from: D) -> Result<(), D::Error>;

    /// The keys that the save must have, as far as is known.
    fn keys(&self) -> &'static [&'static str];
}

/// Visits the whole save.
pub struct Save<'r, R>(pub &'r mut R);

/// Reads the value of one key.
struct Value<'r, R>(&'r mut R, &'static str);

impl<'de, R: Read<'de>> DeserializeSeed<'de> for Value<'_, R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.read(self.1, deserializer)
    }
}

impl<'de, R: Read<'de>> Visitor<'de> for Save<'_, R> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a saved machine")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let mut count = 0;
        while let Some(key) = self.0.keys().get(count) {
            values
                .next_element_seed(Value(self.0, key))?
                .ok_or_else(|| Error::missing_field(key))?;
            count += 1;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let find = |name: &str| {
            let position = KEYS.iter().position(|key| *key == name);
            position.ok_or_else(|| A::Error::unknown_field(name, &KEYS))
        };
        let mut is_read = [false; KEYS.len()];
        while let Some(position) = values.next_key_seed(Identifier(&KEYS, find))?.transpose()? {
            if core::mem::replace(&mut is_read[position], true) {
                return Err(Error::duplicate_field(KEYS[position]));
            }
            values.next_value_seed(Value(self.0, KEYS[position]))?;
        }
        match self.0.keys().iter().zip(is_read).find(|(_, is_read)| !is_read) {
            Some((key, _)) => Err(Error::missing_field(key)),
            None => Ok(()),
        }
    }
}
