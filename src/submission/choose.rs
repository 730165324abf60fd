//! Decides which part of a submission is the work for an assignment.

use std::ffi::OsString;

use super::Submission;
use super::claims::{Claim, best_claim, is_named};
use super::kinds::{is_binary, is_misnamed_source, is_other_archive, too_much_source};
use super::programs::{Program, programs};
use crate::files::File;
use crate::paths::{extension, file_stem};
use crate::suite::{Assignment, Signs, Source, Suite};
use crate::syntax;
use crate::text::{list, short_list};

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
        reason: &'static str,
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
        return Work::Unclear { reason: "unreadable-submission", message };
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
        let is_absent =
            |wanted: &&String| !submission.files.iter().any(|file| is_named(&file.path, wanted));
        let absent: Vec<&String> = assignment.files.iter().filter(is_absent).collect();
        // A lone file was named on purpose, so it needs no name of ours.
        if !(absent.is_empty() || (submission.is_lone && assignment.files.len() == 1)) {
            return self.missing(&list(absent));
        }
        let functions: Vec<&str> = self
            .suite
            .signs
            .iter()
            .flat_map(|signs| &signs.functions)
            .map(String::as_str)
            .collect();
        let mut programs = programs(&submission.files, assignment, &functions);
        let accepted = &assignment.accepted_languages;
        programs.retain(|program| accepted.is_empty() || accepted.contains(&program.language));
        match self.choose_program(programs, &functions) {
            Choice::One(program) => Work::Source(program),
            Choice::Several(programs) => {
                self.unclear(programs.iter().map(|program| program.entry().path.as_str()))
            }
            Choice::None => self.executable(),
        }
    }

    fn choose_program(&self, mut programs: Vec<Program>, functions: &[&str]) -> Choice<Program> {
        let own_signs =
            self.suite.signs.iter().find(|signs| signs.assignment == self.assignment.name);
        let claim = |program: &Program, signs: &Signs| {
            let defines =
                |function: &String| program.files.iter().any(|file| file.defines(function));
            let text: String = program.files.iter().map(|file| file.text.as_str()).collect();
            let is_listed = signs
                .files
                .iter()
                .any(|wanted| program.files.iter().any(|file| is_named(&file.path, wanted)));
            Claim {
                is_listed,
                ..Claim::new(
                    signs,
                    &program.entry().path,
                    signs.functions.iter().any(defines),
                    &text,
                )
            }
        };
        if programs.len() > 1
            && let Some(starter) = &self.assignment.starter
            && let Ok(starter) = Submission::read(starter, &[])
        {
            let untouched = super::programs::programs(&starter.files, self.assignment, functions);
            prefer(&mut programs, |program| {
                !untouched.iter().any(|starter| starter.has_same_text(program))
            });
        }
        prefer(&mut programs, |program| {
            !program.is_aside() || own_signs.is_some_and(|signs| claim(program, signs).is_strong())
        });
        let (mut programs, is_sure) = self.keep_own(programs, claim);

        let harness = |program: &Program| self.assignment.harnesses.get(&program.language);
        let has_function = |program: &Program| {
            harness(program).is_some_and(|harness| {
                program.files.iter().any(|file| file.defines(&harness.function))
            })
        };
        prefer(&mut programs, |program| {
            own_signs.is_some_and(|signs| claim(program, signs).is_listed)
        });
        prefer(&mut programs, |program| !program.is_aside());
        // A file of loose functions does not rival a program, but a script in another language may.
        prefer(&mut programs, |program| {
            let is_script = program.entry().grammar.is_none_or(syntax::Grammar::is_script);
            is_script || program.entry().declares_start() || has_function(program)
        });
        prefer(&mut programs, |program| {
            harness(program).is_some_and(|harness| !harness.optional) && has_function(program)
        });
        // A suite of one assignment does not know of the others whose work may lie beside this.
        if self.suite.signs.len() == 1 {
            let is_claimed = |program: &Program| {
                own_signs.is_some_and(|signs| claim(program, signs).is_strong())
            };
            prefer(&mut programs, |program| is_claimed(program) || is_usual_entry(program));
        }
        let mut distinct: Vec<Program> = Vec::new();
        for program in programs {
            if !distinct.iter().any(|known| known.has_same_text(&program)) {
                distinct.push(program);
            }
        }
        // One that is named for the job beats a script of another name, though not its own twin.
        let is_named_for_it = |program: &Program| {
            let stem = file_stem(&program.entry().path).to_lowercase();
            is_usual_entry(program) || stem == self.assignment.name.to_lowercase()
        };
        let stems: Vec<String> = distinct
            .iter()
            .filter(|p| is_named_for_it(p))
            .map(|p| file_stem(&p.entry().path).to_lowercase())
            .collect();
        prefer(&mut distinct, |program| {
            stems.iter().any(|stem| file_stem(&program.entry().path).to_lowercase().contains(stem))
        });
        Choice::of(distinct, is_sure)
    }

    /// Keeps what is meant for this assignment. The flag is false if it may be meant for another.
    fn keep_own<T>(&self, items: Vec<T>, claim: impl Fn(&T, &Signs) -> Claim) -> (Vec<T>, bool) {
        if self.submission.is_lone || self.suite.signs.len() == 1 {
            return (items, true);
        }
        let is_only_one_asked = self.suite.assignments.len() == 1;
        let (mut own, mut open, mut weakly_taken, mut served) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for item in items {
            match best_claim(&self.suite.signs, |signs| claim(&item, signs)) {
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
        let is_last = others.all(|other| served.contains(&other.name.as_str()));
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
            self.keep_own(runnable, |file, signs| Claim::new(signs, &file.path, false, ""));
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
                    reason: "unreadable-submission",
                    message: format!(
                        "The work may be in {}, but only zip archives are opened.",
                        file.path
                    ),
                },
                None => self.missing(&self.wanted()),
            },
        }
    }

    fn wanted(&self) -> String {
        let accepted = &self.assignment.accepted_languages;
        let languages = self
            .assignment
            .languages
            .0
            .iter()
            .filter(|(name, _)| accepted.is_empty() || accepted.contains(name));
        let endings = languages.filter_map(|(_, language)| language.extensions.as_ref()?.first());
        let endings: Vec<String> = endings.map(|ending| format!(".{ending}")).collect();
        format!("a source file ({})", endings.join(" "))
    }

    fn missing(&self, wanted: &str) -> Work<'a> {
        let files = &self.submission.files;
        let found = match files.len() {
            0 => "no files".to_owned(),
            _ => short_list(files.iter().map(|file| &file.path), 5),
        };
        let name = &self.assignment.name;
        let doubt = match files.iter().find(|file| is_misnamed_source(file, self.assignment)) {
            Some(file) => Some(format!("{} looks like source with the wrong ending", file.path)),
            None => self.submission.has_rivals.then(|| "it may be in another upload".to_owned()),
        };
        if let Some(doubt) = doubt {
            let message = format!(
                "No work was found for {name}, but {doubt}: wanted {wanted}, found {found}."
            );
            return Work::Unclear { reason: "ambiguous-submission", message };
        }
        Work::Missing(format!(
            "There is no work for {name}: wanted {wanted}, found {found}. {SELECTION_ADVICE}"
        ))
    }

    fn unclear<'p>(&self, paths: impl ExactSizeIterator<Item = &'p str>) -> Work<'a> {
        let name = &self.assignment.name;
        let message = match paths.len() {
            1 => format!(
                "Nothing shows which assignment {} is for. Name it after one, or use --assignment.",
                list(paths)
            ),
            _ => format!("{} could each be the work for {name}. Keep one.", short_list(paths, 8)),
        };
        Work::Unclear { reason: "ambiguous-submission", message }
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

fn is_usual_entry(program: &Program) -> bool {
    ["main", "__main__", "solution"]
        .contains(&file_stem(&program.entry().path).to_lowercase().as_str())
}

/// Keeps the items that pass, unless none does.
fn prefer<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if items.len() > 1 && items.iter().any(&passes) {
        items.retain(passes);
    }
}
