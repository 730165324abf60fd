//! Grades a whole class, into a folder of results that a later run goes on from.

mod causes;
mod changes;
mod folder;
mod gradebook;
mod index;
mod merge;
mod overrides;
mod people;
mod summary;
mod tables;
mod team;
mod warnings;

use std::sync::OnceLock;

pub use causes::causes;
pub use changes::changes;
pub use folder::Folder;
pub use gradebook::fill as fill_gradebook;
pub use merge::merge;
pub use overrides::read as read_overrides;
pub use people::{Groups, Team, teams};
pub use summary::{Class, Shard, Status};
pub use warnings::of_scores as score_warnings;

use crate::download::Download;
use crate::engine::Grader;
use crate::error::{Result, bail};
use crate::hash::Fingerprint;
use crate::parallel;
use crate::points::Points;
use crate::score::{Decisions, Override};

/// One run over a class.
pub struct ClassRun<'a> {
    pub grader: &'a Grader<'a>,
    pub download: &'a Download,
    pub decisions: &'a Decisions,
    pub folder: &'a Folder,
    /// Whether earlier results may be used.
    pub uses_cache: bool,
    /// Grade cloned repositories as they were at the deadline.
    pub at_deadline: bool,
}

impl ClassRun<'_> {
    /// Refuses what would make every grade wrong.
    pub fn check(&self) -> Result<()> {
        let mut deadlines: Vec<_> = self
            .grader
            .assignments()
            .map(|each| each.late.as_ref().map(|late| &late.deadline))
            .collect();
        deadlines.dedup();
        if self.at_deadline && !matches!(deadlines[..], [Some(_)]) {
            bail!(
                Usage,
                "--at-deadline needs one `deadline`, under [late], for all the assignments that are graded"
            );
        }
        for assignment in self.grader.assignments() {
            let has_work =
                |entry| self.grader.finds_work(&self.download.submission(entry, None), assignment);
            if !self.download.entries.iter().any(has_work) {
                bail!(
                    Usage,
                    "nobody has work for {}: to grade some assignments only, use --assignment",
                    assignment.name
                );
            }
        }
        Ok(())
    }

    /// Fills in the rows, and writes each team's pages. It stops early only if the folder cannot be written.
    pub fn grade(
        &self,
        class: &mut Class,
        teams: &[&Team],
        progress: &(dyn Fn() + Sync),
    ) -> Result<()> {
        let jobs = self.grader.settings.jobs;
        let failure = OnceLock::new();
        let numbered: Vec<(usize, &Team)> = teams.iter().copied().enumerate().collect();
        let rows = parallel::map(jobs, &numbered, |&(index, team)| {
            if failure.get().is_some() {
                return Vec::new();
            }
            // The last few run their cases side by side, so that no core is left idle at the end.
            let jobs = if teams.len() - index <= jobs {
                jobs.min(2).max(jobs / (teams.len() - index))
            } else {
                1
            };
            let rows = team::grade(self, team, jobs).map_err(|why| failure.get_or_init(|| why));
            progress();
            rows.unwrap_or_default()
        });
        class.rows = failure.into_inner().map_or(Ok(rows.concat()), Err)?;
        class.rows.sort_by(|a, b| a.id.cmp(&b.id));
        let has_row = |each: &&Override| class.rows.iter().any(|row| row.id == each.student);
        class.decisions = Decisions(self.decisions.0.iter().filter(has_row).cloned().collect());
        class.warnings.extend(overrides::warnings(self.decisions, class));
        Ok(())
    }

    /// The class, still without rows.
    pub fn outline(&self, teams: &[Team], shard: Option<Shard>) -> Class {
        let Grader { rubric, settings, .. } = self.grader;
        let ids = teams.iter().flat_map(|team| &team.members).map(|member| &member.id);
        let assignments = || rubric.assignments.iter();
        let points = assignments().flat_map(|each| &each.criteria).map(|each| &each.points);
        Class {
            format: summary::FORMAT,
            suite_hash: rubric.suite_hash.clone(),
            seed: settings.seed,
            roll_hash: Fingerprint::of(ids).to_hex(),
            shard,
            partial: rubric.partial,
            isolation: settings.level,
            assignments: assignments()
                .map(|each| (each.name.clone(), each.title.clone()))
                .collect(),
            maximum: points.sum::<Points>().to_string(),
            columns: summary::columns(rubric),
            warnings: self.warnings(),
            questions: Vec::new(),
            rubric: Some(rubric.clone()),
            decisions: Decisions::default(),
            rows: Vec::new(),
        }
    }

    fn warnings(&self) -> Vec<String> {
        let entries = &self.download.entries;
        let mut warnings: Vec<String> =
            self.download.unplaced.iter().map(|why| format!("not placed: {why}")).collect();
        let has_policy = self.grader.assignments().any(|assignment| assignment.late.is_some());
        if has_policy
            && !self.at_deadline
            && self.download.layout != "Canvas"
            && entries.iter().all(|entry| entry.submitted.is_none())
        {
            warnings.push("the suite has a deadline, but these submissions carry no times, so nothing counts as late".into());
        }
        warnings
    }
}
