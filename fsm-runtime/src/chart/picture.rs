//! What both kinds of diagram show: the nodes, the arrows, and the words on them.
//!
//! The functions that walk the arrows are generic or `#[inline]`, so that only a program which draws
//! has to compile them.

use core::fmt::{self, Display, Write};

use super::states::States;
use super::{Chart, Kind, Place, Row, Target, Trigger};

/// One end of an arrow. It displays as an id, which no state's name can break.
#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    /// `_`.
    Any,
    State(usize),
    History(usize),
    DeepHistory(usize),
    /// Whichever child of this parent was paused last.
    Paused(Option<usize>),
    /// The bar at which one option of a row forks, drawn among the children of `parent`.
    Fork {
        row: usize,
        option: usize,
        parent: Option<usize>,
    },
}

impl Node {
    /// The node of a place that is no fork.
    fn of(place: Place) -> Self {
        match place {
            Place::History(state) => Self::History(state),
            Place::DeepHistory(state) => Self::DeepHistory(state),
            place => Self::State(place.state()),
        }
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::State(state) => write!(f, "s{state}"),
            Self::History(state) => write!(f, "history{state}"),
            Self::DeepHistory(state) => write!(f, "deep{state}"),
            Self::Paused(None) => f.write_str("paused"),
            Self::Paused(Some(parent)) => write!(f, "paused{parent}"),
            Self::Fork { row, option, .. } => write!(f, "fork{row}_{option}"),
        }
    }
}

/// A row, one option of a row that chooses, or one branch of a fork.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub tail: Node,
    pub head: Node,
    /// A fork's branch has none.
    pub label: Option<Label>,
}

/// The words on an arrow: `trigger [guard] / remark`.
#[derive(Clone, Copy)]
pub struct Label {
    pub row: &'static Row,
    /// The option's score, if the row chooses.
    score: &'static str,
}

impl Chart {
    pub(super) fn arrows(self) -> impl Iterator<Item = Arrow> {
        self.rows.iter().flat_map(move |row| {
            let tail = row.source.map_or(Node::Any, Node::State);
            let head = match row.target {
                Target::Stay | Target::Defer => Some(tail),
                Target::Pop => Some(Node::Paused(self.popped_parent(row))),
                _ => None,
            };
            let label = Some(Label { row, score: "" });
            let (only, options) = match row.target {
                Target::To(place) | Target::Push(place) => (Some(("", place)), &[][..]),
                Target::Best(options) | Target::Weighted(options) => (None, options),
                _ => (None, &[][..]),
            };
            let places = only.into_iter().chain(options.iter().copied()).enumerate();
            let to_places = places.flat_map(move |(option, (score, place))| {
                self.arrows_to(place, option, tail, Label { row, score })
            });
            head.map(|head| Arrow { tail, head, label }).into_iter().chain(to_places)
        })
    }

    fn arrows_to(
        self,
        place: Place,
        option: usize,
        tail: Node,
        label: Label,
    ) -> impl Iterator<Item = Arrow> {
        let (head, branches) = match place {
            Place::Fork(places) => {
                let mut above = self.ancestors(self.outermost(place));
                let parent = above.find(|&state| self.states[state].kind != Kind::Parallel);
                (Node::Fork { row: label.row.index, option, parent }, places)
            }
            place => (Node::of(place), &[][..]),
        };
        let branch = move |&place| Arrow { tail: head, head: Node::of(place), label: None };
        [Arrow { tail, head, label: Some(label) }].into_iter().chain(branches.iter().map(branch))
    }

    /// The state that a place names, or the parallel state that holds all of a fork.
    fn outermost(self, place: Place) -> usize {
        let Place::Fork(places) = place else { return place.state() };
        let holds =
            |outer, place: &Place| self.holds(Node::State(outer), Node::State(place.state()));
        let mut above = self.ancestors(place.state());
        above.find(|&outer| places.iter().all(|place| holds(outer, place))).unwrap_or(place.state())
    }

    /// The state whose stack a `pop` row takes from.
    fn popped_parent(self, row: &Row) -> Option<usize> {
        let source = row.source?;
        let is_pushed = |&state: &usize| {
            let pushes =
                |row: &Row| matches!(row.target, Target::Push(to) if self.outermost(to) == state);
            self.rows.iter().any(pushes)
        };
        let popped = [source].into_iter().chain(self.ancestors(source)).find(is_pushed);
        popped.map_or(Some(source), |state| self.states[state].parent)
    }

