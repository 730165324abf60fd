//! Cuts boards that are printed side by side, or beside a panel of text, into panes. Each pane
//! looks as if its board had been printed alone, so that every style can be read in it.

use std::ops::Range;

use super::document::Document;
use super::line::{Kind, Line, Token, is_ornament};
use super::spans::Sample;
use super::stack::TALLEST_GAP;
use super::{Grid, Survey, survey};

/// Each try reads the whole document again.
const MOST_TRIES: usize = 3;
/// No row is measured that is wider than this.
const WIDEST_ROW: usize = 1000;

#[derive(PartialEq)]
pub struct Panes {
    /// The columns of each board, from left to right.
    spans: Vec<Range<usize>>,
    /// Columns taken with each span on its left, where a wide cell may reach.
    margin: usize,
    /// Where the labels and the border begin before the first board, and end after the last.
    kept: Range<usize>,
    fullest: usize,
    /// The columns that hold cells, labels or other text, up to just after the last board.
    figures: Vec<usize>,
    /// The rows have words or brackets in them. Bare figures may be cells that were pushed along.
    has_text: bool,
}

/// The ways of cutting that are worth a try, given what was read without any.
pub fn likely_panes(document: &Document, whole: &Survey, size: usize) -> Vec<Panes> {
    let is_dense = |&line: &usize| could_be_filled_row(document.line(line), size);
    let Some(last) = (0..document.ids.len()).rfind(is_dense).filter(|_| size >= 4) else {
        return Vec::new();
    };
    let width = |line: usize| document.line(line).columns.len();
    let wider = (0..last).rfind(|&line| 4 * width(line) > 5 * width(last) && is_dense(&line));
    let unread = whole.unread.last().and_then(|group| group.last().copied());
    let mut found: Vec<Panes> = Vec::new();
    for end in [wider, Some(last), unread].into_iter().flatten() {
        let near = (end.saturating_sub((size + 2) * TALLEST_GAP)..=end).rev();
        let mut lines: Vec<usize> = near.filter(is_dense).take(size + 2).collect();
        lines.reverse();
        // The last lines may be a footer or a caption.
        for rows in lines.windows(size).rev() {
            let read = whole.grids.iter().rfind(|grid| grid.rows.contains(&rows[size / 2]));
            let boards_read = read.map_or(0, |grid| grid.symbols.len() / (size * size));
            let sample = Sample::new(rows.iter().map(|&line| document.line(line)).collect());
            let Some(panes) = Panes::measure(&sample) else { continue };
            let has_panel =
                sample.rows.iter().any(|row| panes.dropped(row).any(char::is_alphanumeric));
            let is_new = has_panel
                || panes.count() > boards_read.max(1)
                || (panes.count() > 1 && !whole.unread.is_empty());
            if panes.drops_a_board(&sample) {
                if end == last {
                    return Vec::new();
                }
            } else if is_new
                && read.is_none_or(|grid| grid.rows.len() > 1)
                && !found.contains(&panes)
            {
                found.push(panes);
            }
            if read.is_some_and(|grid| grid.rows == rows) {
                break;
            }
        }
    }
    // A cut that finds fewer boards would take the others for a panel.
    let most = found.iter().map(Panes::count).max();
    found.retain(|panes| Some(panes.count()) == most);
    found.truncate(MOST_TRIES);
    found
}

fn could_be_filled_row(line: &Line, size: usize) -> bool {
    let cells = |tokens: &[Token]| -> usize {
        let is_cell = |token: &&Token| {
            token.kind != Kind::Mark || "._-*·".contains(line.columns[token.span().start])
        };
        tokens.iter().filter(is_cell).map(|token| token.span().len()).sum()
    };
    let mut stretches = line.tokens.split(|&token| line.is_prose(token, size));
    let has_values = |tokens: &[Token]| tokens.iter().any(|t| t.kind != Kind::Mark);
    !line.is_bare
        && line.columns.len() <= WIDEST_ROW
        && stretches.any(|tokens| has_values(tokens) && cells(tokens) > size / 2)
}

