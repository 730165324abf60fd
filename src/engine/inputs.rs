//! Keeps generated inputs and the reference's outputs, so that each is made once for a whole class.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use crate::hash::Fingerprint;

/// Where some bytes start in the file, and how many they are.
type Extent = (u64, usize);
type Slot = Mutex<Option<Extent>>;

#[derive(Default)]
pub struct SharedInputs {
    extents: Mutex<HashMap<[u8; 32], Arc<Slot>>>,
    /// It has no name, so no program can open it and no kill leaves it behind.
    file: Mutex<Option<File>>,
}

impl SharedInputs {
    /// Whoever asks while another makes them waits. A failure is not kept, as it may pass.
    pub fn get_or_make(
        &self,
        key: &Fingerprint,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let slot = lock(&self.extents).entry(key.to_bytes()).or_default().clone();
        let mut extent = lock(&slot);
        if let Some(bytes) = extent.and_then(|extent| self.read(extent)) {
            return Ok(bytes);
        }
        let bytes = make()?;
        // A full disk only costs time.
        *extent = self.append(&bytes).ok();
        Ok(bytes)
    }

    fn read(&self, (start, length): Extent) -> Option<Vec<u8>> {
        let (file, mut bytes) = (lock(&self.file), vec![0; length]);
        let mut file = file.as_ref()?;
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        Some(bytes)
    }

    fn append(&self, bytes: &[u8]) -> io::Result<Extent> {
        let mut slot = lock(&self.file);
        let file = slot.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = slot.insert(file);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| (start, bytes.len()))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
