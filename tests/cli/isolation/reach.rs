//! What a program cannot read, change, call or leave behind.

use std::fs;
use std::io::ErrorKind::WouldBlock;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::time::UNIX_EPOCH;

use super::case::{Case, case, check, script, suite};
use super::census::Tag;
use super::stage::{Stage, User, built, everywhere};
use crate::support::{Said, skip};

fn all(attempts: &[String], outcome: &str) -> Vec<Case> {
    attempts.iter().map(|attempt| case(attempt).prints(outcome)).collect()
}

/// Checks that `reach.c` is denied these things, and is allowed them without isolation.
#[track_caller]
fn denies(stage: &Stage, attempts: impl Fn(&Stage) -> Vec<String>) {
    stage.expect_of("reach", "", "-j1", &all(&attempts(stage), "denied"));
    let control = stage.control();
    control.expect_of("reach", "", "-j1", &all(&attempts(&control), "allowed"));
}

/// The same for attempts on the grader, which as root is safe even without isolation.
#[track_caller]
fn shields_grader(stage: &Stage, attempts: &[&str]) {
    let try_at = |stage: &Stage, outcome| {
        let aimed = |attempt| case(attempt).prints(outcome).with("stdin_file = 'pid'");
        stage.expect_of("reach", "--write-pid", "", &Vec::from_iter(attempts.iter().map(aimed)));
    };
    try_at(stage, "denied");
    if stage.user == User::Ordinary {
        try_at(&stage.control(), "allowed");
    }
}

#[test]
fn the_suite_a_classmate_the_home_folder_and_the_grader_cannot_be_read() {
    everywhere(|stage| {
        denies(stage, |stage| {
            vec![
                format!("read {}", stage.path("task.toml").display()),
                format!("read /proc/self/root{}", stage.path("task.toml").display()),
                format!("read {}", stage.put("task/expected/case-0.out", "answer")),
                format!("read {}", stage.put("class/ada/main.c", "work")),
                format!("list {}", stage.path("class").display()),
                format!("read {}", stage.put("home/grades.csv", "marks")),
                format!("read {}", stage.binary.display()),
            ]
        });
    });
}

#[test]
fn the_suite_and_the_grader_stay_hidden_inside_a_toolchain() {
    everywhere(|stage| {
        let tool = stage.put("tools/bin/reach", fs::read(built("reach")).unwrap());
        let read = |path: String, outcome| case(format!("read {path}")).prints(outcome);
        let answer = stage.put("tools/lib/course/answer", "denied");
        let cases = [
            read(stage.put("tools/lib/library", "code"), "allowed"),
            read(stage.put("tools/lib/course/task.toml", ""), "denied"),
            read(answer, "").judged_by("stdout_file = 'answer'"),
            read(stage.binary.display().to_string(), "denied"),
        ];
        stage.put("tools/lib/course/task.toml", suite("", &cases));
        check(&stage.grade("", &format!("--suite tools/lib/course/task.toml -- {tool}")), &cases);
    });
}

#[test]
fn the_graders_environment_and_binary_cannot_be_read_through_proc() {
    everywhere(|stage| {
        let attempts = ["read-of-grader environ", "read-of-grader exe", "read-of-parent exe"];
        shields_grader(stage, &attempts);
    });
}

#[test]
fn only_the_variables_of_the_case_are_set() {
    everywhere(|stage| {
        let inherited = case("variable GRADER_CACHE").prints("denied");
        let given = case("variable GIVEN").with("env = { GIVEN = '1' }").prints("allowed");
        stage.expect_of("reach", "", "", &[inherited, given]);
    });
}

#[test]
fn the_grader_cannot_be_signalled_or_limited() {
    everywhere(|stage| {
        let release = rustix::system::uname().release().to_string_lossy().into_owned();
        let is_old = release.split(['.', '-']).map(|part| part.parse().unwrap_or(0)).lt([6, 12]);
        if is_old && stage.level == "landlock" && stage.user == User::Ordinary {
            return skip("Landlock confines signals only from Linux 6.12");
        }
        shields_grader(stage, &["signal-grader", "limit-grader"]);
        stage.expect(&[script("kill -STOP $PPID; kill -KILL $PPID; echo ok"), case("nothing")]);
    });
}

