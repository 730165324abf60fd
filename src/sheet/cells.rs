//! Splits text into rows and cells. Unlike the `csv` crate it tells where each cell lies, so that
//! one can be replaced and the quoting of all others kept, and it refuses an unclosed quote.

use std::ops::Range;

use crate::error::{Result, bail, error};

pub struct Row {
    /// As a spreadsheet counts, from 1.
    pub number: usize,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub text: String,
    /// With its quotes.
    pub span: Range<usize>,
}

pub struct Rows<'a> {
    text: &'a str,
    separator: char,
    at: usize,
    number: usize,
}

const MOST_COLUMNS: usize = 20_000;

impl Row {
    /// A row may stop short of the last column.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str())
    }
}

impl<'a> Rows<'a> {
    /// From the byte `at`.
    pub fn new(text: &'a str, at: usize, separator: char) -> Self {
        Self { text, separator, at, number: 0 }
    }

    fn row(&mut self) -> Result<Row> {
        let mut cells = Vec::new();
        while cells.len() < MOST_COLUMNS {
            cells.push(self.cell()?);
            let rest = &self.text[self.at..];
            self.at += if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
            if !rest.starts_with(self.separator) {
                return Ok(Row { number: self.number, cells });
            }
        }
        Err(error!(Usage, "it has more than {MOST_COLUMNS} cells"))
    }

    fn cell(&mut self) -> Result<Cell> {
        const UNCLOSED: &str = "a quotation mark is opened and not closed";
        let mut text = String::new();
        let mut rest = &self.text[self.at..];
        if let Some(quoted) = rest.trim_start_matches(' ').strip_prefix('"') {
            rest = quoted;
            loop {
                let (piece, after) =
                    rest.split_once('"').ok_or_else(|| error!(Usage, "{UNCLOSED}"))?;
                text += piece;
                rest = after;
                let Some(after) = rest.strip_prefix('"') else { break };
                text.push('"');
                rest = after;
            }
        }
        let (tail, rest) =
            rest.split_at(rest.find([self.separator, '\r', '\n']).unwrap_or(rest.len()));
        // The quote that seemed to close this cell opens one in a later row.
        if text.contains(['\r', '\n']) && !tail.trim().is_empty() {
            bail!(Usage, "{UNCLOSED}");
        }
        let span = self.at..self.text.len() - rest.len();
        self.at = span.end;
        let is_invisible = |symbol: char| {
            symbol.is_whitespace() || "\u{feff}\u{200b}\u{200e}\u{200f}\x1a".contains(symbol)
        };
        Ok(Cell { text: (text + tail).trim_matches(is_invisible).into(), span })
    }
}

/// Empty rows are counted and passed over. An error is the last item.
impl Iterator for Rows<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.at < self.text.len() {
            self.number += 1;
            match self.row() {
                Ok(row) if row.texts().all(str::is_empty) => {}
                Ok(row) => return Some(Ok(row)),
                Err(why) => {
                    self.at = self.text.len();
                    return Some(Err(why.context(format!("row {}", self.number))));
                }
            }
        }
        None
    }
}
