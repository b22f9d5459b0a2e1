//! A chunk as bytes. `docs/world-format.md` describes them.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use glam::{IVec3, ivec3};
use rustc_hash::{FxBuildHasher, FxHashMap};
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, get_frame_content_size};

use super::StoreError;
use crate::registry::Intern;
use crate::{BlockId, Chunk, ChunkPos, Error, Registry, Section, TileData, TileFormat};

/// The most that a chunk may take before compression. Blocks alone stay under 5 MiB.
pub(super) const MAX_BYTES: usize = 64 << 20;

/// Stands in the place of a section's Y before a chunk's timers and data.
const TRAILER: i16 = i16::MAX;
/// The time left on a timer that is spent.
const SPENT: u64 = u64::MAX;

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
    encode(pos, chunk, registry).map(|(bytes, _)| bytes)
}

/// Also gives the blocks that the chunk names.
pub(super) fn encode(
    pos: ChunkPos,
    chunk: &Chunk,
    registry: &Registry,
) -> Result<(Vec<u8>, Vec<BlockId>), StoreError> {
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
    for &block in &palette {
        if !registry.contains(block) {
            return Err(Error::UnknownBlock(block).into());
        }
        out.bytes(registry.name(block).as_bytes());
    }
    out.count(chunk.tiles().len());
    for (at, tile) in chunk.tiles() {
        out.place(pos, at)?;
        out.0.push(u8::from(tile.format == TileFormat::Foreign));
        out.bytes(tile.name.as_bytes());
        out.bytes(&tile.bytes);
    }
    out.0.extend(sections);
    write_trailer(pos, chunk, &mut out)?;
    if out.0.len() > MAX_BYTES {
        return Err(StoreError::ChunkTooLarge(pos));
    }
    Ok((compress(&out.0)?, palette))
}

fn write_trailer(pos: ChunkPos, chunk: &Chunk, out: &mut Writer) -> Result<(), Error> {
    let extras = chunk.extras();
    if extras.timers.is_empty() && extras.data.is_empty() {
        return Ok(());
    }
    out.0.extend(TRAILER.to_le_bytes());
    let timers =
        || extras.timers.iter().flat_map(|(cell, it)| it.iter().map(|timer| (*cell, timer)));
    let mut keys: Vec<&str> = timers().map(|(_, (key, _))| &**key).collect();
    keys.sort_unstable();
    keys.dedup();
    out.count(keys.len());
    keys.iter().for_each(|key| out.bytes(key.as_bytes()));
    out.count(timers().count());
    for (cell, (key, left)) in timers() {
        out.place(pos, cell.pos())?;
        out.count(keys.partition_point(|other| *other < &**key));
        out.0.extend(left.map_or(SPENT, |left| left.as_nanos() as u64).to_le_bytes());
    }
    out.count(extras.data.len());
    for (name, bytes) in &extras.data {
        out.bytes(name.as_bytes());
        out.bytes(bytes);
    }
    Ok(())
}

pub(super) fn compress(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    COMPRESSOR.with_borrow_mut(|zstd| zstd.compress(bytes))
}

/// Reads what [`encode_chunk`] wrote, and registers the blocks that the registry lacks.
///
/// # Errors
/// If the bytes are anything but the chunk at `pos`, or the registry is full. No input panics.
pub fn decode_chunk(pos: ChunkPos, bytes: &[u8], registry: &Registry) -> Result<Chunk, StoreError> {
    decode(pos, bytes, &|name| registry.intern(name))
}

