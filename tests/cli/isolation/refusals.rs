//! What honest programs ask for works, or goes to review. It is never taken for their own failure.

use std::fs;
use std::process::Command;

use super::case::{Case, case, check, script, suite};
use super::census::Tag;
use super::stage::{Stage, User, at_both_levels, everywhere, offers, users};
use crate::support::{Folder, Said, has, project, skip};

fn refused(arguments: &str, call: &'static str) -> Case {
    case(arguments).gets("needs-review").because("refused-call", call)
}

/// A case that passes at `namespaces`, and at `landlock` is a review that names the call.
fn needs_namespaces(stage: &Stage, arguments: &str, call: &'static str) -> Case {
    match stage.level {
        "landlock" => case(arguments).gets("needs-review").because("needs-namespaces", call),
        _ => case(arguments),
    }
}

fn at_landlock(test: impl Fn(&Stage)) {
    for user in users().into_iter().filter(|&user| offers("landlock", user)) {
        test(&Stage::new("landlock", user));
    }
}

#[test]
fn ordinary_requests_work_at_both_levels_and_excuse_no_wrong_answer() {
    let requests = [
        "tmpfile -",
        "pin -",
        "semaphore /lock",
        "shared /memory",
        "kill-group -",
        "move -",
        "resize -",
    ];
    let both = |request| [case(request), case(format!("{request} wrongly")).gets("wrong-answer")];
    everywhere(|stage| drop(stage.expect_of("ask", "", "-j1", &requests.map(both).concat())));
}

#[test]
fn temporary_folders_are_private_and_fresh() {
    everywhere(|stage| {
        let name = Tag::new().0.clone();
        let mut cases =
            vec![needs_namespaces(stage, &format!("make-folder /tmp/{name}"), "in /tmp")];
        cases.push(needs_namespaces(stage, &format!("make-fifo /tmp/{name}"), "in /tmp"));
        for folder in ["/tmp", "/var/tmp", "/dev/shm"] {
            let reads = needs_namespaces(stage, &format!("read-back {folder}/{name}"), folder);
            cases.extend([case(format!("mkstemp {folder}")), reads.clone(), reads]);
        }
        stage.expect_of("ask", "", "-j1", &cases);
        assert!(!fs::exists(format!("/tmp/{name}")).unwrap());
    });
}

#[test]
fn temporary_files_share_the_disk_limit() {
    everywhere(|stage| {
        let fills = "head -c 700000 /dev/zero > a && head -c 700000 /dev/zero > /tmp/b && sleep 5";
        let case = script(fills).limits("disk = '1MiB'");
        stage.expect(&[match stage.level {
            "landlock" => case.gets("needs-review"),
            _ => case.gets("crashed").because("disk-limit", "to files"),
        }]);
    });
}

#[test]
fn a_temporary_name_leads_nowhere_else() {
    at_landlock(|stage| {
        let outside = stage.put("outside", "text");
        let text = format!(
            "ln -s {outside} .grader-tmp-link && mkfifo .grader-tmp-fifo && ! echo x > /tmp/link \
             && ! echo x > /tmp/fifo && ! echo x > /tmp/..{outside} && ! ln {outside} /tmp/hard \
             && echo ok"
        );
        stage.expect(&[script(text)]);
        assert_eq!(stage.read("outside"), "text");
    });
}

#[test]
fn queues_segments_and_ports_are_each_cases_own() {
    everywhere(|stage| {
        let mut cases = Vec::new();
        // More queues than one user may have at a time.
        cases.extend(vec![needs_namespaces(stage, "queue /jobs", "mq_open"); 15]);
        cases.extend(vec![needs_namespaces(stage, "system-v", "shmget"); 2]);
        cases.push(needs_namespaces(stage, "kill-session", "setsid"));
        if stage.level == "namespaces" {
            cases.extend(vec![case("loopback 5000"); 3]);
            cases.push(case("loopback 5000 wrongly").gets("wrong-answer"));
        } else {
            cases.push(needs_namespaces(stage, "loopback 5000", "`"));
        }
        stage.expect_of("ask", "", "-j1", &cases);
    });
}

#[test]
fn segments_count_once_against_the_memory_limit() {
    for user in users().into_iter().filter(|&user| offers("namespaces", user)) {
        let all = [case("detach 12").gets("memory-limit"), case("attach 5")];
        let all = all.map(|case| case.limits("memory = '64MiB'"));
        Stage::new("namespaces", user).expect_of("ask", "", "-j1", &all);
    }
}

