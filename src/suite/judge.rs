//! Checks a `[judge]` table, and turns it into a driver and checks.

use std::time::Duration;

use regex::bytes::Regex;

use super::document::Document;
use super::schema::{JudgeKind, JudgeTable};
use crate::case::{Check, Checker, Comparison, Contains, Driver, Layout, Pattern, Scoring};
use crate::error::{Result, bail, error};
use crate::puzzles::{self, Aspect, Variant};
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
    /// A table adds to `base`. If it names another kind it keeps only a puzzle's rules, which the
    /// generator and the reference follow under any judge.
    pub fn over(&self, base: &Self) -> Self {
        let mut keys = base.written();
        if self.kind.is_some_and(|kind| kind != base.kind.unwrap_or_default()) {
            keys.retain(|key, _| ["leading_zeros", "addends", "boxes"].contains(&key));
        }
        if self.tolerance.is_some() {
            keys.retain(|key, _| !key.ends_with("_tolerance"));
        }
        if self.pattern.is_some() {
            keys.remove("description");
        }
        keys.extend(self.written());
        keys.try_into().unwrap_or_else(|_| self.clone())
    }

    pub fn variant(&self) -> Result<Variant> {
        let boxes = self.boxes.as_ref().map(|boxes| boxes.items()).unwrap_or_default();
        Variant::new(self.leading_zeros, self.addends, &boxes)
    }

    pub fn to_judge(&self, document: &Document) -> Result<Judge> {
        let kind = self.kind.unwrap_or_default();
        let ignore_case = self.ignore_case.unwrap_or(false);
        let driven = |driver| Ok(Judge { driver, checks: Vec::new() });
        let check = match kind {
            JudgeKind::Exact => Check::Compare(self.comparison(Layout::Exact)?),
            JudgeKind::Lines => Check::Compare(self.comparison(Layout::Lines)?),
            JudgeKind::Tokens => Check::Compare(self.comparison(Layout::Tokens)?),
            JudgeKind::Regex => match &self.pattern {
                Some(pattern) => Check::Regex(compile(pattern, ignore_case, &self.description)?),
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
                    puzzles: self.puzzles.unwrap_or(1),
                    excused_by: self.excused_by.clone().unwrap_or_default(),
                    allow_unfinished: self.allow_unfinished.unwrap_or(false),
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
        Ok(Comparison {
            layout,
            ignore_case,
            any_order,
            absolute_tolerance,
            relative_tolerance,
            numbers_stand_alone: false,
        })
    }

    fn checker(&self, document: &Document) -> Result<Checker> {
        let Some(program) = &self.program else { bail!(Suite, "this judge needs a `program`") };
        let program = crate::files::existing(document.resolve(program))?;
        // Exit status 0 accepts in one convention and is an error in the other, so it is never guessed.
        let Some(protocol) = self.protocol else {
            bail!(Suite, "this judge needs a `protocol`: \"icpc\" or \"testlib\"");
        };
        if self.out_of.is_some_and(|score| !score.is_finite() || score <= 0.0) {
            bail!(Suite, "`out_of` is a number above 0");
        }
        let cpu = self.cpu.as_deref().map_or(Ok(CHECKER_CPU), parse_duration)?;
        let scoring = self.out_of.map_or(Scoring::Usual, Scoring::OutOf);
        let arguments = self.args.clone().unwrap_or_default();
        Ok(Checker { program, protocol, arguments, scoring, cpu })
    }

    fn joined(&self, document: &Document) -> Result<Judge> {
        let tables = self.judges.as_deref().unwrap_or_default();
        if tables.is_empty() {
            bail!(Suite, "this judge needs a list of `judges`");
        }
        let mut checks = Vec::new();
        for table in tables {
            table.check_options(table.kind.unwrap_or_default())?;
            let judge = table.to_judge(document)?;
            let has_checker = matches!(judge.checks[..], [Check::Checker(_)]);
            if !judge.is_plain() || has_checker || table.kind == Some(JudgeKind::All) {
                bail!(Suite, "only judges of plain output can be joined");
            }
            checks.extend(judge.checks);
        }
        Ok(Judge { driver: Driver::Pipes, checks })
    }

    /// An option that would be ignored is a mistake. This is for a table as it is written, and
    /// `kind` may be inherited.
    pub fn check_options(&self, kind: JudgeKind) -> Result<()> {
        use JudgeKind::*;
        for option in self.written().keys() {
            let kinds: &[JudgeKind] = match option.as_str() {
                "ignore_case" => &[Lines, Tokens, Regex, Contains, NotContains],
                "any_order" | "tolerance" | "absolute_tolerance" | "relative_tolerance" => {
                    &[Lines, Tokens]
                }
                "pattern" | "description" => &[Regex],
                "text" => &[Contains, NotContains],
                "judges" => &[All],
                "program" | "protocol" | "args" | "out_of" | "cpu" => &[Checker, Interactor],
                "check" | "plant" | "explicit_nodes" => &[Sudoku],
                "leading_zeros" | "addends" => &[Cryptarithm],
                "boxes" => &[Sudoku, SudokuSolve],
                "puzzles" | "excused_by" | "allow_unfinished" => &[Sudoku],
                _ => continue,
            };
            if !kinds.contains(&kind) {
                let kinds = crate::text::list(kinds.iter().map(|kind| format!("`{kind}`")));
                bail!(Suite, "`{option}` is an option of {kinds}, not of `{kind}`");
            }
        }
        if self.tolerance.and(self.absolute_tolerance).and(self.relative_tolerance).is_some() {
            bail!(
                Suite,
                "`tolerance` is ignored beside both `absolute_tolerance` and `relative_tolerance`"
            );
        }
        self.variant().map(drop)
    }

    /// The same for the options of `sudoku`, which some of its checks ignore.
    pub fn check_driver_options(&self, check: Option<Aspect>) -> Result<()> {
        if self.plant == Some(true) && check == Some(Aspect::Rejects) {
            bail!(Suite, "`plant` is ignored by `check = \"rejects\"`, which has no puzzle");
        } else if self.explicit_nodes == Some(true)
            && check.is_some_and(|it| it != Aspect::DepthFirst)
        {
            bail!(Suite, "`explicit_nodes` is ignored by every `check` but \"depth-first\"");
        }
        Ok(())
    }

    /// The same for a case whose dialogue has steps, which do the judging.
    pub fn check_options_of_steps(&self) -> Result<()> {
        let compares = matches!(
            self.kind,
            None | Some(JudgeKind::Lines | JudgeKind::Tokens | JudgeKind::AnyOutput)
        );
        let is_used = |key: &str| key == "ignore_case" || (key == "kind" && compares);
        match self.written().keys().find(|key| !is_used(key)) {
            Some(key) => bail!(
                Suite,
                "a dialogue's steps judge its output, so the judge's `{key}` is ignored: they take only `ignore_case`"
            ),
            None => Ok(()),
        }
    }

    /// The keys that are set.
    fn written(&self) -> toml::Table {
        toml::Table::try_from(self).unwrap_or_default()
    }
}

/// `^` and `$` match at every line.
pub fn compile(pattern: &str, ignore_case: bool, description: &Option<String>) -> Result<Pattern> {
    let regex = Regex::new(&format!("(?m{}){pattern}", if ignore_case { "i" } else { "" }))
        .map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default();
            error!(Suite, "the pattern is not valid: {}", cause.trim_start_matches("error: "))
        })?;
    let description =
        description.as_ref().map(|words| words.trim().trim_end_matches('.').to_owned());
    Ok(Pattern {
        written: pattern.to_owned(),
        regex,
        description: description.filter(|words| !words.is_empty()),
    })
}
