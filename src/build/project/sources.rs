//! Finds out which of a student's files a project's build made the program of.

use std::collections::BTreeSet;

use memchr::memmem;

use super::super::Product;
use super::super::native::dependencies::{is_path_of, resolve, rules};
use super::inputs::{Inputs, is_object, is_source};
use super::is_build_file;
use crate::files::File;
use crate::paths::{extension, file_name, file_stem, folder_of};
use crate::submission::Program;
use crate::syntax::{self, Grammar};
use crate::text::{self, pattern};

/// GCC adds a rule to this file, in the folder where it runs, unless it is told to keep a `.d` file.
/// The rule leaves out the source itself, of which its target has the stem.
pub const VARIABLE: (&str, &str) = ("SUNPRO_DEPENDENCIES", ".grader-includes");
/// This one names the source, but makes a missing `<header>` a warning. Its build is never run.
pub const EXACT_VARIABLE: (&str, &str) = ("DEPENDENCIES_OUTPUT", ".grader-dependencies");

pub fn is_list(path: &str) -> bool {
    [VARIABLE.1, EXACT_VARIABLE.1].contains(&file_name(path)) || extension(path) == Some("d")
}

/// Each is a file that a compiler started at, and then those that it included. `None` if only a
/// build with [`EXACT_VARIABLE`] can tell, as when two sources have one stem.
pub fn units(inputs: &Inputs, product: &Product) -> Option<Vec<Vec<String>>> {
    let is_new = |list: &&File| is_list(&list.path) && !inputs.files.contains(list);
    let paths = inputs.files.iter().chain(&product.files).map(|file| file.path.as_str());
    let is_preprocessed = pattern!(r"(?i)\.(c|cc|cp|cpp|cxx|c\+\+|s)$");
    let sources = BTreeSet::from_iter(paths.filter(|path| is_preprocessed.is_match(path)));
    let mut units = Vec::new();
    for list in product.files.iter().filter(is_new) {
        let found =
            |path: &String| find(inputs, folder_of(&list.path), path).unwrap_or(path).into();
        for line in String::from_utf8_lossy(&list.bytes).replace("\\\n", " ").lines() {
            let mut unit: Vec<String> =
                rules(line.as_bytes()).iter().flatten().map(found).collect();
            if file_name(&list.path) == VARIABLE.1 {
                let target = line.split(':').next().unwrap_or_default().replace('\\', "");
                let mut fits = sources.iter().filter(|it| file_stem(it) == file_stem(&target));
                match (fits.next(), fits.next()) {
                    // These are CMake's own trials of the compiler.
                    _ if list.path.contains("CMakeFiles/") => continue,
                    (Some(source), None) => unit.insert(0, source.to_string()),
                    _ if product.is_built => return None,
                    _ => continue,
                }
            }
            units.extend((!unit.is_empty()).then_some(unit));
        }
    }
    Some(units)
}

