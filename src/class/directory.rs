//! Finds a roster's members from what a download calls them.

use std::collections::HashMap;

use crate::sheet::Member;

/// Finds members by any of their ids, in any letter case.
pub struct Directory<'a> {
    roster: &'a [Member],
    by_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<Vec<String>, Vec<usize>>,
}

impl<'a> Directory<'a> {
    pub fn new(roster: &'a [Member]) -> Self {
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

    pub fn by_id(&self, id: &str, aliases: &[String]) -> Option<usize> {
        // A repository is often named ASSIGNMENT-USERNAME.
        let endings = id
            .match_indices('-')
            .map(|(at, _)| &id[at + 1..])
            .filter(|ending| ending.contains(char::is_alphabetic));
        let mut ids = [id].into_iter().chain(aliases.iter().map(String::as_str)).chain(endings);
        ids.find_map(|id| match self.by_id.get(&id.to_lowercase())?.as_slice() {
            [only] => Some(*only),
            several => several.iter().copied().find(|&index| self.roster[index].id == id),
        })
    }

    pub fn by_name(&self, name: &str) -> Option<usize> {
        let parts = name_parts(name);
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
