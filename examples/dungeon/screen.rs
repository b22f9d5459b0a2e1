//! Draws the dungeon, the nearest enemy's chart, and the menu on top.

use std::time::Duration;

use examples::Outline;
use examples::dungeon::{Menu, MenuId, Settings, map};
use fsm_runtime::Machine;
use glam::IVec2;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;
use ratatui::widgets::{Block, Clear, Padding, Paragraph};

use crate::game::{FULL_HEALTH, Foe, Game};

pub fn draw(game: &Game, menu: &Menu, settings: Settings, frame: &mut Frame) {
    let columns = Layout::horizontal([Length(2 * map::SIZE.x as u16), Fill(1)]).spacing(1);
    let [left, right] = frame.area().layout(&columns);
    let row = |y| (0..map::SIZE.x).map(move |x| glyph(game, IVec2::new(x, y)));
    let mut text: Text = (0..map::SIZE.y).map(|y| Line::from_iter(row(y))).collect();
    text.push_line(status(game));
    for foe in &game.foes {
        let line = format!("{:6} {:2}  {}", foe.name, foe.body.health, foe.states().join(" > "));
        text.push_line(if foe.body.health > 0 { line.into() } else { line.dark_gray() });
    }
    text.push_line("? shows the keys, and Esc the menu".dark_gray());
    frame.render_widget(text, left);

    if let Some(foe) = game.nearest().filter(|_| !settings.hides_chart) {
        let [title, chart] = right.layout(&Layout::vertical([Length(1), Fill(1)]));
        frame.render_widget(format!("The nearest enemy: {}", foe.name).bold(), title);
        frame.render_widget(Outline(&foe.mind.inspect()), chart);
    }
    if !menu.is_in(MenuId::Playing) {
        draw_menu(menu, settings, left, frame);
    }
}

fn status(game: &Game) -> Line<'static> {
    let hero = &game.hero;
    let hearts = |count| "♥".repeat(count as usize);
    let skill = |name: &'static str, ready: Duration| {
        if game.time >= ready { name.light_cyan() } else { name.dark_gray() }
    };
    Line::from(vec![
        hearts(hero.health).light_red(),
        hearts(FULL_HEALTH - hero.health).dark_gray(),
        skill("  bash", hero.next_bash),
        skill("  frost", hero.next_frost),
        format!("  deaths {}", hero.deaths).into(),
    ])
}

fn glyph(game: &Game, cell: IVec2) -> Span<'static> {
    match game.living().find(|foe| foe.body.cell == cell) {
        Some(foe) => foe_glyph(foe),
        None if cell == game.hero.cell => "@ ".light_yellow().bold(),
        None if game.arrows.iter().any(|&(landing, _)| landing == cell) => "× ".light_red(),
        None if map::is_wall(cell) => "██".dark_gray(),
        None => "  ".into(),
    }
}

fn foe_glyph(foe: &Foe) -> Span<'static> {
    let with = |sign| format!("{}{sign}", &foe.name[..1]);
    match foe.states()[0] {
        _ if foe.body.is_striking => with('/').white().on_red(),
        "Fighting" => with('!').light_red(),
        "Curious" => with('?').yellow(),
        "Stunned" => with('*').light_magenta(),
        "Frozen" => with(' ').black().on_light_cyan(),
        _ => with(' ').green(),
    }
}

fn draw_menu(menu: &Menu, settings: Settings, area: Rect, frame: &mut Frame) {
    let on = |is_on| if is_on { "on" } else { "off" };
    let lines = match menu.leaf() {
        MenuId::Paused => "Resume\nOptions\nQuit".to_owned(),
        MenuId::Options => format!(
            "Half speed: {}\nChart: {}\nBack",
            on(settings.is_slow),
            on(!settings.hides_chart)
        ),
        MenuId::Keys => {
            "Arrows, WASD  walk and hit\nSpace         bash, which stuns\nF             frost\nEsc           menu, and back".to_owned()
        }
        _ => "Enter quits, and Esc goes back.".to_owned(),
    };
    let style = |at| if menu.line() == Some(&at) { Style::new().reversed() } else { Style::new() };
    let text: Text =
        lines.lines().enumerate().map(|(at, line)| Line::styled(line, style(at))).collect();
    let block = Block::bordered().title(menu.leaf().name()).padding(Padding::horizontal(1));
    let area = area.centered(Length(36), Length(text.height() as u16 + 2));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(text).block(block), area);
}
