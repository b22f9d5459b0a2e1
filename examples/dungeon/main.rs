//! A dungeon whose enemies are built from shared machines, with a pause menu whose screens stack.
//!
//! The machines are in `src/dungeon`. The game plays itself until you move. Without a terminal it
//! prints what the enemies do.

mod game;
mod screen;

use std::io::{self, IsTerminal};
use std::time::Instant;

use examples::dungeon::{Key, Menu, MenuId, Settings};
use glam::IVec2;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};

use crate::game::{Foe, Game, Move, TICK};

fn main() -> io::Result<()> {
    let mut game = Game::new();
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        ratatui::run(|terminal| play(&mut game, terminal))?;
    } else {
        narrate(&mut game);
    }
    if game.nearest().is_none() {
        println!("The dungeon is cleared after {:?}, with {} deaths.", game.time, game.hero.deaths);
    }
    Ok(())
}

fn play(game: &mut Game, terminal: &mut DefaultTerminal) -> io::Result<()> {
    let mut settings = Settings::default();
    let mut menu = Menu::start(&mut settings);
    let mut plays_itself = true;
    while !menu.is_finished() && game.nearest().is_some() {
        if menu.is_in(MenuId::Playing) {
            if plays_itself {
                game.autopilot();
            }
            game.tick();
        }
        terminal.draw(|frame| screen::draw(game, &menu, settings, frame))?;

        let next_frame = Instant::now() + if settings.is_slow { TICK * 2 } else { TICK };
        while event::poll(next_frame.saturating_duration_since(Instant::now()))? {
            let Some(key) = event::read()?.as_key_press_event() else {
                continue;
            };
            if key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL) {
                return Ok(());
            } else if let Some(action) = action(key.code).filter(|_| menu.is_in(MenuId::Playing)) {
                plays_itself = false;
                game.play(action);
            } else if let Some(key) = menu_key(key.code) {
                menu.handle(key, &mut settings);
            }
        }
    }
    Ok(())
}

fn action(key: KeyCode) -> Option<Move> {
    Some(match key {
        KeyCode::Up | KeyCode::Char('w') => Move::Step(IVec2::NEG_Y),
        KeyCode::Left | KeyCode::Char('a') => Move::Step(IVec2::NEG_X),
        KeyCode::Down | KeyCode::Char('s') => Move::Step(IVec2::Y),
        KeyCode::Right | KeyCode::Char('d') => Move::Step(IVec2::X),
        KeyCode::Char(' ') => Move::Bash,
        KeyCode::Char('f') => Move::Frost,
        _ => return None,
    })
}

fn menu_key(key: KeyCode) -> Option<Key> {
    Some(match key {
        KeyCode::Esc => Key::Escape,
        KeyCode::Up | KeyCode::Char('w') => Key::Up,
        KeyCode::Down | KeyCode::Char('s') => Key::Down,
        KeyCode::Enter => Key::Enter,
        KeyCode::Char('?') => Key::Help,
        _ => return None,
    })
}

fn narrate(game: &mut Game) {
    while game.nearest().is_some() {
        let before: Vec<_> = game.foes.iter().map(Foe::states).collect();
        game.autopilot();
        game.tick();
        for (foe, was) in game.foes.iter().zip(before) {
            let states = foe.states();
            if states != was {
                println!(
                    "{:6.2} s  {:6}  {}",
                    game.time.as_secs_f32(),
                    foe.name,
                    states.join(" > ")
                );
            }
        }
    }
}
