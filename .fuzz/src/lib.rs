//! The grader's readers, compiled without the rest of it, and what must hold of them on any input.

#![allow(dead_code, unused_imports, reason = "the modules' other users are left out")]

pub mod checks;
mod stand_ins;

#[path = "../../src/download/mod.rs"]
mod download;
#[path = "../../src/files.rs"]
mod files;
#[path = "../../src/paths.rs"]
mod paths;
#[path = "../../src/points.rs"]
mod points;
#[path = "../../src/puzzles/mod.rs"]
mod puzzles;
#[path = "../../reference/mod.rs"]
mod reference;
#[path = "../../src/sheet/mod.rs"]
mod sheet;
#[path = "../../src/text/mod.rs"]
mod text;
#[path = "../../src/units.rs"]
mod units;
#[path = "../../src/verdict.rs"]
mod verdict;

#[path = "../../src/judge"]
mod judge {
    pub mod boards;
    pub mod cryptarithm;
    mod judgement;

    use judgement::Judgement;
}

#[path = "../../src/submission"]
mod submission {
    mod intake;

    pub use crate::stand_ins::Submission;
    pub use intake::{Intake, entry_name, is_litter, is_litter_folder, is_zip};
}
