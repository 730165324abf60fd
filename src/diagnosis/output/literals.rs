//! Traces printed text back to the strings in the source.

use std::ops::Range;

use super::super::sources::{Sources, place_at};
use crate::place::Place;
use crate::submission::SourceFile;
use crate::syntax::Grammar;
use crate::text::pattern;

const MOST_LITERALS: usize = 2000;

/// A part of a string that is printed as it stands.
pub struct Literal {
    pub text: String,
    pub place: Place,
    /// Whether a value is printed just before it, and just after it.
    follows_value: bool,
    precedes_value: bool,
}

/// How a literal that was printed lies against a part of the output. The closest is greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contact {
    After,
    Before,
    Overlaps,
    Holds,
}

impl Literal {
    pub fn all_in(file: &SourceFile) -> Vec<Self> {
        let templates = pattern!("`[^`]*`").find_iter(&file.code).map(|it| it.range());
        let templates = templates.filter(|_| file.grammar == Some(Grammar::JavaScript));
        let placeholder =
            pattern!(r"%[-+#0,]*[\d*]*(\.[\d*]+)?(hh?|ll?|[Lz])?[diufFeEgGxXoscb]|\$?\{[^{}]*\}");
        let mut all = Vec::new();
        for span in file.strings().chain(templates).take(MOST_LITERALS) {
            let written = &file.text[span.clone()];
            let quotes = if written.len() > 5 && pattern!(r#"^("""|''')"#).is_match(written) {
                3
            } else {
                1
            };
            let pieces =
                Vec::from_iter(placeholder.split(&written[quotes..written.len() - quotes]));
            // What is joined to it in the code, unless that is the list of a format's values.
            let is_after =
                pattern!(r"[\w)\]]\s*(,|\+|<<)\s*\z").is_match(last_line(&file.code[..span.start]));
            let is_before = pieces.len() == 1
                && pattern!(r"\A[ \t]*(,|\+|<<)").is_match(&file.code[span.end..]);
            for (index, piece) in pieces.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
                all.push(Self {
                    text: unescaped(piece),
                    place: place_at(file, span.start),
                    follows_value: index > 0 || is_after,
                    precedes_value: index + 1 < pieces.len() || is_before,
                });
            }
        }
        all
    }

    /// Python's `print` puts a space between its values, so one may lie between.
    pub fn contact(&self, printed: &[u8], part: &Range<usize>) -> Option<Contact> {
        let length = self.text.len();
        let is_beside = |gap: Range<usize>| matches!(&printed[gap], b"" | b" ");
        let starts = part.start.saturating_sub(length + 1)..=(part.end + 1).min(printed.len());
        // Of a long part, only the start is looked at.
        let starts =
            starts.take(length + 200).filter(|at| printed[*at..].starts_with(self.text.as_bytes()));
        let contacts = starts.filter_map(|start| match start + length {
            end if start <= part.start
                && part.end <= end
                && (!part.is_empty() || (start < part.start && part.end < end)) =>
            {
                Some(Contact::Holds)
            }
            end if end <= part.start => is_beside(end..part.start).then_some(Contact::Before),
            _ if start >= part.end => is_beside(part.end..start).then_some(Contact::After),
            _ => Some(Contact::Overlaps),
        });
        contacts.max()
    }
}

fn last_line(code: &str) -> &str {
    code.rsplit('\n').next().unwrap_or_default()
}

fn unescaped(piece: &str) -> String {
    let plain =
        pattern!(r"\\(.)|%[%n]").replace_all(piece, |found: &regex::Captures| match &found[0] {
            "\\n" | "%n" => "\n".to_owned(),
            "\\t" => "\t".into(),
            "\\r" => "\r".into(),
            other => other[1..].into(),
        });
    plain.into()
}

/// The lines of the literals that lie closest to a part of the output, and of those the longest.
fn closest(
    printed: &[u8],
    part: &Range<usize>,
    sources: &Sources,
    fits: impl Fn(&Literal, Contact) -> bool,
) -> Vec<Place> {
    let contacts =
        sources.literals().iter().filter_map(|it| Some((it, it.contact(printed, part)?)));
    let ranked = contacts.filter(|(literal, contact)| fits(literal, *contact));
    let ranked = Vec::from_iter(
        ranked.map(|(it, contact)| (it, (!it.text.trim().is_empty(), contact, it.text.len()))),
    );
    let best = ranked.iter().map(|(_, rank)| *rank).max();
    ranked.iter().filter(|(_, rank)| Some(*rank) == best).map(|(it, _)| it.place.clone()).collect()
}

/// The lines that may have printed some text, or that print next to where it should be.
pub fn places_of_text(printed: &[u8], part: &Range<usize>, sources: &Sources) -> Vec<Place> {
    closest(printed, part, sources, |_, _| true)
}

/// The same for a value.
pub fn places_of_value(printed: &[u8], part: &Range<usize>, sources: &Sources) -> Vec<Place> {
    let prints = sources.prints();
    closest(printed, part, sources, |literal, contact| match contact {
        Contact::Before => literal.precedes_value && !literal.text.ends_with('\n'),
        Contact::After => literal.follows_value,
        // A lone letter is as likely to be one that the program compares with.
        _ => literal.text.len() > 1 || prints.contains(&literal.place),
    })
}

pub fn places_ending_at(printed: &[u8], end: usize, sources: &Sources) -> Vec<Place> {
    closest(printed, &(end.saturating_sub(1)..end), sources, |_, contact| contact == Contact::Holds)
}
