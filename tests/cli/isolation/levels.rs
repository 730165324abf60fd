//! Which level a host gets, when it really refuses the stronger ones.

use super::case::{case, check};
use super::stage::{Stage, User, offers, users};
use crate::support::Said;

pub const NO_NAMESPACES: &str = "--refuse-namespaces";
pub const NEITHER: &str = "--refuse-namespaces --refuse-landlock";

/// Grades a program that tries to read its suite.
fn run(stage: &Stage, refusals: &str) -> Said {
    let reads = case(format!("read {}", stage.path("task.toml").display())).prints("denied");
    stage.prepare("reach", "", &[reads]);
    stage.start(refusals, "reach").finish()
}

fn for_users_with(level: &str, test: impl Fn(User)) {
    users().into_iter().filter(|&user| offers(level, user)).for_each(test);
}

#[test]
fn the_default_is_namespaces_and_needs_no_warning() {
    for_users_with("namespaces", |user| {
        let said = run(&Stage::new("auto", user), "").exits(0).never_says("warning:");
        assert_eq!(said.json()["isolation"], "namespaces");
    });
}

#[test]
fn without_user_namespaces_it_falls_to_landlock_and_says_so() {
    for_users_with("landlock", |user| {
        let said = run(&Stage::new("auto", user), NO_NAMESPACES).exits(0);
        assert_eq!(said.says("isolation is `landlock`").json()["isolation"], "landlock");
    });
}

#[test]
fn without_landlock_too_none_must_be_named() {
    for_users_with("none", |user| {
        let said = run(&Stage::new("auto", user), NEITHER).exits(2).says("--isolation none");
        assert_eq!(said.stdout, "");
        let report = run(&Stage::new("none", user), NEITHER).json();
        assert_eq!(report["isolation"], "none");
        check(&report, &[case("").gets("wrong-answer")]);
    });
}

#[test]
fn a_level_that_is_named_and_refused_stops_the_run() {
    for_users_with("none", |user| {
        for level in ["namespaces", "landlock"] {
            let said = run(&Stage::new(level, user), &format!("--refuse-{level}")).exits(3);
            assert_eq!(said.says(&format!("isolation `{level}` is not available")).stdout, "");
        }
    });
}

#[test]
fn the_doctor_names_what_is_refused_and_what_is_used_instead() {
    for_users_with("landlock", |user| {
        Said::by(Stage::new("auto", user).launch(NO_NAMESPACES).arg("doctor"))
            .exits(0)
            .says("✗ namespaces  cannot make a user namespace")
            .says("✓ landlock    works, and is the default");
    });
}
