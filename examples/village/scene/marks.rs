//! What is drawn into the scene to point things out.

use examples::village::{Pattern, Report};
use glam::{Affine3A, Vec3, vec3};
use voxel::Aabb;

use super::shapes::{Paint, Shapes, Tint};

const GOLD: [u8; 3] = [255, 226, 110];

/// A ring around the inspected agent, a gem above it, and dots along its way.
pub fn subject(shapes: &mut Shapes, report: &Report, now: f32) {
    let gold = Pattern::Glow.of(GOLD);
    disc(shapes, report.position + Vec3::Y * 0.04, 0.55..0.7, gold);
    let gem =
        Affine3A::from_translation(report.position + Vec3::Y * (2.3 + 0.08 * (3.0 * now).sin()))
            * Affine3A::from_rotation_y(2.0 * now)
            * Affine3A::from_rotation_x(0.615)
            * Affine3A::from_rotation_z(0.785);
    shapes.cuboid(gem, [-0.12; 3], [0.12; 3], gold);
    for &place in &report.way {
        disc(shapes, place + Vec3::Y * 0.04, 0.0..0.16, gold);
    }
}

/// The twelve edges of a box.
pub fn outline(shapes: &mut Shapes, Aabb { min, max }: Aabb) {
    let frame = Affine3A::from_translation(min.midpoint(max).as_vec3());
    let reach = (max - min).as_vec3() / 2.0;
    for [along, a, b] in
        [[0, 1, 2], [1, 2, 0], [2, 0, 1]].map(|axes| axes.map(|axis| Vec3::AXES[axis]))
    {
        for middle in [a + b, a - b, b - a, -a - b] {
            let half = along * reach + 0.008;
            let (min, max) = (middle * reach - half, middle * reach + half);
            shapes.cuboid(frame, min.into(), max.into(), Pattern::Glow.of([255; 3]));
        }
    }
}

/// A flat ring between two radii.
fn disc(shapes: &mut Shapes, middle: Vec3, radii: std::ops::Range<f32>, paint: Paint) {
    const PIECES: u8 = 16;
    let spoke = |piece: u8| {
        let (sin, cos) = (f32::from(piece) / f32::from(PIECES) * std::f32::consts::TAU).sin_cos();
        vec3(sin, 0.0, cos)
    };
    for (a, b) in (0..PIECES).map(|piece| (spoke(piece), spoke(piece + 1))) {
        let corners = [a * radii.start, a * radii.end, b * radii.end, b * radii.start];
        shapes.quad(corners.map(|corner| middle + corner), Vec3::Y, paint);
    }
}
