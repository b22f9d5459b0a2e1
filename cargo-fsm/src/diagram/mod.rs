//! Draws a machine.

mod chart;
mod label;
mod layout;
mod picture;
mod svg;

use std::collections::HashSet;

use anyhow::Result;

pub use self::chart::leak_chart;
use self::picture::Picture;
use crate::table::Table;

/// The rules that colour a diagram.
pub const STYLE: &str = include_str!("diagram.css");

/// Which states are drawn with their insides.
///
/// A state's key is its position. In an inner machine, the key of the state that holds the machine
/// and a dot come first. Rows have keys of the same form.
#[derive(Clone, Copy)]
pub struct Detail<'a> {
    /// States with children that are drawn without them, and states whose inner machine is drawn.
    pub toggled: &'a HashSet<String>,
    /// The inner machine of a state, if it is known.
    pub inner: &'a dyn Fn(&Table, usize) -> Option<&'a Table>,
}

/// An SVG image that stands alone.
pub fn svg(table: &Table) -> Result<String> {
    let picture = Picture::of(table, Detail { toggled: &HashSet::new(), inner: &|_, _| None });
    Ok(svg::write(&table.name, &picture, &layout::arrange(&picture)?, svg::Use::File))
}

/// An SVG element for the page, which supplies [`STYLE`].
pub fn svg_for_page<'a>(table: &'a Table, detail: Detail<'a>) -> Result<String> {
    let picture = Picture::of(table, detail);
    Ok(svg::write(&table.name, &picture, &layout::arrange(&picture)?, svg::Use::Page))
}
