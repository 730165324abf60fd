//! Runs one team's work.

use jiff::tz::TimeZone;

use super::pages::Graded;
use super::people::Team;
use super::summary::Row;
use super::{ClassRun, overrides, work};
use crate::download::{Entry, Kept, Reading, Version};
use crate::engine::{ResultCache, Task};
use crate::error::Result;
use crate::report::Subject;
use crate::score::{Attempt, Setup};
use crate::submission::Submission;
use crate::text::list;

pub const HAD_MORE: &str = "An earlier download had work that a later one lacked.";

/// One of a team's entries, as it was read.
struct Piece<'a> {
    entry: &'a Entry,
    submission: Submission,
    /// What the folder has kept under its id.
    earlier: Option<Kept>,
}

/// Keeps the work, runs it, and writes each member's files.
pub fn grade(run: &ClassRun, team: &Team, jobs: usize) -> Result<Vec<Row>> {
    let Some(first) = team.members.first() else { return Ok(Vec::new()) };
    let (folder, setup) = (run.scoring.folder, setup(run, team));
    let pieces = read(run, team, &setup);
    for Piece { entry, submission, earlier } in pieces.iter().filter(|it| it.entry.kept.is_none()) {
        let kept = Kept {
            entry: (*entry).clone(),
            version: Version { source: run.source.into(), work: submission.hash() },
            replaced: Vec::new(),
            repository: run.download.is_repository(entry).then_some(Reading { as_of: setup.as_of }),
            submission: submission.clone(),
        };
        work::keep(folder, kept, earlier.clone())?;
    }
    let cache = cache(run, team);
    let graded = run_pieces(run, team, pieces, setup, &cache, jobs);
    // Outcomes first, so that they outlast a failure to write the pages.
    if let (results, true) = cache.into_results() {
        folder.cache(&first.folder, results)?;
    }
    run.scoring.publish(&graded)
}

/// Refuses a `verdict` for work that does not run. It writes nothing.
pub fn check_verdicts(run: &ClassRun, team: &Team) -> Result<()> {
    let setup = setup(run, team);
    let pieces = read(run, team, &setup);
    let graded = run_pieces(run, team, pieces, setup, &cache(run, team), 1);
    overrides::check_seen(&graded.record, run.scoring.rubric, run.scoring.decisions)
}

/// Whether a team's work or its setup is other than what a row was graded with.
pub fn has_changed(run: &ClassRun, team: &Team, row: &Row) -> bool {
    let (scoring, setup) = (&run.scoring, setup(run, team));
    let hashes: Vec<String> =
        read(run, team, &setup).iter().map(|it| it.submission.hash()).collect();
    let is_rescored = scoring.folder.record(row).is_some_and(|record| {
        let report = crate::score::score(&record, scoring.rubric, scoring.decisions);
        !record.holds_under(&setup) || report.total.score() != row.score
    });
    is_rescored || row.work.as_ref().map_or(!hashes.is_empty(), |work| !hashes.contains(work))
}

fn setup(run: &ClassRun, team: &Team) -> Setup {
    Setup::new(run.scoring.rubric, run.scoring.decisions, &team.ids(), run.at_deadline)
}

fn cache(run: &ClassRun, team: &Team) -> ResultCache {
    let first = team.members.first().filter(|_| run.uses_cache);
    ResultCache::new(
        first.map(|first| run.scoring.folder.cached(&first.folder)).unwrap_or_default(),
    )
}

fn read<'a>(run: &ClassRun, team: &Team<'a>, setup: &Setup) -> Vec<Piece<'a>> {
    let piece = |&entry: &&'a Entry| {
        let mut submission = run.download.submission(entry, setup.as_of);
        submission.complete_from(run.download.earlier(entry), run.grader.suite);
        let earlier = Kept::about(&run.scoring.folder.path.join(work::place(&entry.id)));
        let is_new = earlier.as_ref().is_some_and(|kept| kept.version.work != submission.hash());
        let old = is_new.then(|| work::read(run.scoring.folder, &entry.id).ok()).flatten();
        let has_less = old.is_some_and(|old| {
            let finds = |work: &Submission, assignment| {
                !work.is_only_documents() && run.grader.finds_work(work, assignment)
            };
            run.grader
                .assignments()
                .any(|each| finds(&old.submission, each) && !finds(&submission, each))
        });
        // A download that broke off must not turn a mark into a zero.
        submission.has_rivals =
            has_less || earlier.as_ref().is_some_and(|it| it.submission.has_rivals);
        Piece { entry, submission, earlier }
    };
    team.work.iter().map(piece).collect()
}

