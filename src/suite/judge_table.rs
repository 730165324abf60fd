//! Checks a `[judge]` table, and makes the judge that it describes.

use std::time::Duration;

use regex::bytes::Regex;

use super::document::Document;
use super::schema::{JudgeKind, JudgeTable};
use super::{Checker, Comparison, Judge, Layout, Pattern, Scoring, SudokuJudge};
use crate::error::{Result, bail, error};
use crate::units::parse_duration;

const CHECKER_CPU: Duration = Duration::from_secs(10);

impl JudgeTable {
    /// A table that names another kind starts afresh. Any other adds to `base`.
    pub fn over(&self, base: &Self) -> Self {
        let (new, base) = (self.clone(), base.clone());
        if new.kind.is_some_and(|kind| kind != base.kind.unwrap_or_default()) {
            return new;
        }
        Self {
            kind: new.kind.or(base.kind),
            ignore_case: new.ignore_case.or(base.ignore_case),
            any_order: new.any_order.or(base.any_order),
            tolerance: new.tolerance.or(base.tolerance),
            absolute_tolerance: new
                .absolute_tolerance
                .or(new.tolerance)
                .or(base.absolute_tolerance),
            relative_tolerance: new
                .relative_tolerance
                .or(new.tolerance)
                .or(base.relative_tolerance),
            pattern: new.pattern.or(base.pattern),
            text: new.text.or(base.text),
            judges: new.judges.or(base.judges),
            check: new.check.or(base.check),
            plant: new.plant.or(base.plant),
            explicit_nodes: new.explicit_nodes.or(base.explicit_nodes),
            program: new.program.or(base.program),
            protocol: new.protocol.or(base.protocol),
            args: new.args.or(base.args),
            out_of: new.out_of.or(base.out_of),
            cpu: new.cpu.or(base.cpu),
        }
    }

    pub fn to_judge(&self, document: &Document) -> Result<Judge> {
        let kind = self.kind.unwrap_or_default();
        self.check_options(kind)?;
        let ignore_case = self.ignore_case.unwrap_or(false);
        Ok(match kind {
            JudgeKind::Exact => Judge::Compare(self.comparison(Layout::Exact)?),
            JudgeKind::Lines => Judge::Compare(self.comparison(Layout::Lines)?),
            JudgeKind::Tokens => Judge::Compare(self.comparison(Layout::Tokens)?),
            JudgeKind::Regex => {
                let pattern = self
                    .pattern
                    .as_ref()
                    .ok_or_else(|| error!(Suite, "this judge needs a `pattern`"))?;
                Judge::Regex(compile(pattern, ignore_case)?)
            }
            JudgeKind::Contains | JudgeKind::NotContains => {
                let texts = self.text.as_ref().map(|text| text.items()).unwrap_or_default();
                if texts.is_empty() || texts.iter().any(String::is_empty) {
                    bail!(Suite, "this judge needs some `text` to look for");
                }
                Judge::Contains { texts, wanted: kind == JudgeKind::Contains, ignore_case }
            }
            JudgeKind::NoOutput => Judge::NoOutput,
            JudgeKind::AnyOutput => Judge::AnyOutput,
            JudgeKind::All => self.joined(document)?,
            JudgeKind::Checker => Judge::Checker(self.checker(document)?),
            JudgeKind::Interactor => Judge::Interactor(self.checker(document)?),
            JudgeKind::Cryptarithm => Judge::Cryptarithm,
            JudgeKind::SudokuSolve => Judge::SudokuSolve,
            JudgeKind::Sudoku => Judge::Sudoku(SudokuJudge {
                check: self.check,
                plant: self.plant.unwrap_or(false),
                explicit_nodes: self.explicit_nodes.unwrap_or(false),
            }),
        })
    }

    fn comparison(&self, layout: Layout) -> Result<Comparison> {
        let absolute_tolerance = self.absolute_tolerance.or(self.tolerance);
        let relative_tolerance = self.relative_tolerance.or(self.tolerance);
        let tolerances = || absolute_tolerance.iter().chain(&relative_tolerance);
        if tolerances().any(|tolerance| !tolerance.is_finite() || *tolerance < 0.0) {
            bail!(Suite, "a tolerance is a number from 0 up");
        }
        let (ignore_case, any_order) =
            (self.ignore_case == Some(true), self.any_order == Some(true));
        if any_order && tolerances().next().is_some() {
            bail!(Suite, "`any_order` cannot be joined with a tolerance");
        }
        Ok(Comparison { layout, ignore_case, any_order, absolute_tolerance, relative_tolerance })
    }

