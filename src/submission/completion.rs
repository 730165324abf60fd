//! Completes a student's latest upload with the files that it needs from earlier ones.

use std::collections::{BTreeSet, HashSet};

use super::claims::is_named;
use super::intake::{MOST_BYTES, MOST_FILES};
use super::kinds::{is_build_file, too_much_source};
use super::programs::{Program, programs_and_modules};
use super::{SourceFile, Submission, testing};
use crate::files::File;
use crate::paths::{file_name, folder_of, is_header};
use crate::suite::{Assignment, Suite};
use crate::syntax::{Definition, DefinitionKind, Grammar};
use crate::text::short_list;

const MOST_UPLOADS: usize = 20;

/// The newest version of each file in a student's uploads.
struct Uploads {
    /// The latest upload's files come first, and the oldest's last.
    files: Vec<File>,
    /// For each file, how many uploads came after its own.
    ages: Vec<usize>,
}

impl Submission {
    /// `earlier` has the newest upload first.
    pub fn complete_from(&mut self, earlier: impl Iterator<Item = Submission>, suite: &Suite) {
        let mut earlier = earlier.take(MOST_UPLOADS).peekable();
        if self.files.is_empty() || earlier.peek().is_none() {
            return;
        }
        let mut uploads = Uploads::new(&self.files);
        for (index, upload) in earlier.enumerate() {
            if let Some(why) = &upload.refusal {
                self.warnings.push(format!("an earlier upload was not read, because {why}"));
            }
            uploads.add(&upload.files, index + 1, suite);
        }
        let mut taken = BTreeSet::new();
        for assignment in suite.assignments.iter().filter(|_| uploads.old().next().is_some()) {
            self.doubt = uploads.take(assignment, suite, &mut taken).or(self.doubt.take());
        }
        let (used, left): (Vec<_>, Vec<_>) = uploads.old().partition(|it| taken.contains(&it.path));
        let names = |files: &[&File]| short_list(files.iter().map(|file| &file.path), 8);
        if !left.is_empty() {
            let left = names(&left);
            self.warnings.push(format!("only the latest attempt is graded, and it lacks {left}"));
        }
        if !used.is_empty() {
            self.warnings.push(format!("completed with {} from an earlier upload", names(&used)));
            let latest = &uploads.files[..self.files.len()];
            // The latest upload keeps its folder, whose name may tell its assignment.
            let (wrapper, home) = (common_folder(&self.files).to_owned(), common_folder(latest));
            self.support.retain(|file| file.path.starts_with(&wrapper));
            self.support.iter_mut().for_each(|file| file.path.insert_str(wrapper.len(), home));
            self.files = latest.iter().chain(used).cloned().collect();
            self.files.iter_mut().for_each(|file| file.path.insert_str(0, &wrapper));
            self.files.sort_by(|a, b| a.path.cmp(&b.path));
        }
    }
}

impl Uploads {
    fn new(latest: &[File]) -> Self {
        Self { files: unwrapped(latest), ages: vec![0; latest.len()] }
    }

    fn add(&mut self, files: &[File], age: usize, suite: &Suite) {
        let files = unwrapped(files);
        // A loose file that mends one in a folder of an earlier zip belongs in that folder.
        let is_loose = self.files.iter().all(|file| !file.path.contains('/'));
        let is_mended = |old: &&File| self.files.iter().any(|new| new.path == file_name(&old.path));
        let homes: BTreeSet<&str> =
            files.iter().filter(is_mended).map(|it| folder_of(&it.path)).collect();
        if let Some(home) = homes.first().filter(|_| is_loose && homes.len() == 1) {
            self.files.iter_mut().for_each(|file| file.path.insert_str(0, home));
        }
        let known: HashSet<String> = self.files.iter().map(|file| file.path.clone()).collect();
        let mut size: usize = self.files.iter().map(|file| file.bytes.len()).sum();
        let defined: HashSet<String> =
            self.files.iter().flat_map(|it| definitions(it, suite)).collect();
        for file in files.into_iter().filter(|file| !known.contains(&file.path)) {
            // It was handed in again under another name.
            let own = definitions(&file, suite);
            let is_replaced = 2 * own.intersection(&defined).count() > own.len();
            size += file.bytes.len();
            if !is_replaced && size as u64 <= MOST_BYTES && self.files.len() < MOST_FILES {
                self.files.push(file);
                self.ages.push(age);
            }
        }
    }

