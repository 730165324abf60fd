//! Rosters and gradebooks, as spreadsheets save them.

mod cells;
mod column;
mod encoding;
mod gradebook;
mod headings;
mod id_columns;
mod matching;
mod people;
mod roster;
mod table;
#[cfg(test)]
mod tests;
mod worksheet;
mod write;

pub use gradebook::Gradebook;
pub use people::Member;
pub use roster::Roster;
pub use write::{as_text_cell, write_csv};

use crate::points::Points;

/// One student's result, on its way into a gradebook.
pub struct Grade<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub aliases: &'a [String],
    pub ids: &'a [crate::identity::Id],
    /// Of full marks, which it may pass. With none, the cell stays as it was.
    pub share: Option<Points>,
    /// Ours, which is used where the file states no maximum.
    pub maximum: &'a Points,
}

/// A copy of a gradebook, with grades in it.
pub struct Filled {
    pub bytes: Vec<u8>,
    /// How many cells were written.
    pub filled: usize,
    pub warnings: Vec<String>,
}
