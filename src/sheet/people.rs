//! Who each row of a table is about, whether it is a roster or a gradebook.

use super::Member;
use super::cells::Row;
use super::headings::{Role, squeezed};
use super::table::Table;
use crate::text::{list, pattern, visible};

const MOST_ALIASES: usize = 100;

/// A Moodle grading worksheet, whose headings are in the teacher's language.
#[derive(Clone, Copy)]
pub struct Worksheet {
    /// A worksheet for a scale has none.
    pub maximum: Option<usize>,
}

/// The people, each with the index of their row. Someone who has only a name has an empty id.
pub fn people(table: &Table) -> Result<Vec<(usize, Member)>, String> {
    let is_worksheet = worksheet(table).is_some();
    let mut ranked: Vec<(usize, usize)> = Vec::new();
    for (column, role) in table.roles.iter().enumerate() {
        match role {
            _ if is_worksheet && column == 0 => ranked.push((0, column)),
            Some(Role::Id(rank)) => ranked.push((*rank, column)),
            _ => {}
        }
    }
    ranked.sort();
    if ranked.is_empty() {
        let headings = table
            .header
            .texts()
            .take(12)
            .map(|text| format!("`{}`", visible(&text[..text.floor_char_boundary(40)])));
        return Err(format!(
            "row {}: no column is headed `id`, `username` or `email`. The headings are {}",
            table.header.number,
            list(headings)
        ));
    }
    table.check_widths()?;
    let mut people = Vec::new();
    for (index, row) in table.rows.iter().enumerate() {
        let mut ids: Vec<&str> = ranked.iter().map(|&(_, column)| as_id(row.get(column))).collect();
        if is_worksheet && let Some((_, number)) = participant(row.get(0)) {
            ids[0] = number;
        }
        ids.retain(|id| !id.is_empty());
        if ids.is_empty() && is_about_columns(table, row, people.is_empty())
            || is_footer(table, index)
        {
            continue;
        }
        let id = ids.first().copied().unwrap_or_default();
        if is_rounded(id) {
            return Err(format!(
                "row {}: a spreadsheet has rounded the id to {id}. Export the file again, and \
                 keep that column as text",
                row.number
            ));
        }
        let lists = row.texts().zip(&table.roles).filter(|(_, role)| **role == Some(Role::Aliases));
        ids.extend(lists.flat_map(|(cell, _)| cell.split([',', ';', '|', '\n'])).map(as_id));
        let mut aliases: Vec<String> = Vec::new();
        for alias in ids.into_iter().take(MOST_ALIASES + 2) {
            if !alias.is_empty()
                && alias != id
                && !is_rounded(alias)
                && !aliases.iter().any(|known| known == alias)
            {
                aliases.push(alias.into());
            }
        }
        if aliases.len() > MOST_ALIASES {
            return Err(format!("row {}: it has more than {MOST_ALIASES} aliases", row.number));
        }
        people.push((
            index,
            Member { id: id.into(), name: name(table, row), aliases, group: group(table, row) },
        ));
    }
    if people.is_empty() {
        return Err(format!("it has no students under its header, row {}", table.header.number));
    }
    Ok(people)
}

pub fn worksheet(table: &Table) -> Option<Worksheet> {
    let rows = || table.rows.iter().filter(|row| row.texts().skip(1).any(|text| !text.is_empty()));
    let first = rows().next()?;
    let (word, _) = participant(first.get(0))?;
    let is_same_word = |row: &Row| participant(row.get(0)).is_some_and(|(other, _)| other == word);
    // In a language that we do not know, the maximum is the last number that all rows share.
    let is_shared = |&column: &usize| {
        pattern!("^[0-9]+[.,][0-9]+$").is_match(first.get(column))
            && rows().all(|row| row.get(column) == first.get(column))
    };
    let has_dates = table.header.texts().filter(|text| text.contains(['(', '（'])).count() == 2;
    let width = table.header.cells.len();
    let guessed = || {
        (2..width.saturating_sub(2))
            .rev()
            .find(is_shared)
            .filter(|_| has_dates && matches!(table.roles[0], None | Some(Role::Id(0))))
    };
    let maximum = table.column(Role::Maximum).filter(|&column| column > 1).or_else(guessed);
    let is_known = pattern!("(?i)^(partic|partec|teilnehmer|deelnemer)").is_match(word);
    (is_known || maximum.is_some() && rows().all(is_same_word)).then_some(Worksheet { maximum })
}

