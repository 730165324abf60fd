//! Python's packages: where their root lies, and how a module in one is started.

use std::borrow::Borrow;
use std::sync::Arc;

use super::compiler::within;
use super::home::folders_above;
use crate::files::File;
use crate::paths::{file_name, file_stem, folder_of};
use crate::submission::{Program, SourceFile, Submission};
use crate::suite::Assignment;
use crate::syntax::Grammar;
use crate::text::pattern;

/// The modules that a file imports, as they are spelt: `os.path`, `.shapes` or `..`.
pub fn imports(file: &SourceFile) -> impl Iterator<Item = &str> {
    let lines = pattern!(r"\bfrom\s*([\w.]+)\s*import\b|\bimport[ \t]+([\w., \t]+)");
    let lists = lines.captures_iter(&file.code).filter_map(|found| found.get(1).or(found.get(2)));
    lists.flat_map(|list| list.as_str().split(',')).filter_map(|it| it.split_whitespace().next())
}

fn has(files: &[File], path: &str) -> bool {
    files.iter().any(|file| file.path == path)
}

fn has_module(files: &[File], folder: &str, name: &str) -> bool {
    let package = format!("{folder}{name}/");
    has(files, &format!("{folder}{name}.py"))
        || files.iter().any(|file| file.path.starts_with(&package) && file.path.ends_with(".py"))
}

fn parent(folder: &str) -> &str {
    folder_of(folder.trim_end_matches('/'))
}

/// The folder above the package that `file` is part of, going by these imports, or else its own.
pub fn root_of<'a>(
    file: &'a SourceFile,
    importers: &[impl Borrow<SourceFile>],
    files: &[File],
) -> &'a str {
    let own = folder_of(&file.path);
    let is_imported = |package: &&str| {
        let name = file_name(package.trim_end_matches('/'));
        let marker = format!("{package}__init__.py");
        let names_it = |user: &SourceFile, import: &str| match import.split_once('.') {
            Some((first, rest)) => {
                first == name && has_module(files, package, rest.split('.').next().unwrap_or(rest))
            }
            // `import adder` may mean adder/adder.py.
            None if import == name && has_module(files, package, name) => {
                let is_full = files.iter().any(|it| it.path == marker && !it.bytes.is_empty());
                is_full && !user.path.starts_with(package)
            }
            None => import == name && !has_module(files, own, name),
        };
        let mut users = importers.iter().map(Borrow::borrow);
        !name.is_empty() && users.any(|user| imports(user).any(|import| names_it(user, import)))
    };
    if let Some(package) = folders_above(own).chain([own]).find(is_imported) {
        return parent(package);
    }
    let dots = imports(file).map(|import| import.len() - import.trim_start_matches('.').len());
    let Some(dots) = dots.max().filter(|dots| *dots > 0) else { return own };
    let mut root = (0..dots).fold(own, |folder, _| parent(folder));
    while !root.is_empty() && has(files, &format!("{root}__init__.py")) {
        root = parent(root);
    }
    root
}

/// The work inside a folder, if what was handed in is the contents of a package.
pub fn in_own_folder(
    program: &Program,
    submission: &Submission,
    assignment: &Assignment,
) -> Option<(Program, Submission)> {
    if program.entry().grammar != Some(Grammar::Python) || assignment.project.is_some() {
        return None;
    }
    let (files, language) = (&submission.files, &assignment.languages.0[&program.language]);
    let harness = assignment.harnesses.get(&program.language).into_iter().flat_map(|it| it.files());
    let harness = harness.filter(|file| file.path.ends_with(".py"));
    let harness = Vec::from_iter(harness.map(|file| SourceFile::new(file, language)));
    let is_package = has(files, "__init__.py") || has(files, "__main__.py");
    let all = program.files.iter().map(|file| &**file).chain(&harness).flat_map(imports);
    let mut names = all.filter_map(|import| {
        let mut parts = import.split('.');
        let (first, second) = (parts.next()?, parts.next());
        let is_elsewhere =
            || files.iter().any(|file| file.path.split('/').any(|part| file_stem(part) == first));
        let is_own = first == submission.name || second.is_some_and(|it| has_module(files, "", it));
        (is_package && is_own && !first.is_empty() && !is_elsewhere()).then_some(first)
    });
    let mut outermost = program.files.iter().filter(|file| !file.path.contains('/'));
    let is_relative = outermost.any(|file| imports(file).any(|import| import.starts_with('.')));
    let name = names.next().or(is_relative.then_some("package"))?;
    let inside = |source: &Arc<SourceFile>| {
        Arc::new(SourceFile {
            path: format!("{name}/{}", source.path),
            ..SourceFile::clone(source)
        })
    };
    let mut program = program.clone();
    program.files.iter_mut().chain(&mut program.spare).for_each(|file| *file = inside(file));
    let files = files.iter().map(|file| within(name, file)).collect();
    let support = submission.support.iter().map(|file| within(name, file)).collect();
    Some((program, Submission { files, support, ..submission.clone() }))
}

pub fn module_name(path: &str, root: &str) -> String {
    let path = path.strip_prefix(root).unwrap_or(path);
    let name = format!("{}{}", folder_of(path), file_stem(path)).replace('/', ".");
    name.trim_end_matches(".__init__").to_owned()
}

/// A module that stands for one in a package, since a copy of that could not import its neighbours.
pub fn alias(path: &str, root: &str) -> String {
    let name = serde_json::json!(module_name(path, root));
    format!("import importlib, sys\nsys.modules[__name__] = importlib.import_module({name})\n")
}

/// The folders besides `root` that hold what these sources import.
pub fn other_folders(
    entry: &str,
    root: &str,
    sources: &[&SourceFile],
    files: &[File],
) -> Vec<String> {
    let above = folders_above(root).chain([root]).rev();
    let near = above.flat_map(|folder| [folder.to_owned(), format!("{folder}src/")]);
    let beside = sources.iter().map(|file| folder_of(&file.path).to_owned());
    let beside = beside.filter(|folder| folder == folder_of(entry) || root.starts_with(folder));
    let candidates = Vec::from_iter(beside.chain(near));
    let mut folders: Vec<&String> = Vec::new();
    let names = sources.iter().flat_map(|file| imports(file)).filter_map(|it| it.split('.').next());
    for name in names.filter(|name| !name.is_empty() && !has_module(files, root, name)) {
        let found = candidates.iter().find(|folder| has_module(files, folder, name));
        folders.extend(found.filter(|folder| !folders.contains(folder)));
    }
    folders.into_iter().cloned().collect()
}

/// A script that starts `entry`, if that lies in a package or imports from another folder, or if
/// some files `may_not_exit`.
pub fn launcher(
    entry: &str,
    root: &str,
    sources: &[&SourceFile],
    files: &[File],
    may_not_exit: &[String],
) -> Option<File> {
    let folders = other_folders(entry, root, sources, files);
    let is_in_package = folder_of(entry) != root;
    if folders.is_empty() && !is_in_package && may_not_exit.is_empty() {
        return None;
    }
    let up = "../".repeat(root.matches('/').count());
    let folders = Vec::from_iter(folders.iter().map(|folder| format!("{up}{folder}")));
    let start = if is_in_package { module_name(entry, root) } else { file_name(entry).into() };
    let text = format!(
        "{}\n\nstart({}, {}, {}, {})\n",
        include_str!("launch.py"),
        serde_json::json!(start),
        if is_in_package { "True" } else { "False" },
        serde_json::json!(folders),
        serde_json::json!(may_not_exit),
    );
    Some(File::new(format!("{root}.grader-start.py"), text))
}
