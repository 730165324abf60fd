//! Finds the folder in which a project is built.

use super::is_build_file;
use crate::files::File;
use crate::paths::{extension, file_name, file_stem, folder_of};
use crate::submission::{Program, Submission};
use crate::text;

/// The folder that the instructor's build file is meant for, or else the outermost with a build
/// file that holds the program, or else the outermost with any file.
pub fn root_of<'a>(program: &Program, submission: &'a Submission, provided: &[File]) -> &'a str {
    let entry = submission.files.iter().find(|file| file.path == program.entry().path);
    let theirs = provided.iter().find(|it| is_build_file(&it.path) && !it.path.contains('/'));
    if let Some(root) = entry.zip(theirs).and_then(|(entry, file)| meant_for(file, &entry.path)) {
        return root;
    }
    let is_around = |file: &&File| program.entry().path.starts_with(folder_of(&file.path));
    let rank = |file: &&File| (!is_build_file(&file.path), folder_of(&file.path).len());
    let outermost = submission.files.iter().filter(is_around).min_by_key(rank);
    outermost.map_or("", |file| folder_of(&file.path))
}

/// The folder from which a build file would find the `entry`, going by the names in it.
fn meant_for<'a>(build_file: &File, entry: &'a str) -> Option<&'a str> {
    let home = folder_of(entry);
    if matches!(extension(&build_file.path), Some("toml" | "xml")) {
        return format!("/{home}").rfind("/src/").map(|at| &entry[..at]);
    }
    let text = text::decode(&build_file.bytes);
    let text = text::pattern!(r"#.*").replace_all(&text, "");
    let has = |pattern: String| regex::Regex::new(&pattern).is_ok_and(|it| it.is_match(&text));
    let mut root = home;
    while let Some(folder) = root.strip_suffix('/') {
        let name = regex::escape(file_name(folder));
        let setting = r"(?i:\w*(dir|src|source|path)\w*)\s*[:?+]?=|-C|cd|vpath \S+|subdirectory\(";
        if !has(format!(r"(?m)(^|[^\w-]){name}/|({setting})\s*(\./)?{name}(\s|\)|$)")) {
            break;
        }
        root = folder_of(folder);
    }
    let (stem, ending) = (regex::escape(file_stem(entry)), regex::escape(extension(entry)?));
    (root != home || has(format!(r"\b{stem}\b|[*%]\.{ending}\b"))).then_some(root)
}
