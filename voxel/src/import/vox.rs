//! MagicaVoxel scenes.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use dot_vox::{Dict, DotVoxData, Model, SceneNode};
use glam::{I64Vec3, IVec3};
use rustc_hash::FxHashMap;

use super::{Cause, Import};
use crate::{BlockId, Bounds, ChunkPos, Registry, Section};

/// A scene may show one model many times, so these bound what a small file can ask for.
const MAX_VOXELS: usize = 100_000_000;
const MAX_NODE_VISITS: usize = 1_000_000;
const MAX_SECTIONS: usize = 1 << 18;
const MAX_FILE_BYTES: u64 = 512 << 20;

pub(super) fn import(path: &Path, registry: &Registry) -> Result<Import, Cause> {
    if fs::metadata(path)?.len() > MAX_FILE_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20).into());
    }
    let scene = Scene::read(&fs::read(path)?)?;
    let mut blocks = [None; 256];
    let mut sections: FxHashMap<IVec3, Vec<(u16, BlockId)>> = FxHashMap::default();
    for (place, colour) in scene.voxels() {
        let pos = IVec3::try_from(place).ok().filter(|&pos| Bounds::WORLD.contains(pos));
        let pos = pos.ok_or_else(|| {
            format!("a voxel at {place} is outside the world, which spans {}", Bounds::WORLD)
        })?;
        let block = match &mut blocks[usize::from(colour)] {
            Some(block) => *block,
            unmet => *unmet.insert(registry.intern(&scene.block_name(colour)?)?),
        };
        sections.entry(pos >> 4).or_default().push((Section::index(pos) as u16, block));
        if sections.len() > MAX_SECTIONS {
            break;
        }
    }
    if span(sections.keys()) > MAX_SECTIONS {
        return Err(
            format!("its scene spans more than {MAX_SECTIONS} sections of 16³ blocks").into()
        );
    }

    let mut import = Import { is_overlay: true, ..Import::default() };
    for (at, voxels) in sections {
        let mut blocks = [BlockId::AIR; Section::VOLUME];
        voxels.into_iter().for_each(|(index, block)| blocks[usize::from(index)] = block);
        let chunk = import.chunks.entry(ChunkPos::new(at.x, at.z)).or_default();
        chunk.set_section(at.y, Section::from_blocks(&blocks))?;
    }
    let special = scene
        .data
        .materials
        .iter()
        .filter(|material| material.material_type().is_some_and(|kind| kind != "_diffuse"));
    import
        .left_out
        .add("materials such as glass and metal, whose colours are kept", special.count());
    import.left_out.add("hidden objects", scene.hidden);
    import.left_out.add("frames of animations, after the first", scene.frames);
    Ok(import)
}

/// How many sections these take in memory, where a chunk holds all from its lowest to its highest.
fn span<'a>(sections: impl Iterator<Item = &'a IVec3>) -> usize {
    let mut columns = FxHashMap::default();
    for at in sections {
        let (low, high) = columns.entry((at.x, at.z)).or_insert((at.y, at.y));
        (*low, *high) = (at.y.min(*low), at.y.max(*high));
    }
    columns.values().map(|(low, high)| (high - low) as usize + 1).sum()
}

/// The visible models of a file, each in its place.
struct Scene {
    data: DotVoxData,
    instances: Vec<(usize, Transform)>,
    /// Objects that the editor does not show.
    hidden: usize,
    /// Models that are later frames of an animation.
    frames: usize,
}

/// A rotation by quarter turns, perhaps mirrored, and then a shift.
#[derive(Clone, Copy)]
struct Transform {
    rows: [I64Vec3; 3],
    shift: I64Vec3,
}

impl Transform {
    const IDENTITY: Self = Self { rows: I64Vec3::AXES, shift: I64Vec3::ZERO };

    fn rotate(&self, v: I64Vec3) -> I64Vec3 {
        self.rows.map(|row| row.dot(v)).into()
    }