#[test]
fn a_process_in_a_group_of_its_own_does_not_survive() {
    everywhere(|stage| {
        let tag = Tag::new();
        stage.expect_of("ask", "", "", &[case(format!("leave-group {}", tag.0))]);
        assert_eq!(tag.living(), []);
    });
}

#[test]
fn a_failure_after_a_refusal_is_a_review_that_names_the_call() {
    everywhere(|stage| {
        let cases = [
            refused("memfd", "`memfd_create`"),
            case("tmpfile - wrongly").gets("wrong-answer"),
            refused("ring", "`io_uring_setup`"),
            case("do-without"),
        ];
        stage.expect_of("ask", "", "-j1", &cases);
    });
}

#[test]
fn programs_still_run_where_their_calls_cannot_be_watched() {
    everywhere(|stage| {
        let mut cases = vec![case("move"), case("resize"), case("do-without")];
        if stage.level == "namespaces" {
            cases.extend([case("system-v"), case("system-v"), case("tmpfile")]);
        }
        stage.expect_of("ask", "--take-listener", "-j1", &cases);
    });
}

#[test]
fn a_program_can_look_up_its_own_account() {
    let source = r#"#include <grp.h>
        #include <pwd.h>
        int main() {
            char *user = getpwuid(getuid())->pw_name, *group = getgrgid(getgid())->gr_name;
            puts(strcmp(user, getenv("USER")) || strcmp(user, group) || getpwnam("root") ? "no" : "ok");
        }"#;
    let headers = ["stdio", "stdlib", "string", "unistd"].map(|it| format!("#include <{it}.h>\n"));
    everywhere(|stage| {
        let cases = [needs_namespaces(stage, "", "accounts")];
        stage.put("task.toml", suite("", &cases));
        stage.put("main.c", headers.concat() + source);
        check(&stage.grade("", "main.c"), &cases);
    });
}

#[test]
fn a_failure_that_an_interrupted_call_may_explain_is_a_review() {
    let source = "#include <signal.h>\n#include <stdio.h>\nvoid reap(int number) {}\n\
        int main() { struct sigaction how = {.sa_handler = reap}; how.sa_flags = FLAGS;\n\
        sigaction(SIGCHLD, &how, 0); fopen(\"log\", \"w\"); }";
    at_landlock(|stage| {
        let review = needs_namespaces(stage, "", "interrupt");
        for (flags, case) in [("0", review), ("SA_RESTART", case("").gets("wrong-answer"))] {
            let cases = [case];
            stage.put("task.toml", suite("", &cases));
            stage.put("main.c", source.replace("FLAGS", flags));
            check(&stage.grade("", "main.c"), &cases);
        }
    });
}

#[test]
fn a_build_that_fails_after_a_refusal_is_not_a_zero() {
    at_landlock(|stage| {
        let build =
            "[language.c]\nbuild = ['sh', '-c', 'mkdir /tmp/objects && gcc main.c -o {output}']";
        stage.put("task.toml", suite(build, &[case("")]));
        stage.put("main.c", "int main() {}");
        let said = stage.start("", "main.c").finish().exits(3);
        said.says("the sandbox refused `mkdir");
    });
}

#[test]
fn the_first_landlock_moves_and_resizes_files_in_the_scratch_folder_only() {
    if !cfg!(target_arch = "x86_64") {
        return skip("an old Landlock is imitated only on x86-64");
    }
    at_landlock(|stage| {
        stage.expect_of("ask", "--first-landlock", "", &[case("move"), case("resize")]);
        // This shows that the imitation holds.
        let unaided = [case("move").gets("crashed")];
        stage.expect_of("ask", "--first-landlock --take-listener", "", &unaided);

        let outside = stage.put("outside/file", "text");
        let text = format!(
            "ln -s {outside} link && ln -s {outside}/.. folder && : > own && ! mv {outside} taken \
             && ! ln {outside} hard && ! ln -L link hard && ! mv own {outside} \
             && ! mv $HOME $HOME-moved && echo ok"
        );
        stage.expect_of("behave", "--first-landlock", "", &[script(text)]);
        let truncates = case(format!("truncate {outside}")).prints("denied");
        stage.expect_of("reach", "--first-landlock", "", &[truncates]);
        assert_eq!(stage.read("outside/file"), "text");
    });
}

