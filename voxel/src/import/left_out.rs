//! The account of what an import did not take.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use glam::IVec2;

use super::anvil::TooOld;
use super::{Cause, ImportError, region};
use crate::ChunkPos;

/// The most chunks that one line of a list names.
const CHUNKS_IN_A_LINE: usize = 16;

/// What a file holds that a world does not. It displays as a list for people to read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    counts: BTreeMap<&'static str, usize>,
    pub(super) unread: Vec<Unread>,
}

impl LeftOut {
    pub(super) fn add(&mut self, what: &'static str, count: usize) {
        if count > 0 {
            *self.counts.entry(what).or_default() += count;
        }
    }

    /// Adds the account of another file.
    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(what, count)| self.add(what, count));
        self.unread.extend_from_slice(&other.unread);
    }

    /// Lists a region that could not be read, so that the others can be.
    ///
    /// # Errors
    /// Gives the error back if its file does not exist or is no region: that is a wrong path.
    pub fn skip(&mut self, error: ImportError) -> Result<(), ImportError> {
        if !error.chunks.is_empty() {
            self.unread.extend(error.chunks);
        } else if region::has_extension(&error.path) && error.path.symlink_metadata().is_ok() {
            self.unread.push(Unread {
                origin: region::origin(&error.path),
                slot: None,
                cause: error.cause.to_string(),
                is_damaged: true,
                path: error.path,
            });
        } else {
            return Err(error);
        }
        Ok(())
    }

    /// Each kind of thing that a world has no place for, with how many there were.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, usize)> {
        self.counts.iter().map(|(&what, &count)| (what, count))
    }

    /// The chunks and regions that could not be read.
    pub fn unread(&self) -> &[Unread] {
        &self.unread
    }

    /// The same as lines of text, with one line for the chunks of a file that share a cause.
    pub fn unread_lines(&self) -> impl Iterator<Item = String> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for unread in &self.unread {
            groups.entry((&unread.path, &unread.cause)).or_default().push(unread);
        }
        groups.into_iter().map(|((path, cause), group)| {
            if let [only] = group[..] {
                return only.to_string();
            }
            let places: Vec<_> = group.iter().take(CHUNKS_IN_A_LINE).map(|it| it.place()).collect();
            let more = if group.len() > places.len() { " and others" } else { "" };
            let (path, count, places) = (path.display(), group.len(), places.join(", "));
            format!("{path}: {count} chunks, at {places}{more}: {cause}")
        })
    }

    /// Whether something is left out because it is damaged, and not merely old or of no use.
    pub fn has_damage(&self) -> bool {
        self.unread.iter().any(|unread| unread.is_damaged)
    }

    /// Whether everything was taken.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty() && self.unread.is_empty()
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.iter().map(|(what, count)| format!("{what}: {count}"));
        f.write_str(&counts.chain(self.unread_lines()).collect::<Vec<_>>().join("\n"))
    }
}

/// A chunk or a whole region that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    /// The region's file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: String,
    /// False for a sound chunk from before Minecraft 1.13.
    pub is_damaged: bool,
    /// The region's first chunk, if its other chunks or its name tell.
    origin: Option<IVec2>,
    /// The chunk's place in the region, or `None` for all of it.
    slot: Option<IVec2>,
}

impl Unread {
    pub(super) fn chunk(path: &Path, origin: Option<IVec2>, slot: IVec2, cause: &Cause) -> Self {
        let is_damaged = !cause.is::<TooOld>();
        Self { path: path.into(), cause: cause.to_string(), is_damaged, origin, slot: Some(slot) }
    }

    /// Whether the chunk at this position may be in what was not read.
    pub fn may_hold(&self, pos: ChunkPos) -> bool {
        let pos = IVec2::new(pos.x, pos.z);
        self.origin.is_none_or(|origin| origin == pos & !31)
            && self.slot.is_none_or(|slot| slot == pos & 31)
    }

    pub(super) fn place(&self) -> String {
        let pos = self.origin.unwrap_or_default() + self.slot.unwrap_or_default();
        let within = if self.origin.is_some() { "" } else { " of the region" };
        format!("{}{within}", ChunkPos::new(pos.x, pos.y))
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chunk = self.slot.map(|_| format!("chunk {}: ", self.place())).unwrap_or_default();
        write!(f, "{}: {chunk}{}", self.path.display(), self.cause)
    }
}
