//! Tells the columns of cells from those of labels and walls.

use super::Grid;
use super::row::{Field, Symbol, counts_up};
use super::stack::Placed;
use super::tiling::Window;

/// Which fields of a row are cells, board by board, and which are labels.
struct Plan {
    cells: Vec<usize>,
    labels: Vec<usize>,
}

/// The grids in windows that share one layout. One plan serves them all, so that a column of cells
/// that happens to count up in one frame is not taken for labels.
pub fn grids(windows: &[Window], size: usize) -> Vec<Grid> {
    let Some(&first) = windows.first() else { return Vec::new() };
    let all: Vec<usize> = (0..first[0].row.fields.len()).collect();
    let (walls, varied): (Vec<usize>, Vec<usize>) =
        all.iter().partition(|&&column| is_wall(windows, column));
    let mut candidates = plans(&all, size);
    // Padding such as that of `|_4_|` would otherwise make up whole boards beside the real one.
    candidates.retain(|plan| plan.cells.len() == size || walls.is_empty());
    candidates.retain(|plan| !relies_on_walls(windows, plan, &walls));
    if !walls.is_empty() {
        candidates.extend(plans(&varied, size));
    }
    let tried = candidates.into_iter().rev().map(|plan| {
        let fitting: Vec<&Window> =
            windows.iter().filter(|window| fits(window, &plan, size)).collect();
        (plan, fitting)
    });
    let best = tried.max_by_key(|(plan, fitting)| {
        (fitting.len(), is_symmetric(&first[size - 1].row.fields, &plan.cells[..size]))
    });
    let Some((plan, fitting)) = best else { return Vec::new() };
    // A column of cells may count up in one frame by chance.
    let has_false_labels = !plan.labels.is_empty() && 2 * fitting.len() <= windows.len();
    if has_false_labels || is_smaller_board_with_labels(windows, &plan, size) {
        return Vec::new();
    }
    let grid = |window: &Window| {
        let mut symbols = Vec::with_capacity(plan.cells.len() * size);
        symbols.extend(plan.cells.chunks(size).flat_map(|columns| cells(window, columns)));
        let rows = window.iter().map(|placed| placed.line).collect();
        Grid { rows, symbols, by_position: false }
    };
    fitting.into_iter().map(grid).collect()
}

fn cells(window: Window, columns: &[usize]) -> impl Iterator<Item = Symbol> + Clone {
    window.iter().flat_map(|placed| columns.iter().map(|&column| placed.row.fields[column].symbol))
}

fn column(window: Window, column: usize) -> impl Iterator<Item = Symbol> + Clone {
    window.iter().map(move |placed| placed.row.fields[column].symbol)
}

/// Every way to share the columns among boards and their labels, the likeliest first.
fn plans(columns: &[usize], size: usize) -> Vec<Plan> {
    let mut plans = Vec::new();
    // Any more side by side, or any smaller, could be the boxes of one larger board.
    for boards in 1..=if size < 4 { 1 } else { 3 } {
        for (shared, left, right) in [(0, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1), (1, 0, 0)] {
            let width = left + size + right;
            if shared + boards * width == columns.len() {
                let parts = columns[shared..].chunks(width);
                let cells: Vec<usize> =
                    parts.flat_map(|part| &part[left..left + size]).copied().collect();
                let labels = columns.iter().filter(|c| !cells.contains(c)).copied().collect();
                plans.push(Plan { cells, labels });
            }
        }
    }
    plans
}

/// Whether a column always holds the same letter or sign.
fn is_wall(windows: &[Window], index: usize) -> bool {
    let first = windows[0][0].row.fields[index].symbol;
    matches!(first, Symbol::Letter(_) | Symbol::Blank)
        && windows.iter().all(|window| column(window, index).all(|symbol| symbol == first))
}

/// Whether the plan would take for empty cells what is only a bullet or a name in each line.
fn relies_on_walls(windows: &[Window], plan: &Plan, walls: &[usize]) -> bool {
    let others: Vec<usize> = plan.cells.iter().filter(|c| !walls.contains(c)).copied().collect();
    !others.is_empty()
        && walls.iter().any(|&wall| {
            let wall = windows[0][0].row.fields[wall];
            let is_alike = |field: Field| (field.symbol, field.sign) == (wall.symbol, wall.sign);
            let mut rows = windows.iter().flat_map(|window| window.iter());
            !rows.any(|placed| others.iter().any(|&other| is_alike(placed.row.fields[other])))
        })
}

