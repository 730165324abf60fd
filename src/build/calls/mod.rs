//! Builds a student's code with a driver of ours, which makes one call at each run.

pub(super) mod c;
mod cpp;
mod java;
mod javascript;
pub(super) mod python;
mod rust;
mod script;

use super::{Job, Product};
use crate::call::Target;
use crate::error::{Result, bail};
use crate::syntax::Grammar;

pub fn build(job: Job, targets: &[Target]) -> Result<Product> {
    match job.language.grammar {
        Some(Grammar::C) => c::build(job, targets),
        Some(Grammar::Cpp) => cpp::build(job, targets),
        Some(Grammar::Java) => java::build(job, targets),
        Some(Grammar::JavaScript) => javascript::build(job, targets),
        Some(Grammar::Python) => python::build(job, targets),
        Some(Grammar::Rust) => rust::build(job, targets),
        None => bail!(Suite, "calls cannot be made in {}", job.program.language),
    }
}
