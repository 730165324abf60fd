//! Calls in Java. A runtime makes literal ones by reflection, and each piece of code is a class.

mod code;
mod members;

use std::collections::BTreeSet;

use include_dir::{Dir, include_dir};

use crate::build::compiler::{Compiler, OUTPUT, put};
use crate::build::java::packages::package_of;
use crate::build::java::{is_compact, ours, outer_types};
use crate::build::plain::{self, Layout};
use crate::build::{Job, Product};
use crate::call::{Code, Target};
use crate::error::{Result, bail};
use crate::files::File;
use crate::paths::{file_name, file_stem};
use crate::reason::Reason;
use crate::submission::SourceFile;
use crate::text::clip;

static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/build/calls/java/runtime");
const MAIN: &str = "grader_call.Main";
const CLASS_LIST: &str = "grader_call/classes";
/// The first `+` on strings would cost each case some 30 ms, and code may use any class of a file.
const JAVAC_OPTIONS: [&str; 2] = ["-XDstringConcat=inline", "-Xlint:-auxiliaryclass"];

/// A class of the student's that is in no other.
struct OwnClass {
    package: String,
    name: String,
    /// As the student named the file.
    path: String,
}

pub fn build(job: Job, targets: &[Target]) -> Result<Product> {
    let Job { compiler, provided, .. } = job;
    if compiler.template.first().is_some_and(|program| file_name(program) == "javac") {
        compiler.template.splice(1..1, JAVAC_OPTIONS.map(String::from));
    }
    let runtime = runtime(compiler)?;
    let codes = Vec::from_iter(targets.iter().filter_map(|target| match target {
        Target::Code(code) => Some(code),
        Target::Function(_) => None,
    }));
    // Only the compiler can tell which last expressions are void, and it tells by refusing them.
    let (mut void, mut own) = (BTreeSet::<&Code>::new(), Vec::new());
    let mut product = loop {
        let product = plain::build_with(Job { compiler: &mut *compiler, ..job }, |layout| {
            layout.leave_out_provided_main();
            layout.launch.options.extend(ours::JAVA_OPTIONS.map(String::from));
            add_code(layout, &codes, &void, provided);
            own = own_classes(layout);
        })?;
        let known = void.len();
        void.extend(codes.iter().filter(|it| code::is_refused_as_void(it, &product.notes.log)));
        if product.is_built || void.len() == known {
            break product;
        }
    };
    product.notes.log = code::as_call(&product.notes.log, &codes);
    if product.is_built {
        // The student's `main` is never run, so its form is no cause for doubt.
        product.notes.doubt = None;
        product.class = MAIN.into();
        product.files.retain(|file| codes.iter().all(|it| file.path != code::path(it)));
        let list = class_list(&product.files, &own);
        runtime.into_iter().chain([list]).for_each(|file| put(&mut product.files, file));
    } else if !codes.is_empty() && job.program.files.iter().any(|file| is_compact(file)) {
        let why =
            "A person must judge this call. Code cannot name what is in a compact source file.";
        product.notes.doubt = Some((Reason::UnclearCall, why.into()));
    }
    Ok(product)
}

fn add_code(layout: &mut Layout, codes: &[&Code], void: &BTreeSet<&Code>, provided: &[String]) {
    let files = layout.files.iter().filter(|file| provided.contains(&file.path));
    let staff = Vec::from_iter(files.filter_map(|file| layout.read(file)));
    let own = layout.own.clone();
    let known = members::Members::read(&own, &staff);
    for code in codes {
        let class = code::class(code, void.contains(code), &known, layout.language);
        // As one of the student's, it moves with them to another package, and its errors are theirs.
        layout.add(SourceFile::new(&class, layout.language), false);
    }
    layout.add_what_is_used(provided);
}

fn own_classes(layout: &Layout) -> Vec<OwnClass> {
    let mut classes = Vec::new();
    for file in layout.own.iter().filter(|file| !file.path.starts_with(code::PREFIX)) {
        let renamed = layout.renamed.iter().find(|(ours, _)| *ours == file.path);
        let path = renamed.map_or(&file.path, |(_, theirs)| theirs);
        // A compact source file is a class of the file's name.
        let names = outer_types(&file.code).map(|(_, name)| name).chain([file_stem(&file.path)]);
        classes.extend(names.map(|name| OwnClass {
            package: package_of(file).into(),
            name: name.into(),
            path: path.clone(),
        }));
    }
    classes
}

/// Tells the runtime each class that was compiled, and its source if that is the student's.
fn class_list(files: &[File], own: &[OwnClass]) -> File {
    let paths = files.iter().filter_map(|file| file.path.strip_prefix(OUTPUT)?.strip_prefix('/'));
    let names = paths.filter_map(|path| Some(path.strip_suffix(".class")?.replace('/', ".")));
    let mut list = String::new();
    for name in BTreeSet::from_iter(names) {
        let (package, inner) = name.rsplit_once('.').unwrap_or(("", &name));
        let outer = inner.split('$').next().unwrap_or(inner);
        // The build may have moved it to another package.
        let namesakes = own.iter().filter(|class| class.name == outer);
        let source = namesakes.min_by_key(|class| class.package != package);
        for word in [name.as_str(), source.map_or("", |class| &class.path)] {
            list += &format!("s{}:{word}", word.len());
        }
    }
    File::new(format!("{OUTPUT}/{CLASS_LIST}"), format!("[{list}]"))
}

fn runtime(compiler: &mut Compiler) -> Result<Vec<File>> {
    let files = RUNTIME.files().map(|file| {
        File::new(format!("grader_call/{}", file.path().display()), file.contents().to_vec())
    });
    let built = ours::compile(compiler, &Vec::from_iter(files), &[])?;
    if !built.is_built || built.files.is_empty() {
        bail!(Host, "cannot build the driver for calls in Java: {}", clip(built.notes.log, 10));
    }
    Ok(built.files)
}
