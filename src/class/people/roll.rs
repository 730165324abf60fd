//! Ticks off a download's submitters on the roster.

use std::collections::{BTreeSet, HashMap};

use crate::download::{Entry, Person};
use crate::identity::{self, Found, Identity, Kind, Name};
use crate::sheet::Member;

/// Everyone in the class: the roster's members in their order, and then the others who sent work.
pub struct Roll<'a> {
    pub people: Vec<Enrolled<'a>>,
    pub work: Vec<Work<'a>>,
}

pub struct Enrolled<'a> {
    pub member: Option<&'a Member>,
    /// What the downloads call them.
    pub submitters: Vec<Person>,
    pub is_found_by_name: bool,
    /// For someone who is not a member, the members whom they may be.
    pub may_be: BTreeSet<usize>,
}

pub struct Work<'a> {
    pub entry: &'a Entry,
    /// Indices of people. Work that is named for a group has none.
    pub senders: Vec<usize>,
    pub group: Option<&'a str>,
}

impl<'a> Enrolled<'a> {
    fn new(member: Option<&'a Member>, may_be: BTreeSet<usize>) -> Self {
        Self { member, submitters: Vec::new(), is_found_by_name: false, may_be }
    }

    pub fn group(&self) -> Option<&'a str> {
        self.member?.group.as_deref()
    }
}

impl<'a> Roll<'a> {
    pub fn new(entries: &[&'a Entry], members: &'a [Member], reads_groups: bool) -> Self {
        // Someone who is named in two pieces of work is not their own namesake.
        let (mut places, mut submitters) = (HashMap::new(), Vec::new());
        let mut place = |person: Person| {
            *places.entry((person.id.clone(), person.ids.clone())).or_insert_with(|| {
                submitters.push(person);
                submitters.len() - 1
            })
        };
        let senders: Vec<Vec<usize>> =
            entries.iter().map(|entry| entry.submitters().map(&mut place).collect()).collect();
        let sought: Vec<Identity> = submitters.iter().map(Person::identity).collect();
        let found = identity::find(&sought, &Vec::from_iter(members.iter().map(Member::identity)));

        let mut groups: HashMap<String, BTreeSet<&str>> = HashMap::new();
        for group in members.iter().filter(|_| reads_groups).flat_map(|member| &member.group) {
            groups.entry(Name::new(group).joined()).or_default().insert(group);
        }
        let people = members.iter().map(|member| Enrolled::new(Some(member), BTreeSet::new()));
        let mut roll = Self { people: people.collect(), work: Vec::new() };
        let mut enrolled = HashMap::new();
        for (entry, senders) in entries.iter().zip(senders) {
            let sender = found[senders[0]].person().map(|index| &members[index]);
            let group = group_that_sent(entry, sender, &groups);
            let senders = senders.into_iter().filter(|_| group.is_none()).map(|at| {
                *enrolled.entry(at).or_insert_with(|| roll.enrol(&submitters[at], &found[at]))
            });
            let senders = senders.collect();
            roll.work.push(Work { entry, senders, group });
        }
        roll
    }

    fn enrol(&mut self, submitter: &Person, found: &Found) -> usize {
        let index = found.person().unwrap_or_else(|| {
            let may_be = if let Found::Doubtful(some) = found { some.clone() } else { [].into() };
            self.people.push(Enrolled::new(None, may_be));
            self.people.len() - 1
        });
        self.people[index].submitters.push(submitter.clone());
        self.people[index].is_found_by_name |= matches!(found, Found::ByName(_));
        index
    }
}

/// `sender` is the member whom the entry's id and name fit.
fn group_that_sent<'a>(
    entry: &Entry,
    sender: Option<&Member>,
    groups: &HashMap<String, BTreeSet<&'a str>>,
) -> Option<&'a str> {
    let group_named = |name: &str| {
        let key = Name::new(name).joined();
        let alike = groups.get(&key).filter(|_| !key.is_empty())?;
        alike.get(name).or(alike.first().filter(|_| alike.len() == 1)).copied()
    };
    if !entry.partners.is_empty() {
        return None;
    }
    if entry.name.is_empty() {
        let identity = entry.submitters().next().filter(|_| sender.is_none())?.identity();
        let mut plain = identity.ids().iter().filter(|id| !id.kind.is_known());
        return plain.find_map(|id| group_named(&id.text));
    }
    // Brightspace puts the uploader's name after the group's.
    let group =
        group_named(&entry.name).or_else(|| group_named(entry.name.split(" - ").next()?))?;
    let is_canvas = entry.ids.iter().any(|id| id.kind == Kind::CanvasUser);
    let is_own = |sender: &Member| {
        Name::new(&sender.name).joined() == Name::new(&entry.name).joined()
            // Canvas gives a group's work the id of one of its members.
            || (is_canvas && sender.group.as_deref() != Some(group))
    };
    (!sender.is_some_and(is_own)).then_some(group)
}
