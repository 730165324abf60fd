//! A case of a suite, with the outcome that a test wants of it.

use serde_json::{Value, json};

use crate::support::cases;

#[derive(Clone)]
pub struct Case {
    arguments: Vec<String>,
    stdout: String,
    keys: String,
    verdict: &'static str,
    reason: Option<&'static str>,
    phrase: &'static str,
}

/// A case with these arguments, split as a shell would, that should print `ok` and pass.
pub fn case(arguments: impl AsRef<str>) -> Case {
    Case {
        arguments: shlex::split(arguments.as_ref()).unwrap(),
        stdout: "stdout = 'ok'".into(),
        keys: String::new(),
        verdict: "passed",
        reason: None,
        phrase: "",
    }
}

/// A case in which `behave.c` hands over to the shell.
pub fn script(text: impl Into<String>) -> Case {
    Case { arguments: vec!["sh".into(), text.into()], ..case("") }
}

impl Case {
    pub fn prints(self, text: &str) -> Self {
        Self { stdout: format!("stdout = {}", json!(text)), ..self }
    }

    /// Takes this line of TOML in place of the expected output.
    pub fn judged_by(self, key: &str) -> Self {
        Self { stdout: key.into(), ..self }
    }

    /// Adds a line of TOML.
    pub fn with(self, key: &str) -> Self {
        Self { keys: format!("{}{key}\n", self.keys), ..self }
    }

    pub fn limits(self, limits: &str) -> Self {
        self.with(&format!("limits = {{ {limits} }}"))
    }

    pub fn gets(self, verdict: &'static str) -> Self {
        Self { verdict, ..self }
    }

    pub fn because(self, reason: &'static str, phrase: &'static str) -> Self {
        Self { reason: Some(reason), phrase, ..self }
    }
}

pub fn suite(settings: &str, all: &[Case]) -> String {
    let tables = all.iter().enumerate().map(|(index, Case { arguments, stdout, keys, .. })| {
        format!("[[case]]\nname = 'case-{index}'\nargs = {}\n{stdout}\n{keys}", json!(arguments))
    });
    format!("format = 1\n{settings}\n{}", tables.collect::<String>())
}

#[track_caller]
pub fn check(report: &Value, wanted: &[Case]) {
    assert_eq!(cases(report).len(), wanted.len());
    let is_met = |got: &Value, case: &Case| {
        got["verdict"] == case.verdict
            && case.reason.is_none_or(|reason| got["reason"] == reason)
            && got["message"].as_str().unwrap().contains(case.phrase)
    };
    let unmet = cases(report).iter().zip(wanted).filter(|(got, case)| !is_met(got, case));
    let complaints: String = unmet
        .map(|(got, Case { arguments, verdict, reason, phrase, .. })| {
            format!("{arguments:?} should get {verdict} {reason:?} {phrase:?}, not {got:#}\n")
        })
        .collect();
    assert!(complaints.is_empty(), "{complaints}{}", report["assignments"][0]["build"]);
}
