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
    /// What a student may be told of it. The message may name a path or quote the suite's code.
    public: Option<String>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    pub fn new(fault: Fault, message: impl Display) -> Self {
        Self { fault, message: message.to_string(), public: None, source: None }
    }

    /// A library's error, in its own words.
    pub fn wrap(fault: Fault, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { fault, message: cause.to_string(), public: None, source: Some(Arc::new(cause)) }
    }

    /// Adds the cause after the message.
    pub fn caused_by(self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::wrap(self.fault, cause).context(self.message)
    }

    /// Says before the message what was being done.
    pub fn context(self, context: impl Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// Lets a student read the message as it is now. What is added to it later is for staff.
    pub fn public(self) -> Self {
        Self { public: Some(self.message.clone()), ..self }
    }

    /// The same, and adds lines for staff after it.
    pub fn public_before(self, detail: impl Display) -> Self {
        let message = format!("{}\n{detail}", self.message).trim_end().to_owned();
        Self { message, ..self.public() }
    }

    /// Tells a student this in place of the message.
    pub fn told_as(self, public: impl Display) -> Self {
        Self { public: Some(public.to_string()), ..self }
    }

    pub fn for_student(&self) -> &str {
        self.public.as_deref().unwrap_or(match self.fault {
            Fault::Suite => "the suite or one of its programs has a fault",
            Fault::Host => "this machine could not do what was needed",
            _ => "it could not go on",
        })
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
