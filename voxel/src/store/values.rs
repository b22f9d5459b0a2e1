//! The game's own data in a save.

use serde::Serialize;

use super::StoreError;

/// Named values of the game's own, such as its agents, to be saved in one commit with the chunks.
///
/// A value stays in the file until a save holds another of its name. Read it with
/// [`Store::value`](super::Store::value).
#[derive(Debug, Default)]
pub struct Values(Vec<(String, Result<Vec<u8>, String>)>);

impl Values {
    /// No values.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a value as it is now, as CBOR. If it cannot be serialized, the save fails.
    #[must_use]
    pub fn with(mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Self {
        let mut bytes = Vec::new();
        let written = ciborium::into_writer(value, &mut bytes).map_err(|error| error.to_string());
        // CBOR is read to a limited depth, and a value that cannot be loaded must not pass as saved.
        let readable = written.and_then(|()| decode::<serde::de::IgnoredAny>(&bytes));
        self.0.push((name.into(), readable.map(|_| bytes)));
        self
    }

    pub(super) fn into_bytes(self) -> impl Iterator<Item = Result<(String, Vec<u8>), StoreError>> {
        self.0.into_iter().map(|(name, bytes)| match bytes {
            Ok(bytes) => Ok((name, bytes)),
            Err(cause) => Err(StoreError::Value { name, cause }),
        })
    }
}

pub(super) fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    ciborium::from_reader(bytes).map_err(|error| match error {
        ciborium::de::Error::Semantic(_, cause) => cause,
        ciborium::de::Error::RecursionLimitExceeded => {
            "it is nested more than 256 levels deep".into()
        }
        _ => "it is not CBOR".into(),
    })
}
