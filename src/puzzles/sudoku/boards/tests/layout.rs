//! Ways to print one board, put together from the choices that a student's print loop makes.

use super::Board;
use super::dice::Dice;
use super::search::box_of;

type Text = &'static str;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Digits {
    #[default]
    Decimal,
    ZeroPadded,
    /// 1 to 9, then letters from this one.
    ThenLetters(u8),
    Hexadecimal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum List {
    #[default]
    No,
    RowByRow,
    OneLine,
    Nested,
    Numpy,
}

/// Where lines are drawn beyond those between boxes: `i % 3 == 0` also draws the first, and
/// `(i + 1) % 3 == 0` the last.
#[derive(Clone, Copy, Debug, Default)]
struct Edges {
    first: bool,
    last: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    digits: Digits,
    blank: Text,
    /// The least width of a cell.
    width: usize,
    left_aligned: bool,
    brackets: (Text, Text),
    list: List,
    gap: Text,
    trailing_gap: bool,
    wall: String,
    sides: Edges,
    /// A rule's fill and its crossings. Without crossings its length is `slack` off.
    band_rule: Option<(Text, Text)>,
    row_rule: Option<(Text, Text)>,
    slack: usize,
    ends: Edges,
    tall: bool,
    /// The first label and what surrounds it.
    row_labels: Option<(Text, char, Text)>,
    header: Option<char>,
    indent: Text,
    coloured: bool,
}

impl Layout {
    pub fn random(dice: &mut Dice, size: usize) -> Self {
        let digits = match dice.below(12) {
            0 if size > 9 => Digits::ZeroPadded,
            1..=3 if size > 9 => Digits::ThenLetters(dice.pick(b"AAAa")),
            4 if size == 16 => Digits::Hexadecimal,
            _ => Digits::Decimal,
        };
        let blank = match dice.below(10) {
            0..=2 if digits != Digits::Hexadecimal => "0",
            3 => dice.pick(&["X", "?", "#", "□", "-1", "__", "..", "--", "■", "~", "•"]),
            _ => dice.pick(&[".", ".", "_", "-", "x", "*", "·", " ", " "]),
        };
        let is_wide = size > 9 && matches!(digits, Digits::Decimal | Digits::ZeroPadded);
        let widest = blank.chars().count().max(1 + usize::from(is_wide));
        let plain = Self { digits, blank, width: widest, gap: " ", ..Self::default() };
        if dice.one_in(8) { plain.into_list(dice) } else { plain.into_table(dice, size) }
    }

    fn into_list(mut self, dice: &mut Dice) -> Self {
        self.list = dice.pick(&[List::RowByRow, List::OneLine, List::Nested, List::Numpy]);
        self.digits = Digits::Decimal;
        if self.list == List::Numpy {
            self.blank = "0";
            self.brackets = dice.seldom(3, &[("", ".")]);
        } else {
            (self.width, self.gap) = (0, dice.pick(&[", ", ", ", ","]));
            self.blank = dice.pick(&["0", "0", "0", "None", ".", "-1"]);
            self.brackets = if self.blank == "." { ("'", "'") } else { ("", "") };
        }
        self
    }