/// The word and the number of `Participant 5512`.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let found = pattern!(r"^([^0-9]{2,})([0-9]+)$").captures(cell)?;
    Some((found.get(1)?.as_str(), found.get(2)?.as_str()))
}

/// Canvas puts rows such as `Points Possible` above the students, in the teacher's language.
fn is_about_columns(table: &Table, row: &Row, is_above_students: bool) -> bool {
    let is_canvas =
        || table.header.texts().any(|heading| pattern!(r"\([0-9]+\)$").is_match(heading));
    let is_posting = |text: &str| ["", "muted", "manualposting"].contains(&squeezed(text).as_str());
    // A student's name there has a comma.
    squeezed(row.get(0)) == "pointspossible"
        || row.texts().all(is_posting)
        || (is_above_students && !row.get(0).contains(',') && is_canvas())
}

/// A count or a note under the table.
fn is_footer(table: &Table, index: usize) -> bool {
    let row = &table.rows[index];
    let is_sum = pattern!(r"(?i)^((grand )?totals?|sum|count|average|mean)(:.*| [0-9].*)?$")
        .is_match(row.get(0));
    let is_note = table.header.cells.len() > 1
        && row.texts().skip(1).all(str::is_empty)
        && (row.get(0).starts_with("# ")
            || (matches!(table.roles[0], Some(Role::Id(_)))
                && row.get(0).split_whitespace().count() > 3));
    is_note
        || (is_sum
            && index + 3 >= table.rows.len()
            && row.texts().skip(1).all(|text| !text.contains(char::is_alphabetic)))
}

/// Without what keeps a spreadsheet from reading it as a number: `#007`, `'007` or `="007"`.
fn as_id(cell: &str) -> &str {
    let cell = cell.trim();
    let formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let id = formula.or(cell.strip_prefix(['#', '\''])).unwrap_or(cell);
    // A column of numbers with gaps comes back from pandas with decimals.
    let whole =
        id.strip_suffix(".0").filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()));
    if is_blank(id) { "" } else { whole.unwrap_or(id) }
}

fn is_blank(cell: &str) -> bool {
    ["-", "–", "—", "n/a"].iter().any(|blank| cell.eq_ignore_ascii_case(blank))
        || ["NaN", "NULL"].contains(&cell)
}

fn is_rounded(id: &str) -> bool {
    pattern!(r"^[0-9]([.,][0-9]+)?[Ee]\+[0-9]+$").is_match(id)
}

fn name(table: &Table, row: &Row) -> String {
    let cell = |role| table.column(role).map_or("", |column| row.get(column));
    let (full, first, last) = (cell(Role::Name), cell(Role::FirstName), cell(Role::LastName));
    let parts = match table.column(Role::LastName) {
        // Beside a first name alone, "Name" is the last name.
        None if !full.contains(first) => [first, full],
        _ if !full.is_empty() => [full, ""],
        _ => [first, last],
    };
    parts.iter().flat_map(|part| part.split_whitespace()).collect::<Vec<_>>().join(" ")
}

fn group(table: &Table, row: &Row) -> Option<String> {
    let group = row.get(table.column(Role::Group)?);
    // These are what students in no group have in common.
    let is_none = pattern!(
        "^(none|nogroups?|defaultgroup|standardgruppe|groupepardéfaut|notamemberofanygroup.*)$"
    );
    let is_none = is_blank(group)
        || group.is_empty()
        || (group.contains(char::is_alphabetic) && is_none.is_match(&squeezed(group)));
    (!is_none).then(|| group.into())
}
