//! Whatever the decoder of saved chunks accepts must read, take edits and save again.

#![no_main]

use voxel::store::{decode_chunk, encode_chunk};
use voxel::{BlockId, ChunkPos, Registry, ivec3};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (pos, registry) = (ChunkPos::new(0, 0), Registry::new());
    _ = decode_chunk(pos, bytes, &registry);

    // The fuzzer cannot guess a checksum, so it also gets to write what lies under one.
    let compressed = zstd::bulk::compress(bytes, -5).unwrap();
    let Ok(mut chunk) = decode_chunk(pos, &compressed, &registry) else {
        return;
    };
    let saved = encode_chunk(pos, &chunk, &registry).unwrap();
    assert_eq!(decode_chunk(pos, &saved, &registry).unwrap(), chunk);

    let Some((y, section)) = chunk.sections().next() else {
        return;
    };
    let (mut blocks, at) = (section.to_blocks(), ivec3(0, 16 * y, 0));
    assert!(blocks.iter().all(|&block| registry.contains(block)));
    assert_eq!(chunk.set(at, BlockId::AIR).unwrap(), std::mem::take(&mut blocks[0]));
    assert_eq!(chunk.section(y).to_blocks(), blocks);
});
