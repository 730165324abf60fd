//! Builds and runs for trying inputs that the suite does not have.

use std::time::Duration;

use super::tools::ToolRunner;
use super::{CaseRunner, Grader, Prepared, program};
use crate::build::MemoryTool;
use crate::case::{Case, ToolCall, Tools};
use crate::error::{Result, bail};
use crate::runner::Ending;
use crate::submission::Submission;
use crate::suite::Assignment;

const VALIDATOR_CPU: Duration = Duration::from_secs(10);
const CHECKS: &str =
    "-fsanitize=undefined,float-divide-by-zero -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

/// A native program, built so that undefined behaviour stops it or changes its answer.
pub struct Sanitized(Assignment, Prepared);

impl Grader<'_> {
    /// `None` if it does not build.
    pub fn build(&self, assignment: &Assignment, work: &Submission) -> Option<Prepared> {
        program::prepare(self, assignment, Some(work)).ok().filter(|it| it.program.is_ok())
    }

    pub fn sanitized(&self, assignment: &Assignment, work: &Submission) -> Option<Sanitized> {
        // GCC has the first flag from version 12.
        ["-ftrivial-auto-var-init=pattern", ""].into_iter().find_map(|fill| {
            let checked =
                MemoryTool::Sanitizer.assignment(assignment, false, &format!("{CHECKS} {fill}"));
            let built = self.build(&checked, work)?;
            Some(Sanitized(checked, built))
        })
    }

    /// What the suite's `validator` says of each input that it is given. With none, all are valid.
    pub fn validator<'s>(
        &'s self,
        assignment: &'s Assignment,
    ) -> impl FnMut(&[u8]) -> Result<bool> + 's {
        let tools = ToolRunner::new(self, assignment);
        move |input| {
            let Some(program) = &assignment.validator else { return Ok(true) };
            let (arguments, variables, files) = Default::default();
            let limits = tools.limits(VALIDATOR_CPU);
            let call = ToolCall { program, arguments, variables, files, collect: None, limits };
            match tools.run(&call, input)?.ending {
                Ending::CpuLimit => {
                    bail!(Suite, "the validator {} does not end", program.display())
                }
                ending => Ok(matches!(ending, Ending::Exited(0 | 42))),
            }
        }
    }
}

impl Sanitized {
    pub fn passes(&self, grader: &Grader, case: &Case) -> bool {
        let mut case = Case { memcheck: false, ..case.clone() };
        let options = "detect_leaks=0:alloc_dealloc_mismatch=0:verify_asan_link_order=0";
        case.input.environment.push(("ASAN_OPTIONS".into(), options.into()));
        case.limits.memory = case.limits.memory.saturating_add(512 << 20);
        (case.limits.cpu, case.limits.wall) = (case.limits.cpu * 4, case.limits.wall * 4);
        let run = |program| CaseRunner::new(grader, &self.0, program, None).run(&case);
        self.1.program.as_ref().is_ok_and(|program| run(program).judgement.is_passed())
    }
}
