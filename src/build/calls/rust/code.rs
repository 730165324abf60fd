//! Glue for a call that is lines of Rust.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::modules::{Crate, Place};
use super::{Glue, MARK};
use crate::call::Code;
use crate::syntax::rust_items::Module;
use crate::syntax::words;

/// It goes beside what it names, as a module of tests would, and sees the other modules too.
pub fn glue(whole: &Crate, Code { id, setup, last }: &Code) -> Glue {
    let named = HashSet::<&str>::from_iter(words(setup).chain(words(last)));
    let count = |module: &Module| {
        let names = module.names.iter().chain(&module.macro_words);
        names.filter(|name| named.contains(name.as_str())).count()
    };
    let mut homes = Vec::from_iter(whole.modules().filter(|(_, module)| count(module) > 0));
    homes.sort_by_key(|(place, module)| {
        (whole.is_provided(*place), Reverse(count(module)), Reverse(whole.path(*place).len()))
    });
    // Otherwise the library's `LinkedList` could earn the marks for one that the student never wrote.
    let mut scopes = match homes.is_empty() {
        true => Vec::new(),
        false => vec!["::std::collections".to_owned(), "crate".into()],
    };
    for (place, _) in homes.iter().skip(1).rev() {
        let path = whole.path(*place);
        if path.iter().skip(1).all(|step| step.is_public) {
            scopes
                .push(path.iter().fold("crate".into(), |it, step| format!("{it}::{}", step.name)));
        }
    }
    scopes.extend(homes.first().map(|_| "super".into()));
    // A block for each, so that the later hides the earlier and no name is ambiguous.
    let open = String::from_iter(scopes.iter().map(|scope| format!("{{ use {scope}::*; ")));
    let close = "}".repeat(scopes.len());
    let lines = String::from_iter(setup.lines().map(|line| format!("{line}\n")));
    let stage = format!("crate::{MARK}::set_is_in_setup");
    let reply = format!("grader_value => crate::{MARK}::reply!(grader_value)");
    let body = format!(
        "{stage}(true); {open}{{\n{lines}{stage}(false); return match (\n{last}\n) {{ {reply} }}; }}{close}"
    );
    let place = homes.first().map_or(Place::ROOT, |(place, _)| *place);
    Glue {
        name: id.clone(),
        parameters: None,
        place,
        body,
        setup_lines: Some(setup.lines().count()),
    }
}
