//! Gives the shapes and arrows of a picture their positions. Only this module knows the library.

use anyhow::{Result, anyhow, ensure};
use merman_layout_shoal as shoal;
use shoal::{Direction, EdgeSpec, Endpoint, GroupId, GroupSpec, NodeId, NodeSpec, Size};
use unicode_width::UnicodeWidthStr;

use super::label::{self, LINE_HEIGHT, Label};
use super::picture::{Arrow, Figure, Mark, Picture, StateBox};

/// Past this, a layout takes too long and cannot be read.
const MAX_PARTS: usize = 5000;
/// Up to this, all the flows are tried.
const MAX_PARTS_TO_COMPARE: usize = 250;
/// The proportions of the area that a picture is usually seen in.
const SCREEN_RATIO: f64 = 1.15;

/// The directions in which arrows mostly point: between the outermost states, and inside them.
#[derive(Clone, Copy)]
struct Flow {
    outer: Direction,
    inner: Direction,
}

const FLOWS: [Flow; 4] = [
    Flow { outer: Direction::Down, inner: Direction::Down },
    Flow { outer: Direction::Right, inner: Direction::Down },
    Flow { outer: Direction::Down, inner: Direction::Right },
    Flow { outer: Direction::Right, inner: Direction::Right },
];

/// Between a state's border and its text.
pub const PADDING: f64 = 12.0;
/// The height of the line that holds a state's name.
pub const NAME_HEIGHT: f64 = 20.0;
/// The width of the button that folds a state.
pub const TOGGLE_WIDTH: f64 = 24.0;
/// Between an arrow's text and the edge of its backing.
pub const LABEL_PADDING: Point = Point { x: 6.0, y: 3.0 };
pub const ARROWHEAD: f64 = 8.0;
/// The room that an arrow takes on a state's border.
const PORT_WIDTH: f64 = 16.0;

#[derive(Clone, Copy, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Positions, in the order of the picture's shapes and arrows.
pub struct Layout {
    pub width: f64,
    pub height: f64,
    pub shapes: Vec<Placed>,
    pub arrows: Vec<Route>,
}

pub struct Placed {
    pub border: Rect,
    /// Where a state's name and rows stand.
    pub heading: Rect,
}

pub struct Route {
    pub points: Vec<Point>,
    pub label: Rect,
}

pub fn arrange(picture: &Picture) -> Result<Layout> {
    let parts = picture.shapes.len() + picture.arrows.len();
    ensure!(parts <= MAX_PARTS, "a picture has at most {MAX_PARTS} states and arrows, not {parts}");
    if parts > MAX_PARTS_TO_COMPARE {
        // Counting the crossings would take longer than the layout.
        let (graph, ends) = graph(picture, FLOWS[0]);
        let (scratch, control) = (&mut Default::default(), &mut shoal::NoopWorkControl);
        let drawing = shoal::layout_geometry_with_control(&graph, &options(), scratch, control);
        return Ok(place(picture, &ends, &drawing.map_err(refusal)?));
    }
    let has_groups = picture.shapes.iter().any(|shape| shape.parent.is_some());
    let flows = FLOWS.iter().filter(|flow| has_groups || flow.outer == flow.inner);
    let attempts = flows.map(|&flow| {
        let (graph, ends) = graph(picture, flow);
        match shoal::layout(&graph, &options()) {
            Ok(drawing) => (cost(&drawing), Ok(place(picture, &ends, &drawing))),
            Err(error) => (f64::INFINITY, Err(refusal(error))),
        }
    });
    attempts.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a flow").1
}

/// How hard a drawing is to read. A crossing is as bad as having to show it a little smaller.
fn cost(drawing: &shoal::LayoutOutput) -> f64 {
    let Size { width, height } = drawing.bounds;
    width.max(height * SCREEN_RATIO) * (1.0 + 0.02 * drawing.stats.routed_crossings as f64)
}

fn refusal(error: shoal::LayoutError) -> anyhow::Error {
    anyhow!("cannot draw it: {error}")
}

