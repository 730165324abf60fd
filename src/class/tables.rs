//! The class as spreadsheets.

use super::summary::{Class, Column};
use crate::points::{Points, Score};
use crate::sheet::{Filled, Grade, Gradebook, as_text_cell, write_csv};

pub fn grades(class: &Class) -> Vec<u8> {
    let fixed = ["id", "name", "score", "max_score", "status"];
    let heading = |column: &Column| match class.assignments.len() > 1
        || fixed.contains(&column.name.as_str())
    {
        true => format!("{}/{}", column.assignment, column.name),
        false => column.name.clone(),
    };
    let number = |score: &Option<Score>| score.map(|score| score.to_string()).unwrap_or_default();
    let headings = class.columns.iter().map(|column| as_text_cell(&heading(column)));
    let mut table = vec![fixed.map(String::from).into_iter().chain(headings).collect()];
    for row in &class.rows {
        let start = [
            as_text_cell(&row.id),
            as_text_cell(&row.name),
            number(&row.score),
            row.max_score.to_string(),
            row.status.name().into(),
        ];
        table.push(start.into_iter().chain(row.criteria.iter().map(number)).collect());
    }
    write_csv(&table)
}

pub fn fill_gradebook(class: &Class, gradebook: &Gradebook) -> Filled {
    let maximum: Points = class.maximum.parse().unwrap_or_default();
    // Work that matches nobody on the roster may be from one of those who seem to have none.
    let has_stray_work = class.rows.iter().any(|row| row.is_off_roster);
    let grades = class.rows.iter().map(|row| {
        let is_doubtful =
            has_stray_work && row.work.is_none() && row.status == super::Status::Missing;
        let share =
            row.share.as_ref().filter(|_| !is_doubtful).and_then(|share| share.parse().ok());
        Grade { id: &row.id, name: &row.name, aliases: &row.aliases, share, maximum: &maximum }
    });
    gradebook.fill(&grades.collect::<Vec<_>>())
}
