//! Temporary folders are closed to other users, and no ending of the grader leaves them for good.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::PathBuf;

use rustix::process::{Pid, Signal, kill_process};

use super::case::case;
use super::census::{Process, Tag};
use super::stage::{Running, Stage, User, everywhere, offers};

fn left(stage: &Stage) -> Vec<PathBuf> {
    fs::read_dir(stage.path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// A grader whose program waits for SIGUSR1.
fn start(stage: &Stage, tag: &Tag) -> (Running, Process) {
    let waits = case(format!("wait 0 1000 {}", tag.0)).limits("wall = '90s'");
    stage.prepare("behave", "", &[waits.with("files = { input = 'hidden' }")]);
    (stage.start("", "behave"), tag.next_waiter(None))
}

fn end(grader: Running, signal: Signal) {
    kill_process(Pid::from_raw(grader.id() as i32).unwrap(), signal).unwrap();
    assert_eq!(grader.finish().exits(-1).stdout, "");
}

fn at_every_level(test: impl Fn(&Stage)) {
    everywhere(|stage| {
        test(stage);
        if stage.level == "landlock" {
            test(&stage.control());
        }
    });
}

#[test]
fn an_interrupted_grader_removes_its_folders_at_once() {
    at_every_level(|stage| {
        for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
            let tag = Tag::new();
            let (grader, _) = start(stage, &tag);
            assert!(!left(stage).is_empty());
            end(grader, signal);
            assert_eq!(left(stage), [] as [PathBuf; 0]);
        }
    });
}

#[test]
fn the_next_run_removes_a_killed_graders_folders_and_not_a_live_ones() {
    at_every_level(|stage| {
        let (first, second) = (Tag::new(), Tag::new());
        let (live, waiter) = start(stage, &first);
        let needed = left(stage);
        end(start(stage, &second).0, Signal::KILL);
        second.all_end();
        assert!(left(stage).len() > needed.len());
        stage.put("tmp/grader-notes/mine", "");

        stage.expect(&[case("nothing")]);
        assert!(needed.iter().all(|folder| folder.exists()));
        waiter.signal(Signal::USR1);
        live.finish().exits(0);
        assert_eq!(left(stage), [stage.path("tmp/grader-notes")]);
    });
}

#[test]
fn another_users_folders_stay() {
    if User::current() == User::Root && offers("namespaces", User::Root) {
        let (stage, tag) = (Stage::new("namespaces", User::Root), Tag::new());
        end(start(&stage, &tag).0, Signal::KILL);
        let theirs = left(&stage);
        theirs.iter().for_each(|folder| chown(folder, Some(54_321), None).unwrap());
        stage.expect(&[case("nothing")]);
        assert_eq!(left(&stage), theirs);
    }
}

#[test]
fn nobody_else_can_read_the_work_or_an_input_even_by_its_name() {
    at_every_level(|stage| {
        let tag = Tag::new();
        let _grader = start(stage, &tag);
        let walk = walkdir::WalkDir::new(stage.path("tmp")).into_iter();
        let reachable =
            walk.filter_entry(|entry| entry.path().metadata().unwrap().mode() & 0o005 != 0);
        for entry in reachable.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            assert!(entry.path().parent().unwrap().ends_with("clock"), "{entry:?}");
        }
    });
}
