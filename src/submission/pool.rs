//! Works out which files of one language start a program, and which others each of those needs.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::programs::{Program, is_auxiliary};
use super::provided::ProvidedMain;
use super::{SourceFile, testing};
use crate::language::Language;
use crate::paths::{file_name, file_stem, folder_of, is_header};
use crate::suite::Assignment;
use crate::syntax::{DefinitionKind, Grammar};

/// The files that programs in one language may draw on.
pub struct Pool<'a> {
    pub name: &'a str,
    pub language: &'a Language,
    pub assignment: &'a Assignment,
    /// The student's, and then the provided files at which a program may start.
    pub sources: Vec<Arc<SourceFile>>,
    /// For each of the student's.
    pub may_start: Vec<bool>,
    pub takes_headers: bool,
}

impl Pool<'_> {
    pub fn own(&self) -> Range<usize> {
        0..self.may_start.len()
    }

    /// Each program, and whether it is a module of another.
    pub fn programs(&self, functions: &[&str], is_all_headers: bool) -> Vec<(Program, bool)> {
        let calls = self.assignment.calls.iter();
        let called = Vec::from_iter(calls.flat_map(|calls| self.groups_for(calls, is_all_headers)));
        if !called.is_empty() {
            return self.of_groups(&called).into_iter().map(|program| (program, false)).collect();
        }
        let starts = self.own().filter(|&index| self.is_start(index));
        let mut groups: Vec<Vec<usize>> = starts.map(|start| self.gather(start)).collect();
        self.add_called(&mut groups, functions);
        self.add_driven(&mut groups);
        // With no start at all, the compiler is the best one to say what is wrong.
        if groups.is_empty() {
            let is_called =
                self.assignment.is_called_in(self.name) || self.sources.len() > self.own().len();
            let starts =
                self.own().filter(|&it| self.may_start[it] || (is_all_headers && is_called));
            let largest = starts.max_by_key(|&index| self.sources[index].text.len());
            groups.extend(largest.map(|start| self.gather(start)));
        }
        let programs = self.of_groups(&groups);
        // A module with a test of its own at the bottom is still a module.
        let is_module = |(group, module): (&Vec<usize>, &Program)| {
            groups.iter().zip(&programs).any(|(users, user)| {
                let is_used = users.len() > group.len() && users.contains(&group[0]);
                (is_used || is_in_package(module, user))
                    && !user.is_auxiliary()
                    && !testing::is_test_of(user, module, self.assignment)
            })
        };
        let are_modules: Vec<bool> = groups.iter().zip(&programs).map(is_module).collect();
        programs.into_iter().zip(are_modules).collect()
    }

    fn of_groups(&self, groups: &[Vec<usize>]) -> Vec<Program> {
        let file = |index: usize| self.sources[index].clone();
        let is_spare = |index: &usize| groups.iter().all(|group| !group.contains(index));
        let spare: Vec<_> = self.own().filter(is_spare).map(file).collect();
        let program = |group: &Vec<usize>| Program {
            language: self.name.to_owned(),
            files: group.iter().copied().map(file).collect(),
            spare: spare.clone(),
        };
        groups.iter().map(program).collect()
    }

    /// Adds a program for each file that a harness could call, and that only a test uses.
    fn add_called(&self, groups: &mut Vec<Vec<usize>>, functions: &[&str]) {
        // A header with a member function comes last, since its class may have a file of its own.
        let is_late = |index: &usize| {
            let source = &self.sources[*index];
            is_header(&source.path) && !functions.iter().any(|it| source.has_free_function(it))
        };
        let (late, early): (Vec<_>, Vec<_>) = self.own().partition(is_late);
        for index in early.into_iter().chain(late) {
            let source = &self.sources[index];
            let is_test = |index: usize| testing::has_framework(&self.sources[index]);
            let holds_it = |group: &Vec<usize>| {
                group[0] == index || (group.contains(&index) && !is_test(group[0]))
            };
            if !functions.iter().any(|function| source.defines(function))
                || !(self.may_start[index] || self.takes_headers)
                || groups.iter().any(holds_it)
            {
                continue;
            }
            let is_its_body = |&other: &usize| {
                self.may_start[other]
                    && self.sources[other].includes_file(&source.path)
                    && !is_test(other)
            };
            let body = self.own().filter(|_| is_late(&index)).find(is_its_body);
            groups.push(self.gather(body.unwrap_or(index)));
        }
    }

    /// Where the provided code has the `main`, the work is the files which that needs.
    fn add_driven(&self, groups: &mut Vec<Vec<usize>>) {
        let drivers = self.own().len()..self.sources.len();
        let is_script = self.language.grammar.is_some_and(Grammar::is_script);
        let drivers = drivers.filter(|&it| is_script || self.sources[it].declares_start());
        let mut driven: Vec<usize> = Vec::new();
        for index in drivers.flat_map(|driver| self.gather(driver).into_iter().skip(1)) {
            if !driven.contains(&index) {
                driven.push(index);
            }
        }
        driven.sort_by_key(|&index| is_header(&self.sources[index].path));
        let Some(&first) = driven.first() else { return };
        // A program of the student's own stands, unless it only tries out those files.
        let stands = |group: &Vec<usize>| {
            let entry = &self.sources[group[0]];
            let is_trial = self.language.is_c_family()
                && self.may_start[first]
                && group.iter().any(|index| driven.contains(index))
                && !driven.contains(&group[0]);
            let is_trial = is_trial || testing::has_framework(entry) || is_auxiliary(&entry.path);
            entry.does_something() && !is_trial
        };
        let is_called = self.assignment.is_called_in(self.name) && !groups.is_empty();
        if is_called || !(self.may_start[first] || self.takes_headers) {
            return;
        }
        let is_left_out = groups.iter().all(|group| !group.contains(&first));
        if !groups.iter().any(stands) {
            *groups = vec![driven];
        } else if is_left_out && ProvidedMain::of(self.assignment).is_some() {
            groups.push(driven);
        }
    }

    fn is_start(&self, index: usize) -> bool {
        let source = &self.sources[index];
        let is_script = self.language.grammar.is_none_or(Grammar::is_script);
        let has_code = !source.code.trim().is_empty() && file_stem(&source.path) != "__init__";
        self.may_start[index] && (source.declares_start() || (is_script && has_code))
    }

    /// The file at `start` and all that it needs. Of two files that offer the same, the nearer wins.
    pub fn gather(&self, start: usize) -> Vec<usize> {
        let home = folder_of(&self.sources[start].path);
        let mut others: Vec<usize> = self.own().filter(|&index| index != start).collect();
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
        if user.uses(other) || is_run_before(other, user, &self.sources[group[0]]) {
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

/// Python runs a package's `__init__.py` before any module in it.
fn is_run_before(init: &SourceFile, module: &SourceFile, entry: &SourceFile) -> bool {
    let package = folder_of(&init.path);
    file_name(&init.path) == "__init__.py"
        && module.path.starts_with(package)
        && (file_name(&entry.path) == "__main__.py" || !entry.path.starts_with(package))
}

/// A Python package is one program, which starts at its `__main__.py`.
fn is_in_package(module: &Program, package: &Program) -> bool {
    let (path, start) = (&module.entry().path, &package.entry().path);
    file_name(start) == "__main__.py" && path != start && path.starts_with(folder_of(start))
}
