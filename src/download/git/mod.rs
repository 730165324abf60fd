//! Reads a cloned repository's history, and its files as they were at a given time.
//!
//! Git never sees the student's repository. It is given a copy of the objects alone, and is asked
//! for them by hash, so no configuration, hook, attribute, alternate or replacement has a say.
//! It is a process and not a library, so that a damaged pack can be stopped without ending the run.

mod head;
mod history;
mod objects;

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::store::{Node, Store, as_prefix};
use crate::error::{Result, bail, error};
use crate::submission::{Intake, is_litter, is_litter_folder};
use history::History;
use objects::Objects;

/// Trees can share subtrees, so a tiny repository may name files without end.
const MOST_NAMES: usize = 100_000;
const LONGEST_PATH: usize = 4096;

fn contents(store: &Store, node: &Node) -> Result<Vec<Node>> {
    let mut children = store.children(node)?;
    children.retain(|child| {
        if child.is_folder() { !is_litter_folder(child.name()) } else { !is_litter(child.name()) }
    });
    Ok(children)
}

/// The `.git` of a folder, or else of those directly in it.
pub fn clones(store: &Store, node: &Node) -> Vec<Node> {
    let inner =
        || contents(store, node).into_iter().flatten().filter_map(|it| store.child(&it, ".git"));
    store.child(node, ".git").map_or_else(|| inner().collect(), |git| vec![git])
}

/// Each time as of which a clone reads otherwise, with the commit. If its history breaks off, as a
/// shallow clone's does, what came before stands as an attempt that cannot be read.
pub fn commits(store: &Store, git: &Node) -> Result<BTreeMap<Timestamp, Option<String>>> {
    let mut commits = BTreeMap::new();
    let Some(mut history) = History::open(store, git)? else { return Ok(commits) };
    while let Some(step) = history.step().transpose() {
        let (time, hash) = match step {
            Ok(commit) => (commit.time, Some(commit.hash)),
            Err(why) if commits.is_empty() => return Err(why),
            Err(_) => (Timestamp::UNIX_EPOCH, None),
        };
        commits.entry(time).or_insert(hash);
    }
    Ok(commits)
}

/// Like [`Store::add`], but for the folder, or those directly in it, that are clones.
pub fn add_as_of(
    store: &Store,
    node: &Node,
    path: &str,
    as_of: Timestamp,
    intake: &mut Intake,
) -> Result<()> {
    if let Some(git) = store.child(node, ".git") {
        return add_clone(store, &git, path, as_of, intake);
    }
    let children = contents(store, node)?;
    if children.iter().all(|child| store.child(child, ".git").is_none()) {
        return store.add(node, path, intake);
    }
    children.iter().try_for_each(|child| {
        let path = as_prefix(path) + child.name();
        match store.child(child, ".git") {
            Some(git) => add_clone(store, &git, &path, as_of, intake),
            None => store.add(child, &path, intake),
        }
    })
}

fn add_clone(
    store: &Store,
    git: &Node,
    path: &str,
    as_of: Timestamp,
    intake: &mut Intake,
) -> Result<()> {
    let Some(mut history) = History::open(store, git)? else {
        intake.warn("the repository has no commits".into());
        return Ok(());
    };
    while let Some(commit) = history.step()? {
        if commit.time <= as_of {
            return add_tree(&mut history.objects, commit.tree, &as_prefix(path), intake);
        }
    }
    Ok(())
}

fn add_tree(objects: &mut Objects, top: String, prefix: &str, intake: &mut Intake) -> Result<()> {
    let hash_bytes = top.len() / 2;
    let mut trees = vec![(String::new(), top)];
    let mut names = 0;
    while let Some((folder, tree)) = trees.pop() {
        let bytes = objects.read(&tree, "tree")?;
        let mut rest = bytes.as_slice();
        while !rest.is_empty() {
            let (mode, name, hash) = next_in_tree(&mut rest, hash_bytes)
                .ok_or_else(|| error!(Student, "its tree {tree} is damaged"))?;
            let inner = format!("{folder}{name}");
            names += 1;
            if names > MOST_NAMES || inner.len() > LONGEST_PATH {
                bail!(Student, "its commit has too many files, or folders that are too deep");
            }
            if ["", ".", ".."].contains(&name.as_str()) || name.contains('/') {
                bail!(Student, "its commit has an entry, {inner}, that leads out of it");
            }
            let path = format!("{prefix}{inner}");
            match mode & 0o170_000 {
                0o040_000 if !intake.wants(&format!("{path}/")) => {}
                0o040_000 => trees.push((inner + "/", hash)),
                _ if !intake.wants(&path) => {}
                0o120_000 => intake.skip(&path, "is a symbolic link, and was not followed"),
                0o160_000 => intake.warn(format!("{path} is a submodule, and was not read")),
                _ => objects
                    .stream(&hash, "blob", |blob| intake.add(&path, blob, mode & 0o100 != 0))?,
            }
        }
    }
    Ok(())
}

/// An entry is its mode in octal, a space, its name, a zero byte and its hash.
fn next_in_tree(rest: &mut &[u8], hash_bytes: usize) -> Option<(u32, String, String)> {
    let (label, after) = rest.split_at(memchr::memchr(0, rest)?);
    let (hash, after) = after[1..].split_at_checked(hash_bytes)?;
    *rest = after;
    let label = String::from_utf8_lossy(label);
    let (mode, name) = label.split_once(' ')?;
    let hash = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    Some((u32::from_str_radix(mode, 8).ok()?, name.into(), hash))
}
