//! Walks back from HEAD along first parents, and says when each commit was handed in.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::head;
use super::objects::Objects;
use crate::download::store::{Node, Store};
use crate::error::{Result, bail, error};
use crate::text::pattern;

const MOST_COMMITS: usize = 2000;

pub struct Commit {
    pub hash: String,
    pub tree: String,
    /// No later than that of any commit after it.
    pub time: Timestamp,
}

pub struct History {
    pub objects: Objects,
    next: Option<String>,
    count: usize,
    /// The start of a commit's hash, and when it was pushed.
    pushes: Vec<(String, Timestamp)>,
    /// The time of the commit after the next, and whether that is known from a push.
    later: (Timestamp, bool),
}

impl History {
    /// `None` if the repository has no commits.
    pub fn open(store: &Store, git: &Node) -> Result<Option<Self>> {
        if !git.is_folder() {
            bail!(Student, "its .git only points to a repository elsewhere, which is not followed");
        }
        let Some(head) = head::commit(store, git)? else { return Ok(None) };
        let pushes = head::submit_tags(store, git)?.iter().filter_map(|tag| push(tag)).collect();
        let objects = Objects::open(store, git, head.len())?;
        Ok(Some(Self {
            objects,
            next: Some(head),
            count: 0,
            pushes,
            later: (Timestamp::MAX, false),
        }))
    }

    pub fn step(&mut self) -> Result<Option<Commit>> {
        let Some(hash) = self.next.take() else { return Ok(None) };
        self.count += 1;
        if self.count > MOST_COMMITS {
            bail!(Student, "it has more than {MOST_COMMITS} commits after the deadline");
        }
        let (tree, parent, committed) = parse(&self.objects.read(&hash, "commit")?)
            .ok_or_else(|| error!(Student, "its commit {hash} is damaged"))?;
        let pushes = || self.pushes.iter();
        let pushed = pushes().filter(|(start, _)| hash.starts_with(start)).map(|it| it.1).min();
        let (later, is_pushed) = self.later;
        let time = match pushed {
            Some(time) => time,
            // It arrived with the push of a later commit.
            None if is_pushed => later,
            // It arrived after every push that is known.
            None => pushes().map(|it| it.1).fold(committed, Timestamp::max),
        };
        (self.next, self.later) = (parent, (time.min(later), is_pushed || pushed.is_some()));
        Ok(Some(Commit { hash, tree, time: self.later.0 }))
    }
}

/// Classroom 50 tags each push, as `submit/2026-10-02T21-05-09Z-1a2b3c4`.
fn push(tag: &str) -> Option<(String, Timestamp)> {
    let [time, start] = pattern!(r"^([0-9T-]+)Z-([0-9a-f]{4,})$").captures(tag)?.extract().1;
    let time = jiff::civil::DateTime::strptime("%Y-%m-%dT%H-%M-%S", time).ok()?;
    Some((start.into(), TimeZone::UTC.to_timestamp(time).ok()?))
}

/// A commit's tree, its first parent, and its committer's time.
fn parse(bytes: &[u8]) -> Option<(String, Option<String>, Timestamp)> {
    let text = String::from_utf8_lossy(bytes);
    let header = text.lines().take_while(|line| !line.is_empty());
    let field = |name| header.clone().find_map(|line| line.strip_prefix(name));
    let (_, when) = field("committer ")?.rsplit_once('>')?;
    let time = Timestamp::from_second(when.split_whitespace().next()?.parse().ok()?).ok()?;
    Some((field("tree ")?.into(), field("parent ").map(Into::into), time))
}
