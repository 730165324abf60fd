//! What a student needs to build and debug their work without the grader.

use super::{fill, harness};
use crate::build::stanford_headers;
use crate::error::Result;
use crate::files::File;
use crate::language::Language;
use crate::paths::{extension, file_name};
use crate::submission::is_build_file;
use crate::suite::{Assignment, Harness, accepts};
use crate::text::{self, pattern, shell_line};

/// Its name starts with a dot, so nothing in it is taken for the student's work.
const SUPPORT: &str = ".support";
const IGNORED: &str = ".build/ __pycache__/ node_modules/ .venv/ .vs/ .idea/ .DS_Store a.out *.o *.obj \
    *.exe *.class *.pyc *.pdb *.dSYM/ *.swp";

/// Adds to the `files` of an assignment's folder, and returns the sentences that say how to use them.
pub fn add(assignment: &Assignment, files: &mut Vec<File>, folder: &str) -> Result<String> {
    let mut advice = String::new();
    let place = if folder.is_empty() { String::new() } else { format!(" in `{folder}`") };
    let harness_of = |name: &str| assignment.harnesses.get(name).filter(|it| !it.wrap);
    let starter_in = |name: &str| {
        let is_in =
            |file: &&File| assignment.languages.of(&file.path).is_some_and(|it| it.0 == name);
        let is_provided = |file: &&File| assignment.provided.iter().any(|it| it.path == file.path);
        files.iter().filter(|file| !is_provided(file)).find(is_in).cloned()
    };
    let name = ["cpp", "c"].into_iter().find(|name| {
        accepts(&assignment.accepted_languages, name)
            && (harness_of(name).is_some() || starter_in(name).is_some())
    });
    let has_build = assignment.project.is_some() || files.iter().any(|it| is_build_file(&it.path));
    if let Some(name) = name.filter(|_| !has_build) {
        let harness =
            harness_of(name).map(|it| harness::public_part(assignment, it)).transpose()?;
        let added =
            with_makefile(&assignment.languages.0[name], harness.as_ref(), starter_in(name));
        if !added.is_empty() {
            let needs_main = assignment.calls.as_ref().is_some_and(|calls| !calls.has_others);
            let first = if needs_main { "write a `main` of your own, and " } else { "" };
            advice += &format!(" To try it without the grader, {first}type `make run`{place}.");
        }
        files.extend(added);
    }
    if let Some(harness @ Harness { save_as: Some(module), .. }) = harness_of("python") {
        let sources = harness::public_part(assignment, harness)?.sources;
        if let Some(start) = sources.first().map(|it| format!("{SUPPORT}/{}", it.path)) {
            let start = shell_line(&[start]);
            advice += &format!(
                " To try a Python function, save it as `{module}` and type `PYTHONPATH=. python3 {start}`{place}."
            );
        }
        files.extend(sources.iter().map(in_support));
    }
    Ok(advice)
}

fn in_support(file: &File) -> File {
    File { path: format!("{SUPPORT}/{}", file.path), ..file.clone() }
}

/// Empty if a file's name is one that `make` cannot take.
fn with_makefile(
    language: &Language,
    harness: Option<&Harness>,
    starter: Option<File>,
) -> Vec<File> {
    let is_cpp = language.is_cpp();
    let (compiler, kind, usual) =
        if is_cpp { ("$(CXX)", "c++", "cpp") } else { ("$(CC)", "c", "c") };
    let mut named = harness.iter().flat_map(|it| it.files()).chain(&starter);
    if !named.all(|file| pattern!(r"^[\w.+/-]+$").is_match(&file.path)) {
        return Vec::new();
    }
    let words = |all: &Option<Vec<String>>| all.clone().unwrap_or_default();
    let mut flags = Vec::from_iter(words(&language.standards).into_iter().take(1));
    flags.extend(["-g", "-Wall", "-pthread", "-I."].map(String::from));
    flags.extend(words(&language.flags));
    let (mut files, mut joined, mut linked) = (Vec::new(), "$(WORK)".to_owned(), Vec::new());
    if let Some(harness) = harness {
        flags.push(format!("-I{SUPPORT}"));
        files.extend(harness.sources.iter().map(in_support));
        let is_compiled =
            |path: &String| matches!(extension(path), Some("c" | "cc" | "cpp" | "cxx"));
        linked.extend(files.iter().map(|it| it.path.clone()).filter(is_compiled));
        if let Some(epilogue) = harness.epilogue.as_ref().map(in_support) {
            joined = format!("-include $(WORK) -x {kind} {}", epilogue.path);
            files.push(epilogue);
        }
        if let Some(prelude) =
            harness.prelude.as_ref().filter(|it| may_come_first(it, starter.as_ref()))
        {
            joined = format!("-include {} {joined}", prelude.path);
        }
    }
    if is_cpp && harness.is_some() {
        // The system has an `error.h` of its own, which must not take the place of this one.
        flags.extend(["-iquote", "-idirafter"].map(|flag| format!("{flag}{SUPPORT}/stanford")));
        files.extend(stanford_headers().map(|file| in_support(&file)));
    }
    linked.extend(words(&language.libraries).into_iter().chain(["-lm".into()]));
    let for_make = |words: &[String]| shell_line(words).replace('$', "$$");
    let starter = starter.as_ref().map(|it| it.path.clone()).unwrap_or_default();
    let values = [
        ("ENTRY", harness.map_or("main", |it| &it.function)),
        ("ENDING", extension(&starter).unwrap_or(usual)),
        ("STARTER", &starter),
        ("COMPILER", compiler),
        ("FLAGS", &for_make(&flags).replace('#', "\\#")),
        ("JOINED", &joined),
        ("LINKED", &for_make(&linked)),
    ];
    files.push(File::new("Makefile", fill(include_str!("files/student.mk"), &values)));
    files
}

/// A header with no guard cannot be read both before the work and by it.
fn may_come_first(prelude: &File, starter: Option<&File>) -> bool {
    pattern!(r"#\s*(pragma\s+once|ifndef)").is_match(&text::decode(&prelude.bytes))
        || starter.is_none_or(|it| !text::decode(&it.bytes).contains(file_name(&prelude.path)))
}

/// A `.gitignore` for what compilers and editors leave. It ignores none of the files that are handed out.
pub fn gitignore(handed_out: &[File]) -> String {
    let is_needed = |pattern: &&str| {
        let name = pattern.trim_end_matches('/');
        let fits =
            |part: &str| name.strip_prefix('*').map_or(part == name, |it| part.ends_with(it));
        handed_out.iter().any(|file| file.path.split('/').any(fits))
    };
    IGNORED.split_whitespace().filter(|it| !is_needed(it)).map(|it| format!("{it}\n")).collect()
}
