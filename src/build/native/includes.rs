//! Points each `#include` that would fail here at the file that it meant.

use std::collections::BTreeSet;

use include_dir::{Dir, include_dir};

use super::copies::is_version;
use super::edits::Edits;
use super::joining::HARNESS_FOLDER;
use super::supplied::{Supplied, is_harness};
use super::{Job, OWN_FOLDER};
use crate::files::File;
use crate::paths::{file_name, folder_of};

static STAND_INS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/build/standins");

fn stand_ins() -> impl Iterator<Item = (String, &'static [u8])> {
    let files = STAND_INS.dirs().flat_map(Dir::files);
    files.map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents()))
}

pub fn stand_in_files() -> impl Iterator<Item = File> {
    stand_ins().map(|(path, bytes)| File::new(format!("{OWN_FOLDER}/{path}"), bytes))
}

/// In a folder `stanford`.
pub fn stanford_headers() -> impl Iterator<Item = File> {
    stand_ins()
        .filter(|it| it.0.starts_with("stanford/"))
        .map(|(path, bytes)| File::new(path, bytes))
}

/// Returns the stand-ins that are now named, by their paths in our folder.
pub fn redirect(
    edits: &mut Edits,
    Job { submission, language, harness, .. }: &Job,
    supplied: &Supplied,
    may_stand_in: bool,
    flags: &mut Vec<String>,
) -> BTreeSet<String> {
    let is_cpp = language.is_cpp();
    let mut named = BTreeSet::new();
    let mut search_folders = BTreeSet::new();
    for (index, source) in edits.files() {
        let home = folder_of(&source.path);
        for spelt in source.includes() {
            let start = spelt.as_ptr().addr() - source.text.as_ptr().addr();
            let span = start - 1..start + spelt.len() + 1;
            let is_quoted = source.text[span.clone()].starts_with('"');
            let has_name = |path: &str| file_name(path).eq_ignore_ascii_case(file_name(spelt));
            let own = edits.sources.iter().find(|file| has_name(&file.path));
            let original = supplied.code.iter().find(|file| has_name(&file.path));
            // The prelude was read already, be it the harness's version or the student's.
            let original = original.filter(|original| {
                let prelude = harness.and_then(|harness| harness.prelude.as_ref());
                let is_prelude = prelude.is_some_and(|prelude| has_name(&prelude.path));
                own.is_none_or(|own| is_prelude && is_version(own, original))
            });
            let own = own.map(|file| file.path.as_str());
            let is_beside =
                submission.files.iter().any(|file| file.path == format!("{home}{spelt}"));

            let target = match (own, original) {
                (_, Some(file)) if is_harness(&file.path) => {
                    format!("<{}>", &file.path[OWN_FOLDER.len() + 1..])
                }
                (_, Some(file)) if is_quoted => {
                    let has_path = supplied
                        .code
                        .iter()
                        .find(|it| it.path.ends_with(spelt) && has_name(&it.path));
                    format!("\"{}\"", relative(home, &has_path.unwrap_or(file).path))
                }
                (_, Some(_)) => continue,
                _ if is_quoted && is_beside => continue,
                (Some(path), _) if is_quoted => format!("\"{}\"", relative(home, path)),
                // In angle brackets the system's header of that name comes first.
                (Some(path), _) if path.ends_with(spelt) => {
                    search_folders.insert(format!("./{}", &path[..path.len() - spelt.len()]));
                    continue;
                }
                _ => {
                    let is_systems = spelt.starts_with("sys/")
                        || (!is_quoted && (spelt.contains('/') || spelt == "error.h"));
                    let fits =
                        |path: &String| has_name(path) && (is_cpp || path.starts_with("windows/"));
                    let found = stand_ins().map(|(path, _)| path).find(fits);
                    let Some(path) = found.filter(|_| may_stand_in && !is_systems) else {
                        continue;
                    };
                    named.insert(path.clone());
                    format!("<{path}>")
                }
            };
            edits.replace(index, span, target);
        }
    }
    flags.extend(search_folders.into_iter().flat_map(|folder| ["-idirafter".to_owned(), folder]));
    named
}

pub fn harness_include(path: &str) -> String {
    format!("#include <{}/{path}>\n", file_name(HARNESS_FOLDER))
}

/// A file at `path` that only includes `target`.
pub fn forwarder(path: &str, target: &str) -> File {
    let target = relative(folder_of(path), target);
    // The path is in the text, as GCC takes files that are alike for one under `#pragma once`.
    File::new(
        path,
        format!("#pragma once\n/* {} */\n#include \"{target}\"\n", path.replace('*', "")),
    )
}

pub fn relative(from_folder: &str, to: &str) -> String {
    match to.strip_prefix(from_folder) {
        Some(inside) => inside.to_owned(),
        None => "../".repeat(from_folder.matches('/').count()) + to,
    }
}
