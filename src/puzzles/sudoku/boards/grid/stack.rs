//! Gathers the rows that have the same walls and stand one above another.

use std::borrow::Cow;

use super::document::Document;
use super::line::{Kind, is_wall};
use super::row::{Notation, Row, Split, Symbol, counts_up, number};

/// The most rules and blank lines between two rows of a board.
pub const TALLEST_GAP: usize = 6;

/// A row at its place in the document.
#[derive(Clone)]
pub struct Placed<'a> {
    pub line: usize,
    pub row: Cow<'a, Row>,
    /// Numbers that stood beside it have been cut off.
    pub trimmed: bool,
}

impl Placed<'_> {
    /// Whether it shares its line with something else, and so may be no row at all.
    pub fn is_doubtful(&self) -> bool {
        self.trimmed || self.row.words_before || self.row.words_after
    }
}

/// Rows with nothing but rules and blank lines between them: one board, several or none.
pub struct Stack<'a> {
    pub page: usize,
    pub rows: Vec<Placed<'a>>,
}

/// The stacks of rows with these `walls`. `rows` holds each distinct line as a row.
pub fn stacks<'a>(document: &Document, rows: &'a [Option<Row>], walls: &[u16]) -> Vec<Stack<'a>> {
    let fits: Vec<bool> =
        rows.iter().map(|row| row.as_ref().is_some_and(|row| row.has_walls(walls))).collect();
    let mut stacks = Vec::new();
    for (page, lines) in document.pages.iter().map(|page| page.text.clone()).enumerate() {
        let exact =
            |line: usize| rows[document.ids[line]].as_ref().filter(|_| fits[document.ids[line]]);
        let mut current: Vec<Placed> = Vec::new();
        for line in lines.clone() {
            let placed = match (exact(line), &rows[document.ids[line]]) {
                (Some(row), _) => Some(Placed { line, row: Cow::Borrowed(row), trimmed: false }),
                (None, Some(row)) if row.fields.len() > walls.len() + 1 && row.has_values() => {
                    let below = (line + 1..lines.end).take(TALLEST_GAP + 1).find_map(exact);
                    let above = current.last().filter(|above| !above.trimmed);
                    let model = below.or(above.map(|above| &*above.row));
                    let row = model.and_then(|model| trim(row, model, walls));
                    row.map(|row| Placed { line, row: Cow::Owned(row), trimmed: true })
                }
                _ => None,
            };
            let ends = current.last().is_some_and(|above| match &placed {
                Some(placed) => placed.row.words_before && !aligned(&placed.row, &above.row),
                None => {
                    line - above.line > TALLEST_GAP
                        || !document.line(line).is_filler(above.row.end())
                }
            });
            if ends {
                stacks.push(Stack { page, rows: std::mem::take(&mut current) });
            }
            current.extend(placed);
        }
        if !current.is_empty() {
            stacks.push(Stack { page, rows: current });
        }
    }
    stacks
}

/// Whether a line that is not in the stack looks like a row of the same board as `edge`: one with
/// cells that the notation in use cannot see.
pub fn is_stray_row(document: &Document, line: usize, edge: &Placed, size: usize) -> bool {
    let (stray, model) = (document.line(line), document.line(edge.line));
    // Coordinates and prompts such as `n =` are punctuated as the rows are not.
    let is_foreign =
        |sign: &char| (is_wall(*sign) || *sign == '=') && !model.columns.contains(sign);
    let is_header = |split| {
        let row = Row::read(stray, Notation { split, blanks: [None; 2] }, size);
        row.fields.len() >= size && counts_up(row.symbols().take(size))
    };
    let numbers = stray.tokens.iter().filter(|token| token.kind == Kind::Digits);
    let numbers = numbers.map(|token| Symbol::Number(number(&stray.columns[token.span()])));
    !stray.has_words
        && !stray.is_bare
        && stray.walls == model.walls
        && stray.columns.len().abs_diff(model.columns.len()) <= model.columns.len() / 5
        && !stray.columns.iter().any(is_foreign)
        && ![Split::Spaced, Split::Packed].into_iter().any(is_header)
        && !(numbers.clone().count() == size && counts_up(numbers))
}

fn aligned(one: &Row, other: &Row) -> bool {
    let first = one.fields.first().zip(other.fields.first());
    first.is_some_and(|(one, other)| one.start == other.start || one.end == other.end)
}

/// The part of `row` that is a row like `model`, if the rest is clearly a counter or a prompt.
fn trim(row: &Row, model: &Row, walls: &[u16]) -> Option<Row> {
    let width = model.fields.len();
    let extra = row.fields.len() - width;
    if extra > 6 {
        return None;
    }
    let widest = model.fields.iter().skip(1).map(|field| field.spaces).max().unwrap_or(0);
    let is_parted_at = |index: usize| {
        let (left, right) = (row.fields[index - 1], row.fields[index]);
        right.spaces > widest || right.start - left.end > right.spaces
    };
    let part = |skip: usize| {
        let end = skip + width;
        let part = Row {
            fields: row.fields[skip..end].to_vec(),
            words_before: row.words_before || skip > 0,
            words_after: row.words_after || skip < extra,
        };
        let clean = (skip == 0 || row.words_before || is_parted_at(skip))
            && (skip == extra || row.words_after || is_parted_at(end));
        (clean && part.has_walls(walls)).then_some(part)
    };
    let lined_up = (0..=extra).filter_map(part).find(|part| aligned(part, model));
    // A row that lines up with nothing can only have been pushed along by a prompt.
    lined_up.or_else(|| part(extra))
}
