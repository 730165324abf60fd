//! What a cell of grades holds already, and whether we put it there.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::numbers::number;
use crate::points::{Points, whole};
use crate::text::pattern;

#[derive(PartialEq)]
pub enum Mark {
    Empty,
    Excused,
    Number(Points),
    /// Such as `N/A` or `B+`.
    Text,
}

impl Mark {
    pub fn new(cell: &str, maximum: &Points) -> Self {
        // Blackboard writes `Needs Grading(7.00)` where an earlier attempt has a mark.
        let waiting = pattern!(
            r"(?i)^(?:needs (?:grading|marking)|in progress|not (?:graded|marked)|ungraded|no grade|[-–—]*)\s*(?:\((.+)\))?$"
        );
        let cell = match waiting.captures(cell).map(|found| found.get(1)) {
            Some(None) => return Self::Empty,
            Some(Some(earlier)) => earlier.as_str(),
            None => cell,
        };
        if pattern!("(?i)^(ex|excused|exempt|exempted)$").is_match(cell) {
            return Self::Excused;
        }
        let points = cell.strip_suffix('%').filter(|_| *maximum == whole(100)).unwrap_or(cell);
        number(points.trim_end()).map_or(Self::Text, Self::Number)
    }
}

/// The marks that we have written, which come back in the export after an upload. By column and
/// student, it has their shares of full marks as fractions, oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct OwnMarks(BTreeMap<String, BTreeMap<String, Vec<String>>>);

const ANY_COLUMN: &str = "";

impl OwnMarks {
    /// For students' shares that may have gone in any column.
    pub fn in_any_column(shares: impl Iterator<Item = (String, String)>) -> Self {
        let shares = shares.map(|(student, share)| (student, vec![share]));
        Self([(ANY_COLUMN.into(), shares.collect())].into())
    }

    /// Takes from `other` the cells that this knows nothing of.
    pub fn add(&mut self, other: Self) {
        for (column, mut students) in other.0 {
            let own = self.0.entry(column).or_default();
            students.append(own);
            *own = students;
        }
    }

    /// Adds marks that were written before these, for students whom `ids` knows by another id.
    pub fn add_older(&mut self, older: Self, ids: &HashMap<&String, &String>) {
        for (column, students) in older.0 {
            let own = self.0.entry(column).or_default();
            for (id, mut shares) in students {
                let Some(known) = ids.get(&id).map(|id| own.entry((*id).clone()).or_default())
                else {
                    continue;
                };
                shares.retain(|share| !known.contains(share));
                known.splice(..0, shares);
            }
        }
    }

    pub(super) fn of(&mut self, column: &str, student: &str) -> &mut Vec<String> {
        let anywhere = self.0.get(ANY_COLUMN).and_then(|students| students.get(student)).cloned();
        let students = self.0.entry(column.into()).or_default();
        students.entry(student.into()).or_insert(anywhere.unwrap_or_default())
    }
}
