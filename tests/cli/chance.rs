//! Where sleeps are skipped, a program's random numbers follow from the seed and the case.

use std::collections::HashSet;

use crate::support::{Folder, cases, has, skip};

/// Every case fails, so that the report shows what was printed.
const CASES: &str = "[[case]]\nname = 'a'\nstdout = 'no'\n[[case]]\nname = 'b'\nstdout = 'no'";

/// The words that the program printed in each case.
fn draws(name: &str, source: &str, skips_sleeps: bool, seed: u32) -> Vec<String> {
    let suite = format!("format = 1\nskip_sleeps = {skips_sleeps}\n{CASES}");
    let folder = Folder::with(&[("task.toml", &suite), (name, source)]);
    let report = folder.report(&format!("--suite task.toml {name} --seed {seed}"));
    let differences =
        cases(&report).iter().filter_map(|case| case["evidence"]["difference"].as_str());
    let printed = differences.flat_map(str::lines).filter(|line| line.starts_with('+'));
    // A sign and the line's number come first.
    printed.flat_map(|line| line.split_whitespace().skip(2)).map(str::to_owned).collect()
}

#[track_caller]
fn assert_distinct(numbers: &[String], count: usize) {
    assert_eq!(numbers.iter().collect::<HashSet<_>>().len(), count, "{numbers:?}");
}

/// The program prints two random numbers.
fn repeats(tool: &str, name: &str, source: &str) {
    if !cfg!(all(target_os = "linux", target_env = "gnu")) {
        return skip("only Linux with glibc repeats random numbers");
    }
    if !has(&[tool]) {
        return;
    }
    let [first, again, other_seed] = [1, 1, 2].map(|seed| draws(name, source, true, seed));
    assert_eq!(first, again);
    let unseeded = [1, 1].map(|seed| draws(name, source, false, seed)).concat();
    assert_distinct(&[first, other_seed, unseeded].concat(), 16);
}

#[test]
fn random_device_repeats() {
    let source = r#"#include <cstdio>
#include <random>
int main() { std::random_device draw; std::printf("%u %u", draw(), draw()); }"#;
    repeats("g++", "main.cpp", source);
}

#[test]
fn random_numbers_repeat_in_python() {
    repeats(
        "python3",
        "main.py",
        "import os, random\nprint(random.random(), os.urandom(11).hex())",
    );
}

#[test]
fn random_numbers_repeat_in_javascript() {
    repeats("node", "main.js", "console.log(Math.random(), Math.random())");
}

#[test]
fn random_numbers_repeat_in_rust() {
    let source = r#"use std::hash::{BuildHasher, RandomState};
fn main() { print!("{} {}", RandomState::new().hash_one(0), RandomState::new().hash_one(0)); }"#;
    repeats("rustc", "main.rs", source);
}

#[test]
fn random_numbers_repeat_in_java() {
    let source = r#"import java.util.*;
public class Main {
    public static void main(String[] arguments) {
        List<Long> drawn = new ArrayList<>();
        for (int i = 0; i < 3000; i++) drawn.add(new Random().nextLong());
        drawn.add(java.util.concurrent.ThreadLocalRandom.current().nextLong());
        drawn.add(new SplittableRandom().nextLong());
        drawn.add((long) (Math.random() * 1e15));
        Collections.shuffle(drawn);
        System.out.print(drawn.hashCode() + " " + (System.nanoTime() ^ System.currentTimeMillis()));
    }
}"#;
    repeats("javac", "Main.java", source);
}

#[test]
fn the_first_reading_of_each_clock_repeats() {
    let source = r#"#include <chrono>
#include <iostream>
using namespace std::chrono;
int main() {
    std::cout << system_clock::now().time_since_epoch().count() % 1000000000 << ' '
              << steady_clock::now().time_since_epoch().count();
}"#;
    repeats("g++", "main.cpp", source);
    repeats("python3", "main.py", "import os, time\nprint(time.time_ns(), os.urandom(5).hex())");
}

#[test]
#[cfg(unix)]
fn child_processes_draw_numbers_of_their_own() {
    let source = r#"import os, sys
for starts_afresh in (False, False, True, True):
    if os.fork() == 0:
        draw = "import os; print(os.urandom(5).hex(), end=' ', flush=True)"
        os.execv(sys.executable, [sys.executable, "-c", draw]) if starts_afresh else exec(draw)
        os._exit(0)
    os.wait()
print(os.urandom(5).hex())"#;
    if has(&["python3"]) {
        assert_distinct(&draws("main.py", source, true, 1), 10);
    }
}

#[test]
fn workers_and_children_of_node_draw_numbers_of_their_own() {
    let source = r#"const { Worker, isMainThread } = require("worker_threads");
require("fs").writeSync(1, Math.random().toFixed(9) + " ");
if (isMainThread && !process.send) {
  const work = (then) => new Worker(__filename).on("exit", then);
  const fork = () => require("child_process").fork(__filename);
  work(() => work(() => fork().on("exit", fork)));
}"#;
    if has(&["node"]) {
        assert_distinct(&draws("main.js", source, true, 1), 10);
    }
}

/// Bash has an `unsetenv` of its own, which does nothing before the shell has started.
#[test]
fn the_commands_of_a_bash_script_draw_numbers_of_their_own() {
    let source =
        "#!/bin/bash\necho $(mktemp -u XXXXXXXXXX) $(mktemp -u XXXXXXXXXX) $(mktemp -u XXXXXXXXXX)";
    if has(&["bash", "mktemp"]) {
        assert_distinct(&draws("work", source, true, 1), 6);
    }
}
