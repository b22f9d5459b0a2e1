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
const LZ4: u8 = 4;

const OUTSIDE: &str = "it lies outside the file, which is cut short, damaged or no region";

pub(super) struct Region<'a> {
    path: &'a Path,
    file: Mutex<File>,
    len: u64,
    /// How many more bytes its chunks may expand to.
    allowance: AtomicI64,
    /// Its chunks, in the order of the file.
    pub slots: Vec<Slot>,
}

/// An entry of a region's table.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The chunk's place in the region, from 0 to 31 on each axis.
    pub at: IVec2,
    start: u64,
}

pub(super) fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mca"))
}

/// The region's first chunk, if the file's name ends in `r.X.Z.mca`.
pub(super) fn origin(path: &Path) -> Option<IVec2> {
    let mut parts = path.file_stem()?.to_str()?.rsplit('.');
    let mut axis = || parts.next()?.parse::<i32>().ok()?.checked_mul(32);
    let (z, x) = (axis()?, axis()?);
    Some(IVec2::new(x, z))
}

impl<'a> Region<'a> {
    pub fn open(path: &'a Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let len = file.metadata()?.len();
        let mut table = Vec::new();
        (&file).take(SECTOR).read_to_end(&mut table)?;
        table.resize(SECTOR as usize, 0);
        let mut slots: Vec<Slot> = (0..)
            .zip(table.as_chunks().0)
            .filter(|(_, entry)| **entry != [0; 4])
            .map(|(index, &entry)| {
                let start = u64::from(u32::from_be_bytes(entry) >> 8) * SECTOR;
                Slot { at: IVec2::new(index % 32, index / 32), start }
            })
            .collect();
        slots.sort_by_key(|slot| slot.start);
        // Regions have no signature, and Minecraft leaves empty ones. Only the name tells those
        // from any other file that has lost its contents.
        let has_chunk = slots.iter().any(|slot| (HEADER..len).contains(&slot.start));
        match len {
            0 if !has_extension(path) => Err(io::Error::other("the file is empty")),
            _ if !has_extension(path) && !has_chunk => {
                Err(io::Error::other("it is neither a Minecraft region nor a MagicaVoxel model"))
            }
            ..HEADER if !slots.is_empty() => Err(io::Error::other(
                "it is cut short, or no region: it ends inside the table of chunks",
            )),
            _ => {
                let allowance = (BASE_ALLOWANCE + EXPANSION * len as i64).into();
                Ok(Self { path, file: file.into(), len, allowance, slots })
            }
        }
    }

    /// A chunk's NBT.
    pub fn read(&self, slot: Slot) -> io::Result<Vec<u8>> {
        let Stored { scheme, bytes, is_whole } = self.read_stored(slot)?;
        let nbt = match scheme {
            1 => self.read_bounded(GzDecoder::new(&bytes[..])),
            2 => self.read_bounded(ZlibDecoder::new(&bytes[..])),
            3 => Ok(bytes),
            LZ4 if lz4_blocks_fit(&bytes) => self.read_bounded(Lz4BlockInput::new(&bytes[..])),
            LZ4 => Err(io::Error::other("its LZ4 data ends early")),
            _ => Err(io::Error::other(format!("it uses the unknown compression {scheme}"))),
        };
        nbt.map_err(|error| if is_whole { error } else { io::Error::other(OUTSIDE) })
    }

    /// Fails once the chunks read so far, damaged ones too, have expanded past the region's limit.
    pub fn check_allowance(&self) -> io::Result<()> {
        if self.allowance.load(Ordering::Relaxed) >= 0 {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "the region expands past the limit of {} MiB plus {EXPANSION} times its size",
            BASE_ALLOWANCE >> 20
        )))
    }

    fn read_stored(&self, slot: Slot) -> io::Result<Stored> {
        self.check_allowance()?;
        let room = self.len.saturating_sub(slot.start);
        if slot.start < HEADER || room < 5 {
            return Err(io::Error::other(OUTSIDE));
        }
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut head = [0; 5];
        file.seek(SeekFrom::Start(slot.start))?;
        file.read_exact(&mut head)?;
        let [len @ .., scheme] = head;
        let len = u64::from(u32::from_be_bytes(len));
        let bytes = match scheme {
            _ if len == 0 => return Err(io::Error::other("its data is blank")),
            EXTERNAL.. => self.read_external(slot)?,
            LZ4 => self.read_bounded((&*file).take(len - 1))?,
            // The length counts the byte of the scheme, which some writers forget. These schemes
            // mark their own end, so one more byte does no harm.
            _ => self.read_bounded((&*file).take(len))?,
        };
        Ok(Stored { scheme: scheme & !EXTERNAL, bytes, is_whole: len + 4 <= room })
    }

    fn read_external(&self, slot: Slot) -> io::Result<Vec<u8>> {
        let pos = slot.at
            + origin(self.path).ok_or_else(|| {
                io::Error::other(
                    "its data is in a .mcc file, which only a region named r.X.Z.mca can find",
                )
            })?;
        let name = format!("c.{}.{}.mcc", pos.x, pos.y);
        let bytes = File::open(self.path.with_file_name(&name))
            .and_then(|file| self.read_bounded(file))
            .map_err(|error| io::Error::other(format!("its data is in {name}: {error}")))?;
        self.allowance.fetch_add(EXPANSION * bytes.len() as i64, Ordering::Relaxed);
        Ok(bytes)
    }

    fn read_bounded(&self, reader: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let result = reader.take(MAX_CHUNK_BYTES + 1).read_to_end(&mut bytes);
        self.allowance.fetch_sub(bytes.len() as i64, Ordering::Relaxed);
        if result? as u64 > MAX_CHUNK_BYTES {
            let limit = MAX_CHUNK_BYTES >> 20;
            return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
        }
        Ok(bytes)
    }
}

/// A chunk as the file holds it.
struct Stored {
    scheme: u8,
    bytes: Vec<u8>,
    /// Whether the file is as long as the chunk claims.
    is_whole: bool,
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
