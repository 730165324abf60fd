//! Chooses the column of a gradebook that each assignment goes in.

use super::cells::Row;
use super::grade_heading::{GradeHeading, numbers};
use super::request::{Part, Request};
use super::table::Table;
use super::worksheet::Worksheet;
use crate::error::{Result, bail, error};
use crate::text::{composed, list, quoted, short_list};

const MOST_LISTED: usize = 40;

pub struct Choice {
    pub columns: Vec<(Part, usize)>,
    /// The assignments that have no column, and were not said to need none.
    pub left_over: Vec<String>,
}

/// A column that takes grades.
struct Candidate<'a> {
    index: usize,
    text: &'a str,
    heading: GradeHeading<'a>,
}

/// `points` is Canvas's row of maximums.
pub fn choose(
    table: &Table,
    worksheet: Option<Worksheet>,
    points: Option<&Row>,
    request: &Request,
) -> Result<Choice> {
    let all = candidates(table, worksheet, points)?;
    let mut asked: Vec<(Part, Option<usize>)> = Vec::new();
    for text in request.columns {
        let (part, column) = match request.split(text) {
            (Some(part), "") => (part, None),
            (part, name) => {
                let hint = if part.is_none() { request.hint(text) } else { String::new() };
                let column = named(&all, name).map_err(|why| error!(Usage, "{why}{hint}"))?;
                (part.map_or_else(|| part_for(column, request), Ok)?, Some(column.index))
            }
        };
        if asked.iter().any(|(known, _)| *known == part) {
            bail!(Usage, "--gradebook-column is given twice for {part}");
        }
        asked.push((part, column));
    }

    let is_asked = |part: &Part| asked.iter().any(|(known, _)| known == part);
    let has_total = asked.iter().any(|(part, column)| *part == Part::Total && column.is_some());
    let is_free = |each: &&Candidate| asked.iter().all(|(_, column)| *column != Some(each.index));
    let free: Vec<&Candidate> = all.iter().filter(is_free).collect();
    let mut columns: Vec<(Part, usize)> =
        asked.iter().filter_map(|(part, column)| Some((part.clone(), (*column)?))).collect();
    let mut left_over = Vec::new();
    for assignment @ (name, _) in request.assignments {
        let part = Part::Assignment(name.clone());
        if has_total || is_asked(&part) {
            continue;
        }
        // A worksheet is for one assignment, and does not say which.
        let found = match (worksheet, request.assignments) {
            (Some(_), [_]) => free.clone(),
            (Some(_), _) => continue,
            (None, _) => titled(&free, assignment),
        };
        match found[..] {
            [] => left_over.push(name.clone()),
            [only] => columns.push((part, only.index)),
            _ => bail!(
                Usage,
                "{name} could go in {}. Choose one with --gradebook-column {name}=COLUMN",
                shown(found)
            ),
        }
    }

    for (at, (part, column)) in columns.iter().enumerate() {
        if let Some((other, _)) = columns[..at].iter().find(|(_, taken)| taken == column) {
            bail!(
                Usage,
                "{other} and {part} would both go in {}. Give each its own with --gradebook-column \
                 ASSIGNMENT=COLUMN, or ask for their total with total=COLUMN",
                quoted(table.header.get(*column))
            );
        }
    }
    if columns.is_empty() {
        let titles = list(request.assignments.iter().map(|(_, title)| quoted(title)));
        let flag = match request.assignments {
            [_] => "COLUMN",
            _ => "ASSIGNMENT=COLUMN, or total=COLUMN for the total of them all",
        };
        bail!(
            Usage,
            "it has no column for {titles}, only {}. To fill one, name it with --gradebook-column {flag}",
            shown(&all)
        );
    }
    Ok(Choice { columns, left_over })
}

