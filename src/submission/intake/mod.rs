//! Gathers files within limits, whether they come from a folder or an archive.

mod archive;
mod bounds;
mod folder;
mod litter;
mod unpack;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::io::Read;
use std::mem::take;
use std::path::{Path, PathBuf};

use super::Submission;
use crate::error::{Error, Result, bail, error};
use crate::files::{File, is_executable};
use crate::paths::{file_name, folder_of, is_header};
use crate::text::pattern;
use archive::Format;
pub use archive::{entry_name, is_runnable_jar, is_zip};
use litter::{ENVIRONMENT_MARK, Role, is_of_environment, role};
pub use litter::{has_ending, is_litter_folder, is_source};

pub const MOST_BYTES: u64 = 128 << 20;
pub const MOST_FILES: usize = 10_000;
pub const DEEPEST_FOLDER: usize = 32;
/// Archives are held in memory until they are opened, with their headers and their litter.
const MOST_PACKED_BYTES: u64 = 2 * MOST_BYTES;
const MOST_WARNINGS: usize = 20;
const MOST_PASSED_OVER: usize = 200;
/// Files that only a build may need have limits of their own, past which they are left out.
const MOST_SUPPORT_BYTES: u64 = 32 << 20;
const MOST_SUPPORT_FILES: usize = 1000;
/// Stands for a folder with nothing in it.
const PLACEHOLDER: &str = ".gitkeep";

#[derive(Default)]
pub struct Intake {
    files: BTreeMap<String, File>,
    support: BTreeMap<String, File>,
    /// These three hold paths that end in `/`.
    folders: BTreeSet<String>,
    environments: BTreeSet<String>,
    opened: Vec<String>,
    passed_over: BTreeSet<String>,
    warnings: Vec<String>,
    bytes_read: u64,
    /// Those of archives, which are not among the bytes read.
    packed_bytes: u64,
    bytes_unpacked: u64,
    support_bytes: u64,
    entries_seen: usize,
    /// Nothing is litter, and no archive is opened.
    keeps_all: bool,
}

/// Whether a file is never the work.
pub fn is_litter(path: &str) -> bool {
    role(path) != Role::Own
}

impl Intake {
    pub fn keeping_all() -> Self {
        Self { keeps_all: true, ..Self::default() }
    }

    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Says why something is not opened, unless it could not have been the work.
    pub fn skip(&mut self, path: &str, why: &str) {
        let is_pythons = pattern!(r"(^|/)(bin/(python|pypy|𝜋thon)[0-9.]*|lib64)$").is_match(path);
        if self.role(path) == Role::Own && !is_pythons {
            self.warn(format!("{path} {why}"));
        }
    }

    fn role(&self, path: &str) -> Role {
        match role(path) {
            _ if self.keeps_all && !folder_of(path).split('/').any(is_litter_folder) => Role::Own,
            _ if self.is_in_environment(path) => Role::Litter,
            role => role,
        }
    }

    fn is_in_environment(&self, path: &str) -> bool {
        let mut starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        !self.environments.is_empty()
            && starts
                .any(|at| self.environments.contains(&path[..at]) && is_of_environment(&path[at..]))
    }

    /// Notes a path that is to come, so that a virtual environment is known before its files are.
    pub fn foresee(&mut self, path: &str) {
        if file_name(path) == ENVIRONMENT_MARK && !self.keeps_all {
            self.environments.insert(folder_of(path).into());
        }
    }

    /// Whether to read a file, or a folder, whose path ends in `/`. Either way it is noted.
    pub fn wants(&mut self, path: &str) -> bool {
        self.foresee(path);
        let is_wanted = self.role(path) != Role::Litter;
        if !is_wanted {
            self.pass_over(path);
        } else if !folder_of(path).is_empty() && self.folders.len() < MOST_FILES {
            self.folders.insert(folder_of(path).into());
        }
        is_wanted
    }

