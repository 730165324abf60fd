//! Holds back the marks of a sample or a reference that was handed in.

use std::sync::OnceLock;

use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::score::AssignmentRecord;
use crate::submission::{Originals, Submission};
use crate::suite::Assignment;

/// Which programs are for a person to look at, if they are handed in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Copies {
    /// None, as the work is a sample where it lies.
    Allowed,
    /// Those that come with the grader.
    OfBundled,
    /// And the suite's own.
    OfAny,
}

/// One assignment's, each read when it is first needed.
#[derive(Default)]
pub struct KnownPrograms {
    bundled: OnceLock<Originals>,
    own: OnceLock<Originals>,
}

impl KnownPrograms {
    /// Only what passed waits, so that staff who accept the work give it the marks that it earned.
    pub fn review(
        &self,
        copies: Copies,
        work: &Submission,
        assignment: &Assignment,
        record: &mut AssignmentRecord,
    ) {
        let has_earned = record.cases.values().any(|case| case.judgement.is_passed());
        if copies == Copies::Allowed || !has_earned || record.build.files.is_empty() {
            return;
        }
        let bundled = self.bundled.get_or_init(|| Originals::bundled(assignment));
        let own =
            (copies == Copies::OfAny).then(|| self.own.get_or_init(|| Originals::own(assignment)));
        let mut all = own.into_iter().chain([bundled]);
        let Some(name) = all.find_map(|it| it.find(work, &record.build.files, assignment)) else {
            return;
        };
        let message = "This case passed, but the program is one of the assignment's own, apart from \
                       comments and spacing. A person must decide whether it counts.";
        for case in record.cases.values_mut().filter(|case| case.judgement.is_passed()) {
            case.judgement = Judgement::review(Reason::CopiedProgram, message);
            case.judgement.evidence.for_staff = Some(format!("It is a copy of {name}."));
        }
    }
}
