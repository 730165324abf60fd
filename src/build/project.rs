//! Builds a submission with its own build system, such as Make or Cargo.

use super::compiler::Compiler;
use super::provide::Laid;
use super::{Build, Builder};
use crate::error::Result;
use crate::files::File;
use crate::paths::{extension, file_name, folder_of};
use crate::submission::{Program, Submission};
use crate::suite::Project;

const BUILD_FILES: [&str; 7] =
    ["makefile", "gnumakefile", "cargo.toml", "cmakelists.txt", "build.sh", "pom.xml", "go.mod"];

pub fn build(
    builder: &Builder,
    project: &Project,
    root: &str,
    Laid { submission, .. }: &Laid,
) -> Result<Build> {
    let inside = submission.files.iter().filter_map(|file| {
        Some(File { path: file.path.strip_prefix(root)?.to_owned(), ..file.clone() })
    });
    // What an earlier build left must not pass for the result of this one.
    let files: Vec<File> = inside.filter(|file| !file.bytes.starts_with(b"\x7fELF")).collect();

    let mut compiler = Compiler::new(builder, &project.build, &project.tools)?;
    compiler.runs_own_script = compiler.template.first().is_some_and(|word| !word.starts_with('/'));
    let mut key = compiler.key();
    key.add(serde_json::json!(project).to_string());
    key.add_files(&files);
    let product = builder.cache.remember(key, || {
        let command = compiler.template.clone();
        let offline = [("CARGO_NET_OFFLINE", "true")];
        let mut product = compiler.run(&command, &offline, &files, &is_worth_keeping)?;
        let run = project.run[0].as_str();
        let own_program = is_own(run).then(|| run.strip_prefix("./").unwrap_or(run));
        let lacking = own_program
            .filter(|path| product.is_built && product.files.iter().all(|file| file.path != *path));
        if let Some(path) = lacking {
            product.notes.log += &format!("The build did not make {path}.\n");
            product.is_built = false;
        }
        if !product.is_built {
            product.files.clear();
        }
        Ok(product)
    })?;

    // The program runs in a scratch folder, so its own files are named in full.
    let names_file = |word: &str| {
        let word = word.trim_start_matches("./");
        let folder = format!("{word}/");
        let is_named = |file: &File| file.path == word || file.path.starts_with(&folder);
        word == "." || product.files.iter().any(is_named)
    };
    let run = project.run.iter().enumerate().map(|(index, word)| {
        let is_built = if index == 0 { is_own(word) } else { names_file(word) };
        if is_built { format!("{{folder}}/{word}") } else { word.clone() }
    });
    let run: Vec<String> = run.collect();
    builder.finish(product, &run, &[], &project.tools)
}

fn is_own(program: &str) -> bool {
    program.contains('/') && !program.starts_with('/')
}

/// The outermost folder with a build file that holds the program, or else the outermost with any file.
pub fn root_of<'a>(program: &Program, submission: &'a Submission, _provided: &[File]) -> &'a str {
    let is_around = |file: &&File| program.entry().path.starts_with(folder_of(&file.path));
    let is_build_file = |file: &File| BUILD_FILES.contains(&&*file_name(&file.path).to_lowercase());
    let rank = |file: &&File| (!is_build_file(file), folder_of(&file.path).len());
    let outermost = submission.files.iter().filter(is_around).min_by_key(rank);
    outermost.map_or("", |file| folder_of(&file.path))
}

fn is_worth_keeping(path: &str) -> bool {
    let is_intermediate =
        |part: &str| part.starts_with('.') || ["deps", "incremental", "CMakeFiles"].contains(&part);
    !path.split('/').any(is_intermediate)
        && !matches!(extension(path), Some("o" | "rlib" | "rmeta" | "gch"))
}
