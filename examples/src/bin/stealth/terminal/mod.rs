//! The scene in a terminal: the loop, the keys and the picture.

mod keyboard;
mod map;
mod panel;
mod screen;

use std::collections::{HashMap, VecDeque};
use std::io;
use std::time::{Duration, Instant};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};

use self::keyboard::Keyboard;
use crate::scene::{Scene, Transition};

/// How many transitions of each agent are kept for the panel.
const LATEST: usize = 8;

struct Game {
    scene: Scene,
    keyboard: Keyboard,
    is_paused: bool,
    /// Which agent the panel draws in full.
    selected: usize,
    /// Each agent's transitions, newest first.
    latest: HashMap<&'static str, VecDeque<Transition>>,
}

impl Game {
    fn new(scene: Scene) -> Self {
        Self {
            scene,
            keyboard: Keyboard::start(),
            is_paused: false,
            selected: 0,
            latest: HashMap::new(),
        }
    }

    fn press(&mut self, key: KeyEvent) {
        let agents = self.scene.inspect().len();
        match key.code {
            KeyCode::Tab => self.selected = (self.selected + 1) % agents,
            KeyCode::BackTab => self.selected = (self.selected + agents - 1) % agents,
            KeyCode::Char('p' | 'P') => self.is_paused = !self.is_paused,
            code => {
                self.keyboard.handle(keyboard::letter(key));
                if code == KeyCode::Char(' ') {
                    self.scene.jump(self.keyboard.controls().unwrap_or_default());
                }
            }
        }
    }

    fn tick(&mut self) {
        if self.is_paused {
            return;
        }
        for transition in self.scene.tick(self.keyboard.controls()) {
            let latest = self.latest.entry(transition.agent).or_default();
            latest.push_front(transition);
            latest.truncate(LATEST);
        }
        self.keyboard.update(Scene::TICK);
    }
}

/// Runs until the user quits, or `length` of the scene's time has passed.
pub fn play(scene: Scene, length: Duration, terminal: &mut DefaultTerminal) -> io::Result<()> {
    let mut game = Game::new(scene);
    while game.scene.world.now < length {
        let next_tick = Instant::now() + Scene::TICK;
        game.tick();
        terminal.draw(|frame| screen::draw(&game, frame))?;
        while event::poll(next_tick.saturating_duration_since(Instant::now()))? {
            match event::read()?.as_key_press_event() {
                Some(key) if is_quit(key) => return Ok(()),
                Some(key) => game.press(key),
                None => {}
            }
        }
    }
    Ok(())
}

/// Raw mode turns Ctrl-C into a key like any other.
fn is_quit(key: KeyEvent) -> bool {
    matches!(
        (key.code, key.modifiers),
        (KeyCode::Esc | KeyCode::Char('q' | 'Q'), _) | (KeyCode::Char('c'), KeyModifiers::CONTROL)
    )
}

#[cfg(test)]
mod tests {
    use examples::agents::player::PlayerId;
    use ratatui::Terminal;
    use ratatui::backend::TestBackend;

    use super::*;

    fn run(game: &mut Game, ticks: u32) {
        (0..ticks).for_each(|_| game.tick());
    }

    fn picture(game: &Game, width: u16, height: u16) -> String {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| screen::draw(game, frame)).unwrap();
        let cells = terminal.backend().buffer().content.iter();
        cells.map(|cell| cell.symbol()).collect()
    }

    #[test]
    fn the_player_plays_itself_until_a_key_is_pressed() {
        let mut game = Game::new(Scene::new(1));
        while !game.scene.player.machine.is_in(PlayerId::Walk) {
            game.tick();
        }
        for (key, gait) in [('D', PlayerId::Run), ('a', PlayerId::Walk)] {
            game.press(KeyCode::Char(key).into());
            run(&mut game, 2);
            assert!(game.scene.player.machine.is_in(gait));
        }
        run(&mut game, 20);
        let position = game.scene.player.pawn.position;
        run(&mut game, 200);
        assert_eq!(game.scene.player.pawn.position, position);
    }

    #[test]
    fn the_panel_shows_every_agent_and_the_chart_of_one() {
        let mut game = Game::new(Scene::new(1));
        run(&mut game, 81);
        let shown = picture(&game, 80, 24);
        for text in ["wanderer 2", "Calm › Patrolling", "Idle → Patrolling", "○ Chasing"] {
            assert!(shown.contains(text), "{text} is not in\n{shown}");
        }
        game.press(KeyCode::Tab.into());
        assert!(picture(&game, 80, 24).contains("○ Jumping"));
    }

    #[test]
    fn any_size_is_drawn_and_shows_the_player_if_it_can() {
        let game = Game::new(Scene::new(1));
        for width in [0, 1, 2, 19, 20, 45, 60, 80, 130, 400] {
            for height in [0, 1, 2, 5, 6, 12, 24, 100] {
                let shown = picture(&game, width, height);
                assert_eq!(shown.contains('@'), width >= 20 && height >= 6, "{shown}");
            }
        }
    }
}
