//! The words on an arrow, broken into lines.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::table::{Row, Target, Trigger};

/// Labels are set in a monospaced font, so that their size is known without the font.
const COLUMN_WIDTH: f64 = 7.25;
pub const LINE_HEIGHT: f64 = 16.0;
const MAX_COLUMNS: usize = 28;
const MAX_LINES: usize = 4;

/// What one row says on an arrow or in a state.
pub struct Label {
    /// The row's key.
    pub row: String,
    /// The whole row, for a tooltip.
    pub title: String,
    pub lines: Vec<Vec<Word>>,
}

#[derive(Clone)]
pub struct Word {
    /// Its class in the style sheet.
    pub class: &'static str,
    pub text: String,
}

impl Label {
    /// `trigger if guard`, and what the arrow itself does not show of the target.
    pub fn of(key: String, row: &Row) -> Self {
        let is_timer = matches!(row.trigger, Trigger::After(_) | Trigger::Every(_));
        let mut phrases = match row.trigger.text() {
            Some(trigger) => vec![(if is_timer { "timer" } else { "event" }, trigger)],
            None if row.guard.is_some() || row.is_else => Vec::new(),
            None => vec![("keyword", "always".to_owned())],
        };
        if row.is_else {
            phrases.push(("keyword", "else".to_owned()));
        }
        if let Some(guard) = &row.guard {
            phrases.extend([("keyword", "if".to_owned()), ("guard", guard.clone())]);
        }
        let remark = match row.target {
            Target::Defer => "/ defer",
            Target::Push(_) => "/ push",
            _ => "",
        };
        phrases.push(("keyword", remark.to_owned()));
        Self { row: key, title: row.text.clone(), lines: wrap(&phrases) }
    }

    /// The score of an option.
    pub fn score(key: String, row: &Row, score: &str) -> Self {
        Self { row: key, title: row.text.clone(), lines: wrap(&[("guard", score.to_owned())]) }
    }

    pub fn width(&self) -> f64 {
        self.lines.iter().map(|line| columns(line)).max().unwrap_or(0) as f64 * COLUMN_WIDTH
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE_HEIGHT
    }
}

/// The width of one line in the font of labels.
pub fn width(text: &str) -> f64 {
    text.width() as f64 * COLUMN_WIDTH
}

/// Breaks lines at spaces, or else before a dot or after a bracket, and ends a long text in `…`.
fn wrap(phrases: &[(&'static str, String)]) -> Vec<Vec<Word>> {
    let mut lines = vec![Vec::new()];
    for (position, (class, phrase)) in phrases.iter().enumerate() {
        // A guard that does not fit beside its trigger starts a line.
        let guard = phrases.get(position + 1).filter(|_| phrase == "if");
        let mut wanted = guard.map_or(0, |(_, guard)| guard.width() + 1);
        for word in phrase.split_whitespace() {
            for (part, text) in parts(word).into_iter().enumerate() {
                let last = lines.len() - 1;
                let gap = if part == 0 && !lines[last].is_empty() { " " } else { "" };
                let needs = gap.len() + text.width() + std::mem::take(&mut wanted);
                if lines[last].is_empty() || columns(&lines[last]) + needs <= MAX_COLUMNS {
                    lines[last].push(Word { class, text: format!("{gap}{text}") });
                } else if lines.len() < MAX_LINES {
                    lines.push(vec![Word { class, text: text.to_owned() }]);
                } else {
                    lines[last].push(Word { class: "keyword", text: "…".to_owned() });
                    return lines;
                }
            }
        }
    }
    lines
}

/// A word, in parts if it is too long to share a line with `if`.
fn parts(word: &str) -> Vec<&str> {
    if word.width() + 3 <= MAX_COLUMNS {
        return vec![word];
    }
    let (mut parts, mut start, mut width, mut previous) = (Vec::new(), 0, 0, ' ');
    for (byte, letter) in word.char_indices() {
        let is_call =
            letter == '.' && previous != '.' && word[byte + 1..].starts_with(char::is_alphabetic);
        let is_break = is_call || previous == '(' && letter != ')' || width >= MAX_COLUMNS;
        if is_break && byte > start {
            parts.push(&word[start..byte]);
            (start, width) = (byte, 0);
        }
        width += letter.width().unwrap_or(1);
        previous = letter;
    }
    parts.push(&word[start..]);
    parts
}

fn columns(line: &[Word]) -> usize {
    line.iter().map(|word| word.text.width()).sum()
}
