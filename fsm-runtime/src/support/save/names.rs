//! The names of states in a save.

use core::fmt::{self, Display};

use serde::de::{DeserializeSeed, EnumAccess, Error, Unexpected, VariantAccess, Visitor};
use serde::{Deserializer, Serialize, Serializer};

use super::Schema;

/// How the machine itself is named where a state's name could stand.
const MACHINE: &str = "_";

/// The name of the enum that states are saved as, for formats that ask for one.
const ENUM: &str = "State";

impl Schema {
    /// The name that a state is saved under.
    pub(super) fn name(&self, state: Option<usize>) -> &'static str {
        state.map_or(MACHINE, |state| self.names[state])
    }

    /// A state's name in the table.
    pub(super) fn written_name(&self, state: Option<usize>) -> &'static str {
        state.map_or(MACHINE, |state| self.chart.states[state].name)
    }

    /// The state that a name stands for, or `None` for the machine.
    pub(super) fn owner(&self, name: &str) -> Result<Option<usize>, Unknown> {
        if name == MACHINE { Ok(None) } else { self.state(name).map(Some) }
    }

    /// The state that a name stands for.
    fn state(&self, name: &str) -> Result<usize, Unknown> {
        let names = || self.names.iter().copied().zip(0..).chain(self.aliases.iter().copied());
        // Format 1 has written names in some places, and those of `rename_all` in others.
        let written = self.chart.states.iter().map(|state| state.name).zip(0..);
        if let Some((_, state)) = names().chain(written).find(|(own, _)| *own == name) {
            return Ok(state);
        }
        let mut alike = names().filter(|(own, _)| letters(own).eq(letters(name)));
        match alike.next() {
            Some((_, state)) if alike.all(|(_, other)| other == state) => Ok(state),
            _ => Err(Unknown::new(self, name)),
        }
    }
}

/// What no `rename_all` changes about a name.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|letter| !b"_-".contains(letter)).map(|letter| letter.to_ascii_lowercase())
}

/// A name that the machine lacks, kept for a message. A long one is cut short.
#[derive(Clone, Copy)]
pub struct Unknown {
    pub machine: &'static str,
    bytes: [u8; Self::ROOM],
    length: u8,
    is_cut: bool,
}

impl Unknown {
    const ROOM: usize = 46;

    fn new(schema: &Schema, name: &str) -> Self {
        let length = name.floor_char_boundary(Self::ROOM);
        let mut bytes = [0; Self::ROOM];
        bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
        Self {
            machine: schema.chart.name,
            bytes,
            length: length as u8,
            is_cut: length < name.len(),
        }
    }
}

impl Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let start = str::from_utf8(&self.bytes[..self.length.into()]).map_err(|_| fmt::Error)?;
        write!(f, "{start}{}", if self.is_cut { "…" } else { "" })
    }
}

/// Writes a state as the variant of an enum, which is a number in a format without names.
pub struct WriteState(pub &'static Schema, pub usize);

impl Serialize for WriteState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(schema, state) = self;
        serializer.serialize_unit_variant(ENUM, state as u32, schema.names[state])
    }
}

/// Reads what [`WriteState`] writes.
#[derive(Clone, Copy)]
pub struct ReadState(pub &'static Schema);

impl<'de> DeserializeSeed<'de> for ReadState {
    type Value = Result<usize, Unknown>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_enum(ENUM, self.0.names, self)
    }
}

impl<'de> Visitor<'de> for ReadState {
    type Value = Result<usize, Unknown>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a state of `{}`", self.0.chart.name)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Self::Value, A::Error> {
        match data.variant_seed(Variant(self.0))? {
            (Some(state), variant) => variant.unit_variant().map(|()| state),
            (None, variant) => {
                let name = super::seeds::Text(|name: &str| self.0.state(name));
                variant.newtype_variant_seed(name)
            }
        }
    }
}

/// Reads a state's name or number, or `None` for the tag in format 1's `{ "tag": "State" }`.
struct Variant(&'static Schema);

impl<'de> DeserializeSeed<'de> for Variant {
    type Value = Option<Result<usize, Unknown>>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Variant {
    type Value = Option<Result<usize, Unknown>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        ReadState(self.0).expecting(f)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        match usize::try_from(number) {
            Ok(state) if state < self.0.names.len() => Ok(Some(Ok(state))),
            _ => Err(E::invalid_value(Unexpected::Unsigned(number), &self)),
        }
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        let is_tag = self.0.tag == Some(name) && !self.0.names.contains(&name);
        Ok((!is_tag).then(|| self.0.state(name)))
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        self.visit_str(str::from_utf8(name).map_err(E::custom)?)
    }
}
