//! Hashes and seeds that are the same on every machine and in every release.

use std::path::Path;
use std::{fs, io};

use crate::files::File;

/// A hash of several parts, in which no part can run into the next.
#[derive(Clone, Default)]
pub struct Fingerprint(blake3::Hasher);

impl Fingerprint {
    pub fn of<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Self {
        let mut fingerprint = Self::default();
        parts.into_iter().for_each(|part| fingerprint.add(part));
        fingerprint
    }

    pub fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update(&(bytes.as_ref().len() as u64).to_le_bytes()).update(bytes.as_ref());
    }

    /// Like [`Self::add`] of the file's bytes, without holding them all.
    pub fn add_from_disk(&mut self, path: &Path) -> io::Result<()> {
        let file = fs::File::open(path)?;
        self.0.update(&file.metadata()?.len().to_le_bytes()).update_reader(file).map(drop)
    }

    pub fn add_files<'a>(&mut self, files: impl IntoIterator<Item = &'a File>) {
        for file in files {
            self.add(&file.path);
            self.add(&file.bytes);
            self.add([u8::from(file.executable)]);
        }
    }

    pub fn to_bytes(&self) -> [u8; 32] {
        self.0.finalize().into()
    }

    pub fn to_hex(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }

    pub fn to_seed(&self) -> u64 {
        let mut seed = [0; 8];
        self.0.finalize_xof().fill(&mut seed);
        u64::from_le_bytes(seed)
    }
}
