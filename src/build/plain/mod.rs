//! Builds a program in any language but C and C++.

mod joining;
mod layout;
mod optional;

use serde::{Deserialize, Serialize};

use super::blame::{self, Blame};
use super::compiler::{Compiler, fill, is_output, put};
use super::java::{self, packages};
use super::{Job, Product, javascript};
use crate::error::Result;
use crate::files::File;
use crate::language::{Language, Languages};
use crate::paths::{as_argument, file_name};
use crate::reason::Reason;
use crate::syntax::Grammar;
pub use layout::Layout;

/// What the command that runs a program needs besides.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    /// Go before the interpreter's other options.
    pub options: Vec<String>,
    /// In the program's folder, unless they are absolute.
    pub class_path: Vec<String>,
    #[serde(default)]
    sources: Vec<String>,
    /// How much of the student's top-level code to let run, if a case fails without it.
    pub second_try: Option<String>,
    /// It can be a fork server.
    pub forks: bool,
}

impl Launch {
    pub fn amend(&self, command: &mut Vec<String>) {
        let sources = Vec::from_iter(self.sources.iter().map(|path| format!("{{folder}}/{path}")));
        let fill = |word: String| if word == "{sources}" { sources.clone() } else { vec![word] };
        *command = command.drain(..).flat_map(fill).collect();
        let entries = self.class_path.iter().map(|entry| match entry.starts_with('/') {
            true => entry.clone(),
            false => format!("{{folder}}/{entry}"),
        });
        java::extend_class_path(command, entries);
        let after_program = command.len().min(1);
        command.splice(after_program..after_program, self.options.clone());
    }
}

pub fn build(job: Job) -> Result<Product> {
    build_with(job, |_| ())
}

/// `amend` may change the files, and what is started, before they are compiled.
pub fn build_with(
    Job { compiler, language, program, submission, provided, harness }: Job,
    amend: impl FnOnce(&mut Layout),
) -> Result<Product> {
    let mut layout = Layout::new(language, program, submission, provided, harness);
    amend(&mut layout);
    // A suite's own command may be no interpreter, and may need the student's files.
    let is_built_in = Languages::built_in().0.values().any(|it| it.build == language.build);
    if is_built_in && language.grammar.is_some_and(Grammar::is_script) {
        check_instructors(compiler, &layout)?;
        layout.notes.caught_import = optional::complaint(compiler, &layout)?;
    }
    let mut candidates = vec![None];
    if language.grammar == Some(Grammar::Java) {
        let has_jars = layout.launch.class_path.iter().any(|entry| java::is_jar(entry));
        candidates = packages::candidates(&layout.own, &layout.staff, has_jars);
    }
    let mut best: Option<(Product, Layout)> = None;
    let errors = |product: &Product| product.notes.log.matches("error").count();
    for package in candidates {
        let layout = layout.in_package(package.as_deref());
        let product = compile(compiler, &layout)?;
        let is_last =
            product.is_built || product.was_cut_short || !packages::may_explain(&product.notes.log);
        if is_last || best.as_ref().is_none_or(|best| errors(&product) < errors(&best.0)) {
            best = Some((product, layout));
        }
        if is_last {
            break;
        }
    }
    let Some((mut product, layout)) = best else { return Ok(Product::default()) };

    let Layout { own, staff, entry, .. } = &layout;
    let notes = &mut product.notes;
    let start = own.iter().find(|file| file.path == *entry && file.grammar == Some(Grammar::Java));
    let program = compiler.template.first().map_or("", String::as_str);
    let is_previewed = compiler
        .template
        .iter()
        .chain(language.flags.iter().flatten())
        .any(|it| it == "--enable-preview");
    let too_new =
        start.and_then(|start| java::needs_newer(start, product.is_built, &notes.log, program));
    if let Some(message) = too_new.filter(|_| !is_previewed) {
        notes.doubt = Some((Reason::MissingDependency, message));
    } else if !product.is_built && !product.was_cut_short && !layout.is_staff_sound {
        match blame::assign(&notes.log, own, staff, harness.map(|it| it.function.as_str())) {
            Blame::Student => notes.doubt = None,
            Blame::Suite(error) => return Err(error),
            Blame::Unclear(message) => notes.doubt = Some((Reason::BuildFailed, message)),
        }
    }
    let mut log = blame::redact(&notes.log, staff);
    if language.grammar.is_some_and(Grammar::is_script) {
        log = notes.authorship.redact_log(log);
    }
    if log != notes.log {
        notes.full_log = notes.log.clone();
    }
    notes.log = layout.renamed.iter().fold(log, |log, (ours, theirs)| log.replace(ours, theirs));
    Ok(product)
}

