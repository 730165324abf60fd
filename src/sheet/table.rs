//! A file as a header and rows: finds its separator, and the header under whatever title it has.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use encoding_rs::Encoding;

use super::cells::{Row, Rows};
use super::encoding::{decode, encode};
use super::headings::{Role, role};
use crate::error::{Error, Fault, Result, bail, error};
use crate::text::pattern;
use crate::units::show_size;

const LARGEST_FILE: u64 = 32 << 20;
const MOST_CELLS: usize = 2_000_000;
/// How far down the header may be, in rows that are not empty.
const DEEPEST_HEADER: usize = 30;
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

pub struct Table {
    pub separator: char,
    pub header: Row,
    /// For each cell of the header.
    pub roles: Vec<Option<Role>>,
    /// Those below the header.
    pub rows: Vec<Row>,
    text: String,
    encoding: &'static Encoding,
}

impl Table {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = fs::File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
        if read.map_err(|error| Error::wrap(Fault::Usage, error))? as u64 > LARGEST_FILE {
            bail!(Usage, "it is larger than {}", show_size(LARGEST_FILE));
        }
        let (encoding, text) = decode(&bytes)?;
        let stated = pattern!(r#"^\u{feff}?"?(?i:sep)=([[:punct:]\t])"?[,;\t ]*(\r\n|\r|\n)"#)
            .captures(&text);
        let (start, separators) = match stated {
            Some(found) => (found[0].len(), found[1].chars().collect()),
            None => (text.len() - text.trim_start_matches('\u{feff}').len(), SEPARATORS.to_vec()),
        };
        let headers = separators.iter().enumerate().filter_map(|(order, &separator)| {
            let (score, place) = find_header(Rows::new(&text, start, separator))?;
            Some((score, Reverse(order), separator, place))
        });
        let (separator, place) = headers.max().map_or((',', 0), |best| (best.2, best.3));

        let (mut rows, mut cells) = (Vec::new(), 0);
        for row in Rows::new(&text, start, separator).skip(place) {
            let mut row = row?;
            cells += row.cells.len();
            if cells > MOST_CELLS {
                bail!(Usage, "it has more than {MOST_CELLS} cells");
            }
            for cell in &mut row.cells {
                cell.text = crate::text::composed(&cell.text);
            }
            rows.push(row);
        }
        if rows.is_empty() {
            bail!(Usage, "it is empty");
        }
        let header = rows.remove(0);
        // Lists that were pasted together repeat their header.
        rows.retain(|row| !row.texts().eq(header.texts()));
        let roles = header.texts().map(role).collect();
        Ok(Self { separator, header, roles, rows, text, encoding })
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|&found| found == Some(role))
    }

    /// A row that outruns the header has slipped, and its cells are under the wrong headings.
    pub fn check_widths(&self) -> Result<()> {
        let width = self.header.cells.len();
        match self.rows.iter().find(|row| row.texts().skip(width).any(|text| !text.is_empty())) {
            None => Ok(()),
            Some(row) => Err(error!(
                Usage,
                "row {}: it has {} cells, and the header has {width}. Put quotation marks round a \
                 cell that holds {:?}",
                row.number,
                row.cells.len(),
                self.separator
            )),
        }
    }

    /// The file's bytes with new numbers in some cells, each given by its row's index and its column.
    pub fn with(&self, numbers: &BTreeMap<(usize, usize), String>) -> Vec<u8> {
        let (mut copy, mut copied) = (String::new(), 0);
        let mut previous = None;
        for (&(index, column), number) in numbers {
            let row = &self.rows[index];
            let last = row.cells.last().map_or(copied, |cell| cell.span.end);
            let Range { start, end } =
                row.cells.get(column).map_or(last..last, |cell| cell.span.clone());
            copy += &self.text[copied..start];
            // A short row grows as far as the cell.
            let grown = previous.filter(|&(of, _)| of == index).map_or(0, |(_, width)| width);
            let missing_cells = (column + 1).saturating_sub(row.cells.len().max(grown));
            previous = Some((index, column + 1));
            copy.extend(std::iter::repeat_n(self.separator, missing_cells));
            let was_quoted = self.text[start..end].starts_with('"');
            let quote = if was_quoted || number.contains(self.separator) { "\"" } else { "" };
            copy.extend([quote, number, quote]);
            copied = end;
        }
        encode(self.encoding, &(copy + &self.text[copied..]))
    }
}

/// The first row with most known headings, or failing that the first of the widest.
fn find_header(rows: Rows) -> Option<((usize, usize), usize)> {
    let scores = rows.take(DEEPEST_HEADER).map_while(Result::ok).enumerate().map(|(place, row)| {
        let roles: Vec<Role> = row.texts().filter_map(role).collect();
        // "Student" or "Group" alone may as well be in a title, or be someone's role.
        let known =
            if roles.iter().any(|role| matches!(role, Role::Id(_))) { roles.len() } else { 0 };
        ((known, row.cells.len()), Reverse(place))
    });
    let scores: Vec<_> = scores.collect();
    let most_known = scores.iter().map(|((known, _), _)| *known).max()?;
    let best = match most_known {
        0 => scores.into_iter().max(),
        _ => scores.into_iter().find(|((known, _), _)| *known == most_known),
    };
    best.map(|(score, Reverse(place))| (score, place))
}
