//! Splits output into words, numbers and signs, each with the white space before it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// Only this many are compared, which bounds the time taken.
const MOST_ATOMS: usize = 1200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    Sign,
    /// It follows the last, to hold the white space at the end.
    End,
}

pub struct Atom<'a> {
    pub class: Class,
    pub text: &'a [u8],
    pub gap: &'a [u8],
    pub span: Range<usize>,
    /// Equal for atoms that differ only in their letter case, or in how a number is written.
    pub key: String,
    /// Counted from 1.
    pub line: usize,
}

pub struct Atoms<'a> {
    pub bytes: &'a [u8],
    pub all: Vec<Atom<'a>>,
    /// There is more than was split.
    pub is_cut: bool,
}

impl<'a> Atoms<'a> {
    pub fn new(bytes: &'a [u8], start: usize) -> Self {
        static ATOM: LazyLock<Regex> = LazyLock::new(|| {
            let number = r"(?:(?-u:\B)-)?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+(?-u:\b))?";
            Regex::new(&format!(
                r"({number})|(\p{{L}}[\p{{L}}\p{{M}}]*)|[^ \t-\r]|(?-u:[\x80-\xff])"
            ))
            .expect("the pattern is valid")
        });
        let (mut all, mut at, mut line) = (Vec::new(), start, 1 + breaks(&bytes[..start]));
        while all.last().is_none_or(|last: &Atom| last.class != Class::End) {
            let found = ATOM.captures_at(bytes, at).filter(|_| all.len() < MOST_ATOMS);
            let (class, span) = match &found {
                Some(found) if found.get(1).is_some() => (Class::Number, found.get_match().range()),
                Some(found) if found.get(2).is_some() => (Class::Word, found.get_match().range()),
                Some(found) => (Class::Sign, found.get_match().range()),
                None if all.len() < MOST_ATOMS => (Class::End, bytes.len()..bytes.len()),
                None => (Class::End, at..at),
            };
            let (text, gap) = (&bytes[span.clone()], &bytes[at..span.start]);
            line += breaks(gap);
            at = span.end;
            all.push(Atom { class, text, gap, span, key: key(class, text), line });
        }
        Self { bytes, is_cut: all.len() > MOST_ATOMS, all }
    }

    /// Of no atoms, the white space where they would be.
    pub fn span(&self, atoms: &Range<usize>) -> Range<usize> {
        let first = &self.all[atoms.start];
        match atoms.is_empty() {
            true => first.span.start - first.gap.len()..first.span.start,
            false => first.span.start..self.all[atoms.end - 1].span.end,
        }
    }

    pub fn text(&self, atoms: &Range<usize>) -> &'a [u8] {
        &self.bytes[self.span(atoms)]
    }

    /// Without their white space.
    pub fn joined(&self, atoms: &Range<usize>) -> String {
        self.all[atoms.clone()].iter().map(|atom| String::from_utf8_lossy(atom.text)).collect()
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.all[index].class == Class::End || self.all[index].gap.contains(&b'\n')
    }

    pub fn are_whole_lines(&self, atoms: &Range<usize>) -> bool {
        self.starts_line(atoms.start) && self.starts_line(atoms.end)
    }

    pub fn numbers(&self, atoms: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        atoms.filter(|index| self.all[*index].class == Class::Number)
    }
}

pub fn keys<'a>(atoms: &'a [Atom]) -> Vec<&'a str> {
    atoms.iter().map(|atom| atom.key.as_str()).collect()
}

pub fn breaks(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

fn key(class: Class, text: &[u8]) -> String {
    let text = crate::text::visible(text);
    match class {
        // A lone letter is often an answer, such as a grade.
        Class::Word if text.chars().count() > 1 => text.to_lowercase(),
        Class::Number if !text.contains(['e', 'E']) => {
            let digits = text.trim_start_matches(['-', '0']);
            let digits = if digits.contains('.') { digits.trim_end_matches('0') } else { digits };
            match digits.trim_end_matches('.') {
                "" => "0".into(),
                digits => format!("{}{digits}", if text.starts_with('-') { "-" } else { "" }),
            }
        }
        _ => text,
    }
}

impl Atom<'_> {
    pub fn value(&self) -> Option<f64> {
        str::from_utf8(self.text).ok().filter(|_| self.class == Class::Number)?.parse().ok()
    }

    /// How many places after the point a number shows. With an exponent there may be fewer than none.
    pub fn decimals(&self) -> i32 {
        let text = String::from_utf8_lossy(self.text);
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        (decimals as i32).saturating_sub(exponent.parse().unwrap_or(0))
    }

    pub fn has_exponent(&self) -> bool {
        self.text.iter().any(|byte| b"eE".contains(byte))
    }

    /// Whether a number is this one, rounded to fewer places or shown to more.
    pub fn is_written_as(&self, printed: &Self) -> bool {
        let (Some(wanted), Some(found)) = (self.value(), printed.value()) else { return false };
        let places = self.decimals().min(printed.decimals());
        // A whole number in place of a fraction is more often a division that dropped it.
        let has_exponent = self.has_exponent() || printed.has_exponent();
        let allowed = if places > 0 || has_exponent {
            0.500_001 * 10_f64.powi(places.saturating_neg())
        } else {
            1e-6
        };
        self.key == printed.key
            || (self.decimals() != printed.decimals() && (wanted - found).abs() <= allowed)
    }
}
