//! Finds a suite's files, and puts its assignments together.

use std::fs;
use std::path::{Path, PathBuf};

use super::assignment::Settings;
use super::document::{Document, Problem, Problems};
use super::layer::Layer;
use super::schema::AssignmentFile;
use super::{
    Assignment, AssignmentSigns, Expectations, Reference, Samples, Suite, blessed,
    files_of_program, fingerprint, icpc,
};
use crate::case::Data;
use crate::files::unreadable;
use crate::hash::Fingerprint;
use crate::text::{pattern, suggest};

pub const SHARED_FILE: &str = "suite.toml";
const FORMAT: u32 = 1;
/// Keys that show a file to be an assignment's, even if it has lost its `format` and its cases.
const OWN_KEYS: &str =
    "reference validator statement starter samples required_files judge harness late";

/// Loads the assignments named in `selection`, or all of them if it is empty.
pub fn load(
    path: &Path,
    selection: &[String],
    expectations: Expectations,
) -> Result<Suite, Problems> {
    let packages = icpc::packages_in(path);
    let mut suite = match packages.is_empty() {
        true => load_documents(path, selection, expectations)?,
        false => load_packages(path, &packages, selection)?,
    };
    suite.own_paths = suite.own_paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    suite.own_paths.sort();
    suite.own_paths.dedup_by(|inner, outer| inner.starts_with(outer));
    Ok(suite)
}

fn check_selection(path: &Path, selection: &[String], names: &[String], problems: &mut Problems) {
    for wanted in selection.iter().filter(|wanted| !names.contains(wanted)) {
        let advice = suggest(wanted, names.iter().map(String::as_str));
        problems.add(Problem::new(path, format!("there is no assignment `{wanted}`; {advice}")));
    }
}

fn load_packages(
    path: &Path,
    packages: &[PathBuf],
    selection: &[String],
) -> Result<Suite, Problems> {
    let mut problems = Problems::default();
    let names: Vec<String> = packages.iter().map(|package| icpc::name_of(package)).collect();
    check_selection(path, selection, &names, &mut problems);
    let (mut assignments, mut warnings, mut hash) =
        (Vec::new(), Vec::new(), Fingerprint::default());
    for (package, name) in packages
        .iter()
        .zip(&names)
        .filter(|(_, name)| selection.is_empty() || selection.contains(name))
    {
        let loaded =
            icpc::load(package, name, &mut warnings, &mut hash).and_then(|mut assignment| {
                fingerprint::stamp(&mut assignment, &mut hash)
                    .map_err(|why| Problem::new(package, why))?;
                Ok(assignment)
            });
        assignments.extend(loaded.map_err(|problem| problems.add(problem)));
    }
    let signs = |name: String| AssignmentSigns {
        keywords: vec![name.to_lowercase()],
        assignment: name,
        ..AssignmentSigns::default()
    };
    let signs = names.into_iter().map(signs).collect();
    problems.or(Suite {
        path: path.to_owned(),
        assignments,
        signs,
        hash: hash.to_hex(),
        own_paths: packages.to_vec(),
        warnings,
    })
}

fn load_documents(
    path: &Path,
    selection: &[String],
    expectations: Expectations,
) -> Result<Suite, Problems> {
    let mut problems = Problems::default();
    let mut warnings = Vec::new();
    let documents = assignment_documents(path, &mut warnings)?;
    let names: Vec<String> = documents.iter().map(|document| stem(&document.path)).collect();
    check_selection(path, selection, &names, &mut problems);

    let shared_document = shared_document(path)?;
    let shared = shared_document.as_ref().and_then(|document| {
        let layer = parse(document, &mut problems)?;
        layer.check_is_shareable(&mut problems);
        Some(layer)
    });
    let own_paths = shared_document.iter().map(|document| document.path.clone()).collect();
    let mut suite = Suite { path: path.to_owned(), own_paths, warnings, ..Suite::default() };
    let mut hash = Fingerprint::default();
    hash.add(shared_document.as_ref().map_or("", |document| &document.text));
    for (document, name) in documents.iter().zip(&names) {
        let is_selected = selection.is_empty() || selection.contains(name);
        // Next week's unfinished assignment does not stop this week's.
        let mut ignored = Problems::default();
        let problems = if is_selected { &mut problems } else { &mut ignored };
        let Some(own) = parse(document, problems) else { continue };
        let settings = Settings { own: &own, shared: shared.as_ref() };
        let mut signs = settings.signs(name);
        let mut assignment = settings.assignment(name, expectations, problems);
        let standalone = assignment.lines.iter().filter(|lines| !lines.needs_program);
        signs.files.extend(standalone.flat_map(|lines| &lines.wanted | &lines.guessed));
        suite.signs.push(signs);
        for case in blessed::stale_cases(&assignment)
            .iter()
            .filter(|_| expectations == Expectations::Required)
        {
            problems.add(Problem::new(
                &document.path,
                format!("the input of case `{}` has changed: run `grader bless`", case.name),
            ));
        }
        suite.own_paths.extend(paths_of(&assignment));
        if is_selected {
            hash.add(name);
            hash.add(&document.text);
            problems.take(&document.start(), fingerprint::stamp(&mut assignment, &mut hash));
            suite.warnings.extend(super::warnings::unended_inputs(&assignment));
            let beyond = super::inexpressible_calls(&assignment).into_iter();
            suite.warnings.extend(beyond.filter_map(|(text, is_named)| is_named.then_some(text)));
            suite.assignments.push(assignment);
        }
    }
    suite.hash = hash.to_hex();
    problems.or(suite)
}

