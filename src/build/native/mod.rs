//! Builds C and C++. Source is tried nearly as it is, and is mended only where it does not build.

mod edits;
mod fixes;
mod includes;
mod joining;
mod library;
mod precompiled;

use super::compiler::{OUTPUT, fill, is_output, put, within};
use super::{Job, Notes, Product};
use crate::error::{Result, bail};
use crate::files::File;
use crate::language::Language;
use crate::paths::{as_argument, extension, file_name, is_header};
use crate::submission::SourceFile;
use edits::Edits;
use fixes::Fixes;
use joining::{Form, HARNESS_FOLDER};

/// Our own files, on the include path. Nothing of a student's has a name that starts with a dot.
const OWN_FOLDER: &str = ".grader";
const FORCED_HEADER: &str = ".grader/forced.h";
const DEPENDENCIES: &str = ".grader/dependencies";

pub fn build(mut job: Job) -> Result<Product> {
    let forms = Form::candidates(job.program, job.harness);
    let mut first_failure = None;
    for &form in &forms {
        let product = job.build_with_fixes(form)?;
        if product.is_built || product.was_cut_short {
            return Ok(product);
        }
        first_failure.get_or_insert(product);
    }
    // Valid code always builds, whatever was predicted or decoded.
    if forms.contains(&Form::Alone) && job.was_altered() {
        let product = job.attempt(Form::Alone, &Fixes::untouched())?;
        if product.is_built {
            return Ok(product);
        }
    }
    Ok(first_failure.unwrap_or_default())
}

impl Job<'_, '_> {
    fn build_with_fixes(&mut self, form: Form) -> Result<Product> {
        let mut fixes = Fixes::predicted(self.program, self.language);
        let mut best: Option<Product> = None;
        let errors = |product: &Product| product.notes.log.matches("error").count();
        loop {
            let product = self.attempt(form, &fixes)?;
            if product.is_built || product.was_cut_short {
                return Ok(product);
            }
            let is_usual = fixes.is_usual_dialect();
            let has_more_to_try = fixes.learn(&product.notes.log, self.program, self.language);
            // The student is shown the errors that no fix cured, and none that one caused.
            if best.as_ref().is_none_or(|best| is_usual && errors(&product) <= errors(best)) {
                best = Some(product);
            }
            if !has_more_to_try {
                return Ok(best.unwrap_or_default());
            }
        }
    }

    fn was_altered(&self) -> bool {
        let is_recoded = |file: &File| {
            self.program.files.iter().any(|source| source.path == file.path)
                && str::from_utf8(&file.bytes).is_err()
        };
        Fixes::predicted(self.program, self.language).forces_headers()
            || self.submission.files.iter().any(is_recoded)
    }

    fn attempt(&mut self, form: Form, fixes: &Fixes) -> Result<Product> {
        let spare = self.program.spare.iter().filter(|_| fixes.spare_files);
        let sources: Vec<&SourceFile> =
            self.program.files.iter().chain(spare).map(|file| &**file).collect();
        let harness = self.harness.filter(|_| form != Form::Alone);

        let mut edits = Edits::new(&sources);
        let mut flags = vec!["-isystem".to_owned(), OWN_FOLDER.to_owned()];
        let mut forced = String::new();
        let mut files = self.submission.files.clone();
        let mut objects = Vec::new();
        if let Some(harness) = harness {
            forced += &joining::join(harness, form, &mut edits, &mut flags);
            let supplied = Vec::from_iter(harness.files().map(|file| within(HARNESS_FOLDER, file)));
            let compiled = self.compile_harness(&supplied, fixes)?;
            objects.extend(compiled.iter().map(|object| object.path.clone()));
            files.extend(supplied.into_iter().chain(compiled));
        }
        let stand_ins = includes::redirect(&mut edits, self, harness, fixes.is_allowed, &mut flags);
        let mut accommodations = fixes.apply(&mut edits, &mut forced, &mut flags);
        if !forced.is_empty() {
            flags.extend(["-include", FORCED_HEADER].map(String::from));
        }
        // Even when empty: it makes the folder in which the compiler lists the dependencies.
        files.push(File::new(FORCED_HEADER, forced));
        if !stand_ins.is_empty() || fixes.forces_headers() {
            files.extend(includes::stand_in_files());
        }
        if !fixes.is_untouched {
            edits.finish().for_each(|file| put(&mut files, file));
        }

        let units = translation_units(&sources, self.language);
        let mut compiled =
            sources.iter().filter(|source| units.contains(&as_argument(&source.path)));
        let reads_iostream =
            fixes.headers.contains("iostream") || compiled.all(|source| precompiled::suits(source));
        if self.language.is_cpp() && reads_iostream && fixes.is_allowed && fixes.standard == 0 {
            let inputs = ["-c", "-xc++-header", precompiled::HEADER].map(String::from);
            let command = self.command(fixes, Vec::new(), &inputs, precompiled::OUTPUT);
            files.extend(precompiled::files(self.compiler, &command)?);
            flags.splice(..0, ["-include", precompiled::HEADER].map(String::from));
        }
        let command = self.command(fixes, flags, &[units, objects].concat(), OUTPUT);
        let collect = |path: &str| is_output(path) || path == DEPENDENCIES;
        let variables = [("SUNPRO_DEPENDENCIES", DEPENDENCIES)];
        let mut product = self.compiler.run(&command, &variables, &files, &collect)?;

        // A header that is named only under `#ifdef _WIN32` was not needed.
        let read = product.files.extract_if(.., |file| file.path == DEPENDENCIES).next();
        let read = read.map(|file| String::from_utf8_lossy(&file.bytes).into_owned());
        let was_read = |path: &&String| read.as_ref().is_none_or(|read| read.contains(*path));
        let used = stand_ins.iter().filter(was_read);
        accommodations.extend(used.map(|path| format!("a stand-in for {}", file_name(path))));
        accommodations.extend(form.accommodations(self.program, harness));
        if fixes.standard > 0 {
            accommodations.push(format!("built with {}", self.standard(fixes)));
        }
        let entry = harness.filter(|_| form.replaces_main());
        product.notes = Notes {
            log: clean_log(&product.notes.log),
            accommodations,
            entry_function: entry.map(|harness| harness.function.clone()),
            has_harness: harness.is_some(),
            ..Notes::default()
        };
        Ok(product)
    }

