//! The one rule for a class's records: what is not certain is never guessed, but asked.
//!
//! While a question is open, the gradebook's cells of the students whom it names stay as they were,
//! and the command exits with 4. A command that is itself unsound is an error, and changes nothing.

use serde::{Deserialize, Serialize};

/// Something that a person must decide.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// What is in doubt, as a sentence.
    pub what: String,
    /// How to settle it, as a sentence.
    pub how: String,
    /// The ids of the rows whose marks wait for the answer.
    pub students: Vec<String>,
}

impl Question {
    pub fn new(what: impl Into<String>, how: impl Into<String>) -> Self {
        Self { what: what.into(), how: how.into(), students: Vec::new() }
    }

    pub fn holding(self, students: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { students: students.into_iter().map(Into::into).collect(), ..self }
    }
}
