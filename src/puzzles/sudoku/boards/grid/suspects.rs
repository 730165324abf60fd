//! Finds text that looks like a grid, whether or not it can be read.

use std::ops::Range;

use super::document::Document;
use super::line::{Kind, Line, Token, is_wall};
use super::plain_row;
use super::stack::TALLEST_GAP;

/// Signs that people use for an empty cell, and seldom for anything else in a row.
const USUAL_BLANKS: &str = "._-*?·";

/// Whether each distinct line could be a row of a board of about this size.
pub fn rows(document: &Document, size: usize) -> Vec<bool> {
    document.distinct.iter().map(|line| could_be_row(line, size)).collect()
}

fn could_be_row(line: &Line, size: usize) -> bool {
    let (mut values, mut characters, mut blanks, mut pictures) = (0, 0, 0, 0);
    let could_be_cell = |c: &char| {
        c.is_ascii_uppercase() || c.is_ascii_lowercase() && c.to_digit(36) <= Some(size as u32)
    };
    for token in &line.tokens {
        let text = &line.columns[token.span()];
        match token.kind {
            Kind::Digits | Kind::Letter | Kind::Null => {
                values += 1;
                characters += text.len();
            }
            Kind::Word if text.iter().all(could_be_cell) => characters += text.len(),
            Kind::Mark if USUAL_BLANKS.contains(text[0]) => blanks += text.len().min(size / 2),
            Kind::Mark if text[0] > '▟' && !is_wall(text[0]) => pictures += 1,
            _ => {}
        }
    }
    let has_digits = line.tokens.iter().any(|token| token.kind == Kind::Digits);
    if line.has_words {
        let has_prose = line.columns.iter().any(|c| c.is_alphabetic() && !could_be_cell(c));
        let is_spread = line.walls > 0 || size > 4 && line.columns.len() >= 2 * size;
        let is_labelled_row = line.tokens[1..].iter().all(|token| token.kind != Kind::Word)
            && line.tokens.get(1).is_some_and(|label| label.kind == Kind::Digits)
            && (characters + blanks > size || values > 2 && is_spread);
        let is_cell = |token: &&Token| {
            token.kind != Kind::Mark || USUAL_BLANKS.contains(line.columns[token.span().start])
        };
        let mut stretches = line.tokens.split(|token| token.kind == Kind::Word);
        return values >= size.max(6)
            || stretches
                .any(|tokens| tokens.iter().filter(is_cell).count() >= size.max(6) && has_digits)
            || is_labelled_row
            || plain_row(line, size).fields.len() >= size.max(4)
            || (!has_prose && has_digits && size > 9 && characters + blanks >= size);
    }
    let enough = (size / 2).max(3);
    (pictures >= enough && line.tokens.len() >= size)
        || !line.is_bare
            && (values + blanks + pictures >= enough
                || characters + blanks >= size.max(4)
                || (line.walls > 0 && line.columns.len() >= size)
                || (values > 1
                    && line.columns.len() >= 2 * size - 1
                    && line.tokens.len() == values))
}

/// The lines of `lines` for which `is_row` holds, in groups that no other text divides.
pub fn groups(
    document: &Document,
    lines: Range<usize>,
    size: usize,
    is_row: impl Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let rows: Vec<usize> = lines.filter(|&line| is_row(line)).collect();
    let joined = |&above: &usize, &below: &usize| {
        // What follows the cells may be a panel, which goes on beside the rules.
        let edge = || {
            let values = document.line(above).tokens.iter().filter(|it| it.kind != Kind::Mark);
            values.take(size).last().map_or(0, |token| usize::from(token.end))
        };
        let is_filler = |line: &Line| line.is_bare || line.is_filler(edge());
        below - above <= TALLEST_GAP + 1
            && (above + 1..below).all(|line| is_filler(document.line(line)))
    };
    rows.chunk_by(joined).map(<[usize]>::to_vec).collect()
}

/// Whether a group of unread rows is too much like a board to be passed over.
pub fn is_grid(document: &Document, group: &[usize], size: usize) -> bool {
    let values = |&line: &usize| {
        let columns = document.line(line).columns.iter();
        columns.filter(|c| c.is_ascii_digit() || c.is_ascii_uppercase() || **c > '▟').count()
    };
    let total: usize = group.iter().map(values).sum();
    let ends_output = group.last().is_some_and(|last| last + 2 >= document.ids.len());
    let wordless = group.iter().all(|&line| !document.line(line).has_words);
    (group.len() >= size.clamp(2, 3) && total >= size)
        || (wordless && size >= 4 && total >= size * size * 3 / 4)
        || (wordless && ends_output && group.len() == 2 && total >= size)
}

/// Whether a few unread rows stand among others with the same walls and nothing between them, as
/// those of a sparse board do where an empty cell is a space.
pub fn is_in_empty_table(
    document: &Document,
    group: &[usize],
    taken: &[bool],
    size: usize,
) -> bool {
    let walls = |line: usize| {
        let columns = document.line(line).columns.iter().enumerate();
        columns.filter(|&(_, &sign)| is_wall(sign)).map(|(column, _)| column)
    };
    let row = group[group.len() - 1];
    let near = row.saturating_sub(2 * size)..(row + 2 * size).min(taken.len());
    let is_free = |line: usize| !taken[line] && !document.line(line).has_words;
    is_free(row)
        && walls(row).next().is_some()
        && near.filter(|&line| is_free(line) && walls(line).eq(walls(row))).count() >= size
}