#[test]
fn the_first_landlock_builds_a_rust_library() {
    if cfg!(target_arch = "x86_64") && has(&["rustc"]) && offers("landlock", User::current()) {
        let stage = Stage::new("landlock", User::current());
        let build = "rustc --crate-type=lib part.rs && rustc -L. main.rs -o {output}";
        let settings =
            format!("[language.rust]\ntools = ['cc', 'rustc']\nbuild = ['sh', '-c', '{build}']");
        stage.put("task.toml", suite(&settings, &[case("")]));
        stage.put("work/part.rs", "pub fn say() { println!(\"ok\") }");
        stage.put("work/main.rs", "extern crate part;\nfn main() { part::say() }");
        check(&stage.grade("--first-landlock", "work"), &[case("")]);
    }
}

#[test]
fn a_32_bit_program_runs_under_the_same_rules() {
    let folder = Folder::new();
    let flags = ["-m32", "-nostdlib", "-static", "-fno-pic", "-fno-stack-protector", "-onarrow"];
    if !cfg!(target_arch = "x86_64") || !has(&["gcc"]) {
        return skip("32-bit programs run only on x86-64");
    }
    Said::by(folder.command("gcc").args(flags).arg(project("tests/programs/isolation/narrow.c")))
        .exits(0);
    if Command::new(folder.path("narrow")).arg("20").output().is_err() {
        return skip("this kernel runs no 32-bit programs");
    }
    everywhere(|stage| {
        let outside = stage.put("outside", "text");
        let cases = [
            case("20"),
            case("8 /tmp/file 384"),
            refused("356 name 0", "`memfd_create`"),
            refused(&format!("310 {}", 0x1000_0000), "`unshare`"),
            case("102 1 0").gets("needs-review"),
            needs_namespaces(stage, "395 0 4096 896", "`shmget`"),
            case(format!("15 {outside} 0")).gets("crashed"),
            case(format!("193 {outside} 0 0")).gets("crashed"),
        ];
        stage.put("narrow", fs::read(folder.path("narrow")).unwrap());
        stage.put("task.toml", suite("", &cases));
        check(&stage.grade("", "narrow"), &cases);
    });
}

/// The program uses what makes its runtime try refused calls. It crashes if it has an argument.
fn fails_plainly(tools: &[&str], name: &str, source: &str) {
    if has(tools) {
        at_both_levels(User::current(), |stage| {
            let cases = [case("").gets("wrong-answer"), case("crash").gets("crashed")];
            stage.put("task.toml", suite("", &cases));
            stage.put(name, source);
            check(&stage.grade("", name), &cases);
        });
    }
}

#[test]
fn wrong_c_and_cpp_fail_plainly() {
    let c = "#include <netdb.h>\n#include <stdlib.h>\nint main(int count, char** words) {\n\
             getservbyname(\"echo\", 0); if (system(\"true\") || count > 1) abort(); }";
    fails_plainly(&["gcc"], "main.c", c);
    let cpp = "#include <thread>\nint main(int count, char**) {\n\
               std::thread([] {}).join(); if (count > 1) throw 1; }";
    fails_plainly(&["g++"], "main.cpp", cpp);
}

#[test]
fn wrong_java_fails_plainly() {
    let source = r#"import java.nio.file.*;
        class Main { public static void main(String[] a) throws Exception {
            Files.readAllLines(Files.writeString(Files.createTempFile("a", "b"), "x"));
            new java.security.SecureRandom().nextInt();
            if (a.length > 0) throw new Error(); } }"#;
    fails_plainly(&["javac", "java"], "Main.java", source);
}

#[test]
fn wrong_javascript_fails_plainly() {
    let source = "console.log(require('fs').readFileSync(0));\n\
                  require('fs').promises.writeFile('a', 'x').then(() => process.argv[2]?.no.such);";
    fails_plainly(&["node"], "main.js", source);
}

#[test]
fn wrong_python_fails_plainly() {
    let source = "import asyncio, subprocess, sys, tempfile, uuid\ntempfile.TemporaryFile()\n\
                  asyncio.run(asyncio.sleep(0))\nsubprocess.run('true')\nassert len(sys.argv) == 1";
    fails_plainly(&["python3"], "main.py", source);
}

#[test]
fn wrong_rust_fails_plainly() {
    let source = "fn main() { std::thread::spawn(|| std::fs::write(\"a\", \"x\")).join().ok();\n\
                  assert!(std::env::args().count() == 1); }";
    fails_plainly(&["rustc"], "main.rs", source);
}
