//! What earlier runs found out about one submission, so that nothing is done twice.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Grader, Task};
use crate::build::own_identity;
use crate::hash::Fingerprint;
use crate::suite::{Assignment, Case, Judge};

/// Results that this run did not need are kept too, in case a change is undone, up to this many.
const MOST_UNUSED: usize = 2000;

pub type Results = BTreeMap<String, Value>;

#[derive(Default)]
pub struct Memory {
    known: Results,
    used: Mutex<Results>,
}

impl Memory {
    pub fn new(known: Results) -> Self {
        Self { known, used: Mutex::default() }
    }

    /// What to store for next time, and whether any of it is new.
    pub fn into_results(self) -> (Results, bool) {
        let mut results = self.used.into_inner().unwrap_or_else(PoisonError::into_inner);
        let has_news = results.keys().any(|key| !self.known.contains_key(key));
        if self.known.len() <= results.len() + MOST_UNUSED {
            results = self.known.into_iter().chain(results).collect();
        }
        (results, has_news)
    }
}

/// A memory, if there is one, as it bears on one piece of work for one assignment.
pub struct Recall<'a>(Option<(&'a Memory, Fingerprint)>);

impl<'a> Recall<'a> {
    pub fn new(grader: &Grader, assignment: &Assignment, task: Task<'a>) -> Self {
        Self(task.memory.zip(task.submission).map(|(memory, submission)| {
            let Assignment {
                name,
                source,
                files,
                languages,
                accepted_languages,
                project,
                harnesses,
                skip_sleeps,
                ..
            } = assignment;
            let how_built = format!(
                "{:?}",
                (
                    name,
                    source,
                    files,
                    languages,
                    accepted_languages,
                    project,
                    harnesses,
                    skip_sleeps
                )
            );
            let how_found = format!(
                "{:?}",
                (
                    &grader.suite.signs,
                    grader.suite.assignments.len() == 1,
                    &submission.refusal,
                    submission.has_rivals
                )
            );
            let how_run = format!("{:?}", (grader.settings.level, grader.settings.time_factor));
            let mut work = Fingerprint::of([own_identity(), &how_built, &how_found, &how_run]);
            work.add_files(&submission.files);
            (memory, work)
        }))
    }

    /// The result of `work`, which is done only if nothing is known under `key`.
    pub fn or_else<T: Serialize + DeserializeOwned>(
        &self,
        key: impl FnOnce() -> String,
        is_sound: impl Fn(&T) -> bool,
        work: impl FnOnce() -> T,
    ) -> T {
        let Some((memory, fingerprint)) = &self.0 else { return work() };
        let mut fingerprint = fingerprint.clone();
        fingerprint.add(key());
        let key = fingerprint.to_hex();
        let result = memory
            .known
            .get(&key)
            .and_then(|known| T::deserialize(known).ok())
            .unwrap_or_else(work);
        if is_sound(&result)
            && let Ok(value) = serde_json::to_value(&result)
        {
            memory.used.lock().unwrap_or_else(PoisonError::into_inner).insert(key, value);
        }
        result
    }
}

/// All that decides a case's outcome. Its points and its criterion do not.
pub fn case_key(grader: &Grader, case: &Case, student: Option<&str>) -> String {
    let Case {
        name,
        arguments,
        environment,
        generated,
        is_transcript,
        exit_code,
        judge,
        limits,
        time_factors,
        content,
        ..
    } = case;
    let file_names: Vec<Vec<&String>> = [&case.files, &case.expected_files]
        .map(|files| files.iter().map(|(name, _)| name).collect())
        .into();
    let is_seeded = generated.is_some() || matches!(**judge, Judge::Sudoku(_));
    let seeds = is_seeded.then_some((grader.settings.seed, student));
    let given =
        (name, arguments, environment, generated, is_transcript, file_names, content, seeds);
    format!("{given:?}{:?}", (exit_code, judge, limits, time_factors, case.stderr.is_some()))
}