fn fits(window: Window, plan: &Plan, size: usize) -> bool {
    let prefixed = window.iter().filter(|placed| placed.row.words_before).count();
    let suffixed = window.iter().filter(|placed| placed.row.words_after).count();
    let huge = |symbol: &Symbol| matches!(symbol, Symbol::Number(100..));
    plan.labels.iter().all(|&label| counts_up(column(window, label)))
        // Words on every line make a log, unless the lines are numbered as rows.
        && (2 * prefixed <= size && (suffixed < size || size > 4) || !plan.labels.is_empty())
        && 2 * cells(window, &plan.cells).filter(huge).count() < size * size
        && is_evenly_spaced(window, plan, size)
        && stand_apart(&window[size - 1].row.fields, plan, size)
}

/// Whether no row has a hole where the others have a field, as an empty cell shown by spaces does.
fn is_evenly_spaced(window: Window, plan: &Plan, size: usize) -> bool {
    type Measure = fn(&Field, &Field) -> u16;
    const MEASURES: [Measure; 5] = [
        |_, right| right.spaces,
        |left, right| right.end - left.end,
        |left, right| right.start - left.start,
        |_, right| right.spaces + (right.end - right.start),
        |left, right| right.spaces + (left.end - left.start),
    ];
    // A prompt moves the tab stops of the row that follows it.
    let [first, second] = [0, 1].map(|row| window[row].row.fields[0].start);
    let rows = &window[usize::from(window[0].row.words_before || first > second + 2)..];
    // Rows of unlike lengths are padded to where the next board starts.
    let starts_board = |index: usize| {
        let start = |placed: &Placed| placed.row.fields[index].start;
        plan.cells.chunks(size).rev().skip(1).any(|board| board[size - 1] + 1 == index)
            && rows.iter().all(|placed| start(placed).abs_diff(start(&rows[0])) <= 1)
    };
    (1..window[0].row.fields.len()).filter(|&index| !starts_board(index)).all(|index| {
        MEASURES.iter().any(|measure| {
            let fields = rows.iter().map(|placed| &placed.row.fields);
            let distances = fields.map(|fields| measure(&fields[index - 1], &fields[index]));
            let (least, most) = distances.fold((u16::MAX, 0), |(a, b), d| (a.min(d), b.max(d)));
            most.saturating_sub(least) <= 1
        })
    })
}

/// Whether boards side by side have more between them than their cells do.
fn stand_apart(fields: &[Field], plan: &Plan, size: usize) -> bool {
    let inner = fields[plan.cells[1]];
    let gap = |&column: &usize| fields[column].start - fields[column - 1].end;
    let widest = || plan.cells.chunks(size).flat_map(|board| &board[1..]).map(gap).max();
    plan.cells.iter().step_by(size).skip(1).all(|&first| {
        !plan.labels.is_empty()
            || (fields[first].wall != inner.wall || fields[first].spaces > inner.spaces)
                && widest() <= Some(gap(&first) + 1)
    })
}

/// Whether the gaps between these columns read the same from both ends.
fn is_symmetric(fields: &[Field], columns: &[usize]) -> bool {
    let gaps = columns.windows(2).map(|pair| {
        let (left, right) = (fields[pair[0]], fields[pair[1]]);
        (right.wall, right.end - left.end)
    });
    gaps.clone().eq(gaps.rev())
}

/// Whether the first column numbers the rows of a board that is one size smaller.
fn is_smaller_board_with_labels(windows: &[Window], plan: &Plan, size: usize) -> bool {
    let labels: Vec<Symbol> = windows.iter().flat_map(|w| column(w, plan.cells[0])).collect();
    let under_headers = windows.iter().all(|window| {
        counts_up(column(&window[1..], plan.cells[0]))
            && counts_up(cells(&window[..1], &plan.cells[1..]))
    });
    let repeating = windows.len() > 1
        && labels.chunks(size - 1).all(|period| counts_up(period.iter().copied()));
    size > 4 && plan.labels.is_empty() && (under_headers || repeating)
}
