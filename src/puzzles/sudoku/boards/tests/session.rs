//! All that a program prints around and between its boards.

use super::Board;
use super::dice::Dice;
use super::layout::Layout;

const BANNERS: &[&str] = &[
    "Welcome to Sudoku!\n",
    "*********************\n*   SUDOKU SOLVER   *\n*********************\n",
    "=== Sudoku 1.0 by A. Student, CS 101, 2024-03-15 ===\n\n",
    "Valid sizes: 4, 9, 16, 25\n",
    "1. Play\n2. Solve\n3. Help\n4. Quit\n",
    "-------------------------\n",
];
const PROMPTS: &[[&str; 2]] = &[
    ["Enter board size: ", "Enter number of empty cells: "],
    ["Size (4, 9, 16, 25): ", "Blanks (0-81): "],
    ["Size?\n", "How many spaces?\n"],
    ["Größe des Bretts: ", "Leere Felder: "],
    ["请输入大小：", "请输入空格数："],
    ["Введите размер: ", "Пустых клеток: "],
    ["n = ", "k = "],
    ["> ", "> "],
    ["", ""],
];
/// `#` stands for the step, and `@` for any number that fits in a cell.
const CAPTIONS: &[&str] = &[
    "Solved:\n",
    "\nCurrent board:\n",
    "Step #\n",
    "Trying @ at (@, @)\n",
    "--- Step # ---\n",
    "Depth: # Row: @ Col: @ Value: @\n",
    "board[@][@] = @\n",
    "(@, @) -> @\n",
    "#\n",
    "Candidates: [@, @, @]\n",
];
const PARTINGS: &[&str] = &[
    "",
    "\n",
    "\n",
    "\n",
    "\n\n\n",
    "====================\n",
    "\n-----------\n\n",
    "Nodes visited: #\n",
    "@ @\n",
    "\nElapsed: 0.00# s\n",
    "sh: 1: cls: not found\n",
];
const CLOSINGS: &[&str] = &[
    "Solved in 0.0132 seconds with 1532 steps and 27 backtracks.\n",
    "Time: 00:00:03\nSteps: 41\nBacktracks: 7\n",
    "Press Enter to continue . . . ",
    "1234\n",
    "0.000412\n",
    "Play again? (1 = yes, 0 = no): ",
    "@ @ @\n",
    "(@, @) (@, @) (@, @)\n",
    "Traceback (most recent call last):\n  File \"s.py\", line 88, in <module>\n    input()\n    ~~~~~^^\nEOFError: EOF when reading a line\n",
];
const CLEARS: &[&str] = &[
    "\x1b[2J\x1b[H",
    "\x1b[H\x1b[2J\x1b[3J",
    "\x1bc",
    "\x1b[2J\x1b[1;1H",
    "\x1b[H\x1b[J",
    "\x1b[2J",
];

