//! Styles that must be read, written out or built by a print loop of their own.

use super::dice::Dice;
use super::{Board, boards, read, search};

const PUZZLE: [u8; 16] = [1, 0, 3, 4, 3, 4, 0, 2, 2, 1, 4, 0, 0, 3, 2, 1];

#[test]
fn a_lone_small_board_is_read_in_each_common_style() {
    for text in [
        "1 0 3 4\n3 4 0 2\n2 1 4 0\n0 3 2 1\n",
        "1 0 | 3 4\n3 4 | 0 2\n----+----\n2 1 | 4 0\n0 3 | 2 1\n",
        "+------+------+\n| 1    | 3  4 |\n| 3  4 |    2 |\n+------+------+\n| 2  1 | 4    |\n|    3 | 2  1 |\n+------+------+\n",
        "1 .  3 4\n3 4  . 2\n\n2 1  4 .\n. 3  2 1\n",
        "01 00 03 04 \n03 04 00 02 \n02 01 04 00 \n00 03 02 01 \n",
        "01 .. | 03 04\n03 04 | .. 02\n02 01 | 04 ..\n.. 03 | 02 01\n",
        "1|0|3|4\n3|4|0|2\n2|1|4|0\n0|3|2|1\n",
        "1.|34\n34|.2\n21|4.\n.3|21\n",
        "1  _ | 3  4\n3  4 | _  2\n2  1 | 4  _\n_  3 | 2  1\n",
        "[1]  [0]  [3]  [4]\n[3]  [4]  [0]  [2]\n[2]  [1]  [4]  [0]\n[0]  [3]  [2]  [1]\n",
        "│ 1 · │ 3 4 │\n│ 3 4 │ · 2 │\n│ 2 1 │ 4 · │\n│ · 3 │ 2 1 │\n",
        "1 - 3 4\n3 4 - 2\n- - - -\n2 1 4 -\n- 3 2 1\n",
        "1 x 3 4\n3 4 x 2\n2 1 4 x\nx 3 2 1\n",
        "1 * 3 4\n3 4 * 2\n2 1 4 *\n* 3 2 1",
        "1   3 4\n3 4   2\n2 1 4  \n  3 2 1\n",
        "  1 2 3 4\n1 1 0 3 4\n2 3 4 0 2\n3 2 1 4 0\n4 0 3 2 1\n",
        "1 2 3 4\n-------\n1 0 3 4\n3 4 0 2\n2 1 4 0\n0 3 2 1\n",
        "Size: Empty cells: [1, 0, 3, 4]\n[3, 4, 0, 2]\n[2, 1, 4, 0]\n[0, 3, 2, 1]\nTook 3 ms\n",
    ] {
        let reading = read(4, text);
        assert_eq!(boards(&reading), [Board { size: 4, cells: PUZZLE.into() }], "{text}");
        assert!(!reading.has_doubt(), "{text}");
    }
}

/// A board as a print loop sees it.
struct View<'a> {
    board: &'a Board,
    puzzle: &'a Board,
    /// The cell that was just filled.
    current: Option<usize>,
}

impl View<'_> {
    /// `cell` gets an index and a text, and `row` gets an index and the cells joined by `gap`.
    fn print(
        &self,
        blank: &str,
        cell: impl Fn(usize, &str) -> String,
        gap: &str,
        row: impl Fn(usize, &str) -> String,
    ) -> String {
        let text = |index: usize| match self.board.cells[index] {
            0 => cell(index, blank),
            value => cell(index, &value.to_string()),
        };
        let cells: Vec<String> = (0..self.board.cells.len()).map(text).collect();
        let rows = cells.chunks(self.board.size).enumerate();
        rows.map(|(index, cells)| row(index, &cells.join(gap))).collect()
    }

    /// `#` stands for a cell in `cell`. In `row` it stands for the cells, and `@` for the index.
    fn fill(&self, blank: &str, cell: &str, gap: &str, row: &str) -> String {
        let row =
            |index: usize, cells: &str| row.replace('@', &format!("{index:2}")).replace('#', cells);
        self.print(blank, |_, text| cell.replace('#', text), gap, row)
    }

    fn padded(&self, blank: &str, gap: &str, row: &str) -> String {
        let row =
            |index: usize, cells: &str| row.replace('@', &format!("{index:2}")).replace('#', cells);
        self.print(blank, |_, text| format!("{text:>2}"), gap, row)
    }

    fn marked(
        &self,
        blank: &str,
        is_marked: impl Fn(usize) -> bool,
        marked: &str,
        plain: &str,
    ) -> String {
        let cell = |index, text: &str| {
            if is_marked(index) { marked } else { plain }.replace('#', &format!("{text:>2}"))
        };
        self.print(blank, cell, "", |_, cells| format!("{cells}\n"))
    }

    fn pointing(&self, blank: &str, marked: &str, plain: &str) -> String {
        self.marked(blank, |index| Some(index) == self.current, marked, plain)
    }

    fn header(&self, gap: &str) -> String {
        (0..self.board.size).map(|column| format!("{gap}{column:2}")).collect()
    }
}

