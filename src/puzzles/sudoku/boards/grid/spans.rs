//! Measures where boards stand across a few lines that may also hold other boards, or a panel.

use std::ops::Range;

use super::line::{Kind, Line, is_ornament, is_wall};
use super::row::{Symbol, counts_up, number};

/// The most boards side by side that are looked for.
const MOST_BOARDS: usize = 16;

/// As many lines as a board has rows. One or two may be no rows, so columns go by the majority.
pub struct Sample<'a> {
    pub rows: Vec<&'a Line>,
    width: usize,
}

impl<'a> Sample<'a> {
    pub fn new(rows: Vec<&'a Line>) -> Self {
        Self { width: rows.iter().map(|row| row.columns.len()).max().unwrap_or(0), rows }
    }

    /// The columns of each board, from its first cell to its last. The fullest board comes first.
    pub fn boards(&self) -> Vec<Range<usize>> {
        let cells = self.common(is_cell);
        let values = self.common(|sign| sign.is_ascii_alphanumeric() && sign != '0');
        let found = [&values, &cells].map(|columns| {
            let spaced = self.standing_apart(&runs(columns), &cells);
            let packed: Vec<_> = columns.iter().map(|&column| column..column + 1).collect();
            if spaced.is_empty() { self.standing_apart(&packed, &cells) } else { spaced }
        });
        let fullest = found.iter().find_map(|spans| spans.iter().max_by_key(|s| self.filled(s)));
        let Some(model) = fullest else { return self.ragged_boards() };
        let mut boards = vec![model.clone()];
        for span in self.copies(model, &cells).into_iter().chain(found.concat()) {
            let is_clear = |board: &Range<usize>| board.end < span.start || span.end < board.start;
            if boards.len() < MOST_BOARDS && boards.iter().all(is_clear) {
                boards.push(span);
            }
        }
        boards
    }

    /// Cells that are not padded keep to no columns, and only the space around a board shows it.
    fn ragged_boards(&self) -> Vec<Range<usize>> {
        let size = self.rows.len();
        let is_used = |&column: &usize| self.rows.iter().any(|row| row.at(column) != ' ');
        let used: Vec<usize> = (0..self.width).filter(is_used).collect();
        let parts = used.chunk_by(|left, right| right - left <= 3);
        let is_board = |part: &Range<usize>| {
            let cells = |row: &Line| {
                let tokens = row.tokens.iter().filter(|token| part.contains(&token.span().start));
                tokens.filter(|t| t.kind != Kind::Word && is_cell(row.at(t.span().start))).count()
            };
            self.rows.iter().all(|row| cells(row) >= size)
        };
        // Another frame may have a longer row.
        let parts = parts.map(|part| part[0]..part[part.len() - 1] + 2);
        parts.filter(is_board).take(MOST_BOARDS).collect()
    }

    /// Whether the last number or letter in these columns counts the rows.
    pub fn has_labels(&self, columns: Range<usize>) -> bool {
        let label = |row: &&Line| {
            let mut tokens = row.tokens.iter().filter(|token| token.kind != Kind::Mark);
            let token =
                tokens.rfind(|t| t.span().start < columns.end && t.span().end > columns.start);
            match token.map(|token| (token.kind, &row.columns[token.span()])) {
                Some((Kind::Digits, digits)) => Symbol::Number(number(digits)),
                Some((Kind::Letter, &[letter])) => Symbol::Letter(letter as u8),
                _ => Symbol::Blank,
            }
        };
        counts_up(self.rows.iter().map(label))
    }

    /// The sign that every row has in this column, unless it is a digit or a letter.
    pub fn border_at(&self, column: usize) -> Option<char> {
        let sign = self.rows[0].at(column);
        (!sign.is_alphanumeric() && self.rows.iter().all(|row| row.at(column) == sign))
            .then_some(sign)
    }

    /// The columns in which most rows have such a sign, outside any word.
    fn common(&self, counts: impl Fn(char) -> bool) -> Vec<usize> {
        let mut tally = vec![0; self.width];
        for row in &self.rows {
            let tokens = row.tokens.iter().filter(|token| !row.is_prose(**token, self.rows.len()));
            for column in tokens.flat_map(|token| token.span()) {
                tally[column] += usize::from(counts(row.columns[column]));
            }
        }
        (0..self.width).filter(|&column| 2 * tally[column] > self.rows.len()).collect()
    }

