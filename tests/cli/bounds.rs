//! The edges of the limits on a submission, and names that no disk can hold.

use std::fs::File;
use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::support::*;

const SHELL: &str = r#"language.shell = { extensions = ["sh"], run = ["sh", "{folder}/{entry}"] }"#;
const RIGHT: &str = "echo 5";

fn folder() -> Folder {
    Folder::with(&[("t.toml", &sum_suite(SHELL))])
}

/// A right program, and empty files of these names.
fn with(names: impl IntoIterator<Item = String>) -> Vec<(String, &'static str)> {
    names.into_iter().map(|name| (name, "")).chain([("sum.sh".into(), RIGHT)]).collect()
}

/// A zip that is as large as what it holds.
fn store(folder: &Folder, name: &str, entries: &[(&str, &[u8])]) {
    let mut zip = zip::ZipWriter::new(File::create(folder.path(name)).unwrap());
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, bytes) in entries {
        zip.start_file(*path, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

fn run(folder: &Folder, name: &str) -> Said {
    folder.grader(&format!("run --no-cache --suite t.toml {name}"))
}

#[test]
fn a_name_that_no_disk_can_hold_is_a_review() {
    let folder = folder();
    for (names, why) in [
        (vec!["n".repeat(400)], "name of more than 255 bytes"),
        (vec!["n".repeat(250) + ".py"], "name of more than 215 bytes"),
        (vec![format!("{}/a", "é".repeat(128))], "name of more than 255 bytes"),
        (vec![format!("{}/", "n".repeat(200)).repeat(25) + "a"], "path of more than"),
        (vec!["a".into(), "a.txt".into(), "a/b/c".into()], "a file and a folder named a"),
        (vec!["sum.sh/.keep".into()], "a file and a folder named sum.sh"),
    ] {
        folder.zip("w.zip", &with(names.clone()));
        run(&folder, "w.zip").exits(4).says(why);

        let bo = with(names).into_iter().map(|(name, text)| (format!("bo/{name}"), text));
        folder.zip("all.zip", &bo.chain([("ada/sum.sh".into(), RIGHT)]).collect::<Vec<_>>());
        folder.grader("class --suite t.toml all.zip --out out").exits(4);
        assert!(folder.read("out/grades.csv").contains("needs-review"));
    }
    let longest = format!("{}/", "n".repeat(255)).repeat(2) + &"n".repeat(255);
    folder.zip("w.zip", &with([longest]));
    run(&folder, "w.zip").exits(0);
}

#[test]
fn an_archive_is_not_one_of_the_files_or_of_the_folders() {
    let folder = folder();
    let files = |count: usize| with((1..count).map(|number| format!("data/{number}")));
    let deep = |depth: usize| with(["d/".repeat(depth) + "a"]);
    let environment = (0..10_500).map(|number| format!("e/lib/python3.12/site-packages/{number}"));
    for (entries, code, why) in [
        (files(10_000), 0, ""),
        (files(10_001), 4, "more than 10000 files"),
        (deep(32), 0, ""),
        (deep(33), 4, "more than 32 deep"),
        (with(environment.chain(["e/pyvenv.cfg".into()])), 0, ""),
    ] {
        folder.zip("inner.zip", &entries);
        folder.zip("outer.zip", &[("inner.zip", std::fs::read(folder.path("inner.zip")).unwrap())]);
        run(&folder, "outer.zip").exits(code).says(why);
    }
    for (depth, code) in [(32, 0), (33, 4)] {
        deep(depth).iter().for_each(|(name, text)| folder.write(&format!("w/{name}"), text));
        run(&folder, "w").exits(code);
    }
}

#[test]
fn an_archives_own_size_counts_only_if_it_stays_whole() {
    let folder = folder();
    let data = vec![1; (128 << 20) - RIGHT.len()];
    store(&folder, "inner.zip", &[("sum.sh", RIGHT.as_bytes()), ("data", &data)]);
    let inner = std::fs::read(folder.path("inner.zip")).unwrap();
    store(&folder, "outer.zip", &[("inner.zip", &inner)]);
    run(&folder, "outer.zip").exits(0);

    store(&folder, "outer.zip", &[("sum.sh", b"echo  5"), ("data", &data)]);
    run(&folder, "outer.zip").exits(4).says("more than 128 MiB");

    folder.write("w/sum.sh", "echo 5 # 'data.zip'");
    folder.write("w/data.zip", inner);
    run(&folder, "w").exits(4).says("more than 128 MiB");
}
