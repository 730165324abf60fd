//! Suites: what the assignments ask for, read strictly before anything runs.

mod assignment;
mod cases;
mod data;
mod document;
mod globs;
mod judge;
mod limits;
mod load;
mod model;
mod samples;
mod schema;

pub use data::Data;
pub use document::Problems;
pub use judge::{Comparison, Judge, Layout, SudokuCheck, SudokuJudge};
pub use load::{Expectations, load};
pub use model::*;
pub use samples::{Sample, samples};
pub use schema::{Builtin, Credit, Source};
