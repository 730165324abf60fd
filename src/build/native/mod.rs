//! Builds C and C++. Source is tried nearly as it is, and is mended only where it does not build.

pub(super) mod blame;
mod clashes;
mod command;
mod copies;
pub(super) mod dependencies;
pub(super) mod driver;
pub(super) mod edits;
mod fixes;
pub(super) mod includes;
mod joining;
pub(super) mod library;
mod linker;
mod precompiled;
pub(super) mod provided;
mod supplied;
mod symbols;
pub(super) mod unit_tests;
pub(super) mod units;
mod unoptimised;

pub use includes::stanford_headers;

use super::compiler::{OUTPUT, is_output, put};
use super::{Job, Notes, Product};
use crate::error::Result;
use crate::files::File;
use crate::paths::file_name;
use crate::reason::Reason;
use crate::submission::SourceFile;
use clashes::Sides;
use copies::Sorted;
use driver::Driver;
use edits::Edits;
use fixes::Fixes;
use joining::Form;
use supplied::Supplied;
use symbols::Change;
use units::Units;

/// Our own files, on the include path. Nothing of a student's has a name that starts with a dot.
const OWN_FOLDER: &str = ".grader";
const FORCED_HEADER: &str = ".grader/forced.h";
/// The part of the forced header that mends the student's code.
const FIXES_HEADER: &str = ".grader/fixes.h";

pub fn build(job: Job) -> Result<Product> {
    build_with(&mut { job }, None)
}

/// With a driver, the program starts there.
pub fn build_with(job: &mut Job, driver: Option<&dyn Driver>) -> Result<Product> {
    let mut first_failure: Option<Product> = None;
    for sorted in copies::sort(job) {
        let product = Native::new(job, &sorted, driver)?.build()?;
        if product.is_built || product.was_cut_short {
            return Ok(product);
        }
        match &mut first_failure {
            // The student's copy may only be old, and then their own errors are in the second log.
            Some(Product { notes, .. }) if notes.suspicion.is_some() => {
                notes.log += &format!("\nWith the assignment's own files:\n{}", product.notes.log);
                notes.suspicion = product.notes.suspicion;
            }
            Some(_) => {}
            None => first_failure = Some(product),
        }
    }
    let nothing = "There is no code here but the files that the assignment handed out.";
    Ok(first_failure.unwrap_or_else(|| Product::failed(nothing.into())))
}

/// The file as it is compiled where the instructor's `main` takes the place of the student's.
pub fn without_main(source: &SourceFile) -> Option<File> {
    let sources = [source];
    let mut edits = Edits::new(&sources);
    joining::erase_main(&mut edits).then(|| edits.finish().next())?
}

/// The build of one choice of files.
struct Native<'n, 'a, 'b> {
    job: &'n mut Job<'a, 'b>,
    sorted: &'n Sorted,
    supplied: Supplied,
    driver: Option<&'n dyn Driver>,
}

impl<'n, 'a, 'b> Native<'n, 'a, 'b> {
    fn new(
        job: &'n mut Job<'a, 'b>,
        sorted: &'n Sorted,
        driver: Option<&'n dyn Driver>,
    ) -> Result<Self> {
        let supplied = Supplied::new(job, &sorted.program, driver.is_some())?;
        Ok(Self { supplied, job, sorted, driver })
    }

    fn build(&mut self) -> Result<Product> {
        let forms = Form::candidates(&self.sorted.program, self.job.harness);
        let mut first_failure = None;
        for &form in &forms {
            let product = self.build_form(form)?;
            if product.is_built || product.was_cut_short {
                return Ok(product);
            }
            first_failure.get_or_insert(product);
        }
        // Valid code always builds, whatever was predicted or decoded.
        if forms.contains(&Form::Alone) && !self.supplied.has_main && self.was_altered() {
            let fixes = if self.driver.is_some() { Fixes::default() } else { Fixes::untouched() };
            let product = self.attempt(Form::Alone, &fixes)?;
            if product.is_built {
                return Ok(product);
            }
        }
        Ok(first_failure.unwrap_or_default())
    }

