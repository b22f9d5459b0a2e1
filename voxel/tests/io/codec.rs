//! The bytes of one chunk. `fuzz/` goes on where these stop.

use voxel::store::{StoreError, decode_chunk, encode_chunk};
use voxel::terrain::{Meadow, Terrain};
use voxel::{BlockId, Chunk, ChunkPos, Error, Registry, TileData, TileFormat, ivec3};

use crate::support::*;

const POS: ChunkPos = ChunkPos::new(-3, 7);

fn chunks(registry: &Registry) -> [Chunk; 5] {
    let mut meadow = Terrain::new(1, Meadow::new(registry).unwrap()).chunk(POS);
    for (y, format) in [(-4096, TileFormat::Foreign), (4095, TileFormat::Machine)] {
        meadow.set(ivec3(15, y, 1), registry.intern("chest[lid=shut]").unwrap()).unwrap();
        meadow.set_tile(
            ivec3(15, y, 1),
            TileData { name: "chest".into(), format, bytes: vec![1, 2, 3] },
        );
    }
    meadow.set_data("biome", &"meadow".to_owned()).unwrap();
    [
        meadow,
        Chunk::new(),
        noisy_chunk(registry, 2, 1),
        noisy_chunk(registry, 20, 2),
        noisy_chunk(registry, 600, 3),
    ]
}

#[test]
fn chunks_come_back_as_they_were_but_only_at_their_own_place() {
    let registry = Registry::new();
    for chunk in chunks(&registry) {
        let bytes = encode_chunk(POS, &chunk, &registry).unwrap();
        assert_eq!(decode_chunk(POS, &bytes, &registry).unwrap(), chunk);
        assert_mentions(
            decode_chunk(ChunkPos::new(3, 7), &bytes, &registry).unwrap_err(),
            &["(3, 7)", "another chunk"],
        );
    }
}

#[test]
fn damage_to_the_stored_bytes_never_gives_another_chunk() {
    let registry = Registry::new();
    let [chunk, ..] = chunks(&registry);
    let bytes = encode_chunk(POS, &chunk, &registry).unwrap();
    for at in 0..bytes.len() {
        assert!(decode_chunk(POS, &bytes[..at], &registry).is_err());
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(decode_chunk(POS, &flipped, &registry).ok().is_none_or(|decoded| decoded == chunk));
    }
}

/// Damage under the checksum, which only the decoder's own checks can find.
#[test]
fn whatever_decodes_is_a_sound_chunk() {
    let (registry, mut dice) = (Registry::new(), fastrand::Rng::with_seed(1));
    let mut outcomes = [0; 2];
    for chunk in chunks(&registry) {
        let plain = zstd::decode_all(&encode_chunk(POS, &chunk, &registry).unwrap()[..]).unwrap();
        for _ in 0..150 {
            let mut plain = plain.clone();
            for _ in 0..dice.usize(1..4) {
                let at = dice.usize(..plain.len());
                match dice.u8(..8) {
                    0 => _ = plain.remove(at),
                    1 => plain.insert(at, dice.u8(..)),
                    _ => plain[at] = dice.u8(..),
                }
            }
            let decoded = decode_chunk(POS, &zstd::bulk::compress(&plain, -5).unwrap(), &registry);
            outcomes[usize::from(decoded.is_ok())] += 1;
            if let Ok(chunk) = decoded {
                let again =
                    decode_chunk(POS, &encode_chunk(POS, &chunk, &registry).unwrap(), &registry);
                assert_eq!(again.unwrap(), chunk);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn what_could_not_be_loaded_is_not_saved() {
    let (registry, mut chunk) = (Registry::new(), Chunk::new());
    chunk.set_tile(
        ivec3(0, 0, 0),
        TileData { name: "hoard".into(), format: TileFormat::Foreign, bytes: vec![0; 64 << 20] },
    );
    assert!(matches!(encode_chunk(POS, &chunk, &registry), Err(StoreError::ChunkTooLarge(POS))));
    chunk.set(ivec3(0, 0, 0), BlockId::from_raw(9)).unwrap();
    assert!(matches!(
        encode_chunk(POS, &chunk, &registry),
        Err(StoreError::World(Error::UnknownBlock(_)))
    ));
}
