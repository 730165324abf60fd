//! What the instructor asks of a gradebook.

use std::fmt;

use super::numbers;
use crate::error::{Result, bail, error};
use crate::points::Points;
use crate::text::{list, quoted};

#[derive(Default)]
pub struct Request<'a> {
    /// Their names and titles.
    pub assignments: &'a [(String, String)],
    /// Each is `COLUMN`, `PART=COLUMN`, or `PART=` for no column.
    pub columns: &'a [String],
    /// Each is `POINTS` or `PART=POINTS`.
    pub maximums: &'a [String],
    /// Whether a mark that we did not write may be replaced.
    pub replaces_marks: bool,
}

/// The score that a column takes.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Assignment(String),
    Total,
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Assignment(name) => name,
            Self::Total => "total",
        })
    }
}

impl Request<'_> {
    /// The part that `text` names before an `=`, if it does, and the rest of it.
    pub(super) fn split<'t>(&self, text: &'t str) -> (Option<Part>, &'t str) {
        let named = text.split_once('=').and_then(|(left, rest)| {
            let is_named = |text: &str| text.eq_ignore_ascii_case(left.trim());
            let by_name = self.assignments.iter().find(|(name, _)| is_named(name));
            let found = by_name.or(self.assignments.iter().find(|(_, title)| is_named(title)));
            let part = match (found, self.assignments) {
                (Some((name, _)), _) => Part::Assignment(name.clone()),
                _ if !is_named("total") => return None,
                (None, [(only, _)]) => Part::Assignment(only.clone()),
                (None, _) => Part::Total,
            };
            Some((Some(part), rest.trim()))
        });
        named.unwrap_or((None, text.trim()))
    }

    /// To follow an error about `text`, which may have been meant as `PART=…`.
    pub(super) fn hint(&self, text: &str) -> String {
        let names = self.assignments.iter().map(|(name, _)| name.as_str());
        match text.contains('=') {
            true => format!(
                ". The names that may stand before `=` are {}",
                list(names.chain(["total"]))
            ),
            false => String::new(),
        }
    }

    /// The maximums that were given. The one with no part is for every column that needs it.
    pub(super) fn given_maximums(&self) -> Result<Vec<(Option<Part>, Points)>> {
        let mut given = Vec::new();
        for text in self.maximums {
            let (part, points) = self.split(text);
            let points = numbers::maximum(points, ',').ok().flatten().ok_or_else(|| {
                let (shown, hint) = (quoted(text), self.hint(text));
                error!(Usage, "--gradebook-max {shown} is not a number above 0, such as 12.5{hint}")
            })?;
            if given.iter().any(|(known, _)| *known == part) {
                bail!(
                    Usage,
                    "--gradebook-max is given twice for a column: write ASSIGNMENT=POINTS, once for each"
                );
            }
            given.push((part, points));
        }
        Ok(given)
    }
}