type Style = fn(&View) -> String;

const READ: &[Style] = &[
    |view| view.pointing(".", "[#]", " # "),
    |view| view.pointing("0", "(#) ", "# "),
    |view| view.pointing("0", "#* ", "#  "),
    |view| view.pointing(".", ">#<", " # "),
    |view| view.pointing("0", "#! ", "#  "),
    |view| view.pointing("_", "#? ", "#  "),
    |view| view.pointing(" ", "|[#]", "| # "),
    |view| view.pointing(" ", "|\x1b[7m#\x1b[m", "|#"),
    |view| view.marked(".", |index| view.puzzle.cells[index] != 0, "[#]", " # "),
    |view| view.marked(" ", |index| view.puzzle.cells[index] == 0, "[#]", " # "),
    |view| view.marked("0", |index| view.puzzle.cells[index] == 0, "#' ", "#  "),
    |view| view.fill("0", "#", ", ", "(#)\n"),
    |view| format!("{{\n{}}}\n", view.fill("0", "#", ", ", "  {#},\n")),
    |view| format!("[\n{}]\n", view.fill("null", "#", ", ", "  [ # ],\n")),
    |view| view.fill("", "#", "\t", "#\t\n"),
    |view| view.fill(" ", "#", "\t", "#\t\n"),
    |view| view.fill(" ", "#", " | ", "| # |\n"),
    |view| view.fill(" ", "[#]", "", "#\n"),
    |view| view.fill(" ", "'#'", ", ", "[#]\n"),
    |view| view.fill("", "'#'", ", ", "[#]\n"),
    |view| view.fill("_", "\"#\"", ", ", "[#]\n"),
    |view| view.fill("0", "#.0", " ", "#\n"),
    |view| view.fill("0", "#", ";", "#;\n"),
    |view| view.fill("0", "#", "-", "#\n"),
    |view| view.fill("0", "#", " - ", "#\n"),
    |view| view.fill("0", "#", " / ", "#\n\n"),
    |view| view.fill("0", "_#_", "|", "|#|\n"),
    |view| view.fill("_", "_#_", "|", "|#|\n"),
    |view| view.fill("0", "np.int64(#)", ", ", "[#]\n"),
    |view| view.fill("0", "Some(#)", ", ", "[#]\n").replace("Some(0)", "None"),
    |view| format!("[\n{}]\n", view.fill("0", "        #,\n", "", "    [\n#    ],\n")),
    |view| view.fill("0", "#", " ", "# ") + "\n",
    |view| view.fill("[]", "#", " ", "#\n"),
    |view| view.fill("[ ]", "#", " ", "#\n"),
    |view| view.fill("( )", "#", " ", "#\n"),
    |view| view.padded("o", " ", "#\n"),
    |view| view.padded("O", " ", "#\n"),
    |view| view.padded("E", " ", "#\n"),
    |view| view.padded("XX", " ", "#\n"),
    |view| view.padded("??", " ", "#\n"),
    |view| view.padded("00", " ", "#\n"),
    |view| view.padded("+", " ", "#\n"),
    |view| view.fill("⬜", "#", " ", "#\n"),
    |view| view.padded(".", " I ", "I # I\n"),
    |view| view.padded(".", " * ", "* # *\n"),
    |view| view.padded(" ", " * ", "* # *\n"),
    |view| view.padded("0", " ", "# | @\n"),
    |view| view.padded("0", " ", "@) #\n"),
    |view| view.padded("0", " ", "[@] #\n"),
    |view| view.padded("0", " ", "row @ -> #\n"),
    |view| view.padded("0", " ", "#\n\r"),
    |view| format!("  {}\n{}", view.header(" "), view.padded("0", " ", "@ #\n")),
    |view| {
        format!(
            "│ (index) {} │\n{}",
            view.header(" │ "),
            view.padded("0", " │ ", "│ @      │ # │\n")
        )
    },
    |view| {
        format!(
            "|   {} |\n|---:|---:|\n{}",
            view.header(" | "),
            view.padded("0", " | ", "| @ | # |\n")
        )
    },
    |view| format!("{}\n{}", view.header(" ").replace("  ", " C"), view.padded(".", " ", " #\n")),
    |view| view.padded(".", " ", "#\n").replacen('\n', "     Steps: 12\n", 1),
    |view| view.padded("0", " ", "#\n") + "Trying 1\nTrying 2\nTrying 3\n",
    |view| view.padded("0", " ", "#\n") + "try 1 2 3\ntry 1 2 4\ntry 1 3 1\ntry 1 3 2\n",
    |view| view.padded("0", " ", "#\n") + "Depth 3, row 2, column 1, value 4\n".repeat(4).as_str(),
    |view| view.padded("0", " ", "#\n") + "[#####     ] 50%\r",
    |view| view.padded("0", " ", "#\n") + "+----------+\n| Steps: 5 |\n+----------+\n",
];

