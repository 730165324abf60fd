//! Finds the grids in a document.
//!
//! Each guess at the layout reads what it can of the whole document. The guess that explains the
//! most rows then has the first claim on them, so that no frame is judged by its own looks alone.

mod by_position;
mod columns;
mod document;
mod line;
mod notations;
mod one_line;
mod panes;
mod placer;
mod row;
mod spans;
mod spelling;
mod stack;
mod suspects;
mod tiling;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::hash::BuildHasher;

pub use document::Document;
use line::{Line, is_wall};
pub use panes::likely_panes;
pub use row::Symbol;
use row::{Notation, Row, Split};

use notations::notations;

/// How many of the commonest patterns of walls are tried for each notation.
const WALLS_TRIED: usize = 4;

/// One board, or several side by side.
#[derive(Clone)]
pub struct Grid {
    /// The lines that hold its rows.
    pub rows: Vec<usize>,
    /// Board by board, then row by row.
    pub symbols: Vec<Symbol>,
    /// It has empty cells that show as spaces, as do cells that have yet to be painted.
    pub by_position: bool,
}

/// What a document holds, in order.
pub struct Survey {
    pub grids: Vec<Grid>,
    /// The lines of each grid that could not be read.
    pub unread: Vec<Vec<usize>>,
}

/// What one guess at the layout reads.
struct Guess {
    grids: Vec<Grid>,
    cut_off: Option<usize>,
    /// Fields in a row. Of two guesses that read as much, the one that ignores less is better.
    width: usize,
}

pub fn survey(document: &Document, size: usize) -> Survey {
    let suspect = suspects::rows(document, size);
    let groups = |is_row: &dyn Fn(usize) -> bool| -> Vec<Vec<usize>> {
        let pages = document.pages.iter();
        pages.flat_map(|page| suspects::groups(document, page.text.clone(), size, is_row)).collect()
    };
    let candidates = groups(&|line| suspect[document.ids[line]]);
    let last = candidates.iter().rev().find_map(|group| last_board(document, group, size));
    let rules = last.map(|rows| rules_within(document, rows, size)).unwrap_or_default();

    let mut guesses: Vec<Guess> = Vec::new();
    let mut tried = HashSet::new();
    for notation in notations(document, size) {
        let rows = rows_in(document, notation, &rules, size);
        // Notations that make the same rows of this document need only one turn.
        if uses_blanks(&rows, notation) && tried.insert(tried.hasher().hash_one(&rows)) {
            guesses.extend(guess(document, &rows, size));
        }
    }
    let (grids, taken) = claim(document, &mut guesses);
    let last_read = grids.last().map(|grid| grid.rows.clone());
    let mut models: Vec<&[usize]> = last_read.as_deref().into_iter().chain(last).collect();
    models.dedup();
    // A rule may look just like a row of empty cells, and then only its position tells.
    let mut signs = rules.iter().flat_map(|&id| &document.distinct[id].columns);
    let rule_sign = signs.find(|&&c| c != ' ' && !is_wall(c));
    for model in models.into_iter().filter(|model| model.len() == size) {
        for &blank in std::iter::once(&' ').chain(rule_sign) {
            let grids = by_position::grids(document, model, blank, &taken);
            guesses.push(Guess { grids, cut_off: None, width: 0 });
        }
    }

    let (grids, taken) = claim(document, &mut guesses);
    let grids: Vec<Grid> = grids.into_iter().cloned().collect();
    let mut unread = groups(&|line| suspect[document.ids[line]] && !taken[line]);
    unread.retain(|group| {
        suspects::is_grid(document, group, size)
            || suspects::is_in_empty_table(document, group, &taken, size)
    });
    let best = guesses.first().filter(|guess| !guess.grids.is_empty());
    let cut_off = best.and_then(|guess| guess.cut_off).filter(|&line| !taken[line]);
    unread.extend(cut_off.map(|line| vec![line]));
    unread.sort();
    Survey { grids, unread }
}

/// The sizes worth trying when there is no board of the size asked for.
pub fn likely_sizes(document: &Document) -> Vec<usize> {
    let width = |line: &Line| match plain_row(line, 9).fields.len() {
        _ if line.has_words => 0,
        width => width,
    };
    let widths: Vec<usize> = document.distinct.iter().map(width).collect();
    let common = commonest(document.ids.iter().map(|&id| widths[id]).filter(|&width| width > 2), 2);
    let mut sizes: Vec<usize> = common.into_iter().flat_map(|width| [width - 1, width]).collect();
    // Empty cells and packing hide a row's width, but these are the sizes that people build in.
    let usual: Vec<usize> = [9, 4, 16].into_iter().filter(|size| !sizes.contains(size)).collect();
    sizes.extend(usual);
    sizes.retain(|&size| size > 2);
    sizes
}

