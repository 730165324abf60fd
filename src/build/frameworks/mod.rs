//! Builds a student's code with the instructor's unit tests, and with a listener of ours for their framework.

mod googletest;
mod junit;
mod pytest;

use super::{Job, Product};
use crate::error::{Result, bail};
use crate::framework::{Framework, TestFiles};

pub fn build(job: Job, TestFiles { framework, files }: &TestFiles) -> Result<Product> {
    if !framework.languages().contains(&&*job.program.language) {
        return Ok(Product::failed(format!(
            "{framework} cannot test work in {}.",
            job.program.language
        )));
    }
    match framework {
        Framework::Pytest => pytest::build(job, files),
        Framework::Junit => junit::build(job, files),
        Framework::Googletest => googletest::build(job, files),
        Framework::JunitXml => bail!(Suite, "a command builds its own tests"),
    }
}

/// Where this machine has a framework. The error says how to get it.
pub fn find_framework(framework: Framework) -> Result<String> {
    match framework {
        Framework::Pytest => pytest::find(),
        Framework::Junit => junit::find(),
        Framework::Googletest => googletest::find(),
        Framework::JunitXml => Ok("any command".into()),
    }
}
