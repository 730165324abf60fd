//! Tells a student's own files from what editors, compilers and archivers leave among them.

use crate::paths::{extension, file_name, folder_of};
use crate::text::pattern;

const LITTER_FOLDERS: &str = "__macosx __pycache__ node_modules site-packages ipch cmakefiles";
const LITTER_ENDINGS: &str = "ilk idb ipch pch gch opensdf suo ncb tlog pyc mp4 mov mkv avi swp";
/// Compilers make these, but a course may hand them out, and some are also formats of data.
const COMPILED_ENDINGS: &str = "o obj class pdb sdf";
/// What Visual Studio leaves under `x64`, which may also be a student's own name for a folder.
const PRODUCT_ENDINGS: &str = "exe dll lib exp log recipe iobj ipdb obj pdb lastbuildstate";
const BUILD_TOOL_FOLDERS: &str = ".cargo .mvn";
const SOURCE_ENDINGS: &str = "c cc cp cpp cxx c++ h hh hpp hxx py pyw ipynb java rs js mjs cjs ts \
    go cs kt scala swift rb php pl lua r jl hs ml rkt scm lisp clj erl ex dart pas f90 m s asm sql";
/// Python puts this at the top of a virtual environment.
pub const ENVIRONMENT_MARK: &str = "pyvenv.cfg";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It may be the work.
    Own,
    /// It is never the work, though a project's build may need it.
    Support,
    Litter,
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry.eq_ignore_ascii_case(word))
}

pub fn has_ending(path: &str, endings: &str) -> bool {
    extension(path).is_some_and(|ending| is_among(ending, endings))
}

/// Whether its ending is that of a programming language, be it one that we can build or not.
pub fn is_source(path: &str) -> bool {
    has_ending(path, SOURCE_ENDINGS)
}

pub fn is_litter_folder(name: &str) -> bool {
    (name.starts_with('.') && !is_among(name, BUILD_TOOL_FOLDERS)) || is_among(name, LITTER_FOLDERS)
}

/// A folder's path ends in `/`, and it is litter only if all that it could hold is.
pub fn role(path: &str) -> Role {
    let (name, mut folders) = (file_name(path), folder_of(path).split('/'));
    let in_output = pattern!(
        r"(?i)(?:^|/)(?:cmake-build-[^/]+|(?:target|x64|x86)/(?:debug|release))/(?<rest>.*)"
    );
    // Source that was saved straight into a compiler's folder is still a student's.
    let is_output = in_output
        .captures(path)
        .is_some_and(|found| found["rest"].contains('/') || !(name.is_empty() || is_source(name)));
    let is_product =
        has_ending(name, PRODUCT_ENDINGS) && folders.clone().any(|it| is_among(it, "x64 x86"));
    let is_installed = pattern!(r"(?i)(?:^|/)venv/")
        .find_iter(path)
        .any(|top| is_of_environment(&path[top.end()..]));
    let is_hidden_litter =
        pattern!(r"(?i)^\.(_|#|ds_store|grader|depend|git$|nfs)|~$|\.VC\.db$").is_match(name);
    if is_output
        || is_product
        || is_installed
        || is_hidden_litter
        || has_ending(name, LITTER_ENDINGS)
        || folders.clone().any(is_litter_folder)
    {
        Role::Litter
    } else if name.starts_with('.')
        || has_ending(name, COMPILED_ENDINGS)
        || folders.any(|folder| folder.starts_with('.'))
    {
        Role::Support
    } else {
        Role::Own
    }
}

/// Whether Python made this path, which starts at the top of a virtual environment.
pub fn is_of_environment(path: &str) -> bool {
    let made = pattern!(
        r"(?x)^(?: (?:bin|Scripts|Lib|Include|lib64|share|etc|man)(?:/|$) | pyvenv\.cfg$
        | CACHEDIR\.TAG$ | (?:lib|include)/(?:python[0-9]|pypy|site/) )"
    );
    made.is_match(path)
}
