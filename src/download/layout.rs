//! Finds the folder that holds the students, and tells whose layout it has.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::attempts::{self, Upload};
use super::store::{Node, Store};
use super::{
    Download, Entry, Listing, Unplaced, blackboard, brightspace, canvas, gradescope, lone, moodle,
    plain,
};
use crate::error::Result;
use crate::submission::is_zip;
use crate::text::{composed, pattern};

const MOST_WRAPPERS: usize = 4;

/// A folder's contents.
struct Level {
    /// What could be a student's.
    nodes: Vec<Node>,
    unplaced: Vec<Unplaced>,
    is_repository: bool,
}

pub fn recognise(path: &Path, excluded: &[PathBuf]) -> Result<Download> {
    let (store, top) = Store::open(path, excluded)?;
    let mut levels = vec![Level::read(&store, &top)?];
    // Each level after the first is the inside of the only folder of the one before.
    let mut found = None;
    while let Some(level) = levels.last() {
        found = from_lms(&store, &level.nodes);
        let inner = level.only().filter(|only| only.is_folder());
        match inner.filter(|_| found.is_none() && levels.len() <= MOST_WRAPPERS) {
            Some(folder) if let Ok(inner) = Level::read(&store, folder) => levels.push(inner),
            _ => break,
        }
    }
    let (layout, mut listing) = match found {
        Some(found) => found,
        None if let Some(download) = in_only_zip(&levels, excluded) => return Ok(download),
        None => {
            let wraps = |pair: &[Level]| {
                pair[0].only().is_some_and(|only| {
                    lone::is_class(&store, only, &pair[1].nodes, pair[1].is_repository)
                })
            };
            // All that is within a clone is one student's.
            let clone = levels.iter().skip(1).position(|level| level.is_repository);
            let reach = clone.map_or(levels.len(), |outer| outer + 2);
            let depth = levels[..reach].windows(2).rposition(wraps).map_or(0, |outer| outer + 1);
            levels.truncate(depth + 1);
            let mut listing = plain::list(&levels[depth].nodes);
            mark_classes(&store, path, &levels[depth].nodes, &mut listing.entries);
            (plain::LAYOUT, listing)
        }
    };
    let innermost = levels.pop().map(|level| level.unplaced);
    listing.unplaced.extend(innermost.into_iter().flatten());
    listing.unplaced.extend(levels.iter().flat_map(Level::all_but_only));
    if store.has_hidden_entries() {
        let why = "it has entries of the same name, of which the last was read";
        listing.unplaced.push(Unplaced::work(&path.display().to_string(), why));
    }
    Ok(Download { layout, entries: listing.entries, unplaced: listing.unplaced, store })
}

/// One of very few students may in truth be the class, or a section of it.
fn mark_classes(store: &Store, path: &Path, nodes: &[Node], entries: &mut [Entry]) {
    let work = Vec::from_iter(nodes.iter().filter(|node| !plain::is_document(node)));
    let fewest = match work.len() {
        1 => 1,
        2..lone::SMALLEST_CLASS => lone::SMALLEST_CLASS,
        _ => return,
    };
    for node in work {
        let (id, programs) = (composed(plain::id(node)), programs_in(store, node).unwrap_or(0));
        for entry in entries.iter_mut().filter(|entry| entry.id == id && programs >= fewest) {
            entry.may_be_class = Some((path.join(&node.path).display().to_string(), programs));
        }
    }
}

/// How many programs a folder or a zip has that have nothing to do with each other.
fn programs_in(store: &Store, node: &Node) -> Result<usize> {
    let opened = node.on_disk().filter(|_| !node.is_folder()).map(|zip| Store::open(zip, &[]));
    let opened = opened.transpose()?;
    let (store, top) = opened.as_ref().map_or((store, node), |(store, top)| (store, top));
    let mut level = Level::read(store, top)?;
    for _ in 0..MOST_WRAPPERS {
        match level.only().filter(|only| only.is_folder() && !lone::is_of_project(only.name())) {
            Some(only) => level = Level::read(store, only)?,
            None => break,
        }
    }
    let has_main = level
        .nodes
        .iter()
        .any(|it| plain::is_staff_program(it) || plain::id(it).eq_ignore_ascii_case("main"));
    Ok(lone::unrelated(store, &level.nodes) + usize::from(has_main))
}

