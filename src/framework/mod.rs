//! The instructor's own unit tests, and what their frameworks report.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::files::File;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Framework {
    Pytest,
    Junit,
    Googletest,
    JunitXml,
}

/// What one run of a framework holds: files of tests, and the helpers and data that they need.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TestFiles {
    pub framework: Framework,
    pub files: Vec<File>,
}
