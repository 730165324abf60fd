//! Finds people in a list, on evidence that nothing contradicts.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use super::{Id, Identity, Kind, Name};

/// Indices are of the list.
#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    ById(usize),
    /// By a name, or by the start of an email address.
    ByName(usize),
    /// The evidence points to these, and does not settle it.
    Doubtful(BTreeSet<usize>),
    Nobody,
}

impl Found {
    pub fn person(&self) -> Option<usize> {
        match self {
            Self::ById(person) | Self::ByName(person) => Some(*person),
            _ => None,
        }
    }
}

/// An answer for each of the `sought`. Several of them may prove to be one person of the `list`.
pub fn find(sought: &[Identity], list: &[Identity]) -> Vec<Found> {
    let directory = Directory::new(sought, list);
    let by_id = Vec::from_iter(sought.iter().map(|who| directory.by_id(who)));
    let mut owners: HashMap<usize, Vec<&Identity>> = HashMap::new();
    for (who, found) in sought.iter().zip(&by_id) {
        if let Some(Found::ById(person)) = found {
            owners.entry(*person).or_default().push(who);
        }
    }
    let by_name = |who| match directory.by_name(who) {
        // Someone else has that person's id. Only in another download could it be the same student.
        Found::ByName(person)
            if owners
                .get(&person)
                .into_iter()
                .flatten()
                .any(|owner| pairs_of_kinds(who, owner).any(|(own, theirs)| own == theirs)) =>
        {
            Found::Doubtful([person].into())
        }
        found => found,
    };
    sought.iter().zip(by_id).map(|(who, found)| found.unwrap_or_else(|| by_name(who))).collect()
}

struct Directory<'a> {
    list: &'a [Identity],
    ids: HashMap<String, Vec<(usize, &'a Id)>>,
    mailboxes: HashMap<String, BTreeSet<usize>>,
    names: HashMap<String, BTreeSet<usize>>,
    /// For each of the list, how many of the sought have that name.
    namesakes: Vec<usize>,
    /// For a kind on each side, how often people of one name have the same id, and how often not.
    /// This shows whether a column that is headed just `id` holds the download's numbers.
    tallies: HashMap<(Kind, Kind), (usize, usize)>,
}

/// An id that a sought person has in common with one of the list.
struct Hit<'a> {
    person: usize,
    own: &'a Id,
    theirs: &'a Id,
}

impl Hit<'_> {
    fn is_of_one_kind(&self) -> bool {
        self.own.kind == self.theirs.kind && self.own.kind.is_known()
    }

    fn may_be_chance(&self) -> bool {
        self.own.is_number() && !self.is_of_one_kind() && self.theirs.kind != Kind::Alias
    }
}

impl<'a> Directory<'a> {
    fn new(sought: &[Identity], list: &'a [Identity]) -> Self {
        let (ids, mailboxes, names, tallies) = Default::default();
        let mut this =
            Self { list, ids, mailboxes, names, tallies, namesakes: vec![0; list.len()] };
        for (at, person) in list.iter().enumerate() {
            for id in &person.ids {
                this.ids.entry(id.key()).or_default().push((at, id));
                if let Some(mailbox) = mailbox(id) {
                    this.mailboxes.entry(mailbox).or_default().insert(at);
                }
            }
            for spelling in person.name.spellings() {
                this.names.entry(spelling).or_default().insert(at);
            }
        }
        for who in sought {
            let Some(person) = only(&this.named(&who.label)) else { continue };
            this.namesakes[person] += 1;
            for kinds in pairs_of_kinds(who, &list[person]).filter(|_| !who.name.is_empty()) {
                let (same, other) = this.tallies.entry(kinds).or_default();
                *if share_id(who, &list[person], kinds) { same } else { other } += 1;
            }
        }
        this
    }

    fn named(&self, name: &Name) -> BTreeSet<usize> {
        let spellings = name.spellings();
        // The words in their own order, and in any.
        let tried = spellings.first().into_iter().chain(spellings.last());
        tried.filter_map(|spelling| self.names.get(spelling)).flatten().copied().collect()
    }

    /// `None` if the ids say nothing.
    fn by_id(&self, who: &Identity) -> Option<Found> {
        let mut hits = Vec::new();
        for own in &who.ids {
            let equal = self.ids.get(&own.key()).into_iter().flatten();
            let equal = equal.filter(|(_, theirs)| {
                own.kind == theirs.kind || !own.kind.is_known() || !theirs.kind.is_known()
            });
            let mut equal: Vec<Hit> =
                equal.map(|&(person, theirs)| Hit { person, own, theirs }).collect();
            prefer(&mut equal, |hit| hit.own.text == hit.theirs.text);
            hits.extend(equal);
        }
        prefer(&mut hits, Hit::is_of_one_kind);
        let named = self.named(&who.name);
        let (sound, unsound): (Vec<&Hit>, Vec<&Hit>) =
            hits.iter().partition(|hit| self.is_sound(who, hit, &named));
        let found: BTreeSet<usize> = sound.iter().map(|hit| hit.person).collect();
        let is_contradicted =
            unsound.iter().any(|hit| !hit.may_be_chance() && !found.contains(&hit.person));
        if is_contradicted || found.len() > 1 {
            return Some(Found::Doubtful(hits.iter().map(|hit| hit.person).chain(named).collect()));
        }
        only(&found).map(Found::ById)
    }

