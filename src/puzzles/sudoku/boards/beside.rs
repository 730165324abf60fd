//! Decides which of the boards that stand side by side is the latest. The puzzle, the step before
//! or an answer key may be shown beside it, on either side, and none of these is a step.

use super::Board;
use super::frames::holds_givens;

/// The boards of one grid, from left to right.
pub type Row = Vec<Board>;

/// Leaves in each row only the boards that it adds to the search, in order, and empties the rows that
/// `is_painted` says are on a screen and that are only part of a drawing. A row whose order cannot
/// be told becomes `None`. Returns the puzzle, if it is first shown beside a later board.
pub fn keep_steps(rows: &mut [Option<Row>], is_painted: impl Fn(usize) -> bool) -> Option<Board> {
    if rows.iter().flatten().all(|row| row.len() < 2) {
        return None;
    }
    drop_drawing(rows, is_painted);
    drop_tables(rows);
    let mut puzzle = None;
    // The last row of several boards, and the place in it of the latest.
    let mut before: Option<(Row, usize)> = None;
    for index in 0..rows.len() {
        let (earlier, rest) = rows.split_at_mut(index);
        let Some(row) = rest[0].take_if(|row| row.len() > 1) else { continue };
        let shown = earlier.iter().flatten().flatten();
        let places = match &before {
            Some((before, place)) if before.len() == row.len() => {
                Some(changed(&row, before, *place, &Vec::from_iter(shown.rev().take(3))))
            }
            _ => {
                let next = rest.iter().flatten().find(|next| !next.is_empty() && **next != row);
                first_showing(&row, shown, next, &mut puzzle)
            }
        };
        rest[0] = places.as_ref().map(|places| places.iter().map(|&p| row[p].clone()).collect());
        before = places.and_then(|places| Some((row, *places.last()?)));
    }
    puzzle
}

/// The places of the boards that are new since the row `before`, whose latest was at `place`.
/// `recent` has the last few steps, the latest first.
fn changed(row: &[Board], before: &[Board], place: usize, recent: &[&Board]) -> Vec<usize> {
    let last = recent.first().copied();
    let mut places: Vec<usize> = (0..row.len()).filter(|&p| row[p] != before[p]).collect();
    // A board that shows the step before may be repainted on its own.
    if places.iter().all(|&p| p != place && recent.contains(&&row[p])) {
        return vec![place];
    }
    prefer(&mut places, |p| Some(&row[p]) != last);
    prefer(&mut places, |p| !before.contains(&row[p]));
    prefer(&mut places, |p| last.is_none_or(|last| keeps_most_of(&row[p], last)));
    // The last step may stand on either side of the solution.
    places.sort_by_key(|&p| is_full(&row[p]));
    places
}

/// The places of the boards in a row that is like none before it, the emptiest first.
fn first_showing<'a>(
    row: &[Board],
    shown: impl DoubleEndedIterator<Item = &'a Board> + Clone,
    next: Option<&Row>,
    puzzle: &mut Option<Board>,
) -> Option<Vec<usize>> {
    let mut places: Vec<usize> = (0..row.len()).filter(|&p| !row[..p].contains(&row[p])).collect();
    let first = shown.clone().next();
    places.sort_by_key(|&p| (first != Some(&row[p]) || is_full(&row[p]), filled(&row[p])));
    // A full board that is shown before the search goes on is an answer key.
    if next.is_some_and(|next| next.iter().any(|board| !is_full(board) && !row.contains(board))) {
        prefer(&mut places, |p| !is_full(&row[p]));
    }
    // Of two full boards, the search's own is the one that completes its last step.
    let last = shown.clone().next_back().filter(|last| filled(last) + 1 >= last.cells.len());
    let last = last.filter(|_| !shown.clone().all(is_full));
    let is_own = |p: usize| last.is_some_and(|last| keeps_all_of(&row[p], last));
    if places.iter().filter(|&&p| is_full(&row[p])).count() > 1 {
        places.iter().find(|&&p| is_full(&row[p]) && is_own(p))?;
        places.retain(|&p| !is_full(&row[p]) || is_own(p));
    }
    let latest = *places.last()?;
    places.retain(|&p| p == latest || !shown.clone().any(|board| *board == row[p]));
    if let Some(first) = first
        && places.len() > 1
        && keeps_all_of(first, &row[places[0]])
    {
        puzzle.get_or_insert(row[places.remove(0)].clone());
    }
    Some(places)
}

