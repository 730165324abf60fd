//! Numbers, as gradebooks write them in any locale.

use num_traits::Zero;

use super::table::Table;
use crate::error::{Result, bail, error};
use crate::points::{Points, whole};
use crate::text::pattern;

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
    let numbers = maximums.chain(cells(column)).chain(others.flat_map(cells));
    // The comma of `1,000` may as well part thousands.
    let mut numbers = numbers.filter(|text| !pattern!("^[1-9][0-9]{0,2},[0-9]{3}$").is_match(text));
    numbers.find_map(|text| Some(&decimal.captures(text)?[1] == ","))
}