    fn build_form(&mut self, form: Form) -> Result<Product> {
        let predicted = Fixes::predicted(&self.sorted.program, self.job.language);
        let (mut product, mut fixes) = self.build_with_fixes(form, predicted.clone())?;
        if !product.is_built && self.job.has_additions() {
            // With warnings as errors, ours may have hidden what else the source needs.
            let is_by_warning = product.notes.log.contains("[-Werror");
            let (plain, plain_fixes) = if is_by_warning {
                self.build_with_fixes(form, Fixes { is_plain: true, ..predicted })?
            } else {
                let fixes = Fixes { is_plain: true, ..fixes.clone() };
                (self.attempt(form, &fixes)?, fixes)
            };
            if plain.is_built || is_by_warning {
                (product, fixes) = (plain, plain_fixes);
            }
        }
        if product.is_built && !self.job.is_optimised_by_suite() {
            for unoptimised in unoptimised::choices(&product.notes.log) {
                let safer = self.attempt(form, &Fixes { unoptimised, ..fixes.clone() })?;
                if safer.is_built {
                    // The first log quotes the source without our changes.
                    let Notes { log, full_log, .. } = product.notes;
                    let notes = Notes { log, full_log, ..safer.notes };
                    return Ok(Product { notes, ..safer });
                }
            }
        }
        Ok(product)
    }

    fn build_with_fixes(&mut self, form: Form, mut fixes: Fixes) -> Result<(Product, Fixes)> {
        let mut best: Option<(Product, Fixes)> = None;
        let errors = |product: &Product| product.notes.log.matches("error").count();
        loop {
            let product = self.attempt(form, &fixes)?;
            if product.is_built || product.was_cut_short {
                return Ok((product, fixes));
            }
            let (tried, log) = (fixes.clone(), &product.notes.log);
            let program = &self.sorted.program;
            let supplied = &self.supplied;
            let sides = self.job.harness.map(|harness| Sides { harness, supplied, program });
            fixes.renamed.extend(sides.iter().flat_map(|sides| sides.redefined(log)));
            let has_more_to_try = fixes != tried
                || fixes.learn(log, program, self.job.language)
                || fixes.learn_joining(log, program, &self.supplied);
            // The student is shown the errors that no fix cured, and none that one caused.
            let is_better = |(best, _): &(Product, Fixes)| {
                tried.is_usual_dialect() && errors(&product) <= errors(best)
            };
            if best.as_ref().is_none_or(is_better) {
                best = Some((product, tried));
            }
            if !has_more_to_try {
                return Ok(best.unwrap_or_default());
            }
        }
    }

    fn was_altered(&self) -> bool {
        let program = &self.sorted.program;
        let is_recoded = |file: &File| {
            program.files.iter().any(|source| source.path == file.path)
                && str::from_utf8(&file.bytes).is_err()
        };
        Fixes::predicted(program, self.job.language).forces_headers()
            || self.job.submission.files.iter().any(is_recoded)
    }

