//! Finds the smallest explanation of how an output differs from the expected one.

mod alignment;
mod answers;
mod atoms;
mod differences;
mod literals;
mod sentences;
#[cfg(test)]
mod tests;

pub use answers::Answers;
pub use literals::{Literal, places_ending_at};

use std::ops::Range;

use super::sources::{Sources, sole};
use crate::case::Comparison;
use crate::mistake::{Kind, Mistake};
use crate::place::Place;
use crate::text::{self, pattern};
use atoms::Atoms;
use differences::{Comparer, Difference};
use literals::Contact;

/// How much of what is the same is looked at, before the first difference.
const BYTES_BEFORE: usize = 400;
/// Outputs whose order is free are compared only up to this size.
const LARGEST_UNORDERED: usize = 16 << 10;

pub struct Outputs<'a> {
    pub expected: &'a [u8],
    pub printed: &'a [u8],
    pub comparison: Comparison,
    pub answers: &'a Answers,
}

pub fn explain(outputs: &Outputs, sources: &Sources) -> Option<Mistake> {
    let &Outputs { expected, printed, comparison, answers } = outputs;
    if text::is_binary(expected)
        || comparison.any_order && expected.len().max(printed.len()) > LARGEST_UNORDERED
    {
        return None;
    }
    let unmatched = comparison.any_order.then(|| without_shared_lines(expected, printed));
    let (expected, printed) = unmatched.as_ref().map_or((expected, printed), |(a, b)| (a, b));
    let same = expected.iter().zip(printed).take_while(|(a, b)| a == b).count();
    let start = memchr::memrchr(b'\n', &expected[..same.saturating_sub(BYTES_BEFORE)])
        .map_or(same.saturating_sub(BYTES_BEFORE), |at| at + 1);
    let (expected, printed) = (Atoms::new(expected, start), Atoms::new(printed, start));
    let comparer = Comparer { expected, printed, comparison, answers, sources };
    let (mut all, is_whole) = comparer.differences();
    comparer.join_rewordings(&mut all);
    all.sort_by_key(|it| std::cmp::Reverse(gravity(it)));
    let first = all.first()?;
    let (sentence, others) =
        (comparer.sentence(first), all.iter().filter(|it| it.kind != first.kind));
    let second = others.map(|it| comparer.sentence(it)).find(|it| *it != sentence);
    let mut message =
        comparer.verdict(first, &all).filter(|_| is_whole).unwrap_or_default().to_owned();
    message += &sentence;
    let places = comparer.places(first);
    // The value may have gone wrong long before.
    let printer = places.first().filter(|_| first.kind == Kind::WrongValue);
    message.extend(printer.map(|place| format!(" It is printed at {place}.")));
    message.extend(second.map(|it| format!(" There is more to mend. {it}")));
    let (signature, is_cosmetic) = (comparer.signature(first), all.iter().all(|it| it.is_cosmetic));
    let mistake = Mistake { signature, is_cosmetic, ..Mistake::new(first.kind, message) };
    Some(sources.at(mistake, places))
}

fn gravity(difference: &Difference) -> u8 {
    match difference.kind {
        Kind::WrongValue => 7,
        Kind::Order => 6,
        _ if !difference.is_cosmetic => 5,
        Kind::Wording => 4,
        Kind::ExtraText | Kind::MissingText => 3,
        Kind::NumberFormat => 2,
        Kind::LetterCase => 1,
        _ => 0,
    }
}

fn without_shared_lines(expected: &[u8], printed: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let lines = |text| {
        <[u8]>::trim_ascii_end(text).split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
    };
    let (mut wanted, mut found) = (Vec::from_iter(lines(expected)), Vec::from_iter(lines(printed)));
    wanted
        .retain(|line| found.iter().position(|it| it == line).map(|at| found.remove(at)).is_none());
    (wanted.join(&b'\n'), found.join(&b'\n'))
}

