//! Writes a picture as SVG.

use std::fmt::{self, Display, Write};

use super::STYLE;
use super::label::{LINE_HEIGHT, Label};
use super::layout::{
    ARROWHEAD, LABEL_PADDING, Layout, NAME_HEIGHT, PADDING, Placed, Point, Rect, Route,
    TOGGLE_WIDTH,
};
use super::picture::{Arrow, Figure, Mark, Picture, StateBox, Stroke};

const MARGIN: f64 = 26.0;
const BEND_RADIUS: f64 = 9.0;

/// Where the SVG goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// It carries its style.
    File,
    /// It has buttons that fold states.
    Page,
}

pub fn write(name: &str, picture: &Picture, layout: &Layout, purpose: Use) -> String {
    let document = fmt::from_fn(|out| {
        let (width, height) = (layout.width + 2.0 * MARGIN, layout.height + 2.0 * MARGIN);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="statechart" width="{width:.0}" height="{height:.0}" viewBox="-{MARGIN} -{MARGIN} {width:.0} {height:.0}" role="img" aria-label="{}">"#,
            escaped(name)
        )?;
        if purpose == Use::File {
            writeln!(out, "<style>\n{STYLE}</style>")?;
            rect(out, "paper", Rect { x: -MARGIN, y: -MARGIN, width, height }, 0.0)?;
        }
        let shapes = picture.shapes.iter().zip(&layout.shapes);
        for (shape, placed) in shapes {
            match &shape.figure {
                Figure::State(figure) => state(out, figure, placed, purpose)?,
                Figure::Mark(figure) => mark(out, *figure, placed.border)?,
            }
        }
        let arrows = || picture.arrows.iter().zip(&layout.arrows);
        arrows().try_for_each(|(figure, route)| arrow(out, figure, route))?;
        // Labels come last, so that no line crosses them.
        arrows().try_for_each(|(figure, route)| labels(out, &figure.labels, route.label))?;
        writeln!(out, "</svg>")
    });
    document.to_string()
}

