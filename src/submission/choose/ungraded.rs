//! Sends to review what was handed in and cannot be graded, since the work may be in it.

use super::{Search, Work};
use crate::files::{self, File};
use crate::paths::{file_name, is_header};
use crate::reason::Reason;
use crate::submission::claims::{Claim, best_claim};
use crate::submission::intake::{has_ending, is_runnable_jar, is_source};
use crate::submission::kinds::{is_binary, is_furniture, is_misnamed_source};
use crate::submission::programs::{Program, is_handed_out, is_provided};
use crate::submission::starter::Starter;
use crate::suite::Assignment;
use crate::text::{self, pattern, short_list};

impl<'a> Search<'a, '_> {
    /// The review that takes the place of `missing`, if there is cause for one.
    pub(super) fn ungraded(&self, wanted: &str) -> Option<Work<'a>> {
        let (name, found) = (&self.assignment.name, self.found());
        let files = &self.submission.files;
        if let Some(file) = files.iter().find(|file| is_misnamed_source(file, self.assignment)) {
            let message = format!(
                "No work was found for {name}, but {} looks like source with the wrong ending: wanted {wanted}, found {found}.",
                file.path
            );
            return Some(Work::Unclear { reason: Reason::AmbiguousSubmission, message });
        }
        if self.submission.has_rivals {
            let message = format!(
                "No work was found for {name}, but it may be in another upload: wanted {wanted}, found {found}."
            );
            return Some(Work::Unclear { reason: Reason::AmbiguousSubmission, message });
        }
        review(&self.ungradable(), &format!("No work was found for {name} (wanted {wanted})"))
    }

    /// The starter is not graded in place of work that we cannot read.
    pub(super) fn beside_starter(&self, chosen: &Program) -> Option<Work<'a>> {
        self.assignment.starter.as_ref()?;
        let mut files = self.submission.files.iter();
        let has_more = files.any(|file| !chosen.has_file(&file.path) && !is_furniture(&file.path));
        if !has_more || !self.starter().covers(chosen) {
            return None;
        }
        review(&self.ungradable(), &format!("{} is only the starter", chosen.entry().path))
    }

    fn ungradable(&self) -> Vec<&'a str> {
        let Self { submission, assignment, suite, .. } = self;
        let is_known = |file: &File| assignment.languages.of(&file.path).is_some();
        let sources: Vec<&File> = submission.files.iter().filter(|file| is_known(file)).collect();
        let texts: Vec<String> = sources.iter().map(|file| text::decode(&file.bytes)).collect();
        // Beside source, these are what it was built into, or from, or what it reads.
        let goes_with_source = |file: &File| {
            let is_runnable = is_binary(file) || file.bytes.starts_with(b"#!");
            let quoted = ['"', '\''].map(|quote| format!("{}{quote}", file_name(&file.path)));
            let is_read = || texts.iter().any(|text| quoted.iter().any(|it| text.contains(it)));
            !sources.is_empty() && (is_runnable || is_header(&file.path) || is_read())
        };
        let is_refused = |file: &File| {
            (is_binary(file) || file.bytes.starts_with(b"#!") || is_runnable_jar(file))
                && !self.allows(file)
        };
        let is_accounted_for = |file: &File| {
            let is_of_another = |other: &Assignment| other.languages.of(&file.path).is_some();
            is_known(file)
                || suite.assignments.iter().any(is_of_another)
                || is_furniture(&file.path)
                || goes_with_source(file)
                || is_refused(file)
        };
        // Work that was done in a provided file is lost when that is replaced.
        let is_replaced = |file: &File| is_known(file) && is_provided(file, assignment);
        let mut unread: Vec<&File> = submission.files.iter().collect();
        unread
            .retain(|it| !text::is_blank(&it.bytes) && (is_replaced(it) || !is_accounted_for(it)));
        self.drop_handouts(&mut unread);

        let litter = submission.passed_over.iter().filter(|path| {
            let is_hidden = pattern!(r"(^|/)\.").is_match(path);
            submission.files.is_empty() || (sources.is_empty() && (!is_hidden || is_source(path)))
        });
        let mut paths: Vec<&str> = unread.iter().map(|file| file.path.as_str()).collect();
        paths.extend(litter.map(String::as_str));
        paths.retain(|path| {
            let claim = best_claim(&suite.signs, |signs| Claim::new(signs, path, false, ""));
            submission.is_lone || claim.is_none_or(|(name, _)| name == assignment.name)
        });
        // What is likeliest to be the work is listed first.
        paths.sort_by_key(|path| has_ending(path, "txt md json xml"));
        paths
    }

    fn drop_handouts(&self, files: &mut Vec<&File>) {
        for assignment in &self.suite.assignments {
            if files.is_empty() {
                return;
            }
            let statement = assignment.statement.as_ref().and_then(|path| files::read(path).ok());
            let starter = Starter::read(assignment);
            let handouts =
                starter.files.iter().chain(&assignment.requirements).chain(&assignment.provided);
            let handouts = handouts.map(|file| &file.bytes[..]).chain(statement.as_deref());
            let handouts: Vec<_> = handouts.map(text::normalise).collect();
            files.retain(|file| {
                let is_of_harness =
                    !is_provided(file, assignment) && is_handed_out(file, assignment);
                !is_of_harness && !handouts.contains(&text::normalise(&file.bytes))
            });
        }
    }
}

fn review<'a>(paths: &[&str], start: &str) -> Option<Work<'a>> {
    let message = format!(
        "{start}, but the work may be in {}, which cannot be graded.",
        short_list(paths, 8)
    );
    (!paths.is_empty()).then_some(Work::Unclear { reason: Reason::UnreadableSubmission, message })
}
