//! JUnit 5 and 4. One run of the compiler builds the student's classes and the tests, and a listener runs them.

mod jars;
mod work;

use std::collections::BTreeSet;

use include_dir::{Dir, include_dir};

use crate::build::compiler::{Compiler, OUTPUT, put, within};
use crate::build::home::folders_above;
use crate::build::java::{is_jar, ours, outer_types, packages::package_of};
use crate::build::{Job, Product, plain};
use crate::error::{Result, bail};
use crate::files::File;
use crate::paths::{extension, folder_of};
use crate::submission::SourceFile;
use crate::text::clip;
pub use jars::find;
use jars::{Jars, Version};

static LISTENER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/build/frameworks/junit/listener");
const PACKAGE: &str = "grader_tests";
/// Nothing of a student's has a name that starts with a dot.
const TESTS_FOLDER: &str = ".grader/tests";

pub fn build(job: Job, tests: &[File]) -> Result<Product> {
    let tests = Vec::from_iter(tests.iter().map(|file| within(TESTS_FOLDER, file)));
    let read = |file: &File| is_source(&file.path).then(|| SourceFile::new(file, job.language));
    let sources = Vec::from_iter(tests.iter().filter_map(read));
    let (program, mut submission) = work::apart_from_tests(&job, &sources);
    if program.files.is_empty() {
        return Ok(Product::failed("There is no code here but tests.".into()));
    }
    let provided =
        Vec::from_iter(job.provided.iter().chain(tests.iter().map(|it| &it.path)).cloned());
    submission.files.extend(tests.iter().cloned());

    let supplied = Vec::from_iter(submission.files.iter().filter(|it| provided.contains(&it.path)));
    let code = Vec::from_iter(supplied.iter().copied().filter_map(read));
    let versions = Version::used_by(code.iter());
    let mut jars = Jars::choose(&versions, &supplied)?;
    let listener = listener(job.compiler, &versions, &jars)?;
    jars.add_for_student(&Version::used_by(program.files.iter().map(|file| &**file)));

    let job = Job { program: &program, submission: &submission, provided: &provided, ..job };
    let mut product = plain::build_with(job, |layout| {
        layout.leave_out_provided_main();
        layout.is_staff_sound = true;
        sources.iter().for_each(|source| drop(layout.add(source.clone(), true)));
        layout.add_what_is_used(&provided);
        layout.launch.options.extend(ours::JAVA_OPTIONS.map(String::from));
        let known = std::mem::take(&mut layout.launch.class_path);
        let first = jars.first.iter().cloned().chain(resource_folders(&tests));
        layout.launch.class_path = first.chain(known).chain(jars.last.clone()).collect();
    })?;
    if product.is_built {
        // The student's `main` is never run, so its form is no cause for doubt.
        product.notes.doubt = None;
        product.class = format!("{PACKAGE}.Main");
        product.files.retain(|file| !output_path(file).is_some_and(work::is_frameworks));
        let list = class_list(&product.files, &sources);
        listener.into_iter().chain([list]).for_each(|file| put(&mut product.files, file));
    }
    Ok(product)
}

fn is_source(path: &str) -> bool {
    extension(path) == Some("java")
}

fn output_path(file: &File) -> Option<&str> {
    file.path.strip_prefix(OUTPUT)?.strip_prefix('/')
}

/// A resource may be named from any folder above it.
fn resource_folders(tests: &[File]) -> BTreeSet<String> {
    let data = tests.iter().filter(|file| !is_source(&file.path) && !is_jar(&file.path));
    let folders = data.map(|file| folder_of(&file.path));
    let all = folders.flat_map(|folder| folders_above(folder).chain([folder]));
    all.filter(|folder| folder.starts_with(TESTS_FOLDER)).map(String::from).collect()
}

/// Tells the listener each class of the test files, and its file.
fn class_list(files: &[File], sources: &[SourceFile]) -> File {
    let paths = files.iter().filter_map(|file| output_path(file)?.strip_suffix(".class"));
    let names = BTreeSet::from_iter(paths.map(|path| path.replace('/', ".")));
    let mut list = String::new();
    for source in sources {
        let path = &source.path[TESTS_FOLDER.len() + 1..];
        for (_, outer) in outer_types(&source.code) {
            let outer = format!("{}.{outer}", package_of(source));
            let is_within =
                |name: &&String| name.split('$').next() == Some(outer.trim_start_matches('.'));
            list.extend(names.iter().filter(is_within).map(|name| format!("{name} {path}\n")));
        }
    }
    File::new(format!("{OUTPUT}/{PACKAGE}/classes"), list)
}

/// It has a class for each version that the tests use, and needs the jars of no other.
fn listener(compiler: &mut Compiler, versions: &[Version], jars: &Jars) -> Result<Vec<File>> {
    let is_needed = |name: &str| {
        !name.starts_with("Junit") || versions.iter().any(|it| name == format!("Junit{it}.java"))
    };
    let named = LISTENER.files().map(|file| (file.path().to_string_lossy(), file.contents()));
    let sources = named.filter(|(name, _)| is_needed(name));
    let sources = sources.map(|(name, bytes)| File::new(format!("{PACKAGE}/{name}"), bytes));
    // Where they lie differs from one submission to the next.
    let supplied = jars.supplied.iter().zip(0..);
    let supplied = Vec::from_iter(
        supplied.map(|(&jar, it)| File { path: format!("{it}.jar"), ..jar.clone() }),
    );
    let paths = jars.first.iter().chain(supplied.iter().map(|jar| &jar.path)).chain(&jars.last);
    let class_path = Vec::from_iter(paths.cloned());
    let built = ours::compile(compiler, &Vec::from_iter(sources.chain(supplied)), &class_path)?;
    if !built.is_built || built.files.is_empty() {
        let log = clip(built.notes.log, 10);
        bail!(Host, "cannot build the listener, which needs JUnit 5.4 or 4.11 at least: {log}");
    }
    Ok(built.files)
}
