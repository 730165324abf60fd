//! Takes expected outputs from the reference.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::listing;
use crate::call::{Expectation, Value};
use crate::case::{Case, Data, Driver, Expected, ExpectedOutput};
use crate::engine::{CaseRunner, Grader};
use crate::error::{Result, bail};
use crate::framework::TestRun;
use crate::suite::{Assignment, Reference, blessed};
use crate::verdict::Verdict;
use crate::{files, parallel, text};

/// What blessing an assignment would do, and what stands in its way.
#[derive(Default)]
pub struct Blessing {
    pub changes: Vec<Change>,
    pub problems: Vec<String>,
    pub warnings: Vec<String>,
    /// The calls in which the reference shows no effect.
    idle: Vec<String>,
}

/// An expected output that is missing or stale.
pub struct Change {
    path: PathBuf,
    bytes: Vec<u8>,
    is_new: bool,
}

impl Change {
    /// Makes the change, and says what it was.
    pub fn apply(&self) -> Result<String> {
        files::write(&self.path, &self.bytes).map(|()| format!("wrote {}", self.path.display()))
    }

    pub fn as_problem(&self) -> String {
        format!("{} is {}", self.path.display(), if self.is_new { "missing" } else { "stale" })
    }
}

/// Runs the reference on every case.
pub fn bless(grader: &Grader, assignment: &Assignment) -> Result<Blessing> {
    let program = match grader.reference(assignment)?.require("the reference") {
        Ok(program) => program,
        Err(why) => return Ok(Blessing { problems: vec![why.to_string()], ..Blessing::default() }),
    };
    let runner = || CaseRunner::new(grader, assignment, program, None);
    let bless = |runner: &mut CaseRunner, case: &Case| bless_case(runner, assignment, case);
    let mut blessing = Blessing::default();
    for result in parallel::map_with(grader.settings.jobs, &assignment.cases, runner, bless) {
        let Blessing { changes, problems, warnings, idle } = result?;
        blessing.warnings.extend(warnings);
        blessing.idle.extend(idle);
        blessing.changes.extend(changes);
        blessing.problems.extend(problems);
    }
    let mut written = HashMap::new();
    for Change { path, bytes, .. } in &blessing.changes {
        if written.insert(path, bytes).is_some_and(|other| other != bytes) {
            blessing.problems.push(format!(
                "several cases expect {}, and differ in what they write",
                path.display()
            ));
        }
    }
    blessing.problems.extend(idle_calls(assignment, &blessing.idle));
    blessing.problems.extend(grader.disagreement(assignment));
    blessing.problems.extend(unsteady_generators(grader, assignment));
    let (path, record) = (blessed::record_path(assignment), blessed::record(assignment)?);
    let is_needed = !record.is_empty()
        && (!blessing.changes.is_empty() || !blessed::stale_cases(assignment).is_empty());
    if is_needed && fs::read(&path).ok().is_none_or(|old| old != record.as_bytes()) {
        blessing.changes.push(Change { is_new: !path.exists(), path, bytes: record.into() });
    }
    Ok(blessing)
}

/// A generator that does not follow its seed gives cases that nobody can run again.
pub fn unsteady_generators(grader: &Grader, assignment: &Assignment) -> Vec<String> {
    let mut cases: Vec<&Case> =
        assignment.cases.iter().filter(|case| case.input.generated.is_some()).collect();
    cases.dedup_by_key(|case| case.table);
    let Some(Ok(runner)) = cases.first().map(|_| CaseRunner::of_reference(grader, assignment))
    else {
        return Vec::new();
    };
    let afresh = |case: &Case| {
        let generated = case.input.generated.as_ref()?;
        let seed = generated.seed(grader.settings.seed, &assignment.name, &case.name, None);
        runner.generate(generated, seed, generated.size, false).ok()
    };
    cases.retain(|case| runner.input(case).ok() != afresh(case));
    let problem = "the generator gives other inputs for the same seed";
    cases.iter().map(|case| format!("{}: {problem}", case.place)).collect()
}

