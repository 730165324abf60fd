//! Decides on which lines a board that is read by position lies. Where empty cells are spaces, padding passes for rows, so
//! rows alone do not say where a board starts.

use std::borrow::Cow;

use super::document::Document;
use super::plain_row;
use super::row::Row;
use super::stack::Placed;

/// How far from the outer rows a border or a header may stand.
const BORDER_REACH: usize = 3;

pub struct Placer<'a> {
    document: &'a Document,
    /// The lines that hold the rows of the model.
    model: &'a [usize],
    /// Each distinct line as a row, and as a row that follows a prompt.
    rows: &'a [Option<Row>],
    pushed: &'a [Option<Row>],
    width: usize,
    /// For each line from the model's first row to its last.
    is_row: Vec<bool>,
}

impl<'a> Placer<'a> {
    pub fn new(
        document: &'a Document,
        model: &'a [usize],
        rows: &'a [Option<Row>],
        pushed: &'a [Option<Row>],
        width: usize,
    ) -> Self {
        let is_row =
            (model[0]..=model[model.len() - 1]).map(|line| model.contains(&line)).collect();
        Self { document, model, rows, pushed, width, is_row }
    }

    /// The rows of each board that is laid out like the model.
    pub fn windows(&self) -> Vec<Vec<Placed<'a>>> {
        let (top, border) = (self.model[0], self.border());
        let window = |start: usize| -> Option<Vec<Placed>> {
            let place = |&line: &usize| {
                let row = Cow::Borrowed(self.row_at(start + line - top, line == top)?);
                Some(Placed { line: start + line - top, row, trimmed: false })
            };
            self.model.iter().map(place).collect()
        };
        let mut windows = Vec::new();
        for page in 0..self.document.pages.len() {
            let starts = self.starts(page, border);
            let clear = starts.iter().filter(|&&start| !self.leaves_a_row(page, start, &starts));
            windows.extend(clear.filter_map(|&start| window(start)));
        }
        windows
    }

    /// How far above the model its border or header stands.
    fn border(&self) -> Option<usize> {
        let (top, size) = (self.model[0], self.model.len());
        (1..=BORDER_REACH.min(top)).find(|&distance| {
            let line = self.document.line(top - distance);
            (line.is_bare && !line.is_blank() && self.row_at(top - distance, false).is_none())
                || plain_row(line, size).could_be_header(size)
        })
    }

    fn starts(&self, page: usize, border: Option<usize>) -> Vec<usize> {
        let lines = &self.document.pages[page].text;
        let (top, height) = (self.model[0], self.is_row.len());
        let last = (lines.end + 1).saturating_sub(height);
        let places: Vec<usize> = (lines.start..last).filter(|&line| self.fits_at(line)).collect();
        let mut starts = Vec::new();
        for chain in places.chunk_by(|one, next| next - one < height) {
            let bordered: Vec<usize> = (chain.iter().copied())
                .filter(|&s| border.is_some_and(|d| s >= d && self.look_alike(s - d, top - d)))
                .collect();
            let cut_above = self.document.is_cut_above(page) && chain[0] < lines.start + height;
            // A rule that also parts the boxes does not say where a board starts.
            let vouched =
                !bordered.is_empty() && bordered.windows(2).all(|s| s[1] - s[0] >= height);
            starts.extend(match without_overlap(chain, height, cut_above) {
                _ if vouched => bordered,
                picked if picked.is_empty() => without_overlap(&bordered, height, cut_above),
                picked => picked,
            });
        }
        starts
    }

    fn fits_at(&self, start: usize) -> bool {
        self.is_row.iter().enumerate().all(|(offset, &is_row)| match is_row {
            true => self.row_at(start + offset, offset == 0).is_some(),
            false => self.look_alike(start + offset, self.model[0] + offset),
        })
    }

    /// Whether a row of no board lies in or next to this one, which is then in the wrong place.
    fn leaves_a_row(&self, page: usize, start: usize, starts: &[usize]) -> bool {
        let (document, height) = (self.document, self.is_row.len());
        let lines = &document.pages[page].text;
        let reach = self.model.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(1);
        // Where a page is cut, the neighbours are the rest of another board.
        let cut_above = document.is_cut_above(page) && start < lines.start + height + reach;
        let cut_below = page + 1 < document.pages.len() && document.is_cut_below(page);
        let from = if cut_above { start } else { start.saturating_sub(reach).max(lines.start) };
        let to = (start + height + if cut_below { 0 } else { reach }).min(lines.end);
        let is_header = |row: &Row| row.could_be_header(self.model.len());
        (from..to).any(|line| {
            let board = starts.partition_point(|&start| start <= line).checked_sub(1);
            board.is_none_or(|board| self.is_row.get(line - starts[board]) != Some(&true))
                && !document.line(line).is_bare
                && self.row_at(line, false).is_some_and(|row| !is_header(row))
        })
    }

    fn row_at(&self, line: usize, is_first: bool) -> Option<&'a Row> {
        let id = self.document.ids[line];
        self.rows[id].as_ref().or(self.pushed[id].as_ref().filter(|_| is_first))
    }

    fn look_alike(&self, one: usize, other: usize) -> bool {
        let start = |line| {
            self.document.line(line).columns.iter().chain(std::iter::repeat(&' ')).take(self.width)
        };
        self.document.ids[one] == self.document.ids[other] || start(one).eq(start(other))
    }
}

/// Picks boards that follow each other from overlapping places where one could start. They must
/// use up the places exactly.
fn without_overlap(chain: &[usize], height: usize, cut_above: bool) -> Vec<usize> {
    let mut picked: Vec<usize> = Vec::new();
    let mut pick = |&start: &usize| {
        if picked.last().is_none_or(|last| last.abs_diff(start) >= height) {
            picked.push(start);
        }
    };
    if cut_above {
        chain.iter().rev().for_each(&mut pick);
        picked.reverse();
    } else {
        chain.iter().for_each(&mut pick);
    }
    if picked.last() == chain.last() { picked } else { Vec::new() }
}
