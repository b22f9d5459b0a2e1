//! A chunk as bytes. `docs/world-format.md` describes them.

use std::cell::RefCell;

use glam::ivec3;
use rustc_hash::{FxBuildHasher, FxHashMap};
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, get_frame_content_size};

use super::StoreError;
use crate::{BlockId, Chunk, ChunkPos, Error, Registry, Section, TileData, TileFormat};

/// The most that a chunk may take before compression. Blocks alone stay under 5 MiB.
pub(super) const MAX_BYTES: usize = 64 << 20;

thread_local! {
    // Making a context costs more than using it once.
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::new({
        let mut compressor = Compressor::new(1).expect("zstd has a level 1");
        // Packed bricks repeat little: a shorter search is a seventh quicker, and as small.
        for parameter in [CParameter::ChecksumFlag(true), CParameter::MinMatch(6), CParameter::HashLog(11)] {
            compressor.set_parameter(parameter).expect("the parameters are in range");
        }
        compressor
    });
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// A chunk as the file holds it, with its blocks by name: also fit for sending over a network.
///
/// # Errors
/// If its tile entities take more than 64 MiB, or it has a block of another registry.
pub fn encode_chunk(
    pos: ChunkPos,
    chunk: &Chunk,
    registry: &Registry,
) -> Result<Vec<u8>, StoreError> {
    let mut palette = Vec::new();
    let mut numbers = FxHashMap::with_capacity_and_hasher(64, FxBuildHasher);
    let mut sections = Vec::with_capacity(chunk.resident_bytes());
    for (y, section) in chunk.sections() {
        sections.extend((y as i16).to_le_bytes());
        section.encode(&mut sections, |block| {
            *numbers.entry(block).or_insert_with(|| {
                palette.push(block);
                (palette.len() - 1) as u16
            })
        });
    }

    let mut out = Writer(Vec::with_capacity(sections.len() + 64 * palette.len()));
    out.0.extend([pos.x, pos.z].map(i32::to_le_bytes).as_flattened());
    out.count(palette.len());
    for block in palette {
        if !registry.contains(block) {
            return Err(Error::UnknownBlock(block).into());
        }
        out.bytes(registry.name(block).as_bytes());
    }
    out.count(chunk.tiles().len());
    for (at, tile) in chunk.tiles() {
        let y = i16::try_from(at.y).map_err(|_| Error::OutOfRange(pos.origin() + at))?;
        out.0.extend(y.to_le_bytes());
        out.0.extend([(at.z << 4 | at.x) as u8, u8::from(tile.format == TileFormat::Foreign)]);
        out.bytes(tile.name.as_bytes());
        out.bytes(&tile.bytes);
    }
    out.0.extend(sections);
    if out.0.len() > MAX_BYTES {
        return Err(StoreError::ChunkTooLarge(pos));
    }
    Ok(COMPRESSOR.with_borrow_mut(|zstd| zstd.compress(&out.0))?)
}

/// Reads what [`encode_chunk`] wrote, and registers the blocks that the registry lacks.
///
/// # Errors
/// If the bytes are anything but the chunk at `pos`, or the registry is full. No input panics.
pub fn decode_chunk(pos: ChunkPos, bytes: &[u8], registry: &Registry) -> Result<Chunk, StoreError> {
    expand(bytes).and_then(|plain| parse(pos, Reader(&plain), registry)).map_err(
        |fault| match fault {
            Fault::World(full @ Error::TooManyBlocks(_)) => full.into(),
            fault => StoreError::DamagedChunk { pos, cause: fault.to_string() },
        },
    )
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("{0}")]
    Bytes(&'static str),
    #[error(transparent)]
    Zstd(#[from] std::io::Error),
    #[error(transparent)]
    World(#[from] Error),
}

fn expand(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let size =
        get_frame_content_size(bytes).ok().flatten().filter(|&size| size <= MAX_BYTES as u64);
    let size = size.ok_or(Fault::Bytes("it does not start with a size within the limit"))?;
    Ok(DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(bytes, size as usize))?)
}

fn parse(pos: ChunkPos, mut input: Reader, registry: &Registry) -> Result<Chunk, Fault> {
    if [input.array()?, input.array()?].map(i32::from_le_bytes) != [pos.x, pos.z] {
        return Err(Fault::Bytes("it holds another chunk"));
    }
    let names = input.count()?;
    if names > BlockId::LIMIT {
        return Err(Fault::Bytes("its palette is too long"));
    }
    let mut palette = Vec::with_capacity(names.min(256));
    for _ in 0..names {
        palette.push(registry.intern(input.text()?)?);
    }

    let mut chunk = Chunk::new();
    for _ in 0..input.count()? {
        let y = i16::from_le_bytes(input.array()?);
        let (column, format) = match input.array()? {
            [column, 0] => (i32::from(column), TileFormat::Machine),
            [column, 1] => (i32::from(column), TileFormat::Foreign),
            _ => return Err(Fault::Bytes("a tile entity has an unknown format")),
        };
        let tile = TileData { name: input.text()?.into(), format, bytes: input.bytes()?.into() };
        if chunk.set_tile(ivec3(column & 15, y.into(), column >> 4), tile).is_some() {
            return Err(Fault::Bytes("two tile entities share a place"));
        }
    }

    let mut below = None;
    while !input.0.is_empty() {
        let y = i16::from_le_bytes(input.array()?);
        if below.replace(y) >= Some(y) {
            return Err(Fault::Bytes("its sections are out of order"));
        }
        chunk.set_section(y.into(), Section::decode(&mut input.0, &palette)?)?;
    }
    Ok(chunk)
}

struct Writer(Vec<u8>);

impl Writer {
    /// A count that does not fit makes the chunk too large anyway.
    fn count(&mut self, count: usize) {
        self.0.extend((count as u32).to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.extend(bytes);
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    const SHORT: Fault = Fault::Bytes("it ends early");

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (&array, rest) = self.0.split_first_chunk().ok_or(Self::SHORT)?;
        self.0 = rest;
        Ok(array)
    }

    fn count(&mut self) -> Result<usize, Fault> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    fn bytes(&mut self) -> Result<&'a [u8], Fault> {
        let len = self.count()?;
        self.0.split_off(..len).ok_or(Self::SHORT)
    }

    fn text(&mut self) -> Result<&'a str, Fault> {
        str::from_utf8(self.bytes()?).map_err(|_| Fault::Bytes("a name is not UTF-8"))
    }
}
