//! Keeps a student's own tests, settings and namesakes of JUnit's classes out of a build.

use std::io::Cursor;
use std::sync::Arc;

use super::{PACKAGE, is_source};
use crate::build::Job;
use crate::build::java::{is_jar, outer_types, packages::package_of};
use crate::files::File;
use crate::paths::{extension, file_name, file_stem, folder_of};
use crate::submission::{Program, SourceFile, Submission};
use crate::syntax::is_in;
use crate::text::pattern;

/// A class in the tests' package would take the place of one of these that is imported with `*`.
const RESERVED: &str = "Assert Assertions Assume Assumptions MatcherAssert CoreMatchers Matchers \
                        Test TestCase org junit";

/// Whether a path on the class path is in a package of JUnit's, or in ours.
pub fn is_frameworks(path: &str) -> bool {
    pattern!(r"^(org/(junit|hamcrest|opentest4j)|junit/framework)/").is_match(path)
        || path.split('/').next() == Some(PACKAGE)
}

pub fn apart_from_tests(job: &Job, tests: &[SourceFile]) -> (Program, Submission) {
    let is_provided = |path: &String| job.provided.contains(path);
    let files = job.submission.files.iter().filter(|file| is_source(&file.path));
    let mut sources = Vec::from_iter(files.map(|file| SourceFile::new(file, job.language)));
    sources.retain(|source| {
        let is_copy = tests.iter().any(|test| is_copy_of(source, test));
        let folder = format!("{}/", package_of(source).replace('.', "/"));
        !is_copy && (is_provided(&source.path) || !is_frameworks(&folder))
    });

    let own = sources.iter().filter(|source| !is_provided(&source.path));
    let names = own.flat_map(|source| outer_types(&source.code)).map(|(_, name)| name);
    let taken = Vec::from_iter(names.filter(|name| is_taken(name, tests)).map(String::from));
    let in_program = |files: &[Arc<SourceFile>]| {
        Vec::from_iter(
            files.iter().filter_map(|it| sources.iter().position(|own| own.path == it.path)),
        )
    };
    let (files, spare) = (in_program(&job.program.files), in_program(&job.program.spare));
    for source in sources.iter_mut().filter(|it| !taken.is_empty() && !is_provided(&it.path)) {
        *source = SourceFile::new(&renamed(source, &taken), job.language);
    }

    // Such a file is built only if something needs it.
    let is_test = |source: &SourceFile| {
        let is_renamed = |name: &String| file_stem(&source.path) == format!("{name}_");
        pattern!(r"\bjunit\s*\.").is_match(&source.code) || taken.iter().any(is_renamed)
    };
    let is_work = |source: &&SourceFile| {
        let mut users = tests.iter().chain(sources.iter().filter(|it| !is_test(it)));
        !is_test(source) || users.any(|user| user.uses(source))
    };
    let shared = |indexes: Vec<usize>| {
        indexes
            .into_iter()
            .map(|index| &sources[index])
            .filter(is_work)
            .cloned()
            .map(Arc::new)
            .collect()
    };
    let program = Program { files: shared(files), spare: shared(spare), ..job.program.clone() };

    let mut submission = job.submission.clone();
    submission
        .files
        .retain(|file| !is_source(&file.path) && (is_provided(&file.path) || !is_stray(file)));
    submission.files.extend(sources.iter().map(|it| File::new(&it.path, it.text.as_str())));
    (program, submission)
}

fn is_copy_of(source: &SourceFile, test: &SourceFile) -> bool {
    let name = file_stem(&test.path);
    outer_types(&test.code).any(|it| it.1 == name)
        && outer_types(&source.code).next().is_some_and(|it| it.1 == name)
}

/// Whether the tests mean one of JUnit's by this name, and not a class that the student is to write.
fn is_taken(name: &str, tests: &[SourceFile]) -> bool {
    let any = |signs: &regex::Regex| {
        tests.iter().flat_map(|test| signs.captures_iter(&test.code)).any(|found| &found[1] == name)
    };
    let is_annotation = is_in(name, "Before After Ignore Rule Nested Disabled Timeout Tag Order");
    (is_in(name, RESERVED) || (is_annotation && any(pattern!(r"@(\w+)"))))
        && tests.iter().any(|test| test.words.contains(name))
        && !any(pattern!(r"\bnew\s+(\w+)"))
}

/// With `_` after each of these names.
fn renamed(source: &SourceFile, names: &[String]) -> File {
    let is_named = |word: &str| names.iter().any(|name| name == word);
    let mut text = source.text.clone();
    let words = Vec::from_iter(
        pattern!(r"\bimport\s+(static\s+)?org\.[\w.]+|@?\w+").find_iter(&source.code),
    );
    for word in words.iter().rev().filter(|word| is_named(word.as_str())) {
        text.replace_range(word.range(), &format!("{}_", word.as_str()));
    }
    let path = match file_stem(&source.path) {
        stem if is_named(stem) => format!("{}{stem}_.java", folder_of(&source.path)),
        _ => source.path.clone(),
    };
    File::new(path, text)
}

/// Whether JUnit or the compiler would read it in place of their own, or as settings.
fn is_stray(file: &File) -> bool {
    let is_setting = |path: &str| {
        file_name(path) == "junit-platform.properties"
            || path.contains("META-INF/services/org.junit")
    };
    if !is_jar(&file.path) {
        return is_setting(&file.path) || extension(&file.path) == Some("class");
    }
    let is_namesake =
        |path: &str| extension(path) == Some("class") && is_in(file_stem(path), RESERVED);
    zip::ZipArchive::new(Cursor::new(&file.bytes)).is_ok_and(|jar| {
        jar.file_names()
            .flatten()
            .any(|it| is_setting(&it) || is_frameworks(&it) || is_namesake(&it))
    })
}
