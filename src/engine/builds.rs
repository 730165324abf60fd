//! The builds of one submission that its calls need.
//!
//! One build serves them all where it can. Where it does not compile, each call is built alone, so
//! that a missing method costs only the cases that use it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;

use super::Grader;
use super::program::{BuiltProgram, Prepared, build_source, build_work};
use crate::build::Purpose;
use crate::call::{Call, Calls, Target, is_same_name};
use crate::case::Case;
use crate::error::Result;
use crate::framework::TestFiles;
use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::report::BuildStatus;
use crate::submission::{Program, SourceFile, Submission};
use crate::suite::Assignment;
use crate::syntax::{self, Grammar};
use crate::text::{clip, pattern};
use crate::verdict::Verdict;

/// What the first build keeps, to make the others.
pub struct Builds {
    program: Program,
    submission: Submission,
    /// What the first build can run. `None` if it takes any call, as a script's does.
    served: Option<BTreeSet<Target>>,
    /// What it runs in place of calls.
    tests: Option<TestFiles>,
    others: FrozenMap<Purpose, Box<OnceLock<Result<Prepared>>>>,
}

pub fn prepare(
    grader: &Grader,
    assignment: &Assignment,
    calls: &Calls,
    program: Program,
    submission: &Submission,
) -> Result<Prepared> {
    let build = |targets: &BTreeSet<Target>| {
        let purpose = Purpose::Calls(targets.iter().cloned().collect());
        build_source(grader, assignment, &program, submission, &purpose)
    };
    let is_script = program.entry().grammar.is_some_and(Grammar::is_script);
    let mut served = if is_script { &calls.public | &calls.hidden } else { calls.public.clone() };
    // Where there are only unit tests, a build for calls is needed just to say whose fault a failure is.
    let runs = assignment.test_runs().filter(|run| run.table.command.is_none());
    let first = runs
        .min_by_key(|run| run.is_sealed)
        .filter(|_| !assignment.cases.iter().any(Case::is_call));
    let mut tests = first.map(|run| run.tests.clone());
    let mut prepared = match &tests {
        Some(tests) => {
            build_source(grader, assignment, &program, submission, &Purpose::Tests(tests.clone()))?
        }
        None => build(&served)?,
    };
    let others = FrozenMap::new();
    if prepared.program.is_err() && (tests.is_some() || !is_script && !served.is_empty()) {
        served.clear();
        let failed = std::mem::replace(&mut prepared, build(&served)?);
        tests.take().map(|tests| {
            others.insert(Purpose::Tests(tests), Box::new(OnceLock::from(Ok(failed))))
        });
    } else if first.is_some_and(|run| run.is_sealed) {
        prepared.build.for_staff =
            Some(std::mem::take(&mut prepared.build.log)).filter(|it| !it.is_empty());
    }
    if let Ok(built) = &mut prepared.program {
        let (served, submission) = ((!is_script).then_some(served), submission.clone());
        built.others = Some(Box::new(Builds { program, submission, served, tests, others }));
    }
    Ok(prepared)
}

impl BuiltProgram {
    /// The build that runs this case, or what the case gets for want of one.
    pub fn for_case(
        &self,
        grader: &Grader,
        assignment: &Assignment,
        case: &Case,
    ) -> Result<Result<&Self, Judgement>> {
        let (builds, target) = match (&self.others, case.input.call.as_ref()) {
            (None, None) => return Ok(Ok(self)),
            (None, Some(_)) => {
                let message = "A call needs source code, in a language that the grader can call.";
                return Ok(Err(Judgement::review(Reason::CannotExpress, message)));
            }
            (Some(builds), None) => {
                return Ok(outcome(
                    builds.other(grader, assignment, Purpose::Whole)?,
                    "The whole program",
                ));
            }
            (Some(builds), Some(call)) => (builds, &call.target),
        };
        if let Some(lack) =
            case.input.call.as_ref().and_then(|call| builds.lacks_name(grader, assignment, call))
        {
            return Ok(Err(lack));
        } else if builds.served.as_ref().is_none_or(|served| served.contains(target)) {
            return Ok(Ok(self));
        }
        let hidden = assignment.calls.iter().map(|calls| &calls.hidden);
        if let Some(hidden) = hidden.into_iter().find(|all| case.hidden && all.contains(target))
            && let Ok(built) = &builds
                .other(grader, assignment, Purpose::Calls(hidden.iter().cloned().collect()))?
                .program
        {
            return Ok(Ok(built));
        }
        let alone = builds.other(grader, assignment, Purpose::Calls(vec![target.clone()]))?;
        Ok(match (target, outcome(alone, "The call")) {
            // The student's code builds, so what does not is ours.
            (Target::Function(name), Err(_)) => {
                let message = format!(
                    "A person must judge this call. The grader could not fit it to `{name}`."
                );
                let mut review = Judgement::review(Reason::UnclearCall, message);
                review.evidence.for_staff = Some(clip(alone.build.full_log(), 20));
                Err(review)
            }
            (_, built) => built,
        })
    }
}

