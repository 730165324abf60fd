//! Lays the suite's `provide` files among a student's.

use std::sync::Arc;

use super::compiler::put;
use super::home::folders_above;
use crate::files::File;
use crate::paths::{extension, file_name, file_stem, is_header};
use crate::submission::{Program, SourceFile, Submission};
use crate::suite::Assignment;

/// Names that many folders have a file of, each with a job of its own.
const COMMON_STEMS: [&str; 8] =
    ["__init__", "__main__", "index", "mod", "Makefile", "CMakeLists", "Cargo", "package"];
/// The endings of source of which a program cannot be given two copies.
const COMPILED: [&str; 6] = ["c", "cc", "cpp", "cxx", "c++", "java"];

pub struct Laid {
    /// With the provided files in it.
    pub submission: Submission,
    /// Where they lie.
    pub paths: Vec<String>,
    /// For the report: each file of the student's that was replaced by one that differs.
    pub replaced: Vec<String>,
}

/// `root` is the folder in which the student's own files lie, with its last `/`.
pub fn lay(provided: &[File], root: &str, submission: &Submission) -> Laid {
    let mut laid = Laid { submission: submission.clone(), paths: Vec::new(), replaced: Vec::new() };
    let mut copies = Vec::new();
    for file in provided {
        let usual = usual_path(&file.path, root);
        let is_compiled = extension(&file.path).is_some_and(|ending| COMPILED.contains(&ending));
        let is_named_alone = is_compiled || is_header(&file.path);
        let ending =
            format!("/{}", if is_named_alone { file_name(&file.path) } else { &file.path });
        let is_common = COMMON_STEMS.contains(&file_stem(&file.path)) && !file.path.contains('/');
        let is_namesake = |own: &&File| {
            let is_same_name = own.path.ends_with(&ending) || own.path == ending[1..];
            let is_another = || provided.iter().any(|it| usual_path(&it.path, root) == own.path);
            own.path == usual || (is_same_name && !is_common && !is_another())
        };
        let mut paths = Vec::new();
        for own in submission.files.iter().filter(is_namesake) {
            if own.bytes != file.bytes {
                laid.replaced.push(format!("{} replaced by the assignment's own", own.path));
            }
            paths.push(own.path.clone());
        }
        if paths.is_empty() || !(is_compiled || paths.contains(&usual)) {
            paths.push(usual);
        }
        copies.extend(paths.into_iter().map(|path| File { path, ..file.clone() }));
    }
    laid.add(copies);
    laid
}

/// A provided folder that the student's work lies in, such as `src`, is merged with it.
fn usual_path(path: &str, root: &str) -> String {
    let top = path.split_inclusive('/').next().filter(|top| top.ends_with('/'));
    let holds_root = |above: &&str| top.is_some_and(|top| root[above.len()..].starts_with(top));
    format!("{}{path}", folders_above(root).find(holds_root).unwrap_or(root))
}

impl Laid {
    pub fn add(&mut self, files: Vec<File>) {
        for file in files {
            // One name cannot be both a file and a folder.
            let is_under = |path: &str, folder: &str| {
                path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
            };
            let files = &mut self.submission.files;
            files
                .retain(|own| !is_under(&own.path, &file.path) && !is_under(&file.path, &own.path));
            self.paths.push(file.path.clone());
            put(files, file);
        }
    }

    /// The program, with the provided text in each of its files that was replaced.
    pub fn update(&self, program: &Program, assignment: &Assignment) -> Program {
        let mut program = program.clone();
        let language = &assignment.languages.0[&program.language];
        let sources = program.files.iter_mut().chain(&mut program.spare);
        for source in sources.filter(|source| self.paths.contains(&source.path)) {
            if let Some(file) = self.submission.files.iter().find(|file| file.path == source.path) {
                *source = Arc::new(SourceFile::new(file, language));
            }
        }
        program
    }
}
