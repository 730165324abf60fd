//! Sorts a submission's source files into the programs that they make up.

use std::collections::HashSet;
use std::sync::Arc;

use super::SourceFile;
use crate::files::File;
use crate::language::Language;
use crate::paths::{file_name, file_stem, folder_of, is_header};
use crate::suite::Assignment;
use crate::syntax::{DefinitionKind, Grammar, Outline};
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

    /// Whether its name marks it as a test, a backup or a tool.
    pub fn is_auxiliary(&self) -> bool {
        is_auxiliary(&self.entry().path)
    }
}

fn is_auxiliary(path: &str) -> bool {
    let marks = pattern!(concat!(
        r"(?i:(^|[^a-z])(tests?|tester|testing|spec|old|backup|bak|copy|draft|scratch|te?mp|starter",
        r"|template|examples?|demo|conftest|setup|config|bench(mark)?)([^a-z]|$))|Test(s|er)?[A-Z.]|^build\.rs$"
    ));
    marks.is_match(path)
}

/// `functions` are those that a harness may call, so a file with one needs no `main`.
pub fn programs(files: &[File], assignment: &Assignment, functions: &[&str]) -> Vec<Program> {
    let is_harness_copy = |file: &File| {
        let mut supplied = assignment.harnesses.values().flat_map(|harness| harness.files());
        supplied.any(|own| *own.bytes == *text::normalise(&file.bytes))
    };
    let mut found = Vec::new();
    for (name, language) in &assignment.languages.0 {
        let is_in_language =
            |file: &&File| assignment.languages.of(&file.path).is_some_and(|of| of.0 == name);
        let takes_headers = takes_headers(assignment, name);
        let is_cpp_header = |file: &File| (name == "cpp" || takes_headers) && is_header(&file.path);
        if !files.iter().any(|file| is_in_language(&file) || is_cpp_header(file)) {
            continue;
        }
        // A C++ program may have parts in C, and both have headers.
        let is_part = |file: &&File| {
            let is_c = || assignment.languages.of(&file.path).is_some_and(|of| of.0 == "c");
            language.is_c_family() && (is_header(&file.path) || is_c())
        };
        let wanted = files.iter().filter(|file| is_in_language(file) || is_part(file));
        let (sources, may_start): (Vec<_>, Vec<_>) = wanted
            .filter(|file| !is_harness_copy(file))
            .map(|file| (Arc::new(SourceFile::new(file, language)), is_in_language(&file)))
            .unzip();
        found
            .extend(Pool { name, language, sources, may_start, takes_headers }.programs(functions));
    }
    found
}

/// Whether headers alone can be an answer in this language, as the instructor's code has the rest.
fn takes_headers(assignment: &Assignment, language: &str) -> bool {
    let is_supplied = |language: &&str| {
        let is_in_it =
            |file: &File| assignment.languages.of(&file.path).is_some_and(|of| of.0 == *language);
        assignment.harnesses.contains_key(*language) || assignment.provided.iter().any(is_in_it)
    };
    ["cpp", "c"].into_iter().find(is_supplied) == Some(language)
}

/// The files that programs in one language may draw on.
struct Pool<'a> {
    name: &'a str,
    language: &'a Language,
    sources: Vec<Arc<SourceFile>>,
    may_start: Vec<bool>,
    takes_headers: bool,
}

