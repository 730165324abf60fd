//! Builds a submission with its own build system, such as Make or Cargo.

mod blame;
mod inputs;
mod languages;
mod links;
mod log;
mod root;
mod sources;

pub use links::PLACEHOLDER;
pub use root::root_of;

use super::compiler::Compiler;
use super::environment::language_tools;
use super::provide::Laid;
use super::toolchain::locate;
use super::{Build, Builder, Product};
use crate::error::Result;
use crate::files::File;
use crate::paths::{extension, folder_of};
use crate::submission::{Program, Submission, is_build_file};
use crate::suite::{Assignment, Project};
use crate::text::pattern;

/// Runs a build with compilers that take GCC 12's defaults. A project's own flags come later, and win.
const AS_GCC_12: &str = r#"
version=$(gcc -dumpversion) && [ "${version%%.*}" -ge 13 ] && mkdir .grader-bin || exit 1
for name in gcc cc g++ c++; do
    case $name in
    *++) flags='-std=gnu++17 -Wno-template-body -include stdint.h' lax= ;;
    *) flags=-std=gnu17 lax=-fpermissive ;;
    esac
    [ "${version%%.*}" -ge 14 ] || lax=
    real=$(command -v $name) || continue
    cat >.grader-bin/$name <<END
#!/bin/sh
case " \$* " in *" -pedantic-errors "*) lax= ;; *) lax=$lax ;; esac
exec '$real' $flags \$lax "\$@"
END
    chmod +x .grader-bin/$name
done
PATH=$PWD/.grader-bin:$PATH exec "$@"
"#;

pub fn build(
    builder: &Builder,
    assignment: &Assignment,
    project: &Project,
    root: &str,
    program: &Program,
    laid: &Laid,
) -> Result<Build> {
    let inputs = inputs::Inputs::new(root, laid);
    let files = &inputs.files;
    let usual = language_tools(assignment, &program.language);
    let installed = usual.into_iter().filter(|name| locate(name).is_ok());
    let tools = Vec::from_iter(project.tools.iter().cloned().chain(installed));
    let mut compiler = Compiler::new(builder, &project.build, &tools)?;
    let run = project.run[0].as_str();
    let own_program = is_own(run).then(|| run.strip_prefix("./").unwrap_or(run));
    compiler.runs_own_script = compiler.template.first().is_some_and(|word| !word.starts_with('/'));
    let mut key = compiler.key();
    key.add(serde_json::json!((project, root, &laid.paths, &program.entry().path)).to_string());
    key.add_files(files);
    let mut product = builder.cache.remember(key, || {
        let is_needed = |path: &str| {
            let is_named = |word: &String| word.trim_start_matches("./") == path;
            !is_intermediate(path)
                || project.run.iter().any(is_named)
                || files.iter().any(|file| file.path == path)
        };
        let collect = |path: &str| is_needed(path) || sources::is_list(path);
        let mut product = run_build(&mut compiler, sources::VARIABLE, files, &collect)?;
        let units = match sources::units(&inputs, &product) {
            Some(units) => units,
            None => {
                let again = run_build(&mut compiler, sources::EXACT_VARIABLE, files, &collect)?;
                sources::units(&inputs, &again).unwrap_or_default()
            }
        };
        let links = links::copy(&mut product.files);
        // A program finds its libraries from where it really lies.
        let real = links.into_iter().find(|(link, target)| {
            own_program == Some(link) && folder_of(link) != folder_of(target)
        });
        product.entry = real.map(|(_, target)| target).unwrap_or_default();
        let made = own_program.and_then(|path| product.files.iter().find(|it| it.path == path));
        let compiled = sources::compiled(&inputs, &product, units, made, program);
        let objects = sources::objects(&inputs, &product.notes.log);
        let lacking = own_program.filter(|_| product.is_built && made.is_none());

        let in_submission =
            |paths: Vec<String>| paths.iter().map(|it| format!("{root}{it}")).collect();
        let notes = &mut product.notes;
        (notes.compiled, notes.objects) = (compiled.map(in_submission), in_submission(objects));
        if product.is_built {
            notes.log = log::warnings(&notes.log);
        } else {
            notes.suspicion = blame::suspect(&notes.log, &inputs);
            notes.log = log::without_progress(&notes.log);
        }
        if let Some(path) = lacking {
            notes.log += &format!("The build did not make {path}.\n");
            product.is_built = false;
        }
        let is_built = product.is_built;
        product.files.retain(|file| is_built && is_needed(&file.path));
        Ok(product)
    })?;
    let is_restricted = !assignment.accepted_languages.is_empty();
    if product.is_built && is_restricted && !laid.submission.is_instructors {
        let starter = assignment.starter.as_deref().map(Submission::read_for_one).transpose()?;
        let starter = &starter.unwrap_or_default().files;
        languages::Work { assignment, project, program, inputs: &inputs, starter }
            .enforce(&mut product);
    }
    product.notes.accommodations.extend(inputs.phrases);

    // The program runs in a scratch folder, so its own files are named in full.
    let names_file = |word: &str| {
        let word = word.trim_start_matches("./").trim_end_matches("/*").trim_end_matches('/');
        let folder = format!("{word}/");
        let is_named = |file: &File| file.path == word || file.path.starts_with(&folder);
        word == "." || product.files.iter().any(is_named)
    };
    let in_full = |word: &str, is_built| {
        if is_built { format!("{{folder}}/{word}") } else { word.to_owned() }
    };
    let run = project.run.iter().enumerate().map(|(index, word)| match index {
        0 if !product.entry.is_empty() => in_full("{entry}", true),
        0 => in_full(word, is_own(word)),
        _ if ["-cp", "-classpath", "--class-path"].contains(&&*project.run[index - 1]) => {
            Vec::from_iter(word.split(':').map(|part| in_full(part, names_file(part)))).join(":")
        }
        _ => in_full(word, names_file(word)),
    });
    let run: Vec<String> = run.collect();
    // A script that starts the program needs the runtime that it was built for.
    let is_native = assignment.languages.0[&program.language].is_c_family();
    builder.finish(product, &run, &[], if is_native { &project.tools } else { &tools })
}

