//! Decides which part of a submission is the work for an assignment.

mod executable;
mod lines;
mod messages;
mod program;
mod project;
mod ungraded;

use std::cell::OnceCell;
use std::ffi::OsString;

use super::claims::{Claim, best_claim, is_named};
use super::kinds::too_much_source;
use super::programs::{Program, programs, programs_and_modules};
use super::provided::ProvidedMain;
use super::starter::Starter;
use super::{Submission, notebook};
use crate::files::File;
use crate::paths::{file_name, file_stem, is_header};
use crate::reason::Reason;
use crate::suite::{Assignment, AssignmentSigns, Source, Suite, accepts};
use crate::text::{self, list};

pub use lines::find_files;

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
    // The first rule that has an answer decides.
    let rules = [
        Search::unreadable,
        Search::command,
        Search::chosen_by_staff,
        Search::in_doubt,
        Search::lacks_required_file,
        Search::source,
        Search::executable,
    ];
    let (starter, main) = (OnceCell::new(), OnceCell::new());
    let search = Search { submission, assignment, suite, starter, main };
    match rules.iter().find_map(|rule| rule(&search)) {
        Some(Work::Executable(_) | Work::Command(_)) if assignment.source == Source::Required => {
            let name = &assignment.name;
            Work::Missing(format!("{name} needs source code, and this is an executable."))
        }
        Some(work) => search.skips_provided_main(&work).unwrap_or(work),
        None => search.missing(&search.wanted()),
    }
}

struct Search<'a, 's> {
    submission: &'a Submission,
    assignment: &'s Assignment,
    suite: &'s Suite,
    starter: OnceCell<Starter>,
    main: OnceCell<Option<ProvidedMain>>,
}

