//! Finds out whether the instructor's files are why a build failed.

use super::instructors_source;
use crate::build::{Builder, Notes, Purpose};
use crate::error::{Result, error};
use crate::files::File;
use crate::paths::file_name;
use crate::reason::Reason;
use crate::submission::{Program, Submission, Work, find_work};
use crate::suite::{Assignment, Reference, Suite};
use crate::text::{clip, list, normalise};

/// An error if the suite is at fault. Adds to the log if a provided file undid the student's changes.
pub fn explain(
    builder: &Builder,
    suite: &Suite,
    assignment: &Assignment,
    submission: &Submission,
    program: &Program,
    purpose: &Purpose,
    notes: &mut Notes,
) -> Result<()> {
    if let Some(suspicion) = &notes.suspicion {
        let fails =
            reference_fails(builder, suite, assignment, submission, &program.language, purpose)?;
        if fails.unwrap_or(suspicion.is_strong) {
            let place = &suspicion.place;
            let error =
                error!(Suite, "the suite's own code does not build: there is an error at {place}");
            return Err(error.public_before(clip(&notes.full_log, 20)));
        }
        if let Some(doubt) = suspicion.doubt.clone().filter(|_| fails.is_none()) {
            // The log has names from the instructor's code, which may be none of the student's business.
            notes.log.clear();
            notes.doubt = Some((Reason::BuildFailed, doubt));
        }
    }
    let (mut with_own, mut changed) = (assignment.clone(), Vec::new());
    for file in &mut with_own.provided {
        let is_copy =
            |own: &&File| file_name(&own.path).eq_ignore_ascii_case(file_name(&file.path));
        let own = submission.files.iter().find(is_copy);
        if let Some(own) = own.filter(|own| normalise(&own.bytes) != normalise(&file.bytes)) {
            file.bytes = own.bytes.clone();
            changed.push(own.path.as_str());
        }
    }
    let builds = || builder.source(program, submission, &with_own, purpose);
    if !changed.is_empty() && builds().is_ok_and(|build| build.runnable.is_some()) {
        let advice = format!(
            "Your work builds with your own {}, but the assignment's copy takes its place. \
             Make your work fit the files as they were handed out.\n\n",
            list(changed)
        );
        notes.log.insert_str(0, &advice);
    }
    Ok(())
}

/// Whether the reference fails there too. `None` if there is none that can tell.
fn reference_fails(
    builder: &Builder,
    suite: &Suite,
    assignment: &Assignment,
    submission: &Submission,
    language: &str,
    purpose: &Purpose,
) -> Result<Option<bool>> {
    let Some(Reference::Path(path)) = &assignment.reference else { return Ok(None) };
    let source = instructors_source(assignment, path)?;
    match find_work(&source, assignment, suite) {
        Work::Source(program)
            if program.language == language && source.files != submission.files =>
        {
            let build = builder.source(&program, &source, assignment, purpose)?;
            Ok(if build.runnable.is_some() {
                Some(false)
            } else {
                build.notes.suspicion.map(|_| true)
            })
        }
        _ => Ok(None),
    }
}
