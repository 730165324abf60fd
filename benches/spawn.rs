//! What isolation costs: `grader run` on 1,000 cases of a trivial C program, against a bare loop.
//!
//! `cargo bench --bench spawn` needs Linux, gcc and both isolating levels. It also times `bwrap`, `oj`
//! and `check50`, where they are installed.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod support;

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use support::{Account, interleave, run, shell};

const CASES: usize = 1000;
const ROUNDS: usize = 9;

const ADDS: &str = r#"#include <stdio.h>
int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\n", a + b); }
"#;
const FLOODS: &str = r#"#include <stdio.h>
int main(int count, char** words) {
    static char block[1 << 16];
    for (;;) fwrite(block, 1, sizeof block, count > 1 ? stderr : stdout);
}
"#;

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("skipped: the isolating levels need Linux");
}

#[cfg(target_os = "linux")]
fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    prepare(folder)?;
    println!("before: {}", support::machine());
    report_times(folder)?;
    report_peers(folder)?;
    report_memory(folder)?;
    println!("\nafter: {}", support::machine());
    Ok(())
}

fn input_and_output(case: usize) -> (String, String) {
    (format!("{case} 1\n"), format!("{}\n", case + 1))
}

fn prepare(folder: &Path) -> io::Result<()> {
    let table = |case| {
        let (input, output) = input_and_output(case);
        format!("[[case]]\nname = 'case-{case}'\nstdin = {input:?}\nstdout = {output:?}\n")
    };
    let cases: String = (0..CASES).map(table).collect();
    fs::write(folder.join("sums.toml"), format!("format = 1\n{cases}"))?;
    fs::write(folder.join("adds.c"), ADDS)?;
    fs::write(folder.join("floods.c"), FLOODS)?;
    run(Command::new("gcc").args(["-O2", "adds.c", "-o", "adds"]).current_dir(folder))
}

fn grader(folder: &Path, suite: &str, source: &str, level: &str, jobs: &str) -> Command {
    support::grader(
        folder,
        &format!("run --suite {suite} {source} --isolation {level} --jobs {jobs}"),
    )
}

/// The least that any runner must do: spawn, write, read, wait and compare.
fn bare_loop(program: &Path) -> io::Result<()> {
    for (input, output) in (0..CASES).map(input_and_output) {
        let mut command = Command::new(program);
        let mut child = command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(input.as_bytes()))?;
        assert_eq!(child.wait_with_output()?.stdout, output.as_bytes());
    }
    Ok(())
}

fn report_times(folder: &Path) -> io::Result<()> {
    let grade = |level, jobs| move || run(&mut grader(folder, "sums.toml", "adds.c", level, jobs));
    let [bare, one_job, two_jobs, landlock, none] = interleave(
        ROUNDS,
        [
            &|| bare_loop(&folder.join("adds")),
            &grade("namespaces", "1"),
            &grade("namespaces", "2"),
            &grade("landlock", "1"),
            &grade("none", "1"),
        ],
    )?;
    println!("\n{CASES} cases, build cached, median of {ROUNDS} rounds");
    for (name, times) in [
        ("bare loop", &bare),
        ("namespaces", &one_job),
        ("namespaces, 2 jobs", &two_jobs),
        ("landlock", &landlock),
        ("none", &none),
    ] {
        println!("  {name:20}{times}  {:.2} x the bare loop", times.ratio_to(&bare));
    }
    println!("  two jobs are {:.2} times as fast as one", one_job.ratio_to(&two_jobs));
    Ok(())
}

fn report_peers(folder: &Path) -> io::Result<()> {
    const CHECK50_CASES: usize = 50;
    let mut checks = "import check50\n".to_owned();
    fs::create_dir_all(folder.join("test"))?;
    for (case, (input, output)) in (0..CASES).map(input_and_output).enumerate() {
        fs::write(folder.join(format!("test/{case}.in")), &input)?;
        fs::write(folder.join(format!("test/{case}.out")), &output)?;
        if case < CHECK50_CASES {
            let body = format!(
                "check50.run('./adds').stdin({:?}, prompt=False).stdout({output:?}).exit(0)",
                input.trim()
            );
            checks += &format!("@check50.check()\ndef case{case}():\n    'case'\n    {body}\n");
        }
    }
    fs::create_dir_all(folder.join("checks"))?;
    fs::write(folder.join("checks/__init__.py"), checks)?;
    fs::write(folder.join("checks/.cs50.yml"), "check50: true")?;
    run(&mut shell(folder, "mkdir work && cp adds work"))?;

    let each = |runner: &str| {
        format!(
            "for input in test/*.in; do {runner} ./adds <$input | diff -q - ${{input%.in}}.out || exit; done"
        )
    };
    let peers = [
        ("timeout", "shell loop", each("timeout 2"), CASES),
        ("bwrap", "bubblewrap", each("bwrap --unshare-all --ro-bind / /"), CASES),
        ("oj", "oj test", "oj test --command ./adds --tle 2 2>&1".into(), CASES),
        (
            "check50",
            "check50",
            "cd work && CHECK50_WORKERS=1 check50 ../checks --dev --output json 2>&1".into(),
            CHECK50_CASES,
        ),
    ];
    println!("\npeers, scaled to {CASES} cases, median of 3 rounds");
    for (tool, name, script, cases) in peers {
        if which::which(tool).is_err() {
            println!("  {name:20}skipped: {tool} is not installed");
            continue;
        }
        let ours = || run(&mut grader(folder, "sums.toml", "adds.c", "namespaces", "1"));
        let [ours, theirs] = interleave(3, [&ours, &|| run(&mut shell(folder, &script))])?;
        let scale = (CASES / cases) as f64;
        println!(
            "  {name:20}{:.2} s  {:.1} x the grader",
            theirs.median() * scale,
            theirs.ratio_to(&ours) * scale
        );
    }
    Ok(())
}

fn report_memory(folder: &Path) -> io::Result<()> {
    let report = |name: &str, suite, source, wanted_code| {
        let peak = || support::account(&mut grader(folder, suite, source, "namespaces", "1"));
        let Account { code, mebibytes, .. } = peak()?;
        assert_eq!(code, wanted_code, "{name}");
        println!("  {name:40}{mebibytes:5.1} MiB");
        io::Result::Ok(())
    };
    println!("\nthe grader's peak memory");
    report(&format!("{CASES} cases"), "sums.toml", "adds.c", 0)?;
    for (stream, arguments, limit) in
        [("stdout", "", "1MiB"), ("stdout", "", "8MiB"), ("stderr", "'stderr'", "256MiB")]
    {
        let keys = format!("stdout = 'ok'\nargs = [{arguments}]\nlimits.output = '{limit}'\n");
        let cases: String =
            (0..5).map(|case| format!("[[case]]\nname = 'c{case}'\n{keys}")).collect();
        fs::write(folder.join("flood.toml"), format!("format = 1\n{cases}"))?;
        report(&format!("5 floods of {stream}, limit {limit}"), "flood.toml", "floods.c", 1)?;
    }
    Ok(())
}