    fn then(&self, outer: &Self) -> Self {
        let [x, y, z] = self.rows;
        Self {
            rows: outer.rows.map(|row| x * row.x + y * row.y + z * row.z),
            shift: outer.rotate(self.shift) + outer.shift,
        }
    }

    /// dot_vox's own accessors panic on a bad rotation and ignore a bad shift.
    fn parse(frame: &Dict) -> Option<Self> {
        let mut transform = Self::IDENTITY;
        if let Some(text) = frame.get("_t") {
            let numbers: Vec<i32> =
                text.split_whitespace().map(|n| n.parse().ok()).collect::<Option<_>>()?;
            transform.shift = IVec3::from_array(numbers.try_into().ok()?).into();
        }
        if let Some(text) = frame.get("_r") {
            let bits = usize::from(text.trim().parse::<u8>().ok()?);
            let (first, second) = (bits & 3, bits >> 2 & 3);
            if first == second || first == 3 || second == 3 {
                return None;
            }
            for (row, axis) in [first, second, 3 - first - second].into_iter().enumerate() {
                let sign = if bits >> (4 + row) & 1 == 0 { 1 } else { -1 };
                transform.rows[row] = I64Vec3::AXES[axis] * sign;
            }
        }
        Some(transform)
    }
}

/// What dot_vox should find in a file. It skips what it cannot parse without a word, forgets the
/// ids of nodes and layers, and recurses into nested parts without a limit.
#[derive(Default)]
struct Outline {
    models: usize,
    node_ids: Vec<u32>,
    layer_ids: Vec<u32>,
}

impl Outline {
    fn read(file: &[u8]) -> Result<Self, String> {
        const SHORT: &str = "it is cut short";
        fn part<'a>(rest: &mut &'a [u8]) -> Option<([u8; 4], &'a [u8], &'a [u8])> {
            let &[id, content, children] = rest.split_off(..12)?.as_chunks().0 else {
                return None;
            };
            let mut body = |len| rest.split_off(..u32::from_le_bytes(len) as usize);
            Some((id, body(content)?, body(children)?))
        }
        let (id, _, mut rest) = part(&mut file.get(8..).ok_or(SHORT)?).ok_or(SHORT)?;
        if &id != b"MAIN" {
            return Err("it has no MAIN part".into());
        }
        let mut outline = Self::default();
        while !rest.is_empty() {
            let (id, content, children) = part(&mut rest).ok_or(SHORT)?;
            let number = content.first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
            if !children.is_empty() || !id.is_ascii() {
                return Err(format!("its part `{}` is damaged", id.escape_ascii()));
            }
            match &id {
                b"XYZI" => outline.models += 1,
                b"nTRN" | b"nGRP" | b"nSHP" => outline.node_ids.push(number),
                b"LAYR" => outline.layer_ids.push(number),
                b"SIZE" if content.len() < 12 => return Err("a model's size is damaged".into()),
                b"RGBA" if content.len() % 4 != 0 => return Err("its palette is damaged".into()),
                _ => {}
            }
        }
        Ok(outline)
    }
}

impl Scene {
    fn read(file: &[u8]) -> Result<Self, String> {
        let outline = Outline::read(file)?;
        let data = dot_vox::load_bytes(file)?;
        for (what, found, listed) in [
            ("model", data.models.len(), outline.models),
            ("scene node", data.scenes.len(), outline.node_ids.len()),
            ("layer", data.layers.len(), outline.layer_ids.len()),
        ] {
            if found != listed {
                return Err(format!("a {what} is damaged, or claims more data than the file has"));
            }
        }
        if let Some(model) = data.models.iter().find(|model| size(model).max_element() > 2048) {
            return Err(format!(
                "a model claims the size {}; the limit is 2,048 a side",
                size(model)
            ));
        }
        let mut scene = Self { data, instances: Vec::new(), hidden: 0, frames: 0 };
        match scene.data.models.first() {
            // Files from before there were scenes hold the frames of one animation.
            Some(model) if outline.node_ids.is_empty() => {
                let shift = size(model) / 2 - I64Vec3::Y * size(model);
                scene.instances.push((0, Transform { shift, ..Transform::IDENTITY }));
                scene.frames = scene.data.models.len() - 1;
            }
            Some(_) => scene.walk(&outline)?,
            None => {}
        }
        let voxels: usize =
            scene.instances.iter().map(|&(model, _)| scene.data.models[model].voxels.len()).sum();
        if voxels > MAX_VOXELS {
            return Err(format!("its scene has {voxels} voxels; the limit is {MAX_VOXELS}"));
        }
        Ok(scene)
    }

