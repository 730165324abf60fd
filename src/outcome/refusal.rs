//! A failure that the sandbox may have caused.

use super::Judgement;
use crate::reason::Reason;
use crate::runner::{Ending, Level, RunResult, SIGSYS};
use crate::syntax::{Outline, is_in};
use crate::text::pattern;

const ACCOUNT_CALLS: &str = "getpwuid getpwuid_r getpwnam getpwnam_r getgrgid getgrnam userInfo";

/// The review to ask for, if a program that failed had been refused something.
pub fn refusal(run: &RunResult, level: Level, source: Option<&Outline>) -> Option<Judgement> {
    let (calls, needs_namespaces) = if !run.refusals.is_empty() {
        (run.refused_calls(), run.refusals.iter().all(|refusal| refusal.needs_namespaces))
    } else if level != Level::None && run.ending == Ending::Signalled(SIGSYS) {
        ("a system call of another kind of processor".into(), false)
    } else if level == Level::Landlock
        && says(
            run,
            pattern!(
                r"(SemLock|sem_open|shm_open|/dev/shm|tmpfile|mkstemp)(.*\n){0,6}.*Permission denied"
            ),
        )
    {
        // Some hosts let nobody watch a program's calls.
        ("a temporary folder or shared memory".into(), true)
    } else if level == Level::Landlock && may_be_interrupted(run, source) {
        ("a call that a signal can interrupt".into(), true)
    } else if level == Level::Landlock && uses(source, ACCOUNT_CALLS) {
        ("the list of accounts".into(), true)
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

/// A signal can end a call that waits for the broker, which then never hears of it.
fn may_be_interrupted(run: &RunResult, source: Option<&Outline>) -> bool {
    let signs = [
        "sigaction",
        "setitimer timer_settime ualarm SIGCHLD",
        "open fopen creat ofstream mkdir rename unlink",
    ];
    says(run, pattern!(r"(?i)(open|mkdir|link|rename|setpgid).*Interrupted system call"))
        || (signs.iter().all(|names| uses(source, names)) && !uses(source, "SA_RESTART"))
}

fn uses(source: Option<&Outline>, names: &str) -> bool {
    source.is_some_and(|source| source.uses.iter().any(|each| is_in(each.term.last(), names)))
}

/// A program can forge a complaint, and gains only a review.
fn says(run: &RunResult, complaint: &regex::Regex) -> bool {
    let said = [&run.stderr.head, &run.stderr.tail];
    said.iter().any(|said| complaint.is_match(&String::from_utf8_lossy(said)))
}
