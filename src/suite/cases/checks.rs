//! Refuses cases that could not be run or judged as they are written.

use std::collections::HashSet;

use super::Reader;
use crate::error::{Result, error};
use crate::suite::schema::CaseTable;
use crate::suite::{Case, Expectations, Expected, Judge};

const LONGEST_NAME: usize = 200;

impl Reader<'_> {
    pub(super) fn check_can_be_judged(&self, case: &Case, table: &CaseTable) -> Result<()> {
        let name = &case.name;
        let has_other_checks =
            table.exit_code.is_some() || case.stderr.is_some() || !case.expected_files.is_empty();
        match &*case.judge {
            Judge::AnyOutput if !has_other_checks => Err(error!(
                Suite,
                "case `{name}` checks nothing: give it `exit_code`, `stderr` or `expected_files`"
            )),
            judge if case.generated.is_some() => match self.assignment.reference {
                None if judge.comparison().is_some() => Err(error!(
                    Suite,
                    "generated cases need a `reference` for their expected output"
                )),
                _ => Ok(()),
            },
            Judge::Interactor(_) => Ok(()),
            Judge::Checker(_) if self.assignment.reference.is_none() => Ok(()),
            judge if judge.is_puzzle() => crate::suite::check_input(judge, &case.stdin.read()?),
            judge if !judge.reads_expected_output() => match case.stdout {
                Expected::Written(_) if table.glob.is_none() => Err(error!(
                    Suite,
                    "the judge of case `{name}` does not read its expected output"
                )),
                _ => Ok(()),
            },
            _ => match (&case.stdout, &self.assignment.reference) {
                (Expected::Blessed(_, None), None) => Err(error!(
                    Suite,
                    "case `{name}` has nothing to judge it by: give it `stdout`, or \
                     `judge = {{ kind = \"any-output\" }}`, or name a `reference` and run `grader bless`"
                )),
                (Expected::Blessed(path, None), _)
                    if self.expectations == Expectations::Required =>
                {
                    Err(error!(
                        Suite,
                        "case `{name}` has no expected output: run `grader bless` to write {}, or if any output will do, give it `judge = {{ kind = \"any-output\" }}`",
                        path.display()
                    ))
                }
                _ => Ok(()),
            },
        }
    }

    /// Globs that overlap would publish a hidden case.
    pub(super) fn check_hidden_inputs(&mut self) {
        let tables = &self.layer.file.case;
        let hidden = self.cases.iter().filter(|case| case.hidden);
        let hidden: HashSet<_> =
            hidden.filter_map(|case| Some((case.stdin.path()?, &case.arguments))).collect();
        for case in
            self.cases.iter().filter(|case| !case.hidden && tables[case.table].glob.is_some())
        {
            if let Some(path) =
                case.stdin.path().filter(|path| hidden.contains(&(*path, &case.arguments)))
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

pub fn check_name(name: &str) -> Result<()> {
    if name.trim().is_empty() {
        Err(error!(Suite, "this needs a `name`"))
    } else if name.len() > LONGEST_NAME || name.contains(char::is_control) {
        Err(error!(Suite, "a name is one line of at most {LONGEST_NAME} bytes"))
    } else {
        Ok(())
    }
}
