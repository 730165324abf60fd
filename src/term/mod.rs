//! Joins a term's results folders into one total for each student. It runs no program.

mod course;
mod output;
mod pages;
mod people;
mod total;

use std::collections::HashSet;

pub use course::Course;
pub use output::{check_out, write};

use crate::error::Result;
use crate::parallel;
use crate::points::{Points, Score, whole};
use crate::question::Question;
use crate::text::{list, one_line, short_list};
use people::Person;
use total::Total;

const MOST_NAMED: usize = 10;
/// The name and the title under which the total goes into a gradebook.
const TOTAL: (&str, &str) = ("total", "Total");

pub struct Term<'a> {
    course: &'a Course,
    /// Sorted by id.
    students: Vec<(Person<'a>, Total)>,
    pub questions: Vec<Question>,
    pub warnings: Vec<String>,
}

/// Empty if it is not settled.
fn percent(share: Option<&Points>) -> String {
    share.map(|it| Score::new(&(it * whole(100)), &whole(100)).to_string()).unwrap_or_default()
}

impl Course {
    /// The names and titles of what a gradebook may have a column for.
    pub fn columns(&self) -> Vec<(String, String)> {
        let folders = self.folders.iter().map(|folder| (folder.name.clone(), folder.title()));
        folders.chain([(TOTAL.0.into(), TOTAL.1.into())]).collect()
    }
}

impl<'a> Term<'a> {
    pub fn new(course: &'a Course) -> Result<Self> {
        let mut people = people::find(course)?;
        let mut term =
            Self { course, students: Vec::new(), questions: Vec::new(), warnings: Vec::new() };
        // Moodle may have given two students one number, for two assignments.
        let mut taken = HashSet::new();
        for person in &mut people {
            while !taken.insert(person.id.clone()) {
                person.id.push('~');
            }
        }
        term.ask_about_twins(&people);
        let (enrolled, others): (Vec<_>, Vec<_>) =
            people.into_iter().partition(|it| it.is_enrolled);
        term.warn("these are not on the roster, and are left out", others.iter());
        term.warn("these are matched by name", enrolled.iter().filter(|it| it.is_found_by_name));
        for (at, folder) in course.folders.iter().enumerate() {
            let absent = enrolled.iter().filter(|it| {
                it.rows[at].is_none() && it.twins.is_empty() && !it.excused.contains(&at)
            });
            term.warn(
                &format!("these are not in {}, and get 0 for it", one_line(&folder.name)),
                absent,
            );
        }
        let mut order = Vec::from_iter(0..course.folders.len());
        order.sort_by_key(|&at| course.folders[at].deadline());
        let totals =
            parallel::map(parallel::cores(), &enrolled, |it| Total::new(course, &order, it));
        term.students = enrolled.into_iter().zip(totals).collect();
        term.students.sort_by(|a, b| a.0.id.cmp(&b.0.id));
        term.ask_about_marks();
        Ok(term)
    }

    /// How many students there are, and how many of them have a total.
    pub fn counts(&self) -> (usize, usize) {
        (
            self.students.len(),
            self.students.iter().filter(|(_, total)| total.share.is_some()).count(),
        )
    }

    /// Empties the totals that count what a gradebook says is excused. Each pair is a student and a folder.
    fn ask_about_excused(&mut self, excused: impl Iterator<Item = (usize, usize)>) {
        for (student, folder) in excused {
            let ((person, total), name) =
                (&mut self.students[student], &self.course.folders[folder].name);
            if !total.marks[folder].is_excused {
                total.share = None;
                let what =
                    format!("The gradebook excuses {} from {}.", person.label(), one_line(name));
                self.questions
                    .push(Question::new(what, "Say so under [excused] in the course file."));
            }
        }
    }

    fn warn<'p>(&mut self, what: &str, people: impl Iterator<Item = &'p Person<'p>>) {
        let who = short_list(people.map(Person::label), MOST_NAMED);
        self.warnings.extend((!who.is_empty()).then(|| format!("{what}: {who}")));
    }

    fn ask_about_twins(&mut self, people: &[Person]) {
        for (at, person) in people.iter().enumerate() {
            let twins = Vec::from_iter(person.twins.range(..at).map(|&other| &people[other]));
            let folders = self.course.folders.iter().zip(&person.rows).filter(|it| it.1.is_some());
            let what = || {
                let (folders, who) = (
                    list(folders.map(|it| one_line(&it.0.name))),
                    twins.iter().map(|it| it.label()),
                );
                format!(
                    "{}, in {folders}, may be one of these: {}.",
                    person.label(),
                    short_list(who, MOST_NAMED)
                )
            };
            let how = "Name a `roster` in the course file that has each student's ids, or grade the folders with it.";
            self.questions.extend((!twins.is_empty()).then(|| Question::new(what(), how)));
        }
    }

    fn ask_about_marks(&mut self) {
        for (at, folder) in self.course.folders.iter().enumerate() {
            let open = self.students.iter().filter(|(_, total)| {
                total.marks[at].share.is_none() && !total.marks[at].is_excused
            });
            let open = open.filter_map(|(person, _)| Some((person, person.rows[at]?)));
            let (old, waiting): (Vec<_>, Vec<_>) =
                open.partition(|(_, row)| row.score.is_some() && total::lacks_days(row));
            let name = one_line(&folder.name);
            let kinds = [
                (
                    waiting,
                    format!("{name} has no settled mark for"),
                    "Its own report says what is to decide.",
                ),
                (
                    old,
                    format!("An earlier grader made {name}, and did not keep the days late of"),
                    "Run `grader class` on it again.",
                ),
            ];
            for (students, what, how) in kinds.into_iter().filter(|it| !it.0.is_empty()) {
                let who = short_list(students.iter().map(|it| it.0.label()), MOST_NAMED);
                self.questions.push(Question::new(format!("{what} {who}."), how));
            }
        }
    }
}
