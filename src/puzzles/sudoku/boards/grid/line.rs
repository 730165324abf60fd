//! One line of text, column by column, and what can be said of it before any layout is known.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::spelling;

/// How languages print the absence of a value.
const NULLS: [&str; 7] = ["none", "null", "nil", "nan", "undefined", "na", "xx"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Digits,
    Letter,
    Null,
    Word,
    /// One sign, or a run of the same sign.
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub start: u16,
    pub end: u16,
}

impl Token {
    pub fn span(self) -> Range<usize> {
        usize::from(self.start)..usize::from(self.end)
    }
}

pub struct Line {
    /// A wide character is followed by a space, so that an index is a screen column.
    pub columns: Vec<char>,
    pub tokens: Vec<Token>,
    /// It holds no number and no word: it is blank, a rule or a row of empty cells.
    pub is_bare: bool,
    pub has_words: bool,
    pub walls: usize,
}

impl Line {
    pub fn new(text: &str, size: usize) -> Self {
        Self::of_columns(columns_of(&spelling::plain(text, size), size), size)
    }

    pub fn of_columns(columns: Vec<char>, size: usize) -> Self {
        let mut tokens = with_empty_brackets(tokens_of(&columns), &columns);
        // `R 9` labels a row just as `R10` does. Up to size 25, digits and letters never reach R.
        if let [first, second, ..] = &mut tokens[..]
            && matches!(columns[first.span()], ['R' | 'r'])
            && second.kind == Kind::Digits
            && size <= 25
            && columns.iter().any(|c| ('1'..='9').contains(c))
        {
            first.kind = Kind::Word;
        }
        let has = |kind| tokens.iter().any(|token| token.kind == kind);
        let mut letters = columns.iter().filter(|c| c.is_ascii_alphabetic());
        // Rules may have corners such as `o`, and empty cells may be `x`.
        let one_letter = letters.next().is_none_or(|first| letters.all(|other| other == first));
        let has_words = has(Kind::Word);
        let foreign_words = has_words && !columns.iter().any(char::is_ascii_alphabetic);
        Self {
            is_bare: !has(Kind::Digits) && one_letter && !foreign_words,
            walls: columns.iter().filter(|&&c| is_upright(c)).count(),
            has_words,
            columns,
            tokens,
        }
    }

    pub fn at(&self, column: usize) -> char {
        self.columns.get(column).copied().unwrap_or(' ')
    }

    /// Whether the token is a word, and not cells with letters for values that touch each other.
    pub fn is_prose(&self, token: Token, size: usize) -> bool {
        let is_cell =
            |c: &char| "xX".contains(*c) || c.to_digit(36).is_some_and(|v| v as usize <= size);
        token.kind == Kind::Word && !self.columns[token.span()].iter().all(is_cell)
    }

    pub fn is_blank(&self) -> bool {
        self.tokens.is_empty()
    }

    /// Whether it can stand inside a board that ends at column `edge`. Text beside it is no bar.
    pub fn is_filler(&self, edge: usize) -> bool {
        self.is_bare || self.columns.iter().take(edge + 1).all(|c| !c.is_alphanumeric())
    }
}

/// Whether the sign is a vertical line, and so never a cell.
pub fn is_upright(sign: char) -> bool {
    matches!(sign, '|' | '¦' | '‖' | '│' | '┃' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '║')
}

/// Whether the sign parts cells even when it touches one.
pub fn is_wall(sign: char) -> bool {
    is_upright(sign) || matches!(sign, ',' | ';' | ':' | '─'..='╿')
}

/// Whether the sign may surround some cells and not others.
pub fn is_ornament(sign: char) -> bool {
    "()[]{}<>«»‹›'\"`*".contains(sign)
}

fn columns_of(text: &str, size: usize) -> Vec<char> {
    let mut columns = Vec::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    let is_wide_digit = |c: &char| ('０'..='９').contains(c);
    while let Some(character) = characters.next() {
        let width = character.width().unwrap_or(0);
        if size > 9
            && is_wide_digit(&character)
            && let Some(units) = characters.next_if(is_wide_digit)
        {
            columns.extend([' ', narrow(character), narrow(units), ' ']);
        } else {
            columns.extend([narrow(character), ' '].into_iter().take(width));
        }
    }
    columns.truncate(usize::from(u16::MAX));
    columns
}

fn narrow(character: char) -> char {
    let shifted = |from: char, to: char| char::from_u32(character as u32 - from as u32 + to as u32);
    match character {
        '！'..='～' => shifted('！', '!'),
        '①'..='⑨' => shifted('①', '1'),
        _ if character.is_whitespace() => Some(' '),
        _ => None,
    }
    .unwrap_or(character)
}

fn tokens_of(columns: &[char]) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut start = 0;
    let runs = columns.chunk_by(|a, b| {
        a == b
            || (a.is_alphabetic() && b.is_alphabetic())
            || (a.is_ascii_digit() && b.is_ascii_digit())
    });
    for run in runs {
        let end = start + run.len();
        let kind = match run {
            [' ', ..] => None,
            ['0'..='9', ..] => Some(Kind::Digits),
            ['a'..='z' | 'A'..='Z'] => Some(Kind::Letter),
            // Two bytes of a code page 437 rule can pass for one foreign letter.
            [only] if only.width() == Some(1) || "口〇".contains(*only) => Some(Kind::Mark),
            _ if is_null(run) => Some(Kind::Null),
            [first, ..] if first.is_alphabetic() => Some(Kind::Word),
            _ => Some(Kind::Mark),
        };
        tokens.extend(kind.map(|kind| Token { kind, start: start as u16, end: end as u16 }));
        start = end;
    }
    tokens
}

/// Makes one token of each pair of brackets or quotes with nothing in it, which is an empty cell.
fn with_empty_brackets(mut tokens: Vec<Token>, columns: &[char]) -> Vec<Token> {
    let mut in_quotes = false;
    for token in &mut tokens {
        if matches!(columns[token.span()], ['\'', '\''] | ['"', '"']) {
            token.kind = Kind::Null;
        }
    }
    tokens.dedup_by(|close, open| {
        let opening = &columns[open.span()];
        in_quotes ^= matches!(opening, ['\'' | '"']);
        let is_pair = match (opening, &columns[close.span()]) {
            (['['], [']']) | (['('], [')']) => true,
            (['\''], ['\'']) | (['"'], ['"']) => in_quotes,
            _ => false,
        };
        let is_cell = is_pair && close.start - open.end <= 3;
        if is_cell {
            (open.kind, open.end, in_quotes) = (Kind::Null, close.end, false);
        }
        is_cell
    });
    tokens
}

fn is_null(word: &[char]) -> bool {
    NULLS.iter().any(|null| null.chars().eq(word.iter().map(char::to_ascii_lowercase)))
}
