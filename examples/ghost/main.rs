//! A maze game's ghosts: waves of scatter and chase, whose clock pauses while they are frightened.
//!
//! The machine is in `ghost.rs`. The game plays itself, and any key ends it. Without a terminal
//! it prints what the ghosts do.

mod game;
mod ghost;
mod maze;

use std::io::{self, IsTerminal};

use examples::Outline;
use fsm_runtime::Inspection;
use glam::IVec2;
use ratatui::crossterm::event;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;

use crate::game::{Game, Haunter, TICK};
use crate::ghost::GhostId;

const COLOURS: [Color; 4] = [Color::LightRed, Color::LightMagenta, Color::LightCyan, Color::Yellow];

fn main() -> io::Result<()> {
    let mut game = Game::new();
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        narrate(game);
        return Ok(());
    }
    ratatui::run(|terminal| {
        while !game.is_over() {
            game.tick();
            terminal.draw(|frame| draw(&game, frame))?;
            if event::poll(TICK)? && event::read()?.is_key_press() {
                break;
            }
        }
        Ok(())
    })
}

fn narrate(mut game: Game) {
    while !game.is_over() {
        let before = game.ghosts.each_ref().map(Haunter::mood);
        game.tick();
        for (ghost, was) in game.ghosts.iter().zip(before) {
            let (time, name, is) = (game.time().as_secs_f32(), ghost.name, ghost.mood());
            if is != was {
                println!("{time:6.2} s  {name:5}  {was} -> {is}");
            }
        }
    }
}

fn draw(game: &Game, frame: &mut Frame) {
    let columns = Layout::horizontal([Length(2 * maze::SIZE.x as u16), Fill(1)]).spacing(2);
    let [left, right] = frame.area().layout(&columns);
    let row = |y| (0..maze::SIZE.x).map(move |x| glyph(game, IVec2::new(x, y)));
    let mut text: Text = (0..maze::SIZE.y).map(|y| Line::from_iter(row(y))).collect();
    for (ghost, colour) in game.ghosts.iter().zip(COLOURS) {
        text.push_line(format!("{:5}  {}", ghost.name, ghost.mood()).fg(colour));
    }
    text.push_line(format!("caught {}; any key quits", game.deaths).dark_gray());
    frame.render_widget(text, left);

    let red = &game.ghosts[0].machine;
    let [title, chart] = right.layout(&Layout::vertical([Length(1), Fill(1)]));
    frame.render_widget("The red ghost".fg(COLOURS[0]), title);
    frame.render_widget(Outline(&Inspection::of(red)), chart);
}

fn glyph(game: &Game, cell: IVec2) -> Span<'static> {
    let mut ghosts = game.ghosts.iter().zip(COLOURS);
    match ghosts.find(|(ghost, _)| ghost.body.cell == cell) {
        Some((ghost, _)) if ghost.machine.is_in(GhostId::Eaten) => "°°".white(),
        Some((ghost, _)) if ghost.machine.is_in(GhostId::Blue) => "~~".white().on_light_blue(),
        Some((ghost, _)) if ghost.machine.is_in(GhostId::Flashing) => "~~".blue().on_white(),
        Some((_, colour)) => "°°".black().bg(colour),
        None if cell == game.player.cell => "@ ".light_yellow().bold(),
        None if game.pellets.contains(&cell) => "● ".into(),
        None if game.dots.contains(&cell) => "· ".into(),
        None if maze::is_wall(cell) => "██".blue(),
        None => "  ".into(),
    }
}
