//! One file of settings, and the tables that it can check by itself.

use std::path::PathBuf;

use super::document::{At, Document, Problems};
use super::schema::*;
use super::{Harness, PenalisedRule, Penalty, supplied};
use crate::error::{Result, error};
use crate::files::File;
use crate::files::existing;
use crate::points::{self, MOST_POINTS, Points};
use crate::rules::{Constructs, Rule};
use crate::text;

/// A file of settings.
pub struct Layer<'a> {
    pub document: &'a Document,
    pub file: AssignmentFile,
}

impl Layer<'_> {
    pub fn check_is_shareable(&self, problems: &mut Problems) {
        let file = &self.file;
        let own_keys = [
            ("case", !file.case.is_empty()),
            ("tests", !file.tests.is_empty()),
            ("criterion", !file.criterion.is_empty()),
            ("harness", !file.harness.is_empty()),
            ("reference", file.reference.is_some()),
            ("validator", file.validator.is_some()),
            ("statement", file.statement.is_some()),
            ("starter", file.starter.is_some()),
            ("samples", file.samples.is_some()),
            ("keywords", file.keywords.is_some()),
        ];
        for (key, _) in own_keys.into_iter().filter(|(_, is_set)| *is_set) {
            let message = format!(
                "this file is for shared settings: move `{key}` to an assignment's own file"
            );
            problems.add(self.document.start().problem(message));
        }
    }

    pub fn existing(&self, written: &At<String>, problems: &mut Problems) -> Option<PathBuf> {
        problems.take(&self.document.place(written), existing(self.document.resolve(written)))
    }

    pub fn supplied(&self, written: &At<String>, problems: &mut Problems) -> Vec<File> {
        let files = supplied::read(&self.document.resolve(written));
        problems.take(&self.document.place(written), files).unwrap_or_default()
    }

    pub fn harness(&self, table: &At<HarnessTable>, problems: &mut Problems) -> Harness {
        // A jar or an object file stays as it is.
        let as_text =
            |file: File| File { bytes: text::normalise(&file.bytes).into_owned().into(), ..file };
        let mut read =
            |written: &At<String>| self.supplied(written, problems).into_iter().map(as_text);
        Harness {
            function: table.function.clone(),
            parameters: table.parameters.clone(),
            returns: table.returns.clone(),
            wrap: table.wrap,
            optional: table.optional || table.wrap,
            prelude: table.prelude.as_ref().and_then(|written| read(written).next()),
            epilogue: table.epilogue.as_ref().and_then(|written| read(written).next()),
            sources: table.sources.iter().flat_map(read).collect(),
            supplies: table.supplies.clone(),
            save_as: table.save_as.clone(),
        }
    }

    pub fn rules(&self, table: &RulesTable, problems: &mut Problems) -> Vec<PenalisedRule> {
        let document = self.document;
        let mut found = Vec::new();
        if let Some(rule) = &table.no_globals {
            let no_globals = Rule::NoGlobals { static_locals: rule.static_locals };
            found.push(("no-globals", no_globals, &rule.penalty, document.place(rule)));
        }
        let plain = [
            ("recursive", Rule::Recursive, &table.recursive),
            ("backtracking", Rule::Backtracking, &table.backtracking),
            ("no-wasted-search", Rule::NoWastedSearch, &table.no_wasted_search),
        ];
        for (name, rule, table) in plain {
            found.extend(
                table.as_ref().map(|table| (name, rule, &table.penalty, document.place(table))),
            );
        }
        let lists = [
            ("forbid", Rule::Forbid as fn(Constructs) -> Rule, &table.forbid),
            ("require", Rule::Require, &table.require),
        ];
        for (name, rule, table) in lists {
            let Some(table) = table else { continue };
            let (calls, imports, loops) = (table.calls.clone(), table.imports.clone(), table.loops);
            if calls.is_empty()
                && imports.is_empty()
                && !loops
                && problems.is_whole(&document.place(table))
            {
                let message = format!("`{name}` needs `calls`, `imports` or `loops`");
                problems.add(document.place(table).problem(message));
            }
            let rule = rule(Constructs { calls, imports, loops });
            found.push((name, rule, &table.penalty, document.place(table)));
        }
        let checked = found.into_iter().filter_map(|(name, rule, penalty, place)| {
            Some(PenalisedRule { name, rule, penalty: problems.take(&place, to_penalty(penalty))? })
        });
        checked.collect()
    }
}

fn to_penalty(key: &PenaltyKey) -> Result<Penalty> {
    let written = match key {
        PenaltyKey::Points(number) => return to_points(*number).map(Penalty::Points),
        PenaltyKey::Percentage(written) => written,
    };
    let number = written.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let percent =
        number.filter(|number| *number <= 100.0).and_then(|number| to_points(number).ok());
    percent.map(|percent| Penalty::Share(percent / points::whole(100))).ok_or_else(|| {
        error!(
            Suite,
            "a penalty is a number of points, or from \"0%\" to \"100%\", not {written:?}"
        )
    })
}

pub fn to_points(number: f64) -> Result<Points> {
    let is_in_range = number == 0.0 || (0.0001..=MOST_POINTS).contains(&number);
    let points = points::exact(number).filter(|_| is_in_range);
    points
        .ok_or_else(|| error!(Suite, "points are 0, or from 0.0001 to {MOST_POINTS}, not {number}"))
}