/// The library's form of a picture, and what each shape is in it.
fn graph(picture: &Picture, flow: Flow) -> (shoal::Graph, Vec<Endpoint>) {
    let mut graph = shoal::Graph::default();
    graph.direction = flow.outer;
    let ends = add_shapes(&mut graph, picture, flow);
    for arrow in &picture.arrows {
        let mut edge = EdgeSpec::new(ends[arrow.from], ends[arrow.to]);
        edge.end_marker = shoal::MarkerMetrics { length: ARROWHEAD, width: ARROWHEAD };
        if let Some(Endpoint::Group(group)) = label_holder(picture, arrow).map(|shape| ends[shape])
        {
            let mut label = NodeSpec::new(label_size(&arrow.labels), graph.nodes.len() as u32);
            (label.parent, label.port_span) = (Some(group), Some(0.0));
            let node = NodeId(graph.nodes.len() as u32).into();
            graph.nodes.push(label);
            graph.edges.push(EdgeSpec::new(std::mem::replace(&mut edge.source, node), node));
        } else if !arrow.labels.is_empty() {
            edge.label = Some(label_size(&arrow.labels));
        }
        graph.edges.push(edge);
    }
    (graph, ends)
}

/// For a labelled arrow between a state and one inside it, the outer of the two.
///
/// The library would stack such labels under the state's name, far from their arrows. So the label
/// becomes a node in that state, with one edge before it and one after.
fn label_holder(picture: &Picture, arrow: &Arrow) -> Option<usize> {
    let (outer, inner) = (arrow.from.min(arrow.to), arrow.from.max(arrow.to));
    let parent = |shape: &usize| picture.shapes[*shape].parent;
    let mut around = std::iter::successors(parent(&inner), parent);
    around.find(|&shape| shape == outer && !arrow.labels.is_empty())
}

fn options() -> shoal::Options {
    let mut options = shoal::Options::default();
    options.routing = shoal::RoutingStyle::Orthogonal;
    options.bus_routing = false;
    options.group_policy.inherit_crossed_direction = false;
    (options.spacing.node, options.spacing.rank, options.spacing.component) = (36.0, 30.0, 36.0);
    options
}

fn place(picture: &Picture, ends: &[Endpoint], drawing: &shoal::LayoutGeometry) -> Layout {
    let shapes = picture.shapes.iter().zip(ends).map(|(shape, end)| {
        let (border, centre) = match *end {
            Endpoint::Node(NodeId(node)) => (drawing.nodes[node as usize], None),
            Endpoint::Group(GroupId(group)) => {
                let group = &drawing.groups[group as usize];
                (group.rect, group.title_center)
            }
        };
        let heading = match &shape.figure {
            Figure::State(state) => around(centre.unwrap_or(border.center()), heading_size(state)),
            Figure::Mark(_) => Rect::default(),
        };
        let shoal::Rect { x, y, width, height } = border;
        Placed { border: Rect { x, y, width, height }, heading }
    });
    // The nodes that are labels come after those of the shapes.
    let shape_nodes = ends.iter().filter(|end| matches!(end, Endpoint::Node(_))).count();
    let (mut edges, mut labels) = (drawing.edges.iter(), drawing.nodes[shape_nodes..].iter());
    let arrows = picture.arrows.iter().map(|arrow| {
        let node = label_holder(picture, arrow).and_then(|_| labels.next());
        let parts = Vec::from_iter(edges.by_ref().take(if node.is_some() { 2 } else { 1 }));
        let points = parts.iter().flat_map(|edge| &edge.points);
        let centre = node.map(|node| node.center()).or(parts[0].label_center);
        Route {
            points: points.map(|point| Point { x: point.x, y: point.y }).collect(),
            label: centre.map_or(Rect::default(), |at| around(at, label_size(&arrow.labels))),
        }
    });
    let Size { width, height } = drawing.bounds;
    Layout { width, height, shapes: shapes.collect(), arrows: arrows.collect() }
}

