//! Turns the grids on each page into one sequence of frames.

use super::alphabet::Alphabet;
use super::beside;
use super::capture::Moment;
use super::grid::{Document, Grid, Survey, Symbol};
use super::{Board, Frame, Reading};

/// A board on a page, and the frame in which it first showed there.
struct Showing {
    /// Its line on the screen.
    place: usize,
    frame: usize,
}

/// A frame that may yet turn out to be part of the drawing of another.
struct Take {
    board: Board,
    moment: Moment,
    /// The first board on a screen, or at a new place on it.
    is_new: bool,
    by_position: bool,
    follows_gap: bool,
    follows_unread: bool,
}

pub fn assemble(document: &Document, size: usize, survey: &Survey) -> Reading {
    let alphabet = Alphabet::of(&survey.grids, size);
    // Where empty cells have a sign, a space is a cell that is being painted.
    let has_sign = survey.grids.iter().any(|grid| {
        !grid.by_position && grid.symbols.iter().any(|&s| alphabet.value(s) == Some(0))
    });
    let page_of =
        |grid: &Grid| document.pages.partition_point(|page| page.text.end <= grid.rows[0]);
    let is_painted_over =
        |page: usize| document.pages.get(page + 1).is_some_and(|next| next.repaints);
    let is_repainted = |page: usize| document.pages[page].repaints || is_painted_over(page);
    let row = |grid: &Grid| match grid.by_position && has_sign && is_repainted(page_of(grid)) {
        true => Some(Vec::new()),
        false => boards(document, grid, alphabet, size),
    };
    let mut rows: Vec<_> = survey.grids.iter().map(row).collect();
    let puzzle =
        beside::keep_steps(&mut rows, |index| is_painted_over(page_of(&survey.grids[index])));
    let mut rows = rows.into_iter();
    let mut grids = survey.grids.iter().peekable();
    let mut unread = survey.unread.iter().peekable();
    let mut takes: Vec<Take> = Vec::new();
    let mut showing: Vec<Showing> = Vec::new();
    let mut unread_shown: Vec<Vec<usize>> = Vec::new();
    let (mut follows_gap, mut follows_unread) = (false, false);

    for (number, page) in document.pages.iter().enumerate() {
        let lines = &page.text;
        if !page.repaints {
            showing.clear();
            unread_shown.clear();
        }
        follows_gap |= page.follows_gap;
        let next = document.pages.get(number + 1);
        let is_repainted = is_repainted(number);
        let first_grid = grids.peek().map_or(usize::MAX, |grid| grid.rows[0]);
        // Part of a board is to be expected where a page was cut, or is still being painted.
        let is_excused = |group: &[usize], is_last: bool| {
            let is_near = |distance: usize| distance <= 8 && group.len() <= size + 1;
            page.moment == Moment::MidSweep && next.is_some()
                || (document.is_cut_above(number)
                    && group[0] < first_grid
                    && is_near(group[0] - lines.start))
                || (next.is_some()
                    && document.is_cut_below(number)
                    && is_last
                    && group.len() < size + usize::from(!is_repainted)
                    && is_near(lines.end - group[group.len() - 1]))
        };
        loop {
            let grid = grids.next_if(|grid| grid.rows[0] < lines.end);
            let until = grid.map_or(lines.end, |grid| grid.rows[0]);
            while let Some(group) = unread.next_if(|group| group[0] < until) {
                let ids: Vec<usize> = group.iter().map(|&line| document.ids[line]).collect();
                if !is_excused(group, grid.is_none()) && !unread_shown.contains(&ids) {
                    follows_unread = true;
                    if is_repainted && unread_shown.len() < 16 {
                        unread_shown.push(ids);
                    }
                }
            }
            let Some(grid) = grid else { break };
            let Some(boards) = rows.next().flatten() else {
                follows_unread = true;
                continue;
            };
            for board in boards {
                let place = page.scrolled + grid.rows[0] - lines.start;
                let earlier = showing.binary_search_by_key(&place, |shown| shown.place);
                if let Ok(index) = earlier
                    && let take = &mut takes[showing[index].frame]
                    && take.board == board
                {
                    take.moment = take.moment.max(page.moment);
                    continue;
                }
                match earlier {
                    Ok(index) => showing[index].frame = takes.len(),
                    Err(index) => showing.insert(index, Showing { place, frame: takes.len() }),
                }
                takes.push(Take {
                    board,
                    moment: page.moment,
                    is_new: earlier.is_err(),
                    by_position: grid.by_position,
                    follows_gap: std::mem::take(&mut follows_gap),
                    follows_unread: std::mem::take(&mut follows_unread),
                });
            }
        }
    }
    let mut reading = collect(takes);
    reading.unread_after = follows_unread;
    if let Some(board) = puzzle {
        reading.frames.insert(0, Frame { board, settled: true });
        reading.gap = reading.gap.map(|gap| gap + 1);
    }
    if follows_gap && !reading.frames.is_empty() {
        reading.gap = Some(reading.frames.len());
    }
    reading
}

