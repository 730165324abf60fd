//! Tells what kind of thing a submitted file is.

use super::Submission;
use super::intake::{has_ending, is_source};
use super::programs::{LARGEST_SOURCE, MOST_SOURCE_FILES};
use crate::files::File;
use crate::paths::{extension, file_name, file_stem, is_header};
use crate::suite::Assignment;
use crate::text;
use crate::units::show_size;

const BUILD_FILES: [&str; 7] =
    ["makefile", "gnumakefile", "cargo.toml", "cmakelists.txt", "build.sh", "pom.xml", "go.mod"];

pub fn is_build_file(path: &str) -> bool {
    BUILD_FILES.contains(&&*file_name(path).to_lowercase())
}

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

/// The language that a script's first line names or, where that is unknown to us, its text shows.
pub fn language_of_script<'a>(file: &File, assignment: &'a Assignment) -> Option<&'a str> {
    let script = file.bytes.strip_prefix(b"#!")?;
    let script = String::from_utf8_lossy(&script[..script.len().min(LARGEST_SOURCE)]);
    let languages = &assignment.languages;
    let runs = |program: &str| {
        let usual = match file_name(program) {
            "bash" | "dash" => "sh",
            "sh" => "bash",
            "nodejs" => "node",
            "pypy" | "pypy3" | "uv" => "python",
            other => other,
        };
        languages.that_runs(program).or(languages.that_runs(usual))
    };
    let first = script.lines().next()?;
    let is_python = || {
        !text::pattern!(r"sh\b").is_match(first)
            && text::pattern!(r"(?m)^(def \w+\(.*:$|from [\w.]+ import |import sys$)")
                .is_match(&script)
    };
    first.split_whitespace().find_map(runs).or_else(|| runs("python").filter(|_| is_python()))
}

pub fn is_document(file: &File) -> bool {
    let endings = "pdf doc docx odt rtf pages txt md html htm png jpg jpeg xlsx pptx csv";
    has_ending(&file.path, endings) && !is_source(file_stem(&file.path))
}

/// What a repository or a project holds even when no work has been done in it.
pub fn is_furniture(path: &str) -> bool {
    let furniture = text::pattern!(
        r"(?ix)^( (readme|licen[cs]e|copying|authors|changelog|contributing|codeowners)(\.(md|txt|rst))?
        | (statement|handout|instructions|syllabus|rubric)(\.\w+)?
        | (gnu)?makefile | cmakelists\.txt | requirements\.txt | package(-lock)?\.json | pom\.xml
        | thumbs\.db | desktop\.ini | .*\.(toml|schema\.json|lock|ya?ml|sln|vcxproj(\.\w+)?|iml|gradle) )$"
    );
    furniture.is_match(file_name(path))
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