/// Adds a node or a group for each shape.
fn add_shapes(graph: &mut shoal::Graph, picture: &Picture, flow: Flow) -> Vec<Endpoint> {
    let mut ports = vec![0; picture.shapes.len()];
    for arrow in &picture.arrows {
        ports[arrow.from] += 1;
        ports[arrow.to] += 1;
    }
    let mut ends: Vec<Endpoint> = Vec::new();
    for (order, (shape, arrows)) in (0..).zip(picture.shapes.iter().zip(ports)) {
        let parent = match shape.parent.map(|parent| ends[parent]) {
            Some(Endpoint::Group(group)) => Some(group),
            _ => None,
        };
        let is_down = parent.map_or(flow.outer, |_| flow.inner) == Direction::Down;
        // The layout starts from the first state.
        let is_initial = matches!(&shape.figure, Figure::State(state) if state.is_initial);
        let order = if is_initial { order } else { order + picture.shapes.len() as u32 };
        let mut node = NodeSpec::new(Size::default(), order);
        node.parent = parent;
        let side = f64::from(arrows) * PORT_WIDTH;
        match &shape.figure {
            Figure::State(state) if state.is_open => {
                let (mut group, title) = (GroupSpec::new(order), heading_size(state));
                (group.parent, group.direction) = (parent, Some(flow.inner));
                group.title = Some(title);
                let top = title.height + 2.75 * PADDING;
                group.padding = shoal::Insets { top, right: 18.0, bottom: 18.0, left: 26.0 };
                group.min_size.width = title.width + 3.0 * PADDING;
                ends.push(GroupId(graph.groups.len() as u32).into());
                graph.groups.push(group);
                continue;
            }
            Figure::State(state) => {
                let text = heading_size(state);
                let (width, height) = (text.width + 2.0 * PADDING, text.height + 1.5 * PADDING);
                node.size = match is_down {
                    true => Size { width: width.max(side + PADDING).max(72.0), height },
                    false => Size { width: width.max(72.0), height: height.max(side) },
                };
            }
            Figure::Mark(mark) => shape_mark(&mut node, *mark, side, is_down),
        }
        ends.push(NodeId(graph.nodes.len() as u32).into());
        graph.nodes.push(node);
    }
    ends
}

/// `side` is the length of border that its arrows want.
fn shape_mark(node: &mut NodeSpec, mark: Mark, side: f64, is_down: bool) {
    let word = label::width(mark.word()) + 2.0 * PADDING;
    let (width, height) = match mark {
        Mark::History | Mark::DeepHistory => (30.0, 30.0),
        Mark::Fork if is_down => (side + PADDING, 6.0),
        Mark::Fork => (6.0, side + PADDING),
        _ if is_down => (word.max(side + PADDING), 26.0),
        _ => (word, side.max(26.0)),
    };
    node.size = Size { width, height };
    // Arrows meet a circle where it touches its box.
    node.port_span = matches!(mark, Mark::History | Mark::DeepHistory).then_some(0.0);
}

/// The size of a state's name, its note and its rows.
fn heading_size(state: &StateBox) -> Size {
    let toggle = if state.can_toggle { TOGGLE_WIDTH } else { 0.0 };
    let note = state.note.as_deref().map_or(0.0, label::width);
    let rows = state.rows.iter().map(Label::width).fold(note, f64::max);
    let lines = state.rows.iter().map(Label::height).sum::<f64>();
    let gap = if state.rows.is_empty() { 0.0 } else { PADDING / 2.0 };
    Size {
        width: rows.max(name_width(&state.name) + toggle),
        height: NAME_HEIGHT + state.note.as_ref().map_or(0.0, |_| LINE_HEIGHT) + gap + lines,
    }
}

/// Enough for a name in any usual bold font without serifs.
pub fn name_width(name: &str) -> f64 {
    let capitals = name.chars().filter(|letter| letter.is_uppercase() || "mw".contains(*letter));
    name.width() as f64 * 8.4 + capitals.count() as f64 * 3.0
}

fn label_size(labels: &[Label]) -> Size {
    Size {
        width: labels.iter().map(Label::width).fold(0.0, f64::max) + 2.0 * LABEL_PADDING.x,
        height: labels.iter().map(|label| label.height() + 2.0 * LABEL_PADDING.y).sum(),
    }
}

fn around(centre: shoal::Point, Size { width, height }: Size) -> Rect {
    Rect { x: centre.x - width / 2.0, y: centre.y - height / 2.0, width, height }
}
