//! The container of a Minecraft region: a table of up to 1,024 compressed chunks.
//!
//! fastanvil gives no way to bound what a chunk expands to, accepts a chunk that is cut short and
//! does not know `.mcc` files, so the container is read here.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, PoisonError};

use flate2::read::{GzDecoder, ZlibDecoder};
use glam::IVec2;
use lz4_java_wrc::Lz4BlockInput;

use crate::ChunkPos;

/// The most that one chunk may take, compressed or not. Ordinary chunks take under 100 KiB.
const MAX_CHUNK_BYTES: u64 = 32 << 20;
/// A whole region may expand to this much, and to [`EXPANSION`] times its compressed size besides.
/// Ordinary ones expand about tenfold.
const BASE_ALLOWANCE: i64 = 128 << 20;
const EXPANSION: i64 = 64;

const SECTOR: u64 = 4096;
const HEADER: u64 = 2 * SECTOR;
/// Set in the compression byte of a chunk whose data is in a file of its own.
const EXTERNAL: u8 = 0x80;

pub(super) struct Region<'a> {
    path: &'a Path,
    file: Mutex<File>,
    /// How many more bytes its chunks may expand to.
    allowance: AtomicI64,
    /// Its chunks, in the order of the file.
    pub slots: Vec<Slot>,
}

/// An entry of a region's table.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The chunk's place in the region, from 0 to 31 on each axis.
    at: IVec2,
    start: u64,
    end: u64,
}

pub(super) fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mca"))
}

impl<'a> Region<'a> {
    pub fn open(path: &'a Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let len = file.metadata()?.len();
        let mut table = [0; SECTOR as usize];
        if len >= HEADER {
            file.read_exact(&mut table)?;
        }
        let mut slots: Vec<Slot> = (0..)
            .zip(table.as_chunks().0)
            .filter(|(_, entry)| **entry != [0; 4])
            .map(|(index, &entry)| {
                let start = u64::from(u32::from_be_bytes(entry) >> 8) * SECTOR;
                Slot { at: IVec2::new(index % 32, index / 32), start, end: len }
            })
            .collect();
        slots.sort_by_key(|slot| slot.start);
        // Chunks may not share bytes, or a small file could hold one huge chunk 1,024 times.
        for next in 1..slots.len() {
            slots[next - 1].end = slots[next].start.min(len);
        }
        // Regions have no signature, and Minecraft leaves empty ones. Only the name tells those
        // from any other file that has lost its contents.
        let has_chunk = slots.iter().any(|slot| (HEADER..len).contains(&slot.start));
        match len {
            0 if !has_extension(path) => Err(io::Error::other("the file is empty")),
            _ if !has_extension(path) && !has_chunk => {
                Err(io::Error::other("it is neither a Minecraft region nor a MagicaVoxel model"))
            }
            1..HEADER => Err(io::Error::other(
                "it is cut short, or no region: it ends inside the table of chunks",
            )),
            _ => Ok(Self { path, file: file.into(), allowance: BASE_ALLOWANCE.into(), slots }),
        }
    }

    /// A chunk's NBT.
    pub fn read(&self, slot: Slot) -> io::Result<Vec<u8>> {
        let (scheme, stored) = self.read_stored(slot)?;
        let earned = EXPANSION * stored.len() as i64;
        let nbt = match scheme {
            1 => read_bounded(GzDecoder::new(&stored[..]))?,
            2 => read_bounded(ZlibDecoder::new(&stored[..]))?,
            3 => stored,
            4 if lz4_blocks_fit(&stored) => read_bounded(Lz4BlockInput::new(&stored[..]))?,
            4 => return Err(io::Error::other("its LZ4 data ends early")),
            _ => {
                return Err(io::Error::other(format!("it uses the unknown compression {scheme}")));
            }
        };
        let spent = nbt.len() as i64 - earned;
        if self.allowance.fetch_sub(spent, Ordering::Relaxed) < spent {
            return Err(io::Error::other(format!(
                "the region expands past the limit of {} MiB plus {EXPANSION} times its size",
                BASE_ALLOWANCE >> 20
            )));
        }
        Ok(nbt)
    }

    /// A name for a chunk whose own coordinates may be unreadable.
    pub fn describe(&self, slot: Slot) -> String {
        match self.position(slot) {
            Some(pos) => format!("chunk {pos}"),
            None => format!("chunk ({}, {}) of the region", slot.at.x, slot.at.y),
        }
    }

    fn read_stored(&self, slot: Slot) -> io::Result<(u8, Vec<u8>)> {
        let room = slot.end.saturating_sub(slot.start);
        let misplaced = || {
            io::Error::other(
                "it lies outside the file or in another chunk; the file is cut short, damaged or no region",
            )
        };
        if slot.start < HEADER || room < 5 {
            return Err(misplaced());
        }
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut head = [0; 5];
        file.seek(SeekFrom::Start(slot.start))?;
        file.read_exact(&mut head)?;
        let [len @ .., scheme] = head;
        let len = u64::from(u32::from_be_bytes(len));
        if len == 0 || len + 4 > room {
            return Err(misplaced());
        }
        let bytes = match scheme & EXTERNAL {
            0 => read_bounded((&*file).take(len - 1))?,
            _ => self.read_external(slot)?,
        };
        Ok((scheme & !EXTERNAL, bytes))
    }

    fn read_external(&self, slot: Slot) -> io::Result<Vec<u8>> {
        let pos = self.position(slot).ok_or_else(|| {
            io::Error::other(
                "its data is in a .mcc file, which only a region named r.X.Z.mca can find",
            )
        })?;
        let name = format!("c.{}.{}.mcc", pos.x, pos.z);
        File::open(self.path.with_file_name(&name))
            .and_then(read_bounded)
            .map_err(|error| io::Error::other(format!("its data is in {name}: {error}")))
    }

    /// Where the chunk belongs, if the file's name ends in `r.X.Z.mca`.
    fn position(&self, slot: Slot) -> Option<ChunkPos> {
        let mut parts = self.path.file_stem()?.to_str()?.rsplit('.');
        let mut axis = |at: i32| Some(parts.next()?.parse::<i32>().ok()?.checked_mul(32)? + at);
        let (z, x) = (axis(slot.at.y)?, axis(slot.at.x)?);
        Some(ChunkPos::new(x, z))
    }
}

fn read_bounded(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(MAX_CHUNK_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_CHUNK_BYTES {
        let limit = MAX_CHUNK_BYTES >> 20;
        return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
    }
    Ok(bytes)
}

/// The LZ4 reader allocates whatever a block's header claims, before it reads the block.
fn lz4_blocks_fit(mut rest: &[u8]) -> bool {
    while let Some((header, body)) = rest.split_first_chunk::<21>() {
        let len = u32::from_le_bytes([header[9], header[10], header[11], header[12]]);
        let Some(next) = body.get(len as usize..) else {
            return false;
        };
        rest = next;
    }
    true
}
