//! Chooses the column of a gradebook to fill, and reads what it is out of.

use num_traits::Zero;

use super::cells::Row;
use super::headings::match_key;
use super::table::Table;
use super::worksheet::Worksheet;
use crate::error::{Result, bail, error};
use crate::points::{Points, whole};
use crate::text::{pattern, short_list};

const MOST_LISTED: usize = 40;

/// `points` is Canvas's row of maximums.
pub fn choose(
    table: &Table,
    worksheet: Option<Worksheet>,
    points: Option<&Row>,
    asked: Option<&str>,
    titles: &[&str],
) -> Result<usize> {
    let heading = |column: usize| table.header.get(column);
    let (fillable, candidates) = match worksheet {
        Some(Worksheet { grade, maximum: Some(_), .. }) => {
            (Vec::from_iter(grade), Vec::from_iter(grade))
        }
        Some(_) => {
            bail!(
                Usage,
                "this Moodle worksheet has no maximum grade. Set the assignment's grade \
                 type to points, and download it again"
            );
        }
        None => candidates(table, points),
    };
    let filter = |columns: &[usize], fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        columns.iter().copied().filter(|&column| fits(heading(column))).collect()
    };
    let shown = |columns: &[usize]| {
        short_list(columns.iter().map(|&column| format!("{:?}", heading(column))), MOST_LISTED)
    };
    let found = match asked.map(|asked| crate::text::composed(asked.trim())) {
        Some(asked) => {
            let tests: [&dyn Fn(&str) -> bool; 4] = [
                &|heading| heading == asked,
                &|heading| words(heading) == words(&asked),
                &|heading| is_titled(heading, &asked),
                &|heading| {
                    heading.ends_with(&format!("({asked})"))
                        || heading.ends_with(&format!("|{asked}"))
                },
            ];
            let found =
                tests.iter().map(|fits| filter(&fillable, fits)).find(|found| !found.is_empty());
            let Some(found) = found else {
                if candidates.is_empty() {
                    bail!(Usage, "it has no column {asked:?} that takes grades");
                }
                let others = shown(&candidates);
                bail!(Usage, "it has no column {asked:?} that takes grades, only {others}");
            };
            found
        }
        None if candidates.len() < 2 => candidates,
        None => {
            let for_title = |title: &&str| {
                let exact = filter(&candidates, &|heading| is_titled(heading, title));
                let within = |heading: &str| words(title_of(heading)).contains(&words(title));
                if exact.is_empty() { filter(&candidates, &within) } else { exact }
            };
            let mut found: Vec<usize> = titles.iter().flat_map(for_title).collect();
            found.sort();
            found.dedup();
            if found.len() == 1 { found } else { candidates }
        }
    };
    match found[..] {
        [only] => Ok(only),
        [] => Err(error!(
            Usage,
            "it has no column for grades. Add the assignment in the LMS, and export its points"
        )),
        _ => bail!(
            Usage,
            "the grades could go in {}. Choose one with --gradebook-column",
            shown(&found)
        ),
    }
}

/// The columns that may be asked for, and those among them that look like assignments.
fn candidates(table: &Table, points: Option<&Row>) -> (Vec<usize>, Vec<usize>) {
    let computed = pattern!(
        r"(?ix) \b(current|final|override)\ (score|points|grade|status)$
        | \b(total|gesamt)(\ \(\D*\))?$ | ^total\ (du|del|do)\b
        | \((percentage|letter|feedback)\)$ | ^feedback\b
        | \b(numerator|denominator|scheme\ symbol|grade\ symbol|(weighted|text)\ grade)(\ <.*>)?$"
    );
    let stated = |column| points.map_or("", |row| row.get(column));
    let fillable = table.header.texts().enumerate().filter(|&(column, heading)| {
        let is_read_only = stated(column).starts_with('(');
        !heading.is_empty()
            && table.roles[column].is_none()
            && !is_read_only
            && !computed.is_match(heading)
    });
    let fillable: Vec<usize> = fillable.map(|(column, _)| column).collect();
    let marked = pattern!(r"(?i)\(([0-9]+|real|punkte|brut)\)$|\bpoints grade\b|\[total pts:");
    let is_marked =
        |&column: &usize| marked.is_match(table.header.get(column)) || !stated(column).is_empty();
    let candidates: Vec<usize> = fillable.iter().copied().filter(is_marked).collect();
    // In an LMS's export with no assignment, what is left is about the students.
    let is_export = points.is_some()
        || table.header.texts().any(|heading| match_key(heading) == "endoflineindicator");
    let candidates =
        if candidates.is_empty() && !is_export { fillable.clone() } else { candidates };
    (fillable, candidates)
}

