//! Finds the columns in which neighbouring rows can be aligned.

/// A wider gap would lose the reader's eye on the way to the trigger.
const MAX_GAP_AFTER_SOURCE: usize = 16;
/// The same, on the way to the target.
const MAX_GAP_BEFORE_EFFECT: usize = 36;

/// The widths to which a row's source, and all before its effect, are padded.
#[derive(Clone, Copy, Default)]
pub struct Columns {
    pub source: usize,
    pub cause: usize,
}

/// The widths of a row's parts on its first line, each with the space before it.
#[derive(Clone, Copy)]
pub struct Widths {
    pub source: usize,
    /// The trigger and the guard.
    pub condition: usize,
    pub effect: usize,
}

/// Runs of rows that share their columns. Each row has its position among the items of its list.
pub struct Groups {
    room: usize,
    closed: Vec<Vec<(usize, Widths)>>,
    open: Vec<(usize, Widths)>,
    /// That of the open group.
    extent: Extent,
}

impl Groups {
    pub fn new(room: usize) -> Self {
        Self { room, closed: Vec::new(), open: Vec::new(), extent: Extent::default() }
    }

    pub fn could_align(&self, rows: &[(usize, Widths)]) -> bool {
        Extent::default().with(rows, 0).aligns(self.room)
    }

    /// Adds rows to the open group if all can be aligned with it, and otherwise to a new one.
    pub fn add(&mut self, rows: &[(usize, Widths)]) {
        if !self.extent.with(rows, 0).aligns(self.room) {
            self.close();
        }
        self.extent = self.extent.with(rows, 0);
        self.open.extend(rows);
    }

    pub fn close(&mut self) {
        self.closed.push(std::mem::take(&mut self.open));
        self.extent = Extent::default();
    }

    /// The columns for each of so many items.
    pub fn into_columns(self, items: usize) -> Vec<Columns> {
        let mut columns = vec![Columns::default(); items];
        for group in self.closed.iter().chain([&self.open]) {
            let shared = shared_columns(group, self.room);
            group.iter().for_each(|&(position, _)| columns[position] = shared);
        }
        columns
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
    /// The extent with these rows too, whose sources are padded to this width.
    fn with(mut self, rows: &[(usize, Widths)], source: usize) -> Self {
        for (_, row) in rows {
            let cause =
                row.condition + if row.condition > 0 { row.source.max(source) } else { row.source };
            self.widest_row = self.widest_row.max(cause + row.effect);
            if row.effect > 0 {
                self.narrowest = Some(self.narrowest.map_or(cause, |least| least.min(cause)));
                self.widest = self.widest.max(cause);
                self.widest_effect = self.widest_effect.max(row.effect);
            }
        }
        self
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
    let extent = |source| Extent::default().with(group, source);
    let aligns_triggers = most - least <= MAX_GAP_AFTER_SOURCE && extent(most).aligns(room);
    let source = if aligns_triggers { most } else { 0 };
    Columns { source, cause: extent(source).widest }
}
