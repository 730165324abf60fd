//! Reads an archive into memory. Nothing in it is ever written under a name that it chose.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::read::ZipFileEntry;

use super::litter::{has_ending, is_source};
use super::{Intake, MOST_BYTES};
use crate::error::{Result, bail, error};
use crate::files::File;
use crate::paths::{file_name, file_stem};

/// So much of a file shows its format.
pub const MAGIC_BYTES: u64 = 512;
/// In KiB. `xz -9` needs 65 MiB.
const MOST_XZ_MEMORY: u32 = 128 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Zip,
    Tar,
    Gzip,
    Bzip2,
    Xz,
}

impl Format {
    /// The contents decide. The name counts only where they say nothing.
    pub fn of(path: &str, bytes: &[u8]) -> Option<Self> {
        let has = |at: usize, magic: &[u8]| bytes.get(at..at + magic.len()) == Some(magic);
        match bytes {
            _ if has(257, b"ustar\0") || has(257, b"ustar  \0") => Some(Self::Tar),
            [b'P', b'K', 3, 4, ..] => Some(Self::Zip),
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', ..] if has(4, b"1AY&SY") => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            _ if is_zip(path) => Some(Self::Zip),
            _ => has_ending(path, "tar").then_some(Self::Tar),
        }
    }
}

pub fn is_zip(path: &str) -> bool {
    has_ending(path, "zip")
}

/// An entry's path, with `/` between its parts. Many archivers write UTF-8 without saying so, and
/// any other name is read as code page 437, which at least keeps different names different.
pub fn entry_name(entry: &ZipFileEntry) -> String {
    let raw = entry.name_raw();
    let name = entry.name().unwrap_or_else(|_| String::from_utf8_lossy(raw));
    // In Shift JIS, GBK and Big5, the byte of a backslash may be the second half of a character.
    let is_half = str::from_utf8(raw).is_err() && raw.contains(&b'/');
    name.replace('\\', if is_half { "_" } else { "/" })
}

/// The names in a zip. There are none in anything else.
pub fn zip_names(bytes: &[u8]) -> Vec<String> {
    let Ok(archive) = ZipArchive::new(Cursor::new(bytes)) else { return Vec::new() };
    let entries = (0..archive.len()).filter_map(|index| archive.by_index_data(index).ok());
    entries.map(|entry| entry_name(&entry)).collect()
}

/// Whether it is a document or an installable package, which is a zip only by the way.
pub fn is_document(file: &File) -> bool {
    let is_mark = |name: &String| ["[Content_Types].xml", "mimetype"].contains(&name.as_str());
    has_ending(&file.path, "docx xlsx pptx odt ods odp pages numbers whl egg npz apk")
        || zip_names(&file.bytes).iter().any(is_mark)
}

pub fn is_jar(file: &File) -> bool {
    has_ending(&file.path, "jar") && file.bytes.starts_with(b"PK")
}

pub fn is_jar_of_source(file: &File) -> bool {
    let names = zip_names(&file.bytes);
    let has_classes = names.iter().any(|name| has_ending(name, "class"));
    // Among classes, a script or a query is a resource.
    names.iter().any(|name| if has_classes { has_ending(name, "java") } else { is_source(name) })
}

/// Whether `java -jar` can start it.
pub fn is_runnable_jar(file: &File) -> bool {
    let manifest = || {
        let mut archive = ZipArchive::new(Cursor::new(&file.bytes)).ok()?;
        let mut text = Vec::new();
        archive.by_name("META-INF/MANIFEST.MF").ok()?.take(1 << 20).read_to_end(&mut text).ok()?;
        memchr::memmem::find(&text, b"Main-Class:")
    };
    is_jar(file) && manifest().is_some()
}