/// The numbers and letters of a line, as they stand.
fn plain_row(line: &Line, size: usize) -> Row {
    Row::read(line, Notation { split: Split::Spaced, blanks: [None; 2] }, size)
}

/// Up to `count` items, the commonest first.
fn commonest<Item: Ord>(items: impl Iterator<Item = Item>, count: usize) -> Vec<Item> {
    let mut tally = BTreeMap::new();
    items.for_each(|item| *tally.entry(item).or_insert(0_usize) += 1);
    let mut ranked: Vec<(Item, usize)> = tally.into_iter().collect();
    ranked.sort_by_key(|&(_, times)| Reverse(times));
    ranked.into_iter().take(count).map(|(item, _)| item).collect()
}

/// The last rows of a group, if they are spaced as the rows of one board are.
fn last_board<'a>(document: &Document, group: &'a [usize], size: usize) -> Option<&'a [usize]> {
    let ends_in_footer = plain_row(document.line(*group.last()?), size).could_be_header(size);
    let footers = if ends_in_footer { [1, 0] } else { [0, 1] };
    footers.into_iter().find_map(|footer| {
        let rows = &group[group.len().checked_sub(size + footer)?..][..size];
        let gaps = rows.windows(2).map(|pair| pair[1] - pair[0]);
        let walls = |line: usize| document.line(line).walls;
        let alike = rows.iter().all(|&line| walls(line) == walls(rows[0]));
        (alike && tiling::is_regular(gaps.clone()) && gaps.clone().eq(gaps.rev())).then_some(rows)
    })
}

/// The distinct lines between the rows of a well-filled board, which cannot be rows of empty cells.
fn rules_within(document: &Document, rows: &[usize], size: usize) -> Vec<usize> {
    let is_full = rows.iter().all(|&line| {
        document.line(line).columns.iter().filter(|c| c.is_ascii_alphanumeric()).count() > size / 2
    });
    let between = rows.windows(2).flat_map(|pair| pair[0] + 1..pair[1]);
    between.map(|line| document.ids[line]).filter(|_| is_full).collect()
}

/// Each distinct line as a row, if it is long enough for one.
fn rows_in(
    document: &Document,
    notation: Notation,
    rules: &[usize],
    size: usize,
) -> Vec<Option<Row>> {
    let read = |(id, line): (usize, &Line)| {
        let is_candidate = line.columns.len() >= size && !rules.contains(&id);
        let row = is_candidate.then(|| Row::read(line, notation, size));
        row.filter(|row| row.fields.len() >= size)
    };
    document.distinct.iter().enumerate().map(read).collect()
}

fn uses_blanks(rows: &[Option<Row>], notation: Notation) -> bool {
    let fields = || rows.iter().flatten().flat_map(|row| &row.fields);
    notation.blanks.iter().flatten().all(|&sign| fields().any(|field| field.sign == sign))
}

/// What the rows of one notation make, for each common pattern of walls.
fn guess(document: &Document, rows: &[Option<Row>], size: usize) -> Vec<Guess> {
    let grids = one_line::grids(document, rows, size);
    let mut guesses = vec![Guess { grids, cut_off: None, width: size }];
    let narrow = || rows.iter().flatten().filter(|row| row.fields.len() <= 4 * size + 8);
    // Signs alone are a banner or a rule if any row with values says what rows look like.
    let needs_values =
        size < 4 || narrow().any(|row| row.has_values() && !row.words_before && !row.words_after);
    let patterns = narrow().filter(|row| row.has_values() || !needs_values).map(Row::walls);
    for walls in commonest(patterns, WALLS_TRIED) {
        let stacks = stack::stacks(document, rows, &walls);
        let tiling = tiling::tile(document, &stacks, size);
        let grids = columns::grids(&tiling.windows, size);
        guesses.push(Guess { grids, cut_off: tiling.cut_off, width: walls.len() + 1 });
    }
    guesses.retain(|guess| !guess.grids.is_empty());
    guesses
}

/// Sorts the guesses, best first, and gives each line to the first that reads it. Returns the grids
/// in order, and whether each line lies in one.
fn claim<'a>(document: &Document, guesses: &'a mut [Guess]) -> (Vec<&'a Grid>, Vec<bool>) {
    guesses.sort_by_cached_key(|guess| {
        let rows = guess.grids.iter().flat_map(|grid| &grid.rows);
        Reverse((rows.filter(|&&line| !document.line(line).is_bare).count(), guess.width))
    });
    let mut taken = vec![false; document.ids.len()];
    let mut grids = Vec::new();
    for grid in guesses.iter().flat_map(|guess| &guess.grids) {
        let lines = &mut taken[grid.rows[0]..=grid.rows[grid.rows.len() - 1]];
        if !lines.contains(&true) {
            lines.fill(true);
            grids.push(grid);
        }
    }
    grids.sort_by_key(|grid| grid.rows[0]);
    (grids, taken)
}
