//! Boards printed whole on one line: as nested lists, or as one long string of cells.

use super::Grid;
use super::document::Document;
use super::line::Line;
use super::row::{Field, Row, Symbol};

/// `rows` holds each distinct line as a row.
pub fn grids(document: &Document, rows: &[Option<Row>], size: usize) -> Vec<Grid> {
    let board_of = |(row, line): (&Option<Row>, &Line)| {
        let row = row.as_ref()?;
        // A step number may stand in front.
        let extra = row.fields.len().checked_sub(size * size)?;
        let fields = &row.fields[extra..];
        let is_nested = (1..fields.len()).all(|index| {
            let gap = usize::from(fields[index - 1].end)..usize::from(fields[index].start);
            line.columns[gap].iter().any(|sign| "]})/".contains(*sign)) == (index % size == 0)
        });
        let in_range = |symbol| !matches!(symbol, Symbol::Number(n) if usize::from(n) > size);
        let is_flat = size >= 4 && extra == 0 && row.has_values() && row.symbols().all(in_range);
        // The same row of several boards repeats its values, as the rows of one board do not.
        let is_value = |field: &&Field| !matches!(field.symbol, Symbol::Blank | Symbol::Number(0));
        let pairs = fields.iter().zip(&fields[size..]).filter(|(above, _)| is_value(above));
        let repeats = pairs.clone().filter(|(above, below)| above.symbol == below.symbol).count();
        let is_side_by_side = 4 * repeats > 3 * pairs.count();
        (is_nested && extra <= 3 || is_flat && !is_side_by_side).then_some(extra)
    };
    let skips: Vec<Option<usize>> = rows.iter().zip(&document.distinct).map(board_of).collect();
    let grid = |(line, &id): (usize, &usize)| {
        let symbols = rows[id].as_ref()?.symbols().skip(skips[id]?).collect();
        Some(Grid { rows: vec![line], symbols, by_position: false })
    };
    document.ids.iter().enumerate().filter_map(grid).collect()
}
