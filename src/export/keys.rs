//! The keys of a suite's files that students may read. Any other is left out.

use toml::Table;

use crate::syntax::is_in;

/// Judges, cases and criteria are written afresh, so they are not among these.
pub const OF_FILE: &str = "format title starter source required_files keywords languages provide \
    requirements skip_sleeps limits rules language build harness";
pub const OF_CRITERION: &str = "name title credit hint extra manual memcheck limits";
/// The same goes for a case's data.
pub const OF_CASE: &str = "criterion points memcheck run dialogue args env exit_code stderr limits";
pub const OF_TESTS: &str = "name framework criterion command report env limits";
pub const OF_HARNESS: &str =
    "function sources optional parameters returns wrap prelude epilogue supplies save_as";

pub fn only(keys: &str, table: &Table) -> Table {
    let mut table = table.clone();
    table.retain(|key, _| is_in(key, keys));
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_of_the_format_was_thought_about() {
        let schema = crate::suite::json_schema().to_value();
        let of = |name: &str| &schema["definitions"][name];
        for (table, public, others) in [
            (
                &schema,
                OF_FILE,
                "statement reference validator samples secret late judge criterion case tests",
            ),
            (of("TestsTable"), OF_TESTS, "files points hidden"),
            (of("CriterionTable"), OF_CRITERION, "points requires judge"),
            (of("HarnessTable"), OF_HARNESS, ""),
            (
                of("CaseTable"),
                OF_CASE,
                "name hidden call returns raises stdin stdin_file stdout stdout_file glob generate files expected_files judge",
            ),
        ] {
            for key in table["properties"].as_object().unwrap().keys() {
                assert!(is_in(key, public) || is_in(key, others), "may students read `{key}`?");
            }
        }
    }
}
