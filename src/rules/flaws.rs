//! Turns source that could not be read into doubt, but only where it could change a finding.

use std::collections::HashSet;

use super::{Evidence, Finding};
use crate::reason::Reason;
use crate::syntax::facts::{Flaw, RegionKind};
use crate::syntax::{Outline, words};

const REASON: Reason = Reason::UnreadableSource;

pub fn no_entry(outline: &Outline, entry: Option<&str>) -> Finding {
    let name = entry.unwrap_or("main");
    let message = format!(
        "The grader could not find `{name}` in your source, so a person will check this rule."
    );
    let offsets = outline.flaws.iter().map(|flaw| flaw.span.start);
    Finding::Doubtful(Evidence::new(outline, REASON, message, offsets))
}

/// Doubt, if a flaw may hide whole blocks or is one of the small ones that `matters`.
fn doubt(outline: &Outline, matters: impl Fn(&Flaw) -> bool) -> Option<Finding> {
    let flaws = outline.flaws.iter().filter(|flaw| flaw.structural || matters(flaw));
    let message =
        "The grader could not read part of your source, so a person will check this rule.";
    let evidence = Evidence::new(outline, REASON, message, flaws.map(|flaw| flaw.span.start));
    (!evidence.places.is_empty()).then_some(Finding::Doubtful(evidence))
}

pub fn hiding_blocks(outline: &Outline) -> Option<Finding> {
    doubt(outline, |_| false)
}

pub fn hiding_globals(outline: &Outline) -> Option<Finding> {
    doubt(outline, |flaw| {
        matches!(outline.regions[flaw.region].kind, RegionKind::Module(_))
            && words(outline.excerpt(&flaw.span)).count() > 1
    })
}

/// Doubt, if a flaw may hide a call to one of the submission's functions, or any of `also`.
pub fn hiding_calls<'a>(
    outline: &'a Outline,
    also: impl IntoIterator<Item = &'a str>,
) -> Option<Finding> {
    let names: HashSet<&str> =
        outline.functions.iter().map(|function| function.name.as_str()).chain(also).collect();
    doubt(outline, |flaw| words(outline.source(&flaw.span)).any(|word| names.contains(word)))
}

pub fn too_intricate(outline: &Outline) -> Finding {
    let message =
        "Your source is too intricate for the grader to follow, so a person will check this rule.";
    Finding::Doubtful(Evidence::new(outline, REASON, message, None))
}
