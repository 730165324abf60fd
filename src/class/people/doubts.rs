//! What the download and the roster leave unsettled, and whose marks that could change.

use std::collections::{BTreeSet, HashSet};

use super::Student;
use super::groups::{Groups, Sharing};
use super::roll::Roll;
use crate::download::Unplaced;
use crate::identity::{Identity, Kind, Name};
use crate::paths::{file_name, file_stem};
use crate::question::Question;
use crate::text::{one_line, short_list};

const MOST_NAMED: usize = 10;

pub struct Doubts<'a> {
    roll: &'a Roll<'a>,
    sharing: &'a Sharing,
    /// One for each of the roll's people, as `identities` has.
    students: &'a [Student],
    identities: Vec<Identity>,
    /// Those whose team has no work.
    missing: BTreeSet<usize>,
}

impl<'a> Doubts<'a> {
    pub fn new(roll: &'a Roll, sharing: &'a Sharing, students: &'a [Student]) -> Self {
        let with_work: HashSet<&usize> = sharing.team_of_work.iter().collect();
        let is_missing = |&at: &usize| !with_work.contains(&sharing.team_of_person[at]);
        let missing = (0..students.len()).filter(is_missing).collect();
        let identities = students.iter().map(Student::identity).collect();
        Self { roll, sharing, students, identities, missing }
    }

    pub fn off_roster(&self) -> Vec<Question> {
        let people = self.roll.people.iter().enumerate();
        let strangers = people.filter(|(_, person)| person.member.is_none());
        let (unknown, doubtful): (Vec<_>, Vec<_>) =
            strangers.partition(|(_, person)| person.may_be.is_empty());
        let how = "Put the download's id in the `alias` column of the student whose work it is, \
                   correct the roster or add the student to it, or say --remove ID.";
        let doubtful = doubtful.into_iter().map(|(at, person)| {
            let (who, others) = (self.show([at]), self.show(person.may_be.iter().copied()));
            let what = format!(
                "The work of {who} resembles {others} on the roster, but the ids and names do not \
                 settle whose it is."
            );
            self.ask(what, how, person.may_be.iter().chain(&self.missing).copied().chain([at]))
        });
        let unknown: Vec<usize> = unknown.into_iter().map(|(at, _)| at).collect();
        let unknown = (!unknown.is_empty()).then(|| {
            let (who, verb) =
                (self.show(unknown.clone()), if unknown.len() > 1 { "are" } else { "is" });
            // A folder's name may be a member's, misspelt or with more around it.
            let folders =
                unknown.iter().map(|&at| &self.students[at]).filter(|it| it.name.is_empty());
            let has_work =
                |at: &usize| self.roll.people[*at].member.is_some() && !self.missing.contains(at);
            let members = Vec::from_iter((0..self.students.len()).filter(has_work));
            let members = folders.flat_map(|it| self.mentioned_in(&it.id, members.iter().copied()));
            let what = format!("{who} handed in work, but {verb} not on the roster.");
            self.ask(what, how, members.chain(self.missing.iter().copied()))
        });
        doubtful.chain(unknown).collect()
    }

    /// A file that is no program is asked about only if it is named for someone who has no work.
    pub fn unplaced(&self, unplaced: &[Unplaced]) -> Option<Question> {
        let (mut files, mut held) = (Vec::new(), self.missing.clone());
        for file in unplaced {
            let is_for_missing = || {
                let stem = Name::new(file_stem(file.path.trim_start_matches('.')));
                self.missing.iter().any(|&at| self.identities[at].is_called(&stem))
            };
            if file.may_be_work || is_for_missing() {
                files.push(one_line(file.to_string()));
                held.extend(self.mentioned_in(file_name(&file.path), 0..self.students.len()));
            }
        }
        let what = "What may be a student's work was not placed";
        let how = "If it is a student's, name it as the others are, or grade it into the same \
                   --out from a folder where it is named by the student's id. If not, take it out.";
        let files = short_list(files, MOST_NAMED);
        (!files.is_empty()).then(|| self.ask(format!("{what}: {files}."), how, held))
    }

    pub fn rival_work(&self) -> Vec<Question> {
        let mut pieces = vec![BTreeSet::new(); self.students.len()];
        for (index, work) in self.roll.work.iter().enumerate() {
            work.senders.iter().for_each(|&sender| _ = pieces[sender].insert(index));
        }
        let rivals = pieces.iter().enumerate().filter(|(_, pieces)| pieces.len() > 1);
        let questions = rivals.map(|(at, pieces)| {
            let ids = pieces.iter().map(|&index| one_line(&self.roll.work[index].entry.id));
            let (who, ids) = (self.show([at]), short_list(ids, MOST_NAMED));
            let what = format!("{who} has more than one piece of work: {ids}.");
            self.ask(
                what,
                "Take out those that do not count, with --remove ID if an earlier run had them.",
                [at],
            )
        });
        questions.collect()
    }

    pub fn across_teams(&self) -> Vec<Question> {
        let questions = self.sharing.across_teams.iter().map(|(work, touched)| {
            let who = self.show(self.roll.work[*work].senders.iter().copied());
            let what =
                format!("{who} handed in work together, but are not one team on the roster.");
            self.ask(what, "Correct the roster's groups, or say --groups ignore.", touched.clone())
        });
        questions.collect()
    }

    /// Canvas gives a group's work the group's name and one member's id. The others seem missing.
    pub fn unlisted_groups(&self, choice: Option<Groups>) -> Option<Question> {
        let named_otherwise = self.roll.people.iter().filter_map(|person| {
            let name = Name::new(&person.member?.name);
            person.submitters.iter().find(|it| {
                it.ids.iter().any(|id| id.kind == Kind::CanvasUser)
                    && Name::new(&it.name).is_unlike(&name)
            })
        });
        let names = named_otherwise.map(|it| one_line(format!("{} ({})", it.id, it.name)));
        let names = short_list(names, MOST_NAMED);
        let what = format!(
            "The work of {names} has another name than that id has on the roster, so it may be a \
             group's."
        );
        let how = "Give its members that name in the roster's `group` column, or say --groups \
                   ignore if it is one student's.";
        (!names.is_empty() && !self.missing.is_empty() && choice != Some(Groups::Ignore))
            .then(|| self.ask(what, how, self.missing.clone()))
    }

    fn mentioned_in(&self, file: &str, among: impl Iterator<Item = usize>) -> Vec<usize> {
        let file = Name::new(file);
        among.filter(|&at| self.identities[at].is_mentioned_in(&file)).collect()
    }

    /// What could change one student's mark could change their team's.
    fn ask(&self, what: String, how: &str, held: impl IntoIterator<Item = usize>) -> Question {
        let team_of = &self.sharing.team_of_person;
        let teams: HashSet<usize> = held.into_iter().map(|at| team_of[at]).collect();
        let held = self.students.iter().zip(team_of).filter(|(_, team)| teams.contains(team));
        Question::new(what, how).holding(held.map(|(student, _)| &student.id))
    }

    fn show(&self, people: impl IntoIterator<Item = usize>) -> String {
        let shown = people.into_iter().map(|at| match &self.students[at] {
            Student { id, name, .. } if name.is_empty() => one_line(id),
            Student { id, name, .. } => one_line(format!("{id} ({name})")),
        });
        short_list(shown, MOST_NAMED)
    }
}
