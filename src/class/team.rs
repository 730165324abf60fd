//! Grades one team's work, and writes each member's record and pages.

use jiff::tz::TimeZone;

use super::ClassRun;
use super::folder::Stored;
use super::people::{Student, Team};
use super::summary::Row;
use crate::build::own_identity;
use crate::download::Entry;
use crate::engine::{ResultCache, Task};
use crate::error::Result;
use crate::hash::Fingerprint;
use crate::report::html::{self, Context};
use crate::report::{Audience, Format, Report, Subject};
use crate::score::{Action, Attempt, score};
use crate::submission::Submission;
use crate::text::{inert, list};

/// One member's report, and their record as JSON.
struct Member<'a> {
    student: &'a Student,
    record: String,
    report: Report,
}

pub fn grade(run: &ClassRun, team: &Team, jobs: usize) -> Result<Vec<Row>> {
    let Some(first) = team.members.first() else { return Ok(Vec::new()) };
    let ids: Vec<String> = team.members.iter().map(|student| student.id.clone()).collect();
    let stored = run.folder.stored(first);
    let cache = ResultCache::new(if run.uses_cache { stored.results } else { Default::default() });
    let entries = latest(&with_work(run, team));
    let (submissions, attempts): (Vec<_>, _) =
        entries.iter().map(|&entry| attempt(run, team, &ids, entry, &cache, jobs)).unzip();
    let mut record = run.grader.record(Subject::Submission, &first.id, attempts);
    record.team = ids;

    let (mut members, mut rows, mut stamp) =
        (Vec::new(), Vec::new(), Fingerprint::of([own_identity(), &run.grader.suite.hash]));
    let decisions = run.decisions.0.iter().filter(|each| record.team.contains(&each.student));
    stamp.add(serde_json::to_vec(&Vec::from_iter(decisions)).unwrap_or_default());
    for student in &team.members {
        record.student = student.id.clone();
        let report = score(&record, &run.grader.rubric, run.decisions);
        let facts = serde_json::to_string(&record).unwrap_or_default();
        let hash = Fingerprint::of([&facts]).to_hex();
        stamp.add(format!("{:?}", (&hash, &student.name, &student.folder, report.partial)));
        rows.push(Row::new(student, team.is_off_roster, &record, hash, &report));
        members.push(Member { student, record: facts, report });
    }
    let ((results, has_news), stamp) = (cache.into_results(), stamp.to_hex());
    if stamp != stored.stamp || !team.members.iter().all(|student| run.folder.has_pages(student)) {
        // Results first, and with no stamp, so that they outlast a failure to write the pages.
        let mut stored = Stored::new(String::new(), results);
        run.folder.store(first, &stored)?;
        let counted = members[0].report.attempt;
        let (submission, notes) = (&submissions[counted], &record.attempts[counted].notes);
        members.iter().try_for_each(|member| write_pages(run, member, submission, notes))?;
        // One copy of shared work, or a search for plagiarism would find the team.
        let is_author =
            |student: &&Student| entries[counted].is_some_and(|entry| entry.id == student.id);
        run.folder.write_submission(
            team.members.iter().find(is_author).unwrap_or(first),
            &submission.files,
        )?;
        stored.stamp = stamp;
        run.folder.store(first, &stored)?;
    } else if has_news {
        run.folder.store(first, &Stored::new(stamp, results))?;
    }
    Ok(rows)
}

/// A partner's peer review, handed in after the program, does not take its place.
fn with_work<'a>(run: &ClassRun, team: &Team<'a>) -> Vec<&'a Entry> {
    if team.work.len() < 2 {
        return team.work.clone();
    }
    let has_work = |entry: &&Entry| {
        let submission = run.download.submission(entry, None);
        !submission.is_only_documents()
            && run
                .grader
                .assignments()
                .any(|assignment| run.grader.finds_work(&submission, assignment))
    };
    let found: Vec<&Entry> = team.work.iter().copied().filter(has_work).collect();
    if found.is_empty() { team.work.clone() } else { found }
}

/// The last piece of work if they all have times, and otherwise all of them. With none, one `None`.
fn latest<'a>(work: &[&'a Entry]) -> Vec<Option<&'a Entry>> {
    let time = |entry: &&Entry| entry.submitted?.in_zone(&TimeZone::UTC);
    if work.iter().all(|entry| time(entry).is_some()) {
        vec![work.iter().copied().max_by_key(time)]
    } else {
        work.iter().copied().map(Some).collect()
    }
}

fn attempt(
    run: &ClassRun,
    team: &Team,
    ids: &[String],
    entry: Option<&Entry>,
    cache: &ResultCache,
    jobs: usize,
) -> (Submission, Attempt) {
    let assignments = || run.grader.rubric.assignments.iter();
    let as_of = assignments().filter(|_| run.at_deadline).find_map(|assignment| {
        let policy = assignment.late.as_ref()?;
        let extension = run.decisions.extension(ids, assignment);
        extension.as_ref().unwrap_or(&policy.deadline).timestamp().checked_add(policy.grace).ok()
    });
    let mut submission =
        entry.map(|entry| run.download.submission(entry, as_of)).unwrap_or_default();
    if let Some(entry) = entry {
        submission.complete_from(run.download.earlier(entry), run.grader.suite);
    }
    submission.has_rivals = team.work.len() > 1 || entry.is_some_and(|entry| entry.attempts > 1);
    for name in assignments().map(|assignment| &assignment.name) {
        for each in run.decisions.for_team(ids, name) {
            if let Action::File(path) = &each.action {
                submission.chosen.insert(name.clone(), path.clone());
            }
        }
    }
    let ran = run.grader.attempt(Task {
        arguments: &[".".to_owned()],
        student: entry.map(|entry| entry.id.as_str()),
        skips_nothing: run.decisions.pass_something(ids),
        cache: Some(cache),
        ..Task::new(Some(&submission), jobs)
    });
    let mut work = Fingerprint::default();
    work.add_files(&submission.files);
    let attempt = Attempt {
        work: entry.map(|_| work.to_hex()),
        submitted: entry.and_then(|entry| entry.submitted),
        flagged_late: entry.is_some_and(|entry| entry.flagged_late),
        notes: notes(team, entry),
        ..ran
    };
    (submission, attempt)
}

/// What staff should know of where the work came from.
fn notes(team: &Team, entry: Option<&Entry>) -> Vec<String> {
    let Some(entry) = entry else {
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
        entry.flagged_late.then(|| "Marked late.".into()),
        team.is_off_roster.then(|| "Not on the roster.".into()),
    ];
    notes.into_iter().flatten().collect()
}

fn write_pages(
    run: &ClassRun,
    member: &Member,
    submission: &Submission,
    notes: &[String],
) -> Result<()> {
    let Member { student, record, report } = member;
    let json = &report.render(Format::Json, Audience::Staff);
    let page = |report: &Report, audience, notes| {
        let context =
            Context { name: &student.name, notes, is_for_staff: audience == Audience::Staff };
        inert(&html::report(&report.seen_by(audience), &submission.files, Some(context)))
    };
    let own = report.without_replays();
    let text = own.render_to_save(Format::Text, Audience::Student);
    let pages = [page(report, Audience::Staff, notes), page(&own, Audience::Student, &[])];
    run.folder.write_pages(student, [record, json, &pages[0], &pages[1], &text])
}
