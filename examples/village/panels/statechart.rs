//! Draws any machine's states as nested boxes, from its `CHART` alone.

use fsm_runtime::Inspection;
use fsm_runtime::chart::Kind;
use macroquad::prelude::*;

use super::pen::{BRIGHT, DIM, INK, LINE, Pen, rounded, tint};
use crate::palette::colour_of;

const GAP: f32 = 5.0;

/// Where each state's box is, parents before their children.
pub struct Statechart<'a> {
    machine: &'a Inspection,
    boxes: Vec<Rect>,
    pub height: f32,
}

impl<'a> Statechart<'a> {
    pub fn lay_out(pen: &Pen, machine: &'a Inspection, width: f32) -> Self {
        let boxes = vec![Rect::default(); machine.chart.states.len()];
        let mut chart = Self { machine, boxes, height: 0.0 };
        chart.height = chart.lay_out_children(pen, None, Vec2::ZERO, width);
        chart
    }

    /// Leaves flow like words, and any other state has a line to itself. Returns the lowest edge.
    fn lay_out_children(
        &mut self,
        pen: &Pen,
        parent: Option<usize>,
        corner: Vec2,
        width: f32,
    ) -> f32 {
        let chart = self.machine.chart;
        let (mut at, mut bottom) = (corner, corner.y - GAP);
        for state in chart.children(parent) {
            let is_leaf = chart.children(Some(state)).next().is_none();
            let mut size = pen.tag_box(chart.states[state].name, 0.0, 0.0).size();
            if !is_leaf {
                size.x = width;
            }
            if at.x + size.x > corner.x + width {
                at = vec2(corner.x, bottom + GAP);
            }
            if !is_leaf {
                let inside = at + vec2(GAP + 1.0, LINE + 4.0);
                size.y = self.lay_out_children(pen, Some(state), inside, width - 2.0 * GAP - 2.0)
                    + GAP
                    + 1.0
                    - at.y;
            }
            self.boxes[state] = Rect::new(at.x, at.y, size.x, size.y);
            bottom = bottom.max(at.y + size.y);
            at.x += size.x + GAP;
        }
        bottom
    }

    pub fn draw(&self, pen: &Pen, corner: Vec2) {
        for (index, (state, area)) in self.machine.chart.states.iter().zip(&self.boxes).enumerate()
        {
            let (area, is_active) = (area.offset(corner), self.machine.active.contains(&index));
            match state.kind {
                Kind::Atomic | Kind::Final if is_active => {
                    pen.tag(state.name, area, tint(colour_of(state.name)), INK)
                }
                Kind::Atomic | Kind::Final => {
                    pen.tag(state.name, area, WHITE.with_alpha(0.09), DIM)
                }
                Kind::Compound | Kind::Parallel => {
                    let fill = if is_active {
                        Color::new(0.45, 0.65, 1.0, 0.28)
                    } else {
                        WHITE.with_alpha(0.06)
                    };
                    rounded(area, 7.0, fill);
                    pen.text(
                        state.name,
                        area.x + 8.0,
                        area.y + 2.0,
                        if is_active { BRIGHT } else { DIM },
                    );
                    if state.kind == Kind::Parallel {
                        pen.text_ending_at("parallel", area.right() - 8.0, area.y + 2.0, DIM);
                    }
                }
            }
        }
    }
}
