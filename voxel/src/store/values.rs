//! The game's own data in a save.

use serde::Serialize;
use serde::de::IgnoredAny;

use super::StoreError;
use crate::cbor::to_loadable;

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
        self.0.push((name.into(), to_loadable::<IgnoredAny>(value)));
        self
    }

    pub(super) fn into_bytes(self) -> impl Iterator<Item = Result<(String, Vec<u8>), StoreError>> {
        self.0.into_iter().map(|(name, bytes)| match bytes {
            Ok(bytes) => Ok((name, bytes)),
            Err(cause) => Err(StoreError::Value { name, cause }),
        })
    }
}
