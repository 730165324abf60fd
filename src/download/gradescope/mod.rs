//! Gradescope: a folder for each submission, and one YAML file that says whose each is.

mod metadata;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::store::{Node, Store};
use super::{Entry, Listing, Part, Person, Time, Unplaced};
use crate::identity::Kind;
use crate::text::{composed, list as in_words, pattern};
use metadata::{Record, Submitter};

const METADATA: &str = "submission_metadata.yml";

pub fn list(store: &Store, nodes: &[Node]) -> Option<Listing> {
    let file = nodes.iter().find(|node| node.name() == METADATA)?;
    let mut listing = Listing::default();
    let mut records = Vec::new();
    if let Err(why) = store.read(file, |file| metadata::read(file, &mut records)) {
        listing.unplaced.push(Unplaced::work(&file.path, &why.to_string()));
    }
    let mut unclaimed: HashMap<_, _> = nodes.iter().map(|node| (node.name(), node)).collect();
    unclaimed.remove(METADATA);
    // Whoever is named in two submissions gets the later.
    records.sort_by_key(|record| Reverse(record.created));
    let shared_sids = shared_sids(&records);
    let mut seen = HashSet::new();
    for record in &records {
        let people =
            record.submitters.iter().filter_map(|submitter| person(submitter, &shared_sids));
        let mut people: Vec<Person> = people.collect();
        if people.is_empty() {
            continue;
        }
        let everyone = in_words(people.iter().map(|person| &person.id));
        let Some(node) = unclaimed.remove(record.key.as_str()) else {
            let why = format!("{METADATA} names it as the work of {everyone}, but it is not there");
            listing.unplaced.push(Unplaced::work(&record.key, &why));
            continue;
        };
        people.retain(|person| seen.insert(person.id.clone()));
        if people.is_empty() {
            let why = format!("there is a later submission by {everyone}");
            listing.unplaced.push(Unplaced::new(&node.path, &why));
            continue;
        }
        let Person { id, name, aliases, ids } = people.remove(0);
        let (submitted, attempts) = (record.created.map(Time::Exact), record.earlier_attempts + 1);
        let owned = Entry { id, name, aliases, ids, partners: people, ..entry(node) };
        listing.entries.push(Entry { submitted, attempts, ..owned });
    }
    let times: HashMap<&str, _> =
        records.iter().map(|record| (record.key.as_str(), record.created)).collect();
    for (name, node) in unclaimed {
        let why = format!("{METADATA} does not say whose work it is");
        listing.unplaced.push(Unplaced::of(node, &why));
        if pattern!("^submission_[0-9]+$").is_match(name) && seen.insert(name.into()) {
            listing.entries.push(Entry {
                submitted: times.get(name).copied().flatten().map(Time::Exact),
                warnings: vec![format!("{METADATA} does not say whose work {name} is")],
                ..entry(node)
            });
        }
    }
    Some(listing)
}

fn entry(node: &Node) -> Entry {
    let parts = vec![Part::named(node, if node.is_folder() { "" } else { node.name() })];
    Entry { id: node.name().into(), attempts: 1, parts, ..Entry::default() }
}

/// Students type their own ids, so several may have `0` or `none`.
fn shared_sids(records: &[Record]) -> HashSet<&str> {
    let mut owners = HashMap::new();
    let mut shared = HashSet::new();
    for Submitter { name, sid, email } in records.iter().flat_map(|record| &record.submitters) {
        let owner = if email.is_empty() { name } else { email };
        if !owners.entry(sid).or_insert(owner).eq_ignore_ascii_case(owner) {
            shared.insert(sid.as_str());
        }
    }
    shared
}

/// A submission's number changes with each upload, so it would make a poor id for a student.
fn person(submitter: &Submitter, shared_sids: &HashSet<&str>) -> Option<Person> {
    let Submitter { name, sid, email } = submitter;
    let sid = if shared_sids.contains(sid.as_str()) { "" } else { sid };
    let ids = [(Kind::StudentNumber, sid), (Kind::Email, email), (Kind::Unknown, name)];
    let (kind, id) = ids.into_iter().find(|(_, id)| !id.is_empty())?;
    let alias = if kind == Kind::StudentNumber { email } else { "" };
    Some(
        Person::new(kind, &composed(id), &composed(name)).with_alias(Kind::Email, &composed(alias)),
    )
}