    /// The boxes that have [`pseudostates`](Self::pseudostates).
    #[inline]
    pub(super) fn boxes_with_pseudostates(self) -> States {
        let mut boxes = States::EMPTY;
        for node in self.arrows().flat_map(|arrow| [arrow.tail, arrow.head]) {
            if !matches!(node, Node::State(_)) {
                boxes.insert(self.container(node));
            }
        }
        boxes
    }

    /// The nodes in a state's box, or at the top level, that are not states, such as a history. `boxes`
    /// are those that have any.
    pub(super) fn pseudostates(
        self,
        boxes: &States,
        parent: Option<usize>,
    ) -> impl Iterator<Item = Node> {
        let mut shared = [
            parent.map(Node::History),
            parent.map(Node::DeepHistory),
            Some(Node::Paused(parent)),
            parent.is_none().then_some(Node::Any),
        ];
        let arrows = boxes.contains(parent).then(|| self.arrows()).into_iter().flatten();
        let ends = arrows.filter(|arrow| arrow.label.is_some());
        ends.flat_map(|arrow| [arrow.tail, arrow.head]).filter(move |&node| match node {
            Node::Fork { .. } => self.container(node) == parent,
            node => shared.iter_mut().any(|pseudostate| {
                pseudostate.take_if(|pseudostate| *pseudostate == node).is_some()
            }),
        })
    }

    /// The state in whose box a node is drawn.
    pub(super) fn container(self, node: Node) -> Option<usize> {
        match node {
            Node::Any => None,
            Node::State(state) => self.states[state].parent,
            Node::History(state) | Node::DeepHistory(state) => Some(state),
            Node::Paused(parent) | Node::Fork { parent, .. } => parent,
        }
    }

    /// Whether `outer` is a state that has the other node inside its box.
    pub(super) fn holds(self, outer: Node, inner: Node) -> bool {
        let (Node::State(outer), Some(container)) = (outer, self.container(inner)) else {
            return false;
        };
        container == outer || self.ancestors(container).any(|above| above == outer)
    }

    /// Whether a node is a state that is drawn as a box around others.
    pub(super) fn is_box(self, node: Node) -> bool {
        matches!(node, Node::State(state) if matches!(self.states[state].kind, Kind::Compound | Kind::Parallel))
    }

    pub(super) fn is_parallel(self, state: Option<usize>) -> bool {
        state.is_some_and(|state| self.states[state].kind == Kind::Parallel)
    }

    /// The words in a node. A fork's bar has none.
    pub(super) fn title(self, node: Node) -> &'static str {
        match node {
            Node::Any => "any state",
            Node::State(state) => self.states[state].name,
            Node::History(_) => "H",
            Node::DeepHistory(_) => "H*",
            Node::Paused(_) => "the paused state",
            Node::Fork { .. } => "",
        }
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Row { trigger, guard, is_else, target, .. } = *self.row;
        match trigger {
            Trigger::Event(pattern) => f.write_str(pattern)?,
            Trigger::After(length) => write!(f, "after({length})")?,
            Trigger::Every(length) => write!(f, "every({length})")?,
            Trigger::Done => f.write_str("done")?,
            Trigger::Error(pattern) => write!(f, "error({pattern})")?,
            Trigger::Condition if guard.is_none() && !is_else => f.write_str("always")?,
            Trigger::Condition => {}
        }
        let gap = if trigger == Trigger::Condition { "" } else { " " };
        match (is_else, guard) {
            (false, None) => {}
            (false, Some(guard)) => write!(f, "{gap}[{guard}]")?,
            (true, None) => write!(f, "{gap}[else]")?,
            (true, Some(guard)) => write!(f, "{gap}[else if {guard}]")?,
        }
        match target {
            Target::To(_) => Ok(()),
            Target::Stay => f.write_str(" / stay"),
            Target::Defer => f.write_str(" / defer"),
            Target::Push(_) => f.write_str(" / push"),
            Target::Pop => f.write_str(" / pop"),
            Target::Best(_) => write!(f, " / best {}", self.score),
            Target::Weighted(_) => write!(f, " / weighted {}", self.score),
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