fn compile(compiler: &mut Compiler, layout: &Layout) -> Result<Product> {
    let language = layout.language;
    let (mut files, mut notes) = (layout.files.clone(), layout.notes.clone());
    let mut was_cut_short = false;
    let mut is_built = compiler.template.is_empty();
    let sources =
        Vec::from_iter(layout.own.iter().chain(&layout.staff).map(|it| as_argument(&it.path)));
    for (index, standard) in standards(compiler, language).into_iter().enumerate() {
        if is_built || was_cut_short {
            break;
        }
        let mut command = command(compiler, language, &standard, &sources, &layout.entry);
        let jars = layout.launch.class_path.iter().filter(|entry| java::is_jar(entry));
        java::extend_class_path(&mut command, jars.cloned());
        let attempt = compiler.run(&command, &[], &files, &is_output)?;
        (is_built, was_cut_short) = (attempt.is_built, attempt.was_cut_short);
        if index == 0 || is_built {
            notes.log = attempt.notes.log;
        }
        if index > 0 && is_built {
            notes.accommodations.push(format!("built with {standard}"));
        }
        attempt.files.into_iter().filter(|_| is_built).for_each(|file| put(&mut files, file));
    }
    // These take their places only now, so that the compiler quotes what the student wrote.
    layout.for_running.iter().for_each(|file| put(&mut files, file.clone()));
    let files = if is_built { files } else { Vec::new() };
    let entry = layout.launcher.clone().unwrap_or_else(|| layout.entry.clone());
    let sources = layout.sources().map(|source| source.path.clone()).collect();
    let (class, launch) = (layout.class(), Launch { sources, ..layout.launch.clone() });
    Ok(Product { is_built, notes, entry, class, launch, was_cut_short, files })
}

fn standards(compiler: &Compiler, language: &Language) -> Vec<String> {
    let has_choice = compiler.template.iter().any(|word| word.contains("{standard}"));
    let standards = language.standards.clone().filter(|all| has_choice && !all.is_empty());
    standards.unwrap_or_else(|| vec![String::new()])
}

fn command(
    compiler: &Compiler,
    language: &Language,
    standard: &str,
    sources: &[String],
    entry: &str,
) -> Vec<String> {
    // Where the command that runs has the flags, they are not the checker's.
    let lists = [
        ("{sources}", sources),
        ("{flags}", language.flags.as_deref().unwrap_or_default()),
        ("{libraries}", language.libraries.as_deref().unwrap_or_default()),
    ];
    fill(&compiler.template, &[("{standard}", standard), ("{entry}", &as_argument(entry))], &lists)
}

/// Checks the syntax of each of the instructor's scripts, once for all submissions.
fn check_instructors(compiler: &mut Compiler, layout: &Layout) -> Result<()> {
    for source in &layout.staff {
        let is_module =
            source.grammar == Some(Grammar::JavaScript) && javascript::is_module(source);
        let name = format!("{}{}", file_name(&source.path), if is_module { ".mjs" } else { "" });
        let command = command(compiler, layout.language, "", &[as_argument(&name)], &name);
        let files = [File::new(name, source.text.as_str())];
        let mut key = compiler.key();
        key.add_files(&files);
        let builder = compiler.builder;
        let checked =
            builder.cache.share(key, || compiler.run(&command, &[], &files, &|_| false))?;
        if !checked.is_built && !checked.was_cut_short {
            return Err(blame::broken(&source.path, &checked.notes.log));
        }
    }
    Ok(())
}
