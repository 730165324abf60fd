//! Adds proposed cases to an assignment's file, and leaves the rest of its text as it is.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::findings::Proposal;
use crate::case::Case;
use crate::error::{Result, bail, error};
use crate::files;
use crate::points::Score;
use crate::suite::{self, Assignment, Expectations, Suite};
use crate::text::list;

/// Of the case that a new one is like. The others say what it is given and expects.
const COPIED: [&str; 9] =
    ["run", "dialogue", "args", "env", "files", "exit_code", "limits", "judge", "memcheck"];

/// How the new cases' names start.
pub const NAME: &str = "strengthen-";

#[derive(Deserialize)]
struct Tables {
    #[serde(default)]
    criterion: Vec<Spanned<Table>>,
    #[serde(default)]
    case: Vec<Spanned<Table>>,
}

/// On one line, so that no change of line endings alters it.
fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default().replace('\x7f', "\\u007f")
}

pub fn write(suite: &Suite, assignment: &Assignment, proposals: &[Proposal]) -> Result<()> {
    let (path, shown) = (&assignment.file, assignment.file.display());
    if assignment.package.is_some() {
        bail!(Usage, "--write adds cases to a TOML suite, and {shown} is a package");
    }
    let old = String::from_utf8(files::read(path)?)
        .map_err(|_| error!(Usage, "--write needs {shown} to be saved as UTF-8"))?;
    let tables: Tables =
        toml::from_str(&old).map_err(|why| error!(Suite, "{shown}: {}", why.message()))?;
    if !tables
        .case
        .iter()
        .chain(&tables.criterion)
        .all(|it| old[it.span().start..].starts_with("[["))
    {
        bail!(
            Usage,
            "--write needs {shown} to have [[case]] and [[criterion]] tables, and not inline ones"
        );
    }
    let mut edit = Edit { assignment, tables, keys: BTreeMap::new(), end: String::new() };
    let is_free = |name: &String| {
        let taken = assignment
            .cases
            .iter()
            .map(|it| &it.name)
            .chain(assignment.criteria.iter().map(|it| &it.name));
        !taken.into_iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    let names = (1..).map(|number| format!("{NAME}{number}")).filter(is_free);
    for (proposal, name) in proposals.iter().zip(names) {
        edit.add(proposal, &name)
            .ok_or_else(|| error!(Usage, "{shown} has changed: run the command again"))?;
    }
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let mut new = old.clone() + if old.ends_with('\n') { "" } else { line_end };
    for (heading, key) in edit.keys.iter().rev() {
        let at = new[*heading..].find('\n').map_or(new.len(), |end| heading + end + 1);
        new.insert_str(at, &format!("{key}{line_end}"));
    }
    files::write(path, new + &edit.end.replace('\n', line_end))?;
    let loaded =
        suite::load(&suite.path, std::slice::from_ref(&assignment.name), Expectations::Required);
    let why = match loaded {
        Ok(new) if new.assignments.iter().all(|it| it.maximum() == assignment.maximum()) => {
            return Ok(());
        }
        Ok(_) => "its maximum would change".into(),
        Err(problems) => problems.to_string(),
    };
    files::write(path, old)?;
    bail!(
        Usage,
        "{shown} is left as it was, since cases cannot be added at its end. Add them by hand. {why}"
    )
}

struct Edit<'a> {
    assignment: &'a Assignment,
    tables: Tables,
    /// Lines to put under the headings at these offsets.
    keys: BTreeMap<usize, String>,
    end: String,
}

impl Edit<'_> {
    fn add(&mut self, proposal: &Proposal, name: &str) -> Option<()> {
        let model = self.assignment.cases.iter().find(|case| case.name == proposal.like)?;
        let criterion = self.criterion(model)?;
        let mut keys = vec![
            ("name", quoted(name)),
            ("criterion", quoted(&criterion)),
            ("hidden", "true".into()),
        ];
        let table = self.tables.case.get(model.table)?.get_ref();
        keys.extend(COPIED.into_iter().filter_map(|key| Some((key, table.get(key)?.to_string()))));
        keys.extend(
            proposal
                .stdin
                .iter()
                .flat_map(|it| [("stdin", quoted(it)), ("stdout", quoted(&proposal.answer))]),
        );
        let answer: Table =
            proposal.call.as_ref().and_then(|_| proposal.answer.parse().ok()).unwrap_or_default();
        if let Some(call) = &proposal.call {
            keys.push(("call", quoted(call)));
            keys.extend(
                ["stdin", "stdin_file"]
                    .into_iter()
                    .filter_map(|key| Some((key, table.get(key)?.to_string()))),
            );
        }
        let shown = |value: &Value| value.as_str().map_or(value.to_string(), quoted);
        keys.extend(answer.iter().map(|(key, value)| (key.as_str(), shown(value))));
        let check = format!(
            "\n# No other case has {}. Delete this if the task does not allow that.",
            list(&proposal.beyond)
        );
        self.end.extend((!proposal.beyond.is_empty()).then_some(check));
        self.end += "\n[[case]]\n";
        self.end.extend(keys.iter().map(|(key, value)| format!("{key} = {value}\n")));
        Some(())
    }

    /// Gives a case's criterion points of its own, so that more cases only share them.
    fn criterion(&mut self, model: &Case) -> Option<String> {
        let Assignment { criteria, cases, .. } = self.assignment;
        let criterion = &criteria[model.criterion];
        if !criterion.implied {
            let table = self.tables.criterion.get(model.criterion)?;
            if !table.get_ref().contains_key("points") {
                self.keys.insert(
                    table.span().start,
                    format!("points = {}", Score::of(&criterion.points)),
                );
            }
            return Some(criterion.name.clone());
        }
        // Each case of a `glob` or a `generate` was a criterion of its own.
        let own = Vec::from_iter(
            cases.iter().filter(|it| it.table == model.table && it.unit_test().is_none()),
        );
        let name = if model.hidden {
            format!("hidden-{}", model.table + 1)
        } else {
            own.first()?.name.clone()
        };
        let points = Score::of(&own.iter().map(|it| &it.points).sum());
        let heading = self.tables.case.get(model.table)?.span().start;
        if self.keys.insert(heading, format!("criterion = {}", quoted(&name))).is_none() {
            self.end += &format!("\n[[criterion]]\nname = {}\npoints = {points}\n", quoted(&name));
        }
        Some(name)
    }
}
