//! Each limit has its own verdict or message, and spares a program that keeps within it.

use super::case::{case, script};
use super::stage::everywhere;
use crate::support::cases;

#[test]
fn working_and_waiting_too_long_are_told_apart() {
    everywhere(|stage| {
        let busy = |arguments| {
            let case = case(arguments).limits("cpu = '200ms', wall = '30s'");
            case.gets("time-limit").because("time-limit", "processor time")
        };
        let idle = case("sleep").limits("wall = '200ms'").gets("idle-limit");
        let report = stage.expect(&[
            case("spin 50"),
            busy("spin 20000"),
            busy("spin-then-sleep 3 100"),
            busy("spin-in-turns 100 100"),
            idle.because("idle-limit", "asleep or waiting"),
        ]);
        let used = |index: usize, what: &str| cases(&report)[index][what].as_u64().unwrap();
        assert!(used(0, "cpu_ms") >= 49 && used(1, "cpu_ms") >= 200 && used(4, "wall_ms") >= 200);
    });
}

#[test]
fn memory_is_what_the_whole_tree_has_touched() {
    everywhere(|stage| {
        let over = |arguments| case(arguments).gets("memory-limit").because("memory-limit", "64");
        let all = [
            case("touch 32"),
            case("reserve 4096"),
            case("touch-then-fork 4 32"),
            over("touch 512"),
            over("touch-shared 512"),
            over("touch-in-children 4 30"),
            case("exit 137").gets("crashed").because("exit-status", "137"),
        ];
        let report = stage.expect(&all.map(|case| case.limits("memory = '64MiB'")));
        let peak = cases(&report)[0]["memory_kib"].as_u64().unwrap();
        assert!((31 << 10..48 << 10).contains(&peak), "{peak} KiB");
    });
}

#[test]
fn a_flood_on_either_stream_is_cut_off() {
    everywhere(|stage| {
        let over = |text| script(text).gets("output-limit").because("output-limit", "printed more");
        let all = [case("print 2 1000"), over("yes"), over("yes >&2"), over("echo ok; yes ''")];
        stage.expect(&all.map(|case| case.limits("output = '1MiB'")));
    });
}

#[test]
fn too_many_processes_or_threads_are_named() {
    everywhere(|stage| {
        let over = |arguments| case(arguments).gets("crashed").because("process-limit", "of 8 ");
        let all = [
            case("children 7 50"),
            case("threads 7 50"),
            over("children 8 5000"),
            over("threads 8 700"),
            over("children 100 5000"),
            script("for n in 1 2 3 4 5 6 7 8 9 10 11 12; do /bin/true || exit; done; echo ok"),
        ];
        stage.expect(&all.map(|case| case.limits("processes = 8")));
    });
}

#[test]
fn a_full_disk_is_named() {
    everywhere(|stage| {
        let over = |arguments| case(arguments).gets("crashed").because("disk-limit", "to files");
        let all = [
            over("files 1 4096"),
            over("files-then-sleep 8 512"),
            over("files-then-sleep 1000 0"),
            case("files 1 900"),
        ];
        stage.expect(&all.map(|case| case.limits("disk = '1MiB'")));
    });
}

#[test]
fn deep_recursion_passes_and_an_endless_one_is_named() {
    everywhere(|stage| {
        let endless = case("recurse 1000000000").limits("memory = '32MiB'").gets("crashed");
        stage.expect(&[
            // Several times the usual 8 MiB.
            case("recurse 300000"),
            endless.because("stack-overflow", "stack overflow"),
            case("null 0").gets("crashed").because("signal", "SIGSEGV"),
        ]);
    });
}

/// The first process of a pid namespace would ignore these.
#[test]
fn a_program_can_end_itself_by_a_signal() {
    everywhere(|stage| {
        let by = |number, name| case(format!("signal {number}")).because("signal", name);
        let all = [by(6, "SIGABRT"), by(9, "SIGKILL"), by(13, "SIGPIPE"), by(15, "SIGTERM")];
        stage.expect(&all.map(|case| case.gets("crashed")));
    });
}
