//! Reads a line as a row of fields, given a guess at how the program writes its cells.

use std::ops::Range;

use super::line::{Kind, Line, Token, is_ornament, is_wall};

/// What stands in a cell or a label, before the alphabet is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Number(u8),
    Negative(u8),
    Letter(u8),
    Blank,
}

/// Where one cell ends and the next begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    /// At a space or a sign.
    Spaced,
    /// After every character.
    Packed,
    /// After every two columns, with single digits padded on the left.
    RightAligned,
    /// After every two columns, with single digits padded on the right.
    LeftAligned,
}

#[derive(Clone, Copy)]
pub struct Notation {
    pub split: Split,
    /// The signs that stand for an empty cell. A second one may point out the current cell.
    pub blanks: [Option<char>; 2],
}

#[derive(Clone, Copy, Hash)]
pub struct Field {
    pub symbol: Symbol,
    /// Its first character, which tells one blank sign from another.
    pub sign: char,
    pub start: u16,
    pub end: u16,
    /// A digest of the walls between this field and the one before, 0 if there are none.
    pub wall: u16,
    /// The number of spaces between this field and the one before.
    pub spaces: u16,
}

/// The longest stretch of a line that no word interrupts.
#[derive(Clone, Default, Hash)]
pub struct Row {
    pub fields: Vec<Field>,
    pub words_before: bool,
    pub words_after: bool,
}

impl Row {
    pub fn read(line: &Line, notation: Notation, size: usize) -> Self {
        let (longest, current) = (Row::default(), Row::default());
        let mut reader = Reader { line, notation, size, longest, current, wall: 0 };
        let mut rest = &line.tokens[..];
        while !rest.is_empty() {
            let used = match notation.split {
                Split::Spaced => reader.spaced(rest),
                _ => reader.run_together(rest),
            };
            rest = &rest[used..];
        }
        reader.close_stretch(false);
        reader.longest
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + Clone {
        self.fields.iter().map(|field| field.symbol)
    }

    pub fn has_values(&self) -> bool {
        self.symbols().any(|symbol| symbol != Symbol::Blank)
    }

    /// The walls between its fields, which are the same in every row of a board.
    pub fn walls(&self) -> Vec<u16> {
        self.fields.iter().skip(1).map(|field| field.wall).collect()
    }

    pub fn has_walls(&self, walls: &[u16]) -> bool {
        self.fields.iter().skip(1).map(|field| &field.wall).eq(walls)
    }

    /// The column after its last field.
    pub fn end(&self) -> usize {
        self.fields.last().map_or(0, |field| usize::from(field.end))
    }

    /// Whether it counts the columns, perhaps with something else in the corners.
    pub fn could_be_header(&self, size: usize) -> bool {
        let corners = self.fields.len().checked_sub(size);
        corners.is_some_and(|corners| {
            (0..=corners.min(1)).any(|skip| counts_up(self.symbols().skip(skip).take(size)))
        })
    }
}

/// Whether the symbols count as labels do: from 0, 1 or A, in decimal, hexadecimal or last digits.
pub fn counts_up(symbols: impl Iterator<Item = Symbol> + Clone) -> bool {
    let counts_from = |first: usize| {
        symbols.clone().zip(first..).all(|(symbol, place)| match symbol {
            Symbol::Number(number) => [place, place % 10].contains(&usize::from(number)),
            Symbol::Letter(letter) => usize::from(letter.to_ascii_uppercase() - b'A') + 10 == place,
            Symbol::Negative(_) | Symbol::Blank => false,
        })
    };
    [0, 1, 10].into_iter().any(counts_from)
}

/// The value of some digits, capped at 255.
pub fn number(digits: &[char]) -> u8 {
    let digits = digits.iter().filter_map(|digit| digit.to_digit(10));
    digits.fold(0, |value: u8, digit| value.saturating_mul(10).saturating_add(digit as u8))
}

struct Reader<'a> {
    line: &'a Line,
    notation: Notation,
    size: usize,
    longest: Row,
    current: Row,
    wall: u16,
}

