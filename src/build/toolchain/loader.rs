//! What an ELF file asks of the dynamic loader.

use std::fs;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use elf::ElfStream;
use elf::abi::{DT_NEEDED, DT_RPATH, DT_RUNPATH, PT_INTERP};
use elf::endian::AnyEndian;

const LONGEST_PATH: u64 = 4096;
const MOST_ENTRIES: usize = 256;

#[derive(Default)]
pub struct Links {
    pub loader: Option<PathBuf>,
    /// Its RUNPATH.
    pub folders: Vec<PathBuf>,
    pub libraries: Vec<String>,
}

pub fn of_bytes(bytes: &[u8]) -> Option<Links> {
    read(Cursor::new(bytes))
}

/// With `$ORIGIN` filled in.
pub fn of_file(path: &Path) -> Option<Links> {
    let mut links = read(fs::File::open(path).ok()?)?;
    for folder in &mut links.folders {
        if let Ok(rest) = folder.strip_prefix("$ORIGIN").or(folder.strip_prefix("${ORIGIN}")) {
            *folder = path.parent()?.join(rest);
        }
    }
    Some(links)
}

fn read(mut source: impl Read + Seek) -> Option<Links> {
    let mut file = ElfStream::<AnyEndian, _>::open_stream(&mut source).ok()?;
    let loader = file.segments().iter().find(|segment| segment.p_type == PT_INTERP);
    let loader = loader.map(|segment| segment.p_offset);
    let names = file.section_header_by_name(".dynstr").ok()??.sh_offset;
    let entries: Vec<_> = file.dynamic().ok()??.iter().take(MOST_ENTRIES).collect();
    let mut text_at = |offset: u64| {
        let mut bytes = Vec::new();
        source.seek(SeekFrom::Start(offset)).ok()?;
        source.by_ref().take(LONGEST_PATH).read_to_end(&mut bytes).ok()?;
        bytes.truncate(memchr::memchr(0, &bytes)?);
        String::from_utf8(bytes).ok()
    };
    let mut links =
        Links { loader: loader.and_then(&mut text_at).map(PathBuf::from), ..Links::default() };
    for entry in entries {
        let mut text = || text_at(names.checked_add(entry.d_val())?);
        match entry.d_tag {
            DT_NEEDED => links.libraries.extend(text()),
            DT_RPATH | DT_RUNPATH => {
                links.folders.extend(text().unwrap_or_default().split(':').map(PathBuf::from))
            }
            _ => (),
        }
    }
    Some(links)
}
