//! What moves, built of boxes. An agent's kind shows in the shape, and the state in the colour and the pose.

use std::f32::consts::FRAC_PI_2;

use examples::blocks::{Chest, ChestId};
use examples::village::Pattern::{Glow, Grain, Smooth};
use examples::village::{Avatar, Figure, Kind, place_of};
use glam::{Affine3A, Vec3, vec3};
use voxel::World;

use super::shapes::{Paint, Shapes, Tint};
use crate::palette::{Rgb, colour_of};

const SKINS: [Rgb; 4] = [[244, 204, 170], [222, 170, 128], [176, 122, 84], [126, 86, 60]];
const HAIRS: [Rgb; 5] =
    [[70, 46, 30], [32, 28, 30], [214, 172, 84], [158, 72, 36], [196, 196, 200]];
const DARK: Rgb = [36, 34, 42];
const STEEL: Rgb = [168, 176, 188];
const FUR: Rgb = [84, 74, 80];

/// A frame to add boxes in: x to the side, y up, z forward.
struct Rig<'a> {
    shapes: &'a mut Shapes,
    frame: Affine3A,
}

impl<'a> Rig<'a> {
    fn standing(shapes: &'a mut Shapes, position: Vec3, facing: Vec3) -> Self {
        let frame = Affine3A::from_translation(position)
            * Affine3A::from_rotation_y(facing.x.atan2(facing.z));
        Self { shapes, frame }
    }

    /// A box from `bottom` to `top`, with its middle at `x` and `z`.
    fn part(
        &mut self,
        [x, z]: [f32; 2],
        [width, depth]: [f32; 2],
        [bottom, top]: [f32; 2],
        paint: Paint,
    ) {
        let (min, max) =
            ([x - width / 2.0, bottom, z - depth / 2.0], [x + width / 2.0, top, z + depth / 2.0]);
        self.shapes.cuboid(self.frame, min, max, paint);
    }

    /// A box that hangs from a joint, swung forward by an angle.
    fn limb(&mut self, joint: Vec3, angle: f32, [thickness, length]: [f32; 2], colour: Rgb) {
        let frame =
            self.frame * Affine3A::from_translation(joint) * Affine3A::from_rotation_x(-angle);
        let half = thickness / 2.0;
        self.shapes.cuboid(frame, [-half, -length, -half], [half, 0.0, half], Smooth.of(colour));
    }

    fn shift(&mut self, by: Vec3) {
        self.frame *= Affine3A::from_translation(by);
    }
}

pub fn agent(shapes: &mut Shapes, figure: &Figure, now: f32) {
    let mut rig = Rig::standing(shapes, figure.position, figure.facing);
    let (number, colour) = (figure.number as usize, colour_of(figure.state));
    let beat = now + figure.number as f32;
    let stride = stride(beat, figure.speed);
    if figure.who.kind == Kind::Wanderer {
        return beast(&mut rig, figure.state, stride);
    }
    let (mut legs, mut arms) = ([stride, -stride], [-stride, stride]);
    match figure.state {
        "Sitting" => {
            rig.shift(Vec3::NEG_Y * 0.45);
            (legs, arms) = ([FRAC_PI_2; 2], [0.5; 2]);
        }
        "Sleeping" => {
            rig.frame = Affine3A::from_translation(figure.position + vec3(0.0, 0.45, 0.8))
                * Affine3A::from_rotation_x(-FRAC_PI_2);
        }
        "Eating" => arms = [2.1 + 0.3 * (8.0 * beat).sin(); 2],
        "Chatting" => arms[0] = 1.6 + 0.6 * (5.0 * beat).sin(),
        "Whistling" => rig.frame *= Affine3A::from_rotation_z(0.08 * (5.0 * beat).sin()),
        "Attacking" | "Chasing" | "Catching" => arms = [FRAC_PI_2; 2],
        _ => {}
    }
    person(&mut rig, colour, SKINS[number % SKINS.len()], legs, arms);
    match figure.who.kind {
        Kind::Soldier => {
            rig.part([0.0, -0.02], [0.52, 0.52], [1.46, 1.72], Smooth.of(STEEL));
            rig.part([0.0, -0.02], [0.08, 0.44], [1.72, 1.88], Smooth.of(colour));
            rig.limb(vec3(0.36, 1.1, 0.14), arms[1], [0.09, 1.0], DARK);
        }
        Kind::Butler => {
            rig.part([0.0, 0.0], [0.64, 0.64], [1.6, 1.65], Smooth.of(DARK));
            rig.part([0.0, 0.0], [0.42, 0.42], [1.65, 2.1], Smooth.of(DARK));
            rig.part([0.0, -0.08], [0.54, 0.22], [0.35, 1.17], Smooth.of(DARK));
        }
        _ => rig.part(
            [0.0, -0.04],
            [0.48, 0.44],
            [1.47, 1.66],
            Smooth.of(HAIRS[number % HAIRS.len()]),
        ),
    }
}

