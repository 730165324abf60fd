//! Sorts a submission's source files into the programs that they make up.

use std::collections::HashSet;
use std::sync::Arc;

use super::SourceFile;
use super::claims::is_named;
use super::pool::Pool;
use crate::files::File;
use crate::language::Language;
use crate::paths::{file_name, file_stem, folder_of, is_header};
use crate::suite::{Assignment, accepts};
use crate::syntax::Outline;
use crate::text::{self, pattern};

/// More than any course's assignment has. Sorting takes time that grows with the square of this.
pub const MOST_SOURCE_FILES: usize = 400;
pub const LARGEST_SOURCE: usize = 4 << 20;

/// The source of one program.
#[derive(Clone, Debug)]
pub struct Program {
    pub language: String,
    /// The file where it starts, then those that it uses, headers included.
    pub files: Vec<Arc<SourceFile>>,
    /// Files that seem unused, and are worth a try if something is missing.
    pub spare: Vec<Arc<SourceFile>>,
}

impl Program {
    pub fn entry(&self) -> &SourceFile {
        &self.files[0]
    }

    /// `None` in a language that no grammar reads.
    pub fn outline(&self) -> Option<Outline> {
        let files: Vec<_> =
            self.files.iter().map(|file| (file.path.as_str(), file.text.as_str())).collect();
        Some(Outline::read(self.entry().grammar?, &files))
    }

    pub fn defines(&self, function: &str) -> bool {
        self.files.iter().any(|file| file.defines(function))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.files.iter().any(|file| file.words.contains(word))
    }

    pub fn has_same_text(&self, other: &Self) -> bool {
        let texts = |program: &Self| -> HashSet<String> {
            program.files.iter().map(|file| file.text.split_whitespace().collect()).collect()
        };
        texts(self) == texts(other)
    }

    /// Whether it could be graded as it is, and is not only a module.
    pub fn is_whole(&self, assignment: &Assignment) -> bool {
        let harness = assignment.harnesses.get(&self.language);
        match assignment.calls {
            Some(_) => self.called_names(assignment) > 0,
            None => {
                self.entry().does_something()
                    || harness.is_some_and(|it| self.defines(&it.function))
            }
        }
    }

    /// How many of the names in the assignment's calls it defines.
    pub fn called_names(&self, assignment: &Assignment) -> usize {
        let Some(calls) = &assignment.calls else { return 0 };
        HashSet::<&str>::from_iter(self.files.iter().flat_map(|file| file.called_names(calls)))
            .len()
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.path == path)
    }

    /// Whether its name marks it as a test, a backup or a tool.
    pub fn is_auxiliary(&self) -> bool {
        is_auxiliary(&self.entry().path)
    }
}

pub fn is_auxiliary(path: &str) -> bool {
    let marks = pattern!(concat!(
        r"(?i:(^|[^a-z])(tests?|tester|testing|spec|old|backup|bak|copy|draft|scratch|te?mp|starter",
        r"|template|examples?|demo|conftest|setup|config|bench(mark)?)([^a-z]|$))|Test(s|er)?[A-Z.]|^build\.rs$",
        r"|(^|/)(conf\.py|noxfile\.py|[gG](ulp|runt)file\.js)$"
    ));
    marks.is_match(path)
}

/// `functions` are those that a harness may call, so a file with one needs no `main`.
pub fn programs(files: &[File], assignment: &Assignment, functions: &[&str]) -> Vec<Program> {
    let (mut programs, _) = programs_and_modules(files, assignment, functions);
    join_required(&mut programs, assignment);
    programs
}

/// The programs, and then those that could start but are a part of another.
pub fn programs_and_modules(
    files: &[File],
    assignment: &Assignment,
    functions: &[&str],
) -> (Vec<Program>, Vec<Program>) {
    let files: Vec<&File> = files.iter().filter(|file| !is_handed_out(file, assignment)).collect();
    let language_of = |file: &File| assignment.languages.of(&file.path).map(|(name, _)| name);
    let is_all_headers = files.iter().all(|file| language_of(file).is_none());
    let for_headers = language_of_headers(assignment);
    let mut found = Vec::new();
    for (name, language) in &assignment.languages.0 {
        let is_in_language = |file: &File| language_of(file) == Some(name);
        let takes_headers = for_headers == Some(name);
        if !files.iter().any(|it| is_in_language(it) || (takes_headers && is_header(&it.path))) {
            continue;
        }
        // A C++ program may have parts in C, and both have headers.
        let is_part = |file: &File| {
            language.is_c_family() && (is_header(&file.path) || language_of(file) == Some("c"))
        };
        let wanted = files.iter().filter(|file| is_in_language(file) || is_part(file));
        let (mut sources, may_start): (Vec<_>, Vec<_>) = wanted
            .map(|file| (Arc::new(SourceFile::new(file, language)), is_in_language(file)))
            .unzip();
        let drivers = assignment.provided.iter().filter(|file| is_in_language(file));
        let drivers = drivers.filter(|file| may_drive(file, language));
        sources.extend(drivers.map(|file| Arc::new(SourceFile::new(file, language))));
        let pool = Pool { name, language, assignment, sources, may_start, takes_headers };
        found.extend(pool.programs(functions, is_all_headers));
    }
    let (modules, programs): (Vec<_>, Vec<_>) = found.into_iter().partition(|found| found.1);
    let bare = |found: Vec<(Program, bool)>| found.into_iter().map(|found| found.0).collect();
    (bare(programs), bare(modules))
}

