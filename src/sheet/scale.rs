//! What a column of a gradebook is out of.

use super::cells::Row;
use super::grade_heading::GradeHeading;
use super::numbers;
use super::request::Part;
use super::table::Table;
use super::worksheet::Worksheet;
use crate::error::{Result, bail};
use crate::points::{Points, Score, whole};
use crate::text::{pattern, quoted};

/// What the file says of it.
pub struct Scale<'a> {
    heading: &'a str,
    /// The number that the LMS is sure to read as full marks.
    stated: Option<Points>,
    /// What the column shows in place of points.
    display: Option<&'a str>,
    pub has_decimal_comma: bool,
}

impl<'a> Scale<'a> {
    /// `points` is Canvas's row of maximums.
    pub fn read(
        table: &'a Table,
        column: usize,
        students: &[&Row],
        worksheet: Option<Worksheet>,
        points: Option<&Row>,
    ) -> Result<Self> {
        let heading = GradeHeading::new(table.header.get(column));
        let cells: Vec<(usize, &str)> = match (worksheet.and_then(|it| it.maximum), points) {
            (Some(own), _) => students.iter().map(|row| (row.number, row.get(own))).collect(),
            (None, Some(points)) => vec![(points.number, points.get(column))],
            (None, None) => vec![(table.header.number, heading.maximum)],
        };
        let stated = stated_maximum(table, &heading, &cells)?;
        // Moodle's export offers semicolons in every language, and always reads a point.
        let has_decimal_comma =
            numbers::has_decimal_comma(table, column, cells.iter().map(|(_, text)| *text))
                .unwrap_or(table.separator == ';' && stated.is_some());
        let display = heading.display.or_else(|| display_of(students, column));
        // Out of 100, a percentage and a number of points are the same.
        let is_points = |display: &str| {
            display.eq_ignore_ascii_case("percentage") && stated == Some(whole(100))
        };
        let stated = if display.is_none_or(is_points) { stated } else { None };
        Ok(Self { heading: table.header.get(column), stated, display, has_decimal_comma })
    }

    pub fn contradicts(&self, maximum: &Points) -> bool {
        self.stated.as_ref().is_some_and(|stated| stated != maximum)
    }

    /// The one that is stated, or else `given` for this part, or for none in particular.
    pub fn maximum(&self, part: &Part, given: &[(Option<Part>, Points)]) -> Result<Points> {
        let given_for =
            |part| given.iter().find(|(of, _)| of.as_ref() == part).map(|(_, points)| points);
        let heading = quoted(self.heading);
        if let Some((stated, own)) = self.stated.as_ref().zip(given_for(Some(part)))
            && stated != own
        {
            let (stated, own) = (Score::of(stated), Score::of(own));
            bail!(Usage, "{heading} is out of {stated}, and --gradebook-max says {own}");
        }
        match (self.stated.as_ref().or(given_for(Some(part))).or(given_for(None)), self.display) {
            (Some(maximum), _) => Ok(maximum.clone()),
            (None, None) => bail!(
                Usage,
                "{heading} states no maximum. Say what full marks are with --gradebook-max {part}=POINTS"
            ),
            (None, Some(display)) => bail!(
                Usage,
                "{heading} is shown as {}, not as points. Export it as points, or say what full \
                 marks are with --gradebook-max {part}=POINTS",
                quoted(display)
            ),
        }
    }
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
