//! What goes where in the database.

use std::hash::{DefaultHasher, Hash, Hasher};

use redb::{ReadableTable, StorageError, Table, TableDefinition};

use crate::cbor::from_cbor;
use crate::{ChunkPos, Properties};

/// The format's version, the seed, the world's activity and more. Every format keeps `format` here.
pub(super) const META: TableDefinition<&str, &[u8]> = TableDefinition::new("meta");
pub(super) const FORMAT_KEY: &str = "format";
pub(super) const SEED_KEY: &str = "seed";
pub(super) const ACTIVITY_KEY: &str = "activity";
pub(super) const HISTORY_KEY: &str = "history";
/// Goes before the name of each block whose properties are kept.
pub(super) const LOOKS_PREFIX: &str = "looks/";
/// Goes before the name of each of the game's values, which share the table.
pub(super) const VALUE_PREFIX: &str = "value/";

/// X, Z and the number of a piece.
pub(super) type Key = (i32, i32, u32);
pub(super) const CHUNKS: TableDefinition<Key, &[u8]> = TableDefinition::new("chunks");

/// redb rounds a large value up to a power of two of pages, while four pieces fill one page.
const PIECE: usize = 1000;

/// The properties that a block had when it was last saved.
pub(super) fn looks(
    meta: &impl ReadableTable<&'static str, &'static [u8]>,
    name: &str,
) -> Result<Option<Properties>, StorageError> {
    let bytes = meta.get(&*format!("{LOOKS_PREFIX}{name}"))?;
    Ok(bytes.and_then(|bytes| from_cbor(bytes.value()).ok()))
}

pub(super) fn has_chunk(
    table: &impl ReadableTable<Key, &'static [u8]>,
    pos: ChunkPos,
) -> Result<bool, StorageError> {
    Ok(table.get((pos.x, pos.z, 0))?.is_some())
}

pub(super) fn read_chunk(
    table: &impl ReadableTable<Key, &'static [u8]>,
    pos: ChunkPos,
) -> Result<Option<Vec<u8>>, StorageError> {
    let mut bytes = None;
    for piece in table.range((pos.x, pos.z, 0)..=(pos.x, pos.z, u32::MAX))? {
        bytes.get_or_insert_with(|| Vec::with_capacity(8 * PIECE)).extend(piece?.1.value());
    }
    Ok(bytes)
}

pub(super) fn write_chunk(
    table: &mut Table<Key, &[u8]>,
    pos: ChunkPos,
    bytes: &[u8],
) -> Result<(), StorageError> {
    let (mut next, mut replaced) = (0, false);
    for piece in bytes.chunks(PIECE) {
        replaced = table.insert((pos.x, pos.z, next), piece)?.is_some();
        next += 1;
    }
    while replaced {
        replaced = table.remove((pos.x, pos.z, next))?.is_some();
        next += 1;
    }
    Ok(())
}

pub(super) fn positions(
    table: &impl ReadableTable<Key, &'static [u8]>,
) -> Result<Vec<ChunkPos>, StorageError> {
    let mut positions = Vec::new();
    for piece in table.iter()? {
        let (x, z, _) = piece?.0.value();
        if positions.last() != Some(&ChunkPos::new(x, z)) {
            positions.push(ChunkPos::new(x, z));
        }
    }
    Ok(positions)
}

/// Tells the contents of one table from those of another, within one process.
pub(super) fn fingerprint<K: redb::Key + 'static>(
    table: &impl ReadableTable<K, &'static [u8]>,
) -> Result<u64, StorageError> {
    let mut hasher = DefaultHasher::new();
    for entry in table.iter()? {
        entry?.1.value().hash(&mut hasher);
    }
    Ok(hasher.finish())
}
