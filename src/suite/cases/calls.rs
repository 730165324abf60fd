//! The keys of a case that is a call.

use std::sync::Arc;

use super::Reader;
use crate::call::{Call, Expectation, Target, Value};
use crate::case::{Case, Check, Data, Driver, ValueJudge};
use crate::error::{Result, bail};
use crate::suite::Expectations;
use crate::suite::schema::CaseTable;

impl Reader<'_> {
    /// A generator prints calls if it says so, or if every case that is written out is one.
    pub(super) fn is_call(&self, table: &CaseTable) -> bool {
        let Some(generate) = &table.generate else { return table.call.is_some() };
        generate
            .calls
            .unwrap_or(self.has_only_calls && generate.program.is_some() && table.run.is_none())
    }

    /// Makes a call of a case that has been read as a run of the whole program.
    pub(super) fn read_call(&mut self, table: &CaseTable, case: &mut Case) -> Option<()> {
        let language = self.assignment.sole_grammar();
        let call = table.call.as_ref().map(|it| (self.place(it), Call::parse(it, language)));
        let returns = table.returns.as_ref().map(|it| (self.place(it), Expectation::returns(it)));
        let raises = table.raises.as_ref().map(|it| (self.place(it), Expectation::raises(it)));
        let call = call.map(|(place, call)| self.problems.take(&place, call));
        let result = returns.or(raises).map(|(place, result)| self.problems.take(&place, result));
        let is_sound = !matches!(call, Some(None)) && !matches!(result, Some(None));
        case.input.call = call.flatten().map(Arc::new);
        case.input.expected.result = result.flatten().map(Arc::new);
        case.checks = Check::of_call(&case.checks);
        if matches!(case.driver, Driver::Pipes) {
            case.driver = Driver::Call;
        }
        is_sound.then_some(())
    }

    /// Takes what `bless` has stored for a call that leaves its result to the reference.
    pub(super) fn find_blessed_answer(&self, case: &mut Case) -> Result<()> {
        let (path, name) = (self.blessed_path(&case.name), &case.name);
        let (is_written, expected) = (case.input.call.is_some(), &mut case.input.expected);
        if !is_written
            || expected.result.is_some()
            || self.assignment.reference.is_none() && !path.exists()
        {
            return Ok(());
        }
        let stored = Data::File(path.clone());
        expected.blessed_answer = Some(stored.clone());
        match self.expectations {
            Expectations::ToBeWritten => Ok(()),
            _ if stored.is_absent() && expected.stdout.data().is_some() => Ok(()),
            _ if stored.is_absent() => bail!(
                Suite,
                "case `{name}` has no `returns` or `raises`: run `grader bless` to write {}",
                path.display()
            ),
            _ => (expected.take_answer(&stored.read()?))
                .map_err(|why| why.context(format!("{} must be blessed again", path.display()))),
        }
    }

    pub(super) fn check_call(&self, case: &Case, table: &CaseTable) -> Result<()> {
        let (name, expected) = (&case.name, &case.input.expected);
        let others = [
            ("args", !table.args.is_empty()),
            ("dialogue", table.dialogue.is_some()),
            ("exit_code", table.exit_code.is_some()),
            ("glob", table.glob.is_some()),
        ];
        let judges_output = |check: &Check| {
            matches!(
                check,
                Check::Regex(_) | Check::Contains(_) | Check::Call(ValueJudge::Checker(_))
            )
        };
        let is_judged = expected.result.is_some()
            || expected.stdout.data().is_some()
            || expected.stderr.is_some()
            || !expected.files.is_empty()
            || case.checks.iter().any(judges_output);
        let ends_in_statement = matches!(
            case.input.call.as_ref().map(|call| &call.target),
            Some(Target::Code(code)) if code.last.is_empty()
        );
        if let Some((key, _)) = others.iter().find(|(_, is_set)| *is_set) {
            bail!(Suite, "`{key}` is for a whole program, and this case is a call");
        } else if !matches!(case.driver, Driver::Call) || case.is_puzzle() {
            bail!(
                Suite,
                "the judge of case `{name}` is for a whole program, and the case is a call"
            );
        } else if self.assignment.project.is_some() {
            bail!(Suite, "a call is built by the grader, so its assignment cannot have `[build]`");
        } else if expected.stdout.data().is_some() && Check::comparison(&case.checks).is_none() {
            bail!(Suite, "the judge of case `{name}` does not read its expected output");
        } else if ends_in_statement
            && expected.result.as_deref().is_some_and(|it| *it != Expectation::Returns(Value::None))
        {
            bail!(Suite, "the call's last line is the one judged, so it must be an expression");
        } else if !is_judged && self.assignment.reference.is_none() {
            bail!(
                Suite,
                "case `{name}` has nothing to judge it by: give it `returns`, `raises` or `stdout`, or name a `reference`"
            );
        }
        Ok(())
    }
}

/// Refuses the keys of a call where they do not go together.
pub fn check_call_keys(table: &CaseTable) -> Result<()> {
    let has_result = table.returns.is_some() || table.raises.is_some();
    if table.returns.is_some() && table.raises.is_some() {
        bail!(Suite, "a case takes only one of `returns` and `raises`");
    } else if table.generate.is_some() && (table.call.is_some() || has_result) {
        bail!(
            Suite,
            "a generator prints the call, and the reference gives its result: leave out `call`, `returns` and `raises`"
        );
    } else if has_result && table.call.is_none() {
        bail!(Suite, "`returns` and `raises` need a `call`");
    }
    Ok(())
}