impl<'a> Search<'a, '_> {
    /// A submission that could not be read in full, or has too much source, goes to review.
    fn unreadable(&self) -> Option<Work<'a>> {
        let Self { submission, assignment, .. } = self;
        let why = submission.refusal.clone().or_else(|| too_much_source(submission, assignment))?;
        let message = format!("The submission was not graded, because {why}.");
        Some(Work::Unclear { reason: Reason::UnreadableSubmission, message })
    }

    /// A command line is graded as it was given.
    fn command(&self) -> Option<Work<'a>> {
        (!self.submission.command.is_empty()).then_some(Work::Command(&self.submission.command))
    }

    /// The program that holds the file which staff chose is the work.
    fn chosen_by_staff(&self) -> Option<Work<'a>> {
        let path = self.submission.chosen.get(&self.assignment.name)?.as_str();
        let notebook = path.strip_suffix(".ipynb").map(|stem| format!("{stem}.py"));
        let proper = notebook.as_deref().or(path.strip_suffix(".txt")).unwrap_or(path);
        // It takes the place of any file that has its proper name, such as the starter.
        let mut files = self.submission.files.clone();
        files.retain(|file| path == proper || file.path != proper);
        let own = files.iter_mut().filter(|file| text::composed(&file.path) == path);
        own.for_each(|file| {
            let bytes =
                notebook::as_source(file, self.assignment).unwrap_or_else(|| file.clone()).bytes;
            *file = File { path: proper.to_owned(), bytes, ..*file };
        });
        let place = |program: &Program| program.files.iter().position(|file| file.path == proper);
        let (mut holders, modules) =
            programs_and_modules(&files, self.assignment, &self.functions());
        holders.extend(modules.into_iter().filter(|module| module.is_whole(self.assignment)));
        holders.retain(|program| self.accepts(&program.language) && place(program).is_some());
        let holders = holders.into_iter();
        Some(holders.min_by_key(place).map_or_else(|| self.not_as_chosen(path), Work::Source))
    }

    /// Uploads that may or may not belong together go to review.
    fn in_doubt(&self) -> Option<Work<'a>> {
        let message =
            format!("The submission was not graded, because {}.", self.submission.doubt.as_ref()?);
        Some(Work::Unclear { reason: Reason::AmbiguousSubmission, message })
    }

    /// The work is missing if a file that the assignment asks for by name is absent.
    fn lacks_required_file(&self) -> Option<Work<'a>> {
        let Self { submission, assignment, .. } = self;
        let is_absent =
            |wanted: &&String| !submission.files.iter().any(|file| is_named(&file.path, wanted));
        let absent: Vec<&String> = assignment.files.iter().filter(is_absent).collect();
        // A lone file was named on purpose, so it needs no name of ours.
        let is_excused = submission.is_lone && assignment.files.len() == 1;
        if absent.is_empty() || is_excused {
            return None;
        }
        let in_other_form = |wanted: &&String| {
            let is_document = assignment.languages.of(wanted).is_none() && !is_header(wanted);
            let mut files = submission.files.iter().map(|file| file.path.as_str());
            files.find(|path| {
                let stem = file_name(path).split('.').next().unwrap_or_default();
                is_document
                    && assignment.languages.of(path).is_none()
                    && is_named(&format!("{stem}.x"), &format!("{}.x", file_stem(wanted)))
            })
        };
        let others: Option<Vec<&str>> = absent.iter().map(in_other_form).collect();
        let (name, wanted) = (&assignment.name, list(absent));
        let Some(others) = others.filter(|_| !self.programs().is_empty()) else {
            return Some(self.missing(&wanted));
        };
        let message = format!("{name} requires {wanted}, and {} came instead.", list(others));
        Some(Work::Unclear { reason: Reason::AmbiguousSubmission, message })
    }

    /// The program that the rules in [`program`] leave is the work.
    fn source(&self) -> Option<Work<'a>> {
        let programs = self.programs();
        let mut found = program::choose(self, programs.clone());
        if let [chosen] = &found.items[..] {
            if let Some(review) = self.beside_starter(chosen) {
                return Some(review);
            }
            let rivals = program::rivals_of_starter(self, chosen, programs);
            found.items.extend(rivals);
        }
        self.leave_to_build(&mut found.items);
        self.only_one(found, |program| &program.entry().path, Work::Source)
    }

    /// A program that does without the provided `main` may pass every case and skip the assignment.
    fn skips_provided_main(&self, work: &Work) -> Option<Work<'a>> {
        let Self { submission, assignment, .. } = self;
        if submission.is_instructors || submission.chosen.contains_key(&assignment.name) {
            return None;
        }
        let main = self.provided_main()?;
        let path = match work {
            Work::Source(program) => {
                let is_joined = assignment.is_called_in(&program.language)
                    || main.is_linked_with(program)
                    || main.is_used_by(program)
                    || main.is_served_by(program);
                (!is_joined).then_some(&program.entry().path)?
            }
            Work::Executable(file) if file.bytes.starts_with(b"#!") => &file.path,
            _ => return None,
        };
        let main = main.path();
        let message = format!(
            "The program starts at the provided {main}, which uses nothing in {path}. Check the names of your files."
        );
        Some(Work::Unclear { reason: Reason::AmbiguousSubmission, message })
    }

    fn provided_main(&self) -> Option<&ProvidedMain> {
        self.main.get_or_init(|| ProvidedMain::of(self.assignment)).as_ref()
    }

    /// Notebooks count only where no other source makes a whole program, or has as much of what is called.
    fn programs(&self) -> Vec<Program> {
        let files = &self.submission.files;
        let programs = self.programs_in(files);
        let mut notebooks =
            files.iter().filter(|file| notebook::is_notebook(&file.path)).peekable();
        let is_work = |it: &Program| it.is_whole(self.assignment) && !self.starter().covers(it);
        let has_calls = self.assignment.calls.is_some();
        if notebooks.peek().is_none() || (!has_calls && programs.iter().any(is_work)) {
            return programs;
        }
        let mut files = files.clone();
        for script in notebooks.filter_map(|file| notebook::as_source(file, self.assignment)) {
            files.retain(|file| !has_calls || file.path != script.path);
            if files.iter().all(|file| file.path != script.path) {
                files.push(script);
            }
        }
        let with_notebooks = self.programs_in(&files);
        let most_called = |programs: &[Program]| {
            programs
                .iter()
                .filter(|it| is_work(it))
                .map(|it| it.called_names(self.assignment))
                .max()
        };
        let is_enough =
            most_called(&programs).is_some_and(|it| Some(it) >= most_called(&with_notebooks));
        if is_enough { programs } else { with_notebooks }
    }

    /// Those in a language that the assignment takes.
    fn programs_in(&self, files: &[File]) -> Vec<Program> {
        let mut programs = programs(files, self.assignment, &self.functions());
        programs.retain(|program| self.accepts(&program.language));
        programs
    }

    fn functions(&self) -> Vec<&str> {
        self.suite.signs.iter().flat_map(|signs| &signs.functions).map(String::as_str).collect()
    }

    fn accepts(&self, language: &str) -> bool {
        accepts(&self.assignment.accepted_languages, language)
    }

    /// It is read only when there is a choice to make.
    fn starter(&self) -> &Starter {
        self.starter.get_or_init(|| Starter::read(self.assignment))
    }

    /// One sure candidate is the work. Several, or one that is not sure, go to review.
    fn only_one<T>(
        &self,
        Candidates { mut items, is_sure }: Candidates<T>,
        path: fn(&T) -> &str,
        work: fn(T) -> Work<'a>,
    ) -> Option<Work<'a>> {
        match items.len() {
            0 => None,
            1 if is_sure => items.pop().map(work),
            _ => Some(self.unclear(items.iter().map(path))),
        }
    }

    /// Keeps what points to this assignment, or else what points to none.
    /// `claim` is `None` for an assignment that could not take the item.
    fn meant_for_assignment<T>(
        &self,
        items: Vec<T>,
        claim: impl Fn(&T, &AssignmentSigns) -> Option<Claim>,
    ) -> Candidates<T> {
        let Self { submission, assignment, suite, .. } = self;
        if submission.is_lone || suite.signs.len() == 1 {
            return Candidates { items, is_sure: true };
        }
        let (mut own, mut unclaimed, mut weakly_claimed) = (Vec::new(), Vec::new(), Vec::new());
        let mut accounted_for = vec![assignment.name.as_str()];
        for item in items {
            match best_claim(&suite.signs, |signs| claim(&item, signs).unwrap_or_default()) {
                Some((name, _)) if name == assignment.name => own.push(item),
                Some((name, claim)) => {
                    accounted_for.push(name);
                    weakly_claimed.extend((!claim.is_strong()).then_some(item));
                }
                None => unclaimed.push(item),
            }
        }
        let could_take_unclaimed = |other: &Assignment| {
            let signs = suite.signs.iter().find(|signs| signs.assignment == other.name);
            !accounted_for.contains(&other.name.as_str())
                && signs.is_none_or(|signs| unclaimed.iter().any(|it| claim(it, signs).is_some()))
        };
        if !own.is_empty() {
            Candidates { items: own, is_sure: true }
        } else if unclaimed.is_empty() && suite.assignments.len() == 1 {
            Candidates { items: weakly_claimed, is_sure: true }
        } else {
            let is_sure = !suite.assignments.iter().any(could_take_unclaimed);
            Candidates { items: unclaimed, is_sure }
        }
    }
}

/// What may be the work.
struct Candidates<T> {
    items: Vec<T>,
    /// False if they may be meant for another assignment.
    is_sure: bool,
}
