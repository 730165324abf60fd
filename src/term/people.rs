//! Finds each student in every folder, whatever its download called them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::course::Course;
use crate::class::Row;
use crate::error::{Result, bail};
use crate::identity::{self, Found, Id, Identity, Kind};
use crate::text::{list, one_line};

pub struct Person<'a> {
    pub id: String,
    pub name: String,
    pub ids: Vec<Id>,
    /// By folder.
    pub rows: Vec<Option<&'a Row>>,
    /// Others who may be the same student, by their place among all.
    pub twins: BTreeSet<usize>,
    /// The folders that do not count for them.
    pub excused: Vec<usize>,
    pub is_found_by_name: bool,
    /// The course's roster has them, or there is none.
    pub is_enrolled: bool,
    has_roster_id: bool,
}

/// Moodle numbers people anew for each assignment.
fn lasting(ids: &[Id]) -> Vec<Id> {
    ids.iter().filter(|id| id.kind != Kind::MoodleParticipant).cloned().collect()
}

fn ids_of(row: &Row) -> Vec<Id> {
    lasting(Identity::new(&row.id, &row.name, &row.aliases, &row.ids).ids())
}

fn key(row: &Row) -> (&str, &str, &[Id]) {
    (&row.id, &row.name, &row.ids)
}

fn identity(id: &str, name: &str, ids: &[Id]) -> Identity {
    Identity::new(if ids.is_empty() { "" } else { id }, name, &[], ids)
}

impl<'a> Person<'a> {
    fn new(id: &str, course: &Course) -> Self {
        let (name, ids, twins, rows) =
            (String::new(), Vec::new(), BTreeSet::new(), vec![None; course.folders.len()]);
        let is_enrolled = course.roster.is_none();
        Self {
            id: id.into(),
            name,
            ids,
            rows,
            twins,
            excused: Vec::new(),
            is_found_by_name: false,
            is_enrolled,
            has_roster_id: false,
        }
    }

    fn add(&mut self, folder: usize, row: &'a Row, ids: Vec<Id>) {
        self.rows[folder] = Some(row);
        if self.name.is_empty() {
            self.name.clone_from(&row.name);
        }
        let roster_id = row.roster_id.as_ref().filter(|it| ids.iter().any(|id| id.text == **it));
        if let Some(id) = roster_id.filter(|_| !self.has_roster_id) {
            (self.id, self.has_roster_id) = (id.clone(), true);
        }
        self.ids.extend(ids);
        self.ids.sort();
        self.ids.dedup();
    }

    /// Whether nothing that is known of both could show that they are two.
    fn may_be(&self, other: &Self) -> bool {
        let shares_kind = self.ids.iter().any(|own| other.ids.iter().any(|id| id.kind == own.kind));
        (self.name.is_empty() || other.name.is_empty())
            && !shares_kind
            && self.rows.iter().zip(&other.rows).all(|(a, b)| a.is_none() || b.is_none())
    }

    pub fn label(&self) -> String {
        match self.name.as_str() {
            "" => one_line(&self.id),
            name => format!("{} ({})", one_line(&self.id), one_line(name)),
        }
    }
}

