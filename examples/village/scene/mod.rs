//! Draws the world in three dimensions.

mod daylight;
mod figures;
mod land;
mod marks;
mod shapes;
mod sun;

use ::glam::Vec3;
use anyhow::Result;
use examples::village::{Aim, Figure, Pattern, Report, Subject, Village};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, CullFace, Equation};
use macroquad::prelude::*;

use self::daylight::Daylight;
use self::land::{Land, SECTION_RADIUS};
pub use self::shapes::QUADS_IN_A_MESH;
use self::shapes::{CUBE, Shapes, Tint};
use self::sun::Sun;
use crate::view::{View, to_macroquad};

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
                UniformDesc::new("Source", UniformType::Float3),
                UniformDesc::new("SunHeight", UniformType::Float1),
                UniformDesc::new("Now", UniformType::Float1),
            ],
            textures: vec!["Shadows".into()],
        };
        Ok(Self {
            land: Land::new(),
            sun: Sun::new()?,
            material: material(include_str!("scene.frag"), params)?,
        })
    }

    pub fn draw(
        &self,
        village: &Village,
        view: &View,
        aim: Option<Aim>,
        hour: f32,
        (subject, report): (Subject, &Report),
    ) {
        let (world, now) = (village.world(), village.world().time().as_secs_f32());
        // In steps, or the edges of shadows would crawl all the time.
        let daylight = Daylight::at((hour * 16.0).floor() / 16.0);
        let is_in_view = view.sieve();
        let mut moving = Shapes::default();
        let is_drawn = |figure: &Figure| {
            is_in_view(figure.position, 4.0) && !figure.is_in_the_way_of(view.position)
        };
        for figure in village.figures().filter(is_drawn) {
            moving.light_as(world, figure.position + Vec3::Y);
            figures::agent(&mut moving, &figure, now);
        }
        if view.position.distance(village.player().eyes()) > 1.0 {
            moving.light_as(world, village.player().eyes());
            figures::player(&mut moving, village.player(), now);
        }
        figures::chest_lids(&mut moving, world);

        let focus = village.player().position() + view.direction().with_y(0.0) * 24.0;
        let is_near = |middle: Vec3| {
            middle.distance(focus) < sun::REACH + SECTION_RADIUS
                && middle.y > focus.y - SHADOW_DEPTH
        };
        let casters = self.land.meshes().filter(|&(middle, _)| is_near(middle));
        let casters = casters.flat_map(|(_, mesh)| [&mesh.solid, &mesh.cut_out]).chain([&moving]);
        self.sun.cast(focus, daylight.source, casters, &self.material);

        if let Subject::Agent(_) = subject {
            marks::subject(&mut moving, report, now);
        }
        if let Some(Aim::Block(hit)) = aim {
            world.boxes(hit.pos).for_each(|part| marks::outline(&mut moving, part));
        }
        set_camera(&view.camera());
        clear_background(BLACK);
        self.material.set_uniform("Eye", to_macroquad(view.position));
        self.material.set_uniform("Player", to_macroquad(village.player().position()));
        self.material.set_uniform("Range", view.range);
        self.material.set_uniform("Source", to_macroquad(daylight.source));
        self.material.set_uniform("SunHeight", Daylight::at(hour).sun_height);
        self.material.set_uniform("Now", now);
        gl_use_material(&self.material);
        // The nearest first, so that hidden pixels are never shaded; but glass from the back.
        let mut meshes: Vec<_> =
            self.land.meshes().filter(|&(middle, _)| is_in_view(middle, SECTION_RADIUS)).collect();
        meshes.sort_unstable_by_key(|(middle, _)| middle.distance_squared(view.position) as u64);
        moving.draw();
        for (_, mesh) in &meshes {
            mesh.solid.draw();
            mesh.cut_out.draw();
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
        sky.quad(corners, normal, Pattern::Sky.of([255; 3]));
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