    fn pass_over(&mut self, path: &str) {
        // Every repository has these, so they do not show that anything was handed in.
        let is_bookkeeping = pattern!(r"(^|/)(\.git|\.grader|__MACOSX/)").is_match(path);
        // A folder of litter stands for all that is in it.
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
        let outermost = folders.find(|folder| self.role(folder) == Role::Litter);
        if !is_bookkeeping && self.passed_over.len() < MOST_PASSED_OVER {
            self.passed_over.insert(outermost.unwrap_or(path).into());
        }
    }

    /// Adds a file that [`Self::wants`] has let through.
    pub fn add(&mut self, path: &str, content: impl Read, executable: bool) -> Result<()> {
        if self.role(path) == Role::Own {
            return self.add_own(path, content, executable);
        }
        self.pass_over(path);
        let (room, mut bytes) = (MOST_SUPPORT_BYTES.saturating_sub(self.support_bytes), Vec::new());
        let fits = self.support.len() < MOST_SUPPORT_FILES
            && path.split('/').count() <= DEEPEST_FOLDER
            && content.take(room + 1).read_to_end(&mut bytes).is_ok_and(|size| size as u64 <= room);
        self.support_bytes += bytes.len() as u64;
        self.bytes_unpacked += bytes.len() as u64;
        if fits {
            let file = File { path: path.into(), bytes: bytes.into(), executable };
            self.support.insert(path.into(), file);
        }
        Ok(())
    }

    /// Adds a file whatever its name is.
    pub fn add_own(&mut self, path: &str, content: impl Read, executable: bool) -> Result<()> {
        self.entries_seen += 1;
        // Archives that will be opened do not count. `check_totals` is exact, once they are known.
        let allow = |archives: usize| if self.keeps_all { 0 } else { archives };
        if self.entries_seen > MOST_FILES + allow(unpack::MOST_ARCHIVES) {
            return Err(bounds::too_many_files());
        }
        if path.matches('/').count() > DEEPEST_FOLDER + allow(unpack::DEEPEST_ARCHIVE) {
            return Err(bounds::too_deep());
        }
        let bytes = self.read_within_limit(path, content)?;
        self.insert(File { path: path.into(), bytes: bytes.into(), executable })
    }

    /// Sizes are counted as they are read, since an archive's own word for them means nothing.
    fn read_within_limit(&mut self, path: &str, mut content: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let start = content.by_ref().take(archive::MAGIC_BYTES).read_to_end(&mut bytes);
        let is_archive = !self.keeps_all && Format::of(path, &bytes).is_some();
        let (count, most) = match is_archive {
            true => (&mut self.packed_bytes, MOST_PACKED_BYTES),
            false => (&mut self.bytes_read, MOST_BYTES),
        };
        let room = most.saturating_sub(*count + bytes.len() as u64);
        let read = start.and_then(|_| content.take(room + 1).read_to_end(&mut bytes));
        *count += bytes.len() as u64;
        self.bytes_unpacked += bytes.len() as u64;
        read.map_err(|error| error!(Student, "{path} cannot be read").caused_by(error))?;
        if *count > most {
            return Err(if is_archive {
                bounds::too_much_packed()
            } else {
                bounds::too_many_bytes()
            });
        }
        Ok(bytes)
    }

    fn insert(&mut self, file: File) -> Result<()> {
        if self.files.get(&file.path).is_some_and(|known| known.bytes != file.bytes) {
            bail!(Student, "it has two files named {}", file.path);
        }
        self.files.insert(file.path.clone(), file);
        Ok(())
    }

    /// Adds the regular file at `real`.
    pub fn add_file(&mut self, path: &str, real: &Path) -> Result<()> {
        let opened = fs::File::open(real).and_then(|file| Ok((file.metadata()?, file)));
        match opened {
            Ok((metadata, file)) => self.add(path, file, is_executable(&metadata)),
            Err(_) if self.role(path) != Role::Own => Ok(()),
            Err(error) => Err(error!(Student, "{path} cannot be read").caused_by(error)),
        }
    }

    /// Adds all but the litter and the `excluded` real paths, with `prefix` before each path.
    pub fn add_folder(&mut self, prefix: &str, real: &Path, excluded: &[PathBuf]) -> Result<()> {
        folder::read(prefix, real, excluded, self)
    }