pub fn find(course: &Course) -> Result<Vec<Person<'_>>> {
    let members = course.roster.iter().flat_map(|roster| &roster.members);
    let mut people = Vec::from_iter(members.map(|member| Person {
        name: member.name.clone(),
        ids: lasting(member.identity().ids()),
        is_enrolled: true,
        has_roster_id: true,
        ..Person::new(&member.id, course)
    }));
    // A folder that knows a student by several ids links the others, so those come first.
    let mut order = Vec::from_iter(course.folders.iter().enumerate());
    order.sort_by_cached_key(|(_, folder)| {
        let known = |row: &Row| lasting(&row.ids).len() + usize::from(!row.name.is_empty());
        Reverse(folder.class.rows.iter().map(known).max())
    });
    let mut known = HashMap::new();
    for (folder, results) in order {
        let rows = &results.class.rows;
        // Most folders of a course have one roster.
        if let Some(places) =
            rows.iter().map(|row| known.get(&key(row))).collect::<Option<Vec<_>>>()
        {
            rows.iter()
                .zip(places)
                .for_each(|(row, &at): (_, &usize)| people[at].rows[folder] = Some(row));
            continue;
        }
        let ids = Vec::from_iter(rows.iter().map(ids_of));
        let sought = rows.iter().zip(&ids).map(|(row, ids)| identity(&row.id, &row.name, ids));
        let list = Vec::from_iter(people.iter().map(|it| identity(&it.id, &it.name, &it.ids)));
        let found = identity::find(&Vec::from_iter(sought), &list);
        known.clear();
        for ((row, ids), found) in rows.iter().zip(ids).zip(found) {
            let at = found.person().filter(|&at| people[at].rows[folder].is_none());
            let at = at.unwrap_or_else(|| {
                people.push(Person::new(&row.id, course));
                people.len() - 1
            });
            people[at].is_found_by_name |= matches!(found, Found::ByName(_));
            known.extend((!ids.is_empty()).then_some((key(row), at)));
            people[at].add(folder, row, ids);
            let twins = if let Found::Doubtful(some) = found {
                some
            } else {
                found.person().into_iter().collect()
            };
            twins
                .into_iter()
                .filter(|other| *other != at)
                .for_each(|other| pair(&mut people, at, other));
        }
    }
    check_one_course(course, &people)?;
    for (id, folders) in &course.excused {
        let is_meant = |it: &&mut Person| it.id == *id || it.ids.iter().any(|own| own.text == *id);
        let [person] = &mut Vec::from_iter(people.iter_mut().filter(is_meant))[..] else {
            bail!(Usage, "[excused] names `{id}`, which is not the id of one student");
        };
        person.excused.extend(folders);
    }
    let partial =
        Vec::from_iter((0..people.len()).filter(|&at| people[at].rows.iter().any(Option::is_none)));
    for (turn, &at) in partial.iter().enumerate() {
        for &other in &partial[..turn] {
            let are_both_listed =
                course.roster.is_some() && people[at].is_enrolled && people[other].is_enrolled;
            if !are_both_listed && people[at].may_be(&people[other]) {
                pair(&mut people, at, other);
            }
        }
    }
    Ok(people)
}

fn pair(people: &mut [Person], a: usize, b: usize) {
    people[a].twins.insert(b);
    people[b].twins.insert(a);
}

/// Two folders are of one course if at least half of the smaller one's students are in the other.
fn check_one_course(course: &Course, people: &[Person]) -> Result<()> {
    let count = course.folders.len();
    // The roster stands after the folders.
    let has = |person: &Person, at: usize| {
        person.rows.get(at).map_or(person.is_enrolled, Option::is_some)
    };
    let both = |a, b| people.iter().filter(|it| has(it, a) && has(it, b)).count();
    let mut left = Vec::from_iter(0..count + usize::from(course.roster.is_some()));
    let mut groups = Vec::new();
    while let Some(first) = left.pop() {
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&a) = group.get(done) {
            group
                .extend(left.extract_if(.., |&mut b| 2 * both(a, b) >= both(a, a).min(both(b, b))));
            done += 1;
        }
        group.sort_unstable();
        groups.push(group);
    }
    groups.sort_by_key(|group| (group.contains(&count), group.len(), Reverse(group[0])));
    let name = |at: &usize| course.folders.get(*at).map_or("the roster", |it| &it.name);
    match groups.split_last() {
        Some((most, strays @ [_, ..])) => bail!(
            Usage,
            "few students of {} are in {}. If it is the same course, name a `roster` that has each \
             student's ids in the course file",
            list(strays.concat().iter().map(name)),
            list(most.iter().map(name))
        ),
        _ => Ok(()),
    }
}
