//! Users' values as CBOR, with errors as text.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn to_cbor(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).map_err(|error| match error {
        ciborium::ser::Error::Value(cause) => cause,
        other => other.to_string(),
    })?;
    Ok(bytes)
}

/// Like [`to_cbor`], but fails unless the bytes read back as a `T`. What cannot be loaded must not
/// pass as saved.
pub(crate) fn to_loadable<T: DeserializeOwned>(
    value: &(impl Serialize + ?Sized),
) -> Result<Vec<u8>, String> {
    let bytes = to_cbor(value)?;
    from_cbor::<T>(&bytes).map_err(|cause| format!("it could not be loaded again: {cause}"))?;
    Ok(bytes)
}

pub(crate) fn from_cbor<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    ciborium::from_reader(bytes).map_err(|error| match error {
        ciborium::de::Error::Semantic(_, cause) => cause,
        ciborium::de::Error::RecursionLimitExceeded => {
            "it is nested more than 256 levels deep".into()
        }
        other => format!("its bytes are damaged ({other})"),
    })
}
