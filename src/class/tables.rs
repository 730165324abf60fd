//! The class as a spreadsheet.

use super::summary::{Class, Column};
use crate::points::Score;
use crate::sheet::{as_text_cell, write_csv};

pub fn grades(class: &Class) -> Vec<u8> {
    let has_extra = class.columns.iter().any(|column| column.extra);
    let mut fixed = vec!["id", "name", "score", "max_score", "status"];
    fixed.extend(has_extra.then_some("extra_score"));
    let heading = |column: &Column| match class.assignments.len() > 1
        || fixed.contains(&column.name.as_str())
    {
        true => format!("{}/{}", column.assignment, column.name),
        false => column.name.clone(),
    };
    let number = |score: &Option<Score>| score.map(|score| score.to_string()).unwrap_or_default();
    let headings = class.columns.iter().map(|column| as_text_cell(&heading(column)));
    // Results of the first release have none of the facts for these.
    let has_more = class.rubric.is_some();
    let subtotals =
        class.assignments.iter().map(|(name, _)| as_text_cell(&format!("{name}_subtotal")));
    let more = ["roster_id".into(), "days_late".into()].into_iter().chain(subtotals);
    let headings = headings.chain(more.filter(|_| has_more));
    let mut table = vec![fixed.iter().map(|&it| it.to_owned()).chain(headings).collect()];
    for row in &class.rows {
        let start = [
            as_text_cell(&row.id),
            as_text_cell(&row.name),
            number(&row.score),
            row.max_score.to_string(),
            row.status.name().into(),
        ];
        let extra = has_extra.then(|| number(&row.score.and(Some(row.extra_score))));
        let more = [
            as_text_cell(row.roster_id.as_deref().unwrap_or_default()),
            row.lateness.days.map(|days| days.to_string()).unwrap_or_default(),
        ];
        let subtotals =
            (0..class.assignments.len()).map(|at| number(row.subtotals.get(at).unwrap_or(&None)));
        let more = more.into_iter().chain(subtotals).filter(|_| has_more);
        table.push(
            start
                .into_iter()
                .chain(extra)
                .chain(row.criteria.iter().map(number))
                .chain(more)
                .collect(),
        );
    }
    write_csv(&table)
}
