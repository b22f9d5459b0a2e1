//! The faces of the blocks that are no cubes: plants, boxes, shallow liquids and waterlogged blocks.

use glam::{IVec3, U8Vec3, Vec3, vec3};

use super::buffers::{Face, Mesh, Paint, Pass};
use super::looks::Looks;
use super::quad::{axes, corners};
use super::shading::{Samples, VertexLight};
use super::volume::Volume;
use crate::bits::ones;
use crate::shape::Cover;
use crate::{BlockId, Cuboid, Properties, SIDES, SectionPos, Shape, World, brick};

/// How far the liquid around a block stays inside a side that the block reaches too, so that their
/// faces do not flicker through each other.
const INSET: f32 = 1.0 / 256.0;

pub(super) struct Models<'a> {
    pub world: &'a World,
    pub looks: &'a Looks,
    pub volume: &'a Volume,
    pub samples: Option<&'a Samples>,
    pub has_textures: bool,
    pub mesh: &'a mut Mesh,
}

/// One block, at a position in its section.
#[derive(Clone, Copy)]
struct Model<'a> {
    pos: IVec3,
    block: BlockId,
    properties: &'a Properties,
}

impl Models<'_> {
    pub fn add_all(&mut self) {
        let (world, volume) = (self.world, self.volume);
        let section = world.section(SectionPos::of(self.mesh.origin));
        for (number, &cells) in (0..).zip(&volume.models) {
            for pos in ones(cells).map(|cell| brick::position(number) * 4 + brick::position(cell)) {
                let block = section.get(pos);
                let model = Model { pos, block, properties: world.registry().properties(block) };
                match model.properties.shape {
                    Shape::Boxes(_) | Shape::Cube => self.add_boxes(model),
                    Shape::Plant => self.add_plant(model),
                    Shape::Liquid(_) | Shape::Invisible => {}
                }
                if let Some(colour) = model.properties.liquid_colour() {
                    self.add_liquid(model, colour);
                }
            }
        }
    }

    /// Both sides of both diagonals of the cell.
    fn add_plant(&mut self, Model { pos, block, properties }: Model) {
        let centre = pos.as_vec3() + vec3(0.5, 0.0, 0.5);
        let light = self.samples.map(|samples| samples.even(pos).light(properties.emission));
        let texture = self.has_textures.then_some(properties.textures[0]);
        let paint = Paint { block, colour: properties.colour, texture, light };
        for (x, z) in [(0.5, 0.5), (-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5)] {
            let half = vec3(x, 0.0, z);
            let (left, right) = (centre - half, centre + half);
            let face = Face {
                corners: [left, right, right + Vec3::Y, left + Vec3::Y],
                normal: half.cross(Vec3::Y) * std::f32::consts::SQRT_2,
                uv: [[0.0; 2], [1.0; 2]],
            };
            self.mesh.plants.push(face, paint);
        }
    }

    fn add_boxes(&mut self, model: Model) {
        let (world, pos) = (self.world, self.mesh.origin + model.pos);
        let cuboids: Vec<_> = world.cuboids(pos).collect();
        for (side, step) in SIDES.into_iter().enumerate() {
            let is_walled = self.volume.is_opaque(model.pos + step);
            for &cuboid in cuboids.iter().filter(|it| !(is_walled && it.touches(side))) {
                let colour = colour_of(cuboid, model.properties);
                let hides = |other: Cuboid, properties: &Properties| {
                    let other = colour_of(other, properties);
                    !properties.cut_out && (other[3] == 255 || other == colour)
                };
                let add = |cover: Cover, other| cover.union(Cover::of(other, side));
                let cover = if !cuboid.touches(side) {
                    let ahead = cuboids.iter().filter(|&&other| is_ahead(other, cuboid, side));
                    ahead
                        .copied()
                        .filter(|&other| hides(other, model.properties))
                        .fold(Cover::NONE, add)
                } else if let beyond @ Properties { shape: Shape::Boxes(_), .. } =
                    world.properties(pos + step)
                {
                    // A part that joins elsewhere depends on blocks whose edits leave this mesh alone.
                    let is_sure = |other: &Cuboid| other.joins.is_none_or(|joins| joins == -step);
                    let ahead = world.cuboids(pos + step).filter(|other| other.touches(side ^ 1));
                    ahead
                        .filter(is_sure)
                        .filter(|&other| hides(other, beyond))
                        .fold(Cover::NONE, add)
                } else {
                    Cover::NONE
                };
                if !cover.contains(Cover::of(cuboid, side)) {
                    self.add_face(model, cuboid, side, 0.0);
                }
            }
        }
    }

    /// The liquid that a block is, or stands in.
    fn add_liquid(&mut self, model: Model, colour: [u8; 4]) {
        let (world, pos, own) = (self.world, self.mesh.origin + model.pos, model.properties);
        let block = if own.is_liquid() { model.block } else { self.looks.of(model.block).drawn_as };
        // The registry need not have the liquid that a block stands in.
        let (known, stand_in) = (world.registry().properties(block), Properties::liquid(colour));
        let liquid =
            Model { block, properties: if known.is_liquid() { known } else { &stand_in }, ..model };
        let body = Cuboid::new([0; 3], [16, world.filled_height(pos), 16]);
        for (side, step) in SIDES.into_iter().enumerate() {
            if body.touches(side) && self.volume.is_opaque(model.pos + step) {
                continue;
            }
            if !own.shares_liquid_with(world.properties(pos + step)) {
                let has_boxes = matches!(own.shape, Shape::Boxes(_) | Shape::Cube);
                let is_reached = has_boxes && world.cuboids(pos).any(|it| it.touches(side));
                self.add_face(liquid, body, side, if is_reached { INSET } else { 0.0 });
            } else if step.y == 0 && world.filled_height(pos + step) > body.max[1] {
                // The step up to a deeper neighbour, which may be a cube and so cannot draw it.
                let mut riser =
                    Cuboid::new([0, body.max[1], 0], [16, world.filled_height(pos + step), 16]);
                let edge = if side.is_multiple_of(2) { 0 } else { 16 };
                (riser.min[side / 2], riser.max[side / 2]) = (edge, edge);
                self.add_face(liquid, riser, side ^ 1, 0.0);
            }
        }
    }

    fn add_face(
        &mut self,
        Model { pos, block, properties }: Model,
        cuboid: Cuboid,
        side: usize,
        inset: f32,
    ) {
        let normal = SIDES[side];
        let [min, max] =
            [cuboid.min, cuboid.max].map(|corner| U8Vec3::from(corner).as_vec3() / 16.0);
        let in_cell = corners(min, max, normal);
        // Where each corner would be on the whole side of a cube, from its lower left.
        let [right, up] = axes(normal).map(|axis| axis.as_vec3());
        let on_side = in_cell.map(|corner| [right, up].map(|axis| (corner - 0.5).dot(axis) + 0.5));
        let light = self.samples.map(|samples| {
            let front = if cuboid.touches(side) { pos + normal } else { pos };
            let whole = samples.corners(front, normal).light(properties.emission);
            on_side.map(|point| blend(whole, point))
        });
        let face = Face {
            corners: in_cell.map(|corner| pos.as_vec3() + corner - normal.as_vec3() * inset),
            normal: normal.as_vec3(),
            uv: [on_side[3], on_side[1]].map(|[u, v]| [u, 1.0 - v]),
        };
        let colour = colour_of(cuboid, properties);
        let texture =
            self.has_textures.then(|| cuboid.texture.unwrap_or(properties.textures[side]));
        let pass = Pass::of(properties, colour[3] == 255);
        self.mesh.buffers(pass).push(face, Paint { block, colour, texture, light });
    }
}

fn colour_of(cuboid: Cuboid, properties: &Properties) -> [u8; 4] {
    cuboid.colour.unwrap_or(properties.colour)
}

/// Whether `other` takes the room just in front of the plane of a side of `cuboid`.
fn is_ahead(other: Cuboid, cuboid: Cuboid, side: usize) -> bool {
    let axis = side / 2;
    let layer = if side.is_multiple_of(2) { cuboid.min[axis] - 1 } else { cuboid.max[axis] };
    (other.min[axis]..other.max[axis]).contains(&layer)
}

/// The light at a point between four corners.
fn blend(corners: [VertexLight; 4], [u, v]: [f32; 2]) -> VertexLight {
    let weights = [(1.0 - u) * (1.0 - v), u * (1.0 - v), u * v, (1.0 - u) * v];
    let mix = |value: fn(VertexLight) -> u8| {
        let parts = corners.iter().zip(weights).map(|(&it, weight)| f32::from(value(it)) * weight);
        (parts.sum::<f32>() + 0.5) as u8
    };
    VertexLight {
        sky: mix(|it| it.sky),
        block: mix(|it| it.block),
        occlusion: mix(|it| it.occlusion),
        ..corners[0]
    }
}