impl BuiltProgram {
    /// The same for a run of unit tests.
    pub fn for_tests(
        &self,
        grader: &Grader,
        assignment: &Assignment,
        tests: &TestFiles,
    ) -> Result<Result<&Self, Judgement>> {
        Ok(match &self.others {
            Some(builds) if builds.tests.as_ref() == Some(tests) => Ok(self),
            Some(builds) => outcome(
                builds.other(grader, assignment, Purpose::Tests(tests.clone()))?,
                "The tests' file",
            ),
            None => Err(Judgement::new(
                Verdict::NotRun,
                Reason::NoSource,
                "Unit tests need source code.",
            )),
        })
    }
}

pub fn outcome<'p>(prepared: &'p Prepared, what: &str) -> Result<&'p BuiltProgram, Judgement> {
    prepared.program.as_ref().map_err(|obstacle| {
        let mut obstacle = obstacle.clone();
        if prepared.build.status == BuildStatus::Failed {
            obstacle.evidence.compiler = Some(clip(&prepared.build.log, 12));
            if !obstacle.verdict.is_undecided() {
                (obstacle.verdict, obstacle.message) =
                    (Verdict::WrongAnswer, format!("{what} does not build with this code."));
            }
        }
        obstacle
    })
}

impl Builds {
    fn other(
        &self,
        grader: &Grader,
        assignment: &Assignment,
        purpose: Purpose,
    ) -> Result<&Prepared> {
        let Self { program, submission, .. } = self;
        let built =
            self.others.insert(purpose.clone(), Box::default()).get_or_init(|| match purpose {
                // The files that make a program are not those that define the called names.
                Purpose::Whole => build_work(
                    grader,
                    &Assignment { calls: None, ..assignment.clone() },
                    submission,
                ),
                _ => build_source(grader, assignment, program, submission, &purpose),
            });
        built.as_ref().map_err(Clone::clone)
    }

    /// Code would find the library's `max` or `strcpy` where the student was to write one, and has not.
    fn lacks_name(
        &self,
        grader: &Grader,
        assignment: &Assignment,
        call: &Call,
    ) -> Option<Judgement> {
        call.free_names().next()?;
        let defines = |program: &Program, name: &str| {
            program.files.iter().any(|it| it.defined_names().contains(name))
        };
        let brings_in = |file: &SourceFile, name: &str| {
            let lines =
                pattern!(r"\b(import|define|typedef|using|use|require)\b.*").find_iter(&file.code);
            lines.flat_map(|line| syntax::words(line.as_str())).any(|word| word == name)
        };
        let mut lacking = call.free_names().filter(|name| {
            let has_it = |file: &Arc<SourceFile>| {
                file.defined_names().contains(name) || brings_in(file, name)
            };
            !self.program.files.iter().chain(&self.program.spare).any(has_it)
        });
        if assignment.reference.is_none() {
            let is_bare = self.program.entry().grammar.is_some_and(Grammar::is_c_family)
                && self.program.called_names(assignment) == 0
                && assignment.provided.is_empty();
            let message =
                "A person must judge this call. The work defines nothing that the calls name.";
            return is_bare.then(|| Judgement::review(Reason::UnclearCall, message));
        }
        let first = lacking.next()?;
        let reference =
            &grader.reference(assignment).ok()?.program.as_ref().ok()?.others.as_ref()?.program;
        let name = [first].into_iter().chain(lacking).find(|name| defines(reference, name))?;
        Some(Judgement::wrong(
            Reason::NoSuchFunction,
            format!("The call uses `{name}`, which your code does not define."),
        ))
    }

    /// The student's own name for a function of the suite's.
    pub fn spelling<'s>(&'s self, function: &'s str) -> &'s str {
        let names =
            BTreeSet::from_iter(self.program.files.iter().flat_map(|file| file.defined_names()));
        let like = || names.iter().find(|name| is_same_name(name, function));
        names.get(function).or_else(like).unwrap_or(&function)
    }
}