    fn with_age(&self, is_old: bool) -> impl Iterator<Item = &File> {
        self.files.iter().zip(&self.ages).filter(move |it| (*it.1 > 0) == is_old).map(|it| it.0)
    }

    fn old(&self) -> impl Iterator<Item = &File> {
        self.with_age(true)
    }

    fn latest(&self) -> impl Iterator<Item = &File> {
        self.with_age(false)
    }

    fn age(&self, source: &SourceFile) -> usize {
        self.files.iter().position(|it| it.path == source.path).map_or(0, |index| self.ages[index])
    }

    /// Adds the paths of what the work for an assignment needs, and returns any doubt about that.
    fn take(
        &self,
        assignment: &Assignment,
        suite: &Suite,
        taken: &mut BTreeSet<String>,
    ) -> Option<String> {
        let all = Submission { files: self.files.clone(), ..Submission::default() };
        if too_much_source(&all, assignment).is_some() {
            return None;
        }
        let functions = suite.signs.iter().flat_map(|signs| &signs.functions).map(String::as_str);
        let (programs, modules) =
            programs_and_modules(&self.files, assignment, &Vec::from_iter(functions));
        let (new, old): (Vec<&Program>, Vec<_>) =
            programs.iter().chain(&modules).partition(|program| self.age(program.entry()) == 0);
        let is_test = |it: &Program| it.is_auxiliary() || testing::has_framework(it.entry());
        let mut earlier = old.clone();
        earlier.retain(|it| it.is_whole(assignment) && !is_test(it));
        let tries_one = |program: &Program, others: &[&Program]| {
            others.iter().any(|other| testing::is_test_of(program, other, assignment))
        };
        let with_trials = earlier.clone();
        earlier.retain(|it| !tries_one(it, &with_trials));
        // An answer with tests at the bottom has a framework too.
        let (trials, new): (Vec<&Program>, Vec<_>) = new.into_iter().partition(|program| {
            (testing::has_framework(program.entry()) && program.is_auxiliary())
                || tries_one(program, &earlier)
        });
        let whole = Vec::from_iter(new.iter().filter(|it| it.is_whole(assignment) && !is_test(it)));

        // A program that starts in an earlier upload counts if this one holds a part of it.
        let has_new_part = |program: &Program| {
            program.files.iter().any(|source| self.age(source) == 0)
                || self.latest().any(|file| is_read_by(file, program))
        };
        // A test with no `main` is no program.
        let mut sources = self.latest().filter_map(|it| SourceFile::for_assignment(it, assignment));
        let is_only_tests =
            new.is_empty() && (!trials.is_empty() || sources.any(|it| testing::has_framework(&it)));
        let mut users = earlier.clone();
        users.retain(|it| has_new_part(it));
        if is_only_tests && users.is_empty() {
            // Tests leave the work as it was.
            users = if earlier.is_empty() { old.clone() } else { earlier.clone() };
        }
        let newest = users.iter().map(|program| self.age(program.entry())).min();
        users.retain(|program| Some(self.age(program.entry())) == newest);
        let mut doubt = None;
        if !whole.is_empty() {
            // What reads no input, and was imported before, may be a module that tries itself out.
            let is_done = whole.iter().any(|program| {
                assignment.is_called_in(&program.language)
                    || testing::reads_input(&program.entry().code)
            });
            users.retain(|user| !is_done && whole.iter().all(|it| user.has_file(&it.entry().path)));
            doubt = users.first().map(|user| {
                let (new, old) = (&whole[0].entry().path, &user.entry().path);
                format!("the latest upload, {new}, may be the work or a part of the earlier {old}")
            });
        }
        let mut work: Vec<&Program> = [&new[..], &trials, &users].concat();
        if whole.is_empty() && users.is_empty() && !new.is_empty() && suite.signs.len() == 1 {
            // The latest upload does nothing by itself, and an earlier one does.
            let is_driven = new.iter().any(|it| {
                it.files.iter().any(|file| self.age(file) > 0)
                    && (!is_test(it) || testing::reads_input(&it.entry().code))
            });
            if let Some(earlier) =
                earlier.first().filter(|_| !is_driven && assignment.files.is_empty())
            {
                let (new, old) = (&new[0].entry().path, &earlier.entry().path);
                doubt = Some(format!(
                    "the latest upload, {new}, is no whole program, and {old} came earlier"
                ));
                work.push(earlier);
            }
        }
        taken.extend(work.iter().flat_map(|it| &it.files).map(|source| source.path.clone()));

        let is_required = |file: &File| assignment.files.iter().any(|it| is_named(&file.path, it));
        let is_lacking = |file: &File| !self.latest().any(|it| is_named(&it.path, &file.path));
        let has_required = is_only_tests || self.latest().any(is_required);
        let is_source =
            |it: &File| assignment.languages.of(&it.path).is_some() || is_header(&it.path);
        // Another name for the same program must not bring the old one back.
        let is_renamed = |file: &File| {
            let has_its_ending = |it: &&&Program| {
                it.entry().grammar.is_some()
                    && assignment.languages.of(&file.path).is_some_and(|of| of.0 == it.language)
            };
            let mut rivals = whole.iter().copied().filter(has_its_ending);
            rivals.any(|it| !assignment.files.iter().any(|name| is_named(&it.entry().path, name)))
        };
        let is_needed = |file: &&File| {
            (has_required && is_required(file) && is_lacking(file) && !is_renamed(file))
                || (assignment.project.is_some() && is_build_file(&file.path))
                || (!is_source(file) && work.iter().any(|program| is_read_by(file, program)))
        };
        taken.extend(self.old().filter(is_needed).map(|file| file.path.clone()));
        doubt
    }
}

