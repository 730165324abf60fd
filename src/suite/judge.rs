//! Which judge a case has, and with what options.

use std::path::PathBuf;
use std::time::Duration;

use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Step;
use super::document::Document;
use super::schema::{JudgeKind, JudgeTable};
use crate::units::parse_duration;

const CHECKER_CPU: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub enum Judge {
    Compare(Comparison),
    Regex(Pattern),
    Contains { texts: Vec<String>, wanted: bool, ignore_case: bool },
    NoOutput,
    AnyOutput,
    All(Vec<Judge>),
    Steps(Vec<Step>),
    Checker(Checker),
    Interactor(Checker),
    Cryptarithm,
    Sudoku(SudokuJudge),
    SudokuSolve,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub written: String,
    pub regex: Regex,
}

/// How output is held against the expected text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub any_order: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// How much of the white space counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    Exact,
    #[default]
    Lines,
    Tokens,
    /// Tokens, with the very same white space between them.
    SpacedTokens,
}

/// The instructor's own judge.
#[derive(Clone, Debug)]
pub struct Checker {
    pub program: PathBuf,
    pub protocol: Protocol,
    pub arguments: Vec<String>,
    pub scoring: Scoring,
    pub cpu: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    Icpc,
    Testlib,
}

/// How to read a score that a checker gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scoring {
    Ignored,
    /// Out of 1, or of 100 for testlib's "partially correct".
    Usual,
    OutOf(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct SudokuJudge {
    pub check: Option<SudokuCheck>,
    pub plant: bool,
    pub explicit_nodes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SudokuCheck {
    Rejects,
    Generates,
    Varies,
    Solves,
    Displays,
    DepthFirst,
}

impl Judge {
    /// The comparison that it makes with the expected output, if it makes one.
    pub fn comparison(&self) -> Option<Comparison> {
        match self {
            Self::Compare(comparison) => Some(*comparison),
            Self::All(judges) => judges.iter().find_map(Self::comparison),
            _ => None,
        }
    }

    pub fn counts_every_byte(&self) -> bool {
        self.comparison().is_some_and(|comparison| {
            matches!(comparison.layout, Layout::Exact | Layout::SpacedTokens)
        })
    }

    /// Whether the reference's output is of use, to compare with or as an example.
    pub fn keeps_reference_output(&self) -> bool {
        self.is_puzzle() || self.reads_expected_output()
    }

    pub fn reads_expected_output(&self) -> bool {
        self.comparison().is_some() || matches!(self, Self::Checker(_))
    }

    pub fn checker(&self) -> Option<&Checker> {
        match self {
            Self::Checker(checker) | Self::Interactor(checker) => Some(checker),
            _ => None,
        }
    }

    /// Whether it takes any answer that obeys a puzzle's rules. The reference's is an example.
    pub fn is_puzzle(&self) -> bool {
        matches!(self, Self::Cryptarithm | Self::Sudoku(_) | Self::SudokuSolve)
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

    pub fn to_judge(&self, document: &Document) -> Result<Judge, String> {
        let kind = self.kind.unwrap_or_default();
        self.check_options(kind)?;
        let ignore_case = self.ignore_case.unwrap_or(false);
        Ok(match kind {
            JudgeKind::Exact => Judge::Compare(self.comparison(Layout::Exact)?),
            JudgeKind::Lines => Judge::Compare(self.comparison(Layout::Lines)?),
            JudgeKind::Tokens => Judge::Compare(self.comparison(Layout::Tokens)?),
            JudgeKind::Regex => {
                let pattern = self.pattern.as_ref().ok_or("this judge needs a `pattern`")?;
                Judge::Regex(compile(pattern, ignore_case)?)
            }
            JudgeKind::Contains | JudgeKind::NotContains => {
                let texts = self.text.as_ref().map(|text| text.items()).unwrap_or_default();
                if texts.is_empty() || texts.iter().any(String::is_empty) {
                    return Err("this judge needs some `text` to look for".into());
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

    fn comparison(&self, layout: Layout) -> Result<Comparison, String> {
        let absolute_tolerance = self.absolute_tolerance.or(self.tolerance);
        let relative_tolerance = self.relative_tolerance.or(self.tolerance);
        let tolerances = || absolute_tolerance.iter().chain(&relative_tolerance);
        if tolerances().any(|tolerance| !tolerance.is_finite() || *tolerance < 0.0) {
            return Err("a tolerance is a number from 0 up".into());
        }
        let (ignore_case, any_order) =
            (self.ignore_case == Some(true), self.any_order == Some(true));
        if any_order && tolerances().next().is_some() {
            return Err("`any_order` cannot be joined with a tolerance".into());
        }
        Ok(Comparison { layout, ignore_case, any_order, absolute_tolerance, relative_tolerance })
    }

    fn checker(&self, document: &Document) -> Result<Checker, String> {
        let program = super::data::existing(
            document.resolve(self.program.as_ref().ok_or("this judge needs a `program`")?),
        )?;
        // Exit status 0 accepts in one convention and is an error in the other, so it is never guessed.
        let protocol =
            self.protocol.ok_or("this judge needs a `protocol`: \"icpc\" or \"testlib\"")?;
        if self.out_of.is_some_and(|score| !score.is_finite() || score <= 0.0) {
            return Err("`out_of` is a number above 0".into());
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

    fn joined(&self, document: &Document) -> Result<Judge, String> {
        let tables = self.judges.as_deref().unwrap_or_default();
        let judges: Vec<Judge> =
            tables.iter().map(|table| table.to_judge(document)).collect::<Result<_, _>>()?;
        if judges.is_empty() {
            Err("this judge needs a list of `judges`".into())
        } else if judges.iter().any(|judge| {
            judge.is_puzzle() || judge.checker().is_some() || matches!(judge, Judge::All(_))
        }) {
            Err("only judges of plain output can be joined".into())
        } else {
            Ok(Judge::All(judges))
        }
    }

    /// An option that would be ignored is a mistake.
    fn check_options(&self, kind: JudgeKind) -> Result<(), String> {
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
                Err(format!("`{option}` is an option of {kinds}, not of {}", kind.spelling()))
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
pub fn compile(pattern: &str, ignore_case: bool) -> Result<Pattern, String> {
    let regex = Regex::new(&format!("(?m{}){pattern}", if ignore_case { "i" } else { "" }))
        .map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default();
            format!("the pattern is not valid: {}", cause.trim_start_matches("error: "))
        })?;
    Ok(Pattern { written: pattern.to_owned(), regex })
}
