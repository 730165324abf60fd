//! A class graded by calls, beside bare pytest on each student; and what one call costs in each language.
//!
//! `cargo bench --bench calls -- pytest`, `growth` or `languages` runs one part. The first needs pytest.

mod support;

use std::path::Path;
use std::{fs, io};

use support::{account, grader, interleave, is_asked, run, shell};

const CALLS: usize = 20;
const PYTHON: &str = "def digit_sum(n):\n    return n if n < 10 else n % 10 + digit_sum(n // 10)\n";
const BODY: &str = "{ return n < 10 ? n : n % 10 + digitSum(n / 10); }";

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("calls");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("digits.toml"), suite(CALLS))?;
    println!("{}", support::machine());
    type Part = fn(&Path) -> io::Result<()>;
    let parts: [(&str, Part); 3] =
        [("pytest", against_pytest), ("growth", growth), ("languages", languages)];
    let wants_all = !parts.iter().any(|(name, _)| is_asked(name));
    parts
        .iter()
        .filter(|(name, _)| wants_all || is_asked(name))
        .try_for_each(|(_, part)| part(&folder))
}

fn examples(count: usize) -> impl Iterator<Item = (usize, u32)> {
    (1..=count).map(|it| {
        (it * 7919, (it * 7919).to_string().chars().filter_map(|it| it.to_digit(10)).sum())
    })
}

fn suite(count: usize) -> String {
    let case =
        |(n, sum)| format!("[[case]]\nname = 'n{n}'\ncall = 'digit_sum({n})'\nreturns = {sum}\n");
    format!("format = 1\n{}", String::from_iter(examples(count).map(case)))
}

/// No two files are alike, so that no build is shared.
fn make_up_class(folder: &Path, size: usize) -> io::Result<()> {
    (0..size).try_for_each(|number| {
        let home = folder.join(format!("class-{size}/s{number}"));
        fs::create_dir_all(&home)?;
        fs::write(home.join("digits.py"), format!("{PYTHON}\nSTUDENT = {number}\n"))
    })
}

fn grade_class(folder: &Path, size: usize) -> std::process::Command {
    _ = fs::remove_dir_all(folder.join("results"));
    _ = fs::remove_dir_all(folder.join("cache"));
    grader(folder, &format!("class --suite digits.toml class-{size} --out results --jobs 1"))
}

fn against_pytest(folder: &Path) -> io::Result<()> {
    const SIZE: usize = 40;
    make_up_class(folder, SIZE)?;
    let test = |(n, sum)| format!("def test_{n}():\n    assert digit_sum({n}) == {sum}\n");
    let tests = String::from_iter(examples(CALLS).map(test));
    fs::write(folder.join("test_digits.py"), format!("from digits import digit_sum\n{tests}"))?;
    // A version manager's shim would be timed too, and so would any plugins.
    let script = format!(
        "python=$(python3 -c 'import sys; print(sys.executable)'); export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
        for home in class-{SIZE}/*; do
            PYTHONPATH=$home $python -B -m pytest -q -p no:cacheprovider test_digits.py || exit
        done"
    );
    let ours = || {
        run(&mut grade_class(folder, SIZE))?;
        let grades = fs::read_to_string(folder.join("results/grades.csv"))?;
        assert_eq!(grades.matches(&format!(",{CALLS},{CALLS},")).count(), SIZE, "{grades}");
        Ok(())
    };
    let [theirs, ours] = interleave(5, [&|| run(&mut shell(folder, &script)), &ours])?;
    println!("\n{SIZE} students with {CALLS} calls each, one job, no cache, median of 5 rounds");
    println!("  pytest {theirs}\n  grader {ours}: {:.2} times as fast", theirs.ratio_to(&ours));
    Ok(())
}

fn growth(folder: &Path) -> io::Result<()> {
    println!("\nthe grader's own peak memory");
    for size in [40, 400] {
        make_up_class(folder, size)?;
        let used = account(&mut grade_class(folder, size))?;
        assert_eq!(used.code, 0);
        println!("  {size:3} students  {:.1} s, {:.0} MiB", used.seconds, used.mebibytes);
    }
    Ok(())
}

fn languages(folder: &Path) -> io::Result<()> {
    fs::write(folder.join("one.toml"), suite(1))?;
    fs::write(folder.join("many.toml"), suite(1 + CALLS))?;
    println!("\neach further call, with the build cached, median of 5 rounds");
    for (name, source) in [
        ("digits.c", format!("int digitSum(int n) {BODY}")),
        ("digits.cpp", format!("int digitSum(int n) {BODY}")),
        (
            "digits.rs",
            "fn digit_sum(n: u32) -> u32 { if n < 10 { n } else { n % 10 + digit_sum(n / 10) } }"
                .into(),
        ),
        ("digits.py", PYTHON.into()),
        (
            "digits.js",
            format!("function digitSum(n) {}", BODY.replace("(n / 10)", "(Math.floor(n / 10))")),
        ),
        ("Digits.java", format!("class Digits {{ static int digitSum(int n) {BODY} }}")),
    ] {
        fs::write(folder.join(name), source)?;
        let grade =
            |suite: &str| run(&mut grader(folder, &format!("run --suite {suite} {name} --jobs 1")));
        let [one, many] = interleave(5, [&|| grade("one.toml"), &|| grade("many.toml")])?;
        println!("  {name:12} {:5.1} ms", many.excess_over(&one) * 1000.0 / CALLS as f64);
    }
    Ok(())
}