    fn standard(&self, fixes: &Fixes) -> &str {
        self.language.standards.iter().flatten().nth(fixes.standard).map_or("", String::as_str)
    }

    fn command(
        &self,
        fixes: &Fixes,
        mut flags: Vec<String>,
        inputs: &[String],
        output: &str,
    ) -> Vec<String> {
        flags.extend(self.language.flags.iter().flatten().cloned());
        let template = &self.compiler.template;
        // A suite's own command may have left no place for the flags that a harness needs.
        let has_place = template.iter().any(|word| word == "{flags}");
        let inputs = if has_place { inputs.to_vec() } else { [&flags, inputs].concat() };
        let libraries = self.language.libraries.as_deref().unwrap_or_default();
        let values = [("{standard}", self.standard(fixes)), ("{output}", output)];
        let lists = [("{flags}", &flags[..]), ("{sources}", &inputs), ("{libraries}", libraries)];
        fill(template, &values, &lists).into_iter().filter(|word| !word.is_empty()).collect()
    }

    /// Compiles the harness's sources, once for all submissions.
    fn compile_harness(&mut self, supplied: &[File], fixes: &Fixes) -> Result<Vec<File>> {
        let fixes = Fixes { standard: 0, ..fixes.clone() };
        let mut objects = Vec::new();
        for source in supplied.iter().filter(|file| !is_header(&file.path)) {
            let object = format!("{}.o", source.path);
            let flags = ["-c", "-ffunction-sections"].map(String::from).to_vec();
            let command = self.command(&fixes, flags, std::slice::from_ref(&source.path), &object);
            let mut key = self.compiler.key();
            key.add(command.join("\0"));
            key.add_files(supplied);
            let builder = self.compiler.builder;
            let product = builder.cache.share(key, || {
                let attempt = self.compiler.run(&command, &[], supplied, &|path| path == object)?;
                if !attempt.is_built {
                    let log = clean_log(&attempt.notes.log);
                    bail!(Suite, "the suite's harness does not build:\n{log}");
                }
                Ok(Product { is_built: true, files: attempt.files, ..Product::default() })
            })?;
            objects.extend(product.files);
        }
        Ok(objects)
    }
}

/// The files to name to the compiler: not those that another includes.
fn translation_units(sources: &[&SourceFile], language: &Language) -> Vec<String> {
    let mut words = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let includes_it =
            |other: &&SourceFile| other.path != source.path && other.includes_file(&source.path);
        if index > 0 && (is_header(&source.path) || sources.iter().any(includes_it)) {
            continue;
        }
        let path = as_argument(&source.path);
        let is_known = matches!(extension(&path), Some("c" | "cc" | "cpp" | "cxx" | "c++"));
        if is_known || language.grammar.is_none() {
            words.push(path);
        } else {
            let kind = if language.is_cpp() { "-xc++" } else { "-xc" };
            words.extend([kind.to_owned(), path, "-xnone".to_owned()]);
        }
    }
    words
}

/// Leaves out the names that only the build knows.
fn clean_log(log: &str) -> String {
    let log = log.replace(&format!("./{OWN_FOLDER}/"), "").replace(&format!("{OWN_FOLDER}/"), "");
    let log = log.replace(fixes::RENAMED_MAIN, "main").replace(joining::WRAPPED, "");
    crate::text::pattern!(r"\S*/cc\w{6}\.o:").replace_all(&log, "").into_owned()
}
