//! Reads an LMS's own export: who is in it, which columns are ours, and what they are out of.

use std::path::Path;

use super::cells::Row;
use super::headings::match_key;
use super::people::{Member, people};
use super::request::{Part, Request};
use super::scale::Scale;
use super::table::Table;
use super::worksheet::Worksheet;
use super::{column, numbers};
use crate::error::{Result, bail};
use crate::points::Points;
use crate::text::list;

pub struct Gradebook {
    pub file_name: &'static str,
    pub(super) table: Table,
    pub(super) worksheet: Option<Worksheet>,
    pub(super) people: Vec<Member>,
    /// The index of each person's row.
    pub(super) rows: Vec<usize>,
    pub(super) columns: Vec<Column>,
    /// The assignments that have no column.
    pub(super) left_over: Vec<String>,
    pub(super) replaces_marks: bool,
}

pub struct Column {
    pub part: Part,
    pub index: usize,
    pub maximum: Points,
    pub has_decimal_comma: bool,
}

impl Gradebook {
    /// What a filled copy may be called. It keeps the export's ending, and else has the first.
    const FILE_NAMES: [&str; 4] =
        ["gradebook.csv", "gradebook.tsv", "gradebook.txt", "gradebook.xls"];

    /// Refuses a gradebook in which a column or its scale is in doubt.
    pub fn read(path: &Path, request: &Request) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let has_ending = |name: &&str| Path::new(name).extension() == Some(&ending);
        let name = Self::FILE_NAMES.into_iter().find(has_ending).unwrap_or(Self::FILE_NAMES[0]);
        Table::read(path)
            .and_then(|table| Self::new(name, table, request))
            .map_err(|why| why.context(format!("cannot use the gradebook {}", path.display())))
    }

    /// What goes in each of the columns that are filled.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.columns.iter().map(|column| &column.part)
    }

    /// Asks for no column for what has none, and lists those.
    pub fn leave_out_the_rest(&mut self) -> Option<String> {
        Some(list(self.left_over.drain(..))).filter(|names| !names.is_empty())
    }

    fn new(file_name: &'static str, table: Table, request: &Request) -> Result<Self> {
        let (rows, people): (Vec<usize>, Vec<Member>) = people(&table)?.into_iter().unzip();
        let worksheet = Worksheet::find(&table);
        let students: Vec<&Row> = rows.iter().map(|&row| &table.rows[row]).collect();
        let points = points_row(&table, rows.first().copied().unwrap_or(0));
        let choice = column::choose(&table, worksheet, points, request)?;

        let given = request.given_maximums()?;
        let (mut columns, mut scales) = (Vec::new(), Vec::new());
        for (part, index) in choice.columns {
            let scale = Scale::read(&table, index, &students, worksheet, points)?;
            let maximum = scale.maximum(&part, &given)?;
            columns.push(Column {
                part,
                index,
                maximum,
                has_decimal_comma: scale.has_decimal_comma,
            });
            scales.push(scale);
        }
        if let Some((_, points)) = given.iter().find(|(part, _)| part.is_none())
            && scales.iter().all(|scale| scale.contradicts(points))
        {
            bail!(
                Usage,
                "it states another maximum than --gradebook-max does. Leave that flag out"
            );
        }
        let (left_over, replaces_marks) = (choice.left_over, request.replaces_marks);
        Ok(Self { file_name, table, worksheet, people, rows, columns, left_over, replaces_marks })
    }
}

/// Canvas's row of maximums. In another language it is known by standing above the first student.
fn points_row(table: &Table, first_student: usize) -> Option<&Row> {
    let named = table.rows.iter().find(|row| match_key(row.get(0)) == "pointspossible");
    let has_number = |row: &&Row| row.texts().skip(1).any(|text| numbers::number(text).is_some());
    named.or(table.rows[..first_student].iter().rfind(has_number))
}
