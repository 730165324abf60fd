//! Decides which part of a submission is the work for an assignment.

mod messages;
mod program;

use std::ffi::OsString;

use super::Submission;
use super::claims::{Claim, best_claim, is_named};
use super::kinds::{is_binary, is_other_archive, too_much_source};
use super::programs::{Program, programs};
use crate::files::File;
use crate::paths::extension;
use crate::reason::Reason;
use crate::suite::{Assignment, AssignmentSigns, Source, Suite, accepts};
use crate::text::{self, list};

/// Ends the message on missing work.
pub const SELECTION_ADVICE: &str = "To grade some assignments only, use --assignment.";

/// What a submission has for one assignment.
pub enum Work<'a> {
    Source(Program),
    Executable(&'a File),
    Command(&'a [OsString]),
    /// Says what was wanted and what was found.
    Missing(String),
    /// A person must decide, for this reason.
    Unclear {
        reason: Reason,
        message: String,
    },
}

pub fn find_work<'a>(
    submission: &'a Submission,
    assignment: &Assignment,
    suite: &Suite,
) -> Work<'a> {
    if let Some(why) =
        submission.refusal.clone().or_else(|| too_much_source(submission, assignment))
    {
        let message = format!("The submission was not graded, because {why}.");
        return Work::Unclear { reason: Reason::UnreadableSubmission, message };
    }
    let search = Search { submission, assignment, suite };
    let work = if submission.command.is_empty() {
        search.work()
    } else {
        Work::Command(&submission.command)
    };
    match work {
        Work::Executable(_) | Work::Command(_) if assignment.source == Source::Required => {
            Work::Missing(format!(
                "{} needs source code, and this is an executable.",
                assignment.name
            ))
        }
        work => work,
    }
}

enum Choice<T> {
    One(T),
    None,
    Several(Vec<T>),
}

struct Search<'a, 's> {
    submission: &'a Submission,
    assignment: &'s Assignment,
    suite: &'s Suite,
}

impl<'a> Search<'a, '_> {
    fn work(&self) -> Work<'a> {
        let Self { submission, assignment, .. } = self;
        if let Some(path) = submission.chosen.get(&assignment.name) {
            return self.chosen_by_staff(path);
        }
        let is_absent =
            |wanted: &&String| !submission.files.iter().any(|file| is_named(&file.path, wanted));
        let absent: Vec<&String> = assignment.files.iter().filter(is_absent).collect();
        // A lone file was named on purpose, so it needs no name of ours.
        if !(absent.is_empty() || (submission.is_lone && assignment.files.len() == 1)) {
            return self.missing(&list(absent));
        }
        match self.choose_program(self.programs_in(&submission.files)) {
            Choice::One(program) => Work::Source(program),
            Choice::Several(programs) => {
                self.unclear(programs.iter().map(|program| program.entry().path.as_str()))
            }
            Choice::None => self.executable(),
        }
    }

    /// Those in a language that the assignment takes.
    fn programs_in(&self, files: &[File]) -> Vec<Program> {
        let functions = self.suite.signs.iter().flat_map(|signs| &signs.functions);
        let mut programs =
            programs(files, self.assignment, &Vec::from_iter(functions.map(String::as_str)));
        programs.retain(|program| accepts(&self.assignment.accepted_languages, &program.language));
        programs
    }

    fn chosen_by_staff(&self, path: &str) -> Work<'a> {
        let proper = path.strip_suffix(".txt").unwrap_or(path);
        // It takes the place of any file that has its proper name, such as the starter.
        let mut files = self.submission.files.clone();
        files.retain(|file| path == proper || file.path != proper);
        let own = files.iter_mut().filter(|file| text::composed(&file.path) == path);
        own.for_each(|file| file.path = proper.to_owned());
        let place = |program: &Program| program.files.iter().position(|file| file.path == proper);
        let holders =
            self.programs_in(&files).into_iter().filter(|program| place(program).is_some());
        holders.min_by_key(place).map_or_else(|| self.not_as_chosen(path), Work::Source)
    }

    /// Keeps what is meant for this assignment. The flag is false if it may be meant for another.
    /// `claim` is `None` for an assignment that could not take the item.
    fn keep_own<T>(
        &self,
        items: Vec<T>,
        claim: impl Fn(&T, &AssignmentSigns) -> Option<Claim>,
    ) -> (Vec<T>, bool) {
        if self.submission.is_lone || self.suite.signs.len() == 1 {
            return (items, true);
        }
        let is_only_one_asked = self.suite.assignments.len() == 1;
        let (mut own, mut open, mut weakly_taken, mut served) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for item in items {
            match best_claim(&self.suite.signs, |signs| claim(&item, signs).unwrap_or_default()) {
                Some((name, _)) if name == self.assignment.name => own.push(item),
                Some((name, claim)) => {
                    served.push(name);
                    if !claim.is_strong() {
                        weakly_taken.push(item);
                    }
                }
                None => open.push(item),
            }
        }
        let mut others =
            self.suite.assignments.iter().filter(|other| other.name != self.assignment.name);
        let could_take = |name: &str| {
            let signs = self.suite.signs.iter().find(|signs| signs.assignment == name);
            signs.is_none_or(|signs| open.iter().any(|item| claim(item, signs).is_some()))
        };
        let is_last =
            others.all(|other| served.contains(&other.name.as_str()) || !could_take(&other.name));
        match (own.is_empty(), open.is_empty()) {
            (false, _) => (own, true),
            (true, true) if is_only_one_asked => (weakly_taken, true),
            (true, _) => (open, is_last),
        }
    }

    fn executable(&self) -> Work<'a> {
        let Self { submission, assignment, .. } = self;
        let is_runnable = |file: &&File| {
            let is_source = assignment.languages.of(&file.path).is_some();
            let is_library = extension(&file.path)
                .is_some_and(|ending| ["so", "dll", "dylib"].contains(&ending));
            !is_source && !is_library && (is_binary(file) || file.bytes.starts_with(b"#!"))
        };
        let runnable = submission.files.iter().filter(is_runnable).collect();
        let (mut runnable, is_sure) =
            self.keep_own(runnable, |file, signs| Some(Claim::new(signs, &file.path, false, "")));
        runnable.dedup_by(|a, b| a.bytes == b.bytes);
        let has_source =
            submission.files.iter().any(|file| assignment.languages.of(&file.path).is_some());
        // Beside source, a binary of no telling name is what was left from building that source.
        let is_telling = |file: &&File| {
            best_claim(&self.suite.signs, |signs| Claim::new(signs, &file.path, false, ""))
                .is_some()
        };
        runnable.retain(|file| !has_source || is_telling(file));
        match Choice::of(runnable, is_sure) {
            Choice::One(file) => Work::Executable(file),
            Choice::Several(files) => self.unclear(files.iter().map(|file| file.path.as_str())),
            Choice::None => match submission.files.iter().find(|file| is_other_archive(&file.path))
            {
                Some(file) => Work::Unclear {
                    reason: Reason::UnreadableSubmission,
                    message: format!(
                        "The work may be in {}, but only zip archives are opened.",
                        file.path
                    ),
                },
                None => self.missing(&self.wanted()),
            },
        }
    }
}

impl<T> Choice<T> {
    fn of(mut items: Vec<T>, is_sure: bool) -> Self {
        match items.len() {
            0 => Self::None,
            1 if is_sure => Self::One(items.remove(0)),
            _ => Self::Several(items),
        }
    }
}
