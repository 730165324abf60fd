//! No process outlives its case or the grader, and a sandbox that dies costs no marks.

use std::fs;

use rustix::process::{Pid, Signal, kill_process_group};

use super::case::{case, check, script};
use super::census::{Tag, eventually};
use super::lease::Lease;
use super::stage::{Stage, everywhere, offers, users};

#[test]
fn a_background_process_neither_delays_the_verdict_nor_survives() {
    everywhere(|stage| {
        let tag = Tag::new();
        let daemon = case(format!("daemon 0 0 {}", tag.0));
        stage.expect(&[script(format!("sleep 100.{} & echo ok", tag.0)), daemon.clone()]);
        assert_eq!(tag.living(), []);

        stage.control().expect(&[daemon]);
        assert_ne!(tag.living(), []);
    });
}

#[test]
fn a_process_is_gone_before_the_next_case_starts() {
    everywhere(|stage| {
        let (first, second) = (Tag::new(), Tag::new());
        let cases = [
            case(format!("daemon 0 0 {}", first.0)),
            case(format!("wait 0 1000 {}", second.0)).limits("wall = '90s'"),
        ];
        stage.prepare("behave", "", &cases);
        let grader = stage.start("", "-j1 behave");
        let waiter = second.next_waiter(None);
        assert_eq!(first.living(), []);
        waiter.signal(Signal::USR1);
        check(&grader.finish().json(), &cases);
    });
}

#[test]
fn an_interrupted_or_killed_grader_leaves_no_process() {
    everywhere(|stage| {
        for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
            let tag = Tag::new();
            let waits = case(format!("daemon-then-wait 0 0 {}", tag.0)).limits("wall = '90s'");
            stage.prepare("behave", "", &[waits]);
            let grader = stage.start("", "behave");
            let helper = tag.next_waiter(None).ancestor_under(grader.id()).unwrap();
            // A terminal sends Ctrl-C to the whole group.
            kill_process_group(Pid::from_raw(grader.id() as i32).unwrap(), signal).unwrap();
            assert_ne!(grader.finish().code, 0);
            tag.all_end();
            let arguments = || fs::read(format!("/proc/{}/cmdline", helper.id)).unwrap_or_default();
            eventually("the helper ends", || arguments().is_empty().then_some(()));
        }
    });
}

#[test]
fn a_sandbox_that_dies_is_replaced_once_and_then_is_a_grader_error() {
    everywhere(|stage| {
        for deaths in [1, 2] {
            let tag = Tag::new();
            let waits = case(format!("daemon-then-wait 0 0 {}", tag.0)).limits("wall = '90s'");
            stage.prepare("behave", "", &[waits.clone(), case("nothing")]);
            let grader = stage.start("", "-j1 behave");
            let mut waiter = None;
            for attempt in 0..2 {
                let waiter = waiter.insert(tag.next_waiter(waiter.as_ref()));
                if attempt < deaths {
                    waiter.parent().unwrap().signal(Signal::KILL);
                } else {
                    waiter.signal(Signal::USR1);
                }
            }
            let (code, verdict) = if deaths == 1 { (0, "passed") } else { (3, "grader-error") };
            let report = grader.finish().exits(code).json();
            check(&report, &[waits.gets(verdict), case("nothing")]);
            assert_eq!(report["score"].is_null(), deaths == 2);
            tag.all_end();
        }
    });
}

#[test]
fn a_sandbox_that_dies_just_as_a_program_starts_leaves_no_process() {
    // At the other level the kernel ends a sandbox's processes with it.
    for user in users().into_iter().filter(|&user| offers("landlock", user)) {
        let stage = Stage::new("landlock", user);
        let (first, second) = (Tag::new(), Tag::new());
        // A daemon would wait for its helper, in `setsid`.
        let cases = [&first, &second]
            .map(|tag| case(format!("child-then-wait 0 0 {}", tag.0)).limits("wall = '90s'"));
        stage.prepare("behave", "", &cases);
        let grader = stage.start("", "-j1 behave");

        let waiter = first.next_waiter(None);
        let program = fs::read_link(format!("/proc/{}/exe", waiter.id)).unwrap();
        let helper = waiter.parent().unwrap();
        helper.signal(Signal::STOP);
        waiter.signal(Signal::USR1);
        first.named("behave").iter().for_each(|daemon| daemon.signal(Signal::KILL));
        let lease = Lease::take(&program);
        helper.signal(Signal::CONT);
        let Some(lease) = lease else { return };

        // The second program runs, while its helper does nothing more.
        lease.await_caller();
        helper.signal(Signal::STOP);
        drop(lease);
        let abandoned = second.next_waiter(None);
        helper.signal(Signal::KILL);

        second.next_waiter(Some(&abandoned)).signal(Signal::USR1);
        check(&grader.finish().exits(0).json(), &cases);
        second.all_end();
    }
}

#[test]
fn ending_the_grader_and_its_helper_together_leaves_no_process() {
    everywhere(|stage| {
        // Nobody is left to look for a daemon after SIGKILL.
        let endings = [(Signal::TERM, "daemon-then-wait"), (Signal::KILL, "wait")];
        for (signal, action) in endings {
            let tag = Tag::new();
            let waits = case(format!("{action} 0 1000 {}", tag.0)).limits("wall = '90s'");
            stage.prepare("behave", "", &[waits]);
            let grader = stage.start("", "behave");
            let helper = tag.next_waiter(None).ancestor_under(grader.id()).unwrap();
            let leader = helper.parent().unwrap();
            // Stopped, the grader cannot clear up between the two signals.
            leader.signal(Signal::STOP);
            helper.signal(signal);
            leader.signal(Signal::KILL);
            assert_ne!(grader.finish().code, 0);
            tag.all_end();
        }
    });
}

#[test]
fn a_program_that_is_ended_from_outside_is_tried_again() {
    everywhere(|stage| {
        for signal in [Signal::HUP, Signal::INT, Signal::TERM, Signal::KILL] {
            let (direct, wrapped) = (Tag::new(), Tag::new());
            // Under a shell, the signal becomes an exit status.
            let cases = [
                case(format!("wait 0 1000 {}", direct.0)),
                case(format!("wait-in-child 0 1000 {}", wrapped.0)),
            ]
            .map(|case| case.limits("wall = '90s'"));
            stage.prepare("behave", "", &cases);
            let grader = stage.start("", "-j1 behave");
            for tag in [&direct, &wrapped] {
                let first = tag.next_waiter(None);
                first.signal(signal);
                tag.next_waiter(Some(&first)).signal(Signal::USR1);
            }
            check(&grader.finish().exits(0).json(), &cases);
        }
    });
}

#[test]
fn a_finished_run_leaves_no_temporary_file() {
    everywhere(|stage| {
        stage.expect(&[script("mkdir -p a/b/c && : > a/b/c/d && chmod 0 a/b a . && echo ok")]);
        assert_eq!(fs::read_dir(stage.path("tmp")).unwrap().count(), 0);
    });
}

#[test]
fn what_the_grader_inherits_does_not_reach_a_program() {
    everywhere(|stage| {
        let cases = [case("descriptors"), script("sh -c 'exit 7'; [ $? = 7 ] && echo ok")];
        stage.expect_of("behave", "--ignore-children --leak-descriptor", "", &cases);
    });
}
