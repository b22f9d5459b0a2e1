//! The text of a block state: `kind[key=value,…]`.

use std::fmt;

use crate::Error;

/// A parsed name, with its keys sorted.
pub(super) struct StateName<'a> {
    pub kind: &'a str,
    pub pairs: Vec<(&'a str, &'a str)>,
}

impl<'a> StateName<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        Self::split(text.trim()).ok_or_else(|| Error::BadName(text.to_owned()))
    }

    /// Whether it has each key of another name, with the same value.
    pub fn has_all(&self, other: &StateName) -> bool {
        other.pairs.iter().all(|pair| self.pairs.contains(pair))
    }

    fn split(text: &'a str) -> Option<Self> {
        let (kind, list) = match text.split_once('[') {
            Some((kind, rest)) => (kind, rest.strip_suffix(']')?.trim()),
            None => (text, ""),
        };
        let mut pairs = Vec::new();
        for pair in list.split_terminator(',') {
            let (key, value) = pair.split_once('=')?;
            pairs.push((word(key)?, word(value)?));
        }
        pairs.sort_unstable();
        let repeats = pairs.windows(2).any(|pair| pair[0].0 == pair[1].0);
        (!repeats).then_some(Self { kind: word(kind)?, pairs })
    }
}

/// A name without its keys.
pub(super) fn kind_of(name: &str) -> &str {
    name.split_once('[').map_or(name, |(kind, _)| kind)
}

fn word(text: &str) -> Option<&str> {
    let text = text.trim();
    let reserved = |c: char| "[]=,".contains(c) || c.is_control();
    (!text.is_empty() && !text.contains(reserved)).then_some(text)
}

impl fmt::Display for StateName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        for (index, (key, value)) in self.pairs.iter().enumerate() {
            write!(f, "{}{key}={value}", if index == 0 { '[' } else { ',' })?;
        }
        f.write_str(if self.pairs.is_empty() { "" } else { "]" })
    }
}
