//! Refuses cases that could not be run or judged as they are written.

use std::collections::HashSet;

use super::Reader;
use crate::case::{Case, Check, Driver, ExpectedOutput, Input, Line};
use crate::error::{Result, bail, error};
use crate::suite::Expectations;
use crate::suite::schema::CaseTable;

const LONGEST_NAME: usize = 200;

impl Reader<'_> {
    /// `has_check` is false if its judge takes any output.
    pub(super) fn check_can_be_judged(
        &self,
        case: &Case,
        table: &CaseTable,
        has_check: bool,
    ) -> Result<()> {
        let Case { name, input: Input { expected, .. }, .. } = case;
        let has_reference = self.assignment.reference.is_some();
        let is_compared = Check::comparison(&case.checks).is_some();
        match &expected.stdout {
            _ if !has_check && !expected.needs_exit() && expected.stderr.is_none() => bail!(
                Suite,
                "case `{name}` checks nothing: give it `exit_code`, `stderr` or `expected_files`"
            ),
            ExpectedOutput::None if is_compared && !has_reference => {
                bail!(Suite, "generated cases need a `reference` for their expected output")
            }
            _ if case.is_puzzle() => self.check_puzzle(case),
            ExpectedOutput::None => Ok(()),
            _ if matches!(case.driver, Driver::Interactor(_)) => Ok(()),
            ExpectedOutput::Written(_) if !case.reads_expected_output() && table.glob.is_none() => {
                bail!(Suite, "the judge of case `{name}` does not read its expected output")
            }
            ExpectedOutput::Blessed(_, None) if is_compared && !has_reference => bail!(
                Suite,
                "case `{name}` has nothing to judge it by: give it `stdout`, or \
                 `judge = {{ kind = \"any-output\" }}`, or name a `reference` and run `grader bless`"
            ),
            ExpectedOutput::Blessed(path, None)
                if has_reference
                    && case.reads_expected_output()
                    && self.expectations == Expectations::Required =>
            {
                bail!(
                    Suite,
                    "case `{name}` has no expected output: run `grader bless` to write {}, or if any output will do, give it `judge = {{ kind = \"any-output\" }}`",
                    path.display()
                )
            }
            _ => Ok(()),
        }
    }

    /// Globs that overlap would publish a hidden case.
    pub(super) fn check_hidden_inputs(&mut self) {
        let tables = &self.layer.file.case;
        let hidden = self.cases.iter().filter(|case| case.hidden);
        let hidden: HashSet<_> = hidden
            .filter_map(|case| Some((case.input.stdin.path()?, &case.input.arguments)))
            .collect();
        for case in self.cases.iter().filter(|case| {
            !case.hidden && case.input.stdin.path().is_some() && tables[case.table].glob.is_some()
        }) {
            if let Some(path) = case
                .input
                .stdin
                .path()
                .filter(|path| hidden.contains(&(*path, &case.input.arguments)))
            {
                let message =
                    format!("this glob shows {}, which is a hidden case's input", path.display());
                self.problems.add(self.layer.document.place(&tables[case.table]).problem(message));
            }
        }
    }
}

pub fn check_keys(table: &CaseTable) -> Result<()> {
    let count = |keys: [bool; 3]| keys.into_iter().filter(|&is_set| is_set).count();
    let has_glob = table.glob.is_some() || table.generate.is_some();
    let is_bad_variable = |name: &String| name.is_empty() || name.contains(['=', '\0']);
    if count([table.stdin.is_some(), table.stdin_file.is_some(), has_glob]) > 1
        || (table.glob.is_some() && table.generate.is_some())
    {
        Err(error!(Suite, "a case takes only one of `stdin`, `stdin_file`, `glob` and `generate`"))
    } else if count([table.stdout.is_some(), table.stdout_file.is_some(), has_glob]) > 1 {
        Err(error!(
            Suite,
            "a case takes only one of `stdout`, `stdout_file`, `glob` and `generate`"
        ))
    } else if let Some(name) = table.env.keys().find(|name| is_bad_variable(name)) {
        Err(error!(Suite, "{name:?} cannot name a variable"))
    } else if table.args.iter().chain(table.env.values()).any(|word| word.contains('\0')) {
        Err(error!(Suite, "arguments and variables cannot hold a NUL"))
    } else {
        Ok(())
    }
}

/// The driver of a case that has `run`. `driver` is its judge's.
pub fn read_line(text: &str, table: &CaseTable, driver: &Driver) -> Result<Driver> {
    if table.call.is_some() || table.generate.as_ref().is_some_and(|it| it.calls == Some(true)) {
        bail!(Suite, "a case takes only one of `run` and `call`");
    } else if !table.args.is_empty() {
        bail!(Suite, "a case with `run` takes no `args`: write them in the line");
    } else if !matches!(driver, Driver::Pipes) {
        bail!(Suite, "a line gets all its input at once, so it takes no dialogue or interactor");
    }
    Ok(Driver::Shell(Line::parse(text)?.into()))
}

pub fn check_name(name: &str) -> Result<()> {
    if name.trim().is_empty() {
        Err(error!(Suite, "this needs a `name`"))
    } else if name.len() > LONGEST_NAME || name.contains(char::is_control) {
        Err(error!(Suite, "a name is one line of at most {LONGEST_NAME} bytes"))
    } else {
        Ok(())
    }
}
