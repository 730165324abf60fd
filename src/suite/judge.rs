//! Which judge a case has, and with what options.

use regex::bytes::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use super::schema::{JudgeKind, JudgeTable};

#[derive(Clone, Debug)]
pub enum Judge {
    Compare(Comparison),
    Regex(Regex),
    Contains { texts: Vec<String>, wanted: bool, ignore_case: bool },
    NoOutput,
    AnyOutput,
    All(Vec<Judge>),
    Cryptarithm,
    Sudoku(SudokuJudge),
    SudokuSolve,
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
        self.comparison().is_some_and(|comparison| comparison.layout == Layout::Exact)
    }

    /// Whether the reference's output is of use, to compare with or as an example.
    pub fn keeps_reference_output(&self) -> bool {
        self.is_puzzle() || self.comparison().is_some()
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
        }
    }

    pub fn to_judge(&self) -> Result<Judge, String> {
        let kind = self.kind.unwrap_or_default();
        self.check_options(kind)?;
        let ignore_case = self.ignore_case.unwrap_or(false);
        Ok(match kind {
            JudgeKind::Exact => Judge::Compare(self.comparison(Layout::Exact)?),
            JudgeKind::Lines => Judge::Compare(self.comparison(Layout::Lines)?),
            JudgeKind::Tokens => Judge::Compare(self.comparison(Layout::Tokens)?),
            JudgeKind::Regex => {
                let pattern = self.pattern.as_ref().ok_or("this judge needs a `pattern`")?;
                let mut builder = RegexBuilder::new(pattern);
                builder.case_insensitive(ignore_case).multi_line(true);
                Judge::Regex(builder.build().map_err(|error| {
                    let error = error.to_string();
                    let cause = error.lines().last().unwrap_or_default();
                    format!("the pattern is not valid: {}", cause.trim_start_matches("error: "))
                })?)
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
            JudgeKind::All => self.joined()?,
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

    fn joined(&self) -> Result<Judge, String> {
        let tables = self.judges.as_deref().unwrap_or_default();
        let judges: Vec<Judge> = tables.iter().map(Self::to_judge).collect::<Result<_, _>>()?;
        if judges.is_empty() {
            Err("this judge needs a list of `judges`".into())
        } else if judges.iter().any(|judge| judge.is_puzzle() || matches!(judge, Judge::All(_))) {
            Err("only judges of plain output can be joined".into())
        } else {
            Ok(Judge::All(judges))
        }
    }

    /// An option that would be ignored is a mistake.
    fn check_options(&self, kind: JudgeKind) -> Result<(), String> {
        use JudgeKind::*;
        let options: [(&str, bool, &[JudgeKind]); 11] = [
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
