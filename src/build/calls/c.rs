//! Calls in C, and all that C++ shares with it.
//!
//! A macro is put after each function that may be called, on the same line. There it sees just what
//! the function saw: its types, its namespace, the student's macros, and whether an `#if` left it out.
//! It describes the function to a runtime, which fits the arguments to it when the call is made.

mod code;
mod glue;
pub(super) mod log;
pub mod sources;

use std::fmt::Write;

use crate::build::native::driver::{DRIVER_FOLDER, Driver, Joined, driver_path};
use crate::build::native::{self, edits::Edits, units::Units};
use crate::build::{Job, Product};
use crate::call::Target;
use crate::error::Result;
use crate::files::File;
use crate::submission::SourceFile;
use crate::syntax::Grammar;
use sources::{Candidate, Sources};

const RUNTIME: [(&str, &str); 12] = [
    ("calls.h", include_str!("c/calls.h")),
    ("describe.h", include_str!("c/describe.h")),
    ("fit.h", include_str!("c/fit.h")),
    ("functions.h", include_str!("c/functions.h")),
    ("language.h", include_str!("c/language.h")),
    ("lengths.h", include_str!("c/lengths.h")),
    ("plan.h", include_str!("c/plan.h")),
    ("reply.h", include_str!("c/reply.h")),
    ("request.h", include_str!("c/request.h")),
    ("runtime.c", include_str!("c/runtime.c")),
    ("store.h", include_str!("c/store.h")),
    ("types.h", include_str!("c/types.h")),
];

/// What only the `main` that was left out used is not the student's slip.
pub const UNUSED_WITHOUT_MAIN: &str = "#pragma GCC diagnostic ignored \"-Wunused-function\"\n\
                                   #pragma GCC diagnostic ignored \"-Wunused-variable\"\n";

/// What differs between C and C++.
pub(super) trait Dialect {
    fn grammar(&self) -> Grammar;

    /// More files of the runtime, by name.
    fn runtime(&self) -> &'static [(&'static str, &'static str)];

    /// The start of the header that is read before every source, and any provided files that changed.
    /// It is asked for after the functions are described.
    fn prepare(&self, sources: &Sources, edits: &mut Edits) -> (String, Vec<File>);

    /// The code that goes after a function. `None` if there is no way to call it.
    fn describe(&self, candidate: &Candidate, sources: &Sources) -> Option<String>;

    /// Statements that reply with the value of an expression.
    fn reply_with(&self, expression: &str) -> String;
}

pub fn build(mut job: Job, targets: &[Target]) -> Result<Product> {
    // Or the compiler puts its own `strcpy` in place of a student's.
    if !job.compiler.template.is_empty() {
        job.compiler.template.insert(1, "-fno-builtin".into());
    }
    build_in(&glue::C, &mut job, targets).map(log::clean)
}

pub(super) fn build_in(
    dialect: &dyn Dialect,
    job: &mut Job,
    targets: &[Target],
) -> Result<Product> {
    native::build_with(job, Some(&Calls { dialect, targets }))
}

/// Puts a macro in the source, and returns its definition.
fn insert(edits: &mut Edits, file: usize, at: usize, name: &str, code: &str) -> String {
    edits.replace(file, at..at, format!(" GRADER_GLUE_{name} "));
    format!("#define GRADER_GLUE_{name} {}\n", code.replace('\n', " \\\n"))
}

/// As a string of C's.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(byte).to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

struct Calls<'a> {
    dialect: &'a dyn Dialect,
    targets: &'a [Target],
}

impl Calls<'_> {
    /// The macros for the functions, and a constructor that lists those that cannot be called.
    fn describe_functions(&self, sources: &Sources, edits: &mut Edits) -> String {
        let (mut macros, mut unclear, mut number) = (String::new(), String::new(), 0);
        for target in self.targets {
            let Target::Function(name) = target else { continue };
            let candidates = sources.candidates(name, &mut number);
            if sources.may_hide(name, &candidates) {
                number += Candidate::NUMBERS;
                _ = write!(unclear, "grader_add_function({}, {number}, 99); ", quoted(name));
            }
            for candidate in candidates {
                let Candidate { file, function, number, .. } = candidate;
                match self.dialect.describe(&candidate, sources) {
                    Some(code) => {
                        macros +=
                            &insert(edits, file, function.span.end, &number.to_string(), &code)
                    }
                    None => unclear += &candidate.announcement(0),
                }
            }
        }
        macros
            + &format!(
                "__attribute__((__constructor__)) static void grader_add_unclear(void) {{ {unclear} }}\n"
            )
    }
}

impl Driver for Calls<'_> {
    fn runtime(&self) -> Vec<File> {
        let all = RUNTIME.iter().chain(self.dialect.runtime());
        all.map(|&(name, text)| File::new(driver_path(name), text)).collect()
    }

    fn units(&self) -> Vec<(String, Vec<&'static str>)> {
        // Else a loop may become a call of `strlen`, which may be the student's.
        let mut flags = vec!["-std=gnu11", "-fno-builtin"];
        let mut units = Vec::new();
        if self.dialect.grammar() == Grammar::Cpp {
            flags.extend(["-DGRADER_FOR_CPP", "-fexceptions"]);
            units.push((driver_path("runtime.cpp"), vec!["-std=gnu++17"]));
        }
        units.push((driver_path("runtime.c"), flags));
        units
    }

    fn join(&self, edits: &mut Edits, units: &Units, provided: &[&SourceFile]) -> Joined {
        let sources = Sources::read(self.dialect.grammar(), edits.sources, provided);
        let had_main = sources.erase_main(edits);
        let mut forced = String::from(if had_main { UNUSED_WITHOUT_MAIN } else { "" });
        if self.targets.is_empty() {
            return Joined { forced, files: Vec::new(), had_main };
        }
        let functions = self.describe_functions(&sources, edits);
        let (header, mut files) = self.dialect.prepare(&sources, edits);
        files.extend(code::join(self.dialect, self.targets, &sources, units, edits));
        files.extend(self.runtime());
        files.push(File::new(driver_path("glue.h"), header + &functions));
        _ = writeln!(forced, "#include <{DRIVER_FOLDER}/glue.h>");
        Joined { forced, files, had_main }
    }
}