pub(super) fn decode(pos: ChunkPos, bytes: &[u8], intern: Intern) -> Result<Chunk, StoreError> {
    expand(bytes).and_then(|plain| parse(pos, Reader(&plain), intern)).map_err(
        |fault| match fault {
            Fault::World(full @ Error::TooManyBlocks(_)) => full.into(),
            fault => StoreError::DamagedChunk { pos, cause: fault.to_string() },
        },
    )
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0}")]
    Bytes(&'static str),
    #[error(transparent)]
    Zstd(#[from] std::io::Error),
    #[error(transparent)]
    World(#[from] Error),
}

pub(super) fn expand(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let size =
        get_frame_content_size(bytes).ok().flatten().filter(|&size| size <= MAX_BYTES as u64);
    let size = size.ok_or(Fault::Bytes("it does not start with a size within the limit"))?;
    Ok(DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(bytes, size as usize))?)
}

fn parse(pos: ChunkPos, mut input: Reader, intern: Intern) -> Result<Chunk, Fault> {
    if [input.array()?, input.array()?].map(i32::from_le_bytes) != [pos.x, pos.z] {
        return Err(Fault::Bytes("it holds another chunk"));
    }
    let names = input.count()?;
    if names > BlockId::LIMIT {
        return Err(Fault::Bytes("its palette is too long"));
    }
    let mut palette = Vec::with_capacity(names.min(256));
    for _ in 0..names {
        palette.push(intern(input.text()?)?);
    }

    let mut chunk = Chunk::new();
    for _ in 0..input.count()? {
        let at = input.place()?;
        let format = match input.array()? {
            [0] => TileFormat::Machine,
            [1] => TileFormat::Foreign,
            _ => return Err(Fault::Bytes("a tile entity has an unknown format")),
        };
        let tile = TileData { name: input.text()?.into(), format, bytes: input.bytes()?.into() };
        if chunk.set_tile(at, tile).is_some() {
            return Err(Fault::Bytes("two tile entities share a place"));
        }
    }

    let mut below = None;
    while !input.0.is_empty() {
        let y = i16::from_le_bytes(input.array()?);
        if y == TRAILER {
            parse_trailer(&mut input, &mut chunk)?;
            break;
        }
        if below.replace(y) >= Some(y) {
            return Err(Fault::Bytes("its sections are out of order"));
        }
        chunk.set_section(y.into(), Section::decode(&mut input.0, &palette)?)?;
    }
    Ok(chunk)
}

fn parse_trailer(input: &mut Reader, chunk: &mut Chunk) -> Result<(), Fault> {
    let keys = (0..input.count()?).map(|_| input.text().map(Arc::<str>::from));
    let keys: Vec<_> = keys.collect::<Result<_, _>>()?;
    for _ in 0..input.count()? {
        let at = input.place()?;
        let key = keys.get(input.count()?).ok_or(Fault::Bytes("a timer has no key"))?;
        let left = Some(u64::from_le_bytes(input.array()?)).filter(|&left| left != SPENT);
        chunk.add_timer(at, key.clone(), left.map(Duration::from_nanos));
    }
    for _ in 0..input.count()? {
        chunk.put_data(input.text()?, input.bytes()?.into());
    }
    if input.0.is_empty() { Ok(()) } else { Err(Fault::Bytes("it has bytes after its end")) }
}

struct Writer(Vec<u8>);

impl Writer {
    /// A count that does not fit makes the chunk too large anyway.
    fn count(&mut self, count: usize) {
        self.0.extend((count as u32).to_le_bytes());
    }

    /// A position within the chunk at `pos`.
    fn place(&mut self, pos: ChunkPos, at: IVec3) -> Result<(), Error> {
        let y = i16::try_from(at.y).map_err(|_| Error::OutOfRange(pos.origin() + at))?;
        self.0.extend(y.to_le_bytes());
        self.0.push((at.z << 4 | at.x) as u8);
        Ok(())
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

    fn place(&mut self) -> Result<IVec3, Fault> {
        let (y, [column]) = (i16::from_le_bytes(self.array()?), self.array()?);
        Ok(ivec3((column & 15).into(), y.into(), (column >> 4).into()))
    }

    fn bytes(&mut self) -> Result<&'a [u8], Fault> {
        let len = self.count()?;
        self.0.split_off(..len).ok_or(Self::SHORT)
    }

    fn text(&mut self) -> Result<&'a str, Fault> {
        str::from_utf8(self.bytes()?).map_err(|_| Fault::Bytes("a name is not UTF-8"))
    }
}
