//! Fills one column of an LMS's own export, and changes nothing else in it.

use std::collections::BTreeMap;
use std::path::Path;

use super::cells::Row;
use super::headings::match_key;
use super::matching::{Match, pair};
use super::people::{Member, people};
use super::table::Table;
use super::worksheet::Worksheet;
use super::{Filled, Grade, column};
use crate::error::Result;
use crate::points::{Points, Score, whole};
use crate::text::{pattern, short_list};

const MOST_NAMED: usize = 50;

pub struct Gradebook {
    table: Table,
    column: usize,
    people: Vec<Member>,
    /// One for each person.
    cells: Vec<GradeCell>,
    is_worksheet: bool,
    has_decimal_comma: bool,
}

struct GradeCell {
    row: usize,
    maximum: Option<Points>,
    is_locked: bool,
}

/// What the instructor should know before uploading, in the order that it is told.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Warning {
    NoRow,
    Ambiguous,
    Guessed,
    NoGrade,
    Locked,
    Excused,
    Capped,
    Replaced,
}

impl Gradebook {
    /// The column is `column`, else the only one for grades, else the one with one of our `titles`.
    pub fn read(path: &Path, column: Option<&str>, titles: &[&str]) -> Result<Self> {
        Table::read(path)
            .and_then(|table| Self::new(table, column, titles))
            .map_err(|why| why.context(format!("cannot use the gradebook {}", path.display())))
    }

    fn new(table: Table, asked: Option<&str>, titles: &[&str]) -> Result<Self> {
        let (rows, people): (Vec<usize>, Vec<Member>) = people(&table)?.into_iter().unzip();
        let worksheet = Worksheet::find(&table);
        // Canvas's row of maximums is above the students, unless sorting has moved it.
        let above = &table.rows[..rows.first().copied().unwrap_or(0)];
        let points = table.rows.iter().find(|row| match_key(row.get(0)) == "pointspossible");
        let has_number =
            |row: &&Row| row.texts().skip(1).any(|text| column::number(text).is_some());
        let points = points.or(above.iter().rfind(has_number));
        let column = column::choose(&table, worksheet, points, asked, titles)?;

        let own_maximum = worksheet.and_then(|worksheet| worksheet.maximum);
        let in_heading = column::stated_in(table.header.get(column)).unwrap_or_default();
        let stated = |row: usize| match (own_maximum, points) {
            (Some(own), _) => (table.rows[row].number, table.rows[row].get(own)),
            (None, Some(points)) => (points.number, points.get(column)),
            (None, None) => (table.header.number, in_heading),
        };
        let cell = |&row: &usize| {
            let (number, maximum) = stated(row);
            let maximum = column::maximum(maximum, table.separator)
                .map_err(|why| why.context(format!("row {number}")))?;
            let can_change = worksheet.and_then(|worksheet| worksheet.can_change);
            let can_change = can_change.map_or("", |column| table.rows[row].get(column));
            let is_locked =
                pattern!("(?i)^(no|non|nein|não|nee|nej|nei|nie|ne|ei|ez|нет|否|いいえ)$")
                    .is_match(can_change);
            Ok(GradeCell { row, maximum, is_locked })
        };
        let mut cells: Vec<GradeCell> = rows.iter().map(cell).collect::<Result<_>>()?;
        // A row that has lost its maximum is out of the same as the others.
        let usual = cells.iter().find_map(|cell| cell.maximum.clone());
        for cell in cells.iter_mut().filter(|cell| cell.maximum.is_none()) {
            cell.maximum.clone_from(&usual);
        }

        let maximums = rows.iter().map(|&row| stated(row).1);
        // Moodle's export offers semicolons in every language, and always reads a point.
        let has_decimal_comma = column::has_decimal_comma(&table, column, maximums)
            .unwrap_or(table.separator == ';' && usual.is_some());
        let is_worksheet = worksheet.is_some();
        Ok(Self { table, column, people, cells, is_worksheet, has_decimal_comma })
    }

