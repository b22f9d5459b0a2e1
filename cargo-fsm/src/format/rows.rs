//! Lays out rows, and aligns those that stand together.

use unicode_width::UnicodeWidthStr;

use super::print::Printer;
use super::tree::{Content, Item, Node, Row};

/// A wider gap would lose the reader's eye on the way to the trigger.
const MAX_GAP_AFTER_SOURCE: usize = 16;
/// The same, on the way to the target.
const MAX_GAP_BEFORE_EFFECT: usize = 36;

/// The widths to which a row's source, and all before its effect, are padded.
#[derive(Clone, Copy, Default)]
pub struct Columns {
    source: usize,
    cause: usize,
}

/// The widths of a row's parts on its first line, each with the space before it.
#[derive(Clone, Copy)]
struct Widths {
    source: usize,
    /// The trigger and the guard.
    condition: usize,
    effect: usize,
}

/// The texts of a row whose effect starts on its first line.
struct Cells {
    source: String,
    condition: String,
    /// With its `;`. An effect that takes several lines has none, and is not aligned.
    effect_width: Option<usize>,
}

impl Printer<'_> {
    /// The columns for each item. Rows are aligned until a blank line, or one that cannot be.
    pub fn columns(&mut self, items: &[Item], level: usize) -> Vec<Columns> {
        let room = self.room(level);
        let mut groups: Vec<Vec<(usize, Widths)>> = Vec::new();
        let mut extent = Extent::default();
        let mut is_open = false;
        for (position, item) in items.iter().enumerate() {
            is_open &= !item.follows_blank_line;
            let Content::Row(row) = &item.content else { continue };
            let Some(cells) = self.cells(row, level) else { continue };
            let Some(effect_width) = cells.effect_width else {
                is_open = false;
                continue;
            };
            let spaced = |width: usize| width + usize::from(width > 0);
            let widths = Widths {
                source: cells.source.width(),
                condition: spaced(cells.condition.width()),
                effect: spaced(effect_width),
            };
            extent.add(widths, 0);
            if !is_open || !extent.aligns(room) {
                groups.push(Vec::new());
                extent = Extent::default();
                extent.add(widths, 0);
            }
            is_open = true;
            groups.last_mut().expect("a group is open").push((position, widths));
        }
        let mut columns = vec![Columns::default(); items.len()];
        for group in groups {
            let shared = shared_columns(&group, room);
            group.iter().for_each(|&(position, _)| columns[position] = shared);
        }
        columns
    }

    pub fn row(&mut self, out: &mut String, row: &Row, columns: Columns, level: usize) {
        let Some(cells) = self.cells(row, level) else {
            return self.wrapped_row(out, row, level);
        };
        let cause = match cells.condition.as_str() {
            "" => cells.source,
            condition => format!("{} {condition}", padded(&cells.source, columns.source)),
        };
        if row.effect.is_empty() {
            *out += &cause;
        } else {
            out.extend([&padded(&cause, columns.cause), " "]);
            self.line(out, &row.effect, level, 1);
        }
    }

    pub fn flat_row(&mut self, row: &Row, level: usize) -> Option<String> {
        let parts = [&row.source[..], &row.trigger, row.guard.as_slice(), &row.effect];
        self.joined(&parts, level)
    }

    /// The cells of a row, unless its effect or its guard must go on a line of its own.
    fn cells(&mut self, row: &Row, level: usize) -> Option<Cells> {
        let source = self.flat_line(&row.source, level);
        let condition = self.joined(&[&row.trigger, row.guard.as_slice()], level);
        let effect = self.flat_line(&row.effect, level);
        let (source, condition) = (source?, condition?);
        let cause = source.width() + condition.width() + usize::from(!condition.is_empty());
        let room = self.room(level).checked_sub(cause + 1)?;
        let effect_width = match effect.map(|effect| effect.width()) {
            Some(0) => Some(0),
            Some(width) if width < room => Some(width + 1),
            // Moving it down whole is better than breaking it.
            Some(width) if width < self.room(level + 1) => return None,
            _ => {
                let mut trial = String::new();
                self.new_line(&mut trial, level);
                trial += &" ".repeat(cause + 1);
                let start = trial.len();
                self.line(&mut trial, &row.effect, level, 1);
                trial[start..].lines().next().filter(|first| first.width() <= room)?;
                None
            }
        };
        Some(Cells { source, condition, effect_width })
    }

    fn wrapped_row(&mut self, out: &mut String, row: &Row, level: usize) {
        self.line(out, &row.source, level, 0);
        if !row.trigger.is_empty() {
            let width = self.flat_line(&row.trigger, level).map(|trigger| trigger.width());
            if width.is_some_and(|width| !self.fits(out, width + 1) && width < self.room(level + 1))
            {
                self.new_line(out, level + 1);
            } else {
                out.push(' ');
            }
            self.line(out, &row.trigger, level, 0);
        }
        if let Some(guard) = &row.guard {
            self.guard(out, guard, level);
        }
        if !row.effect.is_empty() {
            self.new_line(out, level + 1);
            self.line(out, &row.effect, level + 1, 1);
        }
    }

    fn guard(&mut self, out: &mut String, guard: &Node, level: usize) {
        let flat = self.flat(guard, level);
        if let Some(flat) = flat.as_ref().filter(|flat| self.fits(out, flat.width() + 2)) {
            return out.extend([" ", flat]);
        }
        self.new_line(out, level + 1);
        match flat.filter(|flat| self.fits(out, flat.width() + 1)) {
            Some(flat) => *out += &flat,
            None => self.tall(out, guard, level),
        }
    }

    /// The parts that are not empty, on one line with spaces between them.
    fn joined(&mut self, parts: &[&[Node]], level: usize) -> Option<String> {
        let parts = parts.iter().filter(|part| !part.is_empty());
        let parts: Vec<_> = parts.map(|part| self.flat_line(part, level)).collect();
        Some(parts.into_iter().collect::<Option<Vec<_>>>()?.join(" "))
    }

    fn room(&self, level: usize) -> usize {
        self.style.max_width.saturating_sub(level * self.style.tab_spaces)
    }
}

