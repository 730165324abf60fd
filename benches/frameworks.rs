//! A class graded by unit tests, beside the bare framework on each student.
//!
//! `cargo bench --bench frameworks -- pytest`, `junit` or `growth` runs one part. They need pytest, and Debian's `junit5`.

mod support;

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use support::{account, grader, interleave_cold, is_asked, run, shell};

const TESTS: usize = 20;
const STUDENTS: usize = 40;

struct Course {
    framework: &'static str,
    /// The name and the text of a right file, which ends in an open comment.
    work: (&'static str, &'static str),
    tests: (&'static str, String),
    /// Tests the work in `$home`.
    bare: &'static str,
    rounds: usize,
}

fn python() -> Course {
    let test = |n| format!("def test_{n}():\n    assert twice({n}) == {n} + {n}\n");
    Course {
        framework: "pytest",
        work: ("counter.py", "def twice(n):\n    return 2 * n\n# "),
        tests: (
            "test_counter.py",
            format!("from counter import twice\n{}", String::from_iter((0..TESTS).map(test))),
        ),
        bare: "PYTHONPATH=$home $python -B -m pytest -q -p no:cacheprovider test_counter.py",
        rounds: 3,
    }
}

fn java() -> Course {
    let test = |n| {
        format!(
            "@Test void of{n}() {{ Assertions.assertEquals({n} + {n}, Counter.twice({n})); }}\n"
        )
    };
    let tests = String::from_iter((0..TESTS).map(test));
    Course {
        framework: "junit",
        work: ("Counter.java", "class Counter { static int twice(int n) { return 2 * n; } }\n// "),
        tests: ("CounterTest.java", format!("import org.junit.jupiter.api.*;\nclass CounterTest {{\n{tests}}}")),
        bare: "javac -cp /usr/share/java/junit-jupiter-api.jar -d classes $home/Counter.java CounterTest.java &&
            java -jar /usr/share/java/junit-platform-console-standalone.jar -cp classes -c CounterTest",
        rounds: 1,
    }
}

fn main() -> io::Result<()> {
    println!("{}", support::machine());
    let wants_all = !["pytest", "junit", "growth"].into_iter().any(is_asked);
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("frameworks");
    _ = fs::remove_dir_all(&root);
    for course in [python(), java()] {
        if wants_all || is_asked(course.framework) {
            against_bare(&root.join(course.framework), &course)?;
        }
    }
    if wants_all || is_asked("growth") {
        println!("\nthe grader's own peak memory, under pytest");
        for size in [STUDENTS, 10 * STUDENTS] {
            let folder = root.join(size.to_string());
            set_up(&folder, &python(), size)?;
            let used = account(&mut grade_class(&folder))?;
            assert_eq!(used.code, 0);
            println!("  {size:3} students  {:.0} MiB", used.mebibytes);
        }
    }
    Ok(())
}

fn set_up(folder: &Path, course: &Course, size: usize) -> io::Result<()> {
    let Course { framework, work: (name, source), tests: (tests, text), .. } = course;
    for number in 0..size {
        let home = folder.join(format!("class/s{number}"));
        fs::create_dir_all(&home)?;
        // No two files are alike, so that no build is shared.
        fs::write(home.join(name), format!("{source}{number}\n"))?;
    }
    fs::create_dir_all(folder.join("solution"))?;
    fs::write(folder.join("solution").join(name), source)?;
    fs::write(folder.join(tests), text)?;
    let table = format!("[[tests]]\nname = 't'\nframework = '{framework}'\nfiles = ['{tests}']");
    fs::write(folder.join("t.toml"), format!("format = 1\nreference = 'solution'\n{table}"))?;
    run(&mut grader(folder, "bless --suite t.toml"))
}

fn grade_class(folder: &Path) -> Command {
    _ = fs::remove_dir_all(folder.join("results"));
    _ = fs::remove_dir_all(folder.join("cache"));
    grader(folder, "class --suite t.toml class --out results --jobs 1")
}

fn against_bare(folder: &Path, course: &Course) -> io::Result<()> {
    set_up(folder, course, STUDENTS)?;
    // A version manager's shim would be timed too, and so would any plugins.
    let script = format!(
        "python=$(python3 -c 'import sys; print(sys.executable)'); export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
        for home in class/*; do {} || exit; done",
        course.bare
    );
    let ours = || {
        run(&mut grade_class(folder))?;
        let grades = fs::read_to_string(folder.join("results/grades.csv"))?;
        assert_eq!(grades.matches(&format!(",{TESTS},{TESTS},")).count(), STUDENTS, "{grades}");
        Ok(())
    };
    let [theirs, ours] =
        interleave_cold(course.rounds, [&|| run(&mut shell(folder, &script)), &ours])?;
    println!("\n{STUDENTS} students with {TESTS} tests each, one job, no cache");
    println!(
        "  {} {theirs}\n  grader {ours}: {:.2} times its time",
        course.framework,
        ours.ratio_to(&theirs)
    );
    Ok(())
}
