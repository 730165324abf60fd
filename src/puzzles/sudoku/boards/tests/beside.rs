//! Boards side by side, and boards beside a panel of text.

use super::dice::Dice;
use super::generated::{Case, check};
use super::layout::Layout;
use super::session::{self, visible};
use super::{Board, boards, read, search, seeds};

/// What stands between two boards on most lines, and on the middle one.
const GUTTERS: &[[&str; 2]] = &[
    ["    ", "    "],
    ["      ", "      "],
    ["          ", "          "],
    ["   |   ", "   |   "],
    ["   ||   ", "   ||   "],
    ["   ║   ", "   ║   "],
    ["   =>   ", "   =>   "],
    ["        ", "   =>   "],
    ["         ", "   -->   "],
    ["       ", "   →   "],
    ["             ", "   becomes   "],
];
/// `#` stands for the step, `@` for a value, and `%` for the values that the row lacks.
const PANELS: &[&[&str]] = &[
    &["Step: #", "Depth: @", "Backtracks: #", "Cell: (@, @)"],
    &["", "Legend", ". = empty", "[@] = just placed", "* = given"],
    &["+-----------+", "| tries   @ |", "| undone  @ |", "+-----------+"],
    &["missing: %"; 60],
    &["[%]"; 60],
    &["@ left"; 60],
    &["", "<-- row @"],
];

fn side_by_side(panes: &[Vec<String>], [gutter, middle]: [&str; 2]) -> Vec<String> {
    let width = |line: &String| visible(line).chars().count();
    let height = panes[0].len();
    let line = |row: usize| {
        let part = |(index, pane): (usize, &Vec<String>)| {
            let text = pane.get(row).cloned().unwrap_or_default();
            let text = if text.contains('\t') { visible(&text) } else { text };
            let widest = if index + 1 < panes.len() { pane.iter().map(width).max() } else { None };
            let padding = widest.map_or(0, |widest| widest - width(&text));
            text + &" ".repeat(padding)
        };
        let parts: Vec<String> = panes.iter().enumerate().map(part).collect();
        parts.join(if row == height / 2 { middle } else { gutter })
    };
    (0..height).map(line).collect()
}

fn start(dice: &mut Dice) -> (usize, Layout, Vec<Board>) {
    let size = dice.pick(&[4, 4, 4, 4, 4, 4, 6, 6, 9, 9, 9, 9, 9, 9, 12, 16, 16, 25]);
    let mut boards = search::boards(dice, size);
    // The middle of a long search adds only time.
    if boards.len() > 8 {
        boards.drain(7..boards.len() - 1);
        boards.dedup();
    }
    // A solution that has lost a cell, beside a puzzle with none empty, looks like the puzzle.
    if !boards[0].cells.contains(&0) {
        boards.truncate(1);
    }
    // An empty board with spaces for cells and no walls is not there at all.
    let shows = |layout: &Layout| {
        let lines = layout.without_colour().lines(&boards[0]);
        layout.has_rows() && lines.iter().filter(|line| !line.trim().is_empty()).count() >= size
    };
    let layout = std::iter::repeat_with(|| Layout::random(dice, size)).find(shows);
    (size, layout.unwrap(), boards)
}

fn case(dice: &mut Dice, boards: Vec<Board>, frames: &[Vec<String>], is_rigid: bool) -> Case {
    let fits = frames.iter().flatten().all(|line| visible(line).chars().count() < 300);
    let output = session::around(dice, &boards[0], frames, is_rigid && fits);
    Case { size: boards[0].size, boards, output }
}

