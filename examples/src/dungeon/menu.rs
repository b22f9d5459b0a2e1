//! A pause menu whose screens stack.

use fsm_runtime::fsm;

/// A key that the menu understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Opens the menu, or closes its top screen.
    Escape,
    /// Moves to the line above.
    Up,
    /// Moves to the line below.
    Down,
    /// Chooses the line.
    Enter,
    /// Shows the keys, on top of any screen.
    Help,
}

/// What the menu's options change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The game runs at half speed.
    pub is_slow: bool,
    /// The chart of the nearest enemy is not shown.
    pub hides_chart: bool,
}

fsm! {
    /// Each screen keeps its cursor while others are on top of it.
    #[fsm(deny(all))]
    pub machine Menu(settings: &mut Settings) {
        states {
            Playing,
            Paused { pub line: usize = 0 },
            Options { pub line: usize = 0 },
            Quitting,
            Keys,
            final Quit,
        }
        events = Key;
        transitions {
            _ + Key::Escape => pop;
            else            => push Paused;
            _ + Key::Help   => push Keys;

            Paused | Options + Key::Up   do { *line = line.saturating_sub(1); };
            Paused | Options + Key::Down do { *line = (*line + 1).min(2); };

            Paused + Key::Enter if *line == 0 => pop;
            else   if *line == 1              => push Options;
            else                              => push Quitting;

            Options + Key::Enter if *line == 0 do { settings.is_slow ^= true; };
            else    if *line == 1              do { settings.hides_chart ^= true; };
            else                               => pop;

            Quitting + Key::Enter => Quit;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Key::*;
    use super::*;

    #[test]
    fn each_screen_returns_to_the_one_below_with_its_cursor() {
        let settings = &mut Settings::default();
        let mut menu = Menu::start(settings);
        menu.handle_all([Escape, Down, Enter, Enter, Down, Down, Help], settings);
        assert!(menu.is_in(MenuId::Keys) && settings.is_slow);

        for (screen, line) in
            [(MenuId::Options, Some(&2)), (MenuId::Paused, Some(&1)), (MenuId::Playing, None)]
        {
            menu.handle(Escape, settings);
            assert!(menu.is_in(screen));
            assert_eq!(menu.line(), line);
        }
    }
}
