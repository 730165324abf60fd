//! The grader's own binary, for a service that cannot build it.

use std::path::Path;

use elf::ElfBytes;
use elf::abi::{EM_X86_64, PT_INTERP};
use elf::endian::AnyEndian;

use crate::error::{Result, bail};
use crate::files;
use crate::runner::own_program;

const ADVICE: &str = "Build a static one on x86-64 Linux with RUSTFLAGS='-C target-feature=+crt-static' \
    cargo build --release --target x86_64-unknown-linux-gnu, and name it with --binary";

/// An x86-64 Ubuntu.
pub struct Host {
    pub name: &'static str,
    /// The N of its glibc 2.N.
    pub glibc: u32,
}

/// The bytes of `path`, or of this program, if they can run on `host`.
pub fn for_host(path: Option<&Path>, host: &Host) -> Result<Vec<u8>> {
    let path = path.map_or_else(own_program, |path| Ok(path.to_owned()))?;
    let bytes = files::read(&path)?;
    if let Some(why) = obstacle(&bytes, host) {
        bail!(Usage, "{} cannot serve on {}: {why}. {ADVICE}", path.display(), host.name);
    }
    Ok(bytes)
}

fn obstacle(bytes: &[u8], host: &Host) -> Option<String> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(bytes).ok();
    let Some(file) = file.filter(|file| file.ehdr.e_machine == EM_X86_64) else {
        return Some("it is not an x86-64 Linux program".into());
    };
    let loader = file.segments().into_iter().flatten().find(|segment| segment.p_type == PT_INTERP);
    if let Some(loader) = loader {
        let path = file.segment_data(&loader).unwrap_or_default();
        if !path.starts_with(b"/lib64/ld-linux-x86-64.so.2") {
            return Some("it needs a loader that Ubuntu does not have".into());
        }
        let header = file.section_header_by_name(".dynstr").ok().flatten();
        let names = header.and_then(|header| file.section_data(&header).ok());
        let names = String::from_utf8_lossy(names.map_or(bytes, |(names, _)| names));
        let versions = crate::text::pattern!(r"GLIBC_2\.(\d+)")
            .captures_iter(&names)
            .filter_map(|found| found[1].parse::<u32>().ok());
        if let Some(newest) = versions.max().filter(|newest| *newest > host.glibc) {
            return Some(format!("it needs glibc 2.{newest}, and that has 2.{}", host.glibc));
        }
    }
    memchr::memmem::find(bytes, b"classroom50/result/v1")
        .is_none()
        .then(|| "it is not the grader".into())
}
