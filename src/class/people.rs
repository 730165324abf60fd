//! Works out who is in the class, and whose work counts for whom.

use std::collections::{BTreeMap, HashMap};

use super::directory::Directory;
use crate::download::Entry;
use crate::hash::Fingerprint;
use crate::paths::as_file_name;
use crate::sheet::Member;

const LONGEST_FOLDER_NAME: usize = 120;

#[derive(Clone)]
pub struct Student {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    /// The id as one part of a path.
    pub folder: String,
}

impl Student {
    fn new(id: &str, name: &str, aliases: &[String]) -> Self {
        Self {
            id: id.to_owned(),
            name: name.to_owned(),
            aliases: aliases.to_vec(),
            folder: String::new(),
        }
    }

    pub fn is_known_as(&self, id: &str) -> bool {
        self.id == id || self.aliases.iter().any(|alias| alias == id)
    }
}

/// Students who share a grade. Most teams are one student with one piece of work.
#[derive(Default)]
pub struct Team<'a> {
    pub members: Vec<Student>,
    pub work: Vec<&'a Entry>,
    /// Its work is from someone who is not on the roster.
    pub is_off_roster: bool,
}

impl Team<'_> {
    pub fn ids(&self) -> Vec<String> {
        self.members.iter().map(|student| student.id.clone()).collect()
    }
}

/// Whose team it is.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Student(String),
    Group(String),
}

/// The teams, in a fixed order.
pub fn teams<'a>(
    entries: &'a [Entry],
    roster: Option<&[Member]>,
    warnings: &mut Vec<String>,
) -> Vec<Team<'a>> {
    let mut roll = Roll::new(roster, entries, warnings);
    let mut teams: BTreeMap<Owner, Team> = BTreeMap::new();
    let mut owners: HashMap<String, Owner> = HashMap::new();
    for entry in entries {
        if let Some(group) = roll.group_that_sent(entry) {
            teams.entry(group).or_default().work.push(entry);
            continue;
        }
        let mut people = submitters(entry);
        let (mut owner, mut is_off_roster) = (Owner::Student(entry.id.clone()), false);
        for student in &mut people {
            match roll.place(student) {
                Some(member) => owner = member.group.clone().map_or(owner, Owner::Group),
                None => is_off_roster = roster.is_some(),
            }
        }
        // Someone who is in two pieces of work joins them into one team, and has one row.
        let owner = people.iter().find_map(|each| owners.get(&each.id)).cloned().unwrap_or(owner);
        people.retain(|student| {
            !owners.contains_key(&student.id)
                && owners.insert(student.id.clone(), owner.clone()).is_none()
        });
        let team = teams.entry(owner).or_default();
        team.members.extend(people);
        team.work.push(entry);
        team.is_off_roster |= is_off_roster;
    }
    for member in roll.absent().filter(|member| !owners.contains_key(&member.id)) {
        let owner = member.group.clone().map_or(Owner::Student(member.id.clone()), Owner::Group);
        let student = Student::new(&member.id, &member.name, &member.aliases);
        teams.entry(owner).or_default().members.push(student);
    }
    let mut teams: Vec<Team> = teams.into_values().collect();
    name_folders(&mut teams);
    teams
}

fn submitters(entry: &Entry) -> Vec<Student> {
    let partners =
        entry.partners.iter().map(|each| Student::new(&each.id, &each.name, &each.aliases));
    [Student::new(&entry.id, &entry.name, &entry.aliases)].into_iter().chain(partners).collect()
}

/// The roster, as its members are ticked off.
struct Roll<'a> {
    members: &'a [Member],
    has_roster: bool,
    directory: Directory<'a>,
    /// By their names in lower case.
    groups: HashMap<String, &'a String>,
    /// Some work has this member's id, so no other work is theirs by name.
    is_claimed: Vec<bool>,
    is_placed: Vec<bool>,
    warnings: &'a mut Vec<String>,
}

impl<'a> Roll<'a> {
    fn new(roster: Option<&'a [Member]>, entries: &[Entry], warnings: &'a mut Vec<String>) -> Self {
        let members = roster.unwrap_or_default();
        let groups = members.iter().filter_map(|member| member.group.as_ref());
        let mut roll = Self {
            members,
            has_roster: roster.is_some(),
            directory: Directory::new(members),
            groups: groups.map(|group| (group.to_lowercase(), group)).collect(),
            is_claimed: vec![false; members.len()],
            is_placed: vec![false; members.len()],
            warnings,
        };
        for entry in entries {
            if let (Some(index), None) = (roll.member_that_sent(entry), roll.group_that_sent(entry))
            {
                roll.is_claimed[index] = true;
            }
        }
        roll
    }

    fn member_that_sent(&self, entry: &Entry) -> Option<usize> {
        self.directory.by_id(&entry.id, &entry.aliases)
    }

    fn group_that_sent(&self, entry: &Entry) -> Option<Owner> {
        let names = [&entry.id, &entry.name];
        let group = names.iter().find_map(|name| self.groups.get(&name.to_lowercase()))?;
        // An LMS numbers its groups apart from its people, so a group's number may be a member's too.
        let is_named = |index: usize| {
            !entry.name.eq_ignore_ascii_case(group)
                || self.members[index].name.eq_ignore_ascii_case(group)
        };
        (!self.member_that_sent(entry).is_some_and(is_named))
            .then(|| Owner::Group((*group).clone()))
    }

    /// Ticks off the member that a student is, and gives the student that member's name and ids.
    fn place(&mut self, student: &mut Student) -> Option<&'a Member> {
        let Some(index) =
            self.directory.by_id(&student.id, &student.aliases).or_else(|| self.by_name(student))
        else {
            let warning = format!("{} handed in work, but is not on the roster", student.id);
            self.warnings.extend(self.has_roster.then_some(warning));
            return None;
        };
        let member = &self.members[index];
        if std::mem::replace(&mut self.is_placed[index], true) {
            let (own, known) = (&student.id, &member.id);
            self.warnings.push(format!("{own} is not the only work from {known} on the roster"));
        }
        student.aliases.splice(..0, [&member.id].into_iter().chain(&member.aliases).cloned());
        if !member.name.is_empty() {
            student.name = member.name.clone();
        }
        Some(member)
    }

    fn by_name(&mut self, student: &Student) -> Option<usize> {
        let is_free = |&index: &usize| !self.is_claimed[index] && !self.is_placed[index];
        let index = self.directory.by_name(&student.name).filter(is_free)?;
        let (own, known, name) = (&student.id, &self.members[index].id, &student.name);
        self.warnings
            .push(format!("{own} is taken for {known} on the roster by name alone: {name}"));
        Some(index)
    }

    fn absent(&self) -> impl Iterator<Item = &Member> {
        let members = self.members.iter().zip(&self.is_placed);
        members.filter(|(_, is_placed)| !**is_placed).map(|(member, _)| member)
    }
}

/// No two are the same, even on a disk that ignores letter case.
fn name_folders(teams: &mut [Team]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for student in teams.iter().flat_map(|team| &team.members) {
        *counts.entry(student.id.to_lowercase()).or_default() += 1;
    }
    for student in teams.iter_mut().flat_map(|team| &mut team.members) {
        student.folder = as_file_name(&student.id);
        if counts[&student.id.to_lowercase()] > 1
            || !(1..=LONGEST_FOLDER_NAME).contains(&student.folder.len())
        {
            student.folder.truncate(student.folder.floor_char_boundary(LONGEST_FOLDER_NAME));
            student.folder += &format!("%-{}", &Fingerprint::of([&student.id]).to_hex()[..12]);
        }
    }
}

#[cfg(test)]
mod tests;
