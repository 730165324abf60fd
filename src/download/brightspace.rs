//! Brightspace: `user-assignment - Name - Oct 2, 2026 905 PM`, as a folder or before a file's name.

use jiff::civil::DateTime;

use super::attempts::Upload;
use super::store::Node;
use super::{Part, Person, Time};
use crate::identity::Kind;
use crate::text::{composed, pattern};

/// How months begin in English, French, Spanish, Portuguese, German and Dutch.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fév fev",
    "mar mär mrt maa",
    "apr avr abr",
    "may mai mei",
    "jun juin",
    "jul juil",
    "aug aoû ago",
    "sep set",
    "oct okt out",
    "nov",
    "dec déc dez dic",
];

/// The table of contents that Brightspace adds.
pub fn is_index(node: &Node) -> bool {
    node.name().eq_ignore_ascii_case("index.html")
}

pub fn upload(node: &Node) -> Option<Upload> {
    let fields: Vec<&str> = node.name().split(" - ").collect();
    let ids = pattern!(r"^([0-9]+)-([0-9]+)\s*$").captures(fields[0])?;
    // A name may hold " - " as a file's may, so the time is found by its year.
    let has_year = |field: &&str| pattern!(r"(^|[^0-9])20[0-9]{2}[^0-9].*[0-9]").is_match(field);
    let at = 2 + fields.iter().skip(2).position(has_year)?;
    let is_username = |field: &str| {
        !field.contains(' ')
            && (!field.contains(char::is_uppercase) || field.contains(char::is_numeric))
    };
    let (username, name) = match &fields[1..at] {
        [username, name @ ..] if !name.is_empty() && is_username(username) => (*username, name),
        name => ("", name),
    };
    Some(Upload {
        person: Person::new(Kind::BrightspaceUser, &ids[1], &name.join(" - "))
            .with_alias(Kind::Username, username),
        return_path: Some(format!("{} - {}/Feedback.html", fields[0].trim(), name.join(" - "))),
        assignment: ids[2].into(),
        attempt: fields[at].into(),
        time: time(fields[at]).map(Time::Local),
        part: match fields[at + 1..].join(" - ") {
            file if file.is_empty() && !node.is_folder() => Some(Part::named(node, node.name())),
            file => Some(Part::named(node, &file)),
        },
        ..Upload::default()
    })
}

/// A date in numbers alone is read only if its year comes first, since `02-10-2026` has two senses.
fn time(written: &str) -> Option<DateTime> {
    let written = composed(written).to_lowercase();
    let found = pattern!(
        r"(?x)^ (.*?) [\s,]+ ([0-9]{1,2}) \s?[:_.h]?\s? ([0-9]{2}) \s* (?:([ap])\.?\s?m\.?)?
        (?:\s*\([0-9]+\) | \.[a-z]+)? \s*$"
    )
    .captures(&written)?;
    let numbers =
        pattern!("[0-9]+").find_iter(&found[1]).map(|number| number.as_str().parse().ok());
    let numbers: Vec<i16> = numbers.collect::<Option<_>>()?;
    let month = |word: &str| {
        MONTHS.iter().position(|starts| starts.split(' ').any(|start| word.starts_with(start)))
    };
    // The last such word, as a weekday before it may begin like a month.
    let month = found[1].rsplit(|symbol: char| !symbol.is_alphabetic()).find_map(month);
    let (year, month, day) = match (month, numbers.as_slice()) {
        (Some(month), &[day, year @ 2000..2100] | &[year @ 2000..2100, day]) => {
            (year, month as i16 + 1, day)
        }
        (None, &[year @ 2000..2100, month, day]) => (year, month, day),
        _ => return None,
    };
    let hour: i8 = found[2].parse().ok()?;
    let hour = match found.get(4).map(|half| half.as_str()) {
        Some("a") => hour % 12,
        Some(_) => hour % 12 + 12,
        None => hour,
    };
    let (month, day) = (month.try_into().ok()?, day.try_into().ok()?);
    DateTime::new(year, month, day, hour, found[3].parse().ok()?, 0, 0).ok()
}
