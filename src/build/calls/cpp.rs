//! Calls in C++. The runtime and the build are C's, and templates describe the types.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use super::c::sources::{Candidate, Sources};
use super::c::{Dialect, build_in, log, quoted};
use crate::build::native::edits::Edits;
use crate::build::{Job, Product};
use crate::call::Target;
use crate::error::Result;
use crate::files::File;
use crate::syntax::declarations::{Function, Head};
use crate::syntax::{Grammar, words};
use crate::text::pattern;

const RUNTIME: [(&str, &str); 5] = [
    ("arguments.hpp", include_str!("cpp/arguments.hpp")),
    ("describe.hpp", include_str!("cpp/describe.hpp")),
    ("results.hpp", include_str!("cpp/results.hpp")),
    ("runtime.cpp", include_str!("cpp/runtime.cpp")),
    ("shapes.hpp", include_str!("cpp/shapes.hpp")),
];

const INT: &str = "::grader_calls::Int";
const LONG: &str = "::grader_calls::Long";
const DOUBLE: &str = "::grader_calls::Double";
const STRING: &str = "::std::string";
const LIST: &str = "::std::vector< ::grader_calls::Long>";

/// The types to give a function template. The arguments are not known when it is built, and its
/// body may not compile with every type, so each of these is tried until one builds.
const TEMPLATE_TYPES: [&[&str]; 7] =
    [&[LONG, DOUBLE, STRING], &[LONG, DOUBLE], &[INT], &[LIST, STRING], &[LIST], &[STRING], &[]];

#[derive(Default)]
struct Cpp {
    /// For each template that was met, by its name: an index into [`TEMPLATE_TYPES`].
    templates: RefCell<BTreeMap<String, usize>>,
}

pub fn build(mut job: Job, targets: &[Target]) -> Result<Product> {
    let cpp = Cpp::default();
    loop {
        let product = build_in(&cpp, &mut job, targets)?;
        if product.is_built || product.was_cut_short || !cpp.try_other_types(&product.notes.log) {
            return Ok(log::clean(product));
        }
    }
}

impl Dialect for Cpp {
    fn grammar(&self) -> Grammar {
        Grammar::Cpp
    }

    fn runtime(&self) -> &'static [(&'static str, &'static str)] {
        &RUNTIME
    }

    fn prepare(&self, _: &Sources, _: &mut Edits) -> (String, Vec<File>) {
        let needed = [(STRING, "#include <string>\n"), (LIST, "#include <vector>\n")];
        let templates = self.templates.borrow();
        let is_needed = |name| templates.values().any(|&it| TEMPLATE_TYPES[it].contains(&name));
        let lines = needed.into_iter().filter(|(name, _)| is_needed(*name)).map(|(_, line)| line);
        (String::from_iter(lines) + "namespace std {}\n#include \"describe.hpp\"\n", Vec::new())
    }

    fn describe(&self, candidate: &Candidate, sources: &Sources) -> Option<String> {
        let Function { head, scopes, is_in_class, is_in_unnamed_type, .. } = candidate.function;
        if *is_in_unnamed_type || head.has("friend") || head.qualifiers.iter().any(|it| it == ">") {
            return None;
        }
        let path =
            String::from_iter(scopes.iter().chain(&head.qualifiers).map(|it| format!("::{it}")));
        let is_namespace =
            |name: &String| sources.all().any(|it| it.declared.namespaces.contains(name));
        let is_member = *is_in_class || head.qualifiers.last().is_some_and(|it| !is_namespace(it));
        let name = &head.name;
        let (class, mut callers) = if is_member {
            (path.as_str(), caller("grader_Class *", &format!("grader_Class::{name}")))
        } else {
            ("::grader_calls::Types<>", caller("grader_Class *", &format!("{path}::{name}")))
        };
        if is_member {
            callers += &caller("grader_Class &grader_object", &format!("grader_object.{name}"));
        }

        let (signature, instances) = self.signatures(head)?;
        let names = head
            .parameters
            .iter()
            .map(|it| format!("{{{}, {}}}, ", quoted(&it.name), quoted(&it.text)));
        let glue = format!("grader_glue_{}", candidate.number);
        let mut additions = String::new();
        for (index, instance) in instances.iter().enumerate() {
            additions += &candidate.announcement(index);
            additions += if instance.is_empty() { "" } else { "grader_mark_template();" };
            _ = writeln!(
                additions,
                "::grader_calls::describe<{glue}, {class}>(
                    static_cast<grader_signature{instance} *>(nullptr), grader_names);"
            );
        }
        let code = format!(
            "struct {glue} {{
                enum {{ grader_least = {least} }};
                {signature} {callers}
                __attribute__((__constructor__, __used__)) static void grader_add() {{
                    const ::grader_calls::Names grader_names[] = {{ {names} {{\"\", \"\"}} }};
                    {additions}
                }}
            }};",
            least = head.parameters.len() - defaults(head, sources),
            names = String::from_iter(names),
        );
        Some(if *is_in_class { code } else { format!("extern \"C++\" {{ {code} }}") })
    }

    fn reply_with(&self, expression: &str) -> String {
        format!("::grader_calls::Result(), ({expression});")
    }
}

