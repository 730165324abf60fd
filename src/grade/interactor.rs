//! Joins a program to the instructor's interactor.
//!
//! We hold a copy of each pipe's ends, so neither side sees the other go until we have seen it.
//! Which of them failed first is then known, and not a race.

use std::io::{self, PipeReader, Read};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::case_runner::{CaseRunner, Trouble, read};
use super::checker::Call;
use crate::judge::checker::read_verdict;
use crate::judge::{self, Judgement};
use crate::reason::Reason;
use crate::runner::{RunError, RunResult, Streams};
use crate::suite::{Case, Checker};
use crate::verdict::Verdict;

/// How long an interactor has to reject what a program printed just before it failed.
const GRACE: Duration = Duration::from_millis(250);

pub fn try_case(
    runner: &mut CaseRunner,
    case: &Case,
    interactor: &Checker,
    input: &[u8],
) -> Result<(Judgement, RunResult), Trouble> {
    let answer = case.stdout.data().map(|data| read(case, data)).transpose()?;
    let limits = runner.limits(case);
    let mut call = Call::new(runner, interactor, input, answer.as_deref(), b"");
    call.limits.wall += limits.wall + limits.cpu;
    let mut stage = runner.tool(&interactor.program)?;
    let (program_side, program_copy, tool_side, tool_copy) = pipes().map_err(RunError::from)?;

    let (tell, told) = mpsc::channel();
    thread::scope(|scope| {
        let tool = scope.spawn(move || {
            let facts = stage.run(&call.setup(), tool_side.streams());
            let verdict = facts.as_ref().map_or_else(Judgement::error, |facts| {
                read_verdict(interactor, facts, &call.limits)
            });
            _ = tell.send(());
            // An accepted program may go on printing, within its limit.
            tool_copy.release(if verdict.is_passed() { limits.output } else { 0 });
            (verdict, facts.ok())
        });
        let facts = runner.run(case, &[], 0, program_side.streams());
        let failure =
            facts.as_ref().ok().and_then(|facts| judge::failure(facts, &limits, case.exit_code));
        if failure.is_some() {
            _ = told.recv_timeout(GRACE);
        }
        let released = Instant::now();
        let was_flooding = program_copy.release(limits.output);
        let (verdict, tool_facts) =
            tool.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        tool_facts.iter().for_each(|facts| runner.note_disturbance(facts));

        let tool_was_first = tool_facts.as_ref().is_none_or(|facts| facts.ended_at < released);
        let has_hung =
            tool_facts.is_some_and(|facts| judge::is_out_of_time(&facts)) && !was_flooding;
        let judgement = match failure {
            _ if has_hung || (tool_was_first && !verdict.is_passed()) => verdict,
            Some(failure) => failure,
            None if was_flooding && verdict.verdict == Verdict::GraderError => Judgement::wrong(
                Reason::EndedEarly,
                "The program ended while the interactor was still talking to it.",
            ),
            None => verdict,
        };
        Ok((judgement, facts?))
    })
}

/// One side's stdin and stdout.
struct Ends(PipeReader, io::PipeWriter);

fn pipes() -> io::Result<(Ends, Ends, Ends, Ends)> {
    let ((program_in, tool_out), (tool_in, program_out)) = (io::pipe()?, io::pipe()?);
    let program_copy = Ends(program_in.try_clone()?, program_out.try_clone()?);
    let tool_copy = Ends(tool_in.try_clone()?, tool_out.try_clone()?);
    Ok((Ends(program_in, program_out), program_copy, Ends(tool_in, tool_out), tool_copy))
}

impl Ends {
    fn streams(self) -> Streams<'static> {
        Streams::Joined { stdin: self.0, stdout: self.1 }
    }

    /// Lets the other side see the end of its input, and write this much more. True if it did.
    fn release(self, allowance: u64) -> bool {
        drop(self.1);
        io::copy(&mut self.0.take(allowance), &mut io::sink()).is_ok_and(|count| count == allowance)
    }
}
