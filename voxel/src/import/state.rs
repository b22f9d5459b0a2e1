//! An entry of a section's palette, in each of Minecraft's spellings.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::{BlockId, Error, Registry};

/// A block state's name, with its properties in brackets.
///
/// Until 26.2 an entry is `{Name, Properties}`. From 26.3 on it is `{id, properties}`, or for a
/// default state a plain string, which a list of compounds wraps as `{"": name}`.
pub(super) struct State(String);

impl State {
    pub fn intern(&self, registry: &Registry) -> Result<BlockId, Error> {
        if self.0 == "minecraft:air" { Ok(BlockId::AIR) } else { registry.intern(&self.0) }
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StateVisitor)
    }
}

#[derive(serde::Deserialize)]
#[serde(field_identifier)]
enum Key {
    #[serde(alias = "id", alias = "")]
    Name,
    #[serde(alias = "properties")]
    Properties,
    #[serde(other)]
    Other,
}

struct StateVisitor;

impl<'de> Visitor<'de> for StateVisitor {
    type Value = State;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a block state")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<State, E> {
        Ok(State(name.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<State, A::Error> {
        let mut name: Option<String> = None;
        let mut properties: BTreeMap<String, String> = BTreeMap::new();
        while let Some(key) = map.next_key()? {
            match key {
                Key::Name => name = Some(map.next_value()?),
                Key::Properties => properties = map.next_value()?,
                Key::Other => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        let mut text = name.ok_or_else(|| de::Error::custom("a block state has no name"))?;
        for (index, (key, value)) in properties.iter().enumerate() {
            text.extend([if index == 0 { "[" } else { "," }, key, "=", value]);
        }
        if !properties.is_empty() {
            text.push(']');
        }
        Ok(State(text))
    }
}
