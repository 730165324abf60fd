//! Reads boards by column position, which is the only way to see an empty cell shown as spaces.
//!
//! The positions are taken from one well-filled board, as a rule the last, and tried on every other.

use std::ops::Range;

use super::document::Document;
use super::line::{Kind, Line, is_ornament};
use super::placer::Placer;
use super::row::{Field, Notation, Row, Split, Symbol, counts_up, number};
use super::tiling::Window;
use super::{Grid, columns};

pub struct CellPositions {
    slots: Vec<Range<usize>>,
    /// A row of the model, for what stands outside the slots.
    pattern: Vec<char>,
    /// The sign for an empty cell, which may be a space.
    blank: char,
    /// With nothing to its right, only its trailing spaces tell a sparse row from a short line.
    least_width: usize,
    /// A longer line has had cells pushed out of place, unless a remark stands beside them.
    most_width: usize,
}

/// The grids that look like the one on the `model` lines, unless all their rows are `taken`.
pub fn grids(document: &Document, model: &[usize], blank: char, taken: &[bool]) -> Vec<Grid> {
    let size = model.len();
    let mut splits = [Split::Spaced, Split::Packed, Split::RightAligned].into_iter();
    let found = splits.find_map(|split| {
        let positions = CellPositions::measure(document, model, split, blank, size)?;
        Some(positions.find(document, model, taken)).filter(|grids| !grids.is_empty())
    });
    found.unwrap_or_default()
}

impl CellPositions {
    fn measure(
        document: &Document,
        model: &[usize],
        split: Split,
        blank: char,
        size: usize,
    ) -> Option<Self> {
        let notation = Notation { split, blanks: [None; 2] };
        let rows = model.iter().map(|&line| Row::read(document.line(line), notation, size));
        let rows: Vec<Row> = rows.collect();
        let pushed = usize::from(rows[0].words_before && !rows[1].words_before);
        let mut spans: Vec<Range<usize>> = (rows[pushed..].iter().flat_map(|row| &row.fields))
            .map(|field| usize::from(field.start)..usize::from(field.end))
            .collect();
        spans.sort_by_key(|span| span.start);
        let mut slots: Vec<Range<usize>> = Vec::new();
        for span in spans {
            match slots.last_mut() {
                Some(slot) if span.start < slot.end => slot.end = slot.end.max(span.end),
                _ => slots.push(span),
            }
        }
        let end = slots.last()?.end;
        let lines = model[pushed..].iter().map(|&line| &document.line(line).columns);
        let most_width = lines.clone().map(Vec::len).max()?;
        let pattern = lines.min_by_key(|columns| columns.len())?.clone();
        let fits =
            (size..=3 * size + 6).contains(&slots.len()) && slots.iter().all(|s| s.len() <= 3);
        // Labels on the right are seldom padded, so a row may end within the last slot.
        let ends = rows.iter().filter_map(|row| row.symbols().last());
        let is_labelled = slots.len() > size && counts_up(ends);
        let least_width =
            if is_labelled { end.min(pattern.len()).max(slots.last()?.start + 1) } else { end };
        fits.then_some(Self { slots, pattern, blank, least_width, most_width })
    }

    /// The line as a row, if it is like the model outside the slots once `shift` is skipped.
    fn read(&self, line: &Line, shift: usize) -> Option<Row> {
        let columns = line.columns.get(shift..).filter(|rest| rest.len() >= self.least_width)?;
        let beyond = columns.get(self.most_width..).unwrap_or_default();
        let has_remark = beyond.windows(2).any(|pair| pair.iter().all(|c| c.is_alphabetic()));
        if !has_remark && !beyond.iter().all(|&sign| is_ornament(sign)) {
            return None;
        }
        let plain = |sign: &char| if is_ornament(*sign) { ' ' } else { *sign };
        let matches = |span: Range<usize>| {
            span.into_iter().all(|at| {
                columns.get(at).map_or(' ', plain) == self.pattern.get(at).map_or(' ', plain)
            })
        };
        // A tab that indents the row is shorter after a prompt.
        let margin = if shift > 0 { self.margin() } else { 0 };
        let mut row = Row::default();
        for slot in &self.slots {
            if !matches(row.end().max(margin)..slot.start) {
                return None;
            }
            let cell = &columns[slot.start..slot.end.min(columns.len())];
            let text: Vec<char> = cell.iter().map(plain).collect();
            let mut parts = text.split(|&c| c == ' ').filter(|part| !part.is_empty());
            let symbol = match (parts.next(), parts.next()) {
                _ if self.blank != ' '
                    && cell.contains(&self.blank)
                    && !text.iter().any(|c| c.is_alphanumeric()) =>
                {
                    Symbol::Blank
                }
                (None, _) if self.blank == ' ' && !cell.contains(&'*') => Symbol::Blank,
                (Some(digits), None) if digits.iter().all(char::is_ascii_digit) => {
                    Symbol::Number(number(digits))
                }
                (Some(&[letter]), None) if letter.is_ascii_alphabetic() => {
                    Symbol::Letter(letter as u8)
                }
                _ => return None,
            };
            let spaces = (slot.start - row.end()) as u16;
            let (start, end) = (slot.start as u16, slot.end as u16);
            row.fields.push(Field { symbol, sign: self.blank, start, end, wall: 0, spaces });
        }
        matches(row.end()..self.pattern.len().max(row.end() + 1)).then_some(row)
    }

    fn margin(&self) -> usize {
        self.pattern[..self.slots[0].start.min(self.pattern.len())]
            .iter()
            .take_while(|&&c| c == ' ')
            .count()
    }

    /// As `read`, for a first row that a prompt has pushed along.
    fn read_pushed(&self, line: &Line) -> Option<Row> {
        let shift = line.columns.len().checked_sub(self.pattern.len())?;
        let is_prompt = line.columns[..shift].iter().any(|&c| c.is_alphabetic() || c == '>');
        // A prompt moves tab stops, and then the length is no guide to where the row starts.
        let last =
            line.tokens.iter().rfind(|token| usize::from(token.start) < shift + self.margin())?;
        let ends_in_cell = matches!(last.kind, Kind::Digits | Kind::Letter);
        self.read(line, shift).filter(|_| is_prompt && !ends_in_cell)
    }

    fn find(&self, document: &Document, model: &[usize], taken: &[bool]) -> Vec<Grid> {
        let size = model.len();
        let lines = || document.distinct.iter();
        let rows: Vec<Option<Row>> = lines().map(|line| self.read(line, 0)).collect();
        let pushed: Vec<Option<Row>> = lines().map(|line| self.read_pushed(line)).collect();
        let is_new_row =
            |(&id, &taken): (&usize, &bool)| !taken && (rows[id].is_some() || pushed[id].is_some());
        if !document.ids.iter().zip(taken).any(is_new_row) {
            return Vec::new();
        }
        let windows = Placer::new(document, model, &rows, &pushed, self.least_width).windows();
        let windows: Vec<Window> = windows.iter().map(Vec::as_slice).collect();
        let mut grids = columns::grids(&windows, size);
        for grid in &mut grids {
            grid.by_position = self.blank == ' ' && grid.symbols.contains(&Symbol::Blank);
        }
        // A column that is empty in the model has no slot, and row labels may make up the number.
        let is_labelled =
            |grid: &Grid| grid.by_position && counts_up(grid.symbols.iter().copied().step_by(size));
        if self.slots.len() == size && grids.iter().all(is_labelled) {
            grids.clear();
        }
        grids
    }
}
