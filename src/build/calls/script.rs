//! What the drivers for Python and JavaScript share: the plan by which they load the student's files.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::build::plain::{Launch, Layout};
use crate::build::trial::plan::{Action, Plan, plan};
use crate::build::trial::taken_by;
use crate::call::Target;
use crate::files::File;
use crate::paths::{file_name, file_stem, folder_of};
use crate::reason::Reason;
use crate::submission::SourceFile;
use crate::syntax::top_level::Names;
use crate::text::pattern;

/// Holds the driver, apart from the student's files.
const FOLDER: &str = ".grader";

/// Takes back what the layout did for a whole program, such as to start at a provided one.
pub fn reset(layout: &mut Layout) {
    layout.for_running.clear();
    layout.launch = Launch::default();
    layout.notes.doubt = None;
    let is_provided = layout.staff.iter().any(|file| file.path == layout.entry);
    if let Some(own) = layout.own.first().filter(|_| is_provided) {
        layout.entry = own.path.clone();
    }
}

/// The plan for one of the student's files. A doubt about it goes in the layout's notes.
pub fn plan_for(source: &SourceFile, layout: &mut Layout, targets: &[Target]) -> Plan {
    let functions = BTreeSet::from_iter(targets.iter().flat_map(|target| match target {
        Target::Function(name) => vec![name.as_str()],
        Target::Code(code) => called_in(&code.setup).chain(called_in(&code.last)).collect(),
    }));
    let functions = Vec::from_iter(functions);
    let taken = Names::from_iter(users(source, layout).flat_map(taken_by));
    let stems = layout.own.iter().chain(&layout.staff).flat_map(|file| {
        [file_stem(&file.path), file_name(folder_of(&file.path).trim_end_matches('/'))]
    });
    let plan = plan(source, &taken, &functions, &stems.map(String::from).collect());
    if let Some(name) = &plan.lost {
        let message = format!(
            "The code needs `{name}`, which is set by top-level code that reads input, and that was not run."
        );
        layout.notes.doubt = Some((Reason::TopLevelCode, message));
    }
    if plan.steps.iter().any(|step| step.action == Action::Spare) {
        layout.launch.second_try = Some("spare".into());
    }
    plan
}

fn called_in(code: &str) -> impl Iterator<Item = &str> {
    let calls = pattern!(r"(?:^|[^.\w$])([\w$]+)\(").captures_iter(code);
    calls.filter_map(|found| Some(found.get(1)?.as_str()))
}

fn users<'a>(source: &'a SourceFile, layout: &'a Layout) -> impl Iterator<Item = &'a SourceFile> {
    let all = layout.own.iter().chain(&layout.staff);
    all.filter(move |user| user.path != source.path && user.uses(source))
}

/// It has no booleans and no null, so that Python can read it as a literal.
pub fn describe(source: &SourceFile, plan: &Plan, layout: &Layout) -> Value {
    let (mut line, mut done) = (0, 0);
    let steps = Vec::from_iter(plan.steps.iter().map(|step| {
        line += source.text.get(done..step.span.start).unwrap_or_default().matches('\n').count();
        done = step.span.start;
        let [binds, needed_by, bound_for, trial_of] =
            [&step.binds, &step.needed_by, &step.bound_for, &step.trial_of].map(spaced);
        let action = step.action.to_string();
        json!([done, step.span.end, line, action, binds, needed_by, bound_for, trial_of])
    }));
    json!({
        "path": source.path,
        "is_imported": u8::from(users(source, layout).next().is_some()),
        "defined": spaced(&plan.defined),
        "imported": spaced(&plan.imported),
        "owners": Value::from_iter(plan.owners.iter().map(|(name, owners)| (name, spaced(owners)))),
        "steps": steps,
    })
}

pub fn spaced(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(names.into_iter().map(|name| name.as_ref().to_owned())).join(" ")
}

/// A driver's files, in our folder.
pub fn files(driver: &[(&str, &str)]) -> Vec<File> {
    driver.iter().map(|(name, text)| File::new(format!("{FOLDER}/{name}"), *text)).collect()
}

/// Starts the program at the first of the driver's files.
pub fn install(layout: &mut Layout, driver: Vec<File>, plan: &Value) {
    layout.launcher = driver.first().map(|file| file.path.clone());
    layout.for_running.extend(driver.into_iter().chain(files(&[("plan", &plan.to_string())])));
}
