//! Says whose score a regrade changed, from what, and why.

use std::collections::HashMap;

use super::summary::{Class, Finding, Row};
use crate::text::{list, short_list};

const MOST_NAMED: usize = 4;

pub fn changes(before: &Class, after: &Class) -> Vec<String> {
    let mut old: HashMap<&str, &Row> =
        before.rows.iter().map(|row| (row.id.as_str(), row)).collect();
    let score = |row: &Row| {
        row.score.map_or(row.status.name().to_owned(), |score| format!("{score}/{}", row.max_score))
    };
    let mut lines = Vec::new();
    for row in &after.rows {
        // Work from another download may give a student another id.
        let is_gone = |id: &&String| after.rows.binary_search_by(|it| it.id.cmp(id)).is_err();
        let own = old.remove(row.id.as_str());
        let renamed = || {
            let mut all = before.rows.iter().filter(|it| is_gone(&&it.id));
            let row =
                all.find(|it| it.aliases.contains(&row.id) || row.aliases.contains(&it.id))?;
            old.remove(row.id.as_str())
        };
        match own.or_else(renamed) {
            None => lines.push(format!("{}: new, {}", row.id, score(row))),
            Some(old) if score(old) != score(row) => {
                let (from, to) = (score(old), score(row));
                lines.push(format!("{}: {from} -> {to} ({})", row.id, why(old, row)));
            }
            Some(_) => {}
        }
    }
    let gone = before.rows.iter().filter(|row| old.contains_key(row.id.as_str()));
    lines.extend(
        gone.map(|row| format!("{}: had {}, and is no longer in the class", row.id, score(row))),
    );
    lines
}

fn why(old: &Row, new: &Row) -> String {
    let only_in = |row: &Row, other: &Row, is_same: fn(&Finding, &Finding) -> bool| {
        let is_twin =
            |a: &Finding, b: &Finding| (&a.assignment, &a.name) == (&b.assignment, &b.name);
        let lone = row
            .findings
            .iter()
            .filter(|a| !other.findings.iter().any(|b| is_twin(a, b) && is_same(a, b)));
        let names: Vec<String> =
            lone.map(|finding| format!("{} {}", finding.name, finding.verdict.name())).collect();

        (!names.is_empty()).then(|| short_list(names, MOST_NAMED))
    };
    let adjusted = || {
        if new.adjustments.is_empty() {
            format!("no longer {}", list(&old.adjustments))
        } else {
            list(&new.adjustments)
        }
    };
    let has_ruling = |row: &Row| row.status == super::Status::Overridden;
    let reasons = [
        (old.work != new.work).then(|| "the submission changed".to_owned()),
        (has_ruling(new) && !has_ruling(old) && old.adjustments == new.adjustments)
            .then(|| "an override".to_owned()),
        (old.adjustments != new.adjustments).then(adjusted),
        only_in(new, old, |a, b| a.verdict == b.verdict).map(|names| format!("now {names}")),
        only_in(old, new, |_, _| true).map(|names| format!("no longer {names}")),
    ];
    let reasons: Vec<String> = reasons.into_iter().flatten().collect();
    if reasons.is_empty() {
        "the suite's cases or points changed".into()
    } else {
        reasons.join("; ")
    }
}
