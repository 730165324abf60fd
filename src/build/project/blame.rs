//! Tells whether a project's build failed by an error in a provided file.

use super::super::Suspicion;
use super::super::native::blame::{self, first_error};
use super::inputs::Inputs;
use super::is_build_file;
use super::sources::included;
use crate::files::File;
use crate::paths::extension;
use crate::syntax::{Grammar, Outline};
use crate::text;

pub fn suspect(log: &str, inputs: &Inputs) -> Option<Suspicion> {
    let Some((path, _, message)) = first_error(log) else {
        return blame::suspect(log, &inputs.provided);
    };
    // Make may have run the compiler in another folder, or given it the path in full.
    let ends = |long: &str, short: &str| format!("/{long}").ends_with(&format!("/{short}"));
    let short = path.trim_start_matches("../");
    let mut meant = inputs.files.iter().filter(|it| ends(&it.path, short) || ends(short, &it.path));
    let exact = inputs.files.iter().find(|file| file.path == path);
    let file = exact.or_else(|| meant.next().filter(|_| meant.next().is_none()))?;
    inputs.provided.contains(file).then_some(())?;
    let mut suspicion = blame::suspect(log, &[File { path: path.clone(), ..file.clone() }])?;

    let grammar = if extension(&path) == Some("c") { Grammar::C } else { Grammar::Cpp };
    let is_malformed = |file: &File| {
        !Outline::read(grammar, &[(&file.path, &text::decode(&file.bytes))]).flaws.is_empty()
    };
    let mut own = included(file, inputs);
    own.retain(|file| !inputs.provided.contains(file));
    // A student reaches a provided file only through what it includes, and through flags.
    let is_out_of_reach = own.is_empty() && !inputs.own().any(|it| is_build_file(&it.path));
    let is_own_syntax = message.starts_with("expected")
        && is_malformed(file)
        && !own.iter().any(|file| is_malformed(file));
    suspicion.is_strong |= is_out_of_reach || is_own_syntax;
    Some(suspicion)
}
