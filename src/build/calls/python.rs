//! Calls in Python. The driver takes any call at run time, so the build only checks the syntax and makes a plan.

mod interpreter;
mod notebook;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::script::{self, spaced};
use crate::build::compiler::put;
use crate::build::plain::{self, Layout};
use crate::build::{Job, Product, python};
use crate::call::Target;
use crate::error::Result;
use crate::files::File;
use crate::paths::{file_name, file_stem, folder_of};
use crate::reason::Reason;
use crate::submission::SourceFile;
use crate::text::pattern;
use notebook::Notebook;

/// What loads the student's modules.
const LOADER: [(&str, &str); 2] = [
    ("grader_modules.py", include_str!("python/grader_modules.py")),
    ("grader_quiet.py", include_str!("python/grader_quiet.py")),
];
const DRIVER: [(&str, &str); 7] = [
    ("start.py", include_str!("python/start.py")),
    ("grader_call.py", include_str!("python/grader_call.py")),
    ("grader_errors.py", include_str!("python/grader_errors.py")),
    ("grader_functions.py", include_str!("python/grader_functions.py")),
    ("grader_server.py", include_str!("python/grader_server.py")),
    ("grader_site.py", include_str!("python/grader_site.py")),
    ("grader_values.py", include_str!("python/grader_values.py")),
];

pub fn build(job: Job, targets: &[Target]) -> Result<Product> {
    build_with(job, targets, &DRIVER, |layout| {
        layout.launch.forks = true;
        layout.launch.options.push("-S".into());
    })
}

/// The program starts at the first of the `driver`'s files.
pub fn build_with(
    mut job: Job,
    targets: &[Target],
    driver: &[(&str, &str)],
    amend: impl FnOnce(&mut Layout),
) -> Result<Product> {
    let notebooks = notebook::check(&mut job)?;
    let modules = script::files(&[driver, &LOADER].concat());
    let bytecode = interpreter::bytecode(job.compiler, &modules)?;
    interpreter::hasten_check(job.compiler);
    let mut product = plain::build_with(job, |layout| {
        script::reset(layout);
        amend(layout);
        let plan = lay_out(layout, &notebooks, targets);
        script::install(layout, [modules, bytecode].concat(), &plan);
    })?;
    product.notes.log.extend(notebooks.iter().map(Notebook::log));
    if let Some(message) = notebooks.iter().find_map(|notebook| notebook.doubt.clone()) {
        product.notes.doubt = Some((Reason::BuildFailed, message));
    }
    Ok(product)
}

/// Returns the plan.
fn lay_out(layout: &mut Layout, notebooks: &[Notebook], targets: &[Target]) -> Value {
    let notebook_at = |path: &str| notebooks.iter().find(|it| it.source.path == path);
    for source in &mut layout.own {
        if let Some(notebook) = notebook_at(&source.path) {
            *source = notebook.source.clone();
            // Its cells have been checked, and by Jupyter's rules, which allow `await` anywhere.
            put(&mut layout.files, File::new(&source.path, ""));
            layout.for_running.push(File::new(&source.path, source.text.as_str()));
        }
    }
    add_packages(layout);
    let (mut roots, mut sources) = (Vec::new(), Vec::new());
    for source in layout.own.clone() {
        let all = Vec::from_iter(layout.own.iter().chain(&layout.staff));
        let root = python::root_of(&source, &all, &layout.files);
        let others = python::other_folders(&source.path, root, &all, &layout.files);
        for folder in [root.to_owned()].into_iter().chain(others) {
            if !roots.contains(&folder) {
                roots.push(folder);
            }
        }
        sources.push(describe(&source, root, notebook_at(&source.path), layout, targets));
    }
    json!({"roots": roots, "sources": sources, "imports": imports(layout)})
}

/// The modules from elsewhere that the code may import, with `*` for one whose name we cannot see.
fn imports<'a>(layout: &'a Layout) -> BTreeSet<&'a str> {
    let all = || layout.own.iter().chain(&layout.staff);
    let named = all().flat_map(|file| {
        let is_own =
            move |name: &str| all().any(|it| it.path != file.path && file_stem(&it.path) == name);
        let tops = python::imports(file).filter_map(|it| it.split('.').next());
        tops.filter(move |name| !name.is_empty() && !is_own(name))
    });
    let is_dynamic =
        |file: &SourceFile| pattern!(r"__import__|importlib|\bexec\b").is_match(&file.code);
    named.chain(all().any(is_dynamic).then_some("*")).collect()
}

/// The import of a module runs the `__init__.py` of each package that it lies in.
fn add_packages(layout: &mut Layout) {
    let all = Vec::from_iter(layout.own.iter().chain(&layout.staff));
    let is_run = |file: &&File| {
        let holds = |own: &SourceFile| {
            let (package, root) =
                (folder_of(&file.path), python::root_of(own, &all, &layout.files));
            own.path.starts_with(package) && package.len() > root.len()
        };
        file_name(&file.path) == "__init__.py"
            && all.iter().all(|it| it.path != file.path)
            && layout.own.iter().any(holds)
    };
    let markers = layout.files.iter().filter(is_run);
    for source in Vec::from_iter(markers.map(|file| SourceFile::new(file, layout.language))) {
        put(&mut layout.files, File::new(&source.path, source.text.as_str()));
        layout.own.push(source);
    }
}

/// The limit that the file sets anywhere, even where only its `main` would reach, as a Python expression.
fn recursion_limit(source: &SourceFile) -> &str {
    let set = pattern!(
        r"setrecursionlimit\(\s*([1-9](?:_?[0-9]){0,9}(?: *(?:\*\*|<<) *[1-9][0-9]?)?)\s*\)"
    );
    set.captures(&source.code).and_then(|found| found.get(1)).map_or("", |it| it.as_str())
}

fn describe(
    source: &SourceFile,
    root: &str,
    notebook: Option<&Notebook>,
    layout: &mut Layout,
    targets: &[Target],
) -> Value {
    let plan = script::plan_for(source, layout, targets);
    let mut name = python::module_name(&source.path, root);
    // A dot in `hw1.final.py` names no package.
    if folder_of(&source.path) == root {
        name = name.replace('.', "_");
    }
    let imports_itself = python::imports(source).any(|it| it.split('.').next() == Some(&name));
    let mut described = script::describe(source, &plan, layout);
    described["imports_itself"] = json!(u8::from(imports_itself));
    described["recursion_limit"] = json!(recursion_limit(source));
    described["name"] = json!(name);
    described["called"] = json!(spaced(&plan.called));
    described["shown"] = json!(notebook.map_or(&source.path, |it| &it.path));
    described["cells"] = json!(notebook.map_or(&[][..], |it| &it.starts));
    described["broken"] = json!(notebook.map_or(&[][..], |it| &it.broken));
    described
}