/// Whether this is the zip that the `nodes` were unpacked from.
fn is_unpacked(zip: &Node, nodes: &[Node]) -> bool {
    let names = |path| {
        let (store, top) = Store::open(path, &[]).ok()?;
        Level::read(&store, &top).ok()
    };
    zip.on_disk().filter(|_| !zip.is_folder() && is_zip(zip.name())).and_then(names).is_some_and(
        |level| {
            let here: HashSet<&str> = nodes.iter().map(Node::name).collect();
            !level.nodes.is_empty() && level.nodes.iter().all(|node| here.contains(node.name()))
        },
    )
}

/// The folder that an LMS's zip was saved to stands for that zip.
fn in_only_zip(levels: &[Level], excluded: &[PathBuf]) -> Option<Download> {
    let zip = levels.last()?.only().filter(|only| !only.is_folder() && is_zip(only.name()))?;
    let mut download = recognise(zip.on_disk()?, excluded).ok()?;
    download.unplaced.extend(levels.iter().flat_map(Level::all_but_only));
    (download.layout != plain::LAYOUT).then_some(download)
}

fn from_lms(store: &Store, nodes: &[Node]) -> Option<(&'static str, Listing)> {
    if let Some(listing) = gradescope::list(store, nodes) {
        return Some(("Gradescope", listing));
    }
    // Canvas comes last, because its names are the easiest to have by chance.
    let readings: [(_, &dyn Fn() -> Vec<Option<Upload>>); 4] = [
        ("Moodle", &|| nodes.iter().map(moodle::upload).collect()),
        ("Blackboard", &|| blackboard::uploads(store, nodes)),
        ("Brightspace", &|| nodes.iter().map(brightspace::upload).collect()),
        ("Canvas", &|| canvas::uploads(nodes)),
    ];
    readings.into_iter().find_map(|(layout, read)| {
        let uploads = read();
        let unread = nodes.iter().zip(&uploads).filter(|(_, upload)| upload.is_none());
        let unmatched: Vec<&Node> = unread.map(|(node, _)| node).collect();
        let unmatched_work = unmatched.iter().filter(|node| !plain::is_document(node)).count();
        if nodes.len() - unmatched.len() < unmatched_work.max(1) {
            return None;
        }
        let entries = attempts::latest(uploads.into_iter().flatten());
        let mut listing = Listing { entries, unplaced: Vec::new() };
        for node in unmatched {
            if is_unpacked(node, nodes) {
                listing.unplaced.push(Unplaced::new(&node.path, "it is unpacked here already"));
            } else if !(layout == "Brightspace" && brightspace::is_index(node)) {
                let why = format!("it is not named as {layout} names a submission");
                listing.unplaced.push(Unplaced::of(node, &why));
            }
        }
        Some((layout, listing))
    })
}

impl Level {
    fn read(store: &Store, folder: &Node) -> Result<Self> {
        let ignored = pattern!(
            r"(?ix)^( \._.* | ~\$.* | \.git.* | \.ds_store | __macosx | thumbs\.db | desktop\.ini
            | \.directory | \.localized | .*:zone\.identifier )$"
        );
        let children = store.children(folder)?;
        let is_repository = children.iter().any(|child| child.name() == ".git");
        let mut level = Self { nodes: Vec::new(), unplaced: Vec::new(), is_repository };
        for node in children.into_iter().filter(|node| !ignored.is_match(node.name())) {
            let skip_reason = match node.name() {
                ".." => Some("leads out of the zip"),
                name if name.starts_with('.') => Some("is hidden"),
                _ => node.kind.skip_reason(),
            };
            match skip_reason {
                Some(why) => {
                    let mut file = Unplaced::of(&node, &format!("it {why}"));
                    // Editors and tools leave hidden files everywhere.
                    file.may_be_work &= node.name() == ".." || !node.name().starts_with('.');
                    level.unplaced.push(file);
                }
                None => level.nodes.push(node),
            }
        }
        Ok(level)
    }

    /// The one thing here, leaving aside the staff's own files.
    fn only(&self) -> Option<&Node> {
        // With nothing beside it, `solutions` holds the students'.
        if let [only] = &self.nodes[..]
            && plain::is_staff_program(only)
        {
            return Some(only);
        }
        let mut nodes = self.nodes.iter().filter(|node| !plain::is_staff_file(node));
        nodes.next().filter(|_| nodes.next().is_none())
    }

    fn all_but_only(&self) -> impl Iterator<Item = Unplaced> {
        let beside =
            self.nodes.iter().filter(|node| self.nodes.len() > 1 && plain::is_staff_file(node));
        let beside = beside.map(|node| Unplaced::new(&node.path, "it lies beside the submissions"));
        beside.chain(self.unplaced.iter().cloned())
    }
}
