//! Works out who is in the class, and whose work counts for whom.

mod doubts;
mod groups;
mod roll;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use groups::Groups;

use crate::download::{Entry, Unplaced};
use crate::error::{Result, bail};
use crate::hash::Fingerprint;
use crate::identity::{Id, Identity};
use crate::paths::as_file_name;
use crate::question::Question;
use crate::sheet::Member;
use crate::text::{one_line, short_list};
use doubts::Doubts;
use roll::{Enrolled, Roll};

const LONGEST_FOLDER_NAME: usize = 120;

#[derive(Clone, Default)]
pub struct Student {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    /// All that the download and the roster give, with their kinds.
    pub ids: Vec<Id>,
    pub roster_id: Option<String>,
    /// The id as one part of a path.
    pub folder: String,
}

impl Student {
    /// The id is the download's, and the name the roster's.
    fn new(person: &Enrolled) -> Self {
        let mut sent = Vec::from_iter(&person.submitters);
        // Work that came by mail does not rename a row from an LMS.
        sent.sort_by_key(|it| !it.ids.iter().any(|id| id.kind.is_known()));
        let member = person.member.map(|it| (&it.id, &it.name, &it.aliases, it.identity()));
        let sent = sent.into_iter().map(|it| (&it.id, &it.name, &it.aliases, it.identity()));
        let mut student =
            Self { roster_id: person.member.map(|it| it.id.clone()), ..Self::default() };
        for (id, name, aliases, identity) in member.into_iter().chain(sent) {
            student.aliases.extend([id].into_iter().chain(aliases).cloned());
            student.ids.extend_from_slice(identity.ids());
            if student.name.is_empty() {
                student.name.clone_from(name);
            }
        }
        let first_sent = person.member.map_or(0, |member| 1 + member.aliases.len());
        student.id = student.aliases.get(first_sent).unwrap_or(&student.aliases[0]).clone();
        let mut seen = HashSet::from([student.id.clone()]);
        student.aliases.retain(|alias| seen.insert(alias.clone()));
        student.ids.sort();
        student.ids.dedup();
        student
    }

    /// An id may also be given as grades.csv shows it.
    pub fn is_known_as(&self, id: &str) -> bool {
        self.id == id || one_line(&self.id) == id || self.aliases.iter().any(|alias| alias == id)
    }

    fn identity(&self) -> Identity {
        Identity::new(&self.id, &self.name, &self.aliases, &self.ids)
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

/// The teams, in a fixed order, and what a person must decide about them.
pub fn teams<'a>(
    entries: &'a [Entry],
    unplaced: &[Unplaced],
    roster: Option<&[Member]>,
    groups: Option<Groups>,
    assignments: usize,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Team<'a>>, Vec<Question>)> {
    let (members, reads_groups) = (roster.unwrap_or_default(), groups != Some(Groups::Ignore));
    let (mut entries, mut unplaced) = (Vec::from_iter(entries), unplaced.to_vec());
    let mut roll = Roll::new(&entries, members, reads_groups);
    let mut is_work = Vec::new();
    for work in &roll.work {
        let is_strangers = work
            .senders
            .iter()
            .any(|&at| roll.people[at].member.is_none() && roll.people[at].may_be.is_empty());
        // One student has a program for each assignment, and perhaps a draft.
        if let Some((folder, programs)) = &work.entry.may_be_class
            && is_strangers
            && *programs > assignments + 1
        {
            bail!(
                Usage,
                "{0} may be one student's work or a whole class's. For a class, give {0} itself \
                 as the submissions. For one student, give a --roster that has `{1}`",
                one_line(folder),
                one_line(&work.entry.id)
            );
        }
        // A handout is no student, but only a roster can tell it from an essay.
        let is_handout = is_strangers && roster.is_some() && work.entry.is_document;
        if is_handout {
            let file = Unplaced::new(&work.entry.id, "it is a document, and is not on the roster");
            warnings.push(format!("not placed: {file}"));
            unplaced.push(file);
        }
        is_work.push(!is_handout);
    }
    if is_work.contains(&false) {
        entries = entries.into_iter().zip(is_work).filter(|it| it.1).map(|it| it.0).collect();
        roll = Roll::new(&entries, members, reads_groups);
    }

    let sharing = groups::share(&roll, groups)?;
    let mut students: Vec<Student> = roll.people.iter().map(Student::new).collect();
    // Those who sent work come first, in the download's order.
    let mut seen = HashSet::new();
    let senders = roll.work.iter().flat_map(|work| work.senders.iter().copied());
    let order: Vec<usize> =
        senders.chain(0..students.len()).filter(|&at| seen.insert(at)).collect();
    tell_ids_apart(&mut students, &order);
    name_folders(&mut students);

    let doubts = Doubts::new(&roll, &sharing, &students);
    let mut questions = if roster.is_some() { doubts.off_roster() } else { Vec::new() };
    questions.extend(doubts.unplaced(&unplaced));
    questions.extend(doubts.rival_work());
    questions.extend(doubts.across_teams());
    questions.extend(doubts.unlisted_groups(groups));
    let by_name = roll.people.iter().zip(&students).filter(|(person, _)| person.is_found_by_name);
    let by_name = short_list(by_name.map(|(_, student)| one_line(&student.name)), 5);
    warnings.extend((!by_name.is_empty()).then(|| {
        format!("the roster has none of the download's ids for {by_name}, who are matched by name")
    }));

    let mut teams: BTreeMap<usize, Team> = BTreeMap::new();
    for at in order {
        let team = teams.entry(sharing.team_of_person[at]).or_default();
        team.members.push(std::mem::take(&mut students[at]));
        team.is_off_roster |= roster.is_some() && roll.people[at].member.is_none();
    }
    for (entry, team) in entries.into_iter().zip(sharing.team_of_work) {
        teams.entry(team).or_default().work.push(entry);
    }
    let mut teams: Vec<Team> = teams.into_values().collect();
    teams.sort_by_cached_key(|team| team.members.iter().map(|student| student.id.clone()).min());
    Ok((teams, questions))
}

/// One student's number in the download may be another's on the roster. The first in `order` keeps it.
fn tell_ids_apart(students: &mut [Student], order: &[usize]) {
    let all: HashSet<String> = students.iter().map(|student| student.id.clone()).collect();
    let mut taken = HashSet::new();
    for &at in order {
        let student = &mut students[at];
        if taken.contains(&student.id) {
            let numbered = (2..).map(|number| format!("{}~{number}", student.id));
            let mut others = student.aliases.iter().cloned().chain(numbered);
            let free = others.find(|id| !all.contains(id) && !taken.contains(id));
            student.id = free.unwrap_or_default();
        }
        taken.insert(student.id.clone());
    }
}

/// No two are the same, even on a disk that ignores letter case.
fn name_folders(students: &mut [Student]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for student in students.iter() {
        *counts.entry(student.id.to_lowercase()).or_default() += 1;
    }
    for student in students {
        let name = as_file_name(&student.id);
        // What cannot be seen, or turns text round, would let one folder pass for another.
        let is_unseen = |symbol: char| !one_line(symbol.to_string()).starts_with(symbol);
        student.folder = name.replace(is_unseen, "_");
        if counts[&student.id.to_lowercase()] > 1
            || student.folder != name
            || !(1..=LONGEST_FOLDER_NAME).contains(&student.folder.len())
        {
            student.folder.truncate(student.folder.floor_char_boundary(LONGEST_FOLDER_NAME));
            student.folder += &format!("%-{}", &Fingerprint::of([&student.id]).to_hex()[..12]);
        }
    }
}
