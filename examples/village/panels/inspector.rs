//! The live statechart of whatever was last pointed at.

use std::time::Duration;

use examples::village::Report;
use fsm_runtime::Chart;
use fsm_runtime::chart::{Row, Target, Trigger};
use macroquad::prelude::*;

use super::pen::{BRIGHT, DIM, GOLD, LINE, PANEL, Pen, rounded};
use super::statechart::Statechart;
use super::{MARGIN, count_items};

const WIDTH: f32 = 312.0;
const PADDING: f32 = 12.0;
const HEADING: f32 = LINE + 10.0;
const LONGEST_TITLE: usize = 28;

/// Some lines under a heading, each with a text on the left and a value on the right.
type Table = (&'static str, Vec<(String, String)>);

/// Returns the area that it covers.
pub fn draw(pen: &Pen, report: &Report, now: Duration) -> Rect {
    let chart = Statechart::lay_out(pen, &report.machine, WIDTH - 2.0 * PADDING);
    let tables = tables(report, now);
    let gauges = report.gauges.len() as f32 * LINE;
    let lines: f32 = tables.iter().map(|(_, lines)| HEADING + lines.len() as f32 * LINE).sum();
    let height = 2.0 * PADDING + 36.0 + gauges + chart.height + lines;
    let area = Rect::new(screen_width() - WIDTH - MARGIN, MARGIN, WIDTH, height);
    rounded(area, 10.0, PANEL);

    let (left, right, mut y) = (area.x + PADDING, area.right() - PADDING, area.y + PADDING);
    pen.title(&report.title.chars().take(LONGEST_TITLE).collect::<String>(), left, y);
    y += 28.0;
    for &(name, level) in &report.gauges {
        pen.text(name, left, y, DIM);
        let bar = Rect::new(left + 96.0, y + 5.0, right - left - 96.0, 7.0);
        rounded(bar, 3.0, WHITE.with_alpha(0.12));
        rounded(Rect { w: (bar.w * level.min(1.0)).max(6.0), ..bar }, 3.0, GOLD);
        y += LINE;
    }
    chart.draw(pen, vec2(left, y + 8.0));
    y += 8.0 + chart.height;
    for (heading, lines) in tables {
        pen.text(heading, left, y + 9.0, DIM);
        y += HEADING;
        for (text, value) in lines {
            pen.text(&text, left, y, BRIGHT);
            pen.text_ending_at(&value, right, y, GOLD);
            y += LINE;
        }
    }
    area
}

fn tables(report: &Report, now: Duration) -> Vec<Table> {
    let chart = report.machine.chart;
    let timers = report.machine.timers.iter().map(|&(row, left)| {
        (describe_timer(chart, &chart.rows[row]), format!("{:.1} s", left.as_secs_f32()))
    });
    let trail = report.trail.iter().map(|step| {
        let ago = now.saturating_sub(step.at).as_secs_f32();
        (format!("{} → {}", step.source, step.target), format!("-{ago:.1} s"))
    });
    let items = count_items(&report.items).map(|(name, count)| (name, count.to_string()));
    let mut tables: Vec<Table> = vec![
        ("HOLDS", items.collect()),
        ("TIMERS", timers.collect()),
        ("LATEST TRANSITIONS", trail.collect()),
    ];
    tables.retain(|(_, lines)| !lines.is_empty());
    tables
}

/// Such as `after(3s) → Idle`. A length that is worked out is too long to show.
fn describe_timer(chart: &Chart, row: &Row) -> String {
    let (word, length) = match row.trigger {
        Trigger::After(length) => ("after", length),
        Trigger::Every(length) => ("every", length),
        _ => unreachable!("only these rows have timers"),
    };
    let length = if length.len() > 6 { "…" } else { length };
    let target = match row.target {
        Target::To(place) => format!("→ {}", chart.states[place.state()].name),
        Target::Best(_) => "→ best".into(),
        Target::Weighted(_) => "→ weighted".into(),
        _ => "do {…}".into(),
    };
    format!("{word}({length}) {target}")
}
