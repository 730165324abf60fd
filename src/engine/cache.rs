//! What earlier runs found out about one submission, so that nothing is done twice.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Grader, Settings, Task};
use crate::build::own_identity;
use crate::case::{Case, Driver, Expected, Input};
use crate::hash::Fingerprint;
use crate::submission::{Submission, gives_input};
use crate::suite::Assignment;

/// Results that this run did not need are kept too, in case a change is undone, up to this many.
const MOST_UNUSED: usize = 2000;

pub type Results = BTreeMap<String, Value>;

#[derive(Default)]
pub struct ResultCache {
    known: Results,
    used: Mutex<Results>,
}

impl ResultCache {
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

/// A cache, if there is one, as it bears on one piece of work for one assignment.
pub struct CacheScope<'a>(Option<(&'a ResultCache, Fingerprint)>);

impl<'a> CacheScope<'a> {
    pub fn new(grader: &Grader, assignment: &Assignment, task: Task<'a>) -> Self {
        let cached = task.cache.zip(task.submission);
        Self(cached.map(|(cache, work)| (cache, work_key(grader, assignment, work))))
    }

    /// The result of `work`, which is done only if nothing is known under `key`.
    pub fn or_else<T: Serialize + DeserializeOwned>(
        &self,
        key: impl FnOnce() -> String,
        is_sound: impl Fn(&T) -> bool,
        work: impl FnOnce() -> T,
    ) -> T {
        let Some((cache, fingerprint)) = &self.0 else { return work() };
        let mut fingerprint = fingerprint.clone();
        fingerprint.add(key());
        let key = fingerprint.to_hex();
        let result =
            cache.known.get(&key).and_then(|known| T::deserialize(known).ok()).unwrap_or_else(work);
        if is_sound(&result)
            && let Ok(value) = serde_json::to_value(&result)
        {
            cache.used.lock().unwrap_or_else(PoisonError::into_inner).insert(key, value);
        }
        result
    }
}

// The keys name every field, so that a new one does not compile until it is taken in or left out.
// They may use `Debug`, whose form can change, because no two graders share a key.

/// All that decides how a submission is found, built and run, with the host's tools and packages.
fn work_key(grader: &Grader, assignment: &Assignment, submission: &Submission) -> Fingerprint {
    #[rustfmt::skip]
    let Assignment {
        name, source, files, languages, accepted_languages, project, harnesses, skip_sleeps, content,
        package, calls, lines,
        // `content` covers these.
        starter: _, provided: _, requirements: _,
        // These are in the keys of what they decide.
        rules: _, cases: _, limits: _, reference: _, secret: _,
        // These decide no verdict.
        title: _, file: _, folder: _, statement: _, samples: _, late: _, validator: _,
        harness_paths: _, public_paths: _, criteria: _,
    } = assignment;
    let Submission {
        files: work,
        support,
        passed_over,
        doubt,
        is_instructors,
        command,
        is_lone,
        refusal,
        has_rivals,
        chosen,
        name: _,
        warnings: _,
    } = submission;
    let Settings { level, seed, time_factor, jobs: _, cases: _, cache: _, private: _ } =
        &grader.settings;
    let is_alone = grader.suite.assignments.len() == 1;
    let found = (
        &grader.suite.signs,
        is_alone,
        files,
        content,
        command,
        is_lone,
        refusal,
        (has_rivals, passed_over, doubt, is_instructors, gives_input(assignment)),
        chosen.get(name),
    );
    let built = (name, source, languages, accepted_languages, project, harnesses, calls, lines);
    // The seed also sets the virtual clock.
    let run = (level, time_factor, skip_sleeps.then_some(seed));
    let mut key = Fingerprint::of([own_identity(), &format!("{found:?}{built:?}{run:?}")]);
    key.add(grader.builder.environment(assignment));
    if let Some(package) = package {
        key.add(format!("{:?}", (&package.constants, package.largest_code, &package.includes)));
    }
    key.add_files(work);
    key.add_files(support);
    key
}

/// All that decides a case's outcome.
pub fn case_key(grader: &Grader, case: &Case, student: Option<&str>) -> String {
    #[rustfmt::skip]
    let Case {
        name, input, driver, checks, limits, time_factors, content, memcheck,
        // These decide no verdict.
        stated: _, place: _, table: _, criterion: _, points: _, hidden: _,
    } = case;
    // `content` covers the data.
    let Input {
        arguments,
        environment,
        files,
        generated,
        expected,
        is_verbatim,
        variant,
        stdin: _,
        call: _,
    } = input;
    let Expected {
        files: expected_files,
        exit_code,
        takes_any_exit_code,
        counts_reserved_memory,
        stderr,
        stdout: _,
        result: _,
        blessed_answer: _,
    } = expected;
    let exit_code = (exit_code, takes_any_exit_code, counts_reserved_memory);
    let file_names =
        [files, expected_files].map(|all| Vec::from_iter(all.iter().map(|file| &file.0)));
    let is_seeded = generated.is_some() || matches!(driver, Driver::Puzzle(_));
    let seeds = is_seeded.then_some((grader.settings.seed, student));
    let given = (name, arguments, environment, generated, is_verbatim, file_names, content, seeds);
    format!(
        "{given:?}{:?}",
        (driver, checks, variant, exit_code, limits, time_factors, stderr.is_some(), memcheck)
    )
}
