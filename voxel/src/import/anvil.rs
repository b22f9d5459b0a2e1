//! The NBT of Minecraft's chunks, from 1.13 on.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;

use fastnbt::LongArray;
use glam::{IVec2, ivec3};
use rayon::prelude::*;
use serde::Deserialize;

use super::nbt::Value;
use super::region::{self, Region, Slot};
use super::state::State;
use super::{Cause, Import, ImportError, LeftOut, Unread};
use crate::{Chunk, ChunkPos, Registry, TileData, TileFormat};

/// The first data version that names its blocks (snapshot 17w47a).
const NAMED_BLOCKS: i32 = 1451;
/// The first data version whose indices never straddle two words (snapshot 20w17a).
const PADDED_WORDS: i32 = 2529;
/// No list that is decoded here is longer than the palette of a section with 4,096 states, or the
/// index words of one; the margin is for editors that leave dead entries.
const MAX_LIST: usize = 8192;
const STRAYS: &str = "tile entities without an id or a place of their own";
/// An empty one takes a single byte, so a small file could hold hundreds of millions.
const MAX_STRAYS: usize = 1024;

#[derive(Deserialize)]
struct Head {
    #[serde(rename = "DataVersion")]
    version: Option<i32>,
}

#[derive(Deserialize)]
struct Level {
    #[serde(rename = "xPos")]
    x: i32,
    #[serde(rename = "zPos")]
    z: i32,
    #[serde(default, alias = "Sections")]
    sections: Vec<Section>,
}

#[derive(Deserialize)]
struct Section {
    #[serde(rename = "Y")]
    y: i32,
    block_states: Option<BlockStates>,
    #[serde(rename = "Palette")]
    old_palette: Option<Vec<State>>,
    #[serde(rename = "BlockStates")]
    old_words: Option<LongArray>,
}

#[derive(Deserialize)]
struct BlockStates {
    palette: Vec<State>,
    data: Option<LongArray>,
}

#[derive(Deserialize)]
struct TileHead {
    id: String,
    x: i32,
    y: i32,
    z: i32,
}

fn decode<'a, T: Deserialize<'a>>(document: &'a [u8]) -> Result<T, String> {
    fastnbt::from_bytes_with_opts(document, fastnbt::DeOpts::new().max_seq_len(MAX_LIST))
        .map_err(|error| format!("its NBT is not that of a chunk: {error}"))
}

pub(super) fn import(path: &Path, registry: &Registry) -> Result<Import, ImportError> {
    let refusal = |cause| ImportError::new(path, cause);
    let region = Region::open(path).map_err(refusal)?;
    let read_slot = |slot| read(&region.read(slot)?, registry);
    let results: Vec<_> = region.slots.par_iter().map(|&slot| (slot, read_slot(slot))).collect();
    region.check_allowance().map_err(refusal)?;

    let mut failures: Vec<(Slot, Cause)> = Vec::new();
    let mut found = Vec::new();
    for (slot, result) in results {
        match result {
            Ok(chunk) => found.push((slot, chunk)),
            Err(cause) => failures.push((slot, cause)),
        }
    }
    // Of two chunks that claim one position, the one that the table lists there is kept.
    found.sort_by_key(|&(slot, (pos, ..))| slot.at != IVec2::new(pos.x, pos.z) & 31);
    let origin = found.first().map(|&(_, (pos, ..))| IVec2::new(pos.x, pos.z) & !31);
    let mut chunks = BTreeMap::new();
    let mut left_out = LeftOut::default();
    for (slot, (pos, chunk, extras)) in found {
        if let Entry::Vacant(entry) = chunks.entry(pos) {
            entry.insert(chunk);
            left_out.merge(&extras);
        } else {
            failures.push((slot, format!("another chunk also claims to be {pos}").into()));
        }
    }

    let origin = origin.or_else(|| region::origin(path));
    let unread: Vec<_> =
        failures.iter().map(|(slot, cause)| Unread::chunk(path, origin, slot.at, cause)).collect();
    if chunks.is_empty() && !unread.is_empty() {
        return Err(ImportError::of_chunks(path, unread));
    }
    left_out.unread = unread;
    Ok(Import { chunks, is_overlay: false, left_out })
}