    /// `named` are those of the list who have the sought person's name.
    fn is_sound(&self, who: &Identity, hit: &Hit, named: &BTreeSet<usize>) -> bool {
        let (person, kinds) = (&self.list[hit.person], (hit.own.kind, hit.theirs.kind));
        let has_name = named.contains(&hit.person);
        // People have two email addresses, and schools two series of student numbers.
        let outweighs = |kind: Kind| {
            kind.is_lms_number() || !(has_name || (hit.is_of_one_kind() && hit.own.kind < kind))
        };
        if (!has_name && !named.is_empty()) || differing_kinds(who, person).any(outweighs) {
            return false;
        }
        // Moodle numbers people anew for each assignment, and its groups apart from them.
        let is_moodle = hit.own.kind == Kind::MoodleParticipant;
        let is_unlike = who.name.is_unlike(&person.name);
        if has_name || !hit.may_be_chance() {
            // Students type their own numbers into Gradescope.
            let needs_name = is_moodle || hit.own.kind == Kind::StudentNumber;
            return has_name || !(needs_name && hit.is_of_one_kind() && is_unlike);
        }
        let (same, other) = self.tallies.get(&kinds).copied().unwrap_or_default();
        match same.cmp(&other) {
            Ordering::Less if who.name.is_empty() => !is_moodle,
            Ordering::Greater => !(is_moodle && is_unlike),
            Ordering::Equal => !is_moodle && !is_unlike,
            Ordering::Less => false,
        }
    }

    fn by_name(&self, who: &Identity) -> Found {
        let (named, mailed) = (self.named(&who.label), self.by_mailbox(who));
        let all: BTreeSet<usize> = named.union(&mailed).copied().collect();
        // An address tells namesakes apart.
        let found = match only(&mailed) {
            Some(person) if named.contains(&person) => Some(person),
            Some(person) if named.is_empty() => {
                Some(person).filter(|&person| !who.name.is_unlike(&self.list[person].name))
            }
            _ => only(&all).filter(|&person| self.namesakes[person] == 1),
        };
        match found {
            Some(person) if !self.have_kind_in_common(who, &self.list[person]) => {
                Found::ByName(person)
            }
            _ if all.is_empty() => Found::Nobody,
            _ => Found::Doubtful(all),
        }
    }

    /// `mex` is `mex@example.edu`, whichever side has the address.
    fn by_mailbox(&self, who: &Identity) -> BTreeSet<usize> {
        let may_be_login = |id: &Id| id.kind == Kind::Username || !id.kind.is_known();
        let logins = who.ids.iter().filter(|id| may_be_login(id));
        let addresses = logins.filter_map(|id| self.mailboxes.get(&id.text.to_lowercase()));
        let logins = who.ids.iter().filter_map(|id| self.ids.get(&mailbox(id)?)).flatten();
        let logins = logins.filter(|(_, id)| may_be_login(id)).map(|(person, _)| person);
        addresses.flatten().chain(logins).copied().collect()
    }

    /// If so, their ids would have matched, were they one person.
    fn have_kind_in_common(&self, who: &Identity, person: &Identity) -> bool {
        pairs_of_kinds(who, person).any(|(own, theirs)| match self.tallies.get(&(own, theirs)) {
            _ if own.is_known() && theirs.is_known() => own == theirs,
            Some(&(same, other)) => !who.name.is_empty() && same > 0 && same >= other,
            None => false,
        })
    }
}

fn only(people: &BTreeSet<usize>) -> Option<usize> {
    people.first().copied().filter(|_| people.len() == 1)
}

/// Keeps only the better hits, if there are any.
fn prefer<'a>(hits: &mut Vec<Hit<'a>>, is_better: impl Fn(&Hit<'a>) -> bool) {
    if hits.iter().any(&is_better) {
        hits.retain(is_better);
    }
}

fn mailbox(id: &Id) -> Option<String> {
    id.text.split_once('@').map(|(mailbox, _)| mailbox.to_lowercase())
}

fn pairs_of_kinds(one: &Identity, other: &Identity) -> impl Iterator<Item = (Kind, Kind)> {
    let kinds = |who: &Identity| who.ids.iter().map(|id| id.kind).collect::<BTreeSet<_>>();
    let theirs = kinds(other);
    kinds(one).into_iter().flat_map(move |own| theirs.clone().into_iter().map(move |it| (own, it)))
}

fn share_id(one: &Identity, other: &Identity, (own, theirs): (Kind, Kind)) -> bool {
    let keys = |who: &Identity, kind| -> BTreeSet<String> {
        who.ids.iter().filter(|id| id.kind == kind).map(Id::key).collect()
    };
    !keys(one, own).is_disjoint(&keys(other, theirs))
}

/// The kinds of which both have an id, and not the same.
fn differing_kinds(one: &Identity, other: &Identity) -> impl Iterator<Item = Kind> {
    pairs_of_kinds(one, other)
        .filter(move |&(own, theirs)| {
            own == theirs && own.is_known() && !share_id(one, other, (own, theirs))
        })
        .map(|(kind, _)| kind)
}