fn candidates<'a>(
    table: &'a Table,
    worksheet: Option<Worksheet>,
    points: Option<&Row>,
) -> Result<Vec<Candidate<'a>>> {
    if worksheet.is_some_and(|worksheet| worksheet.maximum.is_none()) {
        bail!(
            Usage,
            "this Moodle worksheet has no maximum grade. Set the assignment's grade type to \
             points, and download it again"
        );
    }
    let takes_grades = |Candidate { index, text, heading }: &Candidate| match worksheet {
        Some(worksheet) => worksheet.grade == Some(*index),
        None => {
            let is_read_only = points.is_some_and(|row| row.get(*index).starts_with('('));
            !text.is_empty()
                && table.roles[*index].is_none()
                && !is_read_only
                && !heading.is_computed
        }
    };
    let all = table.header.texts().enumerate();
    let all = all.map(|(index, text)| Candidate { index, text, heading: GradeHeading::new(text) });
    let all: Vec<Candidate> = all.filter(takes_grades).collect();
    if all.is_empty() {
        bail!(
            Usage,
            "it has no column for grades. Add the assignment in the LMS, and export its points"
        );
    }
    Ok(all)
}

/// The column that the instructor means by its heading, its number or its title.
fn named<'c, 'a>(all: &'c [Candidate<'a>], name: &str) -> Result<&'c Candidate<'a>> {
    let name = composed(name);
    let found = first_to_fit(
        &Vec::from_iter(all),
        &[
            &|each| each.text == name,
            &|each| each.heading.id == Some(name.trim_start_matches('|')),
            &|each| each.text.to_lowercase() == name.to_lowercase(),
            &|each| each.heading.is_titled(&name),
            &|each| each.heading.unlabelled().any(|rest| rest.is_titled(&name)),
        ],
    );
    let name = quoted(&name);
    match found[..] {
        [only] => Ok(only),
        [] => bail!(Usage, "it has no column {name} that takes grades, only {}", shown(all)),
        _ => bail!(Usage, "{name} could be {}. Give the whole heading", shown(found)),
    }
}

/// The columns that bear an assignment's title or its name.
fn titled<'c, 'a>(
    among: &[&'c Candidate<'a>],
    (name, title): &(String, String),
) -> Vec<&'c Candidate<'a>> {
    let fits = |heading: &GradeHeading| heading.is_titled(title) || heading.is_titled(name);
    let fits_unlabelled = |each: &Candidate| {
        let (ours, theirs) = (numbers(title), numbers(each.heading.title));
        let is_other = !ours.is_empty() && !theirs.is_empty() && !theirs.ends_with(&ours);
        each.heading.unlabelled().any(|rest| rest.is_titled(title) || (!is_other && fits(&rest)))
    };
    first_to_fit(among, &[&|each| fits(&each.heading) || fits_unlabelled(each)])
}

/// What passes the first test that any column passes.
fn first_to_fit<'c, 'a>(
    among: &[&'c Candidate<'a>],
    tests: &[&dyn Fn(&Candidate) -> bool],
) -> Vec<&'c Candidate<'a>> {
    let passing = |fits: &&dyn Fn(&Candidate) -> bool| -> Vec<_> {
        among.iter().copied().filter(|each| fits(each)).collect()
    };
    let found = tests.iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default();
    // Moodle can export one item as points, as a percentage and as a letter.
    let repeats_points = |each: &Candidate| {
        let is_same = |other: &&Candidate| other.heading.key() == each.heading.key();
        each.heading.display.is_some()
            && found.iter().any(|other| is_same(other) && other.heading.display.is_none())
    };
    found.iter().copied().filter(|each| !repeats_points(each)).collect()
}

/// What goes in a column that was named alone.
fn part_for(column: &Candidate, request: &Request) -> Result<Part> {
    let fits = |each: &&(String, String)| {
        request.assignments.len() == 1 || !titled(&[column], each).is_empty()
    };
    match request.assignments.iter().filter(fits).collect::<Vec<_>>()[..] {
        [(name, _)] => Ok(Part::Assignment(name.clone())),
        _ => bail!(
            Usage,
            "say which score goes in {}: write --gradebook-column ASSIGNMENT=COLUMN for one of {}, \
             or total=COLUMN for the total of them all",
            quoted(column.text),
            list(request.assignments.iter().map(|(name, _)| name))
        ),
    }
}

fn shown<'c, 'a: 'c>(columns: impl IntoIterator<Item = &'c Candidate<'a>>) -> String {
    short_list(columns.into_iter().map(|column| quoted(column.text)), MOST_LISTED)
}