fn read(document: &[u8], registry: &Registry) -> Result<(ChunkPos, Chunk, LeftOut), Cause> {
    let root = Value::root(document)?;
    // Until 1.18 everything but the version was one level down.
    let body = root.get("Level").unwrap_or(root);
    if body.get("xPos").is_none() {
        return Err("it holds no blocks; those are in a world's `region` folder, not in `entities` or `poi`".into());
    }
    let version = match decode::<Head>(document)?.version {
        Some(version @ NAMED_BLOCKS..) => version,
        old => return Err(TooOld(old).into()),
    };
    let body_document = body.to_document();
    let level: Level = decode(&body_document)?;
    let pos = ChunkPos::new(level.x, level.z);
    if !pos.is_in_world() {
        return Err(format!("its position {pos} is outside the world").into());
    }

    let mut chunk = Chunk::new();
    for section in level.sections {
        let y = section.y;
        let blocks =
            section.blocks(version, registry).map_err(|cause| format!("section {y}: {cause}"))?;
        if let Some(blocks) = blocks {
            chunk.set_section(y, blocks)?;
        }
    }

    let list = |names: [&str; 2]| {
        names.map(|name| body.get(name)).into_iter().flatten().flat_map(Value::items)
    };
    let mut left_out = LeftOut::default();
    left_out.add(
        "chunks' biomes, light, structures and scheduled ticks, with any mobs in `entities` files",
        1,
    );
    left_out.add("mobs and other entities", list(["entities", "Entities"]).count());
    let mut strays = 0;
    for tile in list(["block_entities", "TileEntities"]) {
        let bytes = tile.to_document();
        let is_kept = match decode(&bytes) {
            Ok(TileHead { id: name, x, y, z }) if Chunk::SECTIONS.contains(&(y >> 4)) => {
                let tile = TileData { name, format: TileFormat::Foreign, bytes };
                chunk.set_tile(ivec3(x, y, z), tile).is_none()
            }
            _ => false,
        };
        strays += usize::from(!is_kept);
        if strays > MAX_STRAYS {
            return Err(format!("it has more than {MAX_STRAYS} {STRAYS}").into());
        }
    }
    left_out.add(STRAYS, strays);
    Ok((pos, chunk, left_out))
}

/// A chunk from before blocks had names, with its data version. It is not damaged.
#[derive(Debug, thiserror::Error)]
#[error(
    "it is from Minecraft {}, which numbers its blocks; \
     convert the world with \"Optimize World\" in 1.13 or later",
    release(*.0)
)]
pub(super) struct TooOld(Option<i32>);

fn release(version: Option<i32>) -> String {
    let Some(version) = version else {
        return "1.8 or earlier".into();
    };
    let release = match version {
        1344.. => "an early snapshot of 1.13",
        1343 => "1.12.2",
        1241.. => "1.12.1",
        1139.. => "1.12",
        819.. => "1.11",
        510.. => "1.10",
        _ => "1.9",
    };
    format!("{release} (data version {version})")
}

impl Section {
    /// `None` for a section that holds only light.
    fn blocks(self, version: i32, registry: &Registry) -> Result<Option<crate::Section>, Cause> {
        let (states, words) = match self.block_states {
            Some(states) => (states.palette, states.data),
            None => (self.old_palette.unwrap_or_default(), self.old_words),
        };
        let words = words.as_deref().unwrap_or(&[]);
        let palette: Vec<_> =
            states.iter().map(|state| state.intern(registry)).collect::<Result<_, _>>()?;
        Ok(match palette[..] {
            [] if words.iter().all(|&word| word == 0) => None,
            [block] => Some(crate::Section::uniform(block)),
            _ => Some(crate::Section::from_palette(
                &palette,
                &unpack(words, palette.len(), version)?,
            )?),
        })
    }
}

fn unpack(words: &[i64], states: usize, version: i32) -> Result<[u16; 4096], String> {
    let bits = states.next_power_of_two().ilog2().max(4) as usize;
    let padded = version >= PADDED_WORDS;
    let expected = if padded { 4096usize.div_ceil(64 / bits) } else { 64 * bits };
    if words.len() != expected {
        return Err(format!(
            "it has {} words of blocks, where {states} states need {expected}",
            words.len()
        ));
    }
    let mut indices = [0; 4096];
    let mask = (1 << bits) - 1;
    if padded {
        for (run, &word) in indices.chunks_mut(64 / bits).zip(words) {
            for (place, index) in run.iter_mut().enumerate() {
                *index = (word >> (place * bits)) as u16 & mask;
            }
        }
    } else {
        let word = |at: usize| u128::from(words.get(at).map_or(0, |&word| word as u64));
        for (place, index) in indices.iter_mut().enumerate() {
            let bit = place * bits;
            *index = ((word(bit / 64 + 1) << 64 | word(bit / 64)) >> (bit % 64)) as u16 & mask;
        }
    }
    Ok(indices)
}
