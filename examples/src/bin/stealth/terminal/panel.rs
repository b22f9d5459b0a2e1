//! The side panel: a few lines for every agent, and the whole chart of one.

use examples::Outline;
use fsm_runtime::Inspection;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;
use ratatui::widgets::{Block, Borders, List, ListState, Padding};

use super::{Game, LATEST, map};
use crate::scene::Pawn;

/// From this width on, the chart stands beside the list and not under it.
const TWO_COLUMNS: u16 = 70;
const LIST_WIDTH: u16 = 38;
const CHART_HEIGHT: u16 = 10;

pub fn draw(game: &Game, area: Rect, frame: &mut Frame) {
    let agents = game.scene.inspect();
    let count = agents.len() as u16;
    let (layout, list_height) = if area.width >= TWO_COLUMNS {
        (Layout::horizontal([Length(LIST_WIDTH), Fill(1)]), area.height)
    } else {
        let height = area.height.saturating_sub(CHART_HEIGHT).max(area.height / 2);
        let height = height.min(1 + 3 * count);
        (Layout::vertical([Length(height), Fill(1)]), height)
    };
    let [list, chart] = area.layout(&layout);

    // What the title and each agent's own line leave is shared out among their transitions.
    let each = usize::from(list_height.saturating_sub(1 + count) / count).clamp(1, LATEST);
    let entries = agents.iter().map(|(pawn, machine)| entry(game, pawn, machine, each, list.width));
    let entries = List::new(entries).block(titled("agents"));
    let mut selection = ListState::default().with_selected(Some(game.selected));
    frame.render_stateful_widget(entries, list, &mut selection);

    let (pawn, machine) = &agents[game.selected];
    let block = titled(pawn.name).title_style(map::colour(pawn));
    frame.render_widget(Outline(machine), block.inner(chart));
    frame.render_widget(block, chart);
}

fn entry(
    game: &Game,
    pawn: &Pawn,
    machine: &Inspection,
    transitions: usize,
    width: u16,
) -> Text<'static> {
    let room = usize::from(width).saturating_sub(pawn.name.len() + 2);
    let mut text = Text::from(Line::from(vec![
        pawn.name.fg(map::colour(pawn)).bold(),
        format!(" {}", path(&machine.active_names(), room)).into(),
    ]));
    let latest = game.latest.get(pawn.name);
    // Blank lines stand for missing ones, so that the entries below stay where they are.
    for age in 0..transitions {
        let line = latest
            .and_then(|latest| latest.get(age))
            .map(|it| format!("{:5.1} {} → {}", it.time.as_secs_f32(), it.source, it.target));
        text.push_line(line.unwrap_or_default().dark_gray());
    }
    text
}

/// The active states on one line. The innermost say the most, so the outer ones give way.
fn path(states: &[&str], room: usize) -> String {
    let text = states.join(" › ");
    match states {
        [_, inner @ ..] if !inner.is_empty() && text.chars().count() > room => {
            format!("…{}", path(inner, room.saturating_sub(1)).trim_start_matches('…'))
        }
        _ => text,
    }
}

fn titled(title: &str) -> Block<'static> {
    Block::new()
        .borders(Borders::TOP)
        .border_style(Color::DarkGray)
        .padding(Padding::left(1))
        .title(format!("─ {title} "))
}
