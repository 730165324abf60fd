//! When work was handed in, as Moodle's grading worksheet has it in English.

use std::path::Path;

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::headings::match_key;
use super::people::{Member, people};
use super::table::Table;
use super::worksheet::Worksheet;
use crate::text::pattern;

/// What the worksheet says of one student who handed in work.
pub struct HandedIn {
    pub member: Member,
    /// In the teacher's zone.
    pub modified: Option<DateTime>,
    /// After Moodle's own due date, cut to two units. `None` if the status does not say.
    pub late_by: Option<SignedDuration>,
}

/// Empty if the file is no worksheet.
pub fn read_times(path: &Path) -> Vec<HandedIn> {
    let table = Table::read(path).ok().filter(|table| Worksheet::find(table).is_some());
    let Some(table) = table else { return Vec::new() };
    let column = |key| table.header.texts().position(|text| match_key(text) == key);
    let (status, modified) = (column("status"), column("lastmodifiedsubmission"));
    let rows = people(&table).into_iter().flatten().map(|(row, member)| {
        let cell = |column: Option<usize>| column.map_or("", |at| table.rows[row].get(at));
        HandedIn { member, modified: date(cell(modified)), late_by: late_by(cell(status)) }
    });
    rows.filter(|row| row.modified.is_some() || row.late_by.is_some()).collect()
}

/// As in `Friday, 2 October 2026, 9:05 PM`.
fn date(cell: &str) -> Option<DateTime> {
    let words = Vec::from_iter(pattern!(r"[\w:]+").find_iter(cell).skip(1).map(|it| it.as_str()));
    let forms = ["%d %B %Y %I:%M %p", "%B %d %Y %I:%M %p", "%d %B %Y %H:%M", "%B %d %Y %H:%M"];
    forms.into_iter().find_map(|form| DateTime::strptime(form, words.join(" ")).ok())
}

/// As in `Submitted for grading - 5 days 2 hours late`.
fn late_by(status: &str) -> Option<SignedDuration> {
    let late = pattern!(r"((?:\d{1,4} [a-z]+ )+)late\b").captures(status);
    let Some(late) = late else {
        // After an extension, Moodle no longer says that work missed the due date.
        let is_on_time = status.starts_with("Submitted") && !status.contains("Extension");
        return is_on_time.then_some(SignedDuration::ZERO);
    };
    let parts = pattern!(r"(\d+) ([a-z]+?)s? ").captures_iter(&late[1]).map(|part| {
        let units =
            [("sec", 1), ("min", 60), ("hour", 3600), ("day", 86_400), ("year", 31_536_000)];
        let (_, unit) = units.into_iter().find(|(name, _)| *name == &part[2])?;
        Some(part[1].parse::<i64>().ok()? * unit)
    });
    parts.sum::<Option<i64>>().map(SignedDuration::from_secs)
}
