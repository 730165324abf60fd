//! Gathers every attempt of an entry, from the download and from what the folder has kept.

use std::cmp::Ordering;

use jiff::Timestamp;

use super::{ClassRun, work};
use crate::download::{Delivery, Entry, Kept, Past, Version};
use crate::identity::Kind;
use crate::submission::Submission;

/// Of an LMS's earlier attempts, only so many are read.
const MOST_UPLOADS: usize = 50;

/// One of a team's entries, as it was read.
pub struct Piece {
    pub work: Kept,
    /// What the folder has kept under its id.
    pub earlier: Option<Kept>,
    /// Its earlier commits are in the download, and are read only if they may count.
    is_repository: bool,
}

impl Piece {
    /// `reads_commits` says whether a repository's history is of any use.
    pub fn read(run: &ClassRun, entry: &Entry, reads_commits: bool) -> Self {
        let (folder, as_of) = (run.scoring.folder, run.at_deadline.then_some(Timestamp::MAX));
        let earlier = Kept::about(&folder.path.join(work::place(&entry.id)));
        let mut submission = completed(run, entry, as_of);
        let hash = submission.hash();
        let is_new = earlier.as_ref().is_some_and(|kept| kept.version.work != hash);
        let has_more = earlier.as_ref().is_some_and(|kept| {
            !kept.pasts.is_empty() || Delivery::of(&kept.entry) != Delivery::of(entry)
        });
        let old = (is_new || has_more).then(|| work::read(folder, &entry.id).ok()).flatten();
        let has_less = old.as_ref().filter(|_| is_new).is_some_and(|old| {
            let finds = |work: &Submission, assignment| {
                !work.is_only_documents() && run.grader.finds_work(work, assignment)
            };
            let mut assignments = run.grader.assignments();
            assignments.any(|each| finds(&old.submission, each) && !finds(&submission, each))
        });
        // A download that broke off must not turn a mark into a zero.
        submission.has_rivals =
            has_less || earlier.as_ref().is_some_and(|it| it.submission.has_rivals);
        let stored = earlier.as_ref().filter(|_| entry.kept.is_some());
        let mut work = Kept {
            entry: entry.clone(),
            version: stored
                .map_or(Version { source: run.source.into(), work: hash }, |it| it.version.clone()),
            as_of: stored.map_or(as_of, |it| it.as_of),
            submission,
            ..Kept::default()
        };
        let is_repository = run.download.is_repository(entry);
        if !is_repository {
            add_uploads(run, &mut work, old);
        } else if reads_commits {
            add_commits(run, &mut work, old);
        }
        Self { work, earlier, is_repository }
    }

    /// Makes sure that an attempt has its files.
    pub fn load(&mut self, run: &ClassRun, delivery: &Delivery) {
        let Kept { entry, pasts, .. } = &mut self.work;
        if let Some(past) = pasts
            .get_mut(delivery.number - 1)
            .filter(|it| self.is_repository && it.submission.refusal.is_some())
        {
            *past =
                Past::new(delivery.clone(), run.download.submission(entry, delivery.rough_time()));
        }
    }

    /// Whether the folder may lack some of this.
    pub fn is_to_keep(&self) -> bool {
        let is_other = |old: &Kept| old.deliveries() != self.work.deliveries();
        self.work.entry.kept.is_none() || self.earlier.as_ref().is_some_and(is_other)
    }
}

fn completed(run: &ClassRun, entry: &Entry, as_of: Option<Timestamp>) -> Submission {
    let mut submission = run.download.submission(entry, as_of);
    submission.complete_from(run.download.earlier(entry), run.grader.suite);
    submission
}

fn add_commits(run: &ClassRun, work: &mut Kept, old: Option<Kept>) {
    let mut commits = run.download.commits(&work.entry).unwrap_or_else(|why| {
        work.submission.warnings.push(format!("its commits have no times, because {why}"));
        Vec::new()
    });
    // A student who amends a commit does not lose the one that was graded.
    let mut rewritten = old.map(all_as_past).unwrap_or_default();
    rewritten.retain(|Past { delivery, submission, .. }| {
        submission.refusal.is_none()
            && commits.last().is_some_and(|head| delivery.order(head) == Some(Ordering::Less))
            && commits
                .iter()
                .all(|it| it.submitted != delivery.submitted && it.commit != delivery.commit)
    });
    let head = commits.pop().unwrap_or_default();
    let committed = || run.download.submission(&work.entry, head.rough_time()).hash();
    if head.commit.is_some() && !run.at_deadline && committed() != work.version.work {
        let warning =
            format!("its files differ from those of {}, and are graded as they lie", head.label());
        work.submission.warnings.push(warning);
    }
    (work.entry.submitted, work.entry.commit) = (head.submitted, head.commit);
    let refusal =
        Some("an earlier commit is needed, and its repository is not in this download".into());
    let unread = Submission { refusal, ..Submission::default() };
    work.pasts = commits
        .into_iter()
        .map(|commit| Past::new(commit, unread.clone()))
        .chain(rewritten)
        .collect();
    work.pasts.sort_by_key(|past| past.delivery.rough_time());
}

fn all_as_past(Kept { entry, submission, mut pasts, .. }: Kept) -> Vec<Past> {
    pasts.push(Past::new(Delivery::of(&entry), submission));
    pasts
}

fn add_uploads(run: &ClassRun, work: &mut Kept, old: Option<Kept>) {
    let formers = work.entry.formers().into_iter().rev().take(MOST_UPLOADS);
    let mut pasts =
        Vec::from_iter(formers.map(|it| Past::new(Delivery::of(&it), completed(run, &it, None))));
    // A new partner has no part in what was handed in without them.
    pasts.extend(
        old.filter(|old| work.entry.is_within(&old.entry)).into_iter().flat_map(all_as_past),
    );
    // A worksheet from before a student's new upload has the time of the old one.
    let is_stale = |past: &Past| {
        past.delivery.submitted == work.entry.submitted && past.work != work.version.work
    };
    if work.entry.has_id(Kind::MoodleParticipant) && pasts.iter().any(is_stale) {
        work.entry.submitted = None;
    }
    let latest = Delivery::of(&work.entry);
    pasts.retain(|past| match past.delivery.order(&latest) {
        Some(order) => order == Ordering::Less,
        None => past.delivery.is_dated() && past.work != work.version.work,
    });
    // An LMS's attempts differ in their times or their numbers, and commits in their times too.
    let key = |past: &Past| (past.delivery.rough_time(), past.delivery.serial);
    pasts.sort_by_key(key);
    pasts.dedup_by_key(|past| key(past));
    pasts.iter_mut().for_each(|past| past.submission.has_rivals = false);
    work.pasts = pasts;
}