    fn attempt(&mut self, form: Form, fixes: &Fixes) -> Result<Product> {
        let Sorted { program, forwarders, phrases, .. } = self.sorted;
        let spare = program.spare.iter().filter(|_| fixes.spare_files);
        let mut sources: Vec<&SourceFile> =
            program.files.iter().chain(spare).map(|file| &**file).collect();
        let starts_elsewhere =
            form.replaces_main() || self.supplied.has_main || self.driver.is_some();
        if fixes.without_tests && starts_elsewhere {
            sources.retain(|source| !units::is_only_main(source));
        }
        let harness = self.job.harness.filter(|_| form != Form::Alone);
        let supplied = self.supplied.for_attempt(form, fixes);

        let mut edits = Edits::new(&sources);
        let mut flags = vec!["-isystem".to_owned(), OWN_FOLDER.to_owned()];
        flags.extend(supplied.search_flags());
        let mut accommodations = phrases.clone();
        let mut link_flags = Vec::new();
        let units = match self.driver {
            Some(_) => Units::for_driver(&sources, &supplied, self.job.language),
            None => Units::new(&sources, &supplied, harness, fixes, self.job.language),
        };
        let provided = Vec::from_iter(supplied.code.iter().map(|file| &**file));
        let joined =
            self.driver.map(|it| it.join(&mut edits, &units, &provided)).unwrap_or_default();
        let mut forced = String::new();
        if let Some(harness) = harness {
            forced += &joining::join(harness, form, &units, &mut edits, &mut link_flags);
        }
        if joined.had_main
            || ((supplied.has_main || fixes.main_is_linked) && joining::erase_main(&mut edits))
        {
            accommodations.push(joining::MAIN_LEFT_OUT.into());
        }
        if self.job.renames_main() || supplied.renames_main() {
            joining::end_main(&mut edits);
        }
        let stand_ins =
            includes::redirect(&mut edits, self.job, &supplied, fixes.is_allowed, &mut flags);
        let mut mending = joined.forced;
        match fixes.unoptimised.apply(&mut edits, &mut mending) {
            Some(phrase) => accommodations.extend(phrase),
            None => return Ok(Product::default()),
        }
        accommodations.extend(fixes.apply(&mut edits, &mut mending, &mut flags));
        forced += &mending;

        let mut files = self.job.submission.files.clone();
        // Even when empty: it makes the folder in which the compiler lists the dependencies.
        files.extend([File::new(FORCED_HEADER, forced.clone()), File::new(FIXES_HEADER, mending)]);
        if !stand_ins.is_empty() || fixes.forces_headers() {
            files.extend(includes::stand_in_files());
        }
        if !fixes.is_untouched {
            edits.finish().for_each(|file| put(&mut files, file));
        }
        let ours =
            supplied.files.iter().chain(forwarders).chain(&units.wrapper).chain(&joined.files);
        ours.for_each(|file| put(&mut files, file.clone()));

        let mut product = self.compile_supplied(&supplied, fixes, &units, &flags, &files)?;
        if product.is_built {
            if let Some(driver) = self.driver {
                self.add_runtime(driver, &mut product)?;
                link_flags.extend(cfg!(target_os = "linux").then(|| "-Wl,--wrap=main".to_owned()));
            }
            if !forced.is_empty() {
                flags.extend(["-include", FORCED_HEADER].map(String::from));
            }
            let reads_iostream = fixes.headers.contains("iostream")
                || units.sources.iter().all(|source| precompiled::suits(source));
            let is_usual = fixes.is_allowed && fixes.standard == 0 && !fixes.is_plain;
            if self.job.language.is_cpp() && reads_iostream && is_usual && units.has_own() {
                let inputs = ["-c", "-xc++-header", precompiled::HEADER].map(String::from);
                let command = self.job.command(fixes, Vec::new(), &inputs, precompiled::OUTPUT);
                files.extend(precompiled::files(self.job.compiler, &command)?);
                flags.splice(..0, ["-include", precompiled::HEADER].map(String::from));
            }
            flags.extend(link_flags);
            flags.extend(fixes.no_pie.then(|| "-no-pie".to_owned()));
            product = self.link(product, &supplied, fixes, &units, flags, files)?;
        }

        // A header that is named only under `#ifdef _WIN32` was not needed.
        let read = dependencies::take(&mut product.files);
        let was_read = |path: &str| read.as_ref().is_none_or(|read| dependencies::has(read, path));
        let used = stand_ins.iter().filter(|path| was_read(&format!("{OWN_FOLDER}/{path}")));
        accommodations.extend(used.map(|path| format!("a stand-in for {}", file_name(path))));
        accommodations.extend(form.accommodations(program, harness));
        accommodations.extend(self.job.phrases(fixes));
        let own = self.job.submission.files.iter().map(|file| &file.path);
        let own = own.filter(|path| !self.sorted.set_aside.contains(*path));
        let was_compiled = |path: &&String| match &read {
            Some(_) => was_read(path) || units.sources.iter().any(|it| it.path == **path),
            None => sources.iter().any(|source| source.path == **path),
        };
        let entry = harness.filter(|_| form.replaces_main());
        let log = &product.notes.log;
        let of_link = (linker::has_failed(log) && blame::first_error(log).is_none())
            .then(|| linker::suspect(log, &supplied, program, harness));
        let suspicion = of_link.flatten().or_else(|| blame::suspect(log, &supplied.files));
        let public = blame::without_harness_source(log);
        product.notes = Notes {
            full_log: if public == *log { String::new() } else { clean_log(log) },
            log: clean_log(&public),
            suspicion: suspicion.filter(|_| !product.is_built),
            doubt: product.notes.doubt.take(),
            is_main_left_out: starts_elsewhere || fixes.main_is_linked,
            compiled: Some(own.filter(was_compiled).cloned().collect()),
            accommodations,
            entry_function: entry.map(|harness| harness.function.clone()),
            has_harness: harness.is_some(),
            ..Notes::default()
        };
        Ok(product)
    }