    fn checker(&self, document: &Document) -> Result<Checker> {
        let program = super::data::existing(document.resolve(
            self.program.as_ref().ok_or_else(|| error!(Suite, "this judge needs a `program`"))?,
        ))?;
        // Exit status 0 accepts in one convention and is an error in the other, so it is never guessed.
        let protocol = self.protocol.ok_or_else(|| {
            error!(Suite, "this judge needs a `protocol`: \"icpc\" or \"testlib\"")
        })?;
        if self.out_of.is_some_and(|score| !score.is_finite() || score <= 0.0) {
            bail!(Suite, "`out_of` is a number above 0");
        }
        let cpu = self.cpu.as_deref().map_or(Ok(CHECKER_CPU), parse_duration)?;
        let scoring = self.out_of.map_or(Scoring::Usual, Scoring::OutOf);
        Ok(Checker {
            program,
            protocol,
            arguments: self.args.clone().unwrap_or_default(),
            scoring,
            cpu,
        })
    }

    fn joined(&self, document: &Document) -> Result<Judge> {
        let tables = self.judges.as_deref().unwrap_or_default();
        let judges: Vec<Judge> =
            tables.iter().map(|table| table.to_judge(document)).collect::<Result<_, _>>()?;
        if judges.is_empty() {
            Err(error!(Suite, "this judge needs a list of `judges`"))
        } else if judges.iter().any(|judge| {
            judge.is_puzzle() || judge.checker().is_some() || matches!(judge, Judge::All(_))
        }) {
            Err(error!(Suite, "only judges of plain output can be joined"))
        } else {
            Ok(Judge::All(judges))
        }
    }

    /// An option that would be ignored is a mistake.
    fn check_options(&self, kind: JudgeKind) -> Result<()> {
        use JudgeKind::*;
        let options: [(&str, bool, &[JudgeKind]); 16] = [
            (
                "ignore_case",
                self.ignore_case.is_some(),
                &[Lines, Tokens, Regex, Contains, NotContains],
            ),
            ("any_order", self.any_order.is_some(), &[Lines, Tokens]),
            ("tolerance", self.tolerance.is_some(), &[Lines, Tokens]),
            ("absolute_tolerance", self.absolute_tolerance.is_some(), &[Lines, Tokens]),
            ("relative_tolerance", self.relative_tolerance.is_some(), &[Lines, Tokens]),
            ("pattern", self.pattern.is_some(), &[Regex]),
            ("text", self.text.is_some(), &[Contains, NotContains]),
            ("judges", self.judges.is_some(), &[All]),
            ("check", self.check.is_some(), &[Sudoku]),
            ("program", self.program.is_some(), &[Checker, Interactor]),
            ("protocol", self.protocol.is_some(), &[Checker, Interactor]),
            ("args", self.args.is_some(), &[Checker, Interactor]),
            ("out_of", self.out_of.is_some(), &[Checker, Interactor]),
            ("cpu", self.cpu.is_some(), &[Checker, Interactor]),
            ("plant", self.plant.is_some(), &[Sudoku]),
            ("explicit_nodes", self.explicit_nodes.is_some(), &[Sudoku]),
        ];
        match options.iter().find(|(_, is_set, kinds)| *is_set && !kinds.contains(&kind)) {
            Some((option, _, kinds)) => {
                let kinds = crate::text::list(kinds.iter().map(|kind| kind.spelling()));
                Err(error!(Suite, "`{option}` is an option of {kinds}, not of {}", kind.spelling()))
            }
            None => Ok(()),
        }
    }
}

impl JudgeKind {
    fn spelling(self) -> String {
        format!("`{}`", serde_json::json!(self).as_str().unwrap_or_default())
    }
}

/// `^` and `$` match at every line.
pub fn compile(pattern: &str, ignore_case: bool) -> Result<Pattern> {
    let regex = Regex::new(&format!("(?m{}){pattern}", if ignore_case { "i" } else { "" }))
        .map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default();
            error!(Suite, "the pattern is not valid: {}", cause.trim_start_matches("error: "))
        })?;
    Ok(Pattern { written: pattern.to_owned(), regex })
}
