//! A failure that the sandbox may have caused.

use super::Judgement;
use crate::reason::Reason;
use crate::runner::{Level, RunResult};

/// The review to ask for, if a program that failed had been refused something.
pub fn refusal(run: &RunResult, level: Level) -> Option<Judgement> {
    let message = "The program asked for named shared memory or a semaphore, which `landlock` isolation \
        refuses. It must be graded at `namespaces`.";
    (level == Level::Landlock && lacks_shared_memory(run))
        .then(|| Judgement::review(Reason::NeedsNamespaces, message))
}

/// Whether a program says that it was refused `/dev/shm`. It can forge this too, and gains only a review.
fn lacks_shared_memory(run: &RunResult) -> bool {
    let complaint = crate::text::pattern!(
        r"(SemLock|sem_open|shm_open|/dev/shm)(.*\n){0,3}.*Permission denied"
    );
    let said = [&run.stderr.head, &run.stderr.tail];
    said.iter().any(|said| complaint.is_match(&String::from_utf8_lossy(said)))
}
