//! Pairs grades with the rows of a gradebook, one to one.

use std::collections::{BTreeSet, HashMap};

use super::Grade;
use super::people::Member;
use crate::identity::{self, Found, Identity};

/// Indices are of people.
#[derive(Clone, Debug, PartialEq)]
pub enum Match {
    ById(BTreeSet<usize>),
    /// By a name, or by the start of an email address, where no id could say.
    Guessed(BTreeSet<usize>),
    /// It fits several people, or someone whom another grade fits as well, or an id says otherwise.
    Ambiguous,
    Nobody,
}

/// A match for each grade.
pub fn pair(grades: &[Grade], people: &[Member]) -> Vec<Match> {
    // A student in two sections has two rows.
    let (mut places, mut list, mut rows) = (HashMap::new(), Vec::new(), Vec::new());
    for (at, person) in people.iter().enumerate() {
        let key = (&person.ids, &person.name, person.id.is_empty().then_some(at));
        let place = *places.entry(key).or_insert_with(|| {
            list.push(person.identity());
            rows.push(BTreeSet::new());
            list.len() - 1
        });
        rows[place].insert(at);
    }
    let sought = grades.iter().map(|it| Identity::new(it.id, it.name, it.aliases, it.ids));
    let found = identity::find(&sought.collect::<Vec<_>>(), &list);
    let mut claims = vec![0; list.len()];
    found.iter().filter_map(Found::person).for_each(|person| claims[person] += 1);
    let matches = found.into_iter().map(|found| match found {
        Found::ById(person) if claims[person] == 1 => Match::ById(rows[person].clone()),
        Found::ByName(person) if claims[person] == 1 => Match::Guessed(rows[person].clone()),
        Found::Nobody => Match::Nobody,
        _ => Match::Ambiguous,
    });
    matches.collect()
}
