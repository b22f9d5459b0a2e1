//! Text and boxes, in pixels.

use anyhow::Result;
use macroquad::prelude::*;

use crate::palette::Rgb;

pub const PANEL: Color = Color::new(0.07, 0.08, 0.12, 0.92);
pub const BRIGHT: Color = Color::new(0.95, 0.96, 0.98, 1.0);
pub const DIM: Color = Color::new(0.62, 0.66, 0.74, 1.0);
pub const INK: Color = Color::new(0.05, 0.06, 0.09, 1.0);
pub const GOLD: Color = Color::new(1.0, 0.86, 0.42, 1.0);
/// The height of a line of text.
pub const LINE: f32 = 17.0;
const TEXT_SIZE: u16 = 13;

pub struct Pen(Font);

impl Pen {
    pub fn new() -> Result<Self> {
        Ok(Self(load_ttf_font_from_bytes(epaint_default_fonts::HACK_REGULAR)?))
    }

    /// `y` is the top of the line.
    pub fn text(&self, text: &str, x: f32, y: f32, color: Color) {
        self.sized(text, x, y + 13.0, TEXT_SIZE, color);
    }

    pub fn text_ending_at(&self, text: &str, right: f32, y: f32, color: Color) {
        self.text(text, right - self.width(text), y, color);
    }

    pub fn title(&self, text: &str, x: f32, y: f32) {
        self.sized(text, x, y + 16.0, 17, BRIGHT);
    }

    pub fn width(&self, text: &str) -> f32 {
        measure_text(text, Some(&self.0), TEXT_SIZE, 1.0).width
    }

    /// The box of a [`tag`](Self::tag) that has its middle at `x`.
    pub fn tag_box(&self, text: &str, x: f32, y: f32) -> Rect {
        let width = self.width(text) + 12.0;
        Rect::new(x - width / 2.0, y, width, LINE + 2.0)
    }

    /// Text on a box of its own.
    pub fn tag(&self, text: &str, area: Rect, fill: Color, color: Color) {
        rounded(area, 5.0, fill);
        self.text(text, area.x + 6.0, area.y + 1.0, color);
    }

    fn sized(&self, text: &str, x: f32, baseline: f32, font_size: u16, color: Color) {
        let params = TextParams { font: Some(&self.0), font_size, color, ..Default::default() };
        draw_text_ex(text, x.round(), baseline.round(), params);
    }
}

pub fn tint([red, green, blue]: Rgb) -> Color {
    Color::from_rgba(red, green, blue, 255)
}

/// One fan of triangles, so that no part of a see-through box is drawn twice.
pub fn rounded(area: Rect, radius: f32, color: Color) {
    let (min, max) = (area.point() + radius, area.point() + area.size() - radius);
    let middles = [max, vec2(min.x, max.y), min, vec2(max.x, min.y)];
    let rim = |point: usize| {
        let (corner, step) = (point / 4 % 4, point % 4);
        let angle = (corner as f32 + step as f32 / 3.0) * std::f32::consts::FRAC_PI_2;
        middles[corner] + Vec2::from_angle(angle) * radius
    };
    (0..16).for_each(|point| draw_triangle(area.center(), rim(point), rim(point + 1), color));
}
