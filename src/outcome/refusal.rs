//! A failure that the sandbox may have caused.

use super::Judgement;
use crate::reason::Reason;
use crate::runner::{Ending, Level, RunResult, SIGSYS};

/// The review to ask for, if a program that failed had been refused something.
pub fn refusal(run: &RunResult, level: Level) -> Option<Judgement> {
    let (calls, needs_namespaces) = if !run.refusals.is_empty() {
        (run.refused_calls(), run.refusals.iter().all(|refusal| refusal.needs_namespaces))
    } else if level != Level::None && run.ending == Ending::Signalled(SIGSYS) {
        ("a system call of another kind of processor".into(), false)
    } else if level == Level::Landlock && lacks_temporary_folder(run) {
        ("a temporary folder or shared memory".into(), true)
    } else {
        return None;
    };
    let cause =
        format!("The sandbox refused or restricted {calls}, which may be why the program failed.");
    Some(if needs_namespaces {
        let message = format!("{cause} It must be graded at `namespaces` isolation.");
        Judgement::review(Reason::NeedsNamespaces, message)
    } else {
        Judgement::review(Reason::RefusedCall, cause)
    })
}

/// What a program says is all that there is to go by where the host lets nobody watch its calls.
/// It can forge this, and gains only a review.
fn lacks_temporary_folder(run: &RunResult) -> bool {
    let complaint = crate::text::pattern!(
        r"(SemLock|sem_open|shm_open|/dev/shm|tmpfile|mkstemp)(.*\n){0,6}.*Permission denied"
    );
    let said = [&run.stderr.head, &run.stderr.tail];
    said.iter().any(|said| complaint.is_match(&String::from_utf8_lossy(said)))
}
