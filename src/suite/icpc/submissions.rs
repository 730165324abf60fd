//! A package's solutions, which the names of their folders label.

use std::path::Path;

use walkdir::WalkDir;

use super::requirements::SUBMISSIONS_FILE;
use super::{entries, file_name, language_named};
use crate::files::read_at_most;
use crate::language::Languages;
use crate::suite::{Demand, Package, Sample};
use crate::text;
use crate::verdict::Verdict::{self, *};

/// Contests have one verdict for a crash and for running out of memory, and none for a flood.
const WRONG: &[Verdict] = &[WrongAnswer, OutputLimit];
const SLOW: &[Verdict] = &[TimeLimit, IdleLimit];
const BROKEN: &[Verdict] = &[Crashed, MemoryLimit, OutputLimit];
const SLOW_OR_BROKEN: &[Verdict] = &[TimeLimit, IdleLimit, Crashed, MemoryLimit];
const ANY: &[Verdict] = &[WrongAnswer, TimeLimit, IdleLimit, Crashed, MemoryLimit, OutputLimit];

fn demand(label: &str) -> Option<Demand> {
    let (needs, allows) = match label {
        "accepted" => return Some(Demand::Passes),
        "partially_accepted" => return Some(Demand::Partly),
        "wrong_answer" => (WRONG, &[][..]),
        "time_limit_exceeded" => (SLOW, WRONG),
        "run_time_error" => (BROKEN, ANY),
        "brute_force" => (SLOW_OR_BROKEN, &[][..]),
        "rejected" => (ANY, ANY),
        _ => return None,
    };
    Some(Demand::Label { needs, allows })
}

/// Those that this machine can run. The others are named in `notes`.
pub fn samples(
    folder: &Path,
    package: &Package,
    languages: &Languages,
    notes: &mut Vec<String>,
) -> Vec<Sample> {
    let mut samples = Vec::new();
    for labelled in entries(folder).into_iter().filter(|path| !path.ends_with(SUBMISSIONS_FILE)) {
        let label = file_name(&labelled);
        let mut is_known = demand(&label).is_some();
        for path in entries(&labelled) {
            let name = format!("{label}/{}", file_name(&path));
            let stated =
                Vec::from_iter(package.expectations.iter().filter(|it| it.is_for(&name, &path)));
            let required = Vec::from_iter(stated.iter().flat_map(|it| it.requirements.clone()));
            let demand =
                if required.is_empty() { demand(&label) } else { Some(Demand::Meets(required)) };
            let Some(demand) = demand else { continue };
            is_known = true;
            let language = stated.iter().find_map(|it| it.language.as_deref());
            let entry = stated.iter().find_map(|it| it.entry.clone());
            match obstacle(&path, language, languages) {
                Some(why) => notes.push(format!("{name} is passed over: {why}")),
                None => samples.push(Sample { name, path, demand, entry }),
            }
        }
        if !is_known {
            notes.push(format!(
                "submissions/{label} is passed over: it is not a folder with a standard label"
            ));
        }
    }
    samples
}

fn obstacle(path: &Path, stated: Option<&str>, languages: &Languages) -> Option<String> {
    let files = WalkDir::new(path)
        .max_depth(8)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path);
    let mut sources = files.filter_map(|file| Some((languages.of(&file_name(&file))?, file)));
    let Some(((name, language), file)) = sources.next() else {
        return Some("it is not in a language that the grader knows".into());
    };
    if let Some(code) = stated.filter(|code| language_named(code) != Some(name)) {
        return Some(format!("it is to be run as `{code}`"));
    }
    if name == "python"
        && stated.is_none()
        && is_python_2(&text::decode(&read_at_most(&file, 1 << 24).unwrap_or_default()))
    {
        return Some("it is in Python 2".into());
    }
    let absent = language.programs().into_iter().find(|tool| which::which(tool).is_err());
    absent.map(|tool| format!("`{tool}` is not installed"))
}

fn is_python_2(source: &str) -> bool {
    text::pattern!(r#"(?m)\A#!.*(python2|pypy2?\s*$)|^\s*print\s+["'\w]"#).is_match(source)
        || ["raw_input", "xrange"].iter().any(|name| {
            source.contains(&format!("{name}(")) && !source.contains(&format!("{name} ="))
        })
}
