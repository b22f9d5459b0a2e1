//! Where a file's scene puts its models.

use glam::{I64Vec3, IVec3};

use super::file::{Dict, File, Model, Node};

/// A scene may show one model many times, so these bound what a small file can ask for.
const MAX_VOXELS: usize = 100_000_000;
const MAX_NODE_VISITS: usize = 1_000_000;
/// From this version on, the earlier of two overlapping models shows.
const EARLIER_WINS: u32 = 200;

/// The visible models of a file, each in its place.
#[derive(Default)]
pub(super) struct Scene<'a> {
    /// Where two overlap, the later one shows.
    instances: Vec<(&'a Model<'a>, Transform)>,
    /// Objects that the editor does not show.
    pub hidden: usize,
    /// Models that are later frames of an animation.
    pub frames: usize,
}

impl<'a> Scene<'a> {
    pub fn new(file: &'a File<'a>) -> Result<Self, String> {
        let mut scene = Self::default();
        let model = file.models.first().ok_or("it holds no model")?;
        match file.first_node {
            Some(first) => scene.walk(file, if file.nodes.contains_key(&0) { 0 } else { first })?,
            // Files from before there were scenes hold the frames of one animation.
            None => {
                let shift = model.size / 2 - I64Vec3::Y * model.size;
                scene.instances.push((model, Transform { shift, ..Transform::IDENTITY }));
                scene.frames = file.models.len() - 1;
            }
        }
        if file.version >= EARLIER_WINS {
            scene.instances.reverse();
        }
        let voxels: usize = scene.models().flat_map(|model| model.voxels).map(<[_]>::len).sum();
        if voxels > MAX_VOXELS {
            return Err(format!("its scene has {voxels} voxels; the limit is {MAX_VOXELS}"));
        }
        Ok(scene)
    }

    fn walk(&mut self, file: &'a File<'a>, root: u32) -> Result<(), String> {
        let mut pending = vec![(root, Transform::IDENTITY)];
        let mut visits = 0;
        while let Some((id, outer)) = pending.pop() {
            visits += 1;
            if visits + pending.len() > MAX_NODE_VISITS {
                return Err(format!(
                    "its scene contains itself, or has more than {MAX_NODE_VISITS} nodes"
                ));
            }
            match file.nodes.get(&id).ok_or_else(|| format!("its scene lacks node {id}"))? {
                Node::Transform { is_hidden, layer, .. }
                    if *is_hidden || file.hidden_layers.contains(layer) =>
                {
                    self.hidden += 1;
                }
                Node::Transform { first_frame, child, .. } => {
                    let inner = Transform::parse(first_frame)
                        .ok_or_else(|| format!("node {id} has a bad position or rotation"))?;
                    pending.push((*child, inner.then(&outer)));
                }
                Node::Group { children } => {
                    pending.extend(children.iter().rev().map(|&child| (child, outer)));
                }
                Node::Shape { models } => {
                    let Some((&first, later)) = models.split_first() else {
                        continue;
                    };
                    let model = file.models.get(first as usize).ok_or_else(|| {
                        format!("node {id} shows model {first}, which the file lacks")
                    })?;
                    self.instances.push((model, outer));
                    self.frames += later.len();
                }
            }
        }
        Ok(())
    }

    /// The model of each visible object.
    pub fn models(&self) -> impl Iterator<Item = &Model<'a>> {
        self.instances.iter().map(|&(model, _)| model)
    }

    /// Each voxel's place, with Y up, and its colour. Where two share a place, the later one shows.
    pub fn voxels(&self) -> impl Iterator<Item = (I64Vec3, u8)> {
        self.instances.iter().flat_map(|(model, transform)| {
            let pivot = model.size / 2;
            let filled = model.voxels.into_iter().flatten().filter(|&&[.., colour]| colour != 0);
            filled.map(move |&[x, y, z, colour]| {
                // A model turns about a corner of its middle voxel, so turn centres, in half voxels.
                let corner = I64Vec3::new(x.into(), y.into(), z.into()) - pivot;
                let at = (transform.rotate(corner * 2 + 1) >> 1i64) + transform.shift;
                // A quarter turn about X: swapping Y and Z would mirror the model.
                (I64Vec3::new(at.x, at.z, -1 - at.y), colour)
            })
        })
    }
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

    fn parse(frame: &Dict) -> Option<Self> {
        let mut transform = Self::IDENTITY;
        if let Some(text) = frame.get("_t") {
            let words = str::from_utf8(text).ok()?.split_whitespace();
            let numbers: Vec<i32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
            transform.shift = IVec3::from_array(numbers.try_into().ok()?).into();
        }
        if let Some(text) = frame.get("_r") {
            let bits = usize::from(str::from_utf8(text).ok()?.trim().parse::<u8>().ok()?);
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
