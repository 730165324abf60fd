//! Calls in Rust. Glue is added to the student's own modules, and a runtime crate does the rest.

mod code;
mod functions;
mod generics;
mod log;
mod modules;

use include_dir::{Dir, include_dir};

use crate::build::compiler::{Compiler, OUTPUT, is_output, put};
use crate::build::plain::{self, Layout};
use crate::build::{Job, Product};
use crate::call::Target;
use crate::error::{Result, bail};
use crate::files::File;
use crate::paths::folder_of;
use crate::text::clip;
use modules::{Crate, Place};

static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/build/calls/rust/runtime");
const LIBRARY: &str = "libgrader_call.rlib";
/// All that is added to a student's files has this in it.
const MARK: &str = "grader_call";
/// The second is an error by default, and would follow each real error in code.
const ALLOW: &str = "#[allow(warnings, dependency_on_unit_never_type_fallback)]";
const START: &str = "crate::grader_call::start(crate::GRADER_CALLS);";

/// One way to answer a request.
struct Glue {
    /// The function's name as the suite spells it, or the code's id.
    name: String,
    parameters: Option<usize>,
    /// The module that it must be in, to see what is private there.
    place: Place,
    /// The body of a function that takes `grader_arguments`.
    body: String,
    /// How many lines of code come before the last expression.
    setup_lines: Option<usize>,
}

pub fn build(job: Job, targets: &[Target]) -> Result<Product> {
    let library = if targets.is_empty() { None } else { Some(runtime(job.compiler)?) };
    // What the calls do not use is no dead code, and a panic must be caught to be told.
    job.compiler.template.extend(["-Adead_code".into(), "-Cpanic=unwind".into()]);
    job.compiler.template.extend(library.iter().map(|_| format!("--extern={MARK}={LIBRARY}")));
    let (program, provided) = (job.program, job.provided);
    let mut added = log::Added::default();
    let mut product = plain::build_with(job, |layout| {
        let mut whole = Crate::read(layout, program, provided);
        let glue = Vec::from_iter(targets.iter().flat_map(|target| match target {
            Target::Function(name) => functions::glue(&whole, name),
            Target::Code(code) => vec![code::glue(&whole, code)],
        }));
        if let Some(library) = &library {
            put(&mut layout.files, library.clone());
            join(&mut whole, &glue, layout, &mut added);
        }
        added.texts = whole.write(layout);
    })?;
    product.files.retain(|file| !file.path.contains(MARK) || is_output(&file.path));
    let is_for_errors = !product.is_built && !targets.is_empty();
    product.notes.log = added.hide(&product.notes.log, is_for_errors);
    Ok(product)
}

/// Gives each piece of glue a file, which its module includes, and has `main` choose among them.
fn join(whole: &mut Crate, glue: &[Glue], layout: &mut Layout, added: &mut log::Added) {
    let mut table = String::new();
    let mut include = |whole: &mut Crate, place: Place, name: &str, text: String| {
        let path = format!("{}{MARK}_{name}.rs", folder_of(&whole.source(place).path));
        put(&mut layout.files, File::new(path, text));
        whole.add_item(place, &format!("::std::include!(\"{MARK}_{name}.rs\");"));
    };
    for (number, Glue { name, parameters, place, body, setup_lines }) in glue.iter().enumerate() {
        let of = format!("crate::{MARK}::Glue<{number}>");
        let head = format!("fn call(grader_arguments: &[crate::{MARK}::Value])");
        let item = format!(
            "{ALLOW} impl {of} for crate::GraderCall {{ {head} -> crate::{MARK}::Answer {{ {body} }} }}"
        );
        let item = match setup_lines {
            Some(_) => format!("mod {MARK}_{number} {{ {item} }}"),
            None => item,
        };
        include(whole, *place, &number.to_string(), item);
        added.setup_lines.push(*setup_lines);
        table += &format!(
            "{MARK}::Target {{ name: {name:?}, parameters: ::std::option::Option::{parameters:?}, call: <GraderCall as {of}>::call }},\n"
        );
    }
    let root = format!(
        "{ALLOW} extern crate {MARK};\nstruct GraderCall;\nconst GRADER_CALLS: &[{MARK}::Target] = &[\n{table}];\n"
    );
    include(whole, Place::ROOT, "table", root);
    whole.start_with(START);
}

/// It is compiled once for all submissions, and without the suite's flags.
fn runtime(compiler: &mut Compiler) -> Result<File> {
    let files = RUNTIME.files().map(|file| {
        File::new(format!("{MARK}/{}", file.path().display()), file.contents().to_vec())
    });
    let files = Vec::from_iter(files);
    let entry = format!("{MARK}/lib.rs");
    let words = ["--edition=2021", "-O", "--crate-type=rlib", "--crate-name", MARK, &entry, "-o"];
    // A `+toolchain` chooses the compiler, and must be the same for both crates.
    let tool = compiler.template.iter().enumerate();
    let tool = tool.take_while(|(index, word)| *index == 0 || word.starts_with('+'));
    let words = tool.map(|(_, word)| word.as_str()).chain(words).chain([OUTPUT]);
    let command = Vec::from_iter(words.map(String::from));
    let mut key = compiler.key();
    key.add_files(&files);
    let builder = compiler.builder;
    let built = builder.cache.share(key, || compiler.run(&command, &[], &files, &is_output))?;
    match built.files.into_iter().find(|file| built.is_built && file.path == OUTPUT) {
        Some(file) => Ok(File { path: LIBRARY.into(), ..file }),
        None => {
            bail!(Host, "cannot build the driver for calls in Rust: {}", clip(built.notes.log, 10))
        }
    }
}
