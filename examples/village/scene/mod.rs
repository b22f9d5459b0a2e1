//! Draws the world in three dimensions.

mod figures;
mod land;
mod marks;
mod models;
mod shapes;
mod sun;

use ::glam::Vec3;
use anyhow::Result;
use examples::village::{Aim, Figure, Report, Subject, Village};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, CullFace, Equation};
use macroquad::prelude::*;

use self::land::{Land, SECTION_RADIUS};
pub use self::shapes::QUADS_IN_A_MESH;
use self::shapes::{CUBE, Pattern, Shapes};
use self::sun::Sun;
use crate::view::{View, to_macroquad};

/// Plants further away than this are too small to matter.
const PLANT_RANGE: f32 = 72.0;
/// What lies this far under the eye and the player casts no shadow that they could see.
const SHADOW_DEPTH: f32 = 32.0;

pub struct Scene {
    pub land: Land,
    sun: Sun,
    material: Material,
}

impl Scene {
    pub fn new() -> Result<Self> {
        let source_alpha = BlendValue::SourceAlpha;
        let blend = BlendState::new(
            Equation::Add,
            BlendFactor::Value(source_alpha),
            BlendFactor::OneMinusValue(source_alpha),
        );
        let params = MaterialParams {
            pipeline_params: PipelineParams { color_blend: Some(blend), ..Default::default() },
            uniforms: vec![
                UniformDesc::new("SunView", UniformType::Mat4),
                UniformDesc::new("Eye", UniformType::Float3),
                UniformDesc::new("Player", UniformType::Float3),
                UniformDesc::new("Range", UniformType::Float1),
                UniformDesc::new("Now", UniformType::Float1),
            ],
            textures: vec!["Shadows".into()],
        };
        Ok(Self {
            land: Land::default(),
            sun: Sun::new()?,
            material: material(include_str!("scene.frag"), params)?,
        })
    }

    pub fn draw(
        &self,
        village: &Village,
        view: &View,
        aim: Option<Aim>,
        (subject, report): (Subject, &Report),
    ) {
        let now = village.world().time().as_secs_f32();
        let is_in_view = view.sieve();
        let mut moving = Shapes::default();
        let is_drawn = |figure: &Figure| {
            is_in_view(figure.position, 4.0) && !figure.is_in_the_way_of(view.position)
        };
        for figure in village.figures().filter(is_drawn) {
            figures::agent(&mut moving, &figure, now);
        }
        if view.position.distance(village.player().eyes()) > 1.0 {
            figures::player(&mut moving, village.player(), now);
        }
        models::chest_lids(&mut moving, village.world());

        let focus = village.player().position() + view.direction().with_y(0.0) * 24.0;
        let is_near = |middle: Vec3| {
            middle.distance(focus) < sun::REACH + SECTION_RADIUS
                && middle.y > focus.y - SHADOW_DEPTH
        };
        let casters = self.land.meshes().filter(|&(middle, _)| is_near(middle));
        self.sun.cast(focus, casters.map(|(_, mesh)| &mesh.solid).chain([&moving]), &self.material);

        if let Subject::Agent(_) = subject {
            marks::subject(&mut moving, report, now);
        }
        if let Some(Aim::Block(hit)) = aim {
            marks::outline(&mut moving, hit.pos);
        }
        set_camera(&view.camera());
        clear_background(BLACK);
        self.material.set_uniform("Eye", to_macroquad(view.position));
        self.material.set_uniform("Player", to_macroquad(village.player().position()));
        self.material.set_uniform("Range", view.range);
        self.material.set_uniform("Now", now);
        gl_use_material(&self.material);
        // The nearest first, so that hidden pixels are never shaded; but glass from the back.
        let mut meshes: Vec<_> =
            self.land.meshes().filter(|&(middle, _)| is_in_view(middle, SECTION_RADIUS)).collect();
        meshes.sort_unstable_by_key(|(middle, _)| middle.distance_squared(view.position) as u64);
        moving.draw();
        for (middle, mesh) in &meshes {
            mesh.solid.draw();
            if middle.distance(view.position) < PLANT_RANGE {
                mesh.plants.draw();
            }
        }
        sky(view.position).draw();
        meshes.iter().rev().for_each(|(_, mesh)| mesh.see_through.draw());
        gl_use_default_material();
        set_default_camera();
    }
}

/// The inside of a box around the eye.
fn sky(eye: Vec3) -> Shapes {
    let mut sky = Shapes::default();
    for (normal, corners) in *CUBE {
        let corners = corners.map(|corner| eye - (corner - 0.5) * 1000.0);
        sky.quad(corners, normal, [1.0; 4], Pattern::Sky.of([255; 3]));
    }
    sky
}

fn material(fragment: &str, mut params: MaterialParams) -> Result<Material> {
    params.pipeline_params = PipelineParams {
        depth_test: Comparison::LessOrEqual,
        depth_write: true,
        cull_face: CullFace::Back,
        ..params.pipeline_params
    };
    let vertex = include_str!("scene.vert");
    Ok(load_material(ShaderSource::Glsl { vertex, fragment }, params)?)
}