impl Reader<'_> {
    /// Reads the first field, word or sign of `tokens`, and says how many tokens that took.
    fn spaced(&mut self, tokens: &[Token]) -> usize {
        let (token, span) = (tokens[0], tokens[0].span());
        let text = &self.line.columns[span.clone()];
        let (before, after) = (self.before(span.start, 1), self.at(span.end));
        let touches = before.is_alphanumeric() || after.is_alphanumeric();
        match token.kind {
            Kind::Mark if self.is_corner(token) => self.add_wall(text[0]),
            Kind::Digits if after == '.' && self.at(span.end + 1).is_ascii_digit() => {
                let fraction = tokens[2].span();
                match number(&self.line.columns[fraction.clone()]) {
                    0 => self.push(Symbol::Number(number(text)), span.start..fraction.end),
                    _ => self.close_stretch(true),
                }
                return 3;
            }
            Kind::Digits => {
                let beyond = self.before(span.start, 2);
                if before == '-' && after != '-' && beyond != '-' && !beyond.is_alphanumeric() {
                    self.push(Symbol::Negative(number(text)), span.start - 1..span.end);
                } else {
                    self.push(Symbol::Number(number(text)), span);
                }
            }
            Kind::Letter if !touches => self.push(Symbol::Letter(text[0] as u8), span),
            Kind::Letter | Kind::Word => self.close_stretch(true),
            Kind::Null => self.push(Symbol::Blank, span),
            Kind::Mark if !touches && text.len() <= 3 && self.is_blank(text[0]) => {
                self.push(Symbol::Blank, span);
            }
            Kind::Mark if !touches || is_wall(text[0]) => self.add_wall(text[0]),
            Kind::Mark => {}
        }
        1
    }

    /// As `spaced`, where cells may touch each other.
    fn run_together(&mut self, tokens: &[Token]) -> usize {
        let (token, span) = (tokens[0], tokens[0].span());
        let text = &self.line.columns[span.clone()];
        match token.kind {
            Kind::Digits => self.split_digits(span),
            Kind::Mark if self.is_corner(token) => self.add_wall(text[0]),
            Kind::Mark if self.is_blank(text[0]) => {
                span.for_each(|column| self.push(Symbol::Blank, column..column + 1));
            }
            // The digit of `-1` is no value.
            Kind::Mark
                if text == ['-']
                    && self.at(span.end) == '1'
                    && !self.before(span.start, 1).is_alphanumeric() =>
            {
                self.close_stretch(true);
                return 2;
            }
            Kind::Mark => self.add_wall(text[0]),
            Kind::Null if !text[0].is_alphabetic() => self.push(Symbol::Blank, span),
            _ if token.kind == Kind::Letter || self.could_be_cells(text) => {
                for (column, &letter) in span.zip(text) {
                    self.push(Symbol::Letter(letter as u8), column..column + 1);
                }
            }
            _ => self.close_stretch(true),
        }
        1
    }

    fn split_digits(&mut self, span: Range<usize>) {
        let is_cell = |c: char| c.is_alphanumeric() || self.is_blank(c);
        let alone = !is_cell(self.before(span.start, 1)) && !is_cell(self.at(span.end));
        let (mut width, step) = match self.notation.split {
            Split::Packed if span.len() == 2 && self.is_zero_padded() => (2, 2),
            // Boxes above size 9 are wider than this, so it is a row's label.
            Split::Packed if self.size > 9 && span.len() == 2 && alone => (2, 2),
            Split::Packed => (1, 1),
            Split::RightAligned => (2 - span.len() % 2, 2),
            _ => (2, 2),
        };
        let mut start = span.start;
        while start < span.end {
            let end = span.end.min(start + width);
            let digits = &self.line.columns[start..end];
            let padded_oddly = digits.len() == 2 && digits[0] == '0' && span.len() % 2 == 1;
            if step == 2 && (usize::from(number(digits)) > self.size || padded_oddly) {
                self.close_stretch(true);
            } else {
                self.push(Symbol::Number(number(digits)), start..end);
            }
            (start, width) = (end, step);
        }
    }

    /// Whether a sign joins the pieces of a rule, as in `+---+---+`, which is no row of empty cells.
    fn is_corner(&self, token: Token) -> bool {
        let span = token.span();
        let is_rule = |pair: [char; 2]| pair[0] == pair[1] && "-=".contains(pair[0]);
        span.len() == 1
            && (is_rule([self.before(span.start, 2), self.before(span.start, 1)])
                || is_rule([self.at(span.end), self.at(span.end + 1)]))
    }

    /// Whether the line reads `02 01 04`, which has more pairs than a packed row has boxes.
    fn is_zero_padded(&self) -> bool {
        let is_pair = |token: &&Token| token.kind == Kind::Digits && token.span().len() == 2;
        let pairs = self.line.tokens.iter().filter(is_pair);
        pairs.clone().count() > 2 && pairs.clone().all(|pair| self.at(pair.span().start) == '0')
    }

    /// Whether letters that touch could be cells and not a word.
    fn could_be_cells(&self, letters: &[char]) -> bool {
        let values = letters.iter().filter(|letter| !"xXoO".contains(**letter));
        let within = |first: char| {
            let alphabet = first as usize..first as usize + self.size.min(26);
            values.clone().all(|&letter| alphabet.contains(&(letter as usize)))
        };
        within('A') || within('a')
    }

    fn is_blank(&self, sign: char) -> bool {
        self.notation.blanks.contains(&Some(sign))
    }

    fn at(&self, column: usize) -> char {
        self.line.at(column)
    }

    fn before(&self, column: usize, distance: usize) -> char {
        column.checked_sub(distance).map_or(' ', |column| self.at(column))
    }

    fn add_wall(&mut self, sign: char) {
        if !is_ornament(sign) {
            self.wall = self.wall.wrapping_mul(31).wrapping_add(sign as u16);
        }
    }

    fn push(&mut self, symbol: Symbol, span: Range<usize>) {
        let gap = &self.line.columns[self.current.end().min(span.start)..span.start];
        let spaces = if self.current.fields.is_empty() {
            0
        } else {
            gap.iter().filter(|&&c| c == ' ').count() as u16
        };
        let (start, end) = (span.start as u16, span.end as u16);
        let wall = std::mem::take(&mut self.wall);
        let sign = self.at(span.start);
        self.current.fields.push(Field { symbol, sign, start, end, wall, spaces });
    }

    fn close_stretch(&mut self, at_word: bool) {
        self.current.words_after = at_word;
        if self.current.fields.len() >= self.longest.fields.len() {
            std::mem::swap(&mut self.current, &mut self.longest);
        }
        self.current.fields.clear();
        self.current.words_before = true;
    }
}
