//! Refuses a puzzle's case whose judge, generator, reference, harness and expected output disagree.

use super::Reader;
use crate::case::{Case, ExpectedOutput, Generator};
use crate::error::{Result, bail};
use crate::suite::{Expectations, Reference};

impl Reader<'_> {
    pub(super) fn check_puzzle(&self, case: &Case) -> Result<()> {
        let Some(puzzle) = case.puzzle() else { return Ok(()) };
        if let Some(Reference::Builtin(other)) = self.assignment.reference
            && other != puzzle
        {
            bail!(Suite, "this case's judge is `{puzzle}`, but the `reference` is `{other}`");
        }
        for harness in self.assignment.harnesses.values() {
            let source: String =
                harness.files().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
            case.input.variant.check_harness(&source)?;
        }
        match case.input.generated.as_ref().map(|generated| &generated.generator) {
            Some(Generator::Puzzle(generator)) if generator.puzzle() != puzzle => {
                let other = generator.puzzle();
                bail!(Suite, "this case's judge is `{puzzle}`, but it generates `{other}`")
            }
            Some(_) => Ok(()),
            None => self.check_example(case),
        }
    }

    /// Only a harness can swap a program's puzzle.
    pub(super) fn check_plant_has_harness(&mut self) {
        let file = &self.layer.file;
        let of_criteria = file.criterion.iter().flat_map(|table| &table.judge);
        let of_cases = file.case.iter().flat_map(|table| &table.judge);
        let mut judges = file.judge.iter().chain(of_criteria).chain(of_cases);
        if let Some(judge) = judges.find(|judge| judge.plant == Some(true))
            && file.harness.is_empty()
        {
            let message =
                "`plant` is ignored, since this assignment has no [harness] to swap the puzzle";
            self.problems.add(self.place(judge).problem(message));
        }
    }

    /// The judge never compares with the expected output, so one that breaks its rules would go unseen.
    fn check_example(&self, case: &Case) -> Result<()> {
        let (input, name) = (case.input.stdin()?, &case.name);
        case.check_input(&input)?;
        let is_blessed = match &case.input.expected.stdout {
            ExpectedOutput::Written(_) => false,
            ExpectedOutput::Blessed(_, Some(_))
                if self.expectations == Expectations::Required && case.puzzle_check().is_some() =>
            {
                self.assignment.reference.is_some()
            }
            _ => return Ok(()),
        };
        let judgement = case.judge_example(&input)?;
        if !judgement.verdict.is_failure() {
            return Ok(());
        } else if is_blessed {
            bail!(Suite, "the expected output of case `{name}` is stale: run `grader bless`");
        }
        let remedy = case.option_that_agrees(&input, &judgement).unwrap_or_else(|| {
            "No option of the judge makes them agree. Correct the output, or compare with it by `kind = \"lines\"`.".into()
        });
        bail!(
            Suite,
            "the expected output of case `{name}` disagrees with its judge. {} {remedy}",
            judgement.message
        )
    }
}