fn state(out: &mut impl Write, state: &StateBox, placed: &Placed, purpose: Use) -> fmt::Result {
    let (border, heading) = (placed.border, placed.heading);
    let form = if state.is_open { "group" } else { "leaf" };
    write!(out, r#"<g class="state {form} {}""#, state.classes.join(" "))?;
    if let Some(key) = &state.key {
        write!(out, r#" data-state="{key}""#)?;
    }
    write!(out, ">")?;
    if state.classes.contains(&"folded") {
        rect(out, "stack", Rect { x: border.x + 4.0, y: border.y + 4.0, ..border }, 9.0)?;
    }
    rect(out, "box", border, if state.is_open { 13.0 } else { 9.0 })?;
    if state.is_initial {
        start(out, border)?;
    }
    if state.classes.contains(&"final") {
        let Rect { x, y, width, height } = border;
        rect(
            out,
            "ring",
            Rect { x: x + 4.0, y: y + 4.0, width: width - 8.0, height: height - 8.0 },
            6.0,
        )?;
    }

    let has_toggle = state.can_toggle && purpose == Use::Page;
    let indent = if has_toggle { TOGGLE_WIDTH } else { 0.0 };
    let is_centred = !state.is_open && state.rows.is_empty() && !has_toggle;
    let (anchor, x) =
        if is_centred { ("middle", heading.x + heading.width / 2.0) } else { ("start", heading.x) };
    let mut y = heading.y + NAME_HEIGHT;
    text(out, "name", anchor, Point { x: x + indent, y: y - 5.0 }, &state.name)?;
    if has_toggle {
        toggle(out, Point { x: heading.x, y: heading.y + 1.0 }, state.is_open)?;
    }
    if let Some(note) = &state.note {
        y += LINE_HEIGHT;
        text(out, "note", anchor, Point { x, y: y - 4.0 }, note)?;
    }
    y += PADDING / 2.0;
    for row in &state.rows {
        let backing = Rect { x: x - 4.0, y, width: heading.width + 8.0, height: row.height() };
        label(out, row, "internal", backing, Point { x, y })?;
        y += row.height();
    }
    writeln!(out, "</g>")
}

fn toggle(out: &mut impl Write, Point { x, y }: Point, is_open: bool) -> fmt::Result {
    let (title, upright) = if is_open { ("Fold", "") } else { ("Open", "m-4 -4v8") };
    write!(out, r#"<g class="toggle"><title>{title}</title>"#)?;
    rect(out, "button", Rect { x, y, width: 18.0, height: 18.0 }, 5.0)?;
    write!(out, r#"<path d="M{:.1} {:.1}h8{upright}"/></g>"#, x + 5.0, y + 9.0)
}

/// The dot and the short arrow at the corner of an initial state.
fn start(out: &mut impl Write, border: Rect) -> fmt::Result {
    let (x, y) = (border.x + 2.0, border.y + 2.0);
    let dot = Point { x: x - 15.0, y: y - 15.0 };
    write!(out, r#"<circle class="solid" cx="{:.1}" cy="{:.1}" r="4.5"/>"#, dot.x, dot.y)?;
    write!(out, r#"<path class="start" d="M{dot}l11 11"/>"#)?;
    write!(out, r#"<path class="solid" d="M{}l-8 -3l5 -5z"/>"#, Point { x, y })
}

fn mark(out: &mut impl Write, mark: Mark, border: Rect) -> fmt::Result {
    if mark == Mark::Fork {
        return rect(out, "solid", border, 3.0);
    }
    let is_round = matches!(mark, Mark::History | Mark::DeepHistory);
    rect(out, "hollow", border, if is_round { border.height / 2.0 } else { 11.0 })?;
    let at = Point { x: border.x + border.width / 2.0, y: border.y + border.height / 2.0 + 4.0 };
    text(out, "sign", "middle", at, mark.word())?;
    writeln!(out)
}

fn arrow(out: &mut impl Write, arrow: &Arrow, route: &Route) -> fmt::Result {
    let points = corners(&route.points);
    let [.., before, tip] = points[..] else {
        return Ok(());
    };
    let base = towards(tip, before, ARROWHEAD);
    let across = Point { x: (tip.y - base.y) / 2.0, y: (base.x - tip.x) / 2.0 };
    let corner = |side: f64| Point { x: base.x + side * across.x, y: base.y + side * across.y };

    let mut line = format!("M{}", points[0]);
    for bend in points.windows(3) {
        let radius =
            BEND_RADIUS.min(distance(bend[0], bend[1]).min(distance(bend[1], bend[2])) / 2.0);
        let (from, to) = (towards(bend[1], bend[0], radius), towards(bend[1], bend[2], radius));
        write!(line, "L{from}Q{} {to}", bend[1])?;
    }
    write!(line, "L{}", towards(tip, before, ARROWHEAD / 2.0))?;
    let class = match arrow.stroke {
        Stroke::Plain => "arrow",
        Stroke::Push => "arrow push",
    };
    writeln!(
        out,
        r#"<g class="{class}" data-rows="{}"><path class="reach" d="{line}"/><path class="line" d="{line}"/><path class="head" d="M{tip}L{}L{}z"/></g>"#,
        arrow.rows.join(" "),
        corner(1.0),
        corner(-1.0),
    )
}

/// The ends of a route, and the points at which it turns.
fn corners(route: &[Point]) -> Vec<Point> {
    let mut corners: Vec<Point> = Vec::new();
    for &point in route {
        if let [.., before, last] = corners[..]
            && distance(before, last) + distance(last, point) < distance(before, point) + 0.01
        {
            corners.pop();
        }
        if corners.last().is_none_or(|&last| distance(last, point) >= 0.5) {
            corners.push(point);
        }
    }
    corners
}

fn labels(out: &mut impl Write, labels: &[Label], mut area: Rect) -> fmt::Result {
    for row in labels {
        area.height = row.height() + 2.0 * LABEL_PADDING.y;
        let corner = Point { x: area.x + LABEL_PADDING.x, y: area.y + LABEL_PADDING.y };
        label(out, row, "caption", area, corner)?;
        area.y += area.height;
    }
    Ok(())
}

fn label(
    out: &mut impl Write,
    label: &Label,
    class: &str,
    backing: Rect,
    corner: Point,
) -> fmt::Result {
    write!(out, r#"<g class="row {class}" data-row="{}">"#, label.row)?;
    write!(out, "<title>{}</title>", escaped(&label.title))?;
    rect(out, "backing", backing, 5.0)?;
    for (number, line) in (1..).zip(&label.lines) {
        let y = corner.y + f64::from(number) * LINE_HEIGHT - 4.0;
        write!(out, r#"<text x="{:.1}" y="{y:.1}">"#, corner.x)?;
        for words in line.chunk_by(|a, b| a.class == b.class) {
            let phrase: String = words.iter().map(|word| word.text.as_str()).collect();
            write!(out, r#"<tspan class="{}">{}</tspan>"#, words[0].class, escaped(&phrase))?;
        }
        write!(out, "</text>")?;
    }
    writeln!(out, "</g>")
}

fn rect(out: &mut impl Write, class: &str, rect: Rect, radius: f64) -> fmt::Result {
    let Rect { x, y, width, height } = rect;
    write!(
        out,
        r#"<rect class="{class}" x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}"/>"#
    )
}

fn text(out: &mut impl Write, class: &str, anchor: &str, at: Point, text: &str) -> fmt::Result {
    let (Point { x, y }, text) = (at, escaped(text));
    write!(
        out,
        r#"<text class="{class}" text-anchor="{anchor}" x="{x:.1}" y="{y:.1}">{text}</text>"#
    )
}

/// Text that stays text in XML, which has no way to write most control characters.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |out| {
        text.chars().try_for_each(|letter| match letter {
            '&' | '<' | '>' | '"' | '\'' => write!(out, "&#{};", u32::from(letter)),
            '\u{fffe}' | '\u{ffff}' => out.write_char(' '),
            _ => out.write_char(if letter.is_control() { ' ' } else { letter }),
        })
    })
}

fn distance(a: Point, b: Point) -> f64 {
    (a.x - b.x).hypot(a.y - b.y)
}

/// The point at this distance from one point, on the line to another.
fn towards(from: Point, to: Point, length: f64) -> Point {
    let share = length / distance(from, to);
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.1} {:.1}", self.x, self.y)
    }
}
