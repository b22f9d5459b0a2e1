//! Decides which shapes and arrows show a machine, before any of them has a position.

use std::collections::{HashMap, HashSet};

use super::Detail;
use super::label::Label;
use crate::table::{Kind, Place, Row, Table, Target};

/// Nested shapes and the arrows between them. A shape comes after the one that holds it.
#[derive(Default)]
pub struct Picture {
    pub shapes: Vec<Shape>,
    pub arrows: Vec<Arrow>,
    /// Rows with the same ends share an arrow.
    arrow_between: HashMap<(usize, usize, Stroke), usize>,
}

pub struct Shape {
    pub parent: Option<usize>,
    pub figure: Figure,
}

pub enum Figure {
    State(StateBox),
    Mark(Mark),
}

/// A small shape that is not a state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mark {
    History,
    DeepHistory,
    Pop,
    Best,
    Weighted,
    Fork,
}

impl Mark {
    /// What is written in it.
    pub fn word(self) -> &'static str {
        match self {
            Self::History => "H",
            Self::DeepHistory => "H*",
            Self::Pop => "pop",
            Self::Best => "best",
            Self::Weighted => "weighted",
            Self::Fork => "",
        }
    }
}

#[derive(Default)]
pub struct StateBox {
    /// The state's key. The box for rows from `_` has none.
    pub key: Option<String>,
    pub name: String,
    /// Its classes in the style sheet.
    pub classes: Vec<&'static str>,
    /// A line under the name.
    pub note: Option<String>,
    /// Its rows that have no target.
    pub rows: Vec<Label>,
    pub is_initial: bool,
    /// Other shapes are inside it.
    pub is_open: bool,
    /// It has an inside to show or to hide.
    pub can_toggle: bool,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub stroke: Stroke,
    /// The keys of the rows that it stands for.
    pub rows: Vec<String>,
    pub labels: Vec<Label>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stroke {
    Plain,
    Push,
}

impl Picture {
    pub fn of<'a>(table: &'a Table, detail: Detail<'a>) -> Self {
        let mut picture = Self::default();
        Painter::paint(&mut picture, table, detail, String::new(), None);
        picture
    }

    fn add(&mut self, parent: Option<usize>, figure: Figure) -> usize {
        self.shapes.push(Shape { parent, figure });
        self.shapes.len() - 1
    }

    fn connect(&mut self, from: usize, to: usize, stroke: Stroke) -> &mut Arrow {
        let position = *self.arrow_between.entry((from, to, stroke)).or_insert(self.arrows.len());
        if position == self.arrows.len() {
            self.arrows.push(Arrow { from, to, stroke, rows: Vec::new(), labels: Vec::new() });
        }
        &mut self.arrows[position]
    }
}

/// Adds one machine to a picture.
struct Painter<'p, 'a> {
    picture: &'p mut Picture,
    table: &'a Table,
    /// What its keys start with.
    prefix: String,
    /// The shape that holds the machine.
    frame: Option<usize>,
    /// For each state, its shape or that of the folded state that hides it.
    shapes: Vec<usize>,
    is_hidden: Vec<bool>,
    any_state: Option<usize>,
    /// The marks that a shape holds only one of.
    marks: HashMap<(Option<usize>, Mark), usize>,
    /// The bar of each fork, by its ends.
    forks: HashMap<Vec<usize>, usize>,
    pushed: HashSet<usize>,
}

impl<'p, 'a> Painter<'p, 'a> {
    fn paint(
        picture: &'p mut Picture,
        table: &'a Table,
        detail: Detail<'a>,
        prefix: String,
        frame: Option<usize>,
    ) {
        let pushes = table.rows.iter().filter(|row| matches!(row.target, Target::Push(_)));
        let mut painter = Self {
            picture,
            table,
            prefix,
            frame,
            shapes: Vec::new(),
            is_hidden: Vec::new(),
            any_state: None,
            marks: HashMap::new(),
            forks: HashMap::new(),
            pushed: pushes.flat_map(|row| row.target.places()).map(Place::state).collect(),
        };
        (0..table.states.len()).for_each(|state| painter.state(state, detail));
        table.rows.iter().enumerate().for_each(|(position, row)| painter.row(position, row));
    }

    fn state(&mut self, position: usize, detail: Detail<'a>) {
        let state = &self.table.states[position];
        let parent = self.inside(state.parent);
        if let Some(parent) = parent.filter(|&parent| !self.is_open(parent)) {
            self.shapes.push(parent);
            return self.is_hidden.push(true);
        }
        let key = self.key(position);
        let has_children = state.kind.has_children();
        let inner = state.machine.as_ref().and_then(|_| (detail.inner)(self.table, position));
        let can_toggle = has_children || inner.is_some();
        let is_open = can_toggle && has_children != detail.toggled.contains(&key);
        let is_region = state.parent.is_some_and(|up| self.table.states[up].kind == Kind::Parallel);
        let classes = [
            ("parallel", state.kind == Kind::Parallel),
            ("final", state.kind == Kind::Final),
            ("region", is_region),
            ("accept", state.accept),
            ("host", state.machine.is_some()),
            ("folded", !is_open && (has_children || state.machine.is_some())),
        ];
        let note = match (&state.machine, inner) {
            // The type is a parameter or an alias.
            (Some(machine), Some(inner)) if state.inner_name() != Some(&inner.name) => {
                Some(format!("machine {machine} = {}", inner.name))
            }
            (Some(machine), _) => Some(format!("machine {machine}")),
            (None, _) => (state.kind == Kind::Parallel).then(|| "parallel".to_owned()),
        };
        let figure = StateBox {
            key: Some(key.clone()),
            name: state.name.clone(),
            classes: classes.iter().filter(|(_, has)| *has).map(|(class, _)| *class).collect(),
            note,
            rows: Vec::new(),
            is_initial: state.initial,
            is_open,
            can_toggle,
        };
        let shape = self.picture.add(parent, Figure::State(figure));
        self.shapes.push(shape);
        self.is_hidden.push(false);
        if let Some(inner) = inner.filter(|_| is_open) {
            Painter::paint(self.picture, inner, detail, key + ".", Some(shape));
        }
    }

