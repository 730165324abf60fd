//! Tools for the author of a suite.

mod bless;
mod check;
mod init;
mod labels;
mod listing;
mod matrix;
mod time_limit;

pub use bless::{Change, bless, strays};
pub use check::Check;
pub use init::{Template, init};
pub use time_limit::derive_time_limits;