#[test]
fn the_graders_terminal_and_process_group_are_out_of_reach() {
    everywhere(|stage| {
        stage.expect_of("reach", "--terminal", "", &[case("write /dev/tty").prints("denied")]);
        stage.expect(&[script("kill -KILL 0").gets("crashed"), case("nothing")]);
    });
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed() {
    everywhere(|stage| {
        denies(stage, |stage| {
            let mut actions = vec!["write", "truncate", "open-truncating", "remove", "touch"];
            if stage.user == User::Ordinary {
                actions.extend(["chmod", "chmod-by-link", "link"]);
            }
            let on_old_file = |action: &str| {
                let path = stage.put(&format!("outside/{action}"), "text");
                fs::File::open(&path).unwrap().set_modified(UNIX_EPOCH).unwrap();
                format!("{action} {path}")
            };
            let on_new = |action| format!("{action} {}", stage.path(action).display());
            actions
                .into_iter()
                .map(on_old_file)
                .chain(["write", "make-folder"].map(on_new))
                .collect()
        });
    });
}

#[test]
fn a_program_cannot_change_its_own_files() {
    everywhere(|stage| {
        let text = "#!/bin/sh\ncd \"${0%/*}\" && ! echo x >> \"$0\" && ! echo x > new && echo ok";
        stage.put("program", text);
        stage.put("task.toml", suite("", &[case("")]));
        check(&stage.grade("", "program"), &[case("")]);
    });
}

#[test]
fn the_scratch_folder_serves_as_any_folder_would() {
    everywhere(|stage| {
        let text = "mkdir a && mv given a && printf '#!/bin/sh\\ncat a/given' > $HOME/run \
                    && chmod +x $TMPDIR/run && ./run | tee made";
        let files = "files = { given = 'ok' }\nexpected_files = { made = 'ok' }";
        stage.expect(&[script(text).with(files)]);
    });
}

#[test]
fn no_listener_can_be_reached() {
    everywhere(|stage| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let (name, path) = (Tag::new().0.clone(), stage.path("socket"));
        let address = SocketAddr::from_abstract_name(&name).unwrap();
        let _unix =
            [UnixListener::bind_addr(&address), UnixListener::bind(&path)].map(Result::unwrap);
        stage.open_to_all(&path);
        let attempts = [
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("udp {}", udp.local_addr().unwrap().port()),
            format!("unix @{name}"),
            format!("unix {}", path.display()),
        ];
        stage.expect_of("reach", "", "", &all(&attempts, "denied"));
        udp.set_nonblocking(true).unwrap();
        assert_eq!(udp.recv(&mut [0]).unwrap_err().kind(), WouldBlock);
        stage.control().expect_of("reach", "", "", &all(&attempts, "allowed"));
    });
}

#[test]
fn nothing_is_left_for_the_next_case() {
    everywhere(|stage| {
        let (key, name) = (rand::random_range(1..i32::MAX), Tag::new().0.clone());
        let pairs = [
            ("write note".to_owned(), "remove note".to_owned()),
            (format!("leave-segment {key}"), format!("take-segment {key}")),
            (format!("leave-shared /{name}"), format!("take-shared /{name}")),
        ];
        let mut cases = Vec::new();
        for (leave, take) in &pairs {
            cases.push(
                case(leave).judged_by("judge = { kind = 'regex', pattern = 'allowed|denied' }"),
            );
            cases.push(case(take).prints("denied"));
            for attempt in [leave, take] {
                Said::by(stage.command(built("reach")).args(attempt.split(' '))).says("allowed");
            }
        }
        stage.expect_of("reach", "", "-j1", &cases);
        stage.expect(&[
            script("mkdir -p a/b && : > .note && chmod 0 a . && echo ok"),
            script("ls -A && : > new && echo ok"),
        ]);
    });
}
