use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

use super::skipping::has;
use super::{Opened, assert_says, listed, write, zip_of};
use crate::download::Download;
use crate::submission::Submission;

/// A class in which Ada committed `a.py` at noon on the 1st, the 3rd and the 5th.
struct Class(TempDir);

impl Class {
    fn new(options: &[&str]) -> Self {
        let class = Self(TempDir::new().unwrap());
        write(
            class.0.path(),
            &[("ada/src/b.py", "b"), ("ada/.gitignore", ""), ("bob/a.py", "bob")],
        );
        class.git(1, &[&["init", "--initial-branch=main"], options].concat());
        [1, 3, 5].into_iter().for_each(|day| class.commit(day, "a.py"));
        write(&class.path(""), &[("a.py", "uncommitted")]);
        class
    }

    fn path(&self, inner: &str) -> PathBuf {
        self.0.path().join("ada").join(inner)
    }

    fn git(&self, day: u8, arguments: &[&str]) -> String {
        let output = Command::new("git")
            .args(["-c", "user.name=Ada", "-c", "user.email=ada@example.edu"])
            .args(arguments)
            .current_dir(self.path(""))
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z")
            .env("GIT_COMMITTER_DATE", format!("2026-10-{day:02}T12:00:00Z"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    fn commit(&self, day: u8, file: &str) {
        write(&self.path(""), &[(file, day.to_string())]);
        self.git(day, &["add", "."]);
        self.git(day, &["commit", "--message=work"]);
    }

    fn as_of(&self, time: &str) -> Submission {
        as_of(&Download::open(self.0.path(), &[]).unwrap(), 0, time)
    }
}

fn as_of(download: &Download, entry: usize, time: &str) -> Submission {
    download.submission(&download.entries[entry], Some(format!("2026-10-{time}Z").parse().unwrap()))
}

#[test]
fn the_last_commit_that_is_not_after_the_time_is_graded() {
    if !has(&["git"]) {
        return;
    }
    for options in [&[][..], &["--object-format=sha256"]] {
        let class = Class::new(options);
        assert_eq!(listed(&class.as_of("03T11:59:59")), ["a.py=1", "src/b.py=b"]);
        let earlier = class.as_of("03T12:00:00");
        assert_eq!(listed(&earlier)[0], "a.py=3");
        class.git(6, &["gc", "--quiet"]);
        let last = class.as_of("09T00:00:00");
        assert_eq!((&*listed(&last)[0], last.warnings.len()), ("a.py=5", 0));
        let none = class.as_of("01T00:00:00");
        assert!(listed(&none).is_empty());
    }
}

#[test]
fn with_no_time_or_no_repository_the_files_are_read_as_they_lie() {
    if !has(&["git"]) {
        return;
    }
    let class = Opened::folder(Class::new(&[]).0);
    assert_eq!(class.files("ada"), ["a.py=uncommitted", "src/b.py=b"]);
    assert_eq!(class.entry("ada").submitted, None);
    assert_eq!(listed(&as_of(&class.download, 1, "02T00:00:00")), ["a.py=bob"]);
}

#[test]
fn work_that_was_merged_late_is_late() {
    if !has(&["git"]) {
        return;
    }
    let class = Class::new(&[]);
    class.git(6, &["checkout", "--force", "-b", "side"]);
    class.commit(6, "c.py");
    class.git(9, &["checkout", "main"]);
    class.git(9, &["merge", "--no-ff", "--message=merge", "side"]);
    assert_eq!(listed(&class.as_of("07T00:00:00")), ["a.py=5", "src/b.py=b"]);
}

#[test]
fn clones_are_found_in_a_zip_and_one_folder_down() {
    if !has(&["git"]) {
        return;
    }
    let class = Class::new(&[]);
    let walk = WalkDir::new(class.path("")).into_iter().flatten();
    let files = walk.filter(|file| file.file_type().is_file()).map(|file| {
        let inner = file.path().strip_prefix(class.path("")).unwrap();
        (format!("ada/hw/{}", inner.display()), fs::read(file.path()).unwrap())
    });
    let files: Vec<_> = files.chain([("bob.py".into(), Vec::new())]).collect();
    let zipped = Opened::zip(&zip_of(&files));
    assert_eq!(listed(&as_of(&zipped.download, 0, "04T00:00:00")), ["hw/a.py=3", "hw/src/b.py=b"]);
}

#[test]
fn configuration_attributes_and_replacements_have_no_say() {
    if !has(&["git"]) {
        return;
    }
    let class = Class::new(&[]);
    write(&class.path(""), &[(".gitattributes", "* filter=x export-ignore")]);
    class.commit(6, "a.py");
    class.git(6, &["replace", "HEAD", "HEAD~2"]);
    let marker = class.0.path().join("ran");
    for key in ["core.fsmonitor", "core.pager", "core.alternateRefsCommand", "filter.x.smudge"] {
        class.git(6, &["config", key, &format!("touch {}", marker.display())]);
    }
    assert_eq!(listed(&class.as_of("07T00:00:00"))[0], "a.py=6");
    assert!(!marker.exists());
    write(&class.path(""), &[(".git/config", "[not even valid")]);
    assert_eq!(listed(&class.as_of("07T00:00:00"))[0], "a.py=6");
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_repository_is_reached() {
    use std::os::unix::fs::symlink;
    if !has(&["git"]) {
        return;
    }
    let (class, other) = (Class::new(&[]), Class::new(&[]));
    let refusal = || class.as_of("09T00:00:00").refusal.unwrap();
    symlink("../bob/a.py", class.path("link.py")).unwrap();
    class.commit(6, "a.py");
    assert_says(&class.as_of("09T00:00:00").warnings, "link.py is a symbolic link");

    write(&class.path(".git"), &[("HEAD", format!("ref: {}", other.path(".git/HEAD").display()))]);
    assert!(refusal().contains("has no "));
    other.commit(7, "secret.py");
    let objects = other.path(".git/objects");
    write(&class.path(".git"), &[("HEAD", other.git(7, &["rev-parse", "HEAD"]))]);
    write(&class.path(".git"), &[("objects/info/alternates", objects.display().to_string())]);
    assert!(refusal().contains("lacks the commit"));
    fs::remove_dir_all(class.path(".git/objects")).unwrap();
    symlink(objects, class.path(".git/objects")).unwrap();
    assert!(refusal().contains("no objects of its own"));
    fs::remove_dir_all(class.path(".git")).unwrap();
    write(&class.path(""), &[(".git", format!("gitdir: {}", other.path(".git").display()))]);
    assert!(refusal().contains("elsewhere"));
}

#[test]
fn a_history_that_was_cut_off_is_not_taken_for_no_work() {
    if !has(&["git"]) {
        return;
    }
    let (class, origin) = (Class::new(&[]), Class::new(&[]));
    let clear = || {
        fs::remove_dir_all(class.path("")).unwrap();
        fs::create_dir(class.path("")).unwrap();
    };
    clear();
    class.git(6, &["clone", "--depth=1", &format!("file://{}", origin.path("").display()), "."]);
    assert_eq!(listed(&class.as_of("09T00:00:00"))[0], "a.py=5");
    assert!(class.as_of("04T00:00:00").refusal.unwrap().contains("shallow"));
    clear();
    class.git(6, &["init"]);
    assert_says(&class.as_of("09T00:00:00").warnings, "no commits");
}
