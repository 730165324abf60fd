//! Takes off the `-1` that an LMS, or the ` (1)` that a browser, adds to a name it has seen before.
//!
//! `part-1.cpp` may be a real name, so a number goes only where the files show the name without it.

use std::collections::{BTreeMap, HashSet};

use crate::files::File;
use crate::paths::{extension, file_name, file_stem, folder_of, is_header};
use crate::submission::Submission;
use crate::text::{decode, list, pattern};

/// Larger files are data, and name no others.
const LARGEST_SEARCHED: usize = 1 << 20;
const MOST_SUFFIXES: usize = 4;
/// Tools look for these by name.
const FIXED_NAMES: [&str; 8] = [
    "makefile",
    "cmakelists.txt",
    "cargo.toml",
    "package.json",
    "pom.xml",
    "build.gradle",
    "__init__.py",
    "__main__.py",
];

pub fn restore_names(submission: &mut Submission) {
    let files = &mut submission.files;
    if files.iter().all(|file| without_suffix(file_name(&file.path)).is_none()) {
        return;
    }
    let wanted: HashSet<String> = files.iter().flat_map(names_used).collect();
    let mut claims: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        let name = original(file, &wanted);
        claims.entry(format!("{}{name}", folder_of(&file.path))).or_default().push(index);
    }
    let folders: HashSet<String> = files
        .iter()
        .flat_map(|file| file.path.match_indices('/').map(|(at, _)| file.path[..at].to_owned()))
        .collect();
    for (path, candidates) in claims {
        match candidates[..] {
            [_] if folders.contains(&path) => {}
            [only] => files[only].path = path,
            _ => {
                let names = list(candidates.iter().take(8).map(|&index| &files[index].path));
                let warning = format!("{names} could each be {path}, so none was renamed");
                submission.warnings.push(warning);
            }
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
}

fn original(file: &File, wanted: &HashSet<String>) -> String {
    let own = file_name(&file.path);
    let shorter = std::iter::successors(Some(own.to_owned()), |name| without_suffix(name));
    let names: Vec<String> = shorter.take(MOST_SUFFIXES + 1).collect();
    let text = if names.len() > 1 { text_of(file) } else { String::new() };
    let is_shown = |name: &&String| {
        let (lower, stem) = (name.to_lowercase(), file_stem(name));
        let declares = || {
            let mut types =
                pattern!(r"\b(?:class|interface|enum|record)\s+([\w$]+)").captures_iter(&text);
            types.any(|found| &found[1] == stem)
        };
        // `stack-1.cpp` that includes `stack.h`.
        let has_header = || {
            let mut includes = pattern!(r#"#\s*include\s*"([^"\n]+)""#).captures_iter(&text);
            includes.any(|found| {
                is_header(&found[1]) && file_stem(&found[1]).eq_ignore_ascii_case(stem)
            })
        };
        let is_java = extension(&lower) == Some("java");
        wanted.contains(&lower)
            || FIXED_NAMES.contains(&lower.as_str())
            || if is_java { declares() } else { !is_header(name) && has_header() }
    };
    names.iter().find(is_shown).cloned().or_else(|| without_uuid(own)).unwrap_or_else(|| own.into())
}

fn without_suffix(name: &str) -> Option<String> {
    let numbered = pattern!(r"^(.*[^ ])(?:-[0-9]+| ?\([0-9]+\))(\..*)?$");
    without_uuid(name)
        .or_else(|| numbered.is_match(name).then(|| numbered.replace(name, "$1$2").into()))
}

/// No one chooses such a name, so this needs no evidence.
fn without_uuid(name: &str) -> Option<String> {
    let uuid = pattern!(r"(?i)^(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(\..*)?$");
    uuid.is_match(name).then(|| uuid.replace(name, "$1$2").into())
}

fn text_of(file: &File) -> String {
    if file.bytes.len() > LARGEST_SEARCHED { String::new() } else { decode(&file.bytes) }
}

/// The names, in lower case, of the files that this one includes, imports, opens or builds.
fn names_used(file: &File) -> Vec<String> {
    let text = text_of(file).to_lowercase();
    let own = file_name(&file.path).to_lowercase();
    let all = |pattern: &regex::Regex| -> Vec<String> {
        pattern.captures_iter(&text).map(|found| file_name(&found[1]).to_owned()).collect()
    };
    let with = |stems: Vec<String>, ending: &str| -> Vec<String> {
        stems.iter().map(|stem| format!("{stem}.{ending}")).collect()
    };
    let mut names = all(pattern!(r#"["'<`]([^"'<>`\n]{1,200}\.[\w+]{1,8})["'>`]"#));
    names.extend(match extension(&own).unwrap_or_default() {
        "py" | "pyw" => {
            let imports = pattern!(
                r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b(\s*\([^)]*\)|[^#;\n]*)"
            );
            let modules = imports.captures_iter(&text).flat_map(|found| {
                // After `from math import`, come functions. After `from . import`, files.
                let from = found.get(1).filter(|from| !from.as_str().ends_with('.'));
                let modules = from.or(found.get(2)).map_or("", |modules| modules.as_str());
                pattern!(r"\bas\s+\w+|(\w+)")
                    .captures_iter(modules)
                    .filter_map(|word| Some(word.get(1)?.as_str().to_owned()))
            });
            with(modules.collect(), "py")
        }
        "rs" => with(all(pattern!(r"\bmod\s+(\w+)\s*;")), "rs"),
        "js" | "mjs" | "cjs" => with(all(pattern!(r#"["'`](\.\.?/[^"'`\n]+)["'`]"#)), "js"),
        _ if pattern!(r"^(makefile|cmakelists)|\.(mk|sh)$").is_match(&own) => {
            let objects = all(pattern!(r"([\w-]+)\.o\b"));
            let sources = ["c", "cc", "cpp"].map(|ending| with(objects.clone(), ending));
            [all(pattern!(r"([\w-]+\.\w+)")), sources.concat()].concat()
        }
        _ => Vec::new(),
    });
    // `random-1.py` that imports `random` means the library.
    let shorter = without_suffix(&own);
    names.retain(|name| Some(name) != shorter.as_ref() && *name != own);
    names
}