impl Cpp {
    /// Moves on to the next types for each template that a failed build names. False if there is none.
    fn try_other_types(&self, log: &str) -> bool {
        let instances =
            pattern!(r"(?:In instantiation of|required from|In substitution of) [‘'].*");
        let is_named =
            |name: &str| instances.find_iter(log).any(|it| words(it.as_str()).any(|it| it == name));
        let mut has_more = false;
        for (name, index) in self.templates.borrow_mut().iter_mut() {
            if *index + 1 < TEMPLATE_TYPES.len() && is_named(name) {
                *index += 1;
                has_more = true;
            }
        }
        has_more
    }

    /// An alias for the type of a function with these parameters, and the arguments to give it.
    fn signatures(&self, head: &Head) -> Option<(String, Vec<String>)> {
        let mut types: Vec<String> =
            head.template.iter().flatten().cloned().collect::<Option<_>>()?;
        let parameters =
            Vec::from_iter(head.parameters.iter().map(|it| it.text.as_str())).join(", ");
        let parameters = pattern!(r"\bauto\b").replace_all(&parameters, |_: &regex::Captures| {
            types.push(format!("grader_Type{}", types.len()));
            format!("grader_Type{}", types.len() - 1)
        });
        if parameters.contains("...") {
            return None;
        }
        let alias = format!("using grader_signature = void({parameters});");
        if types.is_empty() {
            return Some((alias, vec![String::new()]));
        }
        let all =
            TEMPLATE_TYPES[*self.templates.borrow_mut().entry(head.name.clone()).or_default()];
        let instances = match types.len() {
            2 => Vec::from_iter(
                all.iter().flat_map(|a| all.iter().map(move |b| format!("< {a}, {b}>"))),
            ),
            count => {
                Vec::from_iter(all.iter().map(|it| format!("< {}>", vec![*it; count].join(", "))))
            }
        };
        let signature = format!("template <class {}> {alias}", types.join(", class "));
        (!instances.is_empty()).then_some((signature, instances))
    }
}

/// A member that passes its arguments on to `function`, and exists only if that compiles.
fn caller(first_parameter: &str, function: &str) -> String {
    let call = format!("{function}(static_cast<grader_Types &&>(grader_arguments)...)");
    format!(
        "template <class grader_Class, class... grader_Types>
        static auto grader_call({first_parameter}, grader_Types &&...grader_arguments)
            -> decltype({call}) {{ return {call}; }}\n"
    )
}

/// They may be written in a prototype instead.
fn defaults(head: &Head, sources: &Sources) -> usize {
    let prototypes = sources.all().flat_map(|source| &source.declared.prototypes);
    let same = prototypes
        .filter(|it| it.name == head.name && it.parameters.len() == head.parameters.len());
    same.chain([head]).map(Head::defaults).max().unwrap_or_default()
}