    fn row(&mut self, position: usize, row: &Row) {
        let from = match row.source {
            Some(source) => self.shapes[source],
            None => self.any_state(),
        };
        let places = row.target.places();
        let is_hidden = row.source.is_some_and(|source| self.is_hidden[source]);
        let stays_in_fold = match row.target {
            Target::Pop => is_hidden && self.inside(self.stack_owner(row)) == Some(from),
            _ => places.iter().all(|place| self.shapes[place.state()] == from),
        };
        if stays_in_fold && (is_hidden || places.iter().any(|place| self.is_hidden[place.state()]))
        {
            return;
        }
        let key = self.key(position);
        let label = Label::of(key.clone(), row);
        match &row.target {
            Target::Stay | Target::Defer => {
                if let Figure::State(state) = &mut self.picture.shapes[from].figure {
                    state.rows.push(label);
                }
            }
            Target::Pop => {
                let to = self.mark(self.inside(self.stack_owner(row)), Mark::Pop);
                self.arrow(from, to, Stroke::Push, &key, Some(label));
            }
            Target::To(places) => self.lead(from, places, Stroke::Plain, label),
            Target::Push(places) => self.lead(from, places, Stroke::Push, label),
            Target::Best(options) | Target::Weighted(options) => {
                let mark =
                    if matches!(row.target, Target::Best(_)) { Mark::Best } else { Mark::Weighted };
                let choice = self.picture.add(self.picture.shapes[from].parent, Figure::Mark(mark));
                self.arrow(from, choice, Stroke::Plain, &key, Some(label));
                for (score, places) in options {
                    self.lead(choice, places, Stroke::Plain, Label::score(key.clone(), row, score));
                }
            }
        }
    }

    /// Draws the way to one place, or through a bar to those of a fork.
    fn lead(&mut self, from: usize, places: &[Place], stroke: Stroke, label: Label) {
        let key = label.row.clone();
        let mut ends: Vec<_> = places.iter().map(|&place| self.end(place)).collect();
        ends.dedup();
        if let [to] = ends[..] {
            return self.arrow(from, to, stroke, &key, Some(label));
        }
        let parent = self.picture.shapes[from].parent;
        let add = || self.picture.add(parent, Figure::Mark(Mark::Fork));
        let fork = *self.forks.entry(ends.clone()).or_insert_with(add);
        self.arrow(from, fork, stroke, &key, Some(label));
        ends.into_iter().for_each(|to| self.arrow(fork, to, stroke, &key, None));
    }

    fn arrow(&mut self, from: usize, to: usize, stroke: Stroke, key: &str, label: Option<Label>) {
        let arrow = self.picture.connect(from, to, stroke);
        arrow.rows.push(key.to_owned());
        arrow.labels.extend(label);
    }

    fn end(&mut self, place: Place) -> usize {
        let shape = self.shapes[place.state()];
        match place {
            Place::History(_) if self.is_open(shape) => self.mark(Some(shape), Mark::History),
            Place::DeepHistory(_) if self.is_open(shape) => {
                self.mark(Some(shape), Mark::DeepHistory)
            }
            _ => shape,
        }
    }

    /// The state among whose children a `pop` row resumes one.
    fn stack_owner(&self, row: &Row) -> Option<usize> {
        let popped = self.table.lineage(row.source).find(|state| self.pushed.contains(state));
        popped.map_or(row.source, |popped| self.table.states[popped].parent)
    }

    fn any_state(&mut self) -> usize {
        let figure =
            StateBox { name: "any state".into(), classes: vec!["any"], ..StateBox::default() };
        *self.any_state.get_or_insert_with(|| self.picture.add(self.frame, Figure::State(figure)))
    }

    fn mark(&mut self, parent: Option<usize>, mark: Mark) -> usize {
        let add = || self.picture.add(parent, Figure::Mark(mark));
        *self.marks.entry((parent, mark)).or_insert_with(add)
    }

    /// The shape that the children of a state stand in.
    fn inside(&self, state: Option<usize>) -> Option<usize> {
        state.map(|state| self.shapes[state]).or(self.frame)
    }

    fn is_open(&self, shape: usize) -> bool {
        matches!(&self.picture.shapes[shape].figure, Figure::State(state) if state.is_open)
    }

    fn key(&self, position: usize) -> String {
        format!("{}{position}", self.prefix)
    }
}
