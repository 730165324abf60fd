//! One TOML file, and the problems found in it, each with its line.

use std::fmt;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::data::read_file;
use crate::text;

const LARGEST_DOCUMENT: u64 = 32 << 20;
/// Each wrong key costs one more pass over the file.
const MOST_WRONG_KEYS: usize = 40;
const MOST_PROBLEMS_SHOWN: usize = 100;

/// Where in a file something is written, in bytes.
type Span = Range<usize>;

/// Something wrong with a suite.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    file: PathBuf,
    line: Option<usize>,
    message: String,
}

impl Problem {
    pub fn new(file: &Path, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: None, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}: {}", self.file.display(), self.message),
            None => write!(formatter, "{}: {}", self.file.display(), self.message),
        }
    }
}

/// Everything wrong with a suite.
#[derive(Debug, Default)]
pub struct Problems(Vec<Problem>);

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        self.0.push(problem);
    }

    /// Keeps the value, or notes the problem at its place.
    pub fn take<T>(&mut self, place: &Place, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| self.add(place.problem(message))).ok()
    }

    pub fn into_lines(self) -> Vec<String> {
        self.0.iter().map(Problem::to_string).collect()
    }

    pub fn or<T>(mut self, value: T) -> Result<T, Self> {
        self.0.sort();
        self.0.dedup();
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the suite has {}", text::plural(self.0.len(), "problem"))?;
        for problem in self.0.iter().take(MOST_PROBLEMS_SHOWN) {
            write!(formatter, "\n  {problem}")?;
        }
        match self.0.len().saturating_sub(MOST_PROBLEMS_SHOWN) {
            0 => Ok(()),
            rest => write!(formatter, "\n  and {rest} more"),
        }
    }
}

/// A value that knows where it was written.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(transparent)]
pub struct At<T>(Spanned<T>);

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get_ref()
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// A line of a file.
pub struct Place<'a> {
    file: &'a Path,
    line: usize,
}

impl Place<'_> {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { line: Some(self.line), ..Problem::new(self.file, message) }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.file.display(), self.line)
    }
}

pub struct Document {
    pub path: PathBuf,
    pub text: String,
    line_ends: Vec<usize>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let bytes = read_file(path, LARGEST_DOCUMENT).map_err(|why| Problem::new(path, why))?;
        let text = text::decode(&bytes);
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Ok(Self { path: path.to_owned(), text, line_ends })
    }

    pub fn place<T>(&self, value: &At<T>) -> Place<'_> {
        self.place_at(value.0.span().start)
    }

    pub fn start(&self) -> Place<'_> {
        self.place_at(0)
    }

    fn place_at(&self, offset: usize) -> Place<'_> {
        Place { file: &self.path, line: 1 + self.line_ends.partition_point(|&end| end < offset) }
    }

    /// Where a path written in this file leads. Either kind of slash will do.
    pub fn resolve(&self, written: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
    }

    /// Whether it has this key at the top, as far as it can be read.
    pub fn has_key(&self, key: &str) -> bool {
        let is_set = |line: &str| {
            line.split_once('=').is_some_and(|(name, _)| name.trim().trim_matches('"') == key)
        };
        let is_top = |line: &&str| !line.starts_with('[');
        self.text.lines().map(str::trim).take_while(is_top).any(is_set)
            || DeTable::parse_recoverable(&self.text).0.get_ref().contains_key(key)
    }

    /// Reads as much as is valid. Serde stops at the first wrong key, so each is noted, taken out
    /// and the rest read again.
    pub fn parse<T: DeserializeOwned>(&self, problems: &mut Problems) -> Option<T> {
        self.salvage(problems).map(|(value, _)| value)
    }

    /// As `parse`, and tells which tables are no longer as they were written.
    pub fn salvage<T: DeserializeOwned>(&self, problems: &mut Problems) -> Option<(T, Cuts)> {
        let mut note = |error: &toml::de::Error| {
            let place = self.place_at(error.span().map_or(0, |span| span.start));
            let line = self.text.lines().nth(place.line - 1).unwrap_or_default();
            problems.add(place.problem(reword(error.message(), line)));
        };
        let (mut table, errors) = DeTable::parse_recoverable(&self.text);
        if let Some(first) = errors.iter().min_by_key(|error| error.span().map(|at| at.start)) {
            // What follows a slip of syntax is mostly its echo.
            note(first);
            return None;
        }
        let mut cuts = Cuts::default();
        for _ in 0..MOST_WRONG_KEYS {
            match T::deserialize(Deserializer::from(table.clone())) {
                Ok(value) => return Some((value, cuts)),
                Err(error) => {
                    // A key that is missing from such a table is likely the one taken out.
                    if error.span().is_none_or(|span| !cuts.0.contains(&span)) {
                        note(&error);
                    }
                    let holder = table.span();
                    cuts.0.push(remove_from_table(table.get_mut(), holder, &error.span()?)?);
                }
            }
        }
        None
    }
}

