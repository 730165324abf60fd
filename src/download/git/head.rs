//! Finds the commit that a repository's HEAD names, by reading the files that say so.

use super::objects::is_hash;
use crate::download::store::{Node, Store};
use crate::error::{Result, bail, error};

const LARGEST_REFS: u64 = 16 << 20;
/// As in git.
const MOST_INDIRECTIONS: usize = 5;

/// None if nothing has been committed or fetched yet.
pub fn commit(store: &Store, git: &Node) -> Result<Option<String>> {
    // Each step is to something that its folder lists, so none leads out, and no link is followed.
    let find = |path: &str| {
        path.split('/').try_fold(git.clone(), |folder, name| store.child(&folder, name))
    };
    let read = |path: &str| -> Result<Option<String>> {
        let bytes = find(path).map(|file| store.head(&file, LARGEST_REFS)).transpose()?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).trim().into()))
    };
    if find("reftable").is_some() {
        bail!(Student, "its branches are in a reftable: clone it with --ref-format=files");
    }
    let packed = read("packed-refs")?.unwrap_or_default();
    let mut name = String::from("HEAD");
    for _ in 0..MOST_INDIRECTIONS {
        let in_packed =
            || packed.lines().find_map(|line| line.strip_suffix(&name)?.strip_suffix(' '));
        let Some(value) = read(&name)?.or_else(|| in_packed().map(Into::into)) else {
            let refs_in = |path| find(path).and_then(|folder| store.children(&folder).ok());
            let has_any = |path| refs_in(path).is_some_and(|refs| !refs.is_empty());
            let has_refs =
                || packed.contains(" refs/") || has_any("refs/heads") || has_any("refs/remotes");
            if name == "HEAD" || has_refs() {
                bail!(Student, "its repository has no {name}");
            }
            return Ok(None);
        };
        match value.strip_prefix("ref:") {
            Some(next) => name = next.trim().into(),
            None if is_hash(&value) => return Ok(Some(value)),
            None => break,
        }
    }
    Err(error!(Student, "its repository's HEAD names no commit"))
}
