//! Joins a harness to a student's C or C++.

use std::collections::BTreeSet;

use super::edits::Edits;
use crate::language::Language;
use crate::paths::{file_name, is_header};
use crate::submission::{Program, SourceFile};
use crate::suite::Harness;
use crate::syntax::{self, Definition, DefinitionKind, Outline};
use crate::text::pattern;

pub const HARNESS_FOLDER: &str = ".grader/harness";
/// Goes before the name of a function that the harness wraps.
pub const WRAPPED: &str = "wrapped_";

/// How a submission and a harness make a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The harness's `main` calls the function.
    Function {
        keeps_own_types: bool,
    },
    /// The student's `main` stays, and uses what the harness supplies.
    Supplied,
    /// The harness stands between the student's `main` and the function.
    Wrapped,
    Alone,
}

impl Form {
    /// The forms to try, best first.
    pub fn candidates(program: &Program, harness: Option<&Harness>) -> Vec<Self> {
        let Some(harness) = harness else { return vec![Self::Alone] };
        let has_function = program.files.iter().any(|file| file.definition_for(harness).is_some());
        if harness.wrap {
            return if has_function { vec![Self::Wrapped, Self::Alone] } else { vec![Self::Alone] };
        }
        let mut function = vec![Self::Function { keeps_own_types: false }];
        if harness.supplies.iter().any(|name| {
            own_copy(&program.files, name).is_some_and(|own| own.1.kind == DefinitionKind::Type)
        }) {
            function.push(Self::Function { keeps_own_types: true });
        }
        if !harness.optional || !program.entry().declares_start() {
            return function;
        }
        let is_lacking =
            |name: &String| own_copy(&program.files, name).is_none() && program.mentions(name);
        let whole = if harness.supplies.iter().any(is_lacking) {
            vec![Self::Alone, Self::Supplied]
        } else {
            vec![Self::Alone]
        };
        let outline = program.outline();
        let (reads, prints) = outline.map_or((true, false), |outline: Outline| {
            (
                outline.reads_input("main") || outline.reads_input("_tmain"),
                outline.prints(&harness.function),
            )
        });
        match (has_function, reads, prints) {
            (false, ..) | (true, true, false) => whole,
            (true, true, true) => [function, whole].concat(),
            // A main that reads nothing is the student's own test.
            (true, false, _) => function,
        }
    }

    pub fn replaces_main(self) -> bool {
        matches!(self, Self::Function { .. })
    }

    pub fn accommodations(self, program: &Program, harness: Option<&Harness>) -> Vec<String> {
        let (Some(harness), Self::Function { keeps_own_types }) = (harness, self) else {
            return Vec::new();
        };
        let has_main = program.files.iter().any(|file| file.main().is_some());
        let main = has_main.then(|| "the submission's own main was left out".to_owned());
        let copies = harness.supplies.iter().filter_map(|name| {
            let (file, own) = own_copy(&program.files, name)?;
            let is_replaced = !keeps_own_types && has_same_interface(file, own, harness);
            Some(format!(
                "the submission's own {name} was {}",
                if is_replaced { "replaced by the course's" } else { "kept" }
            ))
        });
        main.into_iter().chain(copies).collect()
    }
}

/// Edits the source for the form, and returns the lines to force in before it.
pub fn join(harness: &Harness, form: Form, edits: &mut Edits, flags: &mut Vec<String>) -> String {
    let include = |path: &str| format!("#include <{}/{path}>\n", file_name(HARNESS_FOLDER));
    let mut forced = String::new();
    for name in &harness.supplies {
        let Some((file, own)) = own_copy(edits.sources, name) else { continue };
        if form == (Form::Function { keeps_own_types: false })
            && has_same_interface(file, own, harness)
        {
            erase_type(name, edits);
        } else {
            forced += &format!("#define OWN_{name}\n");
        }
    }
    forced.extend(harness.prelude.iter().map(|prelude| include(&prelude.path)));

    for (index, file) in edits.files() {
        if form.replaces_main() {
            file.functions()
                .filter(|function| ["main", "_tmain"].contains(&function.name.as_str()))
                .for_each(|main| edits.erase(index, main.span.clone()));
        }
        if let (Form::Wrapped, Some(function)) = (form, file.definition_for(harness)) {
            let (start, name) = (function.span.start, &function.name);
            let prototype =
                format!("{} {name}({}); ", function.returns, function.parameters.join(", "));
            edits.replace(index, start..start, prototype);
            edits.replace(index, function.name_span.clone(), format!("{WRAPPED}{name}"));
        }
    }
    if form == Form::Supplied {
        // The first main wins, which is the student's, and the harness's is then dropped.
        flags.push("-Wl,--allow-multiple-definition,--gc-sections".into());
    } else if let Some(epilogue) = &harness.epilogue {
        let home = edits.files().find(|(_, file)| file.definition_for(harness).is_some());
        let unit = home.and_then(|(index, home)| {
            let includer = || {
                edits
                    .files()
                    .find(|(_, file)| !is_header(&file.path) && file.includes_file(&home.path))
            };
            if is_header(&home.path) { includer().map(|(index, _)| index) } else { Some(index) }
        });
        edits.append(unit.unwrap_or(0), &include(&epilogue.path));
    }
    forced
}

fn own_copy<'a, F: std::ops::Deref<Target = SourceFile>>(
    files: &'a [F],
    name: &str,
) -> Option<(&'a SourceFile, &'a Definition)> {
    files.iter().find_map(|file| {
        let own = file
            .definitions
            .iter()
            .find(|own| own.name == name && own.kind != DefinitionKind::Member)?;
        Some((&**file, own))
    })
}

/// Whether a student's type offers just what the course's does, so that either can serve.
fn has_same_interface(file: &SourceFile, own: &Definition, harness: &Harness) -> bool {
    let language = Language { grammar: file.grammar, ..Language::default() };
    let Some(prelude) = harness.prelude.as_ref().map(|prelude| SourceFile::new(prelude, &language))
    else {
        return false;
    };
    let original = prelude.definitions.iter().find(|it| it.name == own.name && it.kind == own.kind);
    original.is_some_and(|original| {
        own.kind == DefinitionKind::Type
            && own.fields == original.fields
            && methods(file, own).is_subset(&methods(&prelude, original))
    })
}

/// Each method's name, with the first word of each parameter's type.
fn methods(file: &SourceFile, record: &Definition) -> BTreeSet<(String, Vec<String>)> {
    let mut depth = 0;
    let body = file.code.get(record.span.clone()).unwrap_or_default().chars().filter(|&symbol| {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        depth == 1
    });
    let body: String = body.collect();
    let found = pattern!(r"(\w+)\s*\(([^()]*)\)").captures_iter(&body).map(|method| {
        let types = method[2].split(',').filter_map(|parameter| {
            syntax::words(parameter).find(|word| !["const", "std"].contains(word))
        });
        (method[1].to_owned(), types.map(String::from).collect())
    });
    found.collect()
}

/// Takes out a type, with its members and its `<<`.
fn erase_type(name: &str, edits: &mut Edits) {
    for (index, file) in edits.files() {
        for definition in &file.definitions {
            let prints_it = definition.name == "operator<<"
                && definition.parameters.iter().any(|kind| kind.trim_end_matches('&') == name);
            if definition.name == name || prints_it {
                edits.erase(index, definition.span.clone());
            }
        }
    }
}