    fn into_table(mut self, dice: &mut Dice, size: usize) -> Self {
        self.gap = dice.pick(&[" ", " ", " ", " ", " ", "  ", "|", " | ", "\t", "", ", ", " │ "]);
        self.brackets = dice.seldom(10, &[("[", "]"), ("[ ", " ]"), ("(", ")"), ("|", "|")]);
        self.left_aligned = dice.one_in(6) && !self.gap.is_empty();
        if self.gap.is_empty() && (self.width > 1 || self.blank == " " || dice.one_in(2)) {
            self.width += 1 + dice.below(2);
        } else if !self.gap.is_empty() && dice.one_in(4) {
            self.width = 0;
        } else {
            self.width += dice.seldom(4, &[1, 2]);
        }
        let is_ruled = self.gap.contains(['|', '│']);
        let wall = match dice.below(8) {
            _ if is_ruled => dice.pick(&[self.gap.trim(), self.gap.trim(), "||", "║"]),
            0..=2 => "",
            3 => dice.pick(&["│", "║", "||", ":", "!", "┃", " ", " ", " "]),
            _ => "|",
        };
        self.wall = match self.gap {
            gap if wall.is_empty() => gap.into(),
            gap if is_ruled => gap.replace(gap.trim(), wall),
            "" if self.width > 1 => format!(" {wall}"),
            "" => wall.into(),
            gap => format!("{gap}{wall}{}", dice.pick(&[" ", " ", gap, ""])),
        };
        let edges = |dice: &mut Dice| {
            let (first, last) = dice.pick(&[(0, 0), (0, 0), (1, 1), (1, 1), (1, 0), (0, 1)]);
            Edges { first: first > 0, last: last > 0 }
        };
        (self.sides, self.ends) = (edges(dice), edges(dice));
        self.trailing_gap = !dice.one_in(3);
        let rules = [
            ("-", ""),
            ("-", ""),
            ("-", "+"),
            ("-", "+"),
            ("-", "|"),
            ("- ", ""),
            ("=", ""),
            ("_", ""),
            ("─", "┼"),
            ("═", "╬"),
            ("*", ""),
            ("", ""),
        ];
        self.band_rule = Some(dice.pick(&rules)).filter(|_| !wall.is_empty() || dice.one_in(5));
        self.row_rule =
            Some(dice.pick(&rules)).filter(|_| dice.one_in(if is_ruled { 2 } else { 15 }));
        self.slack = dice.below(5);
        self.tall = is_ruled && size <= 16 && dice.one_in(5);
        if self.width > 0 && dice.one_in(6) {
            let (before, after) = dice.pick(&[
                ("", " "),
                ("", " | "),
                ("", ": "),
                ("", "   "),
                ("Row ", ": "),
                ("R", " "),
            ]);
            let first = dice.pick(if before.is_empty() { &['0', '1', 'A'] } else { &['0', '1'] });
            self.row_labels = Some((before, first, after));
            self.header = Some(dice.pick(&['0', '1', '1', 'A'])).filter(|_| !dice.one_in(4));
        } else if self.width > 0 && dice.one_in(30) {
            self.header = Some('1');
            self.ends.first = true;
            self.band_rule = Some(("-", ""));
        }
        self.indent = dice.seldom(6, &[" ", "    ", "\t"]);
        self.coloured = dice.one_in(5);
        self
    }

    /// Whether every cell keeps its place, so that one board can be painted over another.
    pub fn is_rigid(&self) -> bool {
        self.list == List::No && self.width > 0 && self.gap != "\t" && self.indent != "\t"
    }

    /// Whether a board has a line for each row, so that another can stand beside it.
    pub fn has_rows(&self) -> bool {
        !matches!(self.list, List::OneLine | List::Numpy)
    }

    pub fn lines(&self, board: &Board) -> Vec<String> {
        if self.list == List::No { self.table(board) } else { self.lists(board) }
    }

    pub fn without_colour(&self) -> Self {
        Self { coloured: false, ..self.clone() }
    }

    fn cell(&self, value: u8) -> String {
        let text = match self.digits {
            _ if value == 0 => self.blank.into(),
            Digits::ZeroPadded => format!("{value:02}"),
            Digits::ThenLetters(first) if value > 9 => char::from(first + value - 10).into(),
            Digits::Hexadecimal => format!("{:X}", value - 1),
            _ => value.to_string(),
        };
        let text = format!("{}{}{}", self.brackets.0, self.padded(&text), self.brackets.1);
        if self.coloured { format!("\x1b[1;{}m{text}\x1b[0m", 31 + value % 6) } else { text }
    }

    fn padded(&self, text: &str) -> String {
        let width = self.width;
        if self.left_aligned { format!("{text:<width$}") } else { format!("{text:>width$}") }
    }

