//! A replica's delta as bytes: the length of a header, the header, and then its chunks.

use std::sync::Arc;

use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::codec::{MAX_BYTES, compress, expand};
use super::{FORMAT, StoreError, decode_chunk, encode_chunk};
use crate::cbor::{from_cbor, to_cbor};
use crate::{BlockId, Bounds, Change, ChunkPos, Delta, Registry, TileData};

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    feed: u64,
    number: u64,
    is_streamed: bool,
    /// The edits number blocks by their place in this.
    names: Vec<String>,
    edits: Vec<Edit>,
    /// Each with the length of its bytes.
    chunks: Vec<(ChunkPos, usize)>,
    tiles: Vec<(IVec3, Option<TileData>)>,
}

#[derive(Serialize, Deserialize)]
enum Edit {
    Set(IVec3, usize, usize),
    Fill(Bounds, Option<usize>, usize),
    Left(ChunkPos),
}

impl Delta {
    /// Its bytes, compressed and with checksums. Blocks go by name, so the replica may number them
    /// as it likes.
    ///
    /// # Errors
    /// If its tile entities take more than 64 MiB.
    pub fn encode(&self) -> Result<Vec<u8>, StoreError> {
        let registry = &*self.registry;
        let (mut names, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut number = |block: BlockId| {
            *numbers.entry(block).or_insert_with(|| {
                names.push(registry.name(block).to_owned());
                names.len() - 1
            })
        };
        let edits = self.edits.iter().filter_map(|&edit| match edit {
            Change::Block { pos, old, new } => Some(Edit::Set(pos, number(old), number(new))),
            Change::Fill { bounds, old, new } => {
                Some(Edit::Fill(bounds, old.map(&mut number), number(new)))
            }
            Change::ChunkLeft(pos) => Some(Edit::Left(pos)),
            _ => None,
        });
        let edits = edits.collect();
        let bodies = self.chunks.par_iter().map(|(pos, chunk)| encode_chunk(*pos, chunk, registry));
        let bodies: Vec<_> = bodies.collect::<Result<_, _>>()?;
        let header = Header {
            format: FORMAT,
            feed: self.feed,
            number: self.number,
            is_streamed: self.is_streamed,
            names,
            edits,
            chunks: self
                .chunks
                .iter()
                .zip(&bodies)
                .map(|((pos, _), it)| (*pos, it.len()))
                .collect(),
            tiles: self.tiles.clone(),
        };
        let header = to_cbor(&header).map_err(StoreError::BadDelta)?;
        if header.len() > MAX_BYTES {
            return Err(StoreError::BadDelta("its tile entities take more than 64 MiB".into()));
        }
        let header = compress(&header)?;
        let mut bytes = [&(header.len() as u32).to_le_bytes(), &header[..]].concat();
        bodies.iter().for_each(|body| bytes.extend(body));
        Ok(bytes)
    }

    /// Reads what [`encode`](Self::encode) wrote, and registers the blocks that the replica's
    /// registry lacks.
    ///
    /// # Errors
    /// If the bytes are damaged or from a newer release, or the registry is full. No input panics.
    pub fn decode(bytes: &[u8], registry: &Arc<Registry>) -> Result<Self, StoreError> {
        let damaged = |cause: &str| StoreError::BadDelta(format!("it is damaged: {cause}"));
        let short = || damaged("it ends early");
        let (&len, mut rest) = bytes.split_first_chunk().ok_or_else(short)?;
        let header = rest.split_off(..u32::from_le_bytes(len) as usize).ok_or_else(short)?;
        let header = expand(header).map_err(|fault| damaged(&fault.to_string()))?;
        let header: Header = from_cbor(&header).map_err(|cause| damaged(&cause))?;
        if header.format > FORMAT {
            return Err(StoreError::NewerFormat(header.format));
        }

        let mut chunks = Vec::new();
        for (pos, len) in header.chunks {
            let body = rest.split_off(..len).ok_or_else(short)?;
            chunks.push((pos, decode_chunk(pos, body, registry)?));
        }
        if !rest.is_empty() {
            return Err(damaged("it has bytes after its end"));
        }
        let blocks = header.names.iter().map(|name| registry.intern(name));
        let blocks: Vec<_> = blocks.collect::<Result<_, _>>()?;
        let block =
            |at: usize| blocks.get(at).copied().ok_or_else(|| damaged("a block has no name"));
        let edits = header.edits.into_iter().map(|edit| {
            Ok(match edit {
                Edit::Set(pos, old, new) => {
                    Change::Block { pos, old: block(old)?, new: block(new)? }
                }
                Edit::Fill(bounds, old, new) => {
                    Change::Fill { bounds, old: old.map(block).transpose()?, new: block(new)? }
                }
                Edit::Left(pos) => Change::ChunkLeft(pos),
            })
        });
        Ok(Self {
            registry: registry.clone(),
            feed: header.feed,
            number: header.number,
            is_streamed: header.is_streamed,
            edits: edits.collect::<Result<_, StoreError>>()?,
            chunks,
            tiles: header.tiles,
        })
    }
}
