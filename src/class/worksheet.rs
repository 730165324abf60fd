//! Gives Moodle's work the times that its grading worksheet has. The download has none.

use std::collections::HashMap;

use jiff::SignedDuration;

use crate::download::{Entry, Time};
use crate::identity::{Kind, Name};
use crate::sheet::HandedIn;
use crate::suite::LatePolicy;

/// No two zones are further apart.
const WIDEST: SignedDuration = SignedDuration::from_hours(26);

/// Work that has a time keeps it.
pub fn add_times(entries: &mut [Entry], rows: &[HandedIn], policy: Option<&LatePolicy>) {
    let by_id: HashMap<&String, &HandedIn> = rows.iter().map(|row| (&row.member.id, row)).collect();
    let group = |row: &HandedIn| Some(Name::new(row.member.group.as_ref()?).joined());
    let by_group: HashMap<String, &HandedIn> =
        rows.iter().filter_map(|row| Some((group(row)?, row))).collect();
    for entry in entries {
        let name = Name::new(&entry.name);
        // A group's number may be some student's too.
        let own = by_id.get(&entry.id).filter(|row| !name.is_unlike(&Name::new(&row.member.name)));
        if let Some(row) = by_group.get(&name.joined()).or(own)
            && entry.submitted.is_none()
            && entry.has_id(Kind::MoodleParticipant)
        {
            (entry.submitted, entry.is_zone_known) = time(row, policy);
        }
    }
}

/// With whether the status shows the date to be in the deadline's zone.
fn time(row: &HandedIn, policy: Option<&LatePolicy>) -> (Option<Time>, bool) {
    let local = row.modified.map(Time::Local);
    let Some((policy, said)) = policy.zip(row.late_by) else { return (local, false) };
    let (due, zone) = (policy.deadline.timestamp(), policy.deadline.time_zone());
    let Some(by_date) = local.and_then(|time| time.in_zone(zone)) else {
        return (due.checked_add(said).ok().map(Time::Exact), false);
    };
    let gap = by_date.duration_since(due).max(SignedDuration::ZERO) - said;
    let cut = SignedDuration::from_mins(if said.as_hours() >= 24 { 60 } else { 2 });
    // Where the two cannot both be true, a person must say when it came.
    (local.filter(|_| gap > -WIDEST), gap.abs() <= cut)
}
