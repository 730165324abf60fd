//! When and how one attempt was handed in.

use std::cmp::Ordering;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::Entry;
use crate::identity::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Time {
    Exact(Timestamp),
    /// In a zone that the download does not state.
    Local(jiff::civil::DateTime),
}

impl Time {
    /// A time with no zone is taken to be in this one.
    pub fn in_zone(self, zone: &TimeZone) -> Option<Timestamp> {
        match self {
            Self::Exact(time) => Some(time),
            Self::Local(time) => zone.to_timestamp(time).ok(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    /// The id that the download gave the work.
    pub entry: Option<String>,
    /// Among that entry's `count` attempts, from 1.
    pub number: usize,
    pub count: usize,
    pub submitted: Option<Time>,
    /// A local time is known to be in the deadline's zone.
    pub is_zone_known: bool,
    /// Where there is no time: a number that is larger for later work.
    pub serial: Option<u64>,
    /// What the LMS says, if it says whether work is late.
    pub flagged_late: Option<bool>,
    pub commit: Option<String>,
}

impl Delivery {
    /// It is not numbered yet.
    pub fn of(entry: &Entry) -> Self {
        let is_canvas = entry.serial.is_some() || entry.has_id(Kind::CanvasUser);
        Self {
            entry: Some(entry.id.clone()),
            submitted: entry.submitted,
            is_zone_known: entry.is_zone_known,
            serial: entry.serial,
            flagged_late: (is_canvas || entry.flagged_late).then_some(entry.flagged_late),
            commit: entry.commit.clone(),
            ..Self::default()
        }
    }

    pub fn is_latest(&self) -> bool {
        self.number == self.count
    }

    /// Good for telling which of two came first, but not for lateness.
    pub fn rough_time(&self) -> Option<Timestamp> {
        self.submitted?.in_zone(&TimeZone::UTC)
    }

    pub fn is_dated(&self) -> bool {
        self.submitted.is_some() || self.flagged_late.is_some()
    }

    /// `None` if nothing shows which came first.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        let by_time = self.rough_time().zip(other.rough_time()).map(|(a, b)| a.cmp(&b));
        by_time.or(self.serial.zip(other.serial).map(|(a, b)| a.cmp(&b)))
    }

    /// Whether an override's `attempt` is this one's number, or the start of its commit.
    pub fn is_called(&self, name: &str) -> bool {
        match &self.commit {
            Some(commit) if name.len() >= 4 => commit.starts_with(&name.to_lowercase()),
            _ => self.number.to_string() == name,
        }
    }

    pub fn label(&self) -> String {
        match &self.commit {
            Some(commit) => format!("commit {}", commit.get(..7).unwrap_or(commit)),
            None if self.count > 1 => format!("attempt {} of {}", self.number, self.count),
            None => "the work".into(),
        }
    }
}
