//! The test files as they are compiled, and the part of a student's work that goes with them.

use std::ops::Range;
use std::sync::Arc;

use regex::Regex;

use super::library;
use crate::build::Job;
use crate::build::compiler::within;
use crate::build::native::dependencies::resolve;
use crate::build::native::driver::DRIVER_FOLDER;
use crate::build::native::includes::relative;
use crate::build::native::provided::{is_code, is_source};
use crate::build::native::unit_tests::TESTS_FOLDER;
use crate::build::native::units::is_only_main;
use crate::files::File;
use crate::language::Language;
use crate::paths::{file_name, file_stem, folder_of, is_header};
use crate::submission::{Program, SourceFile, Submission};
use crate::syntax::Grammar;
use crate::text::pattern;

pub struct Tests {
    pub files: Vec<File>,
    sources: Vec<SourceFile>,
}

impl Tests {
    pub fn read(tests: &[File], provided: &[&File]) -> Self {
        let cpp = Language { grammar: Some(Grammar::Cpp), ..Language::default() };
        let tests = tests.iter().filter(|file| !library::is_part(&file.path));
        let laid = Vec::from_iter(tests.map(|file| within(TESTS_FOLDER, file)));
        let (code, mut files): (Vec<File>, Vec<File>) =
            laid.iter().cloned().partition(|file| is_code(&file.path));
        let sources = Vec::from_iter(code.iter().map(|file| SourceFile::new(file, &cpp)));
        files.extend(sources.iter().map(|source| joined(source, &laid, provided)));
        Self { files, sources }
    }

    pub fn any(&self, signs: &Regex) -> bool {
        self.sources.iter().any(|source| signs.is_match(&source.code))
    }

    fn include(&self, path: &str) -> bool {
        self.sources.iter().any(|source| source.includes_file(path))
    }

    /// Without any copy of GoogleTest or of these files, and without the student's own tests.
    pub fn work_of(&self, job: &Job) -> (Program, Submission) {
        let is_copy = |path: &str| {
            let is_named = |test: &SourceFile| file_name(&test.path) == file_name(path);
            library::is_part(path) || (is_source(path) && self.sources.iter().any(is_named))
        };
        let is_test = |source: &SourceFile| {
            let has_framework = source.includes().any(library::is_part)
                && pattern!(r"\b(TEST(_F|_P)?|TYPED_TEST\w*|RUN_ALL_TESTS)\s*\(")
                    .is_match(&source.code);
            // What the tests include would be defined twice.
            let shares_source = is_only_main(source)
                && source.includes().any(|spelt| is_source(spelt) && self.include(spelt));
            let is_own_test = has_framework && !is_header(&source.path) && !has_answer(source, job);
            (is_own_test || shares_source) && !self.include(&source.path)
        };
        let mut submission = job.submission.clone();
        let mut program = job.program.clone();
        let all = program.files.iter().chain(&program.spare);
        let tests = Vec::from_iter(all.filter(|it| is_test(it)).map(|it| it.path.clone()));
        let is_kept = |path: &String| !is_copy(path) && !tests.contains(path);
        submission.files.retain(|file| is_kept(&file.path));
        program.files.retain(|file| is_kept(&file.path));
        program.spare.retain(|file| is_kept(&file.path));
        if program.files.is_empty() {
            let included = submission.files.iter().filter(|file| self.include(&file.path));
            program
                .files
                .extend(included.map(|file| Arc::new(SourceFile::new(file, job.language))));
        }
        (program, submission)
    }
}

/// Whether a file with tests in it is also the source of a header.
fn has_answer(source: &SourceFile, job: &Job) -> bool {
    let headers = job.submission.files.iter().filter(|file| is_header(&file.path));
    let named = headers.filter(|header| source.includes_file(&header.path));
    named
        .map(|it| file_stem(&it.path))
        .any(|stem| stem.eq_ignore_ascii_case(file_stem(&source.path)))
}

/// The file, joined to the listener. Its lines keep their numbers.
fn joined(source: &SourceFile, tests: &[File], provided: &[&File]) -> File {
    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    let folder = folder_of(&source.path);
    // It was written for the instructor's folders, which a submission need not have.
    for spelt in source.includes() {
        let start = spelt.as_ptr().addr() - source.text.as_ptr().addr();
        let is_beside = tests.iter().any(|file| file.path == resolve(&format!("{folder}{spelt}")));
        if is_beside || !source.text[..start].ends_with('"') {
            continue;
        }
        let mut known = tests.iter().chain(provided.iter().copied());
        let path = match (
            library::place_of(spelt),
            known.find(|it| file_name(&it.path) == file_name(spelt)),
        ) {
            (Some(place), _) => place,
            (_, Some(file)) => relative(folder, &file.path),
            _ if spelt.starts_with("../") => file_name(spelt).to_owned(),
            _ => continue,
        };
        changes.push((start..start + spelt.len(), path));
    }
    // Its `main` may do some set-up, so the listener calls it.
    for found in pattern!(r"\bint\s+main\s*\(([^()]*)\)\s*\{").captures_iter(&source.code) {
        let head = format!("static int grader_main({})", found[1].replace(['\r', '\n'], " "));
        let added = "static int grader_has_main = grader_add_main((void (*)())grader_main)";
        let lines = "\n".repeat(found[0].matches('\n').count());
        changes.push((found.get_match().range(), format!("{head}; {added}; {head} {{{lines}")));
    }
    let runs = pattern!(r"\bRUN_ALL_TESTS\b").find_iter(&source.code);
    changes.extend(runs.map(|found| (found.range(), "grader_run_tests".into())));

    let mut text = source.text.clone();
    changes.sort_by_key(|(span, _)| span.start);
    changes.into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
    if is_source(&source.path) {
        text += &format!("\n\n#include <{DRIVER_FOLDER}/check.h>\n");
    }
    File::new(&source.path, text)
}