    fn walk(&mut self, outline: &Outline) -> Result<(), String> {
        let nodes: HashMap<_, _> = outline.node_ids.iter().zip(&self.data.scenes).collect();
        let layers: HashMap<_, _> = outline.layer_ids.iter().zip(&self.data.layers).collect();
        let root = if nodes.contains_key(&0) { 0 } else { outline.node_ids[0] };
        let mut pending = vec![(root, Transform::IDENTITY)];
        let mut visits = 0;
        while let Some((id, outer)) = pending.pop() {
            visits += 1;
            if visits + pending.len() > MAX_NODE_VISITS {
                return Err(format!(
                    "its scene contains itself, or has more than {MAX_NODE_VISITS} nodes"
                ));
            }
            match nodes.get(&id).ok_or_else(|| format!("its scene lacks node {id}"))? {
                SceneNode::Transform { attributes, layer_id, .. }
                    if attributes.get("_hidden").is_some_and(|hidden| hidden == "1")
                        || layers.get(layer_id).is_some_and(|layer| layer.hidden()) =>
                {
                    self.hidden += 1;
                }
                SceneNode::Transform { frames, child, .. } => {
                    let inner = frames
                        .first()
                        .map_or(Some(Transform::IDENTITY), |frame| {
                            Transform::parse(&frame.attributes)
                        })
                        .ok_or_else(|| format!("node {id} has a bad position or rotation"))?;
                    pending.push((*child, inner.then(&outer)));
                }
                SceneNode::Group { children, .. } => {
                    pending.extend(children.iter().rev().map(|&child| (child, outer)));
                }
                SceneNode::Shape { models, .. } => {
                    let Some(model) = models.first().map(|model| model.model_id as usize) else {
                        continue;
                    };
                    if model >= self.data.models.len() {
                        return Err(format!("node {id} shows model {model}, which the file lacks"));
                    }
                    self.instances.push((model, outer));
                    self.frames += models.len() - 1;
                }
            }
        }
        Ok(())
    }

    /// The name of the block for a voxel's colour.
    fn block_name(&self, colour: u8) -> Result<String, String> {
        let rgb = self
            .data
            .palette
            .get(usize::from(colour))
            .ok_or("a voxel's colour is not in the palette")?;
        Ok(format!("vox:{:02x}{:02x}{:02x}", rgb.r, rgb.g, rgb.b))
    }

    /// Each voxel's place, with y up, and its colour. Where two share a place, the later one shows.
    fn voxels(&self) -> impl Iterator<Item = (I64Vec3, u8)> {
        self.instances.iter().flat_map(|(model, transform)| {
            let model = &self.data.models[*model];
            let pivot = size(model) / 2;
            model.voxels.iter().map(move |voxel| {
                // A model turns about a corner of its middle voxel, so turn centres, in half voxels.
                let corner = I64Vec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into()) - pivot;
                let at = (transform.rotate(corner * 2 + 1) >> 1i64) + transform.shift;
                // A quarter turn about x: swapping y and z would mirror the model.
                (I64Vec3::new(at.x, at.z, -1 - at.y), voxel.i)
            })
        })
    }
}

fn size(model: &Model) -> I64Vec3 {
    I64Vec3::new(model.size.x.into(), model.size.y.into(), model.size.z.into())
}
