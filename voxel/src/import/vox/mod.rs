//! MagicaVoxel scenes.

mod file;
mod scene;

use std::fs;
use std::path::Path;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Cause, Import, LeftOut};
use crate::{BlockId, Bounds, Registry, Section, SectionPos};
use file::File;
use scene::Scene;

const MAX_SECTIONS: usize = 1 << 18;
const MAX_FILE_BYTES: u64 = 512 << 20;

pub(super) fn import(path: &Path, registry: &Registry) -> Result<Import, Cause> {
    if fs::metadata(path)?.len() > MAX_FILE_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20).into());
    }
    let bytes = fs::read(path)?;
    let file = File::read(&bytes)?;
    let scene = Scene::new(&file)?;
    let left_out = left_out(&file, &scene)?;
    let mut blocks = [None; 256];
    let mut sections: FxHashMap<SectionPos, Vec<(u16, BlockId)>> = FxHashMap::default();
    for (place, colour) in scene.voxels() {
        let pos = IVec3::try_from(place).ok().filter(|&pos| Bounds::WORLD.contains(pos));
        let pos = pos.ok_or_else(|| {
            format!("a voxel at {place} is outside the world, which spans {}", Bounds::WORLD)
        })?;
        let block = match &mut blocks[usize::from(colour)] {
            Some(block) => *block,
            unmet => {
                let [red, green, blue] =
                    file.colour(colour).ok_or("a voxel's colour is not in the palette")?;
                *unmet.insert(registry.intern(&format!("vox:{red:02x}{green:02x}{blue:02x}"))?)
            }
        };
        sections.entry(SectionPos::of(pos)).or_default().push((Section::index(pos) as u16, block));
        if sections.len() > MAX_SECTIONS {
            break;
        }
    }
    if span(sections.keys()) > MAX_SECTIONS {
        return Err(
            format!("its scene spans more than {MAX_SECTIONS} sections of 16³ blocks").into()
        );
    }

    let mut import = Import { is_overlay: true, left_out, ..Import::default() };
    for (at, voxels) in sections {
        let mut blocks = [BlockId::AIR; Section::VOLUME];
        voxels.into_iter().for_each(|(index, block)| blocks[usize::from(index)] = block);
        let chunk = import.chunks.entry(at.chunk()).or_default();
        chunk.set_section(at.y, Section::from_blocks(&blocks))?;
    }
    Ok(import)
}

/// Fails if the scene shows models, and none of them can be read.
fn left_out(file: &File, scene: &Scene) -> Result<LeftOut, String> {
    let unreadable = scene.models().filter(|model| model.voxels.is_none()).count();
    if unreadable > 0 && unreadable == scene.models().count() {
        let place = match file.unknown_parts.first() {
            Some(id) => format!("parts of the unknown kind `{}`", id.escape_ascii()),
            None => "no `XYZI` part".into(),
        };
        return Err(format!(
            "its voxels are in {place}; if it is from Teardown, save it without compression"
        ));
    }
    let mut left_out = LeftOut::default();
    left_out.add("models whose voxels are in no `XYZI` part", unreadable);
    left_out.add("parts of unknown kinds", file.unknown_parts.len());
    left_out.add("materials such as glass and metal, whose colours are kept", file.materials);
    left_out.add("hidden objects", scene.hidden);
    left_out.add("frames of animations, after the first", scene.frames);
    Ok(left_out)
}

/// How many sections these take in memory, where a chunk holds all from its lowest to its highest.
fn span<'a>(sections: impl Iterator<Item = &'a SectionPos>) -> usize {
    let mut columns = FxHashMap::default();
    for at in sections {
        let (low, high) = columns.entry(at.chunk()).or_insert((at.y, at.y));
        (*low, *high) = (at.y.min(*low), at.y.max(*high));
    }
    columns.values().map(|(low, high)| (high - low) as usize + 1).sum()
}