#[derive(Clone, Copy, PartialEq)]
enum Redraw {
    Below,
    Clear(&'static str),
    Home,
    Up,
    Restore,
    Cells,
}

pub fn output(dice: &mut Dice, layout: &Layout, boards: &[Board]) -> String {
    let frames: Vec<_> = boards.iter().map(|board| layout.lines(board)).collect();
    around(dice, &boards[0], &frames, layout.is_rigid())
}

/// A run that shows these frames. `is_rigid` allows one to be painted over another.
pub fn around(dice: &mut Dice, puzzle: &Board, frames: &[Vec<String>], is_rigid: bool) -> String {
    let size = puzzle.size;
    let redraw = match dice.below(10) {
        0 | 1 => Redraw::Clear(dice.pick(CLEARS)),
        2 | 3 if is_rigid => dice.pick(&[Redraw::Home, Redraw::Up, Redraw::Restore, Redraw::Cells]),
        _ => Redraw::Below,
    };
    let is_in_place = !matches!(redraw, Redraw::Below | Redraw::Clear(_));
    let on_terminal = dice.one_in(2);
    let mut text = dice.seldom(3, BANNERS).to_owned();
    let empty = puzzle.cells.iter().filter(|&&cell| cell == 0).count();
    for (prompt, answer) in dice.pick(PROMPTS).into_iter().zip([size, empty]) {
        text += prompt;
        if on_terminal {
            text += &format!("{answer}\n");
        }
    }
    text += match redraw {
        Redraw::Home | Redraw::Cells => "\x1b[2J\x1b[H",
        Redraw::Up => "\n",
        Redraw::Restore => "\n\x1b[s",
        _ => "",
    };
    let (caption, parting) = (dice.seldom(2, CAPTIONS), dice.pick(PARTINGS));
    let titles =
        dice.seldom(2, &[["Puzzle:\n", "Solution:\n"], ["\nSolved board\n\n", "\nDone!\n"]]);
    let mut height = 0;
    for (step, lines) in frames.iter().enumerate() {
        let title = match step {
            _ if is_in_place => "",
            0 => titles[0],
            _ if step + 1 == frames.len() => titles[1],
            _ => "",
        };
        let mut frame = fill_in(dice, if title.is_empty() { caption } else { title }, step, size);
        let top = frame.matches('\n').count();
        frame += &(lines.join("\n") + "\n");
        frame += &fill_in(dice, parting, step, size);
        if is_in_place {
            frame = frame.replace('\n', "\x1b[K\n");
        }
        text += &match redraw {
            Redraw::Clear(clear) => format!("{clear}{frame}"),
            _ if step == 0 => frame.clone(),
            Redraw::Below => frame.clone(),
            Redraw::Home => format!("\x1b[H{frame}"),
            Redraw::Up => format!("\x1b[{height}A{frame}"),
            Redraw::Restore => format!("\x1b[u{frame}"),
            Redraw::Cells => {
                changes(&frames[step - 1], lines, top) + &format!("\x1b[{};1H", height + 1)
            }
        };
        height = frame.matches('\n').count();
    }
    let closing = dice.seldom(2, CLOSINGS);
    text += &fill_in(dice, closing, 0, size);
    if on_terminal { text.replace('\n', "\r\n") } else { text }
}

fn fill_in(dice: &mut Dice, template: &str, step: usize, size: usize) -> String {
    let part = |c: char| match c {
        '#' => step.to_string(),
        '@' => (1 + dice.below(size)).to_string(),
        _ => c.to_string(),
    };
    template.chars().map(part).collect()
}

/// Cursor moves and text that turn one board into the next, `top` lines down the screen.
fn changes(old: &[String], new: &[String], top: usize) -> String {
    let mut text = String::new();
    for (row, (old, new)) in old.iter().zip(new).enumerate() {
        let [old, new] = [old, new].map(|line| visible(line));
        let width = old.chars().count().max(new.chars().count());
        // No text has a tab here, so every new column differs from the padding.
        let (old, new) = (format!("{old:\t<width$}"), format!("{new:width$}"));
        let pairs: Vec<(usize, (char, char))> = old.chars().zip(new.chars()).enumerate().collect();
        let differs = |(_, (old, new)): &(usize, (char, char))| old != new;
        for run in pairs.chunk_by(|a, b| differs(a) == differs(b)).filter(|run| differs(&run[0])) {
            text += &format!("\x1b[{};{}H", top + row + 1, run[0].0 + 1);
            text.extend(run.iter().map(|(_, (_, new))| new));
        }
    }
    text
}

/// The line without colours, and with spaces for tabs.
pub fn visible(line: &str) -> String {
    let mut parts = line.split('\x1b');
    let first = parts.next().into_iter();
    let mut text = String::new();
    for sign in first.chain(parts.map(|part| part.split_once('m').unwrap().1)).flat_map(str::chars)
    {
        match sign {
            '\t' => text += &" ".repeat(8 - text.chars().count() % 8),
            _ => text.push(sign),
        }
    }
    text
}