impl Panes {
    fn measure(sample: &Sample) -> Option<Self> {
        let mut spans = sample.boards();
        let model = spans.first()?.clone();
        spans.sort_by_key(|span| span.start);
        let (start, end) = (spans[0].start, spans[spans.len() - 1].end + 1);
        let margin = start.min(1);
        // A border ends where the rows differ, or at a gap wider than a cell's padding.
        let is_border = |column: usize| sample.border_at(column).is_some();
        let is_gap = |column: usize| (column..column + 3).all(|c| sample.border_at(c) == Some(' '));
        let right = (end..).find(|&column| !is_border(column) || is_gap(column))?;
        let left = match sample.has_labels(0..start - margin) {
            true => 0,
            false => (0..start - margin).rfind(|&column| !is_border(column)).map_or(0, |c| c + 1),
        };
        let has_figure =
            |&column: &usize| sample.rows.iter().any(|row| row.at(column).is_alphanumeric());
        // What follows the last cell after one space is another cell, and no panel.
        let near = (start..end).chain(end + 1..end + 3);
        let mut figures: Vec<usize> = near.filter(has_figure).collect();
        figures.extend(spans.iter().flat_map(Range::clone));
        Some(Self {
            fullest: spans.iter().position(|span| *span == model)?,
            figures,
            has_text: sample
                .rows
                .iter()
                .any(|row| row.has_words || row.columns.iter().skip(end).any(|&c| is_ornament(c))),
            kept: left..right,
            spans,
            margin,
        })
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// The signs of a row that are in no pane.
    fn dropped<'a>(&'a self, row: &'a Line) -> impl Iterator<Item = char> + 'a {
        let is_kept = |column: &usize| {
            (self.kept.start..self.spans[0].start).contains(column)
                || self
                    .spans
                    .iter()
                    .any(|span| (span.start - self.margin..=span.end).contains(column))
        };
        (0..row.columns.len()).filter(move |column| !is_kept(column)).map(|column| row.at(column))
    }

    /// Whether what would be taken for a panel has cells enough for a board, and few words.
    fn drops_a_board(&self, sample: &Sample) -> bool {
        let size = sample.rows.len();
        sample.rows.iter().all(|row| {
            self.dropped(row).filter(|c| c.is_ascii_digit() || "._".contains(*c)).count()
                >= size.min(9)
                && row.tokens.iter().filter(|&&token| row.is_prose(token, size)).count() <= 2
        })
    }

    /// Whether the line runs through the boards, and is no caption or row of a wider board.
    fn fits(&self, line: &Line, size: usize) -> bool {
        // A prompt, or a cell that is wider than the others, pushes a row past the edge.
        let is_stray =
            |column| line.at(column).is_alphanumeric() && !self.figures.contains(&column);
        let is_pushed = |span: &Range<usize>| (span.end + 1..span.end + 4).any(is_stray);
        !self.spans.iter().any(is_pushed)
            && line.tokens.iter().all(|&token| {
                let columns = token.span();
                let overlaps =
                    |span: &Range<usize>| columns.start < span.end && span.start < columns.end;
                let is_between = |pair: &[Range<usize>]| {
                    columns.start > pair[0].end && columns.end + self.margin < pair[1].start
                };
                match token.kind {
                    Kind::Digits if self.spans.windows(2).any(is_between) => {
                        columns.clone().any(|column| self.figures.contains(&column))
                    }
                    Kind::Digits => self.spans.iter().filter(|span| overlaps(span)).all(|span| {
                        span.start <= columns.start + self.margin && columns.end <= span.end + 1
                    }),
                    _ => !line.is_prose(token, size) || !self.spans.iter().any(overlaps),
                }
            })
    }

    /// The line with the other boards and any panel taken out.
    fn cut(&self, line: &Line, pane: usize, size: usize) -> Vec<char> {
        let (first, span) = (&self.spans[0], &self.spans[pane]);
        let reached = self.spans.iter().rposition(|span| line.columns.len() > span.start);
        let edge = first.start + span.len();
        let least = usize::from(self.count() > 1 && self.kept.start == 0);
        let mut columns: Vec<char> = match reached.filter(|_| self.fits(line, size)) {
            Some(last) if last >= pane.max(least) => {
                let end = self.spans[last].end + 1;
                let border = self.kept.end - self.spans[self.count() - 1].end - 1;
                let parts = [
                    0..first.start - self.margin,
                    span.start - self.margin..span.end + 1,
                    end..end + border,
                ];
                let at = |column| if column < self.kept.start { ' ' } else { line.at(column) };
                let mut columns: Vec<char> = parts.into_iter().flatten().map(at).collect();
                // Only the length of a line tells a row of spaces from no row.
                if last == pane && self.count() == 1 {
                    columns.truncate(line.columns.len());
                }
                columns
            }
            _ if pane == 0 => line.columns.clone(),
            // It parts boards in this pane as it does in the first.
            _ if line.is_bare => Vec::new(),
            _ => "text".chars().collect(),
        };
        while columns.len() > edge && columns.pop_if(|sign| *sign == ' ').is_some() {}
        columns
    }

    /// The grids of all the panes, on the lines of the uncut document, which read as `whole`.
    pub fn survey(&self, document: &Document, whole: &Survey, size: usize) -> Survey {
        // The last board of a document is the model for those that are read by position.
        let mut order: Vec<usize> = (0..self.count()).collect();
        order.sort_by_key(|&pane| pane == self.fullest);
        let cut = document.in_panes(&order, size, |line, pane| self.cut(line, pane, size));
        let Survey { mut grids, mut unread } = survey(&cut, size);

        let height = document.ids.len();
        grids.sort_by_key(|grid| (grid.rows[0] % height, order[grid.rows[0] / height]));
        let rows = grids.iter_mut().map(|grid| &mut grid.rows).chain(&mut unread);
        rows.flatten().for_each(|line| *line %= height);
        let mut is_unread = vec![false; height];
        unread.iter().flatten().for_each(|&line| is_unread[line] = true);

        let overlap = |one: &Grid, next: &Grid| one.rows.last() >= next.rows.first();
        let mut joined = Vec::new();
        for beside in grids.chunk_by(overlap) {
            let rows = beside[0].rows.clone();
            let may_have_lost_cells = self.count() == 1 && !self.has_text && beside[0].by_position;
            // One board of several says nothing certain of which is the latest.
            if may_have_lost_cells
                || beside.iter().any(|grid| grid.rows != rows)
                || rows.iter().any(|&l| is_unread[l])
            {
                unread.push(rows);
                continue;
            }
            let symbols = beside.iter().flat_map(|grid| &grid.symbols).copied().collect();
            joined.push(Grid { rows, symbols, by_position: beside.iter().any(|g| g.by_position) });
        }
        // A cut may leave too little of a board to be noticed.
        let mut is_explained = is_unread;
        for grid in &joined {
            is_explained[grid.rows[0]..=grid.rows[grid.rows.len() - 1]].fill(true);
        }
        for lines in whole.unread.iter().chain(whole.grids.iter().map(|grid| &grid.rows)) {
            let lost =
                lines.split(|&line| is_explained[line]).filter(|lost| lost.len() + 1 >= size);
            unread.extend(lost.map(<[usize]>::to_vec));
        }
        unread.sort();
        Survey { grids: joined, unread }
    }
}
