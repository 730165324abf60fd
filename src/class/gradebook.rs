//! The class's marks, on their way into an LMS's gradebook.

use super::summary::Class;
use crate::points::Points;
use crate::sheet::{Filled, Grade, Gradebook};

pub fn fill(class: &Class, gradebook: &Gradebook) -> Filled {
    let maximum: Points = class.maximum.parse().unwrap_or_default();
    // Work that matches nobody on the roster may be from one of those who seem to have none.
    let has_stray_work = class.rows.iter().any(|row| row.is_off_roster);
    let grades = class.rows.iter().map(|row| {
        let is_doubtful =
            has_stray_work && row.work.is_none() && row.status == super::Status::Missing;
        let is_doubtful =
            is_doubtful || class.questions.iter().any(|each| each.students.contains(&row.id));
        let share =
            row.share.as_ref().filter(|_| !is_doubtful).and_then(|share| share.parse().ok());
        Grade {
            id: &row.id,
            name: &row.name,
            aliases: &row.aliases,
            ids: &row.ids,
            share,
            maximum: &maximum,
        }
    });
    gradebook.fill(&grades.collect::<Vec<_>>())
}