/// The boards in a grid, unless a symbol makes no sense or the last number may be half printed.
fn boards(document: &Document, grid: &Grid, alphabet: Alphabet, size: usize) -> Option<Vec<Board>> {
    let last_line = *grid.rows.last()?;
    let (&last, rest) = grid.symbols[grid.symbols.len() - size..].split_last()?;
    let may_go_on = document.ends_abruptly
        && last_line + 1 == document.ids.len()
        && document.line(last_line).columns.last().is_some_and(char::is_ascii_digit)
        && matches!(last, Symbol::Number(tens) if tens > 0 && usize::from(tens) * 10 <= size);
    let is_only_choice =
        !rest.contains(&last) && rest.iter().all(|&s| alphabet.value(s) != Some(0));
    if may_go_on && !is_only_choice {
        return None;
    }
    let board = |symbols: &[Symbol]| {
        let cells = symbols.iter().map(|&symbol| alphabet.value(symbol)).collect::<Option<_>>()?;
        Some(Board { size, cells })
    };
    grid.symbols.chunks(size * size).map(board).collect()
}

fn collect(takes: Vec<Take>) -> Reading {
    let mut reading = Reading::default();
    let mut skip_until = 0;
    for (index, take) in takes.iter().enumerate() {
        if take.follows_gap {
            reading.gap = Some(reading.frames.len());
        }
        if take.follows_unread {
            reading.unread_before |= reading.frames.is_empty();
            reading.unread_between |= !reading.frames.is_empty();
        }
        if take.is_new && !take.follows_gap {
            skip_until = index + drawing_steps(&takes[index..]);
            reading.began_bare |= index == 0 && skip_until > 0 && is_bare(&take.board);
        }
        if index >= skip_until {
            let settled = take.moment > Moment::MidSweep;
            reading.frames.push(Frame { board: take.board.clone(), settled });
        }
    }
    reading
}

/// How many of the takes, the first of which is new on the screen, only show it being drawn.
fn drawing_steps(takes: &[Take]) -> usize {
    let same_place = 1 + takes[1..].iter().take_while(|take| !take.is_new).count();
    let sweep_end = |from: usize| (from..same_place).find(|&i| takes[i].moment > Moment::MidSweep);
    let first = &takes[0];
    if first.by_position && first.moment == Moment::MidSweep {
        return sweep_end(0).unwrap_or(0);
    }
    sweep_end(1)
        .filter(|&end| is_bare(&first.board) && holds_givens(&takes[end].board))
        .unwrap_or(0)
}

fn is_bare(board: &Board) -> bool {
    board.cells.iter().all(|&cell| cell == 0)
}

/// Whether a board that was painted on an empty grid in one sweep is a puzzle, and not the work of
/// a search, which leaves no holes behind it.
pub fn holds_givens(board: &Board) -> bool {
    let filled = board.cells.iter().filter(|&&cell| cell != 0).count();
    3 * filled >= board.cells.len() && board.cells[..filled].contains(&0)
}
