//! Turns a package's test data into cases, and its groups into criteria.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use num_traits::Zero;

use super::settings::Settings;
use super::validator::Validator;
use super::{entries, file_name};
use crate::case::{Case, Check, Comparison, Data, Expected, ExpectedOutput, Input, StatedLimits};
use crate::hash::Fingerprint;
use crate::points::{self, Points, whole};
use crate::runner::Limits;
use crate::suite::MOST_CASES;
use crate::suite::document::Problem;
use crate::suite::judge::Judge;
use crate::suite::{Credit, Criterion};

const KNOWN_KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score reject_score range";
const DEEPEST_GROUP: usize = 16;
const PASS_FAIL_POINTS: usize = 100;

/// A folder of test data.
struct Group {
    /// Its path under `data`.
    name: String,
    settings: Settings,
    inputs: Vec<PathBuf>,
    has_groups: bool,
}

pub fn read(
    package: &Path,
    validator: &Validator,
    is_scoring: bool,
    (limits, stated): (Limits, StatedLimits),
    warnings: &mut Vec<String>,
    hash: &mut Fingerprint,
) -> Result<(Vec<Criterion>, Vec<Case>), Problem> {
    let data = package.join("data");
    let top = Settings::read(&data.join("testdata.yaml"), hash)?;
    let mut finder = Finder { groups: Vec::new(), warnings, hash };
    for name in ["sample", "secret"] {
        finder.find(&data.join(name), name.into(), &top)?;
    }
    let groups = finder.groups;
    let others = entries(&data)
        .into_iter()
        .filter(|path| path.is_dir() && !path.ends_with("sample") && !path.ends_with("secret"));
    warnings.extend(others.map(|path| {
        format!("{} is neither sample nor secret data, so it is passed over", path.display())
    }));

    let (mut criteria, mut cases): (Vec<Criterion>, Vec<Case>) = (Vec::new(), Vec::new());
    for group in &groups {
        let (criterion, out_of) = if is_scoring {
            scored(group, validator, &top, warnings)?
        } else {
            (pass_fail(group), 0.0)
        };
        if !group.inputs.is_empty()
            && criteria.last().is_none_or(|last| last.name != criterion.name)
        {
            criteria.push(criterion);
        }
        let Judge { driver, checks } =
            validator.judge(&group.settings, out_of).map_err(|why| Problem::new(package, why))?;
        let is_verbatim = Check::comparison(&checks).is_some_and(Comparison::counts_every_byte);
        let checks = Check::all(&driver, &checks, &Expected::default());
        for input in &group.inputs {
            let answer = input.with_extension("ans");
            let file =
                |path: &Path| Data::file(path.to_owned()).map_err(|why| Problem::new(input, why));
            let stdin = file(input)?;
            let has_answer = !validator.is_interactive || answer.exists();
            let stdout =
                ExpectedOutput::Written(if has_answer { file(&answer)? } else { Data::default() });
            let expected = Expected { stdout, ..Expected::default() };
            let mut case = Case {
                name: format!("{}/{}", group.name, file_name(&input.with_extension(""))),
                place: input.display().to_string(),
                table: 0,
                criterion: criteria.len() - 1,
                points: whole(1),
                hidden: group.name.starts_with("secret"),
                input: Input { stdin, expected, is_verbatim, ..Input::default() },
                driver: driver.clone(),
                checks: checks.clone(),
                limits,
                stated,
                time_factors: Arc::default(),
                content: [0; 32],
            };
            case.make_room().map_err(|why| Problem::new(input, why))?;
            cases.push(case);
        }
    }
    let count = criteria.len();
    match criteria.last_mut() {
        None => {
            return Err(Problem::new(&data, "there are no cases: no .in file in sample or secret"));
        }
        Some(_) if cases.len() > MOST_CASES => {
            return Err(Problem::new(&data, format!("there are more than {MOST_CASES} cases")));
        }
        Some(last) if !is_scoring && !package.join(super::WITHHELD).exists() => {
            (last.points, last.requires) = (whole(PASS_FAIL_POINTS), (0..count - 1).collect())
        }
        Some(_) => {}
    }
    Ok((criteria, cases))
}