fn bless_case(runner: &mut CaseRunner, assignment: &Assignment, case: &Case) -> Result<Blessing> {
    if let Some((run, _)) = case.unit_test() {
        return Ok(bless_tests(runner, case, run));
    }
    let (mut case, mut blessing) = (case.clone(), Blessing::default());
    if let ExpectedOutput::Blessed(path, old) = case.input.expected.stdout.clone()
        && case.keeps_reference_output()
    {
        let seed = match assignment.reference {
            Some(Reference::Builtin(builtin)) => builtin.seed_arguments(),
            _ => &[],
        };
        let mut example = case.with_room_for_any_output();
        example.input.arguments.extend(seed.iter().map(|&word| word.into()));
        // A reference that makes its own puzzles never repeats itself, so any run is as good an example.
        let is_random = seed.is_empty() && matches!(case.driver, Driver::Puzzle(_));
        if matches!(case.driver, Driver::Puzzle(_)) {
            example.driver = Driver::Pipes;
        }
        let bytes = runner.observe(&example)?.0.run.stdout;
        case.input.expected.stdout = ExpectedOutput::Written(Data::inline(&bytes));
        let is_current = old.as_ref().is_some_and(|old| {
            old.read().is_ok_and(|old| is_random || is_same(&case, &old, &bytes))
        });
        if !is_current {
            blessing.changes.push(Change { path, bytes, is_new: old.is_none() });
        }
    }
    if let Some(Data::File(path)) = case.input.expected.blessed_answer.clone() {
        match bless_call(runner, &mut case) {
            Ok(Some(answer)) if fs::read(&path).is_ok_and(|old| text::decode(&old) == answer) => {}
            Ok(Some(answer)) => {
                blessing.changes.push(Change {
                    is_new: !path.exists(),
                    path,
                    bytes: answer.into(),
                });
            }
            Ok(None) => {}
            Err(why) => {
                let problem =
                    format!("{}: the reference, in case `{}`: {why}", case.place, case.name);
                return Ok(Blessing { problems: vec![problem], ..Blessing::default() });
            }
        }
        let Expected { result, stdout, files, stderr, .. } = &case.input.expected;
        let is_nothing = result.as_deref() == Some(&Expectation::Returns(Value::None));
        let is_idle = is_nothing && stdout.data().is_none() && files.is_empty() && stderr.is_none();
        blessing.idle.extend(is_idle.then(|| case.name.clone()));
    }
    if case.input.generated.is_none()
        && case.input.expected.files.iter().any(|(_, data)| data.is_absent())
    {
        let written = runner.observe(&case.with_room_for_any_output())?.0.run.files;
        for (name, data) in
            case.input.expected.files.iter_mut().filter(|(_, data)| data.is_absent())
        {
            // If it wrote no such file, the second run says so.
            let file = written.iter().find(|file| file.path == *name);
            let bytes = file.map(|file| file.bytes.to_vec()).unwrap_or_default();
            let path = data.path().map(Path::to_owned).unwrap_or_default();
            *data = Data::inline(&bytes);
            blessing.changes.push(Change { path, bytes, is_new: true });
        }
    }
    case.make_room()?;
    // A second run also finds a reference whose output changes from run to run.
    let judgement = runner.run(&case).judgement;
    if judgement.verdict == Verdict::GraderError {
        bail!(Suite, "{}\n{}", judgement.message, judgement.evidence.for_staff.unwrap_or_default());
    } else if !judgement.is_passed() {
        let evidence = judgement.evidence.difference.iter().chain(&judgement.evidence.stderr);
        let evidence: String =
            evidence.flat_map(|text| text.lines()).map(|line| format!("\n    {line}")).collect();
        blessing.problems.push(format!(
            "{}: the reference fails case `{}`: {}{evidence}",
            case.place, case.name, judgement.message
        ));
    }
    Ok(blessing)
}

fn bless_tests(runner: &mut CaseRunner, case: &Case, run: &TestRun) -> Blessing {
    let (mut blessing, path, Case { place, name, .. }) =
        (Blessing::default(), run.table.listing.clone(), case);
    match listing::list(runner, case, run) {
        Ok((listing, skipped)) => {
            if fs::read(&path).ok().is_none_or(|old| *text::normalise(&old) != *listing.as_bytes())
            {
                blessing.changes.push(Change {
                    is_new: !path.exists(),
                    path,
                    bytes: listing.into(),
                });
            }
            let names = Some(text::short_list(&skipped, 5)).filter(|_| !skipped.is_empty());
            blessing.warnings.extend(
                names.map(|it| {
                    format!("{place}: the reference skips {it}, which will not be graded")
                }),
            );
        }
        Err(why) => {
            let why = why.to_string().trim_end().replace('\n', "\n    ");
            blessing
                .problems
                .push(format!("{place}: the reference, under the tests `{name}`: {why}"));
        }
    }
    blessing
}

/// Makes the case expect what the reference does, and returns that as it is stored.
fn bless_call(runner: &mut CaseRunner, case: &mut Case) -> Result<Option<String>> {
    let answer = runner.answer(&case.with_room_for_any_output())?;
    answer.iter().try_for_each(|answer| case.input.expected.take_answer(answer.as_bytes()))?;
    Ok(answer)
}

/// A function that changes its argument would otherwise be passed by one that does nothing.
fn idle_calls(assignment: &Assignment, idle: &[String]) -> Vec<String> {
    let function = |case: &Case| Some(case.input.call.as_ref()?.function()?.to_owned());
    let (idle, busy): (Vec<&Case>, Vec<_>) =
        assignment.cases.iter().partition(|it| idle.contains(&it.name));
    let busy = HashSet::<String>::from_iter(busy.into_iter().filter_map(function));
    let idle = idle.into_iter().filter(|case| function(case).is_none_or(|it| !busy.contains(&it)));
    let advice = "End the call with a line that shows its effect, or write `returns = \"None\"`";
    idle.map(|Case { place, name, .. }| {
        format!(
            "{place}: in case `{name}` the reference returns nothing and prints nothing. {advice}"
        )
    })
    .collect()
}

fn is_same(case: &Case, old: &[u8], new: &[u8]) -> bool {
    old == new || (!case.input.is_verbatim && text::normalise(old) == text::normalise(new))
}

/// Outputs that belong to no case. They may be someone's own work, so they are never removed.
pub fn strays(assignment: &Assignment) -> Vec<PathBuf> {
    let data = assignment.cases.iter().flat_map(|case| case.input.data());
    let real = |path: &Path| path.canonicalize().ok();
    let used: HashSet<PathBuf> = data.filter_map(Data::path).filter_map(real).collect();
    let entries = fs::read_dir(assignment.folder.join("expected")).into_iter().flatten().flatten();
    let mut strays: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    strays.retain(|path| {
        path.extension().is_some_and(|ending| ending == "out")
            && real(path).is_some_and(|path| !used.contains(&path))
    });
    strays.sort();
    strays
}
