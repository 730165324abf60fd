//! Grades one team's work, and writes each member's pages.

use jiff::tz::TimeZone;

use super::folder::Stored;
use super::overrides::Action;
use super::people::{Student, Team};
use super::record::Row;
use super::{ClassRun, adjust};
use crate::build::own_identity;
use crate::download::Entry;
use crate::error::Result;
use crate::grade::{Grader, Memory, Task};
use crate::hash::Fingerprint;
use crate::report::html::{self, Context};
use crate::report::{Audience, Format, Report};
use crate::submission::Submission;
use crate::text::{inert, list};

struct Graded<'a> {
    entry: Option<&'a Entry>,
    submission: Submission,
    report: Report,
}

/// The report on no work at all.
pub fn blank_report(grader: &Grader) -> Report {
    grader.grade(Task::new(Some(&Submission::default()), 1))
}

pub fn grade(run: &ClassRun, team: &Team, jobs: usize) -> Result<Vec<Row>> {
    let Some(first) = team.members.first() else { return Ok(Vec::new()) };
    let stored = run.folder.stored(first);
    let memory = Memory::new(if run.remembers { stored.results } else { Default::default() });
    let candidates = latest(&with_work(run, team))
        .into_iter()
        .map(|entry| grade_work(run, team, Some(entry), &memory, jobs));
    // Where nothing shows which is the latest, the best counts. An undecided one may be the best.
    let best = candidates.max_by(|a, b| a.report.total.possible.cmp(&b.report.total.possible));
    let Graded { entry, submission, report } =
        best.unwrap_or_else(|| grade_work(run, team, None, &memory, jobs));

    let mut work = Fingerprint::default();
    work.add_files(&submission.files);
    let notes = notes(team, entry);
    let mut stamp = Fingerprint::of([own_identity(), &work.to_hex()]);
    let mut reports = Vec::new();
    for student in &team.members {
        let mut report = Report { submission: student.id.clone(), ..report.clone() };
        adjust::by_staff(
            &run.overrides.of(std::slice::from_ref(student)).collect::<Vec<_>>(),
            &mut report,
        );
        let json = report.render(Format::Json, Audience::Staff);
        stamp.add(format!("{json}{:?}", (&student.name, &student.folder, &notes)));
        reports.push((student, report, json));
    }
    let (results, has_news) = memory.into_results();
    let stamp = stamp.to_hex();
    let is_current =
        stamp == stored.stamp && team.members.iter().all(|student| run.folder.has_pages(student));
    if !is_current {
        // Results first, and with no stamp, so that they outlast a failure to write the pages.
        let mut stored = Stored::new(String::new(), results);
        run.folder.store(first, &stored)?;
        for (student, report, json) in &reports {
            write_pages(run, student, report, json, &submission, &notes)?;
        }
        // One copy of shared work, or a search for plagiarism would find the team.
        let author =
            team.members.iter().find(|student| entry.is_some_and(|entry| entry.id == student.id));
        run.folder.write_submission(author.unwrap_or(first), &submission.files)?;
        stored.stamp = stamp;
        run.folder.store(first, &stored)?;
    } else if has_news {
        run.folder.store(first, &Stored::new(stamp, results))?;
    }
    Ok(reports
        .iter()
        .map(|(student, report, _)| {
            Row::new(student, report, entry.map(|_| work.to_hex()), team.is_off_roster, &notes)
        })
        .collect())
}

/// A partner's peer review, handed in after the program, does not take its place.
fn with_work<'a>(run: &ClassRun, team: &Team<'a>) -> Vec<&'a Entry> {
    if team.work.len() < 2 {
        return team.work.clone();
    }
    let has_work = |entry: &&Entry| {
        let submission = run.download.submission(entry, None);
        run.grader.assignments().any(|assignment| run.grader.finds_work(&submission, assignment))
    };
    let found: Vec<&Entry> = team.work.iter().copied().filter(has_work).collect();
    if found.is_empty() { team.work.clone() } else { found }
}

/// The last piece of work if they all have times, and otherwise all of them.
fn latest<'a>(work: &[&'a Entry]) -> Vec<&'a Entry> {
    let time = |entry: &&Entry| adjust::submitted(entry, &TimeZone::UTC);
    if work.iter().all(|entry| time(entry).is_some()) {
        work.iter().copied().max_by_key(time).into_iter().collect()
    } else {
        work.to_vec()
    }
}

fn grade_work<'a>(
    run: &ClassRun,
    team: &Team,
    entry: Option<&'a Entry>,
    memory: &Memory,
    jobs: usize,
) -> Graded<'a> {
    let as_of = run.grader.assignments().filter(|_| run.at_deadline).find_map(|assignment| {
        let policy = assignment.late.as_ref()?;
        let deadline = run
            .overrides
            .extension(&team.members, assignment)
            .unwrap_or_else(|| policy.deadline.clone());
        deadline.timestamp().checked_add(policy.grace).ok()
    });
    let mut submission =
        entry.map(|entry| run.download.submission(entry, as_of)).unwrap_or_default();
    submission.has_rivals = team.work.len() > 1 || entry.is_some_and(|entry| entry.attempts > 1);
    for each in run.overrides.of(&team.members) {
        if let Action::File(path) = &each.action {
            let assignments = run.grader.assignments().filter(|own| each.concerns(&own.name));
            submission.chosen.extend(assignments.map(|own| (own.name.clone(), path.clone())));
        }
    }
    let rulings = run.overrides.of(&team.members).filter_map(|each| match &each.action {
        Action::Rule(ruling) => Some(ruling.clone()),
        _ => None,
    });
    let mut report = run.grader.grade(Task {
        arguments: &[".".to_owned()],
        student: entry.map(|entry| entry.id.as_str()),
        memory: Some(memory),
        rulings: &rulings.collect::<Vec<_>>(),
        ..Task::new(Some(&submission), jobs)
    });
    if let Some(entry) = entry {
        adjust::for_lateness(run, team, entry, &mut report);
    }
    adjust::explain_decisions(run.overrides.of(&team.members), &mut report);
    Graded { entry, submission, report }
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
    student: &Student,
    report: &Report,
    json: &str,
    submission: &Submission,
    notes: &[String],
) -> Result<()> {
    let page = |report: &Report, audience, notes| {
        let context =
            Context { name: &student.name, notes, is_for_staff: audience == Audience::Staff };
        inert(&html::report(&report.seen_by(audience), &submission.files, Some(context)))
    };
    let own = report.without_replays();
    let text = own.render_to_save(Format::Text, Audience::Student);
    let pages = [page(report, Audience::Staff, notes), page(&own, Audience::Student, &[])];
    run.folder.write_pages(student, [json, &pages[0], &pages[1], &text])
}
