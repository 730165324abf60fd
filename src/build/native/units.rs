//! Chooses the student's files to name to the compiler.

use super::fixes::Fixes;
use super::includes::harness_include;
use super::supplied::Supplied;
use super::unit_tests::is_test;
use crate::files::File;
use crate::language::Language;
use crate::paths::{as_argument, extension, is_header};
use crate::submission::SourceFile;
use crate::suite::Harness;

const WRAPPER: &str = ".grader/answer";

/// Whether it is likely a student's test of an answer that lies elsewhere.
pub fn is_only_main(source: &SourceFile) -> bool {
    // A `main` that is broken may not have been parsed.
    source.declares_start() && source.definitions.len() == usize::from(source.main().is_some())
}

/// These files, and those of `all` that they include, themselves or through others.
pub fn with_included<'a>(files: &[&'a SourceFile], all: &[&'a SourceFile]) -> Vec<&'a SourceFile> {
    let (mut found, mut next) = (files.to_vec(), 0);
    while let Some(&user) = found.get(next) {
        for &file in all {
            if found.iter().all(|known| known.path != file.path) && user.includes_file(&file.path) {
                found.push(file);
            }
        }
        next += 1;
    }
    found
}

#[derive(Default)]
pub struct Units<'a> {
    pub sources: Vec<&'a SourceFile>,
    /// Includes an answer that is all in headers, and then the harness's epilogue.
    pub wrapper: Option<File>,
    /// The headers in a driver's wrapper.
    pub wrapped: Vec<&'a SourceFile>,
    /// Such headers, if the instructor's `main` must see them, as for a template.
    pub shown: Vec<String>,
    /// The sources and the wrapper, as a command has them.
    pub words: Vec<String>,
}

impl<'a> Units<'a> {
    pub(super) fn new(
        all: &[&'a SourceFile],
        supplied: &Supplied,
        harness: Option<&Harness>,
        fixes: &Fixes,
        language: &Language,
    ) -> Self {
        let is_included = |source: &SourceFile| {
            all.iter().any(|other| other.path != source.path && other.includes_file(&source.path))
        };
        let mut units = Self::default();
        for (index, &source) in all.iter().enumerate() {
            let is_start = index == 0 && (source.declares_start() || supplied.files.is_empty());
            let is_unit = is_start || !(is_header(&source.path) || is_included(source));
            if is_unit && !supplied.includes(&source.path) {
                units.sources.push(source);
                units.name(&source.path, language);
            }
        }
        let epilogue = harness.and_then(|harness| harness.epilogue.as_ref());
        let is_unseen = |it: &&&SourceFile| epilogue.is_some() || !supplied.includes(&it.path);
        let mut outermost = Vec::from_iter(all.iter().filter(|it| !is_included(it)));
        if outermost.is_empty() {
            // A template's header and its source may include each other.
            outermost.extend(all.iter().find(|it| is_header(&it.path)));
        }
        let headers =
            Vec::from_iter(outermost.into_iter().filter(is_unseen).map(|it| it.path.clone()));
        if !units.sources.is_empty() || headers.is_empty() {
            return units;
        }
        if fixes.shows_headers && epilogue.is_none() {
            units.shown = headers;
        } else {
            let mut text =
                String::from_iter(headers.iter().map(|it| format!("#include \"../{it}\"\n")));
            text.extend(epilogue.map(|file| harness_include(&file.path)));
            units.wrapper = Some(File::new(WRAPPER, text));
            units.name(WRAPPER, language);
        }
        units
    }

    /// Every source, and a wrapper for the headers with code in them that no source includes.
    pub(super) fn for_driver(
        all: &[&'a SourceFile],
        supplied: &Supplied,
        language: &Language,
    ) -> Self {
        let is_included = |source: &SourceFile| {
            all.iter().any(|other| other.path != source.path && other.includes_file(&source.path))
        };
        let mut units = Self::default();
        for &source in all.iter().filter(|it| !is_header(&it.path)) {
            if !is_included(source) && !supplied.includes(&source.path) {
                units.sources.push(source);
                units.name(&source.path, language);
            }
        }
        let mut seen = with_included(&units.sources, all);
        let mut headers =
            Vec::from_iter(all.iter().filter(|it| is_header(&it.path) && it.code.contains('{')));
        headers.sort_by_key(|header| is_included(header));
        // A test includes what it needs, and a second copy would be defined twice.
        if supplied.files.iter().any(|file| is_test(&file.path)) {
            headers.clear();
        }
        for &header in headers {
            if seen.iter().all(|known| known.path != header.path) {
                seen.extend(with_included(&[header], all));
                units.wrapped.push(header);
            }
        }
        if units.sources.is_empty() || !units.wrapped.is_empty() {
            let lines = units.wrapped.iter().map(|it| format!("#include \"../{}\"\n", it.path));
            units.wrapper = Some(File::new(WRAPPER, String::from_iter(lines)));
            units.name(WRAPPER, language);
        }
        units
    }

    pub fn has_own(&self) -> bool {
        !self.sources.is_empty()
    }

    fn name(&mut self, path: &str, language: &Language) {
        let path = as_argument(path);
        if matches!(extension(&path), Some("c" | "cc" | "cpp" | "cxx" | "c++")) {
            self.words.push(path);
        } else {
            let kind = if language.is_cpp() { "-xc++" } else { "-xc" };
            self.words.extend([kind.to_owned(), path, "-xnone".to_owned()]);
        }
    }
}
