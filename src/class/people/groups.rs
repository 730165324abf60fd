//! Decides who shares a grade: those who handed in work together, and the instructor's teams.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};

use super::roll::Roll;
use crate::error::{Result, bail};
use crate::text::{one_line, plural};

/// What a roster's groups are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Groups {
    /// Each group's members share one piece of work and its grade
    Teams,
    /// They are tutorials, sections or the like, and everyone is graded alone
    Ignore,
}

/// Indices are of the roll's people and work. Those with one number are one team.
pub struct Sharing {
    pub team_of_person: Vec<usize>,
    pub team_of_work: Vec<usize>,
    /// Work whose submitters are not all in one of the roster's teams, and all whom that touches.
    pub across_teams: Vec<(usize, BTreeSet<usize>)>,
}

pub fn share(roll: &Roll, choice: Option<Groups>) -> Result<Sharing> {
    let mut groups: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, person) in roll.people.iter().enumerate() {
        if let Some(group) = person.group().filter(|_| choice != Some(Groups::Ignore)) {
            groups.entry(group).or_default().push(at);
        }
    }
    // An LMS names work for a group only where the instructor has set it as group work.
    let from_lms = roll.work.iter().filter(|work| !work.entry.name.is_empty());
    let lms_teams: HashSet<&str> = from_lms.filter_map(|work| work.group).collect();
    let is_team = |group: &&str| choice == Some(Groups::Teams) || lms_teams.contains(group);

    let (mut teams, mut across_teams) = (UnionFind::new(roll.people.len()), Vec::new());
    let mut kept_apart = HashSet::new();
    for (at, work) in roll.work.iter().enumerate() {
        work.senders.windows(2).for_each(|pair| _ = teams.union(pair[0], pair[1]));
        let own = work.senders.iter().map(|&sender| roll.people[sender].group().filter(is_team));
        let own: BTreeSet<Option<&str>> = own.collect();
        if own.len() > 1 {
            kept_apart.extend(work.senders.iter().copied());
            let teammates = own.into_iter().flatten().flat_map(|group| &groups[group]);
            across_teams.push((at, teammates.chain(&work.senders).copied().collect()));
        }
    }
    let mut anchors = BTreeMap::new();
    for (group, members) in &groups {
        let joined = Vec::from_iter(members.iter().copied().filter(|it| !kept_apart.contains(it)));
        anchors.insert(*group, joined.first().copied().unwrap_or(members[0]));
        if is_team(group) {
            joined.windows(2).for_each(|pair| _ = teams.union(pair[0], pair[1]));
            continue;
        }
        let would_share = members.iter().any(|&it| !roll.people[it].submitters.is_empty())
            && members.iter().any(|&it| !teams.equiv(it, members[0]));
        if would_share || roll.work.iter().any(|work| work.group == Some(group)) {
            bail!(
                Usage,
                "the roster has groups, such as `{}` with {}. Say `--groups teams` if a group \
                 shares one piece of work and its grade, or `--groups ignore` if everyone is \
                 graded alone",
                one_line(group),
                plural(members.len(), "student")
            );
        }
    }
    let owners =
        roll.work.iter().map(|it| it.group.map_or_else(|| it.senders[0], |it| anchors[it]));
    let team_of_work = owners.map(|owner| teams.find(owner)).collect();
    Ok(Sharing { team_of_work, team_of_person: teams.into_labeling(), across_teams })
}