/// A heading without what the LMS puts after the title.
fn title_of(heading: &str) -> &str {
    let added = pattern!(r"(?i)\s*(\bpoints grade\b.*|\[total pts:.*|\([^()]*\))$").find(heading);
    added.map_or(heading, |added| &heading[..added.start()])
}

fn is_titled(heading: &str, title: &str) -> bool {
    let (own, title) = (title_of(heading), match_key(title));
    // Moodle puts the kind of activity first.
    let after_kind = own.split_once(':').map(|(_, own)| own);
    !title.is_empty()
        && [Some(own), after_kind].into_iter().flatten().any(|own| match_key(own) == title)
}

/// With a space on both sides of each, so that `lab 1` is not found in `lab 10`.
fn words(text: &str) -> String {
    let text = text.to_lowercase();
    let words = pattern!(r"\p{N}+|[\p{L}\p{M}]+").find_iter(&text).map(|word| word.as_str());
    format!(" {} ", words.collect::<Vec<_>>().join(" "))
}

/// The maximum that Brightspace or Blackboard writes into a heading.
pub fn stated_in(heading: &str) -> Option<&str> {
    Some(
        pattern!(r"(?i)(?:maxpoints:|\[total pts:(?: up to)?)\s*([^\s>\]]+)")
            .captures(heading)?
            .get(1)?
            .as_str(),
    )
}

/// None where the cell is empty or 0, to which nothing can be scaled.
pub fn maximum(cell: &str, separator: char) -> Result<Option<Points>> {
    if cell.is_empty() {
        return Ok(None);
    }
    let is_plain = separator == ',' && !cell.contains(',');
    if !is_plain && pattern!("^[1-9][0-9]{0,2}[.,][0-9]{3}$").is_match(cell) {
        bail!(
            Usage,
            "the maximum {cell} may have decimals or thousands. Write it with two decimals"
        );
    }
    let number = number(cell)
        .ok_or_else(|| error!(Usage, "the maximum {cell:?} is not a number of points"))?;
    Ok(Some(number).filter(|number| !number.is_zero()))
}

/// The last `.` or `,` is the decimal mark, as it is for Canvas. A spreadsheet may add an exponent.
pub fn number(cell: &str) -> Option<Points> {
    let found =
        pattern!(r"^([0-9][0-9.,'’\s]{0,14}?)(?:[.,]([0-9]{1,15}))?(?:[Ee]([+-]0?[0-9]))?$")
            .captures(cell)?;
    let decimals = found.get(2).map_or("", |decimals| decimals.as_str());
    let digits: String =
        found[1].chars().filter(char::is_ascii_digit).chain(decimals.chars()).collect();
    let exponent: i32 = found.get(3).map_or(Some(0), |exponent| exponent.as_str().parse().ok())?;
    let digits = Points::from_integer(digits.parse().ok()?);
    Some(digits * whole(10).pow(exponent - decimals.len() as i32))
}

/// Goes by the maximums, else the column's grades, else any other grades.
pub fn has_decimal_comma<'a>(
    table: &'a Table,
    column: usize,
    maximums: impl Iterator<Item = &'a str>,
) -> Option<bool> {
    let others = (0..table.roles.len()).filter(|&other| table.roles[other].is_none());
    let cells = |column| table.rows.iter().map(move |row| row.get(column));
    let decimal = pattern!(r"^(?:[0-9]{1,3}(?:[.,\s][0-9]{3})+|[0-9]+)([.,])[0-9]+(?:\s?%)?$");
    let mut numbers = maximums.chain(cells(column)).chain(others.flat_map(cells));
    numbers.find_map(|text| Some(&decimal.captures(text)?[1] == ","))
}
