//! Pairs grades with the rows of a gradebook, by the surest evidence first.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Grade;
use super::headings::match_key;
use super::people::Member;
use crate::text::composed;

/// Indices are of people.
#[derive(Clone, Debug, PartialEq)]
pub enum Match {
    ById(BTreeSet<usize>),
    /// By a name, or by the start of an email address.
    Guessed(BTreeSet<usize>),
    /// It fits several people, or someone whom another grade fits as well.
    Ambiguous,
    Nobody,
}

/// In a name of more words, other orders are not tried.
const MOST_WORDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Id,
    AnyId,
    /// In any letter case, and without the zeros that a spreadsheet drops.
    LooseId,
    Name,
    Mailbox,
}

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Id,
    Aliases,
    Name,
}

const STEPS: [(Evidence, Key); 7] = [
    (Evidence::Id, Key::Id),
    (Evidence::Id, Key::AnyId),
    (Evidence::Aliases, Key::AnyId),
    (Evidence::Id, Key::LooseId),
    (Evidence::Aliases, Key::LooseId),
    (Evidence::Id, Key::Mailbox),
    (Evidence::Name, Key::Name),
];

struct Index(HashMap<(Key, String), BTreeSet<usize>>);

/// A match for each grade.
pub fn pair(grades: &[Grade], people: &[Member]) -> Vec<Match> {
    let index = Index::new(people);
    let groups: HashSet<String> =
        people.iter().flat_map(|person| &person.group).map(|group| match_key(group)).collect();
    let mut matches = vec![Match::Nobody; grades.len()];
    let mut is_decided = vec![false; grades.len()];
    let mut taken = HashSet::new();
    for (evidence, key) in STEPS {
        let is_guess = matches!(key, Key::Name | Key::Mailbox);
        let mut claims: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (at, grade) in grades.iter().enumerate() {
            if is_decided[at] || (is_guess && matches[at] == Match::Ambiguous) {
                continue;
            }
            let found = match evidence {
                Evidence::Id => index.find(key, grade.id),
                Evidence::Aliases => {
                    grade.aliases.iter().flat_map(|alias| index.find(key, alias)).collect()
                }
                // A folder may be named for its student.
                Evidence::Name => {
                    index.find(key, if grade.name.is_empty() { grade.id } else { grade.name })
                }
            };
            let Some(&first) = found.first() else { continue };
            let identity = |person: usize| (&people[person].id, &people[person].name);
            let is_one_person = found.iter().all(|&other| {
                other == first
                    || (!people[first].id.is_empty() && identity(other) == identity(first))
            });
            // An LMS numbers participants, users and groups apart, so numbers can meet by chance.
            let named = index.find(Key::Name, grade.name);
            let is_anothers = evidence == Evidence::Id
                && !people[first].name.is_empty()
                && named.is_disjoint(&found)
                && (!named.is_empty()
                    || (!grade.name.is_empty() && groups.contains(&match_key(grade.name))));
            if !is_one_person || is_anothers || taken.contains(&first) {
                matches[at] = Match::Ambiguous;
                continue;
            }
            claims.entry(first).or_default().push(at);
            matches[at] = if is_guess { Match::Guessed(found) } else { Match::ById(found) };
        }
        for claimants in claims.into_values() {
            for &at in &claimants {
                if let Match::ById(found) | Match::Guessed(found) = &matches[at] {
                    taken.extend(found.iter().copied());
                }
                is_decided[at] = true;
                if claimants.len() > 1 {
                    matches[at] = Match::Ambiguous;
                }
            }
        }
    }
    matches
}

impl Index {
    fn new(people: &[Member]) -> Self {
        let mut index = Self(HashMap::new());
        for (at, person) in people.iter().enumerate() {
            let mut add = |key: Key, text: &str| {
                index.0.entry((key, key.form(text))).or_default().insert(at);
            };
            add(Key::Id, &person.id);
            for id in person.aliases.iter().chain([&person.id]) {
                add(Key::AnyId, id);
                add(Key::LooseId, id);
                add(Key::Mailbox, id.split_once('@').map_or("", |(mailbox, _)| mailbox));
            }
            // "Example, Mia" is also "Mia Example", and Canvas's "examplemia".
            let mut words: Vec<&str> =
                person.name.split([' ', ',']).filter(|word| !word.is_empty()).collect();
            for _ in 0..words.len().min(MOST_WORDS) {
                add(Key::Name, &words.concat());
                words.rotate_left(1);
            }
        }
        index.0.retain(|(_, text), _| !text.is_empty());
        index
    }

    fn find(&self, key: Key, text: &str) -> BTreeSet<usize> {
        self.0.get(&(key, key.form(text))).cloned().unwrap_or_default()
    }
}

impl Key {
    fn form(self, text: &str) -> String {
        let text = composed(text.trim());
        match self {
            Self::Id | Self::AnyId => text,
            Self::LooseId if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                text.trim_start_matches('0').into()
            }
            Self::LooseId | Self::Mailbox => text.to_lowercase(),
            Self::Name => match_key(&text),
        }
    }
}