/// The tables that lost a wrong key, and the items that lists lost.
#[derive(Default)]
pub struct Cuts(Vec<Span>);

impl Cuts {
    pub fn spared<T>(&self, table: &At<T>) -> bool {
        !self.0.contains(&table.0.span())
    }
}

/// Takes out what is written at `wrong`, and returns the span to add to the `Cuts`.
fn remove_from_table(table: &mut DeTable, own: Span, wrong: &Span) -> Option<Span> {
    // Inner things first: the first of a list of tables has the same span as the list.
    if let Some(holder) = table.iter_mut().find_map(|(_, value)| remove_from(value, wrong)) {
        return Some(holder);
    }
    let before = table.len();
    let entries = std::mem::take(table).into_iter();
    *table =
        entries.filter(|(key, value)| key.span() != *wrong && value.span() != *wrong).collect();
    (table.len() < before).then_some(own)
}

fn remove_from(value: &mut Spanned<DeValue>, wrong: &Span) -> Option<Span> {
    let own = value.span();
    match value.get_mut() {
        DeValue::Table(table) => remove_from_table(table, own, wrong),
        DeValue::Array(items) if items.iter().any(|item| item.span() == *wrong) => {
            *items = items.iter().filter(|item| item.span() != *wrong).cloned().collect();
            Some(wrong.clone())
        }
        DeValue::Array(items) => items.iter_mut().find_map(|item| remove_from(item, wrong)),
        _ => None,
    }
}

/// Puts serde's message in a suite author's words.
fn reword(message: &str, line: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    for (start, noun) in [("unknown field", "key"), ("unknown variant", "value")] {
        if message.starts_with(start) {
            let word = quoted.next().unwrap_or_default();
            return format!("unknown {noun} `{word}`; {}", text::suggest(word, quoted));
        }
    }
    let words = [
        ("missing field", "missing key"),
        ("f64", "a number"),
        ("u32", "a whole number"),
        ("u8", "a whole number from 0 to 255"),
        ("a sequence", "a list"),
        ("sequence", "list"),
        ("a map", "a table"),
        ("map", "table"),
    ];
    let (what, expected) = message.rsplit_once("expected ").unwrap_or((message, ""));
    let plain = |part: &str| words.iter().fold(part.to_owned(), |part, (a, b)| part.replace(a, b));
    let message = match expected {
        "" => plain(what),
        _ if what.contains('"') => format!("{what}expected {}", plain(expected)),
        _ => format!("{}expected {}", plain(what), plain(expected)),
    };
    let advice = match line.split('=').next().unwrap_or_default().trim() {
        _ if line.contains(['“', '”', '‘', '’']) => " (use straight quotes)",
        _ if line.contains('\u{a0}') => " (this line has a no-break space)",
        "cpu" | "wall" | "grace" => " with a unit, such as \"2s\"",
        "memory" | "output" | "disk" => " with a unit, such as \"256MiB\"",
        _ => "",
    };
    format!("{}{advice}, in: {}", message.replace('\n', "; "), text::clip(line.trim(), 1))
}
