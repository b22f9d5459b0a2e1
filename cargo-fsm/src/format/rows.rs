//! Lays out rows, and aligns those that stand together.

use unicode_width::UnicodeWidthStr;

use super::columns::{Columns, Groups, Widths};
use super::print::Printer;
use super::tree::{Content, Item, Node, Row};

/// The texts of a row whose effect starts on its first line.
struct Cells {
    source: String,
    condition: String,
    /// With its `;`. An effect that takes several lines has none, and is not aligned.
    effect_width: Option<usize>,
}

impl Cells {
    fn widths(&self) -> Option<Widths> {
        let spaced = |width: usize| width + usize::from(width > 0);
        Some(Widths {
            source: self.source.width(),
            condition: spaced(self.condition.width()),
            effect: spaced(self.effect_width?),
        })
    }
}

impl Printer<'_> {
    /// The columns for each item. Rows are aligned until a blank line, or one that cannot be.
    ///
    /// An `else` is aligned with the row that it continues. Where it cannot be, it is aligned with no
    /// row but the `else` rows beside it.
    pub fn columns(&mut self, items: &[Item], level: usize) -> Vec<Columns> {
        let mut groups = Groups::new(self.room(level));
        for chain in chains(items) {
            if chain.follows_blank_line {
                groups.close();
            }
            let cells =
                chain.rows.iter().map(|&(position, row)| (position, self.cells(row, level)));
            let cells = Vec::from_iter(cells);
            let measured = |(position, cells): &(usize, Option<Cells>)| {
                Some((*position, cells.as_ref()?.widths()?))
            };
            let whole: Option<Vec<_>> = cells.iter().map(measured).collect();
            if let Some(whole) = whole.filter(|rows| rows.len() == 1 || groups.could_align(rows)) {
                groups.add(&whole);
                continue;
            }
            for (number, row) in cells.iter().enumerate() {
                match measured(row) {
                    Some(row) => groups.add(&[row]),
                    None if row.1.is_some() => groups.close(),
                    None => {}
                }
                if cells.len() > 1 && (number == 0 || number == cells.len() - 1) {
                    groups.close();
                }
            }
        }
        groups.into_columns(items.len())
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

/// A row and the `else` rows that continue it, each with its position among the items.
struct Chain<'a> {
    follows_blank_line: bool,
    rows: Vec<(usize, &'a Row)>,
}

fn chains(items: &[Item]) -> Vec<Chain<'_>> {
    let (mut chains, mut follows_blank_line) = (Vec::<Chain>::new(), false);
    for (position, item) in items.iter().enumerate() {
        follows_blank_line |= item.follows_blank_line;
        let Content::Row(row) = &item.content else { continue };
        match chains.last_mut().filter(|_| row.is_else() && !follows_blank_line) {
            Some(chain) => chain.rows.push((position, row)),
            None => chains.push(Chain { follows_blank_line, rows: vec![(position, row)] }),
        }
        follows_blank_line = false;
    }
    chains
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
