mod folders;
mod lms;
mod names;
mod repositories;
#[path = "../../../tests/cli/skipping.rs"]
mod skipping;

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Download, Entry};
use crate::submission::Submission;

/// A path that ends in `/` is a folder.
fn zip_of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn write(root: &Path, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) {
    for (path, bytes) in files {
        match path.as_ref().ends_with('/') {
            true => fs::create_dir_all(root.join(path.as_ref())).unwrap(),
            false => {
                let path = root.join(path.as_ref());
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, bytes).unwrap();
            }
        }
    }
}

struct Opened {
    download: Download,
    _folder: TempDir,
}

impl Opened {
    fn zip(bytes: &[u8]) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("download.zip");
        fs::write(&path, bytes).unwrap();
        Self { download: Download::open(&path, &[]).unwrap(), _folder: folder }
    }

    fn folder(folder: TempDir) -> Self {
        Self { download: Download::open(folder.path(), &[]).unwrap(), _folder: folder }
    }

    fn unzipped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Self {
        let folder = TempDir::new().unwrap();
        write(folder.path(), files);
        Self::folder(folder)
    }

    fn ids(&self) -> Vec<&str> {
        self.download.entries.iter().map(|entry| entry.id.as_str()).collect()
    }

    fn entry(&self, id: &str) -> &Entry {
        let found = self.download.entries.iter().find(|entry| entry.id == id);
        found.unwrap_or_else(|| panic!("{id} is not among {:?}", self.ids()))
    }

    fn work(&self, id: &str) -> Submission {
        self.download.submission(self.entry(id), None)
    }

    /// Each as `path=text`.
    fn files(&self, id: &str) -> Vec<String> {
        listed(&self.work(id))
    }
}

fn listed(submission: &Submission) -> Vec<String> {
    assert_eq!(submission.refusal, None);
    assert!(!submission.is_lone);
    let files = submission.files.iter();
    files.map(|file| format!("{}={}", file.path, String::from_utf8_lossy(&file.bytes))).collect()
}

/// As a zip and unzipped, each bare and in a wrapping folder.
fn every_way(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], check: impl Fn(&Opened)) {
    for wrapper in ["", "submissions/"] {
        let wrap = |(path, bytes): &(_, _)| {
            (
                format!("{wrapper}{}", AsRef::<str>::as_ref(path)),
                AsRef::<[u8]>::as_ref(bytes).to_vec(),
            )
        };
        let mut files: Vec<(String, Vec<u8>)> = files.iter().map(wrap).collect();
        files.extend([".DS_Store", "__MACOSX/._x"].map(|litter| (litter.into(), Vec::new())));
        check(&Opened::zip(&zip_of(&files)));
        check(&Opened::unzipped(&files));
    }
}

#[track_caller]
fn assert_says(messages: &[impl ToString], words: &str) {
    let messages = Vec::from_iter(messages.iter().map(ToString::to_string));
    assert!(messages.iter().any(|message| message.contains(words)), "{words:?} in {messages:?}");
}