fn run_build(
    compiler: &mut Compiler,
    lists: (&str, &str),
    files: &[File],
    collect: &dyn Fn(&str) -> bool,
) -> Result<Product> {
    let command = compiler.template.clone();
    let variables = [("CARGO_NET_OFFLINE", "true"), lists];
    let mut run = |command: &[String]| {
        if cfg!(unix) {
            let shell = ["/bin/sh", "-c", links::SCRIPT, links::SHELL_NAME].map(String::from);
            let product = compiler.run(&[&shell, command].concat(), &variables, files, collect)?;
            // Only without the shell can we tell whose fault it is that a command does not start.
            if product.is_built || !product.notes.log.contains(links::SHELL_NAME) {
                return Ok(product);
            }
        }
        compiler.run(command, &variables, files, collect)
    };
    let product = run(&command)?;
    let has_c_error =
        pattern!(r"(?i)\.[ch](pp|c|h|xx)?:\d+:\d+: error: ").is_match(&product.notes.log);
    if product.is_built || product.was_cut_short || !has_c_error {
        return Ok(product);
    }
    let command = [&["/bin/sh", "-c", AS_GCC_12, "sh"].map(String::from)[..], &command].concat();
    let mut older = run(&command)?;
    older.notes.accommodations.push("built with the defaults of older compilers".into());
    Ok(if older.is_built { older } else { product })
}

fn is_own(program: &str) -> bool {
    program.contains('/') && !program.starts_with('/')
}

/// Whether a file that a build made is of use to the build alone. Its folder is also its home.
fn is_intermediate(path: &str) -> bool {
    let scaffolding = pattern!(concat!(
        r"^\.(cache|cargo|m2|gradle|npm|grader-bin)/|(^|/)CMakeFiles/",
        r"|(^|/)target/(.+/)?(debug|release)/(deps|incremental|\.fingerprint)/"
    ));
    scaffolding.is_match(path)
        || sources::is_list(path)
        || matches!(extension(path), Some("o" | "rlib" | "rmeta" | "gch"))
}
