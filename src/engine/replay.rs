//! The command that runs one case again.

use super::{Grader, Task};
use crate::paths::as_argument;
use crate::score::Replay;
use crate::suite::Assignment;

pub fn command(
    Grader { suite, settings, .. }: &Grader,
    assignment: &Assignment,
    task: Task,
) -> Replay {
    // A folder may hold work for several assignments, and it takes the whole suite to sort it.
    let needs_whole_suite =
        suite.signs.len() > 1 && task.submission.is_some_and(|work| !work.is_lone);
    let file = as_argument(if needs_whole_suite { &suite.path } else { &assignment.file });
    let dashes = task.arguments.iter().position(|word| word == "--");
    let (path, command) = task.arguments.split_at(dashes.unwrap_or(task.arguments.len()));
    let flag =
        |flag, value: Option<String>| value.map_or(Vec::new(), |value| Replay::flag(flag, &value));
    let before = [
        ["grader", "run", "--suite", &file].map(String::from).into(),
        path.to_vec(),
        flag("--assignment", needs_whole_suite.then(|| assignment.name.clone())),
    ];
    let after = [
        flag("--seed", (settings.seed != 0).then(|| settings.seed.to_string())),
        flag("--student", task.student.map(String::from)),
        flag(
            "--time-factor",
            (settings.time_factor != 1.0).then(|| settings.time_factor.to_string()),
        ),
        command.to_vec(),
    ];
    Replay { before: before.concat(), after: after.concat() }
}
