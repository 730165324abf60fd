//! Draws a board as text.

use crate::outcome::MarkedBoard;

/// The cells at fault are in brackets.
pub fn draw(board: &MarkedBoard) -> String {
    let size = board.size.max(1);
    let side = board.box_side();
    let width = board.cells.iter().max().map_or(1, |largest| largest.to_string().len());
    let cell = |index: usize| {
        let value =
            if board.cells[index] == 0 { ".".to_owned() } else { board.cells[index].to_string() };
        if board.marked.contains(&index) {
            format!("[{value:>width$}]")
        } else {
            format!(" {value:>width$} ")
        }
    };
    let mut lines = Vec::new();
    for row in 0..board.cells.len() / size {
        if row > 0 && row % side == 0 {
            lines.push(vec!["-".repeat(side * (width + 2)); size / side].join("+"));
        }
        let cells: Vec<String> = (row * size..(row + 1) * size).map(cell).collect();
        let boxes: Vec<String> = cells.chunks(side).map(<[String]>::concat).collect();
        lines.push(boxes.join("|").trim_end().to_owned());
    }
    lines.join("\n")
}