/// `made` is the file that is run. `None` for a language whose builds leave no evidence.
pub fn compiled(
    inputs: &Inputs,
    product: &Product,
    mut units: Vec<Vec<String>>,
    made: Option<&File>,
    program: &Program,
) -> Option<Vec<String>> {
    let grammar = program.entry().grammar.filter(|it| it.is_c_family() || *it == Grammar::Rust)?;
    if grammar == Grammar::Rust {
        units
            .iter_mut()
            .for_each(|unit| unit.retain(|path| path.ends_with(".rs") && path != "build.rs"));
    } else if let Some(made) = made {
        // A program names its sources, unless it is stripped. Others are tests or tools.
        let is_named = |path: &str| {
            memmem::find(&made.bytes, format!("{}\0", file_name(path)).as_bytes()).is_some()
        };
        let unlisted = inputs.own().filter(|file| {
            let is_listed = |unit: &Vec<String>| file_name(&unit[0]) == file_name(&file.path);
            let name = format!("\0{}\0", file_name(&file.path));
            is_source(&file.path)
                && !units.iter().any(is_listed)
                && memmem::find(&made.bytes, name.as_bytes()).is_some()
        });
        let unlisted = Vec::from_iter(unlisted.map(|file| with_includes(inputs, file)));
        units.extend(unlisted);
        if units.iter().any(|unit| is_named(&unit[0])) {
            units.retain(|unit| is_named(&unit[0]));
        }
    }
    // Evidence with no `main` has gaps. The names in the commands fill them, or else our own guess.
    let lacks_main = |units: &[Vec<String>]| {
        let mut read =
            inputs.files.iter().filter(|it| units.iter().any(|unit| unit.contains(&it.path)));
        grammar.is_c_family()
            && !read.any(|it| pattern!(r"\bmain\s*\(").is_match(&text::decode(&it.bytes)))
    };
    let sources = || inputs.own().filter(|file| is_source(&file.path));
    if lacks_main(&units) {
        let text = build_files(inputs) + &product.notes.log;
        let names =
            BTreeSet::from_iter(pattern!(r"[\w.+-]+").find_iter(&text).map(|it| it.as_str()));
        let is_named = |file: &&File| {
            names.contains(file_name(&file.path))
                || names.contains(&*format!("{}.o", file_stem(&file.path)))
        };
        units.extend(sources().filter(is_named).map(|file| with_includes(inputs, file)));
    }
    if lacks_main(&units) {
        let is_guessed = |file: &&File| {
            program
                .files
                .iter()
                .any(|it| format!("/{}", it.path).ends_with(&format!("/{}", file.path)))
        };
        units.extend(sources().filter(is_guessed).map(|file| with_includes(inputs, file)));
    }
    let read = BTreeSet::from_iter(units.iter().flatten());
    let own = inputs.own().filter(|file| read.contains(&file.path));
    let own = Vec::from_iter(own.map(|file| file.path.clone()));
    (!own.is_empty()).then_some(own)
}

/// The input that a list in `folder` means. The compiler may have run in another folder.
fn find<'a>(inputs: &'a Inputs, folder: &str, path: &str) -> Option<&'a str> {
    let paths = || inputs.files.iter().map(|file| file.path.as_str());
    let whole = resolve(path);
    if path.starts_with('/') {
        return paths().filter(|own| is_path_of(&whole, own)).max_by_key(|own| own.len());
    }
    let ends = folder.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
    let mut meanings = ends.map(|end| resolve(&format!("{}{path}", &folder[..end])));
    let ending = format!("/{}", whole.trim_start_matches("../"));
    let inside = || paths().filter(|own| own.ends_with(&ending)).min_by_key(|own| own.len());
    meanings.find_map(|meant| paths().find(|own| *own == meant)).or_else(inside)
}

/// A source and what it includes, going by names, for a compiler that kept no list.
fn with_includes(inputs: &Inputs, source: &File) -> Vec<String> {
    included(source, inputs).iter().map(|file| file.path.clone()).collect()
}

/// The file and what it includes, going by names.
pub fn included<'a>(file: &'a File, inputs: &'a Inputs) -> Vec<&'a File> {
    let (mut found, mut next) = (vec![file], 0);
    while let Some(file) = found.get(next).copied() {
        let text = text::decode(&file.bytes);
        for include in pattern!(r#"(?m)^\s*#\s*include\s*["<]([^">\n]+)"#).captures_iter(&text) {
            let mut named = Vec::from_iter(
                inputs.files.iter().filter(|it| file_name(&it.path) == file_name(&include[1])),
            );
            named.sort_by_key(|it| folder_of(&it.path) != folder_of(&file.path));
            found.extend(named.into_iter().next().filter(|it| !found.contains(it)));
        }
        next += 1;
    }
    found
}

/// The build files without their comments.
pub fn build_files(inputs: &Inputs) -> String {
    let build_files = inputs.files.iter().filter(|file| is_build_file(&file.path));
    let text = String::from_iter(build_files.map(|file| text::decode(&file.bytes) + "\n"));
    pattern!(r"#.*").replace_all(&text, "").into_owned()
}

/// The student's objects and libraries that a build file or a command names.
pub fn objects(inputs: &Inputs, log: &str) -> Vec<String> {
    let text = build_files(inputs) + log;
    let is_named = |file: &&File| {
        let flag = file_stem(&file.path).replacen("lib", "l", 1);
        text.contains(file_name(&file.path))
            || (extension(&file.path) != Some("o") && syntax::words(&text).any(|it| it == flag))
    };
    inputs.own().filter(|it| is_object(it)).filter(is_named).map(|it| it.path.clone()).collect()
}
