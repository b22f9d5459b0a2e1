//! What both kinds of diagram show: the arrows, and the words on them.

use core::fmt::{self, Display, Write};

use super::{Chart, Place, Row, Target, Trigger};

/// A row, or one option of a row that chooses.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub row: &'static Row,
    /// `None` if the row stays or defers.
    pub to: Option<Place>,
    /// `best` or `weighted`, and the option's score.
    choice: Option<(&'static str, &'static str)>,
}

impl Chart {
    pub(super) fn arrows(&self) -> impl Iterator<Item = Arrow> + use<> {
        self.rows.iter().flat_map(|row| {
            let (only, word, options) = match row.target {
                Target::Stay | Target::Defer => (Some(None), "", &[][..]),
                Target::To(place) => (Some(Some(place)), "", &[][..]),
                Target::Best(options) => (None, "best", options),
                Target::Weighted(options) => (None, "weighted", options),
            };
            let options =
                options.iter().map(move |&(score, place)| (Some(place), Some((word, score))));
            let all = only.map(|to| (to, None)).into_iter().chain(options);
            all.map(move |(to, choice)| Arrow { row, to, choice })
        })
    }

    /// The marks for a state's history that some row leads to, each with its text.
    pub(super) fn history_marks(&self, state: usize) -> impl Iterator<Item = (Node, &'static str)> {
        [(Place::History(state), "H"), (Place::DeepHistory(state), "H*")]
            .into_iter()
            .filter(|&(place, _)| self.arrows().any(|arrow| arrow.to == Some(place)))
            .map(|(place, text)| (Node(Some(place)), text))
    }

    /// Whether `outer` is a state that has the other node inside its box.
    pub(super) fn holds(&self, outer: Node, inner: Node) -> bool {
        let (Some(Place::State(state)), Some(place)) = (outer.0, inner.0) else {
            return false;
        };
        let mut lineage = self.ancestors(place.state()).chain([place.state()]);
        outer != inner && lineage.any(|above| above == state)
    }

    pub(super) fn has_rows_from_any(&self) -> bool {
        self.rows.iter().any(|row| row.source.is_none())
    }
}

/// One end of an arrow; `None` is `_`. It displays as an id, which no state's name can break.
#[derive(Clone, Copy, PartialEq)]
pub struct Node(pub Option<Place>);

impl Node {
    pub const ANY: Self = Self(None);

    pub fn state(state: usize) -> Self {
        Self(Some(Place::State(state)))
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            None => f.write_str("any"),
            Some(Place::State(state)) => write!(f, "s{state}"),
            Some(Place::History(state)) => write!(f, "history{state}"),
            Some(Place::DeepHistory(state)) => write!(f, "deep{state}"),
        }
    }
}

impl Arrow {
    pub fn tail(&self) -> Node {
        Node(self.row.source.map(Place::State))
    }

    pub fn head(&self) -> Node {
        self.to.map_or(self.tail(), |place| Node(Some(place)))
    }
}

/// `trigger [guard] / remark`
impl Display for Arrow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.row.trigger {
            Trigger::Event(pattern) => f.write_str(pattern)?,
            Trigger::After(length) => write!(f, "after({length})")?,
            Trigger::Every(length) => write!(f, "every({length})")?,
            Trigger::Done => f.write_str("done")?,
            Trigger::Condition if self.row.guard.is_none() => f.write_str("always")?,
            Trigger::Condition => {}
        }
        if let Some(guard) = self.row.guard {
            let gap = if self.row.trigger == Trigger::Condition { "" } else { " " };
            write!(f, "{gap}[{guard}]")?;
        }
        match (self.row.target, self.choice) {
            (Target::Stay, _) => f.write_str(" / stay"),
            (Target::Defer, _) => f.write_str(" / defer"),
            (_, Some((word, score))) => write!(f, " / {word} {score}"),
            _ => Ok(()),
        }
    }
}

/// Displays text through `write`, which is given one character at a time.
pub fn escaped<W>(text: impl Display, write: W) -> impl Display
where
    W: FnMut(&mut fmt::Formatter, char) -> fmt::Result + Clone,
{
    struct Escaper<'f, 'o, W>(&'f mut fmt::Formatter<'o>, W);

    impl<W: FnMut(&mut fmt::Formatter, char) -> fmt::Result> Write for Escaper<'_, '_, W> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            // A string literal in a guard may span lines.
            let mut letters =
                text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
            letters.try_for_each(|letter| (self.1)(self.0, letter))
        }
    }

    fmt::from_fn(move |f| write!(Escaper(f, write.clone()), "{text}"))
}

/// Displays the start of a line at this depth.
pub fn indent(depth: usize) -> impl Display {
    fmt::from_fn(move |f| (0..depth).try_for_each(|_| f.write_str("    ")))
}
