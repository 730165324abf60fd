//! Reads the uncaught errors of a program that is part the student's and part the instructor's.
//!
//! A program can forge one, and gains only a review or a `grader-error`.

mod fault;
mod redact;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::text::pattern;

/// Who wrote each source file of a program. It is empty if the student wrote them all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Authorship {
    pub(super) files: Vec<Source>,
    /// The one that a harness calls.
    pub(super) function: Option<String>,
    /// Some of the JavaScript files are ES modules, and some are CommonJS.
    pub(super) mixes_modules: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub path: String,
    pub author: Author,
    pub text: String,
    /// The text with comments and strings blanked.
    pub code: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Author {
    Student,
    /// The instructor's, and public.
    Provided,
    Harness,
}

/// One uncaught error.
#[derive(Default)]
struct Traceback<'a> {
    /// The innermost first. Those in libraries are left out.
    frames: Vec<Frame<'a>>,
    /// The line that has its type and its message.
    error: &'a str,
    /// It was raised inside a library's reader of input.
    is_in_reader: bool,
}

struct Frame<'a> {
    file: &'a Source,
    line: usize,
    /// The part of the line that Python underlines.
    marked: Option<String>,
}

impl Authorship {
    fn by(&self, wanted: fn(Author) -> bool) -> impl Iterator<Item = &Source> {
        self.files.iter().filter(move |file| wanted(file.author))
    }

    /// The file at a path in a traceback. Java gives a bare name.
    fn file(&self, path: &str) -> Option<&Source> {
        let is_library = pattern!(r"/lib(64)?/python\d|-packages/|/node_modules/|^/rustc/|^node:");
        let ends_with = |long: &str, short: &str| {
            long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        // An ES module is named by its URL.
        let unescaped = path.replace("%20", " ");
        let matches =
            |file: &&Source| ends_with(&unescaped, &file.path) || ends_with(&file.path, path);
        let found = self.files.iter().filter(matches).max_by_key(|file| file.path.len());
        found.filter(|_| !is_library.is_match(path))
    }

    fn frame(&self, place: &regex::Captures) -> Option<Frame<'_>> {
        Some(Frame { file: self.file(&place[1])?, line: place[2].parse().ok()?, marked: None })
    }

    fn tracebacks<'a>(&'a self, said: &'a str) -> Vec<Traceback<'a>> {
        let lines = Vec::from_iter(said.lines());
        let at = pattern!(r"^\s+at (?:.*?\()?(.+?):(\d+)(?::\d+)?\)?(?: \{)?$");
        let (mut all, mut python) = (Vec::<Traceback>::new(), None::<Traceback>);
        let mut is_in_stack = false;
        for (index, &line) in lines.iter().enumerate() {
            let after = |count: usize| lines.get(index + count).copied().unwrap_or_default();
            if let Some(place) = python_place(line) {
                let marked = underlined(after(1), after(2));
                let frame = self.frame(&place).map(|frame| Frame { marked, ..frame });
                python.get_or_insert_default().frames.splice(..0, frame);
            } else if let Some(traceback) = python.take_if(|_| !line.starts_with(' ')) {
                all.push(Traceback { error: line, ..traceback });
            } else if let Some(place) = panic_place(line) {
                let frames = Vec::from_iter(self.frame(&place));
                let error = if line.ends_with(':') { after(1) } else { line };
                all.push(Traceback { frames, error, is_in_reader: false });
            } else if pattern!(r"^(Exception in thread |Caused by: |\w*Error\b)").is_match(line) {
                all.push(Traceback { error: line, ..Traceback::default() });
                is_in_stack = true;
            } else if let Some(last) = all.last_mut().filter(|_| is_in_stack) {
                last.is_in_reader |= line.contains("java.util.Scanner.");
                // Java's own classes have the name of their module before them.
                let place = at.captures(line).filter(|_| !line.contains("at java."));
                last.frames.extend(place.and_then(|place| self.frame(&place)));
            }
        }
        all.retain(|traceback| !traceback.frames.is_empty());
        all
    }
}

/// Tabs are kept, since Java's frames begin with one.
fn without_colour(text: &str) -> Cow<'_, str> {
    pattern!(r"\x1b\[[\d;]*m|\r").replace_all(text, "")
}

fn python_place(line: &str) -> Option<regex::Captures<'_>> {
    pattern!(r#"^[ |]+File "(.*)", line (\d+)"#).captures(line)
}

fn panic_place(line: &str) -> Option<regex::Captures<'_>> {
    pattern!(r"panicked at (?:'.*', )?(.+\.rs):(\d+):\d+").captures(line)
}

fn is_underline(line: &str) -> bool {
    pattern!(r"^[\s|]*[~^]+\s*$").is_match(line)
}

fn underlined(line: &str, marks: &str) -> Option<String> {
    let marked = line.chars().zip(marks.chars()).filter(|(_, mark)| "~^".contains(*mark));
    is_underline(marks).then(|| marked.map(|(letter, _)| letter).collect())
}
