//! Takes a harness's source out of what a program printed, since it may hold hidden answers.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Author, Authorship, is_underline, panic_place, python_place, without_colour};
use crate::outcome::{Judgement, Observation};
use crate::paths::file_name;
use crate::text::pattern;

/// A line that was clipped for showing is known by this many of its first characters.
const KNOWN_BY: usize = 24;

/// What the lines that follow are.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Output,
    /// The statement of a Python frame, for as long as they are indented this far.
    Statement {
        indent: usize,
        is_secret: bool,
    },
    /// The one line that Node quotes above an error.
    Quote,
    /// The expression of an assertion, up to the stack.
    Assertion,
}

impl Authorship {
    /// Returns the lines that were taken out.
    pub fn redact(&self, seen: &mut Observation) -> Vec<String> {
        let mut removed = Vec::new();
        let stderr = &mut seen.run.stderr;
        if stderr.omitted == 0 {
            stderr.head.append(&mut stderr.tail);
        }
        self.redact_stream(&mut stderr.head, Next::Output, &mut removed);
        // The end of a long stream may begin in the middle of a frame.
        self.redact_stream(&mut stderr.tail, Next::Quote, &mut removed);
        self.redact_stream(&mut seen.run.stdout, Next::Output, &mut removed);
        let run = &mut seen.run;
        for stream in [&mut run.stderr.head, &mut run.stderr.tail, &mut run.stdout] {
            without_c_assertions(stream, &mut removed);
        }
        if let Some(verdict) = seen.verdict.as_mut().filter(|_| !removed.is_empty()) {
            scrub(verdict, &removed);
        }
        removed
    }

    /// The check of a script's syntax quotes the lines that it warns of.
    pub fn redact_log(&self, log: String) -> String {
        let mut log = log.into_bytes();
        self.redact_stream(&mut log, Next::Output, &mut Vec::new());
        String::from_utf8_lossy(&log).into()
    }

    fn redact_stream(&self, stream: &mut Vec<u8>, mut next: Next, removed: &mut Vec<String>) {
        let harness = || self.by(|author| author == Author::Harness);
        let is_named = |name: &str| memchr::memmem::find(stream, name.as_bytes()).is_some();
        if !harness().any(|file| is_named(file_name(&file.path))) {
            return;
        }
        // Warnings and test frameworks quote source in forms of their own.
        let lines = harness().flat_map(|file| file.text.lines().zip(file.code.lines()));
        let is_code = |code: &str| code.contains(['(', '=', '[']);
        let source: HashSet<&str> =
            lines.filter(|(_, code)| is_code(code)).map(|(text, _)| text.trim()).collect();
        let is_secret = |path: &str| self.file(path).is_some_and(|it| it.author == Author::Harness);
        let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '|']).len();
        let (mut kept, mut was_removed) = (Vec::new(), false);
        for raw in stream.split_inclusive(|&byte| byte == b'\n') {
            let text = String::from_utf8_lossy(raw);
            let line = without_colour(text.trim_end_matches('\n'));
            let is_stack = pattern!(r"^(\s+at |note: |stack backtrace)").is_match(&line);
            let is_quoted = match next {
                _ if python_place(&line).is_some() => false,
                Next::Statement { indent, is_secret } if indent_of(&line) >= indent => is_secret,
                Next::Quote => true,
                Next::Assertion if !is_stack => !line.is_empty(),
                _ => {
                    (was_removed && is_underline(&line))
                        || source.contains(line.trim_start_matches([' ', '>', '|']).trim())
                }
            };
            let is_panic =
                next == Next::Output && panic_place(&line).is_some_and(|it| is_secret(&it[1]));
            was_removed = is_quoted;
            next = if let Some(place) = python_place(&line) {
                Next::Statement { indent: indent_of(&line) + 2, is_secret: is_secret(&place[1]) }
            } else if line.rsplit_once(':').is_some_and(|(path, number)| {
                number.parse::<u32>().is_ok() && !is_stack && is_secret(path)
            }) {
                Next::Quote
            } else if let Some(place) = pattern!(r"^(.+?):\d+: \w+Warning: ").captures(&line) {
                Next::Statement { indent: 2, is_secret: is_secret(&place[1]) }
            } else if line.ends_with("The expression evaluated to a falsy value:") {
                Next::Assertion
            } else {
                match next {
                    Next::Statement { indent, .. } if indent_of(&line) >= indent => next,
                    Next::Statement { .. } if line.trim().is_empty() => next,
                    Next::Assertion if !is_stack => next,
                    _ => Next::Output,
                }
            };
            if is_quoted {
                removed.push(line.trim().to_owned());
            } else if let Some((before, _)) = line.split_once("assertion failed: ")
                && (is_panic || self.ends_in_panic(&kept))
            {
                kept.extend(format!("{before}assertion failed\n").bytes());
                removed.push(line.trim().to_owned());
                next = Next::Assertion;
            } else {
                kept.extend(raw);
            }
        }
        *stream = kept;
    }

    /// Whether the last line says that the harness panicked.
    fn ends_in_panic(&self, printed: &[u8]) -> bool {
        let last = printed.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
        let last = String::from_utf8_lossy(last.unwrap_or_default());
        let file = panic_place(&last).and_then(|place| self.file(&place[1]));
        file.is_some_and(|file| file.author == Author::Harness)
    }
}

/// In C and C++, `assert` prints its expression, and the function that it is in.
fn without_c_assertions(stream: &mut Vec<u8>, removed: &mut Vec<String>) {
    if memchr::memmem::find(stream, b"Assertion `").is_none() {
        return;
    }
    let assertion = pattern!(r"(\.grader/harness/[^:\n]*:\d+: )(.*Assertion `.*)");
    let text = String::from_utf8_lossy(stream);
    removed.extend(assertion.captures_iter(&text).map(|found| found[2].to_owned()));
    if let Cow::Owned(text) = assertion.replace_all(&text, "${1}Assertion failed.") {
        *stream = text.into_bytes();
    }
}

/// A driver gives its verdict while the program runs, and so has quoted the output already.
fn scrub(verdict: &mut Judgement, removed: &[String]) {
    let removed = removed.iter().filter(|line| line.len() > 3);
    let starts =
        HashSet::<String>::from_iter(removed.map(|it| it.chars().take(KNOWN_BY).collect()));
    let evidence = &mut *verdict.evidence;
    let texts = [&mut evidence.printed, &mut evidence.difference, &mut evidence.stderr];
    for text in texts.into_iter().flatten().chain([&mut verdict.message]) {
        let is_clean =
            |line: &&str| !is_underline(line) && !starts.iter().any(|it| line.contains(it));
        *text = Vec::from_iter(text.lines().filter(is_clean)).join("\n");
    }
}
