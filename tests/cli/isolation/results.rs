//! A program has no say in its own results, and cannot carry a hidden case into them.

use super::case::script;
use super::stage::everywhere;
use crate::support::Said;

#[test]
fn a_forged_score_or_ci_command_has_no_effect() {
    everywhere(|stage| {
        let forged = r#"{"score": 1, "max_score": 1}"#;
        let results = stage.put("results.json", "");
        let text = format!(
            "echo '{forged}' | tee results.json {results}; \
             for stream in 1 2; do printf '::error::x\\n##[error]x\\n' >&$stream; done"
        );
        stage.prepare("behave", "", &[script(text)]);
        let said = Said::by(&mut stage.run("", "--report json=report.json behave"));
        let said = said.exits(1).says("error").never_says("##[error]");
        let mut lines = said.stdout.lines().chain(said.stderr.lines());
        assert!(!lines.any(|line| line.trim_start().starts_with("::")), "{said:?}");
        assert_eq!(stage.read("results.json"), "");
        let report: serde_json::Value = serde_json::from_str(&stage.read("report.json")).unwrap();
        assert_eq!(report["score"].as_f64(), Some(0.0));
    });
}

#[test]
fn a_link_or_a_fifo_does_not_stand_for_an_expected_file() {
    everywhere(|stage| {
        let answer = stage.put("answer", "42");
        let leaves = |text: String| {
            let case =
                script(text + " && echo ok").with("expected_files = { out = { file = 'answer' } }");
            case.gets("wrong-answer").because("missing-file", "out")
        };
        stage.expect(&[leaves(format!("ln -s {answer} out")), leaves("mkfifo out".into())]);
    });
}

#[test]
fn a_hidden_input_that_is_echoed_reaches_no_student() {
    everywhere(|stage| {
        let echoes = script("read word; echo $word | tee kept /dev/stderr; exit 1");
        let cases = [echoes.with("hidden = true\nstdin = 'MARKER'"), script("cat kept; exit 1")];
        stage.prepare("behave", "", &cases);
        let run = |flags| Said::by(&mut stage.run("", &format!("-j1 {flags} behave"))).exits(1);
        run("--report json=report.json").never_says("MARKER");
        assert!(!stage.read("report.json").contains("MARKER"));
        run("--audience staff").says("MARKER");
    });
}