    pub fn fill(&self, grades: &[Grade]) -> Filled {
        let mut warned: BTreeMap<Warning, Vec<String>> = BTreeMap::new();
        let mut warn = |warn, who| warned.entry(warn).or_default().push(who);
        let mut grade_of: Vec<Option<&Grade>> = vec![None; self.people.len()];
        for (grade, found) in grades.iter().zip(pair(grades, &self.people)) {
            let who = who(grade.id, grade.name);
            match &found {
                _ if grade.share.is_none() => {}
                Match::Nobody => warn(Warning::NoRow, who),
                Match::Ambiguous => warn(Warning::Ambiguous, who),
                Match::ById(people) | Match::Guessed(people) => {
                    for &person in people {
                        grade_of[person] = Some(grade);
                        if matches!(found, Match::Guessed(_)) {
                            let row = self.row(person).number;
                            warn(Warning::Guessed, format!("{who} to row {row}"));
                        }
                    }
                }
            }
        }

        let (mut numbers, mut unscaled) = (Vec::new(), None);
        for (at, (person, cell)) in self.people.iter().zip(&self.cells).enumerate() {
            let mut warn = |kind| warn(kind, who(&person.id, &person.name));
            let old = self.row(at).get(self.column);
            match grade_of[at] {
                None | Some(Grade { share: None, .. }) => warn(Warning::NoGrade),
                Some(_) if cell.is_locked => warn(Warning::Locked),
                Some(_) if pattern!("(?i)^(ex|excused|exempt)$").is_match(old) => {
                    warn(Warning::Excused)
                }
                Some(Grade { share: Some(share), maximum: ours, .. }) => {
                    let maximum = cell.maximum.as_ref().unwrap_or_else(|| *unscaled.insert(*ours));
                    let mut points = share * maximum;
                    if self.is_worksheet && *share > whole(1) {
                        warn(Warning::Capped);
                        points = maximum.clone();
                    }
                    let new = Score::new(&points, maximum).to_string();
                    if old.contains(char::is_alphanumeric)
                        && column::number(old) != column::number(&new)
                    {
                        warn(Warning::Replaced);
                    }
                    let new = if self.has_decimal_comma { new.replace('.', ",") } else { new };
                    numbers.push((self.row(at), new));
                }
            }
        }

        let mut warnings: Vec<String> =
            warned.into_iter().map(|(warn, people)| warn.message(people)).collect();
        warnings.extend(unscaled.map(|ours| {
            let (heading, ours) = (self.table.header.get(self.column), Score::of(ours));
            format!(
                "the gradebook states no maximum for {heading:?}, so the grades are out of {ours}"
            )
        }));
        Filled { bytes: self.table.with(self.column, &numbers), filled: numbers.len(), warnings }
    }

    fn row(&self, person: usize) -> &Row {
        &self.table.rows[self.cells[person].row]
    }
}

fn who(id: &str, name: &str) -> String {
    match (id, name) {
        (only, "") | ("", only) => only.into(),
        _ => format!("{id} ({name})"),
    }
}

impl Warning {
    fn message(self, people: Vec<String>) -> String {
        let what = match self {
            Self::NoRow => "grades with no row in the gradebook (--roster can give their aliases)",
            Self::Ambiguous => "grades left out of the gradebook, as their rows are ambiguous",
            Self::Guessed => "grades matched by name only, to be checked before uploading",
            Self::NoGrade => "gradebook rows with no grade, left as they were",
            Self::Locked => "gradebook rows that are locked, left as they were",
            Self::Excused => "gradebook rows that are excused, left as they were",
            Self::Capped => "grades cut to the maximum, as Moodle would skip a higher one",
            Self::Replaced => "gradebook rows whose earlier grade was replaced",
        };

        format!("{what}: {}", short_list(people, MOST_NAMED))
    }
}
