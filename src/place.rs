//! A line of a submitted file.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::one_line;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// Its path in the submission.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", one_line(&self.file), self.line)
    }
}