    fn row(&self, cells: Vec<String>) -> String {
        let boxes: Vec<String> =
            cells.chunks(box_of(cells.len()).1).map(|c| c.join(self.gap)).collect();
        let has_walls = self.wall != self.gap || self.gap.contains(['|', '│']);
        let left = if has_walls && self.sides.first {
            self.wall.trim_start_matches([',', ' ', '\t'])
        } else {
            ""
        };
        let right = match () {
            _ if has_walls && self.sides.last => &self.wall,
            _ if self.trailing_gap => self.gap,
            _ => "",
        };
        format!("{left}{}{right}", boxes.join(&self.wall))
    }

    fn table(&self, board: &Board) -> Vec<String> {
        let size = board.size;
        let label = |first: char, index: usize| match first.to_digit(10) {
            Some(first) => (first as usize + index).to_string(),
            None => char::from(first as u8 + index as u8).into(),
        };
        let row_label = |row: usize| {
            self.row_labels.map_or(String::new(), |(before, first, after)| {
                format!("{before}{:>1$}{after}", label(first, row), 1 + usize::from(size > 9))
            })
        };
        let margin = " ".repeat(row_label(0).len());
        let spaces = |text: &str| " ".repeat(text.len());
        let bare = |text: &str| {
            format!("{}{}{}", spaces(self.brackets.0), self.padded(text), spaces(self.brackets.1))
        };
        let hollow = self.row(vec![bare(" "); size]);
        let rule = |(fill, crossing): (Text, Text)| {
            let length = hollow.trim_end_matches('\t').replace('\t', "       ").chars().count();
            let drawn: String = if crossing.is_empty() {
                fill.chars().cycle().take(length + self.slack - 2).collect()
            } else {
                hollow.chars().map(|c| if " ,\t".contains(c) { fill } else { crossing }).collect()
            };
            format!("{margin}{drawn}")
        };

        let mut lines = Vec::new();
        if let Some(first) = self.header {
            // Over narrow cells there is room for the last digit only.
            let fitted = |text: String| bare(&text[text.len().saturating_sub(self.width)..]);
            let header = self.row((0..size).map(|column| fitted(label(first, column))).collect());
            let keeps_walls = self.slack == 0;
            let is_wall = |c: char| !keeps_walls && !c.is_ascii_alphanumeric() && c != '\t';
            lines.push(format!("{margin}{}", header.replace(is_wall, " ")));
        }
        let outer = self.band_rule.or(self.row_rule);
        lines.extend(outer.filter(|_| self.ends.first).map(rule));
        for (row, values) in board.cells.chunks(size).enumerate() {
            let between = if row % box_of(size).0 == 0 { outer } else { self.row_rule };
            lines.extend(between.filter(|_| row > 0).map(rule));
            let air = self.tall.then(|| format!("{margin}{hollow}"));
            lines.extend(air.clone());
            lines.push(row_label(row) + &self.row(values.iter().map(|&v| self.cell(v)).collect()));
            lines.extend(air);
        }
        lines.extend(outer.filter(|_| self.ends.last).map(rule));
        lines.into_iter().map(|line| format!("{}{line}", self.indent)).collect()
    }

    fn lists(&self, board: &Board) -> Vec<String> {
        let width = if self.list == List::Numpy { 1 + usize::from(board.size > 9) } else { 0 };
        let layout = Self { width, ..self.clone() };
        let rows = board.cells.chunks(board.size).map(|values| {
            let cells: Vec<String> = values.iter().map(|&value| layout.cell(value)).collect();
            // NumPy wraps at 75 columns.
            let fitting =
                if self.list == List::Numpy { 73 / (cells[0].len() + 1) } else { cells.len() };
            let parts: Vec<String> =
                cells.chunks(fitting).map(|part| part.join(self.gap)).collect();
            format!("[{}]", parts.join("\n  "))
        });
        let rows: Vec<String> = rows.collect();
        let text = match self.list {
            List::OneLine => format!("[{}]", rows.join(self.gap)),
            List::Nested => format!("[{}]", rows.join(",\n ")),
            List::Numpy => format!("[{}]", rows.join("\n ")),
            List::RowByRow | List::No => rows.join("\n"),
        };
        text.lines().map(String::from).collect()
    }
}
