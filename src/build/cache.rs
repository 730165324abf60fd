//! Remembers builds by everything that went into them. A damaged entry is built again.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::Product;
use crate::error::Result;
use crate::files::{File, set_mode};
use crate::hash::Fingerprint;
use crate::runner::{TemporaryFolder, remove_abandoned};

pub const UNUSED_FOR_TOO_LONG: Duration = Duration::from_secs(30 * 24 * 3600);
/// The cache's folders of installed packages, and of builds that are being written.
pub const PACKAGES: &str = "packages";
const DRAFTS: &str = "drafts";

pub fn default_cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("GRADER_CACHE").filter(|path| !path.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("grader")))
}

/// The first line of an entry. The files' bytes follow it, and then a checksum of the whole.
#[derive(Serialize, Deserialize)]
struct Header {
    product: Product,
    files: Vec<(String, usize, bool)>,
}

type Slot = Arc<Mutex<Option<Product>>>;

#[derive(Clone)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// What many submissions need, such as a harness, so that one thread builds it for all.
    shared: Arc<Mutex<HashMap<String, Slot>>>,
}

impl Cache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        if let Some(folder) = &folder {
            remove_abandoned(&folder.join(DRAFTS));
            remove_abandoned(&folder.join(PACKAGES));
        }
        Self { folder: folder.map(|folder| folder.join("builds")), shared: Arc::default() }
    }

    /// The folder that holds the builds' own.
    pub fn root(&self) -> Option<&Path> {
        self.folder.as_deref()?.parent()
    }

    pub fn remember(
        &self,
        key: Fingerprint,
        build: impl FnOnce() -> Result<Product>,
    ) -> Result<Product> {
        let Some(folder) = &self.folder else { return build() };
        let path = folder.join(key.to_hex());
        if let Some(product) = read(&path) {
            tracing::debug!("build cache hit: {}", path.display());
            return Ok(product);
        }
        let product = build()?;
        // What failed may have lacked a header or a library, wherever that is installed later.
        let has_failed = !product.is_built && !product.notes.log.is_empty();
        if !product.was_cut_short && !has_failed {
            // A cache that cannot be written only costs time.
            _ = write(folder, &path, &product);
        }
        Ok(product)
    }

    pub fn share(
        &self,
        key: Fingerprint,
        build: impl FnOnce() -> Result<Product>,
    ) -> Result<Product> {
        let mut slots = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = slots.entry(key.to_hex()).or_default().clone();
        drop(slots);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(product) = &*slot {
            tracing::debug!("build cache hit: {} in memory", key.to_hex());
            return Ok(product.clone());
        }
        Ok(slot.insert(self.remember(key, build)?).clone())
    }
}

fn read(path: &Path) -> Option<Product> {
    let whole = Bytes::from(fs::read(path).ok()?);
    let (entry, checksum) = whole.split_last_chunk::<32>()?;
    if blake3::hash(entry) != *checksum {
        return None;
    }
    let (header, mut rest) = entry.split_at(memchr::memchr(b'\n', entry)? + 1);
    let Header { mut product, files } = serde_json::from_slice(header).ok()?;
    for (path, length, executable) in files {
        let bytes = whole.slice_ref(rest.split_off(..length)?);
        product.files.push(File { path, bytes, executable });
    }
    _ = fs::File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
    Some(product)
}

fn write(folder: &Path, path: &Path, product: &Product) -> io::Result<()> {
    let files =
        product.files.iter().map(|file| (file.path.clone(), file.bytes.len(), file.executable));
    let mut entry =
        serde_json::to_vec(&Header { product: product.clone(), files: files.collect() })?;
    entry.push(b'\n');
    product.files.iter().for_each(|file| entry.extend_from_slice(&file.bytes));
    let checksum = blake3::hash(&entry);
    entry.extend(checksum.as_bytes());

    // Readable by its owner alone, as it may hold the reference or a student's source.
    let drafts = folder.with_file_name(DRAFTS);
    fs::create_dir_all(folder).and(fs::create_dir_all(&drafts))?;
    let temporary = TemporaryFolder::create_in(&drafts)?;
    let draft = temporary.path().join("entry");
    fs::write(&draft, entry)?;
    set_mode(&draft, 0o600)?;
    fs::rename(draft, path)?;
    // Now and then is often enough, and keeps a class from listing the folder for every student.
    if checksum.as_bytes()[0] < 4 {
        forget_unused(folder)?;
    }
    Ok(())
}

fn forget_unused(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        if entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > UNUSED_FOR_TOO_LONG) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
