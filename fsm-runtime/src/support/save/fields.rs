//! The `fields` of a save: a record, or nothing, for each state that has fields.

use core::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Schema;
use super::refusal::Refusal;
use super::seeds::Identifier;

/// The name of the struct, for formats that write one.
const STRUCT: &str = "__Fields";

/// The records of a machine that is being saved.
pub trait WriteFields {
    /// Writes an `Option` for each of [`Schema::owners`], under its name.
    fn write<S: SerializeStruct>(&self, names: &[&'static str], to: &mut S)
    -> Result<(), S::Error>;
}

/// The records of a machine that is being loaded.
pub trait ReadFields<'de> {
    /// Reads the `Option` of the state at this position in [`Schema::owners`], and says whether it
    /// held a record.
    fn read<D: Deserializer<'de>>(&mut self, owner: usize, from: D) -> Result<bool, D::Error>;
}

impl WriteFields for () {
    fn write<S: SerializeStruct>(&self, _: &[&'static str], _: &mut S) -> Result<(), S::Error> {
        Ok(())
    }
}

impl<'de> ReadFields<'de> for () {
    fn read<D: Deserializer<'de>>(&mut self, _: usize, _: D) -> Result<bool, D::Error> {
        Ok(false)
    }
}

/// A field that a record may lack. Unlike an `Option`, it is saved as the value alone.
#[derive(Debug)]
pub struct Field<T>(Option<T>);

impl<T> Field<T> {
    /// The field of a record that lacks it.
    pub const fn missing() -> Self {
        Self(None)
    }

    /// The field of a record that has it.
    pub const fn present(value: T) -> Self {
        Self(Some(value))
    }

    /// Takes the value out.
    pub const fn take(&mut self) -> Option<T> {
        self.0.take()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Field<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::present)
    }
}

/// The error for a field that the save lacks, and that has no default to take.
#[cold]
pub fn missing_field<E: Error>(state: &'static str, field: &'static str) -> E {
    E::custom(Refusal::MissingField { state, field })
}

/// Reads one record for [`ReadFields::read`].
pub fn read_record<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    record: &mut Option<T>,
    deserializer: D,
) -> Result<bool, D::Error> {
    *record = Option::deserialize(deserializer)?;
    Ok(record.is_some())
}

/// Writes the records.
pub struct WriteRecords<'a, F>(pub &'static Schema, pub &'a F);

impl<F: WriteFields> Serialize for WriteRecords<'_, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut records = serializer.serialize_struct(STRUCT, self.0.owners.len())?;
        self.1.write(self.0.owner_names, &mut records)?;
        records.end()
    }
}

/// Reads the records, and notes the [optional](Schema::optional) fields whose state has one.
pub struct ReadRecords<'a, F> {
    pub schema: &'static Schema,
    pub fields: &'a mut F,
    pub has_record: &'a mut [bool],
}

impl<'de, F: ReadFields<'de>> DeserializeSeed<'de> for ReadRecords<'_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct(STRUCT, self.schema.owner_names, self)
    }
}

impl<'de, F: ReadFields<'de>> Visitor<'de> for ReadRecords<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the fields of each state")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut records: A) -> Result<(), A::Error> {
        for owner in 0..self.schema.owners.len() {
            let record = records.next_element_seed(Record(&mut self, owner))?;
            record.ok_or_else(|| Error::invalid_length(owner, &self))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut records: A) -> Result<(), A::Error> {
        let schema = self.schema;
        let key = || Identifier(schema.owner_names, |name: &str| schema.owner(name));
        while let Some(state) = records.next_key_seed(key())? {
            if let Some(owner) = state.ok().and_then(|own| schema.owners.binary_search(&own).ok()) {
                records.next_value_seed(Record(&mut self, owner))?;
            } else if records.next_value::<Option<IgnoredAny>>()?.is_some() {
                // A state that has lost its fields loads. One that was renamed must not lose them.
                state.map_err(|name| Error::custom(Refusal::from(name)))?;
            }
        }
        Ok(())
    }
}

/// Reads the record of one owner.
struct Record<'r, 'a, F>(&'r mut ReadRecords<'a, F>, usize);

impl<'de, F: ReadFields<'de>> DeserializeSeed<'de> for Record<'_, '_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Self(ReadRecords { schema, fields, has_record }, owner) = self;
        if fields.read(owner, deserializer)? {
            for (field, has_record) in schema.optional.iter().zip(has_record.iter_mut()) {
                *has_record |= field.owner == schema.owners[owner];
            }
        }
        Ok(())
    }
}
