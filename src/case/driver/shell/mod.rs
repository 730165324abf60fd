//! Runs a shell line, and finds the crashes that the shell's own status would hide.
//!
//! A function is put in front of each command that may be the student's. It reports a failure on the
//! channel, as `! NUMBER STATUS`.

mod grammar;
mod line;
mod words;

pub use line::{Line, is_utility};

use crate::case::input::{Expected, Input};
use crate::error::{Result, bail};
use crate::outcome::{Observation, Session};
use crate::runner::{Ending, RunResult, Streams};
use crate::text::{clip, pattern};

/// Where a line has the channel, out of the way of its own redirections.
pub const LINE_CHANNEL: u32 = 19;

/// The shell's own word on a signal goes nowhere. A `p` after the number asks whether the reader has
/// gone, since Python, Node and Rust turn SIGPIPE into these statuses.
pub const WATCH: &str = concat!(
    r#"grader_watch() { local grader_status=0; "#,
    r#"{ "${@:2}" 2>&18 18>&-; } 18>&2 2>/dev/null || grader_status=$?; "#,
    r#"case $1$grader_status in *p1 | *p101 | *p120) (echo) 2>/dev/null || return 141 ;; esac; "#,
    r#"[ $grader_status = 0 ] || echo "! ${1%p} $grader_status" 2>/dev/null >&19; "#,
    r#"return $grader_status; }"#
);
const READY: &str = "! ready";

/// A shell gives a signal as its number and this.
const SIGNALLED: i32 = 128;
const BROKEN_PIPE: i32 = SIGNALLED + 13;
/// The signals that a program brings on itself: ILL, TRAP, ABRT, BUS, FPE and SEGV.
const FAULTS: [i32; 6] = [4, 5, 6, 7, 8, 11];

impl Line {
    /// What the shell is given. `program` is the path that runs the program, and `watched` one that
    /// also reports a failure, under a number that no command has.
    pub fn script(&self, program: &str, watched: &str, expected: &Expected) -> String {
        let may_probe = expected.exit_code.unwrap_or(0) == 0 && !expected.takes_any_exit_code;
        let watches = self.watched.iter().enumerate().map(|(number, command)| {
            let is_silent = command.is_piped && command.redirects_stderr && !command.is_tested;
            let probe = if is_silent && may_probe { "p" } else { "" };
            (command.words[0].start, 0, format!("grader_watch {number}{probe} "))
        });
        let paths = self.slots.iter().map(|slot| {
            let path = match self.handed_on.contains(&slot.word) {
                true if slot.quotes != words::Quotes::None => &words::Quotes::None.protect(watched),
                true => watched,
                false => program,
            };
            (slot.start, words::PROGRAM.len(), slot.quotes.protect(path))
        });
        let mut edits = Vec::from_iter(watches.chain(paths));
        edits.sort();
        let mut text = self.text.clone();
        for (start, length, new) in edits.into_iter().rev() {
            text.replace_range(start..start + length, &new);
        }
        // In braces, all of it is parsed before any of it runs.
        format!("{WATCH}; {{ exec {LINE_CHANNEL}>&3; echo '{READY}' >&3; {text}\n}}")
    }

    pub(super) fn observe(&self, input: &Input, session: &mut dyn Session) -> Result<Observation> {
        let mut run = session.run(0, &[], Streams::Batch(&input.stdin()?))?;
        if let Ending::Exited(status) = run.ending {
            if !run.channel.starts_with(READY.as_bytes()) {
                bail!(Suite, "bash cannot run the case's line: {}", clip(&run.stderr.head, 1));
            }
            run.ending = self.ending(&run, status, input.expected.exit_code.unwrap_or(0));
        }
        Ok(Observation::new(run, None))
    }

    /// The gravest failure within the line, or else the shell's own `status`.
    fn ending(&self, run: &RunResult, status: i32, expected: i32) -> Ending {
        let complaint = [&run.stderr.head[..], &run.stderr.tail].concat();
        let has_broken_pipe =
            pattern!("Broken ?[pP]ipe|EPIPE").is_match(&String::from_utf8_lossy(&complaint));
        let reports = String::from_utf8_lossy(&run.channel);
        let failures =
            pattern!(r"(?m)! (\w+) (\d+)$").captures_iter(&reports).filter_map(|found| {
                let status: i32 = found[2].parse().ok()?;
                let command =
                    found[1].parse().ok().and_then(|number: usize| self.watched.get(number));
                let is_cut_off = status == BROKEN_PIPE
                    || (has_broken_pipe && command.is_none_or(|command| command.is_piped));
                let is_tested = command.map_or(self.is_tested_within, |command| command.is_tested);
                (FAULTS.contains(&(status - SIGNALLED)) || !(is_cut_off || is_tested))
                    .then_some(status)
            });
        let failures = Vec::from_iter(failures);
        let unexpected = || failures.iter().copied().filter(|&status| status != expected);
        let signal = unexpected().map(|status| status - SIGNALLED).find(|it| (1..32).contains(it));
        let hidden = failures.first().copied().filter(|_| status == 0);
        match signal {
            Some(signal) => Ending::Signalled(signal),
            None => Ending::Exited(unexpected().next().or(hidden).unwrap_or(status)),
        }
    }
}
