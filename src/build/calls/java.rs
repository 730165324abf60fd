//! The driver's build.

use crate::build::{Job, Product, plain};
use crate::call::Target;
use crate::error::Result;

pub fn build(job: Job, _targets: &[Target]) -> Result<Product> {
    plain::build_with(job, |_| ())
}
