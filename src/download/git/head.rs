//! Finds the commit that a repository's HEAD names, and its tags, by reading the files that say so.

use super::objects::is_hash;
use crate::download::store::{Node, Store};
use crate::error::{Result, bail, error};

const LARGEST_REFS: u64 = 16 << 20;
/// As in git.
const MOST_INDIRECTIONS: usize = 5;

/// Each step is to something that its folder lists, so none leads out, and no link is followed.
fn find(store: &Store, git: &Node, path: &str) -> Option<Node> {
    path.split('/').try_fold(git.clone(), |folder, name| store.child(&folder, name))
}

fn read(store: &Store, git: &Node, path: &str) -> Result<Option<String>> {
    let bytes = find(store, git, path).map(|file| store.head(&file, LARGEST_REFS)).transpose()?;
    Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).trim().into()))
}

/// The names of the tags under `submit/`.
pub fn submit_tags(store: &Store, git: &Node) -> Result<Vec<String>> {
    let packed = read(store, git, "packed-refs")?.unwrap_or_default();
    let packed = packed.lines().filter_map(|line| Some(line.split_once(" refs/tags/submit/")?.1));
    let loose = find(store, git, "refs/tags/submit").map(|it| store.children(&it)).transpose()?;
    Ok(packed.chain(loose.iter().flatten().map(Node::name)).map(String::from).collect())
}

/// None if nothing has been committed or fetched yet.
pub fn commit(store: &Store, git: &Node) -> Result<Option<String>> {
    let (find, read) = (|path: &str| find(store, git, path), |path: &str| read(store, git, path));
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
