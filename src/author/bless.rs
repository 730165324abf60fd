//! Takes expected outputs from the reference.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Fault, Result, bail};
use crate::grade::{CaseRunner, Grader, read_data};
use crate::suite::{Assignment, Builtin, Case, Data, Expected, Judge, Reference, blessed};
use crate::verdict::Verdict;
use crate::{files, parallel, text};

/// What blessing an assignment would do, and what stands in its way.
#[derive(Default)]
pub struct Blessing {
    pub changes: Vec<Change>,
    pub problems: Vec<String>,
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

/// Runs the reference on every case. The error is a fault of ours.
pub fn bless(grader: &Grader, assignment: &Assignment) -> Result<Blessing> {
    let entrant = match grader.reference(assignment) {
        Ok(entrant) => entrant,
        Err(obstacle) if obstacle.verdict == Verdict::GraderError => {
            bail!(Grader, "{}", obstacle.message);
        }
        Err(obstacle) => {
            return Ok(Blessing {
                problems: vec![obstacle.message.clone()],
                ..Blessing::default()
            });
        }
    };
    let runner = || CaseRunner::new(grader, assignment, entrant, None);
    let results =
        parallel::map_with(grader.settings.jobs, &assignment.cases, runner, |runner, case| {
            bless_case(runner, assignment, case)
        });
    let mut blessing = Blessing::default();
    for result in results {
        let Blessing { changes, problems } = result?;
        blessing.changes.extend(changes);
        blessing.problems.extend(problems);
    }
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
        assignment.cases.iter().filter(|case| case.generated.is_some()).collect();
    cases.dedup_by_key(|case| case.table);
    let Some(Ok(reference)) = cases.first().map(|_| grader.reference(assignment)) else {
        return Vec::new();
    };
    let mut runner = CaseRunner::new(grader, assignment, reference, None);
    let mut input = |case| Some(runner.drawn(case).ok()?.stdin.read().ok()?.into_owned());
    cases.retain(|case| input(case) != input(case));
    cases
        .iter()
        .map(|case| format!("{}: the generator gives other inputs for the same seed", case.place))
        .collect()
}

fn bless_case(runner: &mut CaseRunner, assignment: &Assignment, case: &Case) -> Result<Blessing> {
    let (mut case, mut blessing) = (case.clone(), Blessing::default());
    if let Expected::Blessed(path, old) = case.stdout.clone()
        && case.judge.keeps_reference_output()
        && case.generated.is_none()
    {
        let mut seeded = case.clone();
        let takes_seed = matches!(assignment.reference, Some(Reference::Builtin(Builtin::Sudoku)));
        // Another Sudoku reference never repeats itself, so any run of it is as good an example.
        let is_random = !takes_seed && matches!(*case.judge, Judge::Sudoku(_));
        if takes_seed {
            seeded.arguments.extend(["--seed".into(), "1".into()]);
        }
        let bytes = runner
            .feed(&seeded, &read_data(&case, &case.stdin)?)
            .map_err(|trouble| Error::wrap(Fault::Grader, trouble))?
            .stdout;
        case.stdout = Expected::Written(Data::inline(&bytes));
        let is_current = old.as_ref().is_some_and(|old| {
            old.read().is_ok_and(|old| is_random || is_same(&case, &old, &bytes))
        });
        if !is_current {
            blessing.changes.push(Change { path, bytes, is_new: old.is_none() });
        }
    }
    // A second run also finds a reference whose output changes from run to run.
    let judgement = runner.settle(&case).judgement;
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

fn is_same(case: &Case, old: &[u8], new: &[u8]) -> bool {
    old == new || (!case.judge.counts_every_byte() && text::normalise(old) == text::normalise(new))
}

/// Outputs that belong to no case. They may be someone's own work, so they are never removed.
pub fn strays(assignment: &Assignment) -> Vec<PathBuf> {
    let data = assignment.cases.iter().flat_map(Case::data);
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
