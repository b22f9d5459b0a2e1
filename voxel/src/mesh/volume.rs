//! A section and the faces of its neighbours, laid out for the meshing library.
//!
//! The library's fastest axis is Z and ours is X, so it sees the world with those two swapped.

use glam::{IVec3, ivec3};

use crate::{BlockId, Bounds, Registry, SIDES, Section, Shape};

const SIDE: usize = 18;

/// What the mesher needs of a block's properties.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Invisible,
    Opaque,
    SeeThrough,
    Plant,
}

/// The registry as two arrays, which grow with it.
#[derive(Default)]
pub(super) struct Looks {
    classes: Vec<Class>,
    /// The block that each one is drawn as. No face lies between two that are drawn alike.
    drawn_as: Vec<BlockId>,
    liquids: rustc_hash::FxHashMap<[u8; 4], BlockId>,
}

impl Looks {
    pub fn catch_up(&mut self, registry: &Registry) {
        for block in (self.classes.len()..registry.len()).map(|raw| BlockId(raw as u16)) {
            let properties = registry.properties(block);
            let class = match properties.shape {
                Shape::Invisible => Class::Invisible,
                Shape::Plant => Class::Plant,
                Shape::Cube if properties.opaque => Class::Opaque,
                Shape::Cube => Class::SeeThrough,
            };
            let is_liquid = class == Class::SeeThrough && !properties.solid;
            self.drawn_as.push(if is_liquid {
                *self.liquids.entry(properties.colour).or_insert(block)
            } else {
                block
            });
            self.classes.push(class);
        }
    }

    #[inline]
    pub fn is(&self, class: Class) -> impl Fn(BlockId) -> bool + Copy {
        move |block| self.classes[block.index()] == class
    }
}

pub(super) struct Volume {
    /// Right wherever a mask has a bit, and beside each see-through block.
    pub voxels: Box<[u16; SIDE * SIDE * SIDE]>,
    /// A bit for each block of a row.
    pub opaque: [u64; SIDE * SIDE],
    pub see_through: [u64; SIDE * SIDE],
    blocks: Box<[BlockId; Section::VOLUME]>,
}

/// The row that holds a position in `-1..=16`.
#[inline]
fn row(pos: IVec3) -> usize {
    (pos.y + 1) as usize * SIDE + (pos.z + 1) as usize
}

#[inline]
fn voxel(pos: IVec3) -> usize {
    row(pos) * SIDE + (pos.x + 1) as usize
}

/// The first block of a section's row, which are numbered `16 y + z`.
#[inline]
fn row_start(index: usize) -> IVec3 {
    Section::position(16 * index)
}

/// The layer of a neighbour that touches the section in the middle, as a part of the neighbour.
fn facing_layer(side: IVec3) -> Bounds {
    Bounds::new((-side).max(IVec3::ZERO) * 15, 15 - side.max(IVec3::ZERO) * 15)
}

impl Volume {
    pub fn new() -> Self {
        Self {
            voxels: Box::new([0; _]),
            opaque: [0; _],
            see_through: [0; _],
            blocks: Box::new([BlockId::AIR; _]),
        }
    }

    /// Takes in a section and its neighbours, in the order of [`SIDES`], of which `None` hides
    /// every face. Says whether there can be any face at all.
    pub fn load(
        &mut self,
        looks: &Looks,
        section: &Section,
        neighbours: [Option<&Section>; 6],
    ) -> bool {
        let (opaque, see_through) = (looks.is(Class::Opaque), looks.is(Class::SeeThrough));
        let own = section.rows(Section::WHOLE, opaque);
        let mut buried = own == [!0; 256];
        for (index, &bits) in own.iter().enumerate() {
            self.opaque[row(row_start(index))] = u64::from(bits) << 1;
        }
        for (side, neighbour) in SIDES.into_iter().zip(neighbours) {
            buried &= self.load_border(
                side,
                &neighbour.map_or([!0; 256], |other| other.rows(facing_layer(side), opaque)),
            );
        }
        if buried {
            return false;
        }

        section.unpack(&mut self.blocks);
        let has_see_through = section.may_hold(see_through);
        self.see_through.fill(0);
        if has_see_through {
            self.load_see_through(looks, section, neighbours);
        }
        for (index, blocks) in self.blocks.as_chunks::<16>().0.iter().enumerate() {
            self.voxels[voxel(row_start(index))..][..16].copy_from_slice(&blocks.map(BlockId::raw));
        }
        true
    }

    /// Copies a neighbour's facing layer into the mask, and says whether all of it is opaque.
    fn load_border(&mut self, side: IVec3, rows: &[u16; 256]) -> bool {
        let layer = facing_layer(side).min();
        let mut all = !0;
        if side.x == 0 {
            for step in 0..16 {
                let start = layer + ivec3(0, side.z.abs(), side.y.abs()) * step;
                let bits = rows[Section::index(start) / 16];
                self.opaque[row(start + side * 16)] = u64::from(bits) << 1;
                all &= bits;
            }
            return all == !0;
        }
        let padding = layer.x + side.x * 16 + 1;
        for (index, bits) in rows.iter().enumerate() {
            self.opaque[row(row_start(index))] |= u64::from(bits >> layer.x & 1) << padding;
            all &= bits;
        }
        all >> layer.x & 1 == 1
    }

    fn load_see_through(
        &mut self,
        looks: &Looks,
        section: &Section,
        neighbours: [Option<&Section>; 6],
    ) {
        let drawn_as = |block: BlockId| looks.drawn_as[block.index()];
        if section.may_hold(|block| drawn_as(block) != block) {
            self.blocks.iter_mut().for_each(|block| *block = drawn_as(*block));
        }
        for (index, bits) in
            section.rows(Section::WHOLE, looks.is(Class::SeeThrough)).into_iter().enumerate()
        {
            let start = row_start(index);
            self.see_through[row(start)] = u64::from(bits) << 1;
            for (side, neighbour) in SIDES.into_iter().zip(neighbours).filter(|_| bits != 0) {
                let at_border = match side.x {
                    -1 => bits & 1,
                    1 => bits & 1 << 15,
                    _ if Section::WHOLE.contains(start + side) => 0,
                    _ => bits,
                };
                for x in crate::bits::ones(at_border.into()) {
                    let beyond = start.with_x(x as i32) + side;
                    self.voxels[voxel(beyond)] =
                        neighbour.map_or(0, |other| drawn_as(other.get(beyond)).0);
                }
            }
        }
    }
}
