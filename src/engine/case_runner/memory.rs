//! Judges a case's use of memory, once its plain run has been judged.

use super::CaseRunner;
use crate::build::{MemoryTool, VALGRIND};
use crate::case::Case;
use crate::engine::memcheck::{CheckedBuilds, MemoryChecker};
use crate::error::{Result, error};
use crate::outcome::{Authors, FaultKind, Judgement, MemoryFault, Observation, Outcome};
use crate::paths::file_name;
use crate::reason::Reason;
use crate::submission::SourceFile;
use crate::syntax::is_in;
use crate::verdict::Verdict;

/// One run under a checker.
struct CheckedRun {
    seen: Observation,
    judgement: Judgement,
    fault: Option<MemoryFault>,
    was_cut_short: bool,
}

impl<'a> CaseRunner<'a> {
    /// The time and the memory stay those of the plain run.
    pub(super) fn check_memory(&mut self, case: &Case, plain: Outcome) -> Result<Outcome> {
        let Some(builds) = self.own.first.checked.as_deref().filter(|_| case.memcheck) else {
            return Ok(plain);
        };
        let Judgement { verdict, credit, reason, .. } = &plain.judgement;
        let has_earned = plain.judgement.is_passed() || credit.is_some();
        // A memory error is often why a program crashes or is wrong, and says more.
        let may_explain = matches!(verdict, Verdict::Crashed | Verdict::WrongAnswer)
            && !matches!(reason, Some(Reason::StackOverflow | Reason::NoSuchFunction));
        let judgement = if has_earned {
            self.examine(builds, case, true)?
        } else if may_explain && let Ok(Some(mut found)) = self.examine(builds, case, false) {
            let mistake = found.evidence.mistake.take();
            (found.verdict, found.evidence) = (*verdict, plain.judgement.evidence.clone());
            found.evidence.mistake = mistake;
            found.has_reason(Reason::MemoryError).then_some(found)
        } else {
            None
        };
        Ok(Outcome { judgement: judgement.unwrap_or(plain.judgement), ..plain })
    }

    /// `None` if all is well.
    fn examine(
        &mut self,
        builds: &'a CheckedBuilds,
        case: &Case,
        counts_leaks: bool,
    ) -> Result<Option<Judgement>> {
        let plain = self.own.program;
        let language = plain.language.as_ref().and_then(|it| self.assignment.languages.0.get(it));
        let tools = MemoryTool::all_for(language, &plain.runnable);
        if tools.is_empty() {
            return Ok(None);
        }
        let (valgrind, sources) = (builds.valgrind(self.grader), self.own_sources(builds));
        let uses = |names| sources.iter().flat_map(|it| &it.words).any(|word| is_in(word, names));
        // These leave `main` with its variables alive, so what they point to does not look lost.
        let ends_abruptly = uses("_exit _Exit quick_exit SYS_exit SYS_exit_group") && !uses("fork");
        let (mut doubt, mut has_sought_leaks) = (None, false);
        for &tool in tools.iter().filter(|&&it| it == MemoryTool::Sanitizer || valgrind.is_some()) {
            let checker = MemoryChecker {
                valgrind: valgrind.filter(|_| tool == MemoryTool::Valgrind),
                seeks_leaks: tool == MemoryTool::Valgrind || valgrind.is_none(),
                // An optimiser makes sound code look as if it used them. A language with one tool has none.
                seeks_unset_values: tools.len() > 1,
                lists_reachable: ends_abruptly,
                ..MemoryChecker::default()
            };
            let Some(run) = self.run_checked(builds, tool, &checker, case)? else { continue };
            has_sought_leaks |= checker.seeks_leaks;
            match run.fault.filter(|fault| counts_leaks || fault.kind < FaultKind::Leak) {
                Some(MemoryFault { kind: FaultKind::Reachable, mistake, .. }) => {
                    doubt = Some(format!(
                        "{} It ends by `_exit`, which may hide a leak.",
                        mistake.message
                    ));
                }
                Some(fault) if fault.is_students || self.is_host_proven || self.is_reference => {
                    let mut found = Judgement::wrong(Reason::MemoryError, &fault.mistake.message);
                    found.evidence.mistake = Some(fault.mistake);
                    self.diagnose(case, &mut found, None);
                    case.add_context(&mut found, &run.seen)?;
                    self.add_call(case, &mut found, None);
                    (found.evidence.stderr, found.evidence.expected) = (None, None);
                    return Ok(Some(found));
                }
                Some(fault) => {
                    doubt = Some(format!(
                        "{} The fault may be the assignment's.",
                        fault.mistake.message
                    ));
                }
                None if run.judgement.verdict == Verdict::GraderError => {
                    return Ok(Some(run.judgement));
                }
                None if run.judgement.has_earned_nothing() => {
                    doubt =
                        Some(format!("It fails only under the check. {}", run.judgement.message));
                }
                None if run.was_cut_short => {
                    doubt =
                        Some("The program ended in a way that the check could not follow.".into());
                }
                None => {}
            }
        }
        if !has_sought_leaks && valgrind.is_none() {
            return Err(
                error!(Host, "memory cannot be checked until `{VALGRIND}` is installed").public()
            );
        } else if !has_sought_leaks {
            doubt = Some(
                "The check cannot watch a script, or a program that is linked statically.".into(),
            );
        }
        let hindrance = plain.runnable.hindrance(&sources);
        let hindrance =
            hindrance.map(|it| format!("The program has {it}, which can defeat the check."));
        Ok(hindrance.or(doubt).map(|why| {
            let message = format!("A person must judge this program's use of memory. {why}");
            Judgement::review(Reason::MemoryUnchecked, message)
        }))
    }