pub fn player(shapes: &mut Shapes, player: &Avatar, now: f32) {
    let velocity = player.velocity().with_y(0.0);
    let stride = stride(now, velocity.length());
    let mut rig = Rig::standing(shapes, player.position(), velocity.normalize_or(player.gaze));
    person(&mut rig, [250, 250, 250], SKINS[1], [stride, -stride], [-stride, stride]);
    rig.part([0.0, 0.0], [0.5, 0.5], [1.5, 1.7], Smooth.of([220, 50, 46]));
    rig.part([0.0, -0.25], [0.4, 0.2], [0.65, 1.12], Smooth.of([140, 96, 54]));
}

/// How far the legs are swung.
fn stride(time: f32, speed: f32) -> f32 {
    (time * (5.0 + 1.5 * speed)).sin() * (0.35 * speed).min(0.9)
}

fn person(rig: &mut Rig, clothes: Rgb, skin: Rgb, legs: [f32; 2], arms: [f32; 2]) {
    rig.part([0.0, 0.0], [0.5, 0.3], [0.5, 1.18], Smooth.of(clothes));
    rig.part([0.0, 0.0], [0.44, 0.42], [1.18, 1.6], Smooth.of(skin));
    for (index, side) in [-1.0, 1.0].into_iter().enumerate() {
        rig.limb(
            vec3(0.13 * side, 0.55, 0.0),
            legs[index],
            [0.2, 0.55],
            clothes.map(|value| value / 2),
        );
        rig.limb(vec3(0.33 * side, 1.14, 0.0), arms[index], [0.16, 0.55], clothes);
        rig.part([0.1 * side, 0.21], [0.07, 0.02], [1.33, 1.42], Smooth.of(DARK));
    }
}

fn beast(rig: &mut Rig, state: &str, stride: f32) {
    if state == "Dead" {
        rig.shift(Vec3::Y * 0.3);
        rig.frame *= Affine3A::from_rotation_z(FRAC_PI_2);
    }
    let colour = colour_of(state);
    rig.part([0.0, -0.1], [0.56, 0.95], [0.35, 0.85], Smooth.of(FUR));
    rig.part([0.0, 0.0], [0.62, 0.6], [0.6, 1.0], Smooth.of(colour));
    rig.part([0.0, 0.52], [0.46, 0.4], [0.5, 0.95], Smooth.of(FUR));
    rig.part([0.0, 0.8], [0.24, 0.2], [0.52, 0.72], Smooth.of(DARK));
    for side in [-1.0, 1.0] {
        rig.limb(vec3(0.18 * side, 0.4, 0.25), stride * side, [0.16, 0.4], DARK);
        rig.limb(vec3(0.18 * side, 0.4, -0.42), -stride * side, [0.16, 0.4], DARK);
        rig.part([0.13 * side, 0.72], [0.09, 0.03], [0.76, 0.85], Glow.of(colour));
        rig.part([0.16 * side, 0.45], [0.12, 0.08], [0.95, 1.12], Smooth.of(DARK));
    }
}

/// A chest's block stays the same when it opens, so its lid is drawn from its machine on each frame.
pub fn chest_lids(shapes: &mut Shapes, world: &World) {
    for (pos, chest) in world.tiles::<Chest>() {
        let angle = if chest.is_in(ChestId::Open) { -1.2 } else { 0.0 };
        let hinge = Affine3A::from_translation(place_of(pos) + vec3(0.0, 0.57, -0.38));
        let frame = hinge * Affine3A::from_rotation_x(angle);
        let [red, green, blue, _] = world.properties(pos).colour;
        shapes.light_as(world, place_of(pos));
        shapes.cuboid(frame, [-0.46, 0.0, -0.02], [0.46, 0.24, 0.78], Grain.of([red, green, blue]));
        shapes.cuboid(frame, [-0.07, -0.12, 0.76], [0.07, 0.12, 0.82], Smooth.of([240, 208, 96]));
    }
}
