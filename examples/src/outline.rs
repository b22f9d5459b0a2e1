use fsm_runtime::Inspection;
use fsm_runtime::chart::{Kind, Place, Row, Target, Trigger};
use ratatui::prelude::*;

/// Draws any machine: the tree of states with the active ones lit, and under it the rows that can
/// fire now.
pub struct Outline<'a>(pub &'a Inspection);

impl Outline<'_> {
    fn name(&self, state: usize) -> &'static str {
        self.0.chart.states[state].name
    }

    fn state_line(&self, state: usize) -> Line<'static> {
        let indent = "  ".repeat(self.0.chart.ancestors(state).count());
        let name = self.name(state);
        let kind = match self.0.chart.states[state].kind {
            Kind::Parallel => " (parallel)",
            Kind::Final => " (final)",
            Kind::Atomic | Kind::Compound => "",
        };
        if !self.0.active.contains(&state) {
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
            Trigger::Event(pattern) => format!(" on {pattern}"),
            Trigger::After(length) => format!(" after {length}"),
            Trigger::Every(length) => format!(" every {length}"),
            Trigger::Error(pattern) => format!(" on error {pattern}"),
            Trigger::Done => " when done".to_owned(),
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
            Target::Pop => "(pop)".to_owned(),
            Target::To(place) => self.place_text(place),
            Target::Push(place) => format!("push {}", self.place_text(place)),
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
                places.collect::<Vec<_>>().join("&")
            }
            _ => name.to_owned(),
        }
    }
}

impl Widget for Outline<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let states = (0..self.0.chart.states.len()).map(|state| self.state_line(state));
        let is_live = |row: &&Row| row.source.is_none_or(|state| self.0.active.contains(&state));
        let rows = self.0.chart.rows.iter().filter(is_live);
        // A low panel scrolls, to keep the innermost active state in view.
        let needed = self.0.active.last().map_or(0, |state| state + 1);
        states
            .chain([Line::default()])
            .chain(rows.map(|row| self.row_line(row)))
            .skip(needed.saturating_sub(area.height.into()))
            .collect::<Text>()
            .render(area, buffer);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use fsm_runtime::fsm;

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
                On + Switch     => Off;
                Off + Switch    => deep_history(On);
            }
        }
    }

    fn drawn(lamp: &Lamp, height: u16) -> Vec<String> {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 40, height));
        Outline(&Inspection::of(lamp)).render(buffer.area, &mut buffer);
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
    fn a_low_panel_keeps_the_active_state_in_view() {
        let mut lamp = Lamp::start();
        lamp.handle(LampEvent::Switch);
        assert_eq!(drawn(&lamp, 2), ["  ○ Fan", "● Off"]);
    }
}