/// Adds the entries under the archive's path, as if it were a folder. A file that is only
/// compressed is not added but returned, under its name without the ending.
pub fn read(file: &File, format: Format, intake: &mut Intake) -> Result<Option<File>> {
    let (path, packed) = (file.path.as_str(), &file.bytes[..]);
    let stream: Box<dyn Read> = match format {
        Format::Zip => return read_zip(path, packed, intake).map(|()| None),
        Format::Tar => return read_tar(path, packed, intake).map(|()| None),
        Format::Gzip => Box::new(flate2::read::MultiGzDecoder::new(packed)),
        Format::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(packed)),
        Format::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(packed, true, MOST_XZ_MEMORY)),
    };
    let name = match file_stem(path) {
        stem if has_ending(path, "gz bz2 xz") && !stem.trim_matches('.').is_empty() => stem,
        _ => file_name(path),
    };
    let before = intake.packed_bytes;
    let bytes = intake.read_within_limit(name, stream)?;
    if Format::of(name, &bytes) != Some(Format::Tar) {
        return Ok(Some(File { path: name.into(), bytes: bytes.into(), ..file.clone() }));
    }
    // Its entries are counted in its place.
    intake.packed_bytes = before;
    read_tar(path, &bytes, intake).map(|()| None)
}

/// The path of an entry within the submission. A folder's ends in `/`.
fn place(archive: &str, name: &str) -> Result<Option<String>> {
    let parts: Vec<&str> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    if parts.contains(&"..") || name.contains('\0') {
        bail!(Student, "{archive} has an entry, {name}, that leads out of it");
    }
    let end = if name.ends_with('/') { "/" } else { "" };
    Ok((!parts.is_empty()).then(|| format!("{archive}/{}{end}", parts.join("/"))))
}

fn read_zip(path: &str, bytes: &[u8], intake: &mut Intake) -> Result<()> {
    let broken = |error| error!(Student, "{path} cannot be read as a zip").caused_by(error);
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    if archive.has_duplicate_names() {
        intake.warn(format!("{path} has entries of the same name, of which the last was read"));
    }
    for entry in (0..archive.len()).flat_map(|index| archive.by_index_data(index)) {
        place(path, &entry_name(&entry))?.inspect(|inner| intake.foresee(inner));
    }
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(broken)?;
        let Some(inner) = place(path, &entry_name(&entry))? else { continue };
        if !intake.wants(&inner) || inner.ends_with('/') {
            continue;
        }
        if entry.is_symlink() {
            intake.skip(&inner, "is a symbolic link, and was not followed");
            continue;
        }
        let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mut entry = archive.by_index(index).map_err(broken)?;
        intake.add(&inner, &mut entry as &mut dyn Read, executable)?;
    }
    Ok(())
}

fn read_tar(path: &str, bytes: &[u8], intake: &mut Intake) -> Result<()> {
    let broken = |error| error!(Student, "{path} cannot be read as a tar").caused_by(error);
    intake.bytes_unpacked += (bytes.len() as u64).min(MOST_BYTES);
    let open = || tar::Archive::new(Cursor::new(bytes));
    for entry in open().entries_with_seek().map_err(broken)?.map_while(Result::ok) {
        place(path, &String::from_utf8_lossy(&entry.path_bytes()))?
            .inspect(|it| intake.foresee(it));
    }
    let mut archive = open();
    for entry in archive.entries_with_seek().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        let kind = entry.header().entry_type();
        let end = if kind.is_dir() { "/" } else { "" };
        let name = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/") + end;
        let Some(inner) = place(path, &name)? else { continue };
        // A file that was named twice to `tar` is there as a link to itself.
        let is_repeat = kind.is_hard_link() && intake.files.contains_key(&inner);
        let is_no_file = kind.is_pax_global_extensions() || is_repeat;
        if is_no_file || !intake.wants(&inner) || inner.ends_with('/') {
            continue;
        }
        if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
            // `tar -u` appends a newer version.
            intake.files.remove(&inner);
            let executable = entry.header().mode().is_ok_and(|mode| mode & 0o100 != 0);
            intake.add(&inner, &mut entry, executable)?;
        } else {
            intake.skip(&inner, "is a link or a special file, and was not opened");
        }
    }
    Ok(())
}
