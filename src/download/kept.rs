//! One entry's work as a zip of its own, so that it outlasts the download that brought it.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Delivery, Entry};
use crate::error::{Result, error};
use crate::files::File;
use crate::submission::Submission;

const ABOUT: &str = "about.json";
const FILES: &str = "files/";
const SUPPORT: &str = "support/";
const PASTS: &str = "attempts/";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kept {
    pub entry: Entry,
    pub version: Version,
    /// The versions that it took the place of.
    pub replaced: Vec<Version>,
    /// The time as of which a repository in it was read, if any.
    pub as_of: Option<Timestamp>,
    /// The attempts before it, oldest first.
    #[serde(default)]
    pub pasts: Vec<Past>,
    /// Its files are read only by [`Kept::read`].
    pub submission: Submission,
}

/// Some work, and where it came from.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// The download's real path.
    pub source: String,
    pub work: String,
}

/// An earlier attempt.
#[derive(Clone, Serialize, Deserialize)]
pub struct Past {
    pub delivery: Delivery,
    /// A hash of the files.
    pub work: String,
    pub submission: Submission,
}

impl Past {
    pub fn new(delivery: Delivery, submission: Submission) -> Self {
        Self { delivery, work: submission.hash(), submission }
    }
}

impl Kept {
    /// Of every attempt, numbered, the latest last.
    pub fn deliveries(&self) -> Vec<Delivery> {
        let all =
            self.pasts.iter().map(|past| past.delivery.clone()).chain([Delivery::of(&self.entry)]);
        let count = self.pasts.len() + 1;
        all.zip(1..).map(|(delivery, number)| Delivery { number, count, ..delivery }).collect()
    }

    pub fn delivered(&self, delivery: &Delivery) -> &Submission {
        let past = self.pasts.get(delivery.number.wrapping_sub(1));
        past.map_or(&self.submission, |past| &past.submission)
    }

    /// The same bytes for the same work.
    pub fn to_zip(&self) -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(ABOUT, stored)?;
        serde_json::to_writer(&mut zip, self).map_err(std::io::Error::other)?;
        let pasts =
            self.pasts.iter().enumerate().map(|(at, it)| (format!("{PASTS}{at}/"), &it.submission));
        let folders = pasts.chain([(String::new(), &self.submission)]).flat_map(|(top, work)| {
            [(top.clone() + FILES, &work.files), (top + SUPPORT, &work.support)]
        });
        for (folder, files) in folders {
            for file in files {
                let mode = if file.executable { 0o700 } else { 0o600 };
                zip.start_file(format!("{folder}{}", file.path), stored.unix_permissions(mode))?;
                zip.write_all(&file.bytes)?;
            }
        }
        Ok(zip.finish()?.into_inner())
    }

    /// All but the files. `None` if it is absent or damaged.
    pub fn about(path: &Path) -> Option<Self> {
        Self::open(path).ok().map(|(kept, _)| kept)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let whole = Self::open(path).and_then(|(kept, zip)| kept.with_files(zip)).ok();
        let whole = whole.filter(|kept| kept.submission.hash() == kept.version.work);
        whole.ok_or_else(|| error!(Usage, "{} is damaged", path.display()))
    }

    fn open(path: &Path) -> ZipResult<(Self, ZipArchive<fs::File>)> {
        let mut zip = ZipArchive::new(fs::File::open(path)?)?;
        let about = std::io::read_to_string(zip.by_name(ABOUT)?)?;
        Ok((serde_json::from_str(&about).map_err(std::io::Error::other)?, zip))
    }

    fn with_files(mut self, mut zip: ZipArchive<fs::File>) -> ZipResult<Self> {
        for index in 0..zip.len() {
            let (mut member, mut bytes) = (zip.by_index(index)?, Vec::new());
            member.read_to_end(&mut bytes)?;
            let executable = member.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            let name = String::from_utf8_lossy(member.name_raw());
            let past = name.strip_prefix(PASTS).and_then(|rest| rest.split_once('/'));
            let past = past.and_then(|(at, name)| {
                Some((self.pasts.get_mut(at.parse::<usize>().ok()?)?, name))
            });
            let (work, name) = past
                .map_or((&mut self.submission, &*name), |(it, name)| (&mut it.submission, name));
            let (files, path) = match (name.strip_prefix(FILES), name.strip_prefix(SUPPORT)) {
                (Some(path), _) => (&mut work.files, path),
                (_, Some(path)) => (&mut work.support, path),
                _ => continue,
            };
            // A folder may have come from elsewhere, and these paths are written to.
            if !path.split('/').any(|part| ["", ".."].contains(&part)) {
                files.push(File { executable, ..File::new(path, bytes) });
            }
        }
        Ok(self)
    }

    /// Whether this came later than what a download holds for the same student.
    pub fn supersedes(
        &self,
        entry: &Entry,
        version: impl FnOnce() -> Version,
        source: &str,
    ) -> bool {
        let times = self.entry.submitted.zip(entry.submitted);
        self.version.source != source
            && match (times, self.entry.serial.zip(entry.serial)) {
                (Some((own, other)), _) if own != other => own > other,
                (_, Some((own, other))) if own != other => own > other,
                _ => {
                    self.replaced.iter().any(|old| old.source == source) && {
                        let version = version();
                        version.work != self.version.work && self.replaced.contains(&version)
                    }
                }
            }
    }
}