fn run_pieces(
    run: &ClassRun,
    team: &Team,
    pieces: Vec<Piece>,
    setup: Setup,
    cache: &ResultCache,
    jobs: usize,
) -> Graded {
    let attempt = |piece: Option<&Piece>| {
        let entry = piece.map(|piece| piece.entry);
        let mut submission = piece.map(|piece| piece.submission.clone()).unwrap_or_default();
        submission.has_rivals |= pieces.len() > 1 || entry.is_some_and(|entry| entry.attempts > 1);
        submission.chosen = setup.chosen.clone();
        let ran = run.grader.attempt(Task {
            arguments: &[".".to_owned()],
            student: entry.map(|entry| entry.id.as_str()),
            skips_nothing: setup.skips_nothing,
            diagnoses: run.diagnoses,
            cache: Some(cache),
            ..Task::new(Some(&submission), jobs)
        });
        Attempt {
            entry: entry.map(|entry| entry.id.clone()),
            work: entry.map(|_| submission.hash()),
            submitted: entry.and_then(|entry| entry.submitted),
            flagged_late: entry.is_some_and(|entry| entry.flagged_late),
            notes: notes(team, piece),
            ..ran
        }
    };
    let attempts = latest(with_work(run, &pieces)).into_iter().map(attempt).collect();
    let mut record = run.grader.record(Subject::Submission, "", attempts);
    (record.team, record.setup) = (team.ids(), setup);
    let work = pieces.into_iter().map(|piece| (piece.entry.id.clone(), piece.submission)).collect();
    let mut graded =
        Graded { members: team.members.clone(), is_off_roster: team.is_off_roster, record, work };
    run.scoring.bind(&mut graded);
    graded
}

/// A partner's peer review, handed in after the program, does not take its place.
fn with_work<'p, 'e>(run: &ClassRun, pieces: &'p [Piece<'e>]) -> Vec<&'p Piece<'e>> {
    let has_work = |Piece { submission, .. }: &&Piece| {
        pieces.len() > 1
            && !submission.is_only_documents()
            && run.grader.assignments().any(|each| run.grader.finds_work(submission, each))
    };
    let found: Vec<&Piece> = pieces.iter().filter(has_work).collect();
    if found.is_empty() { pieces.iter().collect() } else { found }
}

/// The last piece of work if they all have times, and otherwise all of them. With none, one `None`.
fn latest<'p, 'e>(pieces: Vec<&'p Piece<'e>>) -> Vec<Option<&'p Piece<'e>>> {
    let time = |piece: &&Piece| piece.entry.submitted?.in_zone(&TimeZone::UTC);
    if pieces.iter().all(|piece| time(piece).is_some()) {
        vec![pieces.into_iter().max_by_key(time)]
    } else {
        pieces.into_iter().map(Some).collect()
    }
}

/// What staff should know of where the work came from.
fn notes(team: &Team, piece: Option<&Piece>) -> Vec<String> {
    let Some(Piece { entry, submission, .. }) = piece else {
        return vec!["On the roster, but nothing was handed in.".into()];
    };
    let notes = [
        (team.members.len() > 1).then(|| {
            format!("Shared by {}.", list(team.members.iter().map(|student| &student.id)))
        }),
        (team.work.len() > 1).then(|| {
            format!("Of {} pieces of work, that of {} counts.", team.work.len(), entry.id)
        }),
        (entry.attempts > 1).then(|| format!("The last of {} attempts.", entry.attempts)),
        submission.has_rivals.then(|| HAD_MORE.into()),
        entry.flagged_late.then(|| "Marked late.".into()),
        team.is_off_roster.then(|| "Not on the roster.".into()),
    ];
    notes.into_iter().flatten().collect()
}
