//! Changes to a student's source. None adds or removes a line before the end, so messages still fit.

use std::ops::Range;

use crate::files::File;
use crate::submission::SourceFile;
use crate::text;

pub struct Edits<'a> {
    pub sources: &'a [&'a SourceFile],
    changes: Vec<Vec<(Range<usize>, String)>>,
}

impl<'a> Edits<'a> {
    pub fn new(sources: &'a [&'a SourceFile]) -> Self {
        Self { sources, changes: vec![Vec::new(); sources.len()] }
    }

    pub fn files(&self) -> impl Iterator<Item = (usize, &'a SourceFile)> + use<'a> {
        self.sources.iter().copied().enumerate()
    }

    /// Does nothing, and says so, if an earlier change took some of the same text.
    pub fn replace(&mut self, file: usize, span: Range<usize>, text: impl Into<String>) -> bool {
        let changes = &mut self.changes[file];
        let is_free =
            changes.iter().all(|(taken, _)| taken.end <= span.start || span.end <= taken.start);
        let is_valid = is_free && self.sources[file].text.get(span.clone()).is_some();
        if is_valid {
            changes.push((span, text.into()));
        }
        is_valid
    }

    /// Keeps the directives, since half of an `#if` may lie within the span.
    pub fn erase(&mut self, file: usize, span: Range<usize>) {
        let source = self.sources[file];
        let lines =
            |text: &'a str| text.get(span.clone()).unwrap_or_default().split_inclusive('\n');
        let kept = lines(&source.code).zip(lines(&source.text)).map(|(code, line)| {
            let is_conditional = text::pattern!(r"^\s*#\s*(if|el|endif)").is_match(code);
            if is_conditional { code.to_owned() } else { text::blank(line) }
        });
        let kept: String = kept.collect();
        self.replace(file, span, kept);
    }

    pub fn append(&mut self, file: usize, line: &str) {
        let end = self.sources[file].text.len();
        self.replace(file, end..end, format!("\n\n{line}\n"));
    }

    pub fn finish(self) -> impl Iterator<Item = File> {
        self.sources.iter().zip(self.changes).map(|(source, mut changes)| {
            changes.sort_by_key(|(span, _)| (span.start, span.end));
            let mut text = source.text.clone();
            for (span, new) in changes.into_iter().rev() {
                text.replace_range(span, &new);
            }
            File::new(&source.path, text)
        })
    }
}