    /// Compiles the student's units, and links them with the instructor's `objects`.
    fn link(
        &mut self,
        mut objects: Product,
        supplied: &Supplied,
        fixes: &Fixes,
        units: &Units,
        flags: Vec<String>,
        mut files: Vec<File>,
    ) -> Result<Product> {
        let lists =
            Vec::from_iter(objects.files.extract_if(.., |it| dependencies::is_list(&it.path)));
        let mut inputs = units.words.clone();
        inputs.extend(objects.files.iter().map(|object| object.path.clone()));
        inputs.extend(supplied.link_words());
        inputs.extend(self.driver.iter().flat_map(|driver| driver.link_words()));
        let program = &self.sorted.program;
        let sides = self.job.harness.map(|harness| Sides { harness, supplied, program });
        if let Some(sides) = &sides {
            sides.apply(&sides.namesakes(&objects.files), &mut objects.files);
        }
        files.extend(objects.files);
        let command = self.job.command(fixes, flags, &inputs, OUTPUT);
        let collect = |path: &str| is_output(path) || dependencies::is_list(path);
        let mut run = |command: &[String], files: &[File]| {
            self.job.compiler.run(command, &dependencies::VARIABLES, files, &collect)
        };
        let mut product = run(&command, &files)?;
        if let Some(sides) = sides.filter(|_| fixes.settles_clashes && !product.is_built) {
            let mangled = run(&[&command[..], &["-Wl,--no-demangle".into()]].concat(), &files)?;
            let changes = sides.settle(&product.notes.log, &mangled.notes.log);
            sides.apply(&changes, &mut files);
            product = run(&command, &files)?;
            if product.is_built && changes.values().any(|it| *it == Change::SeparateEach) {
                let message = "A header defines a global object, so the assignment's code has a \
                               second copy of it. A person must decide whether that is the cause.";
                product.notes.doubt = Some((Reason::BuildFailed, message.into()));
            }
        }
        product.notes.log.insert_str(0, &objects.notes.log);
        product.files.extend(lists);
        if product.is_built {
            product.files.extend(supplied.shared_libraries().cloned());
        }
        Ok(product)
    }
}

/// Leaves out the names that only the build knows.
fn clean_log(log: &str) -> String {
    let pattern =
        crate::text::pattern!(r"(\./)?\.grader/((harness|theirs)/[\w/]*?(\.\./)+|\.\./)?");
    let log = pattern.replace_all(log, "");
    let log = log.replace(fixes::RENAMED_MAIN, "main").replace(joining::WRAPPED, "");
    crate::text::pattern!(r"\S*/cc\w{6}\.o:|\B \d+\.o:").replace_all(&log, "").into_owned()
}
