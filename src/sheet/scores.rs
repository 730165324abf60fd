//! Reads back a table of grades that somebody may have edited.

use std::path::Path;

use super::numbers::number;
use super::table::Table;
use crate::points::Score;

pub struct TypedScore {
    pub text: String,
}

impl TypedScore {
    pub fn is(&self, score: Option<Score>) -> bool {
        let written = score.map(|score| score.to_string()).unwrap_or_default();
        self.text == written || number(&self.text).is_some_and(|own| number(&written) == Some(own))
    }
}

/// Each row's `id` and `score`. `None` if the file is no such table.
pub fn read_scores(path: &Path) -> Option<Vec<(String, TypedScore)>> {
    let table = Table::read(path).ok()?;
    let column = |heading| table.header.texts().position(|text| text == heading);
    let (id, score) = (column("id")?, column("score")?);
    let rows = table.rows.iter().filter(|row| row.cells.len() > score);
    Some(rows.map(|row| (row.get(id).into(), TypedScore { text: row.get(score).into() })).collect())
}
