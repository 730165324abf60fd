//! Fills one column of an LMS's own export, and changes nothing else in it.

use std::collections::BTreeMap;
use std::path::Path;

use super::cells::Row;
use super::headings::squeezed;
use super::matching::{Match, pair};
use super::people::people;
use super::table::Table;
use super::worksheet::Worksheet;
use super::{Filled, Grade, Member, column};
use crate::error::{Result, error};
use crate::points::{Points, Score, whole};
use crate::text::{pattern, short_list};

const MOST_NAMED: usize = 50;

pub struct Gradebook {
    table: Table,
    column: usize,
    people: Vec<Member>,
    /// One for each person.
    slots: Vec<Slot>,
    is_worksheet: bool,
    has_decimal_comma: bool,
}

struct Slot {
    row: usize,
    maximum: Option<Points>,
    is_locked: bool,
}

/// What the instructor should know before uploading, in the order that it is told.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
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
            .map_err(|why| error!(Usage, "cannot use the gradebook {}: {why}", path.display()))
    }

    fn new(table: Table, asked: Option<&str>, titles: &[&str]) -> Result<Self> {
        let (rows, people): (Vec<usize>, Vec<Member>) = people(&table)?.into_iter().unzip();
        let worksheet = Worksheet::find(&table);
        // Canvas's row of maximums is above the students, unless sorting has moved it.
        let above = &table.rows[..rows.first().copied().unwrap_or(0)];
        let points = table.rows.iter().find(|row| squeezed(row.get(0)) == "pointspossible");
        let points = points.or(above
            .iter()
            .rfind(|row| row.texts().skip(1).any(|text| column::number(text).is_some())));
        let column = column::choose(&table, worksheet, points, asked, titles)?;

        let own_maximum = worksheet.and_then(|worksheet| worksheet.maximum);
        let stated = |row: usize| match (own_maximum, points) {
            (Some(own), _) => (table.rows[row].number, table.rows[row].get(own)),
            (None, Some(points)) => (points.number, points.get(column)),
            (None, None) => (
                table.header.number,
                column::stated_in(table.header.get(column)).unwrap_or_default(),
            ),
        };
        let slot = |&row: &usize| {
            let (number, maximum) = stated(row);
            let maximum = column::maximum(maximum, table.separator)
                .map_err(|why| error!(Usage, "row {number}: {why}"))?;
            let can_change = worksheet.and_then(|worksheet| worksheet.can_change);
            let can_change = can_change.map_or("", |column| table.rows[row].get(column));
            let is_locked =
                pattern!("(?i)^(no|non|nein|não|nee|nej|nei|nie|ne|ei|ez|нет|否|いいえ)$")
                    .is_match(can_change);
            Ok(Slot { row, maximum, is_locked })
        };
        let mut slots: Vec<Slot> = rows.iter().map(slot).collect::<Result<_>>()?;
        // A row that has lost its maximum is out of the same as the others.
        let usual = slots.iter().find_map(|slot| slot.maximum.clone());
        for slot in slots.iter_mut().filter(|slot| slot.maximum.is_none()) {
            slot.maximum.clone_from(&usual);
        }

        let maximums = rows.iter().map(|&row| stated(row).1);
        // Moodle's export offers semicolons in every language, and always reads a point.
        let has_decimal_comma = column::has_decimal_comma(&table, column, maximums)
            .unwrap_or(table.separator == ';' && usual.is_some());
        let is_worksheet = worksheet.is_some();
        Ok(Self { table, column, people, slots, is_worksheet, has_decimal_comma })
    }

    pub fn fill(&self, grades: &[Grade]) -> Filled {
        let mut remarks: BTreeMap<Remark, Vec<String>> = BTreeMap::new();
        let mut remark = |remark, who| remarks.entry(remark).or_default().push(who);
        let mut grade_of: Vec<Option<&Grade>> = vec![None; self.people.len()];
        for (grade, found) in grades.iter().zip(pair(grades, &self.people)) {
            let who = who(grade.id, grade.name);
            match &found {
                _ if grade.share.is_none() => {}
                Match::Nobody => remark(Remark::NoRow, who),
                Match::Ambiguous => remark(Remark::Ambiguous, who),
                Match::ById(people) | Match::Guessed(people) => {
                    for &person in people {
                        grade_of[person] = Some(grade);
                        if matches!(found, Match::Guessed(_)) {
                            remark(
                                Remark::Guessed,
                                format!("{who} to row {}", self.row(person).number),
                            );
                        }
                    }
                }
            }
        }

        let (mut numbers, mut unscaled) = (Vec::new(), None);
        for (at, (person, slot)) in self.people.iter().zip(&self.slots).enumerate() {
            let mut remark = |kind| remark(kind, who(&person.id, &person.name));
            let old = self.row(at).get(self.column);
            match grade_of[at] {
                None | Some(Grade { share: None, .. }) => remark(Remark::NoGrade),
                Some(_) if slot.is_locked => remark(Remark::Locked),
                Some(_) if pattern!("(?i)^(ex|excused|exempt)$").is_match(old) => {
                    remark(Remark::Excused)
                }
                Some(Grade { share: Some(share), maximum: ours, .. }) => {
                    let maximum = slot.maximum.as_ref().unwrap_or_else(|| *unscaled.insert(*ours));
                    let mut points = share * maximum;
                    if self.is_worksheet && *share > whole(1) {
                        remark(Remark::Capped);
                        points = maximum.clone();
                    }
                    let new = Score::new(&points, maximum).to_string();
                    if old.contains(char::is_alphanumeric)
                        && column::number(old) != column::number(&new)
                    {
                        remark(Remark::Replaced);
                    }
                    let new = if self.has_decimal_comma { new.replace('.', ",") } else { new };
                    numbers.push((self.row(at), new));
                }
            }
        }

        let mut warnings: Vec<String> =
            remarks.into_iter().map(|(remark, people)| remark.about(people)).collect();
        warnings.extend(unscaled.map(|ours| {
            let (heading, ours) = (self.table.header.get(self.column), Score::of(ours));
            format!(
                "the gradebook states no maximum for {heading:?}, so the grades are out of {ours}"
            )
        }));
        Filled { bytes: self.table.with(self.column, &numbers), filled: numbers.len(), warnings }
    }

    fn row(&self, person: usize) -> &Row {
        &self.table.rows[self.slots[person].row]
    }
}

fn who(id: &str, name: &str) -> String {
    match (id, name) {
        (only, "") | ("", only) => only.into(),
        _ => format!("{id} ({name})"),
    }
}

impl Remark {
    fn about(self, people: Vec<String>) -> String {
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
