//! Finds where NBT values start and end, without decoding them.
//!
//! fastnbt recurses without a limit and panics on a list of end tags, so a chunk is measured here
//! before fastnbt sees it. The same walk cuts out tile entities byte for byte.

/// Minecraft's own limit on nesting.
const MAX_DEPTH: usize = 512;

const END: u8 = 0;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;

/// A value whose structure has been checked.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    tag: u8,
    payload: &'a [u8],
}

impl<'a> Value<'a> {
    /// Checks a whole document and returns its root compound.
    pub fn root(mut document: &'a [u8]) -> Result<Self, &'static str> {
        match entry(&mut document, 0)? {
            Some((_, root)) if root.tag == COMPOUND => Ok(root),
            _ => Err("its data is not NBT"),
        }
    }

    /// The entry of this name, if this is a compound.
    pub fn get(self, name: &str) -> Option<Self> {
        let mut rest = (self.tag == COMPOUND).then_some(self.payload)?;
        std::iter::from_fn(|| entry(&mut rest, 0).ok()?)
            .find_map(|(key, value)| (key == name.as_bytes()).then_some(value))
    }

    /// The items, if this is a list.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let (tag, mut rest) = match self.tag {
            LIST => (self.payload[0], &self.payload[5..]),
            _ => (END, &[][..]),
        };
        std::iter::from_fn(move || value(&mut rest, tag, 0).ok())
    }

    /// This value as a document of its own, with an empty name.
    pub fn to_document(self) -> Vec<u8> {
        [&[self.tag, 0, 0], self.payload].concat()
    }
}

fn take<'a>(rest: &mut &'a [u8], len: usize) -> Result<&'a [u8], &'static str> {
    rest.split_off(..len).ok_or("its NBT data ends early")
}

fn length(rest: &mut &[u8], width: usize) -> Result<usize, &'static str> {
    Ok(take(rest, width)?.iter().fold(0, |len, &byte| len << 8 | usize::from(byte)))
}

fn array<'a>(rest: &mut &'a [u8], width: usize, item: usize) -> Result<&'a [u8], &'static str> {
    let len = length(rest, width)?;
    take(rest, len.saturating_mul(item))
}

/// The next entry of a compound, or `None` at its end.
fn entry<'a>(
    rest: &mut &'a [u8],
    depth: usize,
) -> Result<Option<(&'a [u8], Value<'a>)>, &'static str> {
    match take(rest, 1)?[0] {
        END => Ok(None),
        tag => Ok(Some((array(rest, 2, 1)?, value(rest, tag, depth)?))),
    }
}

fn value<'a>(rest: &mut &'a [u8], tag: u8, depth: usize) -> Result<Value<'a>, &'static str> {
    if depth > MAX_DEPTH {
        return Err("its NBT data is nested more than 512 levels deep");
    }
    let start = *rest;
    match tag {
        1 => _ = take(rest, 1)?,
        2 => _ = take(rest, 2)?,
        3 | 5 => _ = take(rest, 4)?,
        4 | 6 => _ = take(rest, 8)?,
        7 => _ = array(rest, 4, 1)?,
        8 => _ = array(rest, 2, 1)?,
        11 => _ = array(rest, 4, 4)?,
        12 => _ = array(rest, 4, 8)?,
        LIST => {
            let item = take(rest, 1)?[0];
            // Every item takes at least a byte, so a false length soon runs out of data.
            for _ in 0..length(rest, 4)? {
                value(rest, item, depth + 1)?;
            }
        }
        COMPOUND => while entry(rest, depth + 1)?.is_some() {},
        _ => return Err("its NBT data has an unknown tag"),
    }
    Ok(Value { tag, payload: &start[..start.len() - rest.len()] })
}