    fn filled(&self, span: &Range<usize>) -> usize {
        let signs = self.rows.iter().flat_map(|row| span.clone().map(|column| row.at(column)));
        signs.filter(|&sign| is_value(sign)).count()
    }

    /// The runs of slots that make a board: further from any other cell than from each other.
    fn standing_apart(&self, slots: &[Range<usize>], cells: &[usize]) -> Vec<Range<usize>> {
        let size = self.rows.len();
        let others = runs(cells);
        let board = |slots: &[Range<usize>]| {
            let gaps = slots.windows(2).map(|pair| pair[1].start - pair[0].end);
            let (widest, span) = (gaps.clone().max()?, slots[0].start..slots[size - 1].end);
            let is_near = |other: &&Range<usize>| {
                let reach = if widest == 0 { 0 } else { 1 };
                (other.start + reach < span.start
                    || other.end > span.end + reach
                    || other.end <= span.start
                    || other.start >= span.end)
                    && other.end + widest >= span.start
                    && other.start <= span.end + widest
            };
            // Numbers above 9 widen a slot on either side, and a wall after a tab moves one.
            let slack = if size > 9 || widest > 5 { 2.max(widest / 2) } else { 0 };
            let is_board = slots.iter().all(|slot| slot.len() <= 2)
                && gaps.clone().zip(gaps.rev()).all(|(one, other)| one.abs_diff(other) <= slack)
                && others.iter().filter(is_near).all(|other| self.has_labels(other.clone()));
            is_board.then_some(span)
        };
        let spans = slots.windows(size).filter_map(board);
        // Below size 10 a slot of two columns is a box of packed cells, unless it is padded.
        let is_packed = |span: &Range<usize>| {
            let has_pair =
                |row: &&Line| span.clone().any(|c| is_value(row.at(c)) && is_value(row.at(c + 1)));
            size <= 9
                && slots.iter().any(|slot| slot.len() > 1 && span.contains(&slot.start))
                && self.rows.iter().any(has_pair)
        };
        spans.filter(|span| !is_packed(span)).collect()
    }

    /// Where else a board is laid out like the model, the likeliest first. A board whose empty cells
    /// are spaces shows only by its walls, and by the values that it shares with the model.
    fn copies(&self, model: &Range<usize>, cells: &[usize]) -> Vec<Range<usize>> {
        let size = self.rows.len();
        let is_slot: Vec<bool> = (model.clone())
            .map(|column| {
                cells.contains(&column) || self.rows.iter().any(|row| is_value(row.at(column)))
            })
            .collect();
        let plain = |sign: char| if is_ornament(sign) { ' ' } else { sign };
        let merit = |start: usize| {
            let (mut same, mut other, mut clashes) = (0, 0, 0);
            for row in &self.rows {
                for (offset, &is_slot) in is_slot.iter().enumerate() {
                    let (own, copy) = (row.at(model.start + offset), row.at(start + offset));
                    match is_slot {
                        _ if own == copy => same += usize::from(own != ' '),
                        true if is_value(copy) => other += 1,
                        true => clashes += usize::from(is_wall(copy)),
                        false => {
                            clashes += usize::from(
                                plain(own) != plain(copy)
                                    && (is_wall(own) || is_wall(copy) || copy.is_alphanumeric()),
                            )
                        }
                    }
                }
                if clashes >= size / 2 {
                    return None;
                }
            }
            (same > 2 * other && same > 4 * clashes).then_some((same, start))
        };
        let left = 0..model.start.saturating_sub(model.len());
        let starts = left.chain(model.end + 1..self.width.min(MOST_BOARDS * 2 * model.len()));
        let mut found: Vec<(usize, usize)> = starts.take(2000).filter_map(merit).collect();
        found.sort_by_key(|&(same, _)| std::cmp::Reverse(same));
        found.into_iter().map(|(_, start)| start..start + model.len()).collect()
    }
}

fn is_value(sign: char) -> bool {
    sign.is_ascii_alphanumeric() && sign != '0'
}

fn is_cell(sign: char) -> bool {
    sign != ' ' && !is_wall(sign) && (sign == '*' || !is_ornament(sign)) && !"!=".contains(sign)
}

fn runs(columns: &[usize]) -> Vec<Range<usize>> {
    let runs = columns.chunk_by(|left, right| left + 1 == *right);
    runs.map(|run| run[0]..run[run.len() - 1] + 1).collect()
}
