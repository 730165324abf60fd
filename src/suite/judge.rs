//! Checks a `[judge]` table, and turns it into a driver and checks.

use std::time::Duration;

use regex::bytes::Regex;

use super::document::Document;
use super::schema::{JudgeKind, JudgeTable};
use crate::case::{Check, Checker, Comparison, Contains, Driver, Layout, Pattern, Scoring};
use crate::error::{Result, bail, error};
use crate::puzzles;
use crate::units::parse_duration;

const CHECKER_CPU: Duration = Duration::from_secs(10);

/// What a suite's `judge` stands for.
pub struct Judge {
    pub driver: Driver,
    /// Those of the output.
    pub checks: Vec<Check>,
}

impl Judge {
    /// Whether it is neither a puzzle's nor has a driver of its own.
    pub fn is_plain(&self) -> bool {
        matches!(self.driver, Driver::Pipes) && !matches!(self.checks[..], [Check::Puzzle(_)])
    }
}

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
        let driven = |driver| Ok(Judge { driver, checks: Vec::new() });
        let check = match kind {
            JudgeKind::Exact => Check::Compare(self.comparison(Layout::Exact)?),
            JudgeKind::Lines => Check::Compare(self.comparison(Layout::Lines)?),
            JudgeKind::Tokens => Check::Compare(self.comparison(Layout::Tokens)?),
            JudgeKind::Regex => match &self.pattern {
                Some(pattern) => Check::Regex(compile(pattern, ignore_case)?),
                None => bail!(Suite, "this judge needs a `pattern`"),
            },
            JudgeKind::Contains | JudgeKind::NotContains => {
                let texts = self.text.as_ref().map(|text| text.items()).unwrap_or_default();
                if texts.is_empty() || texts.iter().any(String::is_empty) {
                    bail!(Suite, "this judge needs some `text` to look for");
                }
                Check::Contains(Contains {
                    texts,
                    wanted: kind == JudgeKind::Contains,
                    ignore_case,
                })
            }
            JudgeKind::NoOutput => Check::NoOutput,
            JudgeKind::Checker => Check::Checker(self.checker(document)?),
            JudgeKind::Cryptarithm => Check::Puzzle(puzzles::Check::Cryptarithm),
            JudgeKind::SudokuSolve => Check::Puzzle(puzzles::Check::SudokuSolve),
            JudgeKind::All => return self.joined(document),
            JudgeKind::AnyOutput => return driven(Driver::Pipes),
            JudgeKind::Interactor => return driven(Driver::Interactor(self.checker(document)?)),
            JudgeKind::Sudoku => {
                return driven(Driver::Puzzle(puzzles::Driver {
                    aspect: self.check,
                    plant: self.plant.unwrap_or(false),
                    explicit_nodes: self.explicit_nodes.unwrap_or(false),
                }));
            }
        };
        Ok(Judge { driver: Driver::Pipes, checks: vec![check] })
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
        let program = crate::files::existing(document.resolve(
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
        if tables.is_empty() {
            bail!(Suite, "this judge needs a list of `judges`");
        }
        let mut checks = Vec::new();
        for table in tables {
            let judge = table.to_judge(document)?;
            let has_checker = matches!(judge.checks[..], [Check::Checker(_)]);
            if !judge.is_plain() || has_checker || table.kind == Some(JudgeKind::All) {
                bail!(Suite, "only judges of plain output can be joined");
            }
            checks.extend(judge.checks);
        }
        Ok(Judge { driver: Driver::Pipes, checks })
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
