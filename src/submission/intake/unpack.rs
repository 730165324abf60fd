//! Opens the archives that hold work, and leaves whole those that the work reads or links.

use std::collections::VecDeque;

use memchr::memmem;

use super::archive::{self, Format, is_jar, is_zip};
use super::litter::{has_ending, is_among, is_source};
use super::{Intake, MOST_BYTES, MOST_PACKED_BYTES, bounds};
use crate::error::{Result, bail};
use crate::files::File;
use crate::paths::{extension, file_name, folder_of};

pub const DEEPEST_ARCHIVE: usize = 3;
pub const MOST_ARCHIVES: usize = 200;
/// Looking into archives that then stay whole counts too.
const MOST_UNPACKED: u64 = 8 * MOST_BYTES;

struct Archive {
    file: File,
    format: Format,
    /// How many others it lies within.
    depth: usize,
}

fn archives<'a>(files: impl Iterator<Item = &'a File>, depth: usize) -> Vec<Archive> {
    let archive = |file: &File| {
        let format = Format::of(&file.path, &file.bytes)?;
        (!archive::is_document(file)).then(|| Archive { file: file.clone(), format, depth })
    };
    files.filter_map(archive).collect()
}

fn is_program(file: &File) -> bool {
    is_source(&file.path) || has_ending(&file.path, "sh") || file.looks_runnable()
}

fn is_recipe(file: &File) -> bool {
    is_among(file_name(&file.path), "makefile gnumakefile cmakelists.txt")
}

impl Intake {
    pub(super) fn open_archives(&mut self) -> Result<()> {
        let mut pending = VecDeque::from(archives(self.files.values(), 0));
        let mut looked_at = 0;
        while !pending.is_empty() {
            // What becomes of jars and data depends on the source that the others hold.
            let mut put_off = Vec::new();
            while let Some(archive) = pending.pop_front() {
                looked_at += 1;
                if looked_at > MOST_ARCHIVES {
                    return self.stop_opening();
                } else if self.is_named_by_program(&archive.file) {
                    continue;
                } else if is_jar(&archive.file) {
                    put_off.push(archive);
                    continue;
                }
                match self.look_into(&archive) {
                    Ok(inside) if inside.files.values().any(is_program) => {
                        pending.extend(self.take_in(&archive, inside)?)
                    }
                    _ => put_off.push(archive),
                }
            }
            let has_program = self.files.values().any(is_program);
            let has_source = self.files.keys().any(|path| is_source(path));
            for archive in put_off {
                let is_wanted = match &archive.file {
                    file if is_jar(file) => !has_source && archive::is_jar_of_source(file),
                    file => !has_program || (is_zip(&file.path) && !self.is_mentioned(".zip")),
                };
                if is_wanted {
                    let inside = self.look_into(&archive)?;
                    pending.extend(self.take_in(&archive, inside)?);
                }
            }
        }
        Ok(())
    }

    /// So many archives beside a program are its data.
    fn stop_opening(&mut self) -> Result<()> {
        if !self.files.values().any(is_program) {
            bail!(Student, "it has more than {MOST_ARCHIVES} archives");
        }
        self.warn(format!("only the first {MOST_ARCHIVES} archives were looked into"));
        Ok(())
    }

    /// Whether source has its name in quotes, as it would to open it.
    pub(super) fn is_quoted(&self, path: &str) -> bool {
        let name = file_name(path).as_bytes();
        let quotes = |text: &[u8]| {
            memmem::find_iter(text, name).any(|at| {
                let (before, after) = (text[..at].last(), text.get(at + name.len()));
                matches!((before, after), (Some(b'"' | b'\'' | b'/'), Some(b'"' | b'\'')))
            })
        };
        self.files.values().any(|file| is_source(&file.path) && quotes(&file.bytes))
    }

    fn is_mentioned(&self, text: &str) -> bool {
        let mut users = self.files.values().filter(|file| is_program(file) || is_recipe(file));
        users.any(|file| memmem::find(&file.bytes, text.as_bytes()).is_some())
    }

    /// A tar that a Makefile names is a library to unpack, or a copy of the source beside it.
    fn is_named_by_program(&self, file: &File) -> bool {
        let name = file_name(&file.path);
        let names_it = |recipe: &File| {
            is_recipe(recipe) && memmem::find(&recipe.bytes, name.as_bytes()).is_some()
        };
        let is_in_recipe =
            || self.files.values().any(names_it) && self.files.keys().any(|path| is_source(path));
        extension(name).is_some() && (self.is_quoted(name) || (!is_zip(name) && is_in_recipe()))
    }

    fn look_into(&mut self, Archive { file, format, depth }: &Archive) -> Result<Intake> {
        if *depth == DEEPEST_ARCHIVE {
            bail!(Student, "it has archives more than {DEEPEST_ARCHIVE} deep within archives");
        } else if self.bytes_unpacked > MOST_UNPACKED {
            bail!(Student, "its archives hold too much to be looked into");
        }
        let Self { bytes_read, entries_seen, support_bytes, .. } = *self;
        let mut inside = Intake { bytes_read, entries_seen, support_bytes, ..Intake::default() };
        let result = archive::read(file, *format, &mut inside);
        self.bytes_unpacked += inside.bytes_unpacked;
        if let Some(lone) = result? {
            let beside = format!("{}{}", folder_of(&file.path), lone.path);
            let is_taken = self.files.keys().any(|path| {
                *path != file.path && (*path == beside || path.starts_with(&format!("{beside}/")))
            });
            let path = if is_taken { format!("{}/{}", file.path, lone.path) } else { beside };
            inside.files.insert(path.clone(), File { path, ..lone });
        }
        Ok(inside)
    }

    /// Puts what is inside an archive in its place, and returns the archives among that.
    fn take_in(&mut self, archive: &Archive, inside: Intake) -> Result<Vec<Archive>> {
        let nested = archives(inside.files.values(), archive.depth + 1);
        self.files.remove(&archive.file.path);
        self.opened.push(format!("{}/", archive.file.path));
        (self.bytes_read, self.entries_seen) = (inside.bytes_read, inside.entries_seen);
        self.packed_bytes =
            self.packed_bytes.saturating_sub(archive.file.bytes.len() as u64) + inside.packed_bytes;
        if self.packed_bytes > MOST_PACKED_BYTES {
            return Err(bounds::too_much_packed());
        }
        self.support_bytes = inside.support_bytes;
        self.support.extend(inside.support);
        self.folders.extend(inside.folders);
        self.environments.extend(inside.environments);
        inside.passed_over.iter().for_each(|path| self.pass_over(path));
        inside.warnings.into_iter().for_each(|warning| self.warn(warning));
        inside.files.into_values().try_for_each(|file| self.insert(file))?;
        Ok(nested)
    }
}
