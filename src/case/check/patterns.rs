//! Checks that look for something in the output, or for nothing.

use regex::bytes::Regex;

use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::text::{is_blank, quoted};

#[derive(Clone, Debug)]
pub struct Pattern {
    pub written: String,
    pub regex: Regex,
    /// What it matches, in words for students.
    pub description: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Contains {
    pub texts: Vec<String>,
    /// False if each must be absent.
    pub wanted: bool,
    pub ignore_case: bool,
}

pub fn regex(pattern: &Pattern, printed: &[u8]) -> Judgement {
    if pattern.regex.is_match(&with_line_feeds(printed)) {
        return Judgement::passed();
    }
    let message = match &pattern.description {
        Some(description) => format!("The output must have {description}."),
        None => format!("Nothing in the output matches the pattern {}.", quoted(&pattern.written)),
    };
    Judgement::wrong(Reason::NoMatch, message)
}

pub fn contains(check: &Contains, printed: &[u8]) -> Judgement {
    let Contains { ref texts, wanted, ignore_case } = *check;
    let fold =
        |bytes: &[u8]| if ignore_case { super::compare::lower_case(bytes) } else { bytes.to_vec() };
    let printed = fold(&with_line_feeds(printed));
    let is_present =
        |text: &&String| memchr::memmem::find(&printed, &fold(text.as_bytes())).is_some();
    match texts.iter().find(|text| is_present(text) != wanted) {
        None => Judgement::passed(),
        Some(text) if wanted => Judgement::wrong(
            Reason::MissingText,
            format!("The output must contain {}.", quoted(text)),
        ),
        Some(text) => Judgement::wrong(
            Reason::ForbiddenText,
            format!("The output must not contain {}.", quoted(text)),
        ),
    }
}

pub fn silence(printed: &[u8]) -> Judgement {
    if is_blank(printed) {
        return Judgement::passed();
    }
    Judgement::wrong(Reason::UnexpectedOutput, "The program must print nothing here.")
}

fn with_line_feeds(printed: &[u8]) -> Vec<u8> {
    let is_before_feed = |at: usize| printed[at] == b'\r' && printed.get(at + 1) == Some(&b'\n');
    (0..printed.len()).filter(|&at| !is_before_feed(at)).map(|at| printed[at]).collect()
}
