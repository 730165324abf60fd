//! Calls in JavaScript. Each of the student's files opens its scope to the driver, and asks it which statements to run.

use serde_json::json;

use super::script;
use crate::build::plain::{self, Layout};
use crate::build::trial::plan::{Plan, Step};
use crate::build::{Job, Product, javascript};
use crate::call::Target;
use crate::error::Result;
use crate::files::File;
use crate::submission::SourceFile;
use crate::text::pattern;

const DRIVER: [(&str, &str); 4] = [
    ("call.cjs", include_str!("javascript/call.cjs")),
    ("functions.cjs", include_str!("javascript/functions.cjs")),
    ("modules.cjs", include_str!("javascript/modules.cjs")),
    ("values.cjs", include_str!("javascript/values.cjs")),
];

pub fn build(job: Job, targets: &[Target]) -> Result<Product> {
    plain::build_with(job, |layout| lay_out(layout, targets))
}

fn lay_out(layout: &mut Layout, targets: &[Target]) {
    script::reset(layout);
    let mut sources = Vec::new();
    for (file, source) in layout.own.clone().iter().enumerate() {
        let plan = script::plan_for(source, layout, targets);
        layout.for_running.push(File::new(&source.path, opened(source, &plan, file)));
        let mut described = script::describe(source, &plan, layout);
        let is_module = javascript::is_module(source) || source.path.ends_with(".mjs");
        described["is_module"] = json!(u8::from(is_module));
        sources.push(described);
    }
    script::install(layout, script::files(&DRIVER), &json!({"sources": sources}));
}

/// The source with its statements wrapped, each on the lines that it had.
fn opened(source: &SourceFile, plan: &Plan, file: usize) -> String {
    let mut opening = format!(";graderCall.open({file}, (graderCode) => eval(graderCode));");
    if !plan.is_split {
        return format!("{}\n{opening}", source.text);
    }
    let (mut text, mut done) = (String::new(), 0);
    for (index, step) in plan.steps.iter().enumerate() {
        let Some(statement) = source.text.get(step.span.clone()) else { continue };
        // These count only at the very start.
        if pattern!(r#"\A(#!|['"]use \w+['"];?\z)"#).is_match(statement) {
            continue;
        }
        text += source.text.get(done..step.span.start).unwrap_or_default();
        text += &std::mem::take(&mut opening);
        text += &wrapped(statement, step, plan, &format!("{file}, {index}"));
        done = step.span.end;
    }
    text + source.text.get(done..).unwrap_or_default()
}

fn wrapped(statement: &str, step: &Step, plan: &Plan, place: &str) -> String {
    let class = pattern!(r"\Aclass\s+([\w$]+)").captures(statement);
    // Only a `var` is seen outside the block. To assign to a `const` must still be an error.
    let is_kept = statement.starts_with("const") && !step.binds.is_disjoint(&plan.reassigned);
    let declaration = pattern!(r"\A(const|let|var)\b");
    let is_hoisted = !step.binds.is_empty() && pattern!(r"\b(var|function)\b").is_match(statement);
    let statement = match class {
        Some(class) => format!("var {} = {statement}", &class[1]),
        None if step.is_definition || is_kept => return statement.to_owned(),
        None if declaration.is_match(statement) || is_hoisted || statement.contains("await") => {
            declaration.replace(statement, "var").into_owned()
        }
        None => return format!(";graderCall.run({place}, () => {{ {statement} }});"),
    };
    format!(
        ";if (graderCall.runs({place})) try {{ {statement} }} \
         catch (graderError) {{ graderCall.fail({place}, graderError); }}"
    )
}
