//! Which kind of id a column holds.

use super::headings::{Role, match_key};
use super::table::Table;
use crate::identity::Kind;
use crate::text::pattern;

/// For a column whose role is an id's.
pub fn kind(table: &Table, column: usize) -> Kind {
    match (match_key(table.header.get(column)).as_str(), table.roles[column]) {
        ("id", _) if is_from_canvas(table) => Kind::CanvasUser,
        ("canvasuserid" | "canvasid", _) => Kind::CanvasUser,
        ("participantid", _) => Kind::MoodleParticipant,
        ("sisuserid" | "sisid", _) => Kind::StudentNumber,
        ("userid" | "uid" | "user", _) => Kind::Unknown,
        (heading, _) if heading.starts_with("github") => Kind::Github,
        (_, Some(Role::Id(1))) => Kind::StudentNumber,
        (_, Some(Role::Id(3))) => Kind::Username,
        (_, Some(Role::Id(4))) => Kind::Email,
        _ => Kind::Unknown,
    }
}

fn is_from_canvas(table: &Table) -> bool {
    let has_own_heading =
        table.header.texts().any(|it| pattern!("^SIS (User|Login) ID$").is_match(it));
    // A sheet of the instructor's own may have `Quiz (10)`, but not after these.
    let has_assignment = table.header.texts().any(|it| pattern!(r"\([0-9]+\)$").is_match(it))
        && table.header.get(0) == "Student"
        && table.header.get(1) == "ID";
    has_own_heading
        || has_assignment
        || table.rows.iter().any(|row| match_key(row.get(0)) == "pointspossible")
}
