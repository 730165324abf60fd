//! Writes the C that describes a function or a struct to the runtime.

use std::fmt::Write;

use super::sources::{Candidate, Source, Sources};
use super::{Dialect, insert, quoted};
use crate::build::native::edits::Edits;
use crate::files::File;
use crate::syntax::declarations::{Head, Parameter};
use crate::syntax::{Grammar, words};

pub struct C;

impl Dialect for C {
    fn grammar(&self) -> Grammar {
        Grammar::C
    }

    fn runtime(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn prepare(&self, sources: &Sources, edits: &mut Edits) -> (String, Vec<File>) {
        let mut structs = Structs::default();
        for (index, source) in sources.own.iter().enumerate() {
            structs.describe(source, index, edits);
        }
        let mut files = Vec::new();
        for source in sources.provided.iter().filter(|it| !it.declared.structs.is_empty()) {
            let provided = [source.file];
            let mut edits = Edits::new(&provided);
            structs.describe(source, 0, &mut edits);
            files.extend(edits.finish());
        }
        (structs.header(), files)
    }

    fn describe(&self, candidate: &Candidate, _: &Sources) -> Option<String> {
        let (head, number) = (&candidate.function.head, candidate.number);
        let (mut types, mut description, mut arguments) =
            (String::new(), String::new(), Vec::new());
        for (index, parameter) in head.parameters.iter().enumerate() {
            let (declaration, bounds) =
                as_type(parameter, &format!("grader_declared_{index}"), head)?;
            let passed = format!("grader_passed_{index}");
            _ = writeln!(
                types,
                "typedef {declaration}; typedef GRADER_PASSED(grader_declared_{index}) {passed};"
            );
            let (name, text) = (quoted(&parameter.name), quoted(&parameter.text));
            _ = writeln!(
                description,
                "grader_add_parameter(GRADER_TYPE({passed}), {name}, {text}, 0); {bounds}"
            );
            arguments.push(format!("*({passed} *)grader_places[{index}]"));
        }
        let (name, count, announcement) = (&head.name, arguments.len(), candidate.announcement(0));
        // Through a pointer, or the compiler may put its own `abs` in place of the student's.
        let call = format!("grader_function({})", arguments.join(", "));
        let reply = self.reply_with(&call);
        // By itself, `inline` defines nothing to point to.
        let is_inline = head.has("inline") && !head.has("static");
        let external =
            if is_inline { format!("extern __typeof__({name}) {name};") } else { String::new() };
        Some(format!(
            "{external} static void grader_call_{number}(void **grader_places) {{
                {types} __typeof__({name}) *volatile grader_function = {name};
                typedef __typeof__({call}) grader_returned;
                if (grader_places) {{ {reply} return; }}
                {announcement} {description}
                grader_add_caller({count}, grader_call_{number},
                    grader_is_pointer(GRADER_TYPE(grader_returned)), 0);
            }}
            __attribute__((__constructor__)) static void grader_add_{number}(void) {{ grader_call_{number}(0); }}"
        ))
    }

    fn reply_with(&self, expression: &str) -> String {
        format!(
            "typedef __typeof__({expression}) grader_last;
            __extension__ __auto_type grader_result =
                __builtin_choose_expr(GRADER_IS(grader_last, void), (({expression}), 0), ({expression}));
            GRADER_RETURN(grader_last)"
        )
    }
}

/// A declaration of `name` with the parameter's type, and statements that say which parameters give
/// its dimensions. `None` if it has no type of its own, as `...` has not.
fn as_type(parameter: &Parameter, name: &str, head: &Head) -> Option<(String, String)> {
    let Parameter { before_name, after_name, dimensions, .. } = parameter;
    let mut declaration = format!("{before_name} {name} {after_name}");
    let mut bounds = String::new();
    // In `(*rows)[3]` the first dimension is the pointer.
    let first = usize::from(after_name.ends_with(')'));
    for (size, dimension) in dimensions.iter().zip(first..) {
        let named = |word: &str| head.parameters.iter().position(|it| it.name == word);
        let is_variable = words(size).any(|word| named(word).is_some());
        match named(size) {
            Some(index) if dimension < 2 => {
                bounds += &format!("grader_add_bound({dimension}, {index});")
            }
            _ if is_variable && dimension > 0 => return None,
            _ => {}
        }
        declaration += &format!("[{}]", if is_variable || dimension == 0 { "1" } else { size });
    }
    (!parameter.name.is_empty()).then_some((declaration, bounds))
}

/// Every struct is known by its tag, since that can be named where the struct is not declared.
#[derive(Default)]
struct Structs {
    tags: Vec<String>,
    macros: String,
    count: usize,
}

impl Structs {
    fn describe(&mut self, source: &Source, file: usize, edits: &mut Edits) {
        for found in &source.declared.structs {
            self.count += 1;
            let number = self.count;
            let tag = found.tag.clone().unwrap_or_else(|| {
                edits.replace(file, found.open..found.open, format!(" grader_tag_{number} "));
                format!("grader_tag_{number}")
            });
            let index = self.tags.iter().position(|known| *known == tag).unwrap_or_else(|| {
                self.tags.push(tag.clone());
                self.tags.len() - 1
            });
            let place = format!("grader_structs + {index}");
            let fields = found
                .fields
                .iter()
                .map(|it| format!("GRADER_FIELD({place}, struct {tag}, {it})\n"));
            let code = format!(
                "__attribute__((__constructor__)) static void grader_add_struct_{number}(void) {{
                    grader_start_struct({place}, sizeof(struct {tag})); {} }}",
                String::from_iter(fields)
            );
            self.macros += &insert(edits, file, found.end, &format!("0{number}"), &code);
        }
    }

    fn header(&self) -> String {
        let tests = self.tags.iter().enumerate();
        let tests = tests.map(|(index, tag)| {
            format!("GRADER_IS(T, struct {tag}) ? grader_structs + {index} : ")
        });
        format!(
            "#include \"describe.h\"\nstatic struct grader_type grader_structs[{}];\n\
             #define GRADER_IF_STRUCT(T) {}\n{}",
            self.tags.len() + 1,
            String::from_iter(tests),
            self.macros
        )
    }
}
