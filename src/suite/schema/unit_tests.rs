//! A `[[tests]]` table exactly as it is written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::LimitsTable;
use crate::framework::Framework;
use crate::suite::document::At;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table, as in [[tests]]")]
pub struct TestsTable {
    /// Its cases are named NAME/TEST, and `grader bless` lists them from the reference.
    pub name: At<String>,
    /// "pytest", which runs unittest too, "junit", "googletest", or "junit-xml" for any command.
    pub framework: Framework,
    /// The files or folders of tests, with their helpers and data.
    #[serde(default)]
    pub files: Vec<At<String>>,
    /// Shared among the tests by their weights. The sum of those by default.
    pub points: Option<At<f64>>,
    /// Tests that name none are a criterion of their own.
    pub criterion: Option<At<String>>,
    /// Students see each test's verdict and nothing else.
    #[serde(default)]
    pub hidden: bool,
    /// For `junit-xml`: the shell line that runs the tests. After a loop, `$GRADER_TEST` names each test in turn.
    pub command: Option<String>,
    /// For `junit-xml`: the file that the command writes.
    pub report: Option<String>,
    /// Variables for the tests' environment.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// The limits of each test.
    pub limits: Option<At<LimitsTable>>,
}
