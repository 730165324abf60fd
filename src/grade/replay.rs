//! The command that runs one case again.

use super::{Grader, Task};
use crate::paths::as_argument;
use crate::suite::{Assignment, Case};
use crate::text::shell_line;

pub fn command(grader: &Grader, assignment: &Assignment, case: &Case, task: Task) -> String {
    let Grader { suite, settings, .. } = grader;
    // A folder may hold work for several assignments, and it takes the whole suite to sort it.
    let needs_whole_suite =
        suite.signs.len() > 1 && task.submission.is_some_and(|work| !work.is_lone);
    let mut words: Vec<String> = ["grader", "run", "--suite"].map(String::from).into();
    words.push(as_argument(if needs_whole_suite { &suite.path } else { &assignment.file }));
    let (path, command) = task.arguments.split_at(
        task.arguments.iter().position(|word| word == "--").unwrap_or(task.arguments.len()),
    );
    words.extend_from_slice(path);
    let flags = [
        ("--assignment", needs_whole_suite.then(|| assignment.name.clone())),
        ("--case", Some(case.name.clone())),
        ("--audience", case.hidden.then(|| "staff".to_owned())),
        ("--seed", (settings.seed != 0).then(|| settings.seed.to_string())),
        ("--student", task.student.map(String::from)),
        ("--time-factor", (settings.time_factor != 1.0).then(|| settings.time_factor.to_string())),
    ];
    for (flag, value) in flags {
        match value {
            Some(value) if value.starts_with('-') => words.push(format!("{flag}={value}")),
            Some(value) => words.extend([flag.to_owned(), value]),
            None => {}
        }
    }
    words.extend_from_slice(command);
    shell_line(&words)
}
