//! Which nodes and arrows both kinds of diagram show, and in which boxes.
//!
//! The functions that walk the arrows are generic or `#[inline]`, so that only a program which draws
//! has to compile them.

use super::arrow::{Arrow, Label, Node};
use super::states::States;
use super::{Chart, Kind, Place, Row, Target};

/// A chart, with the facts that a diagram would otherwise search all its rows for, again and again.
pub struct Picture {
    pub chart: Chart,
    /// The states that some row pushes.
    pushed: States,
    // The boxes that hold each kind of pseudostate.
    with_history: States,
    with_deep_history: States,
    with_paused: States,
    with_fork: States,
}

impl Picture {
    #[inline]
    pub fn of(chart: Chart) -> Self {
        let mut picture = Self {
            chart,
            pushed: States::EMPTY,
            with_history: States::EMPTY,
            with_deep_history: States::EMPTY,
            with_paused: States::EMPTY,
            with_fork: States::EMPTY,
        };
        for row in chart.rows {
            if let Target::Push(place) = row.target {
                picture.pushed.insert(Some(chart.outermost(place)));
            }
        }
        for row in chart.rows {
            for Arrow { head, .. } in picture.arrows_of(row) {
                let boxes = match head {
                    Node::History(_) => &mut picture.with_history,
                    Node::DeepHistory(_) => &mut picture.with_deep_history,
                    Node::Paused(_) => &mut picture.with_paused,
                    Node::Fork { .. } => &mut picture.with_fork,
                    Node::Any | Node::State(_) => continue,
                };
                boxes.insert(chart.container(head));
            }
        }
        picture
    }

    #[inline]
    pub fn arrows(&self) -> impl Iterator<Item = Arrow> {
        self.chart.rows.iter().flat_map(|row| self.arrows_of(row))
    }

    #[inline]
    pub fn arrows_of(&self, row: &'static Row) -> impl Iterator<Item = Arrow> + use<> {
        let (chart, tail) = (self.chart, row.source.map_or(Node::Any, Node::State));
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
            chart.arrows_to(place, option, tail, Label { row, score })
        });
        head.map(|head| Arrow { tail, head, label }).into_iter().chain(to_places)
    }

    /// The nodes in a state's box, or at the top level, that are not states, such as a history.
    #[inline]
    pub fn pseudostates(&self, parent: Option<usize>) -> impl Iterator<Item = Node> {
        let has_any = parent.is_none() && self.chart.rows.iter().any(|row| row.source.is_none());
        let shared = [
            has_any.then_some(Node::Any),
            parent.filter(|_| self.with_history.contains(parent)).map(Node::History),
            parent.filter(|_| self.with_deep_history.contains(parent)).map(Node::DeepHistory),
            self.with_paused.contains(parent).then_some(Node::Paused(parent)),
        ];
        let arrows = self.with_fork.contains(parent).then(|| self.arrows()).into_iter().flatten();
        let is_fork_here =
            move |head: &Node| matches!(*head, Node::Fork { parent: own, .. } if own == parent);
        arrows.map(|arrow| arrow.head).filter(is_fork_here).chain(shared.into_iter().flatten())
    }

    /// The state whose stack a `pop` row takes from.
    fn popped_parent(&self, row: &Row) -> Option<usize> {
        let source = row.source?;
        let mut lineage = [source].into_iter().chain(self.chart.ancestors(source));
        let popped = lineage.find(|&state| self.pushed.contains(Some(state)));
        popped.map_or(Some(source), |state| self.chart.states[state].parent)
    }
}

impl Chart {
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
