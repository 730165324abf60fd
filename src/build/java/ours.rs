//! The grader's own Java, which drives a student's.

use super::extend_class_path;
use crate::build::Product;
use crate::build::compiler::{Compiler, fill, is_output};
use crate::error::Result;
use crate::files::File;
use crate::paths::extension;

/// For the JVM that runs it.
pub const JAVA_OPTIONS: [&str; 3] = [
    // From Java 18 on, reflection would first start the machinery of method handles.
    "-Djdk.reflect.useNativeAccessorOnly=true",
    // Or a stack overflow has every frame searched, which passes the usual memory limit.
    "-XX:StackReservedPages=0",
    // Java 8 lacks that option.
    "-XX:+IgnoreUnrecognizedVMOptions",
];

/// Compiles the sources among `files` once for all submissions, and without the suite's flags.
pub fn compile(compiler: &mut Compiler, files: &[File], class_path: &[String]) -> Result<Product> {
    let paths = files.iter().map(|file| file.path.clone());
    let sources = Vec::from_iter(paths.filter(|path| extension(path) == Some("java")));
    let entry = sources.iter().find(|path| path.ends_with("/Main.java"));
    let lists =
        [("{sources}", &sources[..]), ("{flags}", &[]), ("{libraries}", &[]), ("{standard}", &[])];
    let mut command = fill(&compiler.template, &[("{entry}", entry.map_or("", |it| it))], &lists);
    extend_class_path(&mut command, class_path.iter().cloned());
    let mut key = compiler.key();
    key.add(command.join("\0"));
    key.add_files(files);
    let builder = compiler.builder;
    builder.cache.share(key, || compiler.run(&command, &[], files, &is_output))
}