pub fn boards_side_by_side(seed: u64) -> Case {
    let dice = &mut Dice::new(seed);
    let (_, layout, boards) = start(dice);
    let (gutter, is_mirrored, kind) = (dice.pick(GUTTERS), dice.one_in(3), dice.below(8));
    let heading = dice.seldom(2, &["Puzzle          Current", "BEFORE | AFTER"]);
    let frame = |step: usize| {
        let mut shown = match kind {
            0..=2 if step + 1 < boards.len() => vec![step],
            3 => vec![step.saturating_sub(1), step],
            4 => vec![0, step.saturating_sub(1), step],
            _ => vec![0, step],
        };
        if is_mirrored {
            shown.reverse();
        }
        let panes: Vec<_> = shown.iter().map(|&step| layout.lines(&boards[step])).collect();
        let heading = Some(heading.to_owned()).filter(|heading| !heading.is_empty());
        heading.into_iter().chain(side_by_side(&panes, gutter)).collect()
    };
    let frames: Vec<Vec<String>> = (0..boards.len()).map(frame).collect();
    case(dice, boards, &frames, layout.is_rigid())
}

pub fn boards_beside_a_panel(seed: u64) -> Case {
    let dice = &mut Dice::new(seed);
    let (size, layout, boards) = start(dice);
    let (panel, gutter) = (dice.pick(PANELS), dice.pick(&GUTTERS[..6]));
    let frame = |(step, board): (usize, &Board)| {
        let text = |(line, template): (usize, &&str)| {
            let row = &board.cells[line % size * size..][..size];
            let lacking = (1..=size as u8).filter(|value| !row.contains(value));
            let lacking: Vec<String> = lacking.map(|value| value.to_string()).collect();
            let value = (1 + (step + line * line) % size.min(9)).to_string();
            template
                .replace('#', &step.to_string())
                .replace('@', &value)
                .replace('%', &lacking.join(" "))
        };
        side_by_side(&[layout.lines(board), panel.iter().enumerate().map(text).collect()], gutter)
    };
    let frames: Vec<Vec<String>> = boards.iter().enumerate().map(frame).collect();
    case(dice, boards, &frames, layout.is_rigid())
}

#[test]
fn boards_side_by_side_are_read_as_one_search() {
    check(seeds(250), 15, boards_side_by_side);
}

#[test]
fn a_panel_beside_the_rows_is_left_out() {
    check(seeds(120), 10, boards_beside_a_panel);
}

/// Reads frames of 4x4 boards. A digit is the search after that many of its four steps, `k` is
/// another solution, and `t` a table of counts.
fn steps_read(frames: &str) -> String {
    let solution = search::solution(&mut Dice::new(1), 4);
    let board = |name: char| {
        let mut board = solution.clone();
        match name.to_digit(10) {
            Some(steps) => [1, 6, 8, 15][steps as usize..].iter().for_each(|&c| board.cells[c] = 0),
            None if name == 'k' => board.cells.rotate_left(8),
            None => board.cells = (0..16).map(|cell| 1 + cell / 8).collect(),
        }
        board
    };
    let lines = |name: char| {
        let row = |row: &[u8]| row.iter().map(|value| format!("{value} ")).collect();
        board(name).cells.chunks(4).map(row).collect()
    };
    let frame = |names: &str| {
        let panes: Vec<Vec<String>> = names.chars().map(lines).collect();
        side_by_side(&panes, ["      ", "  =>  "]).join("\n") + "\n\n"
    };
    let reading = read(4, frames.split(' ').map(frame).collect::<String>());
    let name = |shown: &Board| "01234kt".chars().find(|&name| board(name) == *shown).unwrap_or('!');
    boards(&reading).iter().map(name).chain(reading.has_doubt().then_some('?')).collect()
}

#[test]
fn only_the_board_that_moves_is_the_search() {
    for (frames, steps) in [
        ("04", "04"),
        ("40", "04"),
        ("10 20 30 40", "01234"),
        // The puzzle is first seen at the end.
        ("1 2 3 04", "01234"),
        // A search that undoes its work ends with the puzzle.
        ("00 01 04 00", "0140"),
        ("0 1 4 00", "0140"),
        // An answer key does not finish a search, and a table is no part of one.
        ("0k 1k 2k", "012"),
        ("00k 01k 04k", "014"),
        ("0t 1t 4t", "014"),
        ("0 3 0k4", "034"),
        ("04k", "?"),
        ("0123 4", "01234"),
        ("012 34", "01234"),
    ] {
        assert_eq!(steps_read(frames), steps, "{frames}");
    }
}
