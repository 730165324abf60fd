//! Finds the function that a literal call means, and writes the glue for it.

use std::collections::BTreeMap;

use super::modules::{Crate, Place};
use super::{Glue, MARK, generics};
use crate::call::is_same_name;
use crate::syntax::rust_items::Function;
use crate::text::pattern;

/// One piece for each number of parameters that a function of this name has.
pub fn glue(whole: &Crate, name: &str) -> Vec<Glue> {
    let mut by_count = BTreeMap::<usize, Vec<(Place, &Function)>>::new();
    for (place, module) in whole.modules().filter(|(place, _)| !whole.is_provided(*place)) {
        for function in module.functions.iter().filter(|it| is_same_name(plain_name(it), name)) {
            by_count.entry(function.parameters.len()).or_default().push((place, function));
        }
    }
    let glue = |parameters, place, body| Glue {
        name: name.into(),
        parameters,
        place,
        body,
        setup_lines: None,
    };
    if by_count.is_empty() && is_out_of_reach(whole, name) {
        let why = format!("`{name}` is not a plain function of a module or of an `impl`.");
        return vec![glue(None, Place::ROOT, unclear(&why))];
    }
    let rank = |(place, function): &(Place, &Function)| {
        let kind = (function.receiver.is_some(), function.owner.is_some());
        (plain_name(function) != name, kind, whole.path(*place).len(), !function.is_public)
    };
    let best = by_count.into_iter().filter_map(|(count, all)| {
        let best @ (place, function) = *all.iter().min_by_key(|it| rank(it))?;
        // Twins in one place differ by `cfg`, and the compiler keeps one.
        let is_rival = |other: &(Place, &Function)| {
            let is_twin = (other.0, &other.1.name, &other.1.owner)
                == (place, &function.name, &function.owner);
            rank(other) == rank(&best) && !is_twin
        };
        let body = match all.iter().any(is_rival) {
            true => Err(format!("There is more than one function like `{name}`.")),
            false => body(whole, function),
        };
        Some(glue(Some(count), place, body.unwrap_or_else(|why| unclear(&why))))
    });
    best.collect()
}

fn plain_name(function: &Function) -> &str {
    function.name.trim_start_matches("r#")
}

/// Whether it may be made by a macro, be another name for a function, or lie inside one.
fn is_out_of_reach(whole: &Crate, name: &str) -> bool {
    let definition = pattern!(r"\bfn\s+(\w+)[^;{]*\{|\b(?:as\s+|(?:const|static)\s+)(\w+)");
    let defines = |code: String| {
        let mut names = definition.captures_iter(&code).filter_map(|it| it.get(1).or(it.get(2)));
        names.any(|found| is_same_name(found.as_str(), name))
    };
    let mut macro_words = whole.modules().flat_map(|(_, module)| &module.macro_words);
    macro_words.any(|word| is_same_name(word, name)) || whole.live_code().any(defines)
}

fn unclear(why: &str) -> String {
    format!("crate::{MARK}::unclear({why:?})")
}

/// Or else the reason why it cannot be called.
fn body(whole: &Crate, function: &Function) -> Result<String, String> {
    let Function { name, parameters, .. } = function;
    let unknown = || format!("The grader cannot tell how to call `{name}`, from its signature.");
    if function.is_exotic {
        return Err(unknown());
    }
    let mut arguments = Vec::from_iter((0..parameters.len()).map(|it| format!("grader_{it}")));
    if let (Some(reference), Some(owner)) = (function.receiver, &function.owner) {
        let object = make(whole, owner).ok_or_else(|| {
            format!("`{name}` is a method, and `{owner}` cannot be made without arguments.")
        })?;
        arguments.insert(0, format!("{reference}{object}"));
    }
    let scope = match (&function.owner, &function.implements) {
        (Some(owner), Some(implements)) => format!("<{owner} as {implements}>"),
        (Some(owner), None) => format!("<{owner}>"),
        (None, _) => "self".into(),
    };
    let mut call = format!("{scope}::{name}({})", arguments.join(", "));
    if function.is_unsafe {
        call = format!("unsafe {{ {call} }}");
    }
    if function.never_returns {
        call = format!("::std::convert::identity::<()>({call})");
    }
    let slots = parameters.iter().enumerate().map(|(index, written)| {
        let is_inferred = function.generics.is_empty();
        let written = if is_inferred { "_".into() } else { generics::for_ever(written) };
        format!("grader_{index} {index}: {written}")
    });
    let slots = Vec::from_iter(slots).join(", ");
    let call = format!("crate::{MARK}::call!(grader_arguments, [{slots}], {call})");
    if function.generics.is_empty() {
        return Ok(call);
    }
    let choices = generics::choices(function).ok_or_else(unknown)?;
    if let [only] = &choices[..] {
        return Ok(format!("{only} {call}"));
    }
    let closures = choices.iter().map(|types| format!("|grader_arguments| {{ {types} {call} }},"));
    Ok(format!(
        "crate::{MARK}::first_that_fits(grader_arguments, &[{}])",
        String::from_iter(closures)
    ))
}

/// An expression for a new object of this type.
fn make(whole: &Crate, owner: &str) -> Option<String> {
    let functions = whole.modules().flat_map(|(_, module)| &module.functions);
    let mut own = functions.filter(|it| it.owner.as_deref() == Some(owner));
    let mut structs = whole.modules().flat_map(|(_, module)| &module.structs);
    let declared = structs.find(|it| it.name == owner);
    let makes = |it: &&Function| {
        ["new", "default"].contains(&it.name.as_str())
            && it.parameters.is_empty()
            && it.receiver.is_none()
    };
    match (own.find(makes), declared) {
        (Some(maker), _) => Some(format!("<{owner}>::{}()", maker.name)),
        (_, Some(declared)) if declared.derives_default => Some(format!("<{owner}>::default()")),
        (_, Some(declared)) if !declared.has_fields => Some(format!("({owner} {{}})")),
        _ => None,
    }
}
