//! Terminals report a key's presses and repeats but not its release, so a timer stands in for that.

use examples::agents::player::Controls;
use fsm_runtime::fsm;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

fsm! {
    #[fsm(deny(all))]
    pub machine Keyboard {
        states { Untouched, Released, Held { key: char } }
        events = char;
        transitions {
            Held + ' ';
            Held + after(300ms) => Released;
            _    + key          => Held { key };
        }
    }
}

impl Keyboard {
    /// What is held, or `None` until the first key.
    pub fn controls(&self) -> Option<Controls> {
        match self.state() {
            KeyboardState::Untouched => None,
            KeyboardState::Released => Some(Controls::default()),
            KeyboardState::Held { key } => Some(Controls::from_keys(&key.to_string())),
        }
    }
}

/// The letter that a key stands for: the arrows are WASD, and shift makes capitals.
pub fn letter(key: KeyEvent) -> char {
    let letter = match key.code {
        KeyCode::Up => 'w',
        KeyCode::Left => 'a',
        KeyCode::Down => 's',
        KeyCode::Right => 'd',
        code => code.as_char().unwrap_or_default(),
    };
    if key.modifiers.contains(KeyModifiers::SHIFT) { letter.to_ascii_uppercase() } else { letter }
}
