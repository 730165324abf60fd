//! The files that a project is built from. What an earlier build left must not pass for new.

use memchr::memmem;

use super::super::provide::Laid;
use super::is_build_file;
use crate::files::File;
use crate::paths::{extension, file_name, file_stem, folder_of};
use crate::text::pattern;

pub struct Inputs {
    /// By their paths from the project's folder.
    pub files: Vec<File>,
    /// Those of them that are the instructor's.
    pub provided: Vec<File>,
    pub phrases: Vec<String>,
}

impl Inputs {
    pub fn new(root: &str, laid: &Laid) -> Self {
        let inside = |is_provided: bool| -> Vec<File> {
            let files = laid.submission.files.iter();
            let files = files.filter(|file| laid.paths.contains(&file.path) == is_provided);
            files
                .filter_map(|it| {
                    Some(File { path: it.path.strip_prefix(root)?.into(), ..it.clone() })
                })
                .collect()
        };
        let (mut own, provided) = (inside(false), inside(true));
        // Make reads `GNUmakefile` and `makefile` before `Makefile`.
        let kind = |path: &str| {
            (folder_of(path).to_owned(), file_name(path).to_lowercase().replace("gnumake", "make"))
        };
        let is_rival = |file: &mut File| {
            is_build_file(&file.path)
                && provided.iter().any(|it| kind(&it.path) == kind(&file.path))
        };
        let rivals = own.extract_if(.., is_rival);
        let phrases = rivals
            .map(|it| format!("{root}{} replaced by the assignment's own", it.path))
            .collect();

        let paths = own.iter().chain(&provided).map(|file| file.path.as_str());
        let sources = Vec::from_iter(paths.filter(|path| is_source(path)));
        let fresh = own.iter().filter(|file| !is_stale(file, &sources));
        Self { files: fresh.chain(&provided).cloned().collect(), provided, phrases }
    }

    pub fn own(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| self.provided.iter().all(|it| it.path != file.path))
    }
}

pub fn is_source(path: &str) -> bool {
    pattern!(r"(?i)\.(c|cc|cp|cpp|cxx|c\+\+|s|asm|y|l|f|f90|rs|go|java|kt|scala)$").is_match(path)
}

/// Whether it is compiled code that can be linked.
pub fn is_object(file: &File) -> bool {
    pattern!(r"\.(o|a|so(\.\d+)*)$").is_match(&file.path) && file.bytes.contains(&0)
}

fn is_stale(file: &File, sources: &[&str]) -> bool {
    let File { path, bytes, .. } = file;
    let holds = |name: String| memmem::find(bytes, name.as_bytes()).is_some();
    let stem = file_name(path).split(['.', '$']).next().unwrap_or_default();
    let is_namesake =
        |source: &&str| [stem, stem.trim_start_matches("lib")].contains(&file_stem(source));
    if is_object(file) {
        // An object names its source, and an archive its members.
        let is_named = |it: &&str| {
            holds(format!("\0{}\0", file_name(it))) || holds(format!("\n{}.o/", file_stem(it)))
        };
        return sources.iter().any(|it| is_named(it) || is_namesake(it));
    }
    match extension(path) {
        Some("class") => sources.iter().any(is_namesake),
        Some("jar") => {
            let is_own_class = |source: &&str| {
                let class = format!("{}.class", source.trim_end_matches(".java"));
                // Each entry's name follows two bytes of zeros, and is the end of its source's path.
                let starts = class.match_indices('/').map(|(at, _)| at + 1);
                extension(source) == Some("java")
                    && [0].into_iter().chain(starts).any(|at| holds(format!("\0{}", &class[at..])))
            };
            sources.iter().any(is_own_class)
        }
        Some("gch") => true,
        Some("d") => pattern!(r"\A[^\n]*\.[od]:").is_match(&String::from_utf8_lossy(bytes)),
        _ => {
            let magics: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
            magics.iter().any(|magic| bytes.starts_with(magic))
                || pattern!(r"(^|/)(CMakeCache\.txt$|CMakeFiles/)").is_match(path)
        }
    }
}
