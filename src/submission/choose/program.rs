//! Picks one of the programs in a submission. To add a rule, write a function and list it in [`RULES`].

use super::{Candidates, Search};
use crate::paths::file_stem;
use crate::submission::claims::{Claim, is_named};
use crate::submission::programs::Program;
use crate::submission::testing::{has_framework, is_test_of, may_be_test, reads_input};
use crate::suite::{AssignmentSigns, accepts};
use crate::syntax::Grammar;

enum Rule {
    /// Keeps the programs that pass, unless none does.
    Prefer(fn(&Choice, &Program) -> bool),
    /// Keeps the programs that are meant for this assignment, even if that leaves none.
    MeantForAssignment,
}

/// Each rule sees what the rules above it left, so an earlier one outweighs a later one.
const RULES: &[Rule] = &[
    Rule::Prefer(differs_from_starter),
    Rule::Prefer(has_something_called),
    Rule::Prefer(tests_no_file_of_another),
    Rule::Prefer(is_not_auxiliary_unless_claimed),
    Rule::MeantForAssignment,
    Rule::Prefer(serves_provided_main),
    Rule::Prefer(has_required_file),
    Rule::Prefer(tests_no_other),
    Rule::Prefer(is_not_auxiliary),
    Rule::Prefer(has_most_called),
    Rule::Prefer(can_start),
    Rule::Prefer(has_required_function),
    Rule::Prefer(is_claimed_in_lone_suite),
    Rule::Prefer(is_first_copy),
    Rule::Prefer(is_named_for_the_job),
];

/// What a rule may look at.
struct Choice<'a> {
    search: &'a Search<'a, 'a>,
    /// The programs that earlier rules have left.
    left: &'a [Program],
}

pub(super) fn choose(search: &Search, items: Vec<Program>) -> Candidates<Program> {
    RULES.iter().fold(Candidates { items, is_sure: true }, |mut found, rule| match rule {
        // One file may hold the functions of several assignments.
        Rule::MeantForAssignment if matches!(&found.items[..], [only] if only.called_names(search.assignment) > 0) => found,
        Rule::MeantForAssignment => search.meant_for_assignment(found.items, |program, signs| {
            accepts(&signs.languages, &program.language).then(|| claim(program, signs))
        }),
        Rule::Prefer(_) if found.items.len() < 2 => found,
        Rule::Prefer(passes) => {
            let choice = Choice { search, left: &found.items };
            let passed =
                Vec::from_iter(choice.left.iter().filter(|it| passes(&choice, it)).cloned());
            if !passed.is_empty() {
                found.items = passed;
            }
            found
        }
    })
}

/// If the choice is little more than the starter, the other programs that may hold the real work.
pub(super) fn rivals_of_starter(
    search: &Search,
    chosen: &Program,
    mut others: Vec<Program>,
) -> Vec<Program> {
    let main = search.provided_main().filter(|main| main.is_served_by(chosen));
    others.retain(|it| {
        !it.has_same_text(chosen) && main.is_none_or(|main| main.is_served_by(it) || reads(it))
    });
    if others.is_empty() || !search.starter().is_barely_changed_in(chosen) {
        return Vec::new();
    }
    let (starter, assignment) = (search.starter(), search.assignment);
    let does_the_job = |other: &Program| match assignment.harnesses.get(&other.language) {
        Some(harness) if other.defines(&harness.function) => true,
        Some(harness) if !harness.optional => false,
        _ => {
            other.is_whole(assignment)
                && (reads(other) || !reads(chosen) || assignment.calls.is_some())
        }
    };
    others.retain(|other| {
        let is_older = other.is_auxiliary() && starter.added_in(other) <= starter.added_in(chosen);
        let is_test = has_framework(other.entry()) || is_test_of(other, chosen, assignment);
        does_the_job(other) && !starter.covers(other) && !is_older && !is_test
    });
    choose(search, others).items
}

/// Work that was done beats the starter, whatever became of its comments and its spacing.
fn differs_from_starter(choice: &Choice, program: &Program) -> bool {
    !choice.search.starter().covers(program)
}

fn has_something_called(choice: &Choice, program: &Program) -> bool {
    program.called_names(choice.search.assignment) > 0
}

/// A file that has all the functions beats an earlier try at one of them.
fn has_most_called(Choice { search, left }: &Choice, program: &Program) -> bool {
    let count = |program: &Program| program.called_names(search.assignment);
    left.iter().map(count).max() == Some(count(program))
}