/// Styles that may go to review.
const HARD: &[Style] = &[
    |view| view.fill("", "#", ",", "#\n"),
    |view| view.fill("", "#", " ", "#\n"),
    |view| view.fill("   ", "#", " ", "#\n"),
    |view| view.fill("0", "#", "", "#\n"),
    |view| view.fill("{1,2}", "#", " ", "#\n"),
    |view| view.fill("N/A", "#", " ", "#\n"),
    |view| view.fill("0", "#\u{fe0f}\u{20e3}", " ", "#\n"),
    |view| view.padded("0", " ", "#   <- row @\n"),
    |view| view.padded("0", " ", "INFO 12:00:01 #\n"),
    |view| view.padded("0", " ", "# = 45\n"),
    |view| view.pointing(" ", "[#] ", "# "),
    |view| view.pointing("0", "-# ", "# "),
];

/// A puzzle, two placements and the solution, and all of them as printed.
fn run(style: Style, size: usize, seed: u64) -> (Vec<Board>, String) {
    let dice = &mut Dice::new(seed);
    let solution = search::solution(dice, size);
    let mut holes = dice.shuffled(size * size)[..size * size / 3].to_vec();
    holes.sort_unstable();
    let with_holes = |holes: &[usize]| {
        let mut board = solution.clone();
        holes.iter().for_each(|&hole| board.cells[hole] = 0);
        board
    };
    let shown = [0, 1, 2, holes.len()].map(|filled| with_holes(&holes[filled..]));
    let mut text = String::from("Size: Empty cells: \n");
    for (board, current) in shown.iter().zip([None, Some(holes[0]), Some(holes[1]), None]) {
        text += &(style(&View { board, puzzle: &shown[0], current }) + "\n");
    }
    (shown.into(), text)
}

#[test]
fn invented_styles_are_read() {
    for (index, &style) in READ.iter().enumerate() {
        for (size, seed) in [(4, 0), (4, 1), (9, 0), (9, 1), (16, 0)] {
            let (shown, text) = run(style, size, seed);
            let reading = read(size, &text);
            assert!(boards(&reading) == shown && !reading.has_doubt(), "style {index}:\n{text}");
        }
    }
}

#[test]
fn hard_styles_are_never_misread() {
    for (index, &style) in HARD.iter().enumerate() {
        for (size, seed) in [4, 9, 16].into_iter().flat_map(|size| (0..4).map(move |s| (size, s))) {
            let (shown, text) = run(style, size, seed);
            let reading = read(size, &text);
            let is_doubted = reading.has_doubt()
                && reading.other_size.is_none()
                && boards(&reading).iter().all(|board| shown.contains(board));
            assert!(is_doubted || boards(&reading) == shown, "style {index}:\n{text}");
        }
    }
}