    fn own_sources(&self, builds: &CheckedBuilds) -> Vec<SourceFile> {
        let provided = &self.assignment.provided;
        let is_own = |path: &str| provided.iter().all(|it| file_name(&it.path) != file_name(path));
        let files = builds.submission.files.iter().filter(|file| is_own(&file.path));
        let sources = files.filter_map(|file| SourceFile::for_assignment(file, self.assignment));
        sources.filter(|file| file.grammar.is_some_and(|it| !it.is_script())).collect()
    }

    /// `None` if there is no build that the tool can watch.
    fn run_checked(
        &mut self,
        builds: &'a CheckedBuilds,
        tool: MemoryTool,
        checker: &MemoryChecker<'a>,
        case: &Case,
    ) -> Result<Option<CheckedRun>> {
        let Self { grader, assignment, student, .. } = *self;
        let mut checker = checker.clone();
        let made = builds.build(grader, assignment, tool);
        // The plain build gives no lines, but Valgrind can watch it.
        let plain = (tool == MemoryTool::Valgrind).then_some((assignment, self.own.first));
        for (assignment, program) in made.into_iter().chain(plain) {
            let mut runner = Self::new(grader, assignment, program, student);
            checker.seeks_unset_values &= !std::ptr::eq(program, self.own.first);
            if matches!(runner.own.turn_to(case), Ok(None))
                && runner.own.program.runnable.suits(tool)
            {
                let run = runner.watch(builds, &checker, &MemoryChecker::with_room(case));
                self.own.met.was_disturbed |= runner.own.met.was_disturbed;
                return run;
            }
        }
        Ok(None)
    }

    /// The run in the way that passes, or else in the likeliest way.
    fn watch(
        &mut self,
        builds: &CheckedBuilds,
        checker: &MemoryChecker<'a>,
        case: &Case,
    ) -> Result<Option<CheckedRun>> {
        let of_harness = self.assignment.harnesses.values().flat_map(|harness| harness.files());
        let instructors = self.assignment.provided.iter().chain(of_harness);
        let authors = Authors {
            students: builds.submission.files.iter().map(|file| file.path.as_str()).collect(),
            instructors: instructors.map(|file| file.path.as_str()).collect(),
        };
        let mut likeliest = None;
        self.own.may_hurry = false;
        for way in self.own.ways(case) {
            (self.own.way, self.own.checker) = (Some(way), Some(checker.clone()));
            let (seen, limits) = self.observe(case)?;
            let judgement = case.judge(&seen, &limits, &self.tools)?;
            let MemoryChecker { log, was_cut_short, .. } =
                self.own.checker.take().unwrap_or_default();
            let run = CheckedRun { seen, judgement, fault: authors.fault(&log), was_cut_short };
            if run.judgement.is_passed() {
                return Ok(Some(run));
            } else if !way.is_stopgap {
                likeliest.get_or_insert(run);
            }
        }
        Ok(likeliest)
    }
}