impl Pool<'_> {
    fn programs(&self, functions: &[&str]) -> Vec<Program> {
        let all = || 0..self.sources.len();
        let mut groups: Vec<Vec<usize>> =
            all().filter(|&index| self.is_start(index)).map(|start| self.gather(start)).collect();
        for index in all() {
            let source = &self.sources[index];
            let has_function = functions.iter().any(|function| source.defines(function));
            let is_taken = groups.iter().any(|group| group.contains(&index));
            if has_function && !is_taken && (self.may_start[index] || self.name == "cpp") {
                groups.push(self.gather(index));
            }
        }
        // With no start at all, the compiler is the best one to say what is wrong.
        if groups.is_empty() {
            let starts = all().filter(|&index| self.may_start[index]);
            let largest = starts.max_by_key(|&index| self.sources[index].text.len());
            groups.extend(largest.map(|start| self.gather(start)));
        }
        if groups.is_empty() && self.takes_headers {
            let rank = |&index: &usize| {
                let header = &self.sources[index];
                let has_function = functions.iter().any(|name| header.words.contains(*name));
                (has_function, !is_auxiliary(&header.path), header.text.len())
            };
            groups.extend(all().max_by_key(rank).map(|start| self.gather(start)));
        }
        // A module with a test of its own at the bottom is still a module.
        let is_module = |group: &Vec<usize>| {
            let mut users =
                groups.iter().filter(|it| it.len() > group.len() && it.contains(&group[0]));
            users.any(|user| !is_auxiliary(&self.sources[user[0]].path))
        };
        let file = |index: usize| self.sources[index].clone();
        let is_spare = |index: &usize| groups.iter().all(|group| !group.contains(index));
        let programs = groups.iter().filter(|group| !is_module(group)).map(|group| Program {
            language: self.name.to_owned(),
            files: group.iter().copied().map(file).collect(),
            spare: all().filter(is_spare).map(file).collect(),
        });
        programs.collect()
    }

    fn is_start(&self, index: usize) -> bool {
        let source = &self.sources[index];
        let is_script = self.language.grammar.is_none_or(Grammar::is_script);
        let has_code = !source.code.trim().is_empty() && file_stem(&source.path) != "__init__";
        self.may_start[index] && (source.declares_start() || (is_script && has_code))
    }

    /// The file at `start` and all that it needs. Of two files that offer the same, the nearer wins.
    fn gather(&self, start: usize) -> Vec<usize> {
        let home = folder_of(&self.sources[start].path);
        let mut others: Vec<usize> =
            (0..self.sources.len()).filter(|&index| index != start).collect();
        others.sort_by_key(|&index| {
            let path = &self.sources[index].path;
            let shared = path.bytes().zip(home.bytes()).take_while(|(a, b)| a == b).count();
            (usize::MAX - shared, is_auxiliary(path), path.len())
        });
        let mut group = vec![start];
        let mut next = 0;
        while let Some(&user) = group.get(next) {
            for other in std::mem::take(&mut others) {
                let is_needed =
                    self.needs(user, other, &group) && !self.is_other_version(other, &group);
                if is_needed { group.push(other) } else { others.push(other) }
            }
            next += 1;
        }
        group
    }

    fn needs(&self, user: usize, other: usize, group: &[usize]) -> bool {
        let (user, other) = (&self.sources[user], &self.sources[other]);
        if user.uses(other) {
            return true;
        }
        if !self.language.is_c_family() || is_header(&other.path) || other.declares_start() {
            return false;
        }
        let defined = || group.iter().flat_map(|&index| self.sources[index].functions());
        let mut offers =
            other.definitions.iter().filter(|offer| offer.kind != DefinitionKind::Type);
        (is_header(&user.path)
            && file_stem(&user.path).eq_ignore_ascii_case(file_stem(&other.path)))
            || offers.any(|offer| {
                user.words.contains(&offer.name) && defined().all(|own| own.name != offer.name)
            })
    }

    /// Whether the group has another version of this file already.
    fn is_other_version(&self, other: usize, group: &[usize]) -> bool {
        let other = &self.sources[other];
        let grammar = self.language.grammar;
        let is_packaged =
            matches!(grammar, Some(Grammar::Python | Grammar::JavaScript | Grammar::Rust));
        let names = |file: &SourceFile| -> HashSet<String> {
            let types = file.types().filter(|_| file.grammar == Some(Grammar::Java));
            let defined = file.definitions.iter().map(|definition| definition.name.as_str());
            defined.chain(types).map(String::from).collect()
        };
        group.iter().map(|&index| &self.sources[index]).any(|own| {
            let may_be_backup = is_auxiliary(&other.path) && !is_header(&own.path);
            (file_name(&own.path) == file_name(&other.path) && !is_packaged)
                || (may_be_backup && !names(own).is_disjoint(&names(other)))
        })
    }
}