/// The student's test of a program is dropped, even if its name points to this assignment.
fn tests_no_file_of_another(choice: &Choice, program: &Program) -> bool {
    let is_near = |other: &&Program| {
        let shares = || other.files.iter().any(|file| program.has_file(&file.path));
        program.has_file(&other.entry().path) || (shares() && has_framework(program.entry()))
    };
    let mut near = choice.left.iter().filter(is_near);
    !may_be_test(program) || !near.any(|other| is_test_of(program, other, choice.search.assignment))
}

/// Of the programs for this assignment, a test loses to one that it could be testing.
fn tests_no_other(choice: &Choice, program: &Program) -> bool {
    !may_be_test(program)
        || !choice.left.iter().any(|other| is_test_of(program, other, choice.search.assignment))
}

/// A test or a backup is dropped, unless its name or its function points to this assignment.
fn is_not_auxiliary_unless_claimed(choice: &Choice, program: &Program) -> bool {
    !program.is_auxiliary() || own_claim(choice, program).is_strong()
}

/// What the provided `main` needs beats a stray program, but not one that may be another answer.
fn serves_provided_main(choice: &Choice, program: &Program) -> bool {
    choice.search.provided_main().is_some_and(|main| main.is_served_by(program) || reads(program))
}

fn reads(program: &Program) -> bool {
    program.files.iter().any(|file| reads_input(&file.code))
}

/// A program with a file that the assignment asks for by name beats one without.
fn has_required_file(choice: &Choice, program: &Program) -> bool {
    own_claim(choice, program).is_listed
}

/// Of the programs for this assignment, a test or a backup loses to any other.
fn is_not_auxiliary(_: &Choice, program: &Program) -> bool {
    !program.is_auxiliary()
}

/// A script, or a program with a `main` or the harness's function, beats a file of loose functions.
fn can_start(choice: &Choice, program: &Program) -> bool {
    let harness = choice.search.assignment.harnesses.get(&program.language);
    program.entry().grammar.is_none_or(Grammar::is_script)
        || program.entry().declares_start()
        || has_something_called(choice, program)
        || harness.is_some_and(|harness| program.defines(&harness.function))
}

/// Where a harness must call a function, a program that has it beats one that does not.
fn has_required_function(choice: &Choice, program: &Program) -> bool {
    let harness = choice.search.assignment.harnesses.get(&program.language);
    harness.is_some_and(|harness| !harness.optional && program.defines(&harness.function))
}

/// A suite of one assignment cannot recognise work for others, so it prefers what points to its own.
fn is_claimed_in_lone_suite(choice: &Choice, program: &Program) -> bool {
    choice.search.suite.signs.len() == 1
        && (own_claim(choice, program).is_strong() || USUAL_ENTRIES.contains(&&*stem(program)))
}

/// Of programs with the same text, the first stands for all.
fn is_first_copy(choice: &Choice, program: &Program) -> bool {
    let mut earlier = choice.left.iter().take_while(|other| !std::ptr::eq(*other, program));
    !earlier.any(|other| other.has_same_text(program))
}

/// `main.py`, or a file named after the assignment, beats `plot.py`, but not `main2.py`.
fn is_named_for_the_job(choice: &Choice, program: &Program) -> bool {
    let (assignment, own) = (choice.search.assignment.name.to_lowercase(), stem(program));
    let is_for_the_job = |name: &String| USUAL_ENTRIES.contains(&&**name) || *name == assignment;
    choice.left.iter().map(stem).filter(is_for_the_job).any(|name| own.contains(&name))
}

const USUAL_ENTRIES: [&str; 3] = ["main", "__main__", "solution"];

fn stem(program: &Program) -> String {
    file_stem(&program.entry().path).to_lowercase()
}

fn own_claim(Choice { search, .. }: &Choice, program: &Program) -> Claim {
    let own = search.suite.signs.iter().find(|signs| signs.assignment == search.assignment.name);
    own.map(|signs| claim(program, signs)).unwrap_or_default()
}

fn claim(program: &Program, signs: &AssignmentSigns) -> Claim {
    let text: String = program.files.iter().map(|file| file.text.as_str()).collect();
    let has_function = signs.functions.iter().any(|function| program.defines(function));
    let has_file = |wanted: &String| program.files.iter().any(|file| is_named(&file.path, wanted));
    let is_listed = signs.files.iter().any(has_file);
    Claim { is_listed, ..Claim::new(signs, &program.entry().path, has_function, &text) }
}
