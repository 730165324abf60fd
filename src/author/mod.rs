//! Tools for the author of a suite.

mod bless;
mod check;
mod matrix;

pub use bless::{Change, bless, strays};
pub use check::Check;
