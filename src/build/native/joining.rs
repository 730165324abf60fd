//! Joins a harness to a student's C or C++.

use std::collections::BTreeSet;

use super::copies::{is_same_name, is_version};
use super::edits::Edits;
use super::fixes::RENAMED_MAIN;
use super::includes::harness_include;
use super::units::Units;
use crate::language::Language;
use crate::submission::{Program, SourceFile};
use crate::suite::Harness;
use crate::syntax::{self, Definition, DefinitionKind};
use crate::text::pattern;

pub const HARNESS_FOLDER: &str = ".grader/harness";
/// Goes before the name of a function that the harness wraps.
pub const WRAPPED: &str = "wrapped_";
pub const MAIN_LEFT_OUT: &str = "the submission's own main was left out";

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
        let mut copies =
            harness.supplies.iter().filter_map(|name| own_copy(&program.files, name, harness));
        if copies.any(|(_, own)| own.kind == DefinitionKind::Type) {
            function.push(Self::Function { keeps_own_types: true });
        }
        if !harness.optional || !program.entry().declares_start() {
            return function;
        }
        let is_lacking = |name: &String| {
            own_copy(&program.files, name, harness).is_none() && program.mentions(name)
        };
        let mut whole = vec![Self::Alone];
        whole.extend(harness.supplies.iter().any(is_lacking).then_some(Self::Supplied));
        let outline = program.outline();
        let reads =
            outline.as_ref().is_none_or(|it| it.reads_input("main") || it.reads_input("_tmain"));
        let prints = outline.is_some_and(|outline| outline.prints(&harness.function));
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
        let main = has_main.then(|| MAIN_LEFT_OUT.to_owned());
        let copies = harness.supplies.iter().filter_map(|name| {
            let (file, own) = own_copy(&program.files, name, harness)?;
            let is_replaced = !keeps_own_types && has_same_interface(file, own, harness);
            let fate = if is_replaced { "replaced by the course's" } else { "kept" };
            Some(format!("the submission's own {name} was {fate}"))
        });
        main.into_iter().chain(copies).collect()
    }
}

/// Edits the source for the form, and returns the lines to force in before it.
pub fn join(
    harness: &Harness,
    form: Form,
    units: &Units,
    edits: &mut Edits,
    flags: &mut Vec<String>,
) -> String {
    let mut forced = String::new();
    for name in &harness.supplies {
        let Some((file, own)) = own_copy(edits.sources, name, harness) else { continue };
        let may_replace = form == Form::Function { keeps_own_types: false };
        if may_replace && has_same_interface(file, own, harness) {
            erase_type(name, edits);
        } else {
            forced += &format!("#define OWN_{name}\n");
        }
    }
    forced.extend(harness.prelude.iter().map(|prelude| harness_include(&prelude.path)));

    if form.replaces_main() {
        erase_main(edits);
    }
    for (index, file) in edits.files() {
        if let (Form::Wrapped, Some(function)) = (form, file.definition_for(harness)) {
            if function.name == "main" {
                wrap_main(edits, index, function);
                continue;
            }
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
    } else if let Some(epilogue) = &harness.epilogue
        && let Some(index) = unit_with_function(harness, units, edits)
    {
        edits.append(index, &harness_include(&epilogue.path));
    }
    forced
}

/// Returns whether there was one.
pub fn erase_main(edits: &mut Edits) -> bool {
    let mut is_erased = false;
    for (index, file) in edits.files() {
        for main in file.functions().filter(|it| ["main", "_tmain"].contains(&&*it.name)) {
            edits.erase(index, main.span.clone());
            is_erased = true;
        }
    }
    is_erased
}

/// Writes out the `return 0` that `main` may leave unsaid only while it has that name.
pub fn end_main(edits: &mut Edits) {
    for (index, file) in edits.files() {
        let mains = file.functions().filter(|it| it.name == "main" && it.returns != "void");
        for end in mains.map(|main| main.span.end.saturating_sub(1)) {
            if file.code.get(end..=end) == Some("}") {
                edits.replace(index, end..end + 1, ";{ return 0; }}");
            }
        }
    }
}

/// Gives the harness a `wrapped_main` that returns a status and, in C++, has both usual forms.
fn wrap_main(edits: &mut Edits, index: usize, main: &Definition) {
    edits.replace(index, main.name_span.clone(), RENAMED_MAIN);
    let count = main.parameters.len().min(3);
    let call = format!("{RENAMED_MAIN}({})", ["argc", "argv", "argv + argc"][..count].join(", "));
    let is_cpp = edits.sources[index].grammar == Some(syntax::Grammar::Cpp);
    let is_constant = edits.sources[index]
        .code
        .get(main.name_span.end..main.span.end)
        .is_some_and(|rest| pattern!(r"\A[^)]*(const\s+char|char\s+const)").is_match(rest));
    let call = if is_constant { call.replacen("argv", "(const char**)argv", 1) } else { call };
    let body = if main.returns == "void" {
        format!("{call}; return 0;")
    } else {
        format!("return {call};")
    };
    let forms = [
        ("int argc, char** argv", ""),
        (
            "void",
            "int argc = 1; char name[] = \"program\"; char* argv[2]; argv[0] = name; argv[1] = 0;",
        ),
    ];
    let forms =
        forms.iter().filter(|(parameters, _)| is_cpp || (*parameters == "void") == (count == 0));
    let forms = forms.map(|(parameters, start)| {
        format!("int {WRAPPED}main({parameters}) {{ {start} (void)argc, (void)argv; {body} }}\n")
    });
    edits.append(index, &String::from_iter(forms));
}

/// The file that has the harness's function or, if that is a header, a file that includes it.
fn unit_with_function(harness: &Harness, units: &Units, edits: &Edits) -> Option<usize> {
    let home = edits.sources.iter().find(|file| file.definition_for(harness).is_some());
    let has_it = |unit: &&&SourceFile| {
        home.is_some_and(|home| unit.path == home.path || unit.includes_file(&home.path))
    };
    let unit = units.sources.iter().find(has_it).or(units.sources.first())?;
    edits.sources.iter().position(|file| file.path == unit.path)
}

fn own_copy<'a, F: std::ops::Deref<Target = SourceFile>>(
    files: &'a [F],
    name: &str,
    harness: &Harness,
) -> Option<(&'a SourceFile, &'a Definition)> {
    // A student's version of the prelude stands for the prelude, and is no rival to it.
    let is_prelude = |file: &SourceFile| {
        let language = Language { grammar: file.grammar, ..Language::default() };
        let prelude = harness.prelude.as_ref().filter(|it| is_same_name(&it.path, &file.path));
        prelude.is_some_and(|prelude| is_version(file, &SourceFile::new(prelude, &language)))
    };
    let is_copy = |own: &&Definition| own.name == name && own.kind != DefinitionKind::Member;
    files
        .iter()
        .filter(|file| !is_prelude(file))
        .find_map(|file| Some((&**file, file.definitions.iter().find(is_copy)?)))
}

/// Whether a student's type offers just what the course's does, so that either can serve.
fn has_same_interface(file: &SourceFile, own: &Definition, harness: &Harness) -> bool {
    let language = Language { grammar: file.grammar, ..Language::default() };
    let Some(prelude) = &harness.prelude else { return false };
    let prelude = SourceFile::new(prelude, &language);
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
