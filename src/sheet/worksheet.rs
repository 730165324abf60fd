//! Recognises Moodle's grading worksheet, whose headings are in the teacher's language.

use super::cells::Row;
use super::headings::{Role, match_key};
use super::table::Table;
use crate::text::pattern;

/// Where its columns are.
#[derive(Clone, Copy)]
pub struct Worksheet {
    pub identifier: usize,
    pub grade: Option<usize>,
    /// A worksheet for a scale has none.
    pub maximum: Option<usize>,
    pub can_change: Option<usize>,
}

impl Worksheet {
    pub fn find(table: &Table) -> Option<Self> {
        let identifier = table.column(Role::Id(0)).unwrap_or(0);
        let word_of = |row| participant(Row::get(row, identifier)).map(|(word, _)| word);
        let rows: Vec<&Row> = table.rows.iter().filter(|row| word_of(row).is_some()).collect();
        let word = word_of(rows.first()?)?;
        let maximum = table.column(Role::Maximum).or_else(|| guess_maximum(table, &rows));
        let is_known = pattern!("(?i)^(particip|partecip|teilnehmer|deelnemer)").is_match(word);
        if !is_known && (maximum.is_none() || rows.iter().any(|row| word_of(row) != Some(word))) {
            return None;
        }
        // In a language that we do not know, these two stand on either side of the maximum.
        let column = |known: &regex::Regex, offset| {
            let headed = table.header.texts().position(|text| known.is_match(&match_key(text)));
            let beside = maximum.and_then(|maximum| maximum.checked_add_signed(offset));
            headed.or(beside.filter(|&at| at != identifier && table.roles.get(at) == Some(&None)))
        };
        let grade = column(pattern!("^(grade|bewertung|note|calificación|valutazione)$"), -1);
        let can_change = column(pattern!("canbechanged|kanngeändert|peutêtremodifiée"), 1);
        Some(Self { identifier, grade, maximum, can_change })
    }
}

/// The last number that all rows share, in a table with Moodle's two "Last modified (…)" columns.
fn guess_maximum(table: &Table, rows: &[&Row]) -> Option<usize> {
    let first = rows.first()?;
    let is_shared = |&column: &usize| {
        pattern!("^[0-9]+[.,][0-9]+$").is_match(first.get(column))
            && rows.iter().all(|row| row.get(column) == first.get(column))
    };
    let is_date = |text: &&str| pattern!(r"[(（]\D+[)）]$").is_match(text);
    let has_dates = table.header.texts().filter(is_date).count() == 2;
    if !has_dates || !matches!(table.roles.first(), Some(None | Some(Role::Id(0)))) {
        return None;
    }
    (2..table.roles.len().saturating_sub(2)).rev().find(is_shared)
}

/// The word and the number of `Participant 5512`.
pub fn participant(cell: &str) -> Option<(&str, &str)> {
    let found = pattern!(r"^([^0-9]{2,})([0-9]+)$").captures(cell)?;
    Some((found.get(1)?.as_str(), found.get(2)?.as_str()))
}
