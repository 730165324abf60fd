//! Joins a program to the instructor's interactor.
//!
//! We hold a copy of each pipe's ends, so neither side sees the other go until we have seen it.
//! Which of them failed first is then known, and not a race.

use std::io::{self, PipeReader, Read};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::case::checker::{Checker, read_interactors_verdict};
use crate::case::input::Input;
use crate::case::tools::Tools;
use crate::error::Result;
use crate::outcome::{Judgement, Observation, Session};
use crate::reason::Reason;
use crate::runner::{Ending, RunError, Streams};
use crate::verdict::Verdict;

/// How long an interactor has to reject what a program printed just before it failed.
const GRACE: Duration = Duration::from_millis(250);

pub fn observe(
    interactor: &Checker,
    input: &Input,
    session: &mut dyn Session,
    tools: &dyn Tools,
) -> Result<Observation> {
    let limits = session.limits();
    let mut call = interactor.call(input, b"", tools)?;
    call.limits.wall += limits.wall + limits.cpu;
    let run_tool = tools.open(&interactor.program)?;
    let (program_side, program_copy, tool_side, tool_copy) = pipes().map_err(RunError::from)?;

    let (tell, told) = mpsc::channel();
    let span = tracing::Span::current();
    thread::scope(|scope| {
        let tool = scope.spawn(move || {
            let run = span.in_scope(|| run_tool(&call, tool_side.streams()));
            let verdict = run.as_ref().map_or_else(Judgement::of_error, |run| {
                read_interactors_verdict(interactor, run, &call.limits)
            });
            _ = tell.send(());
            // An accepted program may go on printing, within its limit.
            tool_copy.release(if verdict.is_passed() { limits.output } else { 0 });
            (verdict, run.ok())
        });
        let run = session.run(0, &[], program_side.streams());
        if run.as_ref().is_ok_and(|run| input.expected.failure(run, &limits).is_some()) {
            _ = told.recv_timeout(GRACE);
        }
        let released = Instant::now();
        let was_flooding = program_copy.release(limits.output);
        let (mut verdict, tool_run) =
            tool.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));

        let mut run = run?;
        let tool_was_first = tool_run.as_ref().is_none_or(|tool| tool.ended_at < released);
        let has_hung = !was_flooding
            && tool_run
                .is_some_and(|tool| matches!(tool.ending, Ending::CpuLimit | Ending::WallLimit));
        if has_hung || (tool_was_first && !verdict.is_passed()) {
            // However the program ended after that is the interactor's doing.
            run.ending = Ending::Stopped;
        } else if was_flooding && verdict.verdict == Verdict::GraderError {
            let message = "The program ended while the interactor was still talking to it.";
            verdict = Judgement::wrong(Reason::EndedEarly, message);
        }
        Ok(Observation::new(run, Some(verdict)))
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