/// The range of the widths of some rows, up to their effects.
#[derive(Clone, Copy, Default)]
struct Extent {
    narrowest: Option<usize>,
    widest: usize,
    widest_effect: usize,
    widest_row: usize,
}

impl Extent {
    /// Adds a row whose source is padded to this width.
    fn add(&mut self, row: Widths, source: usize) {
        let cause =
            row.condition + if row.condition > 0 { row.source.max(source) } else { row.source };
        self.widest_row = self.widest_row.max(cause + row.effect);
        if row.effect > 0 {
            self.narrowest = Some(self.narrowest.map_or(cause, |least| least.min(cause)));
            self.widest = self.widest.max(cause);
            self.widest_effect = self.widest_effect.max(row.effect);
        }
    }

    /// Whether the effects can start in one column.
    fn aligns(&self, room: usize) -> bool {
        let gap = self.widest - self.narrowest.unwrap_or(0);
        gap <= MAX_GAP_BEFORE_EFFECT
            && self.widest_row.max(self.widest + self.widest_effect) <= room
    }
}

/// Columns for rows whose effects can be aligned. The triggers are too, if there is room for it.
fn shared_columns(group: &[(usize, Widths)], room: usize) -> Columns {
    let sources = group.iter().filter(|(_, row)| row.condition > 0).map(|(_, row)| row.source);
    let (least, most) = (sources.clone().min().unwrap_or(0), sources.max().unwrap_or(0));
    let extent = |source: usize| {
        let mut extent = Extent::default();
        group.iter().for_each(|&(_, row)| extent.add(row, source));
        extent
    };
    let aligns_triggers = most - least <= MAX_GAP_AFTER_SOURCE && extent(most).aligns(room);
    let source = if aligns_triggers { most } else { 0 };
    Columns { source, cause: extent(source).widest }
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
