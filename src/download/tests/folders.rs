use tempfile::TempDir;

use super::{Opened, assert_says, every_way, write, zip_of};
use crate::download::Download;

#[test]
fn files_zips_and_folders_are_students() {
    let zip = zip_of(&[("main.c", "z")]);
    let files: &[(&str, &[u8])] = &[
        ("O'Brien, Zoe\u{308}/my file.py", b"a"),
        ("j.smith.py", b"b"),
        ("x86/main.c", b"c"),
        ("x86/main.o", b""),
        ("cy.ZIP", &zip),
        ("empty/", b""),
        ("essay.pdf", b"e"),
        ("README.md", b""),
        ("scores.csv", b""),
    ];
    every_way(files, |class| {
        assert_eq!(class.download.layout, "folder");
        assert_eq!(class.ids(), ["O'Brien, Zoë", "cy", "empty", "essay", "j.smith", "x86"]);
        assert_eq!(class.files("O'Brien, Zoë"), ["my file.py=a"]);
        assert_eq!(class.files("j.smith"), ["j.smith.py=b"]);
        assert_eq!(class.files("x86"), ["main.c=c"]);
        assert_eq!(class.files("cy"), ["main.c=z"]);
        assert!(class.files("empty").is_empty());
        assert_eq!(class.download.unplaced.len(), 2);
    });
}

#[test]
fn what_would_share_an_id_is_one_submission_with_nothing_lost() {
    let zip = zip_of(&[("main.c", "z")]);
    let files: &[(&str, &[u8])] =
        &[("ada.py", b"p"), ("ada.cpp", b"c"), ("bob/main.c", b"f"), ("bob.zip", &zip)];
    every_way(files, |class| {
        assert_eq!(class.files("ada"), ["ada.cpp=c", "ada.py=p"]);
        assert_eq!(class.files("bob"), ["bob.zip/main.c=z", "bob/main.c=f"]);
        assert_says(&class.work("bob").warnings, "bob and bob.zip");
    });
    assert_eq!(Opened::zip(&zip_of(&[("ada.py", ""), ("Ada.py", "")])).ids(), ["Ada", "ada"]);
}

#[test]
fn a_lone_folder_is_a_class_or_a_student() {
    let ids = |paths: &[&str], expected: &[&str]| {
        let files: Vec<_> = paths.iter().map(|path| (path, "")).collect();
        assert_eq!(Opened::unzipped(&files).ids(), expected);
        assert_eq!(Opened::zip(&zip_of(&files)).ids(), expected);
    };
    ids(&["hw1/ada/a.py", "hw1/bob/a.py"], &["ada", "bob"]);
    ids(&["fall/hw1/ada/a.py", "fall/hw1/bob.zip"], &["ada", "bob"]);
    ids(&["ada/sum.py"], &["ada"]);
    ids(&["ada/main.py", "ada/util.py"], &["ada"]);
    ids(&["ada/src/a.c", "ada/tests/b.c"], &["ada"]);
    ids(&["ada/src/one/a.c", "ada/src/two/b.c"], &["ada"]);
    ids(&["ada/.git/HEAD", "ada/one/a.c", "ada/two/b.c"], &["ada"]);
    ids(&["submissions/ada/main.py"], &["ada"]);
}

#[test]
fn the_suite_and_the_output_are_no_students() {
    let folder = TempDir::new().unwrap();
    let root = folder.path().canonicalize().unwrap();
    write(
        &root,
        &["ada/a.py", "ada/suite/x.py", "out/run/grades.csv", "suite/x.py"].map(|path| (path, "")),
    );
    let excluded = ["ada/suite", "out/run", "suite"].map(|path| root.join(path));
    let class = Opened { download: Download::open(&root, &excluded).unwrap(), _folder: folder };
    assert_eq!(class.ids(), ["ada"]);
    assert_eq!(class.files("ada"), ["a.py="]);
    assert!(class.download.unplaced.is_empty());
}

#[test]
fn no_students_is_an_error_that_says_what_was_there() {
    let folder = TempDir::new().unwrap();
    let error =
        |name: &str| Download::open(&folder.path().join(name), &[]).err().unwrap().to_string();
    assert!(error("").contains("it is empty"));
    write(folder.path(), &[("roster.csv", "id")]);
    assert!(error("").contains("roster.csv: "));
    assert!(error("roster.csv").contains("not a folder or a whole zip"));
    assert!(error("absent").contains("absent"));
}

#[test]
fn one_bad_submission_spoils_no_other() {
    let files =
        [("../x.py", ""), ("ada/../../x.py", ""), ("bob.zip", "no zip"), ("./cy\\a.py", "c")];
    let class = Opened::zip(&zip_of(&files));
    assert!(class.work("ada").refusal.unwrap().contains("leads out"));
    assert!(class.work("bob").refusal.unwrap().contains("cannot be read as a zip"));
    assert_eq!(class.files("cy"), ["a.py=c"]);
    assert_says(&class.download.unplaced, "leads out");
}

#[test]
fn names_that_are_not_utf8_stay_apart() {
    let mut zip = zip_of(&[("Jos1/a.py", "a"), ("Jos2/a.py", "b"), ("xx3/a.py", "c")]);
    for (from, to) in [(b"Jos1", b"Jos\x82"), (b"Jos2", b"Jos\x8a"), (b"xx3/", b"x\x95\\/")] {
        while let Some(at) = memchr::memmem::find(&zip, from) {
            zip[at..at + 4].copy_from_slice(to);
        }
    }
    let class = Opened::zip(&zip);
    assert_eq!(class.ids(), ["Josè", "José", "xò_"]);
    assert_eq!(class.files("José"), ["a.py=a"]);
}

#[test]
fn a_damaged_zip_never_panics() {
    let folder = TempDir::new().unwrap();
    let zip = zip_of(&[("ada/a.py", "print(1)"), ("bob.py", "print(2)")]);
    for at in 0..zip.len() {
        for byte in [b'/', 0xff] {
            let mut damaged = zip.clone();
            damaged[at] = byte;
            write(folder.path(), &[("class.zip", damaged)]);
            if let Ok(download) = Download::open(&folder.path().join("class.zip"), &[]) {
                download.entries.iter().for_each(|entry| drop(download.submission(entry, None)));
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn links_are_named_and_not_followed() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), &[("ada/a.py", "a"), ("bob/b.py", "b")]);
    std::os::unix::fs::symlink("ada", folder.path().join("cy")).unwrap();
    std::os::unix::fs::symlink("../ada/a.py", folder.path().join("bob/a.py")).unwrap();
    let class = Opened::folder(folder);
    assert_says(&class.download.unplaced, "cy: it is a symbolic link");
    assert_eq!(class.files("bob"), ["b.py=b"]);
    assert_says(&class.work("bob").warnings, "a.py is a symbolic link");
}
