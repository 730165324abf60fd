//! A level that is too weak for the work is used only if it is named.

use serde_json::Value;

use super::levels::{NEITHER, NO_NAMESPACES};
use super::stage::{Stage, User, built, offers};
use crate::support::{Said, skip, sum_suite};

const RIGHT: &str = "#!/bin/sh\necho 5";
const HIDDEN: &str = "[[case]]\nname = 'secret'\nhidden = true\n";
const IN_A_FILE: &str = "stdout_file = 'secret.out'";

fn stage(suite: &str) -> Option<Stage> {
    let stage = offers("landlock", User::current()).then(|| Stage::new("auto", User::current()))?;
    stage.put("t.toml", suite);
    stage.put("secret.out", "5\n");
    for path in ["model", "in/ada/sum", "in/bo/sum", "samples/sum"] {
        stage.put(path, RIGHT);
    }
    stage.put("samples/samples.toml", "[sum]\nverdict = 'passed'");
    Some(stage)
}

fn grader(stage: &Stage, host: &str, arguments: &str) -> Said {
    Said::by(stage.launch(host).args(arguments.split(' ')))
}

#[test]
fn with_no_isolation_only_the_instructors_programs_run_unasked() {
    let Some(stage) = stage(&sum_suite("reference = 'model'\nsamples = 'samples'")) else { return };
    for command in ["run in/ada", "class in --out out", "check"] {
        let command = format!("{command} --suite t.toml");
        grader(&stage, NEITHER, &command).exits(2).says("--isolation none");
        grader(&stage, NEITHER, &format!("{command} --isolation none")).exits(0);
    }
    grader(&stage, NEITHER, "run --suite t.toml -- sh in/ada/sum").exits(2);
    for command in ["run --reference", "bless", "export student --out handout"] {
        grader(&stage, NEITHER, &format!("{command} --suite t.toml")).exits(0);
    }
    assert!(stage.read("handout/README.md").contains("--isolation none"));

    stage.put("package/problem.yaml", "name: Sum");
    stage.put("package/data/secret/1.in", "");
    stage.put("package/data/secret/1.ans", "5\n");
    stage.put("package/submissions/accepted/sum.py", "print(5)");
    grader(&stage, NEITHER, "run --reference --suite package").exits(2).says("--isolation none");
}

#[test]
fn landlock_must_be_named_where_it_would_show_the_size_of_a_hidden_file() {
    let suite = sum_suite("reference = 'model'") + HIDDEN;
    let Some(stage) = stage(&format!("{suite}{IN_A_FILE}")) else { return };
    for command in ["run in/ada --suite t.toml", "class in --out out --suite t.toml"] {
        grader(&stage, NO_NAMESPACES, command).exits(2).says("--isolation landlock");
        grader(&stage, NO_NAMESPACES, &format!("{command} --isolation landlock")).exits(0);
    }
    for command in ["run --reference", "check", "export student --out handout"] {
        grader(&stage, NO_NAMESPACES, &format!("{command} --suite t.toml")).exits(0);
    }
    grader(&stage, NO_NAMESPACES, "run in/ada --suite handout/.grader").exits(0);

    stage.put("t.toml", format!("{suite}stdout = '5'"));
    grader(&stage, NO_NAMESPACES, "run in/ada --suite t.toml").exits(0);
}

#[test]
fn gradescope_keeps_hidden_files_closed_on_a_weak_host_or_gives_no_grade() {
    if User::current() != User::Root {
        return skip("Gradescope runs the grader as root");
    }
    let language =
        r#"language.shell = { extensions = ["sh"], run = ["own-sh", "{folder}/{entry}"] }"#;
    let Some(stage) = stage(&(sum_suite(language) + HIDDEN + IN_A_FILE)) else { return };
    grader(&stage, "", "export gradescope --suite t.toml --out a.zip").exits(0);
    let zip = zip::ZipArchive::new(std::fs::File::open(stage.path("a.zip")).unwrap());
    zip.unwrap().extract(stage.path("auto/source")).unwrap();
    let suite = stage.path("auto/source/suite");
    stage.put("auto/submission/sum.sh", format!("[ -e {} ] || echo 5", suite.display()));
    let shell = stage.put("own/bin/own-sh", std::fs::read("/bin/sh").unwrap());
    let path = format!("{}:{}", stage.path("own/bin").display(), std::env::var("PATH").unwrap());
    let submit = |host: &str| -> Value {
        let mut command = stage.command(built("launch"));
        command.args(host.split(' ')).arg("auto/source/run_autograder");
        Said::by(command.env("GRADER_ROOT", stage.path("auto")).env("PATH", &path)).exits(0);
        serde_json::from_str(&stage.read("auto/results/results.json")).unwrap()
    };
    for (host, level) in [(NO_NAMESPACES, "landlock"), (NEITHER, "none")] {
        Said::by(stage.command("chmod").args(["755", &shell])).exits(0);
        let results = submit(host);
        assert_eq!(results["extra_data"]["isolation"], level);
        assert_eq!(results["score"], 2, "{results}");

        Said::by(stage.command("chmod").args(["700", &shell])).exits(0);
        assert_eq!(submit(host)["extra_data"]["status"], "grader-error");
    }
}
