//! Tells what kind of thing a submitted file is.

use super::Submission;
use super::programs::{LARGEST_SOURCE, MOST_SOURCE_FILES};
use crate::files::File;
use crate::paths::{extension, file_stem, is_header};
use crate::suite::Assignment;
use crate::text;
use crate::units::show_size;

pub fn is_binary(file: &File) -> bool {
    let magics: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ"];
    magics.iter().any(|magic| file.bytes.starts_with(magic)) && file.bytes.contains(&0)
}

pub fn is_misnamed_source(file: &File, assignment: &Assignment) -> bool {
    let looks_like_code = || {
        let code = text::pattern!(
            r"(?m)^\s*(#include\s*[<\x22]|def \w+\(.*:|print\(|(public )?class \w+.*[{:]|fn main\(|console\.log\()"
        );
        file.bytes.len() < LARGEST_SOURCE && code.is_match(&text::decode(&file.bytes))
    };
    let is_plain = extension(&file.path).is_none_or(|ending| ending.eq_ignore_ascii_case("txt"));
    let is_prose =
        file_stem(&file.path).eq_ignore_ascii_case("readme") || file.bytes.starts_with(b"#!");
    is_plain
        && !is_prose
        && (assignment.languages.of(file_stem(&file.path)).is_some() || looks_like_code())
}

pub fn is_other_archive(path: &str) -> bool {
    extension(path)
        .is_some_and(|ending| ["rar", "7z", "tar", "gz", "tgz", "xz", "bz2"].contains(&ending))
}

pub fn too_much_source(submission: &Submission, assignment: &Assignment) -> Option<String> {
    let is_source =
        |file: &&File| assignment.languages.of(&file.path).is_some() || is_header(&file.path);
    let sources = || submission.files.iter().filter(is_source);
    if sources().count() > MOST_SOURCE_FILES {
        return Some(format!("it has more than {MOST_SOURCE_FILES} source files"));
    }
    let large = sources().find(|file| file.bytes.len() > LARGEST_SOURCE)?;
    Some(format!("{} is larger than {}", large.path, show_size(LARGEST_SOURCE as u64)))
}
