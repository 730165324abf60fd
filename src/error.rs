//! Why something could not be done, and whose fault that is.

use std::fmt::Display;
use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Who must act to mend an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// What a student handed in.
    Student,
    /// The suite, or one of the instructor's programs in it.
    Suite,
    /// A command's arguments, or a file that they name, such as a roster.
    Usage,
    /// The machine: its disks, its tools or its kernel.
    Host,
    Grader,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub fault: Fault,
    /// All that a person needs, with the cause's own words in it.
    message: String,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    pub fn new(fault: Fault, message: impl Display) -> Self {
        Self { fault, message: message.to_string(), source: None }
    }

    /// A library's error, in its own words.
    pub fn wrap(fault: Fault, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { fault, message: cause.to_string(), source: Some(Arc::new(cause)) }
    }

    /// Adds the cause after the message.
    pub fn caused_by(self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::wrap(self.fault, cause).context(self.message)
    }

    /// Says before the message what was being done.
    pub fn context(self, context: impl Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// For a caller who knows better whose fault it is.
    pub fn blame(self, fault: Fault) -> Self {
        Self { fault, ..self }
    }
}

/// `error!(Suite, "no file matches `{glob}`")`
macro_rules! error {
    ($fault:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::Fault::$fault, format_args!($($message)+))
    };
}

/// Returns an [`error!`].
macro_rules! bail {
    ($($error:tt)+) => { return Err($crate::error::error!($($error)+)) };
}

pub(crate) use {bail, error};
