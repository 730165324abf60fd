use super::{Opened, assert_says};
use crate::submission::Submission;

fn uploaded(files: &[(&str, &str)]) -> Submission {
    let named =
        files.iter().enumerate().map(|(at, (name, text))| (format!("mia_1_{at}_{name}"), text));
    Opened::unzipped(&named.collect::<Vec<_>>()).work("1")
}

#[track_caller]
fn assert_names(files: &[(&str, &str)], expected: &str) {
    let paths: Vec<String> = uploaded(files).files.into_iter().map(|file| file.path).collect();
    assert_eq!(paths.join(" "), expected);
}

#[test]
fn a_suffix_goes_where_the_files_show_the_name() {
    assert_names(
        &[("Main-1.java", "public class Main {}"), ("Cell (2).java", "record Cell() {}")],
        "Cell.java Main.java",
    );
    let include = "#include \"Util.h\"";
    assert_names(
        &[("main-2.cpp", include), ("util-1.h", ""), ("util-3.cpp", include)],
        "main-2.cpp util.cpp util.h",
    );
    assert_names(
        &[
            ("a.py", "import os, util as u\nfrom grid import x"),
            ("grid-1.py", ""),
            ("util-7.py", ""),
            ("x-1.py", ""),
        ],
        "a.py grid.py util.py x-1.py",
    );
    assert_names(&[("a.js", "require('./util')"), ("util-1.js", "")], "a.js util.js");
    assert_names(&[("a.rs", "mod util;"), ("util-1.rs", "")], "a.rs util.rs");
    assert_names(&[("a.py", "open('words.txt')"), ("words-1.txt", "")], "a.py words.txt");
    assert_names(&[("Makefile-1", "a: a.o"), ("a-1.c", "")], "Makefile a.c");
    assert_names(&[("solver-0a1b2c3d-0000-4000-8000-123456789012.cpp", "")], "solver.cpp");
}

#[test]
fn a_real_name_stays() {
    assert_names(&[("part-1.cpp", ""), ("part-2.cpp", "")], "part-1.cpp part-2.cpp");
    assert_names(&[("a.c", "#include \"part-1.h\""), ("part-1.h", "")], "a.c part-1.h");
    assert_names(&[("a.c", "#include \"part-1.h\""), ("part-1-2.h", "")], "a.c part-1.h");
    assert_names(&[("random-1.py", "import random")], "random-1.py");
}

#[test]
fn rivals_for_one_name_keep_their_own() {
    let files = [("Main.java", "class Main {}"), ("Main-1.java", "class Main { }")];
    assert_names(&files, "Main-1.java Main.java");
    assert_says(&uploaded(&files).warnings, "could each be Main.java");
}
