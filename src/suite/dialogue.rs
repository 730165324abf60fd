//! The steps of a case that talks with the program.

use super::judge::{Judge, compile};
use super::schema::{CaseTable, DialogueKey, ExitCode, StepTable};
use crate::case::{Check, Driver, Pattern, Step};
use crate::error::{Result, bail, error};

/// The judge of a case with a `dialogue`, which would otherwise have `plain`.
pub fn judge(key: &DialogueKey, case: &CaseTable, plain: Judge) -> Result<Judge> {
    let has_input = case.stdin.is_some()
        || case.stdin_file.is_some()
        || case.glob.is_some()
        || case.generate.is_some();
    let tables = match key {
        DialogueKey::Transcript(false) => return Ok(plain),
        _ if !plain.is_plain() => {
            bail!(Suite, "this case's judge cannot be joined with a `dialogue`")
        }
        DialogueKey::Transcript(true) if has_input => {
            return Ok(Judge { driver: Driver::Transcript, ..plain });
        }
        DialogueKey::Transcript(true) => bail!(Suite, "give the lines to type as `stdin`"),
        _ if has_input => bail!(Suite, "a dialogue's steps are its input: use `send`"),
        DialogueKey::Steps(tables) => tables,
    };
    if let Some(own) = &case.judge {
        own.check_options_of_steps()?;
    }
    let ignore_case =
        Check::comparison(&plain.checks).is_some_and(|comparison| comparison.ignore_case);
    let mut steps = Vec::new();
    for table in tables {
        steps.extend(steps_of(table, ignore_case)?);
    }
    let checks_ending =
        case.exit_code.and_then(ExitCode::number).is_some() || !case.expected_files.is_empty();
    if checks_ending && !steps.iter().any(|step| matches!(step, Step::End)) {
        steps.push(Step::End);
    }
    if steps
        .iter()
        .skip_while(|step| !matches!(step, Step::End))
        .any(|step| matches!(step, Step::Send(_)))
    {
        Err(error!(Suite, "nothing can be sent after `end`"))
    } else if !checks_ending && !steps.iter().any(|step| matches!(step, Step::Expect { .. })) {
        Err(error!(Suite, "this dialogue checks nothing: give a step an `expect`"))
    } else {
        Ok(Judge { driver: Driver::Dialogue(steps), checks: Vec::new() })
    }
}

fn steps_of(table: &StepTable, ignore_case: bool) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    if let Some(text) = &table.expect {
        let pattern =
            Pattern { written: text.clone(), ..compile(&literal(text)?, ignore_case, &None)? };
        steps.push(Step::Expect { pattern, is_literal: true });
    }
    if let Some(pattern) = &table.expect_regex {
        steps.push(Step::Expect {
            pattern: compile(pattern, ignore_case, &table.description)?,
            is_literal: false,
        });
    }
    if table.description.is_some() && table.expect_regex.is_none() {
        bail!(Suite, "a step's `description` goes with `expect_regex`");
    }
    let lines =
        table.send.iter().flat_map(|text| text.strip_suffix('\n').unwrap_or(text).split('\n'));
    steps.extend(lines.map(|line| Step::Send(line.to_owned())));
    steps.extend(table.end.then_some(Step::End));
    if steps.is_empty() {
        Err(error!(Suite, "a step needs `expect`, `expect_regex`, `send` or `end`"))
    } else {
        Ok(steps)
    }
}

/// Matches the text, but not as part of a longer word or number: "42" is not in "142" or "-42".
fn literal(text: &str) -> Result<String> {
    let text = text.trim();
    let (Some(first), Some(last)) = (text.chars().next(), text.chars().last()) else {
        bail!(Suite, "`expect` needs some text");
    };
    let before = match first {
        '0'..='9' => r"(?:^|[^0-9.-]|(?:^|[^0-9])\.|--)",
        _ if first.is_ascii_alphabetic() => "(?:^|[^A-Za-z])",
        _ => "",
    };
    let after = match last {
        '0'..='9' => r"(?:$|[^0-9.,]|[.,](?:$|[^0-9])|,(?:[0-9]{1,2}|[0-9]{4,})(?:$|[^0-9]))",
        _ if last.is_ascii_alphabetic() => "(?:$|[^A-Za-z])",
        _ => "",
    };
    let lines: Vec<String> = text.lines().map(|line| regex::escape(line.trim_end())).collect();
    Ok(format!("{before}(?<text>{}){after}", lines.join(r"[ \t]*\n")))
}