fn is_read_by(file: &File, program: &Program) -> bool {
    let quoted = ['"', '\''].map(|quote| format!("{}{quote}", file_name(&file.path)));
    program.files.iter().any(|source| quoted.iter().any(|name| source.text.contains(name)))
}

/// What no other file of a compiled program may define again.
fn definitions(file: &File, suite: &Suite) -> HashSet<String> {
    let language = suite.assignments.iter().find_map(|it| it.languages.of(&file.path));
    let is_compiled = |grammar: Grammar| grammar.is_c_family() || grammar == Grammar::Java;
    let Some((_, language)) = language.filter(|it| it.1.grammar.is_some_and(is_compiled)) else {
        return HashSet::new();
    };
    let source = SourceFile::new(file, language);
    if source.grammar == Some(Grammar::Java) {
        return source.types().map(String::from).collect();
    }
    let functions = source.definitions.iter().filter(|it| it.kind != DefinitionKind::Type);
    // A member is listed under its type, and its own name comes after that.
    let name = |function: &Definition| {
        let rest = source.code.get(function.name_span.start..).unwrap_or_default();
        rest.split(['(', '{']).next().unwrap_or_default().split_whitespace().collect()
    };
    functions.map(name).collect()
}

/// The innermost folder that holds all the files.
fn common_folder(files: &[File]) -> &str {
    let mut folder = files.first().map_or("", |file| folder_of(&file.path));
    while !files.iter().all(|file| file.path.starts_with(folder)) {
        folder = folder_of(&folder[..folder.len() - 1]);
    }
    folder
}

fn unwrapped(files: &[File]) -> Vec<File> {
    let wrapper = common_folder(files).len();
    files.iter().map(|file| File { path: file.path[wrapper..].into(), ..file.clone() }).collect()
}
