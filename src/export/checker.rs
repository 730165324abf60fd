//! The files of a checker or an interactor, without whatever else lies in its folder.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::paths::{file_name, file_stem, is_header};
use crate::submission::{Submission, Work, find_work, is_build_file};
use crate::suite::{Assignment, Suite, files_of_program};
use crate::{engine, files, syntax, text};

/// Its program, and then each file that one of those names.
pub fn files(path: &Path, assignment: &Assignment, suite: &Suite) -> Result<Vec<PathBuf>> {
    let mut others = files_of_program(path);
    if !path.is_dir() {
        return Ok(others);
    }
    let source = Submission { is_instructors: true, ..Submission::read_for_one(path)? };
    let is_code = |name: &str| assignment.languages.of(name).is_some() || is_header(name);
    let mut starts = vec![path.join("build"), path.join("run")];
    if starts[0].is_file() {
        // A script may name its sources by a pattern.
        let is_built = |name: &str| is_code(name) || is_build_file(name);
        starts.extend(others.iter().filter(|it| is_built(&it.to_string_lossy())).cloned());
    } else {
        match find_work(&source, &engine::for_tool(assignment, &source), suite) {
            Work::Source(program) => {
                starts.extend(program.files.iter().map(|it| path.join(&it.path)))
            }
            Work::Executable(file) => starts.push(path.join(&file.path)),
            _ => {}
        }
    }
    let mut needed = Vec::from_iter(others.extract_if(.., |file| starts.contains(file)));
    let mut next = 0;
    while let Some(file) = needed.get(next) {
        let text = text::decode(&files::read(file)?);
        let is_named = |other: &mut PathBuf| {
            let other = other.to_string_lossy();
            let is_import =
                |line: &&str| text::pattern!(r"\b(import|require|mod)\b").is_match(line);
            let mut imported = text.lines().filter(is_import).flat_map(syntax::words);
            text.contains(file_name(&other))
                || (is_code(&other) && imported.any(|word| word == file_stem(&other)))
        };
        needed.extend(others.extract_if(.., is_named));
        next += 1;
    }
    Ok(needed)
}
