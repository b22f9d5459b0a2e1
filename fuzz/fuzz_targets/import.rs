//! No model and no chunk of a region may panic the importer.

#![no_main]

use voxel::Registry;
use voxel::import::Import;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut contents = Vec::new();
    if !bytes.starts_with(b"VOX ") {
        // A region of one chunk, whose first byte chooses the compression.
        contents.extend([0, 0, 2, 1]);
        contents.resize(8192, 0);
        contents.extend((bytes.len() as u32).to_be_bytes());
    }
    contents.extend(bytes);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    _ = Import::read(&file, &Registry::new());
});
