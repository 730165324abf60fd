//! Reads an LMS's own export: who is in it, which columns are ours, and what they are out of.

use std::path::Path;

use super::cells::Row;
use super::grade_heading::GradeHeading;
use super::headings::match_key;
use super::people::{Member, people};
use super::request::{Part, Request};
use super::table::Table;
use super::worksheet::Worksheet;
use super::{column, numbers};
use crate::error::{Result, bail};
use crate::points::{Points, Score, whole};
use crate::text::{pattern, quoted};

pub struct Gradebook {
    pub(super) file_name: &'static str,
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
    pub const FILE_NAMES: [&str; 4] =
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

    fn new(file_name: &'static str, table: Table, request: &Request) -> Result<Self> {
        let (rows, people): (Vec<usize>, Vec<Member>) = people(&table)?.into_iter().unzip();
        let worksheet = Worksheet::find(&table);
        let students: Vec<&Row> = rows.iter().map(|&row| &table.rows[row]).collect();
        let points = points_row(&table, rows.first().copied().unwrap_or(0));
        let choice = column::choose(&table, worksheet, points, request)?;

        let given = request.given_maximums()?;
        let given_for = |part: Option<&Part>| {
            given.iter().find(|(of, _)| of.as_ref() == part).map(|(_, points)| points)
        };
        let mut columns = Vec::new();
        let mut is_bare_used = false;
        for (part, index) in choice.columns {
            let heading = GradeHeading::new(table.header.get(index));
            let cells: Vec<(usize, &str)> = match (worksheet.and_then(|it| it.maximum), points) {
                (Some(own), _) => students.iter().map(|row| (row.number, row.get(own))).collect(),
                (None, Some(points)) => vec![(points.number, points.get(index))],
                (None, None) => vec![(table.header.number, heading.maximum)],
            };
            let in_file = stated_maximum(&table, &heading, &cells)?;
            let display = heading.display.or_else(|| display_of(&students, index));
            // Out of 100, a percentage and a number of points are the same.
            let is_percent = |display: &str| display.eq_ignore_ascii_case("percentage");
            let stated = in_file
                .clone()
                .filter(|points| display.is_none_or(|it| is_percent(it) && *points == whole(100)));
            let shown = quoted(table.header.get(index));
            let maximum = match (stated, given_for(Some(&part)), given_for(None)) {
                (Some(stated), Some(given), _) if stated != *given => bail!(
                    Usage,
                    "{shown} is out of {}, and --gradebook-max says {}",
                    Score::of(&stated),
                    Score::of(given)
                ),
                (Some(stated), _, bare) => {
                    is_bare_used |= bare == Some(&stated);
                    stated
                }
                (None, Some(given), _) => given.clone(),
                (None, None, Some(bare)) => {
                    is_bare_used = true;
                    bare.clone()
                }
                (None, None, None) => {
                    let of =
                        if request.assignments.len() > 1 { format!("{part}=") } else { "".into() };
                    let doubt = display.map_or("states no maximum. Say".into(), |display| {
                        format!(
                            "is shown as {}, not as points. Export it as points, or say",
                            quoted(display)
                        )
                    });
                    bail!(
                        Usage,
                        "{shown} {doubt} what full marks are with --gradebook-max {of}POINTS"
                    )
                }
            };
            // Moodle's export offers semicolons in every language, and always reads a point.
            let has_decimal_comma =
                numbers::has_decimal_comma(&table, index, cells.iter().map(|(_, text)| *text))
                    .unwrap_or(table.separator == ';' && in_file.is_some());
            columns.push(Column { part, index, maximum, has_decimal_comma });
        }
        if given_for(None).is_some() && !is_bare_used {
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

/// The one maximum that `cells` state. Each has its row's number, and some may be empty.
fn stated_maximum(
    table: &Table,
    heading: &GradeHeading,
    cells: &[(usize, &str)],
) -> Result<Option<Points>> {
    let mut found = None;
    for &(row, text) in cells {
        // Blackboard parts thousands in its headings.
        let is_grouped = heading.id.is_some()
            && text == heading.maximum
            && pattern!("^[1-9][0-9]?,[0-9]{2}0$").is_match(text);
        let text = if is_grouped { text.replace(',', "") } else { text.into() };
        let maximum = numbers::maximum(&text, table.separator)
            .map_err(|why| why.context(format!("row {row}")))?;
        if found.is_some() && maximum.is_some() && found != maximum {
            bail!(Usage, "row {row}: its maximum, {text}, is not that of the rows above it");
        }
        found = found.or(maximum);
    }
    Ok(found)
}

/// What a column shows in place of points, going by its marks: it has such marks, and no numbers.
fn display_of(students: &[&Row], column: usize) -> Option<&'static str> {
    let cells = || students.iter().map(|row| row.get(column));
    let displays = [("Percentage", pattern!(r"[0-9]\s*%$")), ("Letter", pattern!("^[A-F][-+−]?$"))];
    let (display, _) = displays.iter().find(|(_, form)| cells().any(|cell| form.is_match(cell)))?;
    cells().all(|cell| numbers::number(cell).is_none()).then_some(display)
}