/// Whether a provided file will take its place.
pub fn is_provided(file: &File, assignment: &Assignment) -> bool {
    let has_name = |own: &File| {
        let around = folder_of(&file.path).strip_suffix(folder_of(&own.path));
        let is_beside = around.is_some_and(|around| around.is_empty() || around.ends_with('/'));
        is_beside && file_name(&file.path) == file_name(&own.path)
    };
    assignment.provided.iter().any(has_name)
}

/// Whether it is a student's copy of a provided file or of a harness's.
pub fn is_handed_out(file: &File, assignment: &Assignment) -> bool {
    let is_copy = |own: &File| {
        let language = assignment.languages.of(&own.path).map(|(_, language)| language);
        let language =
            language.or(assignment.languages.0.get("cpp").filter(|_| is_header(&own.path)));
        let says_the_same = |language| {
            SourceFile::new(own, language).tokens() == SourceFile::new(file, language).tokens()
        };
        language.is_some()
            && (*own.bytes == *text::normalise(&file.bytes)
                || (is_named(&file.path, &own.path) && language.is_some_and(says_the_same)))
    };
    let is_source = assignment.languages.of(&file.path).is_some() || is_header(&file.path);
    let mut of_harness = assignment.harnesses.values().flat_map(|harness| harness.files());
    is_provided(file, assignment) || (is_source && of_harness.any(is_copy))
}

/// The language of an answer that is all in headers: that of the code which will call it.
fn language_of_headers(assignment: &Assignment) -> Option<&'static str> {
    let is_provided = |name: &str| {
        let mut languages = assignment.provided.iter().map(|it| assignment.languages.of(&it.path));
        languages.any(|language| language.is_some_and(|language| language.0 == name))
    };
    let accepted =
        ["cpp", "c"].into_iter().filter(|it| accepts(&assignment.accepted_languages, it));
    accepted.min_by_key(|name| (!assignment.harnesses.contains_key(*name), !is_provided(name)))
}

/// Spares the parsing of a large library.
fn may_drive(file: &File, language: &Language) -> bool {
    language.grammar.is_some_and(|grammar| {
        grammar.is_script()
            || pattern!(r"main\s*\(").is_match(&String::from_utf8_lossy(&file.bytes))
    })
}

/// Nothing shows how files with no grammar belong together, except that they are all required.
fn join_required(programs: &mut Vec<Program>, assignment: &Assignment) {
    let place = |program: &Program| {
        let place = assignment.files.iter().position(|it| is_named(&program.entry().path, it));
        place.filter(|_| program.entry().grammar.is_none())
    };
    let mut parts: Vec<Program> = programs.extract_if(.., |it| place(it).is_some()).collect();
    parts.sort_by_key(|part| (!starts_by_name(&part.entry().path, assignment), place(part)));
    // A name that is there twice leaves a choice, so each folder's files are then kept apart.
    let has_twins = parts.windows(2).any(|pair| place(&pair[0]) == place(&pair[1]));
    let mut wholes: Vec<Program> = Vec::new();
    for part in parts {
        let takes_it = |whole: &&mut Program| {
            let is_beside = folder_of(&whole.entry().path) == folder_of(&part.entry().path);
            whole.language == part.language
                && (!has_twins || (is_beside && place(whole) != place(&part)))
        };
        match wholes.iter_mut().find(takes_it) {
            Some(whole) => {
                let new =
                    Vec::from_iter(part.files.into_iter().filter(|it| !whole.has_file(&it.path)));
                whole.files.extend(new);
            }
            None => wholes.push(part),
        }
    }
    programs.extend(wholes);
}

/// Whether its name says that the work starts here.
pub fn starts_by_name(path: &str, assignment: &Assignment) -> bool {
    ["main", "solution", &assignment.name].iter().any(|it| it.eq_ignore_ascii_case(file_stem(path)))
}
