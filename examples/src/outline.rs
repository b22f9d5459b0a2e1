use fsm_runtime::Inspection;
use fsm_runtime::chart::{Kind, Place, Row, Target, Trigger};
use ratatui::prelude::*;

/// Draws any machine: the tree of states with the active and the paused ones lit, and under it the
/// rows that can fire now. The states of a running inner machine stand where children would.
pub struct Outline<'a>(pub &'a Inspection);

impl Outline<'_> {
    fn name(&self, state: usize) -> &'static str {
        self.0.chart.states[state].name
    }

    /// Adds a line for each state, and notes how many lines it takes to show all that are active.
    fn add_states(&self, depth: usize, lines: &mut Vec<Line<'static>>, needed: &mut usize) {
        for state in 0..self.0.chart.states.len() {
            let depth = depth + self.0.chart.ancestors(state).count();
            lines.push(self.state_line(state, depth));
            if self.0.active.contains(&state) {
                *needed = lines.len();
            }
            for (_, inner) in self.0.inner.iter().filter(|(holder, _)| *holder == state) {
                Outline(inner).add_states(depth + 1, lines, needed);
            }
        }
    }

    /// Adds a line for each row that can fire. Those of inner machines are tried first.
    fn add_rows(&self, lines: &mut Vec<Line<'static>>) {
        for (_, inner) in &self.0.inner {
            Outline(inner).add_rows(lines);
        }
        let is_live = |row: &&Row| row.source.is_none_or(|state| self.0.active.contains(&state));
        lines.extend(self.0.chart.rows.iter().filter(is_live).map(|row| self.row_line(row)));
    }

    fn state_line(&self, state: usize, depth: usize) -> Line<'static> {
        let indent = "  ".repeat(depth);
        let name = self.name(state);
        let kind = match self.0.chart.states[state].kind {
            Kind::Parallel => " (parallel)",
            Kind::Final => " (final)",
            Kind::Atomic | Kind::Compound => "",
        };
        if self.0.paused.contains(&state) {
            return Line::from(format!("{indent}◐ {name}{kind} (paused)")).cyan();
        } else if !self.0.active.contains(&state) {
            return Line::from(format!("{indent}○ {name}{kind}")).dark_gray();
        }
        let label = format!("{indent}● {name}{kind}").green().bold();
        let timers = self.0.timers.iter();
        let own = timers.filter(|&&(row, _)| self.0.chart.rows[row].source == Some(state));
        let clocks = own.map(|(_, left)| format!(" {:.1}s", left.as_secs_f32()).yellow());
        [label].into_iter().chain(clocks).collect()
    }

    /// The target comes first, since a narrow panel cuts off the end of the line.
    fn row_line(&self, row: &Row) -> Line<'static> {
        let trigger = match row.trigger {
            _ if row.is_else => " otherwise".to_owned(),
            Trigger::Event(pattern) => format!(" on {pattern}"),
            Trigger::After(length) => format!(" after {length}"),
            Trigger::Every(length) => format!(" every {length}"),
            Trigger::Done => " when done".to_owned(),
            Trigger::Error(pattern) => format!(" on the error {pattern}"),
            _ => String::new(),
        };
        let guard = row.guard.map(|guard| format!(" if {guard}"));
        Line::from(vec![
            format!("→ {}", self.target_text(row.target)).into(),
            trigger.yellow(),
            guard.unwrap_or_default().dark_gray(),
        ])
    }

    fn target_text(&self, target: Target) -> String {
        match target {
            Target::Defer => "(defer)".to_owned(),
            Target::To(place) => self.place_text(place),
            Target::Push(place) => format!("push {}", self.place_text(place)),
            Target::Pop => "pop".to_owned(),
            Target::Best(options) | Target::Weighted(options) => {
                let places = options.iter().map(|&(_, place)| self.place_text(place));
                places.collect::<Vec<_>>().join("|")
            }
            _ => "(stay)".to_owned(),
        }
    }

    fn place_text(&self, place: Place) -> String {
        let name = self.name(place.state());
        match place {
            Place::History(_) => format!("history({name})"),
            Place::DeepHistory(_) => format!("deep_history({name})"),
            Place::Fork(places) => {
                let places = places.iter().map(|&place| self.place_text(place));
                format!("({})", places.collect::<Vec<_>>().join(", "))
            }
            _ => name.to_owned(),
        }
    }
}

impl Widget for Outline<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut lines = Vec::new();
        let mut needed = 0;
        self.add_states(0, &mut lines, &mut needed);
        lines.push(Line::default());
        self.add_rows(&mut lines);
        // A low panel scrolls, to keep the innermost active state in view.
        let visible = lines.into_iter().skip(needed.saturating_sub(area.height.into()));
        visible.collect::<Text>().render(area, buffer);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use fsm_runtime::{Machine, fsm};

    use super::*;

    fsm! {
        #[fsm(deny(all))]
        machine Lamp {
            states {
                parallel On { Beam { Low, High }, Fan },
                Off,
            }
            events { Switch }
            transitions {
                Low + after(2s) => High;
                On  + Switch    => Off;
                Off + Switch    => deep_history(On);
            }
        }
    }

    fn drawn(machine: &impl Machine, height: u16) -> Vec<String> {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 40, height));
        Outline(&Inspection::of(machine)).render(buffer.area, &mut buffer);
        let lines = buffer.content.chunks(40);
        let text = lines.map(|line| line.iter().map(|cell| cell.symbol()).collect::<String>());
        text.map(|line| line.trim_end().to_owned()).collect()
    }

    #[test]
    fn it_draws_states_timers_and_live_rows() {
        let mut lamp = Lamp::start();
        lamp.update(Duration::from_millis(500));
        let expected = [
            "● On (parallel)",
            "  ● Beam",
            "    ● Low 1.5s",
            "    ○ High",
            "  ● Fan",
            "○ Off",
            "",
            "→ High after 2s",
            "→ Off on Switch",
            "",
        ];
        assert_eq!(drawn(&lamp, 10), expected);
    }

    #[test]
    fn it_draws_inner_machines_and_paused_states() {
        fsm! {
            machine Room {
                states { Lit { machine lamp: Lamp }, Away }
                events = LampEvent;
                transitions {
                    Lit  + after(1s) => push Away;
                    Away + after(1s) => pop;
                }
            }
        }
        let mut room = Room::start();
        assert_eq!(drawn(&room, 6)[..3], ["● Lit 1.0s", "  ● On (parallel)", "    ● Beam"]);
        room.update(Duration::from_secs(1));
        assert_eq!(drawn(&room, 4), ["◐ Lit (paused)", "● Away 1.0s", "", "→ pop after 1s"]);
    }

    #[test]
    fn a_low_panel_keeps_the_active_state_in_view() {
        let mut lamp = Lamp::start();
        lamp.handle(LampEvent::Switch);
        assert_eq!(drawn(&lamp, 2), ["  ○ Fan", "● Off"]);
    }
}
