//! Any command that writes JUnit XML.

use super::*;

/// Reports on `twice.sh`, which is given 1 and then 2.
const TESTS: &str = r#"echo '<testsuites><testsuite>' > part.xml
for n in ${1:-1 2}; do
    fault=; [ "$(sh twice.sh $n)" = $((2 * n)) ] || fault='<failure message="not twice &lt;n&gt;"/>'
    echo "<testcase name='$n'>$fault</testcase>" >> part.xml
done
echo '</testsuite></testsuites>' >> part.xml
[ -e out.xml ] || mv part.xml out.xml
"#;

const RIGHT: &str = "echo $((2 * $1))\n";

fn suite(command: &str) -> Folder {
    let table = format!(
        "[[tests]]\nname = 't'\nframework = 'junit-xml'\nfiles = ['tests.sh']\ncommand = '{command}'\nreport = 'out.xml'"
    );
    blessed(
        &format!("reference = 'twice.sh'\nlimits.cpu = '100ms'\n{table}"),
        &[("twice.sh", RIGHT), ("tests.sh", TESTS)],
    )
}

fn with(folder: &Folder, start: &str) -> Value {
    grade(folder, &[("twice.sh", &format!("{start}\n{RIGHT}"))])
}

#[test]
fn each_test_in_the_report_is_a_case() {
    let folder = suite("sh tests.sh");
    assert_eq!(each(&with(&folder, ""), "verdict"), ["passed", "passed"]);
    assert_eq!(failures(&with(&folder, "[ $1 = 2 ] && exit")), [("t/2", "test-failed")]);
    folder.grader("run --suite t.toml work").exits(1).says("not twice <n>");

    let forged = "<testsuite><testcase name='1'/><testcase name='2'/></testsuite>";
    assert_eq!(
        failures(&grade(&folder, &[("twice.sh", "echo 2"), ("out.xml", forged)])),
        [("t/2", "test-failed")]
    );
    let short =
        "echo '<testsuite><testcase name=\"1\"><skipped/></testcase></testsuite>' > out.xml";
    assert_eq!(failures(&with(&folder, short)), [("t/1", "test-skipped"), ("t/2", "test-missing")]);
}

#[test]
fn a_loop_costs_its_own_test_if_the_command_can_select_one() {
    let start = "while [ $1 = 1 ]; do :; done";
    assert_eq!(
        failures(&with(&suite("sh tests.sh \"$GRADER_TEST\""), start)),
        [("t/1", "time-limit")]
    );
    assert_eq!(each(&with(&suite("sh tests.sh"), start), "verdict"), ["needs-review"; 2]);
}

#[test]
fn a_report_that_cannot_be_read_is_no_zero() {
    let folder = suite("sh tests.sh");
    for (deed, cause) in [
        ("echo '<testsuite><testcase' > out.xml", "cannot be read"),
        ("yes '<testsuite>' | head -1000 > out.xml", "nested more than 64 deep"),
        (": > out.xml", "wrote no out.xml"),
    ] {
        let report = with(&folder, deed);
        assert_eq!(each(&report, "verdict"), ["grader-error"; 2], "{deed}");
        assert!(each(&report, "message")[0].contains(cause), "{report}");
    }
}

#[test]
fn the_template_passes_check() {
    if has(&["node"]) {
        crate::authoring::template_passes("junit-xml");
    }
}
