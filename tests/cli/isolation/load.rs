//! A verdict does not depend on what else is running.

use rustix::process::Signal;

use super::case::{case, check, script};
use super::census::{Tag, eventually};
use super::stage::{Stage, User, everywhere};
use crate::support::has;

#[test]
fn waiting_for_a_processor_is_not_held_against_a_program() {
    everywhere(|stage| {
        // Together they need twice the wall limit.
        let cases = vec![case("spin 60").limits("cpu = '200ms', wall = '400ms'"); 14];
        stage.expect_of("behave", "--one-processor", "-j14", &cases);
    });
}

#[test]
fn a_program_that_sleeps_after_a_crowded_start_is_idle() {
    everywhere(|stage| {
        let hangs = case("spin-then-sleep 7 30").limits("wall = '300ms'").gets("idle-limit");
        stage.expect_of("behave", "--one-processor", "", &[hangs]);
    });
}

#[test]
fn a_wall_timeout_in_a_crowd_is_tried_again_alone() {
    everywhere(|stage| {
        let (tag, hogs) = (Tag::new(), 6);
        let mut cases = vec![case(format!("hog 0 0 {}", tag.0)).limits("wall = '90s'"); hogs];
        cases.push(case(format!("wait 4 12 {}", tag.0)).limits("wall = '500ms'"));
        stage.prepare("behave", "[limits]\ncpu = '30s'", &cases);
        let grader = stage.start("--one-processor", "-j7 behave");

        let first = tag.next_waiter(None);
        eventually("it times out", || (!tag.living().contains(&first)).then_some(()));
        let crowd = eventually("all the others run", || {
            Some(tag.named("hog")).filter(|running| running.len() == hogs)
        });
        assert_eq!(tag.named("waiter"), []);
        crowd.iter().for_each(|hog| hog.signal(Signal::USR1));
        tag.next_waiter(Some(&first)).signal(Signal::USR1);
        check(&grader.finish().json(), &cases);
    });
}

#[test]
fn programs_that_run_at_once_each_have_their_own_supply_of_threads() {
    everywhere(|stage| {
        let cases = vec![case("threads 20 300").limits("processes = 32"); 8];
        stage.expect_of("behave", "", "-j8", &cases);
    });
}

#[test]
fn a_grader_that_is_held_up_costs_a_program_nothing() {
    let hold_up = |seconds| format!("kill -STOP $PPID; (sleep {seconds}; kill -CONT $PPID) &");
    let suspension = format!("{} wait;", hold_up("3"));
    // Each is too short to pass for a suspension, and the program waits on a full pipe.
    let lags = format!("{} head -c 100000 /dev/zero >&2; wait;", hold_up("0.1")).repeat(30);
    let cases = [suspension, lags].map(|delay| {
        script(format!("sleep 0.1; {delay} sleep 0.1; echo ok")).limits("wall = '2s'")
    });
    if has(&["gcc"]) {
        // Only here can a program stop the grader.
        Stage::new("none", User::Ordinary).expect(&cases);
    }
}
