//! One open file that many threads read, each at a position of its own.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub struct SharedFile {
    file: Arc<Mutex<fs::File>>,
    position: u64,
}

impl SharedFile {
    pub fn new(file: fs::File) -> Self {
        Self { file: Arc::new(Mutex::new(file)), position: 0 }
    }

    fn in_place<T>(&mut self, act: impl FnOnce(&mut fs::File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        act(&mut file)
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.in_place(|file| file.read(buffer))?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.in_place(|file| file.seek(to))?;
        Ok(self.position)
    }
}
