//! Finds the files that shell lines name, which need be in no language.

use std::collections::{BTreeMap, BTreeSet};

use super::{Search, Work};
use crate::files::File;
use crate::paths::{extension, file_name};
use crate::submission::Submission;
use crate::submission::claims::{Claim, best_claim, is_named};
use crate::submission::kinds::{is_build_file, is_furniture};
use crate::submission::programs::{is_auxiliary, is_provided};
use crate::suite::{Assignment, Lines, Suite};
use crate::text;

pub struct NamedFiles<'a> {
    /// By the name that the lines have for each.
    pub found: BTreeMap<String, &'a File>,
    /// The student's files that the suite knows nothing of.
    pub strays: Vec<&'a str>,
    /// Why no line can be run on the files alone: they are missing, or a person must choose.
    pub obstacle: Option<Work<'a>>,
}

pub fn find_files<'a>(
    submission: &'a Submission,
    assignment: &Assignment,
    lines: &Lines,
    suite: &Suite,
) -> NamedFiles<'a> {
    let (starter, main) = Default::default();
    let search = Search { submission, assignment, suite, starter, main };
    let (mut found, mut rivalry) = (BTreeMap::new(), None);
    let names = &lines.wanted | &lines.guessed;
    for name in &names {
        let versions = search.versions(name, &names);
        if versions.len() > 1 {
            rivalry = Some(search.unclear(versions.iter().map(|file| file.path.as_str())));
        }
        found.extend(versions.first().map(|&file| (name.clone(), file)));
    }
    let is_stray = |file: &&File| {
        let mut known = names.iter().chain(&lines.known).chain(&lines.reserved);
        !known.any(|name| is_named(&file.path, name))
            && !is_furniture(&file.path)
            && !is_provided(file, assignment)
    };
    let own = || submission.files.iter().filter(|file| search.may_be_own(file));
    let strays = Vec::from_iter(own().filter(is_stray).map(|file| file.path.as_str()));
    let is_absent = match lines.wanted.is_empty() || lines.takes_any_file {
        true => own().all(|file| is_furniture(&file.path) && !is_build_file(&file.path)),
        false => found.is_empty(),
    };
    let wanted = if lines.wanted.is_empty() { &lines.guessed } else { &lines.wanted };
    let wanted = if wanted.is_empty() { "some file".to_owned() } else { text::list(wanted) };
    let lacks_required = assignment.files.iter().any(|name| !found.contains_key(name));
    let obstacle = (search.unreadable().or_else(|| search.in_doubt()))
        .or_else(|| search.lacks_required_file().filter(|_| lacks_required))
        .or(rivalry)
        .or_else(|| (is_absent && found.is_empty()).then(|| search.missing(&wanted)));
    NamedFiles { found, strays, obstacle }
}

impl<'a> Search<'a, '_> {
    /// False if it lies in the folder of another assignment.
    fn may_be_own(&self, file: &File) -> bool {
        let by_folder = |signs: &_| Claim {
            in_folder: Claim::new(signs, &file.path, false, "").in_folder,
            ..Claim::default()
        };
        let claim = best_claim(&self.suite.signs, by_folder);
        self.submission.is_lone || claim.is_none_or(|(name, _)| name == self.assignment.name)
    }

    /// The files that could be the one of this name, and that differ. `names` has all that are looked for.
    fn versions(&self, name: &str, names: &BTreeSet<String>) -> Vec<&'a File> {
        let Self { submission, assignment, suite, .. } = *self;
        let all = submission.files.iter().chain(&submission.support);
        let own = Vec::from_iter(all.filter(|file| self.may_be_own(file)));
        let is_like = |path: &str| extension(path) == extension(name);
        let is_only_name = names.iter().filter(|other| is_like(other)).count() == 1;
        // `part-1.sql` is no second upload of `part.sql` if both are wanted.
        let is_it = |file: &&File| {
            let is_exactly = |name: &str| file_name(&file.path) == file_name(name);
            is_exactly(name)
                || (is_named(&file.path, name) && !names.iter().any(|it| is_exactly(it)))
        };
        let chosen = submission.chosen.get(&assignment.name);
        let chosen = own.iter().copied().find(|it| chosen == Some(&text::composed(&it.path)));
        if let Some(file) = chosen
            .filter(|file| is_it(file) || (is_only_name && is_like(&file.path)) || names.len() == 1)
        {
            return vec![file];
        }
        let mut files = Vec::from_iter(own.iter().copied().filter(is_it));
        if files.is_empty() {
            // The only file of its kind needs no name of ours.
            let is_kind = |file: &&File| is_like(&file.path) && !is_furniture(&file.path);
            files.extend(own.iter().copied().filter(is_kind));
            files.retain(|file| !is_provided(file, assignment));
            let is_alone = submission.is_lone || suite.signs.len() == 1;
            let is_sure = assignment.lines.as_ref().is_some_and(|lines| {
                !lines.needs_program && (lines.wanted.contains(name) || own.len() == 1)
            });
            let is_sole = is_only_name && files.len() == 1 && extension(name).is_some();
            return if is_alone && is_sure && is_sole { files } else { Vec::new() };
        }
        let depth = |file: &File| file.path.matches('/').count();
        files.sort_by_key(|file| (depth(file), file_name(&file.path) != file_name(name)));
        let is_starters = |file: &File| {
            let text = text::normalise(&file.bytes);
            self.starter().files.iter().any(|given| text::normalise(&given.bytes) == text)
        };
        let top = depth(files[0]);
        let preferences: [&dyn Fn(&File) -> bool; 4] = [
            &|file| !name.contains('/') || format!("/{}", file.path).ends_with(&format!("/{name}")),
            &|file| !is_build_file(name) || depth(file) == top,
            &|file| !is_starters(file),
            &|file| !is_auxiliary(crate::paths::folder_of(&file.path)),
        ];
        for is_preferred in preferences {
            if files.len() > 1 && files.iter().any(|file| is_preferred(file)) {
                files.retain(|file| is_preferred(file));
            }
        }
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(text::normalise(&file.bytes)));
        files
    }
}