    pub fn finish(mut self, name: String, result: Result<()>) -> Submission {
        let result = result.and_then(|()| if self.keeps_all { Ok(()) } else { self.sort_out() });
        let work = result.and_then(|()| self.take_work());
        let refused =
            |why: Error| Submission { refusal: Some(why.to_string()), ..Default::default() };
        Submission { name, warnings: self.warnings, ..work.unwrap_or_else(refused) }
    }

    fn take_work(&mut self) -> Result<Submission> {
        // The name of an archive that holds everything is no part of the work.
        let holds_all = |archive: &&String| {
            !self.files.is_empty() && self.files.keys().all(|path| path.starts_with(*archive))
        };
        let top = self.opened.first().filter(|it| it.matches('/').count() == 1).filter(holds_all);
        let inner = |path: &str| path.strip_prefix(top.map_or("", |top| top)).map(String::from);
        let moved = |file: File| Some(File { path: inner(&file.path)?, ..file });
        let passed_over = self.passed_over.iter().map(|it| inner(it).unwrap_or_else(|| it.clone()));
        let work = Submission {
            passed_over: passed_over.collect(),
            files: take(&mut self.files).into_values().filter_map(moved).collect(),
            support: take(&mut self.support).into_values().filter_map(moved).collect(),
            ..Submission::default()
        };
        // What is kept whole came from a disk.
        if !self.keeps_all {
            bounds::check_names(&work)?;
        }
        Ok(work)
    }

    /// Makes the decisions that need to know of all the files.
    fn sort_out(&mut self) -> Result<()> {
        self.drop_environments();
        self.open_archives()?;
        self.drop_environments();
        self.check_totals()?;
        let is_data = |file: &&File| {
            let is_output = has_ending(&file.path, "o class") || file.bytes.contains(&0);
            !is_output && file_name(&file.path) != PLACEHOLDER && self.is_quoted(&file.path)
        };
        for file in self.support.values().filter(is_data).cloned().collect::<Vec<_>>() {
            self.support.remove(&file.path);
            self.passed_over.remove(&file.path);
            self.insert(file)?;
        }
        self.drop_stale_objects();
        self.keep_empty_folders();
        Ok(())
    }

    /// An archive may list an environment's files before the one that marks it.
    fn drop_environments(&mut self) {
        let made = self.files.keys().filter(|path| self.is_in_environment(path));
        for path in made.cloned().collect::<Vec<_>>() {
            self.files.remove(&path);
            self.pass_over(&path);
        }
    }

    /// A build tool might take an old object for the result of today's source.
    fn drop_stale_objects(&mut self) {
        let stem = |path: &str| file_name(path).split(['.', '$']).next().map(String::from);
        let sources = self.files.keys().filter(|path| is_source(path) && !is_header(path));
        let sources: HashSet<_> = sources.map(|path| stem(path)).collect();
        self.support.retain(|path, _| {
            let is_output = pattern!(r"(^|/)(target|build|out|bin)/.*\.class$").is_match(path);
            let has_source = has_ending(path, "o obj class") && sources.contains(&stem(path));
            !is_output && !has_source
        });
    }

    fn keep_empty_folders(&mut self) {
        for folder in take(&mut self.folders).into_iter().rev() {
            let is_used = |files: &BTreeMap<String, File>| {
                let mut ends = folder.match_indices('/').map(|(at, _)| &folder[..at]);
                files.range(folder.clone()..).next().is_some_and(|it| it.0.starts_with(&folder))
                    || ends.any(|path| files.contains_key(path))
            };
            let is_plain = self.role(&folder) == Role::Own;
            let fits = self.support.len() < MOST_SUPPORT_FILES
                && folder.split('/').count() <= DEEPEST_FOLDER;
            if is_plain && fits && !is_used(&self.files) && !is_used(&self.support) {
                let file = File::new(format!("{folder}{PLACEHOLDER}"), "");
                self.support.insert(file.path.clone(), file);
            }
        }
    }
}
