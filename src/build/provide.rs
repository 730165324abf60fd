//! Lays the suite's `provide` files among a student's.

use super::compiler::put;
use crate::files::File;
use crate::submission::Submission;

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
    for file in provided {
        let file = File { path: format!("{root}{}", file.path), ..file.clone() };
        if submission.files.iter().any(|own| own.path == file.path && own.bytes != file.bytes) {
            laid.replaced.push(format!("{} replaced by the assignment's own", file.path));
        }
        laid.paths.push(file.path.clone());
        put(&mut laid.submission.files, file);
    }
    laid
}