fn assignment_documents(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Document>, Problem> {
    let metadata =
        fs::metadata(path).map_err(|error| Problem::new(path, unreadable(path, error)))?;
    if !metadata.is_dir() {
        return Ok(vec![Document::read(path)?]);
    }
    let entries =
        fs::read_dir(path).map_err(|error| Problem::new(path, unreadable(path, error)))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| {
        let is_toml = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        is_toml && !file.is_dir() && !stem(file).starts_with('.') && !file.ends_with(SHARED_FILE)
    });
    files.sort();
    let mut documents = Vec::new();
    for file in files {
        let document = Document::read(&file)?;
        if !is_assignment(&document) {
            if !document.has_key("format") {
                warnings
                    .push(format!("{} has no `format` key, so it is passed over", file.display()));
            }
        } else if documents.iter().any(|other: &Document| stem(&other.path) == stem(&file)) {
            return Err(Problem::new(&file, "another assignment's file has this name too"));
        } else {
            documents.push(document);
        }
    }
    if documents.is_empty() {
        let message = "this folder has no assignment: a file NAME.toml that starts `format = 1`, \
            where NAME is not `suite`";
        return Err(Problem::new(path, message));
    }
    Ok(documents)
}

/// Whether a file in the suite's folder is meant for an assignment, however badly it is written.
/// To pass over one that is would leave its points out of every total.
fn is_assignment(document: &Document) -> bool {
    let has_cases = pattern!(r#"(?im)^\s*\[\[\s*["']?(cases?|tests|criteri(on|a))["']?\s*\]"#);
    if has_cases.is_match(&document.text) || document.has_key("case") {
        return true;
    }
    let name = stem(&document.path).to_lowercase();
    if ["cargo", "pyproject", "overrides"].contains(&&*name) || document.has_key("override") {
        return false;
    }
    // What cannot be read may be anything.
    let Ok(table) = document.text.parse::<toml::Table>() else { return true };
    table.iter().any(|(key, value)| {
        let key = key.to_lowercase();
        let is_misspelt = value.is_integer() && strsim::osa_distance(&key, "format") <= 2;
        // Other tools have a table of this name.
        (key == "format" && !value.is_table())
            || is_misspelt
            || OWN_KEYS.split(' ').any(|it| it == key)
    })
}

/// An assignment's file has the shared settings even when it is named alone, so its marks are the
/// same either way. A neighbour with cases is an assignment that only happens to have the name.
fn shared_document(path: &Path) -> Result<Option<Document>, Problem> {
    let file =
        if path.is_dir() { path.join(SHARED_FILE) } else { path.with_file_name(SHARED_FILE) };
    if !file.exists() || path.ends_with(SHARED_FILE) {
        return Ok(None);
    }
    Ok(Some(Document::read(&file)?).filter(|document| path.is_dir() || !document.has_key("case")))
}

fn parse<'a>(document: &'a Document, problems: &mut Problems) -> Option<Layer<'a>> {
    let file: AssignmentFile = document.parse(problems)?;
    match &file.format {
        Some(format) if **format != FORMAT => problems.add(document.place(format).problem(
            format!("format {} is unknown to this grader, which reads format {FORMAT}", **format),
        )),
        None if !document.has_key("format") && (!file.case.is_empty() || !is_shared(document)) => {
            problems.add(document.start().problem("the file must start with `format = 1`"));
        }
        _ => {}
    }
    Some(Layer { document, file })
}

fn is_shared(document: &Document) -> bool {
    document.path.ends_with(SHARED_FILE)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn paths_of(assignment: &Assignment) -> Vec<PathBuf> {
    let mut paths = vec![assignment.file.clone(), assignment.folder.join("expected")];
    paths.extend(assignment.starter.clone());
    paths.extend(assignment.tools().into_iter().flat_map(files_of_program));
    if let Some(Samples::Declared(folder)) = &assignment.samples {
        paths.push(folder.clone());
    }
    if let Some(Reference::Path(path)) = &assignment.reference {
        paths.push(path.clone());
    }
    let data = assignment.cases.iter().flat_map(|case| case.input.data());
    paths.extend(data.filter_map(Data::path).map(Path::to_owned));
    paths.extend(assignment.test_runs().flat_map(|run| run.table.paths.clone()));
    paths
}
