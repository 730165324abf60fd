//! Works out who is in the class, and whose work counts for whom.

use std::collections::{BTreeMap, HashMap};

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

/// Finds members by any of their ids, in any letter case.
struct Directory<'a> {
    roster: &'a [Member],
    by_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<Vec<String>, Vec<usize>>,
}

impl<'a> Directory<'a> {
    fn new(roster: &'a [Member]) -> Self {
        let mut directory = Self { roster, by_id: HashMap::new(), by_name: HashMap::new() };
        for (index, member) in roster.iter().enumerate() {
            for id in member.aliases.iter().chain([&member.id]) {
                directory.by_id.entry(id.to_lowercase()).or_default().push(index);
            }
            directory.by_name.entry(name_parts(&member.name)).or_default().push(index);
        }
        directory.by_id.values_mut().for_each(Vec::dedup);
        directory
    }

    fn by_id(&self, student: &Student) -> Option<usize> {
        // A repository is often named ASSIGNMENT-USERNAME.
        let endings = student
            .id
            .match_indices('-')
            .map(|(at, _)| &student.id[at + 1..])
            .filter(|ending| ending.contains(char::is_alphabetic));
        let mut ids =
            [&student.id].into_iter().chain(&student.aliases).map(String::as_str).chain(endings);
        ids.find_map(|id| match self.by_id.get(&id.to_lowercase())?.as_slice() {
            [only] => Some(*only),
            several => several.iter().copied().find(|&index| self.roster[index].id == id),
        })
    }

    fn by_name(&self, student: &Student) -> Option<usize> {
        let parts = name_parts(&student.name);
        self.by_name
            .get(&parts)
            .filter(|found| found.len() == 1 && !parts.is_empty())
            .map(|found| found[0])
    }
}

/// The same for "Mia Example" and "Example, Mia".
fn name_parts(name: &str) -> Vec<String> {
    let mut parts: Vec<String> =
        name.split([' ', ',']).filter(|part| !part.is_empty()).map(str::to_lowercase).collect();
    parts.sort();
    parts
}

/// The teams, in a fixed order.
pub fn teams<'a>(
    entries: &'a [Entry],
    roster: Option<&[Member]>,
    warnings: &mut Vec<String>,
) -> Vec<Team<'a>> {
    let members = roster.unwrap_or_default();
    let directory = Directory::new(members);
    let groups: HashMap<String, &String> = members
        .iter()
        .filter_map(|member| member.group.as_ref())
        .map(|group| (group.to_lowercase(), group))
        .collect();
    let mut is_placed = vec![false; members.len()];
    let own_ids: Vec<Option<usize>> = entries
        .iter()
        .map(|entry| directory.by_id(&Student::new(&entry.id, "", &entry.aliases)))
        .collect();
    let mut is_claimed = vec![false; members.len()];
    own_ids.iter().flatten().for_each(|&index| is_claimed[index] = true);

    let mut teams: BTreeMap<(bool, String), Team> = BTreeMap::new();
    let mut team_of: HashMap<String, (bool, String)> = HashMap::new();
    for (entry, own_id) in entries.iter().zip(own_ids) {
        let group =
            [&entry.id, &entry.name].iter().find_map(|name| groups.get(&name.to_lowercase()));
        if let Some(group) = group.filter(|_| own_id.is_none()) {
            teams.entry((true, (*group).clone())).or_default().work.push(entry);
            continue;
        }
        let partners = entry
            .partners
            .iter()
            .map(|partner| Student::new(&partner.id, &partner.name, &partner.aliases));
        let mut people: Vec<Student> = [Student::new(&entry.id, &entry.name, &entry.aliases)]
            .into_iter()
            .chain(partners)
            .collect();
        let (mut key, mut is_off_roster) = ((false, entry.id.clone()), false);
        for student in &mut people {
            let by_name = || {
                directory
                    .by_name(student)
                    .filter(|&index| !is_claimed[index] && !is_placed[index])
                    .inspect(|&index| {
                        warnings.push(format!(
                            "{} is taken for {} on the roster by name alone: {}",
                            student.id, members[index].id, student.name
                        ));
                    })
            };
            let Some(index) = directory.by_id(student).or_else(by_name) else {
                is_off_roster = roster.is_some();
                warnings.extend(
                    is_off_roster.then(|| {
                        format!("{} handed in work, but is not on the roster", student.id)
                    }),
                );
                continue;
            };
            let member = &members[index];
            if std::mem::replace(&mut is_placed[index], true) {
                warnings.push(format!(
                    "{} is not the only work from {} on the roster",
                    student.id, member.id
                ));
            }
            student.aliases.splice(..0, [&member.id].into_iter().chain(&member.aliases).cloned());
            if !member.name.is_empty() {
                student.name = member.name.clone();
            }
            key = member.group.clone().map_or(key, |group| (true, group));
        }
        // Someone who is in two pieces of work joins them into one team, and has one row.
        let key =
            people.iter().find_map(|student| team_of.get(&student.id)).cloned().unwrap_or(key);
        people.retain(|student| {
            !team_of.contains_key(&student.id)
                && team_of.insert(student.id.clone(), key.clone()).is_none()
        });
        let team = teams.entry(key).or_default();
        team.members.extend(people);
        team.work.push(entry);
        team.is_off_roster |= is_off_roster;
    }
    for (member, _) in members
        .iter()
        .zip(is_placed)
        .filter(|(member, is_placed)| !is_placed && !team_of.contains_key(&member.id))
    {
        let key = member.group.clone().map_or((false, member.id.clone()), |group| (true, group));
        teams.entry(key).or_default().members.push(Student::new(
            &member.id,
            &member.name,
            &member.aliases,
        ));
    }
    let mut teams: Vec<Team> = teams.into_values().collect();
    name_folders(&mut teams);
    teams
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
