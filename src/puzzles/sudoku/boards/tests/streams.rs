//! Output that is very long, cut off, of the wrong size, or not text at all.

use super::dice::Dice;
use super::layout::Layout;
use super::{Board, Recorder, boards, read, recorder, search, session};

fn plain(board: &Board) -> String {
    let row = |row: &[u8]| row.iter().map(|value| format!("{value:3}")).collect::<String>() + "\n";
    board.cells.chunks(board.size).map(row).collect()
}

#[test]
fn a_long_run_keeps_its_beginning_and_its_end() {
    let solution = search::solution(&mut Dice::new(0), 25);
    let without = |cell: usize| {
        let mut board = solution.clone();
        board.cells[cell] = 0;
        board
    };
    let cycle: Vec<Board> = (1..8).map(without).collect();
    for parting in ["", "\n", "\x1b[2J\x1b[H"] {
        let frames: String = cycle.iter().map(|board| plain(board) + parting).collect();
        let output = plain(&without(0)) + parting + &frames.repeat(650) + &plain(&solution);
        let reading = read(25, output);
        let shown = boards(&reading);
        assert!(reading.gap.is_some() && !reading.has_doubt(), "{parting:?}");
        assert_eq!((&shown[0], shown.last()), (&without(0), Some(&solution)));
        assert!(shown[1..shown.len() - 1].iter().all(|board| cycle.contains(board)));
    }
}

#[test]
fn a_board_cut_off_by_the_end_of_the_output_is_not_misread() {
    let shown = [0, 1].map(|seed| search::solution(&mut Dice::new(seed), 16));
    let text = format!("{}\n{}", plain(&shown[0]), plain(&shown[1]));
    for end in text.len() / 2 + 50..text.len() {
        let reading = read(16, &text[..end]);
        let is_doubted = boards(&reading) == shown[..1] && reading.unread_after;
        assert!(is_doubted || boards(&reading) == shown, "{}", &text[..end]);
    }
}

#[test]
fn a_board_of_another_size_is_reported_as_such() {
    for (asked, printed) in [(4, 9), (9, 4), (16, 9), (9, 16), (25, 9)] {
        let board = search::solution(&mut Dice::new(1), printed);
        let reading = read(asked, plain(&board));
        assert_eq!((reading.frames, reading.other_size), (Vec::new(), Some(board)));
    }
}

#[test]
fn prompts_and_refusals_hold_no_board() {
    let text = "Size (4, 9, 16, 25): 5 is not a perfect square.\n".repeat(30);
    for size in [4, 9, 16] {
        assert!(read(size, &text).frames.is_empty());
    }
    let reading = read(9, text);
    assert!(!reading.has_doubt() && reading.other_size.is_none());
}

#[test]
fn the_final_text_is_the_last_screen_without_escapes() {
    let mut recorder = recorder(9);
    recorder.feed(b"old\x1b[2J\x1b[H\x1b[31mNo solution\x1b[0m  \r\n\x1b[2J");
    assert_eq!(recorder.final_text(), "No solution");
}

#[test]
fn damaged_and_random_output_causes_no_panic() {
    let pieces: Vec<&str> = "\x1b[~\x1b~\n~\r~\t~\x08~;~H~A~J~K~L~M~P~@~b~r~S~T~X~7~8~65535~0~1~ ~1.~-~|~[~]~界~１~\u{301}~\x0e~\x1b(0"
        .split('~')
        .collect();
    for seed in 0..super::seeds(300) {
        let dice = &mut Dice::new(seed);
        let size = dice.pick(&[4, 4, 9]);
        let (layout, shown) = (Layout::random(dice, size), search::boards(dice, size));
        let mut bytes = session::output(dice, &layout, &shown).into_bytes();
        bytes.truncate(dice.pick(&[0, 300, 3000]));
        for _ in 0..dice.pick(&[3, 30, 600]) {
            let at = dice.below(bytes.len() + 1);
            let random = [dice.below(256) as u8];
            let piece = if seed % 3 == 0 { &random } else { dice.pick(&pieces).as_bytes() };
            bytes.splice(at..at, piece.iter().copied());
        }
        let (rows, columns) = dice.pick(&[(0, 0), (5, 7), (24, 80)]);
        let mut recorder =
            Recorder::new(dice.pick(&[size, size, 0, 2, 3, 16, 64, 999]), rows, columns);
        for chunk in bytes.chunks(200) {
            recorder.feed(chunk);
            recorder.pause();
        }
        recorder.reading();
        recorder.final_text();
    }
}

#[test]
fn the_corners_of_an_empty_grid_are_not_a_board_one_size_larger() {
    for rule in ["+----", "*===", "#---"] {
        let (rule, row) = (rule.repeat(9) + &rule[..1] + "\n", "|    ".repeat(9) + "|\n");
        let reading = read(10, (rule.clone() + &row).repeat(9) + &rule);
        assert_eq!(boards(&reading), [], "{rule}");
    }
}

#[test]
fn rows_may_end_in_labels_of_unlike_widths_where_empty_cells_are_spaces() {
    let solution = search::solution(&mut Dice::new(0), 16);
    let mut puzzle = solution.clone();
    puzzle.cells.iter_mut().step_by(7).for_each(|cell| *cell = 0);
    let draw = |board: &Board| -> String {
        let cell = |&value: &u8| if value == 0 { "|   ".into() } else { format!("|{value:2} ") };
        let rows = board.cells.chunks(16).zip(1..);
        rows.map(|(row, label)| {
            format!("{label:3} {}| {label}\n", String::from_iter(row.iter().map(cell)))
        })
        .collect()
    };
    let reading = read(16, format!("{}\nSolved\n{}", draw(&puzzle), draw(&solution)));
    assert_eq!(boards(&reading), [puzzle, solution]);
}
