//! Ties each override to the work that it was made for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::decisions::{Action, Override};

/// Tells one version of a team's work from another.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkVersion {
    /// The hashes of all that was graded, exactly as it came.
    pub attempts: Vec<String>,
    /// By assignment, a hash of the names and bytes of the files that may bear on it.
    pub contents: BTreeMap<String, String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Basis {
    /// The work that was graded.
    pub work: WorkVersion,
    /// By the key of each override, the work that staff had before them when they made it.
    made_for: BTreeMap<String, WorkVersion>,
}

impl Basis {
    pub fn new(work: WorkVersion) -> Self {
        Self { work, made_for: BTreeMap::new() }
    }

    /// `earlier` is what the folder held for the override's student. A new override is about the
    /// work that staff could see there, and not about what has come in since.
    pub fn bind(&mut self, decision: &Override, earlier: Option<&Self>) {
        if decision.is_about_work() {
            let (key, earlier) = (decision.key(), earlier.unwrap_or(self));
            let work = earlier.made_for.get(&key).unwrap_or(&earlier.work).clone();
            self.made_for.insert(key, work);
        }
    }

    pub fn is_outdated(&self, decision: &Override) -> bool {
        let then = decision.is_about_work().then(|| self.made_for.get(&decision.key())).flatten();
        let Some(then) = then else { return false };
        let (old, new) = (&then.contents, &self.work.contents);
        let is_same = then.attempts == self.work.attempts;
        match (&decision.assignment, &decision.action) {
            _ if old.is_empty() => !is_same,
            (Some(name), _) => !is_same && old.get(name) != new.get(name),
            // A total says nothing of an assignment that was added since.
            (None, Action::Score(_)) if !old.keys().eq(new.keys()) => true,
            (None, _) => !is_same && old != new,
        }
    }
}