/// On a screen, one board is painted before the other, and the givens may come one by one.
fn drop_drawing(rows: &mut [Option<Row>], is_painted: impl Fn(usize) -> bool) {
    let mut wide = rows.iter().flatten().filter(|row| row.len() > 1).rev();
    let Some(last) = wide.next().cloned() else { return };
    let before = wide.find(|row| **row != last);
    let starts_bare = wide.next_back().is_some_and(|row| row.iter().any(|board| filled(board) < 2));
    let is_puzzle = |(one, other): &(&Board, &Board)| one == other && holds_givens(one);
    let puzzle =
        before.filter(|_| starts_bare).and_then(|row| last.iter().zip(row).find(is_puzzle));
    let has_givens = |row: &Row| {
        row.len() > 1 && puzzle.is_none_or(|(p, _)| row.iter().all(|board| keeps_all_of(board, p)))
    };
    let drawn = rows.iter().position(|row| row.as_ref().is_some_and(has_givens)).unwrap_or(0);
    let first = rows.iter().position(|row| row.as_ref().is_some_and(|row| row.len() > 1));
    for index in
        (first.unwrap_or(0)..rows.len().saturating_sub(1)).filter(|&index| is_painted(index))
    {
        if let [Some(row), next, ..] = &mut rows[index..] {
            let is_part =
                |next: &Row| next.len() > row.len() && row.iter().all(|b| next.contains(b));
            if (index < drawn && row.len() > 1) || next.as_ref().is_some_and(is_part) {
                row.clear();
            }
        }
    }
}

/// A grid of figures about the cells, such as counts of candidates, may follow the search.
fn drop_tables(rows: &mut [Option<Row>]) {
    let wide = || rows.iter().flatten().filter(|row| row.len() > 1);
    let Some(first) = wide().next().filter(|first| wide().any(|row| row != *first)) else { return };
    let count = first.len();
    let is_table = |row: &Row, place: usize| {
        let table = &row[place];
        let is_unrelated =
            |board: &Board| !keeps_most_of(table, board) || 2 * repeats(table) > table.cells.len();
        row.iter().any(|board| is_unrelated(board) && repeats(table) > repeats(board) + 1)
    };
    // Counting repeats is slow, and the first rows tell.
    let alike = || wide().filter(|row| row.len() == count).take(50);
    let tables: Vec<usize> = (0..count)
        .filter(|&place| 2 * alike().filter(|row| is_table(row, place)).count() > alike().count())
        .collect();
    for row in rows.iter_mut().flatten().filter(|row| row.len() == count && tables.len() < count) {
        tables.iter().rev().for_each(|&place| drop(row.remove(place)));
    }
}

/// Keeps the places that pass the test, if any does.
fn prefer(places: &mut Vec<usize>, test: impl Fn(usize) -> bool) {
    if places.iter().any(|&place| test(place)) {
        places.retain(|&place| test(place));
    }
}

fn filled(board: &Board) -> usize {
    board.cells.iter().filter(|&&value| value != 0).count()
}

fn is_full(board: &Board) -> bool {
    !board.cells.contains(&0)
}

fn shared(one: &Board, other: &Board) -> usize {
    one.cells.iter().zip(&other.cells).filter(|(one, other)| one == other && **one != 0).count()
}

fn keeps_all_of(board: &Board, earlier: &Board) -> bool {
    shared(board, earlier) == filled(earlier)
}

fn keeps_most_of(board: &Board, earlier: &Board) -> bool {
    2 * shared(board, earlier) >= filled(earlier)
}

/// How many values stand in their row or their column for a second time.
fn repeats(board: &Board) -> usize {
    let (size, cells) = (board.size, &board.cells);
    let is_repeat = |&cell: &usize| {
        let mut earlier = (cell - cell % size..cell).chain((cell % size..cell).step_by(size));
        cells[cell] != 0 && earlier.any(|other| cells[other] == cells[cell])
    };
    (0..cells.len()).filter(is_repeat).count()
}
