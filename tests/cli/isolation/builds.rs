//! A build is confined as a program is, under limits of its own.

use serde_json::Value;

use super::case::{case, check, suite};
use super::stage::{Stage, everywhere};
use crate::support::has;

fn grade(stage: &Stage, name: &str, source: &str) -> Value {
    stage.put("task.toml", suite("", &[case("")]));
    stage.put(name, source);
    stage.grade("", name)
}

#[track_caller]
fn fails_to_build(report: &Value, phrase: &str) {
    check(report, &[case("").gets("not-run")]);
    let build = &report["assignments"][0]["build"];
    assert_eq!(build["status"], "failed");
    assert!(build["log"].as_str().unwrap().contains(phrase), "{build:#}");
}

#[test]
fn a_source_cannot_include_a_classmates_work() {
    everywhere(|stage| {
        let copies = |stage: &Stage| {
            let work = stage.put("class/ada/work.h", "int puts(); int main() { puts(\"ok\"); }");
            grade(stage, "main.c", &format!("#include \"{work}\"\n"))
        };
        fails_to_build(&copies(stage), "work.h");
        check(&copies(&stage.control()), &[case("")]);
    });
}

#[test]
fn a_compilers_messages_cannot_quote_the_suite() {
    everywhere(|stage| {
        let quotes = |stage: &Stage| {
            let source = format!("#include {:?}\nint main() {{}}", stage.path("task.toml"));
            grade(stage, "main.c", &source).to_string().contains("format = 1")
        };
        assert!(!quotes(stage) && quotes(&stage.control()));
    });
}

#[test]
fn an_endless_include_is_stopped_and_explained() {
    everywhere(|stage| {
        let report = grade(stage, "main.c", "#include \"/dev/zero\"\nint main() {}");
        fails_to_build(&report, "The build was stopped at its limit");
    });
}

#[test]
fn an_endless_template_is_a_failed_build() {
    if has(&["g++"]) {
        let source = "template <int N> struct A : A<N + 1> {};\nint main() { A<0> a; }";
        everywhere(|stage| fails_to_build(&grade(stage, "main.cpp", source), "template"));
    }
}
