//! Makes a submission ready for shell lines, some of which may need no program.

use super::Grader;
use super::builds::outcome;
use super::program::{BuiltProgram, Prepared, build_work};
use crate::build::{self, Notes, Runnable, Shell};
use crate::case::Case;
use crate::error::Result;
use crate::files::File;
use crate::outcome::Judgement;
use crate::paths::{extension, file_name, file_stem};
use crate::reason::Reason;
use crate::submission::{Submission, Work, find_files, find_work};
use crate::suite::{Assignment, Lines};
use crate::text::{is_binary, short_list};
use crate::verdict::Verdict;

pub struct ForLines {
    pub shell: Shell,
    /// What a case gets that needs the program, if there is none.
    without_program: Option<Judgement>,
    /// And a line that needs only the files, if they cannot be had.
    without_files: Option<Judgement>,
    /// Each file that is not there, and what a line gets that names it and fails.
    absent: Vec<(String, Judgement)>,
}

pub fn prepare(
    grader: &Grader,
    assignment: &Assignment,
    lines: &Lines,
    submission: &Submission,
) -> Result<Prepared> {
    // A student who tried a line may have left what it makes, such as a database.
    let is_leftover = |file: &File| {
        is_binary(&file.bytes)
            && lines.needless.iter().any(|name| file_name(name) == file_name(&file.path))
    };
    let mut tidied = submission.clone();
    tidied.files.retain(|file| !is_leftover(file));
    tidied.support.retain(|file| !is_leftover(file));
    let submission = &tidied;
    let named = find_files(submission, assignment, lines, grader.suite);
    let stopped = named.obstacle.as_ref().and_then(Prepared::without_work);
    let without_files = stopped.as_ref().and_then(|it| it.program.as_ref().err().cloned());
    let plain = Assignment { lines: None, ..assignment.clone() };
    let built = lines.needs_program.then(|| build_work(grader, &plain, submission)).transpose()?;
    let without_program = built.as_ref().and_then(|it| outcome(it, "The program").err());
    let has_program = built.is_some() && without_program.is_none();
    let mut prepared = match (built, stopped) {
        (Some(built), _) if has_program || !lines.has_standalone => built,
        (Some(stopped), Some(_)) | (None, Some(stopped)) => stopped,
        (_, None) => {
            let mut prepared = of_files_alone(grader, assignment, submission);
            prepared.build.files.extend(named.found.values().map(|file| file.path.clone()));
            prepared.build.files.dedup();
            prepared
        }
    };
    let Ok(program) = &mut prepared.program else { return Ok(prepared) };
    let (builder, runnable) = (grader.builder.for_assignment(assignment)?, &program.runnable);
    let runnable = has_program.then_some(runnable);
    let shell = builder.shell(assignment, lines, submission, &named.found, runnable)?;
    let phrases = &mut prepared.build.accommodations;
    phrases
        .extend(Vec::from_iter(shell.phrases.iter().filter(|it| !phrases.contains(it)).cloned()));

    let absent = lines.wanted.iter().chain(&lines.guessed);
    let absent = absent.filter(|name| !named.found.contains_key(*name)).filter_map(|name| {
        let is_wanted = lines.wanted.contains(name);
        // A name that was only guessed may be that of something which the line makes.
        let is_needed = is_wanted || (named.found.is_empty() && !lines.takes_any_file);
        let mut strays = named.strays.clone();
        strays.retain(|path| {
            let is_like = extension(path) == extension(name) || file_stem(path) == file_stem(name);
            (is_like && (is_wanted || !lines.takes_any_file))
                || (is_needed && named.found.is_empty())
        });
        let judgement = if strays.is_empty() {
            let message = format!("This case needs {name}, which was not handed in.");
            is_wanted.then(|| Judgement::new(Verdict::NotRun, Reason::Missing, message))?
        } else {
            let strays = short_list(strays, 8);
            let message = format!("This case needs {name}. The work may be in {strays}.");
            Judgement::review(Reason::AmbiguousSubmission, message)
        };
        Some((name.clone(), judgement))
    });
    let absent = absent.collect();
    program.lines = Some(Box::new(ForLines { shell, without_program, without_files, absent }));
    Ok(prepared)
}

/// Nothing is built, but rules still hold for any source.
fn of_files_alone(grader: &Grader, assignment: &Assignment, submission: &Submission) -> Prepared {
    let (runnable, notes) = (Runnable::default(), Notes::default());
    let work =
        (!assignment.rules.is_empty()).then(|| find_work(submission, assignment, grader.suite));
    let Some(Work::Source(program)) = work else {
        return Prepared::ready(runnable, None, notes, None);
    };
    let judged = build::judged(&program, submission, assignment, &notes);
    let mut prepared = Prepared::ready(runnable, Some(&program.language), notes, judged.outline());
    prepared.build.files = judged.paths;
    prepared
}

impl BuiltProgram {
    /// What a case that needs the program gets, if there are only files.
    pub fn lack_of_program(&self) -> Option<&Judgement> {
        self.lines.as_ref()?.without_program.as_ref()
    }

    /// This build, or what the case gets because it lacks what the case needs.
    pub fn if_enough_for(&self, case: &Case) -> Result<&Self, Judgement> {
        let obstacle = self.lines.as_ref().and_then(|lines| match case.needs_program() {
            true => lines.without_program.clone(),
            false => lines.without_files.clone(),
        });
        obstacle.map_or(Ok(self), Err)
    }

    /// What takes the place of a line's failure, if a file that it names is not there.
    pub fn lacks_file_of(&self, case: &Case) -> Option<Judgement> {
        let line = case.line().filter(|line| !line.has_program())?;
        let mut absent = self.lines.as_ref()?.absent.iter();
        Some(absent.find(|(name, _)| line.names.contains(name))?.1.clone())
    }
}
