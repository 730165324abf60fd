//! The framework's build.

use crate::build::{Job, Product, plain};
use crate::error::Result;
use crate::files::File;

pub fn build(job: Job, _tests: &[File]) -> Result<Product> {
    plain::build(job)
}

pub fn find() -> Result<String> {
    Ok(String::new())
}
