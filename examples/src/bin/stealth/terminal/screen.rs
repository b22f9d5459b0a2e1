//! What goes where. A small terminal scrolls the map, and a smaller one loses the panel.

use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::prelude::*;
use ratatui::widgets::{LineGauge, Paragraph, Wrap};

use super::{Game, map, panel};

const SMALLEST: Size = Size::new(20, 6);
const PANEL_WIDTH: u16 = 30;
const KEYS: &str = "q quit  wasd move  shift run  space jump  tab inspect  p pause";
const LEGEND: &str = "@ you  $ silver  B butler  S soldier  W wanderer";

pub fn draw(game: &Game, frame: &mut Frame) {
    let area = frame.area();
    if area.width < SMALLEST.width || area.height < SMALLEST.height {
        let plea = format!("Too small: needs {SMALLEST}. q quits.");
        frame.render_widget(Paragraph::new(plea).wrap(Wrap { trim: true }), area);
        return;
    }
    let [body, keys] = area.layout(&Layout::vertical([Fill(1), Length(1)]));
    frame.render_widget(KEYS.dark_gray(), keys);

    let has_panel = area.width >= 2 * PANEL_WIDTH;
    let width = area.width - if has_panel { PANEL_WIDTH } else { 0 };
    let columns = [Length(width.min(map::SIZE.width)), Fill(1)];
    let [left, right] = body.layout(&Layout::horizontal(columns));
    let rows = [Length(1), Max(map::SIZE.height), Length(1), Fill(1)];
    let [status, view, gauge, legend] = left.layout(&Layout::vertical(rows));

    frame.render_widget(status_line(game), status);
    map::draw(&game.scene, view, frame.buffer_mut());
    frame.render_widget(doubt_gauge(game), gauge);
    frame.render_widget(LEGEND.dark_gray(), legend);
    if has_panel {
        panel::draw(game, right, frame);
    }
}

fn status_line(game: &Game) -> Line<'static> {
    let scene = &game.scene;
    let seconds = scene.world.now.as_secs();
    let mode = match game.keyboard.controls() {
        _ if game.is_paused => "paused",
        None => "press a key to play",
        Some(_) => "",
    };
    Line::from(vec![
        format!("{}:{:02}  ", seconds / 60, seconds % 60).into(),
        format!("silver {}  ", scene.stolen).yellow(),
        format!("caught {}  ", scene.caught).red(),
        mode.bold(),
    ])
}

fn doubt_gauge(game: &Game) -> LineGauge<'static> {
    let butler = &game.scene.butler;
    let is_sure = butler.pawn.flags.contains("Chasing");
    LineGauge::default()
        .label("doubt")
        .ratio(butler.machine.doubt().unwrap_or(is_sure.into()).into())
        .filled_symbol("━")
        .filled_style(map::mood(&butler.pawn).1)
        .unfilled_style(Color::DarkGray)
}