impl Comparer<'_> {
    /// Words that are missing from a line and others that are added to it are one rewording.
    fn join_rewordings(&self, all: &mut [Difference]) {
        let line = |it: &Difference| {
            let is_at_end = it.found.is_empty() && !self.expected.starts_line(it.wanted.start);
            self.printed.all[it.found.start.saturating_sub(usize::from(is_at_end))].line
        };
        let is_text = |it: &Difference| {
            let has_number = self
                .expected
                .numbers(it.wanted.clone())
                .chain(self.printed.numbers(it.found.clone()))
                .next()
                .is_some();
            let is_line = !it.wanted.is_empty() && self.expected.are_whole_lines(&it.wanted);
            it.kind == Kind::Wording
                || matches!(it.kind, Kind::ExtraText | Kind::MissingText) && !has_number && !is_line
        };
        let texts =
            Vec::from_iter(all.iter().filter(|it| is_text(it)).map(|it| (line(it), it.kind)));
        for difference in all.iter_mut().filter(|it| is_text(it) && it.kind != Kind::Wording) {
            if texts.iter().any(|(at, kind)| *at == line(difference) && *kind != difference.kind) {
                (difference.kind, difference.is_cosmetic) = (Kind::Wording, true);
            }
        }
    }

    fn places(&self, difference: &Difference) -> Vec<Place> {
        let (sources, printed) = (self.sources, self.printed.bytes);
        let first = difference.found.start..difference.found.end.min(difference.found.start + 1);
        let part = self.printed.span(&first);
        let of_value = || literals::places_of_value(printed, &part, sources);
        // A line that prints nothing but a string cannot have printed a value.
        let is_plain = pattern!(r"(\(|<<)\s*(<<\s*(std::)?endl\s*)?\)?\s*;?\s*\}?\s*$");
        let interpolates = pattern!(r#"["'`].*\{\w.*\}"#);
        let has_value = |it: &Place| {
            !is_plain.is_match(sources.line(it)) || interpolates.is_match(sources.text(it))
        };
        let mut prints = sources.prints();
        let any_print = sole(prints.clone());
        prints.retain(has_value);
        let atom = match difference.found.is_empty() {
            true => &self.expected.all[difference.wanted.start],
            false => &self.printed.all[difference.found.start],
        };
        let places = match difference.kind {
            Kind::WrongValue | Kind::MissingText
                if !difference.is_cosmetic && self.is_drawn(atom) =>
            {
                let drawing =
                    sources.literals().iter().filter(|it| it.text.trim().as_bytes() == atom.text);
                return Vec::from_iter(sole(drawing.map(|it| it.place.clone())));
            }
            // Which of several lines it was, only the run knows.
            Kind::WrongValue | Kind::Order => Vec::from_iter(sole(of_value())),
            Kind::NumberFormat => of_value(),
            // No line of the source has this one, so none is the line to mend.
            Kind::MissingText
                if difference.is_cosmetic && self.expected.are_whole_lines(&difference.wanted) =>
            {
                return Vec::new();
            }
            Kind::MissingText if !difference.is_cosmetic => {
                self.places_of_missing(difference, &part)
            }
            Kind::ExtraText if self.printed.numbers(first).next().is_some() => of_value(),
            _ => literals::places_of_text(printed, &part, sources),
        };
        if places.is_empty() { Vec::from_iter(sole(prints).or(any_print)) } else { places }
    }

    /// The lines that would have printed it, or else those that print the rest of its line.
    fn places_of_missing(
        &self,
        Difference { wanted, .. }: &Difference,
        part: &Range<usize>,
    ) -> Vec<Place> {
        let (expected, span) = (self.expected.bytes, self.expected.span(wanted));
        let unreached = self.sources.literals().iter().filter(|it| {
            it.text.trim().len() > 2 && it.contact(expected, &span) >= Some(Contact::Overlaps)
        });
        let unreached = Vec::from_iter(unreached.map(|it| it.place.clone()));
        let has_number = self.expected.numbers(wanted.clone()).next().is_some();
        match unreached.is_empty() && !has_number && !self.expected.are_whole_lines(wanted) {
            true => literals::places_of_text(self.printed.bytes, part, self.sources),
            false => unreached,
        }
    }
}
