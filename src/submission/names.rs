//! Gives `calc-1.py` or `Calc.py` the name that the assignment requires, or that its code needs.

use std::collections::{BTreeMap, BTreeSet};

use super::claims::is_named;
use super::kinds::{is_build_file, too_much_source};
use super::programs::is_auxiliary;
use super::starter::Starter;
use super::{SourceFile, Submission, provided};
use crate::files::File;
use crate::paths::{extension, file_name, file_stem, folder_of};
use crate::suite::Assignment;
use crate::syntax::Grammar;
use crate::text::{self, short_list};

impl Submission {
    /// Also says, for the report, what was renamed.
    pub fn with_wanted_names(&self, assignment: &Assignment) -> (Self, Vec<String>) {
        let (mut named, mut phrases) = (self.clone(), Vec::new());
        if too_much_source(self, assignment).is_some() {
            return (named, phrases);
        }
        let of_harness = assignment.harnesses.values().flat_map(|harness| harness.files());
        let of_tests = assignment.test_runs().flat_map(|run| &run.tests.files);
        let staffs = provided::read(
            assignment.provided.iter().chain(of_harness).chain(of_tests),
            assignment,
        );
        let needed =
            BTreeSet::from_iter(staffs.iter().flat_map(|it| provided::lacked_by(it, assignment)));
        let required = assignment.files.iter().map(|path| file_name(path));
        let mut wanted = BTreeSet::from_iter(needed.iter().map(String::as_str).chain(required));
        // The build names a Java file after its class.
        wanted.retain(|name| extension(name) != Some("java"));

        let mut namesakes: BTreeMap<String, Vec<&File>> = BTreeMap::new();
        for file in &self.files {
            let own = wanted.get(file_name(&file.path));
            let fits = |name: &&&str| is_named(&file.path, name) || self.is_only(name, assignment);
            if let Some(name) = own.or_else(|| wanted.iter().find(fits)) {
                namesakes.entry(format!("{}{name}", folder_of(&file.path))).or_default().push(file);
            }
        }
        for (path, files) in namesakes {
            let is_in_place = files.iter().all(|file| file.path == path);
            if is_in_place || self.files.iter().any(|it| it.path.starts_with(&format!("{path}/"))) {
                continue;
            }
            let is_needed = needed.contains(file_name(&path));
            let versions = self.versions(&files, &path, assignment);
            let [file] = versions[..] else {
                if is_needed && !is_auxiliary(&path) {
                    let rivals = short_list(versions.iter().map(|file| &file.path), 8);
                    named.doubt.get_or_insert(format!("{rivals} could each be {path}"));
                }
                continue;
            };
            // The student's own code must still find it, and only a script can be there twice.
            let is_used = self.uses_by_name(file, assignment);
            let is_script = grammar(&path, assignment).is_some_and(Grammar::is_script);
            if file.path == path || (is_used && !(is_needed && is_script)) {
                continue;
            }
            named.files.retain(|it| it.path != path && (is_used || it.path != file.path));
            named.files.push(File { path: path.clone(), ..file.clone() });
            let chosen = named.chosen.get_mut(&assignment.name);
            if let Some(chosen) = chosen.filter(|it| **it == text::composed(&file.path)) {
                chosen.clone_from(&path);
            }
            phrases.push(format!("{} taken as {}", file.path, file_name(&path)));
        }
        named.files.sort_by(|a, b| a.path.cmp(&b.path));
        (named, phrases)
    }

    /// A lone file needs no name of ours, but a suite's own command may run it by that name.
    fn is_only(&self, name: &str, assignment: &Assignment) -> bool {
        let language = |path| assignment.languages.of(path).map(|it| (it.0, it.1.grammar));
        let (true, [file], [_]) = (self.is_lone, &self.files[..], &assignment.files[..]) else {
            return false;
        };
        matches!(language(name), Some((_, None))) && language(name) == language(&file.path)
    }

    /// Of the files that could be at `path`, the one that staff chose, or else those that differ.
    fn versions<'a>(
        &self,
        files: &[&'a File],
        path: &str,
        assignment: &Assignment,
    ) -> Vec<&'a File> {
        let chosen = self.chosen.get(&assignment.name);
        if let Some(file) = files.iter().find(|it| chosen == Some(&text::composed(&it.path))) {
            return vec![file];
        }
        let mut files = files.to_vec();
        files.sort_by_key(|file| file.path != path);
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(text::normalise(&file.bytes)));
        if files.len() > 1 {
            let starter = Starter::read(assignment);
            let is_work = |file: &&File| {
                SourceFile::for_assignment(file, assignment).is_none_or(|it| !starter.has(&it))
            };
            files = match Vec::from_iter(files.iter().copied().filter(is_work)) {
                none if none.is_empty() => vec![files[0]],
                work => work,
            };
        }
        files
    }

    /// Whether another of the student's files imports, includes or builds it as it is spelt now.
    fn uses_by_name(&self, file: &File, assignment: &Assignment) -> bool {
        let (name, own) = (file_name(&file.path), SourceFile::for_assignment(file, assignment));
        let mut others = self.files.iter().filter(|it| it.path != file.path);
        others.any(|other| match SourceFile::for_assignment(other, assignment) {
            Some(user) => {
                let imports = user.grammar.is_some_and(|it| !it.is_c_family());
                (imports && own.as_ref().is_some_and(|own| user.uses(own)))
                    || user.tokens().concat().contains(&name.replace(' ', ""))
            }
            None if is_build_file(&other.path) => {
                let text = text::decode(&other.bytes);
                text.contains(name) || text.contains(&format!("{}.o", file_stem(name)))
            }
            None => false,
        })
    }
}

fn grammar(path: &str, assignment: &Assignment) -> Option<Grammar> {
    assignment.languages.of(path)?.1.grammar
}