struct Finder<'a> {
    groups: Vec<Group>,
    warnings: &'a mut Vec<String>,
    hash: &'a mut Fingerprint,
}

impl Finder<'_> {
    fn find(&mut self, folder: &Path, name: String, inherited: &Settings) -> Result<(), Problem> {
        if name.split('/').count() > DEEPEST_GROUP || self.groups.len() > MOST_CASES {
            return Err(Problem::new(
                folder,
                format!(
                    "groups are nested more than {DEEPEST_GROUP} deep, or links go round in a circle"
                ),
            ));
        }
        let own = Settings::read(&folder.join("testdata.yaml"), self.hash)?;
        self.warnings.extend(own.unknown_keys(KNOWN_KEYS));
        let settings = own.over(inherited);
        let (folders, mut inputs): (Vec<_>, Vec<_>) =
            entries(folder).into_iter().partition(|path| path.is_dir());
        inputs.retain(|path| path.extension().is_some_and(|ending| ending == "in"));
        self.groups.push(Group {
            name: name.clone(),
            settings: settings.clone(),
            inputs,
            has_groups: !folders.is_empty(),
        });
        folders.iter().try_for_each(|inner| {
            self.find(inner, format!("{name}/{}", file_name(inner)), &settings)
        })
    }
}

fn criterion(name: &str, points: Points, credit: Credit) -> Criterion {
    Criterion { name: name.into(), title: name.into(), points, credit, ..Criterion::default() }
}

/// One verdict for the whole problem, so groups within sample and secret only name their cases.
fn pass_fail(group: &Group) -> Criterion {
    criterion(
        group.name.split('/').next().unwrap_or_default(),
        Points::zero(),
        Credit::AllOrNothing,
    )
}

/// A group's criterion, and the score that gives one of its cases full credit.
fn scored(
    group: &Group,
    validator: &Validator,
    top: &Settings,
    warnings: &mut Vec<String>,
) -> Result<(Criterion, f64), Problem> {
    let settings = &group.settings;
    let flags = settings.words("grader_flags");
    let mode = flags
        .iter()
        .rev()
        .map(String::as_str)
        .find(|flag| ["sum", "avg", "min", "max"].contains(flag))
        .unwrap_or("sum");
    if settings.text("grading").is_some_and(|grading| grading != "default") {
        return Err(settings.unsupported("a custom grader"));
    } else if settings.amount("reject_score")?.is_some_and(|score| score != 0.0) {
        return Err(settings.unsupported("a `reject_score` other than 0"));
    } else if mode == "max" || (group.has_groups && mode != "sum") {
        return Err(settings.unsupported(&format!("`grader_flags: {mode}` for {}", group.name)));
    }
    let count = group.inputs.len().max(1);
    let shares = if mode == "sum" { count } else { 1 };
    let highest = settings.words("range").get(1).and_then(|score| score.parse::<f64>().ok());
    let highest = highest.filter(|score| validator.gives_scores && (0.0..=1e9).contains(score));
    let each = settings.amount("accept_score")?.unwrap_or(1.0);
    let mut points = highest
        .and_then(points::exact)
        .or(points::exact(each).map(|each| each * whole(shares)))
        .unwrap_or_default();
    if group.name.starts_with("sample")
        && top.words("grader_flags").iter().any(|flag| flag == "ignore_sample")
    {
        points = Points::zero();
    }
    if mode != "min"
        && count > 1
        && !points.is_zero()
        && settings.text("on_reject").is_none_or(|action| action == "break")
    {
        warnings.push(format!(
            "`on_reject: break` is not supported for {}: cases after a failure still earn points",
            group.name
        ));
    }
    let credit = if mode == "min" { Credit::AllOrNothing } else { Credit::Proportional };
    Ok((
        criterion(&group.name, points, credit),
        highest.map_or(each, |highest| highest / shares as f64),
    ))
}
