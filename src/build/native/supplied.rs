//! The instructor's part of a program: a harness, and what the suite provides.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::super::compiler::{put, within};
use super::super::{Job, Product};
use super::command::suites_flags;
use super::copies::is_same_name;
use super::fixes::Fixes;
use super::includes::forwarder;
use super::joining::{Form, HARNESS_FOLDER};
use super::provided::{is_binary, is_c, is_code, is_shared_library, is_source, with_c_linkage};
use super::unit_tests::is_test;
use super::units::Units;
use super::{FIXES_HEADER, Native, OWN_FOLDER, blame, clashes, dependencies, unoptimised};
use crate::error::{Result, bail, error};
use crate::files::File;
use crate::paths::{as_argument, extension, file_name, file_stem, folder_of, is_header};
use crate::submission::{Program, SourceFile};
use crate::suite::Harness;
use crate::syntax::words;
use crate::text::{list, pattern};

/// Holds a forwarder to each file of the student's that the instructor's code includes.
const THEIR_FOLDER: &str = ".grader/theirs";

#[derive(Clone, Default)]
pub struct Supplied {
    /// As they lie in the build's folder.
    pub files: Vec<File>,
    /// Those that are C or C++.
    pub code: Vec<Arc<SourceFile>>,
    /// Those to compile.
    units: Vec<Arc<SourceFile>>,
    /// The program starts in a provided source.
    pub has_main: bool,
    pub is_cpp: bool,
}

pub fn is_harness(path: &str) -> bool {
    path.starts_with(HARNESS_FOLDER)
}

fn object_path(index: usize) -> String {
    format!("{OWN_FOLDER}/{index}.o")
}

impl Supplied {
    pub fn new(job: &Job, program: &Program, has_driver: bool) -> Result<Self> {
        let harness = job.harness.into_iter().flat_map(|harness| harness.files());
        let provided = job.submission.files.iter().filter(|file| job.provided.contains(&file.path));
        let files =
            Vec::from_iter(harness.map(|it| within(HARNESS_FOLDER, it)).chain(provided.cloned()));
        let code = files.iter().filter(|file| is_code(&file.path) || is_harness(&file.path));
        let code = Vec::from_iter(code.map(|file| Arc::new(SourceFile::new(file, job.language))));
        let is_unit = |file: &&Arc<SourceFile>| {
            let mut others = code.iter().chain(&program.files).filter(|it| it.path != file.path);

            let is_compiled =
                if is_harness(&file.path) { !is_header(&file.path) } else { is_source(&file.path) };
            is_compiled && !others.any(|it| it.includes_file(&file.path))
        };
        let mut units = Vec::from_iter(code.iter().filter(is_unit).cloned());

        // One source may be provided in several places.
        let mut seen = BTreeSet::new();
        units.retain(|unit| seen.insert((file_name(&unit.path).to_owned(), unit.text.clone())));

        let is_start = |it: &Arc<SourceFile>| !is_harness(&it.path) && it.declares_start();
        let starts =
            Vec::from_iter(units.iter().filter(|it| is_start(it)).map(|it| it.path.clone()));
        let harness_starts =
            has_driver || units.iter().any(|it| is_harness(&it.path) && it.declares_start());
        let has_main = starts.len() == 1 && !harness_starts;
        if !has_main {
            if starts.len() > 1 && !harness_starts && !program.entry().declares_start() {
                let names = list(starts.iter().map(|path| file_name(path)));
                bail!(Suite, "the suite provides {names}, which each have a `main`: provide one");
            }
            units.retain(|unit| !is_start(unit));
        }
        Ok(Self { files, code, units, has_main, is_cpp: job.language.is_cpp() })
    }

    pub fn for_attempt(&self, form: Form, fixes: &Fixes) -> Self {
        let mut supplied = self.clone();
        if form == Form::Alone {
            supplied.files.retain(|file| !is_harness(&file.path));
            supplied.code.retain(|file| !is_harness(&file.path));
            supplied.units.retain(|file| !is_harness(&file.path));
        }
        for unit in self.units.iter().filter(|it| is_harness(&it.path) && !fixes.renamed.is_empty())
        {
            put(&mut supplied.files, clashes::rename(unit, &fixes.renamed));
        }
        if fixes.c_linkage {
            let headers = Vec::from_iter(supplied.files.iter().filter_map(with_c_linkage));
            headers.into_iter().for_each(|header| put(&mut supplied.files, header));
        }
        supplied
    }

    /// Whether a C++ program is linked with code that may be C.
    pub fn may_mix_languages(&self) -> bool {
        self.is_cpp && self.files.iter().any(|file| is_c(&file.path) || is_binary(&file.path))
    }

    /// The headers that tell a student what to write and what to call.
    pub fn public_headers(
        &self,
        program: &Program,
        harness: Option<&Harness>,
    ) -> impl Iterator<Item = &SourceFile> {
        let is_public = |file: &&SourceFile| {
            let mut prelude = harness.iter().flat_map(|it| &it.prelude);
            let mut own = program.files.iter();
            !is_harness(&file.path)
                || harness
                    .is_some_and(|it| words(&it.function).any(|name| file.words.contains(name)))
                || prelude.any(|it| is_same_name(&it.path, &file.path))
                || own.any(|it| it.includes_file(&file.path) || is_same_name(&it.path, &file.path))
        };
        let is_epilogue = |path: &str| {
            harness.iter().flat_map(|it| &it.epilogue).any(|it| is_same_name(&it.path, path))
        };
        let headers = self.code.iter().filter(|it| is_header(&it.path) && !is_epilogue(&it.path));
        let named = Vec::from_iter(headers.map(|it| &**it).filter(is_public));
        let within = self.names_included_by(named.clone());
        let inner = self
            .code
            .iter()
            .filter(move |it| within.iter().any(|name| is_same_name(name, &it.path)));
        named.into_iter().chain(inner.map(|it| &**it))
    }

    pub fn is_harness_object(&self, path: &str) -> bool {
        let mut units = self.units.iter().enumerate();
        units.any(|(index, unit)| is_harness(&unit.path) && path == object_path(index))
    }

    pub fn has_source_of(&self, object: &str) -> bool {
        self.code.iter().any(|it| is_source(&it.path) && file_stem(&it.path) == file_stem(object))
    }

    pub fn renames_main(&self) -> bool {
        self.code.iter().any(|file| pattern!(r"#\s*define\s+main\b").is_match(&file.code))
    }

    pub fn search_flags(&self) -> Vec<String> {
        let headers = self.code.iter().filter(|it| is_header(&it.path) && !is_harness(&it.path));
        let folders = headers.flat_map(|header| {
            let ends = header.path.match_indices('/').map(|(at, _)| at + 1);
            [0].into_iter().chain(ends).map(|end| format!("./{}", &header.path[..end]))
        });
        let folders = BTreeSet::from_iter(folders).into_iter().rev();
        folders.flat_map(|folder| ["-idirafter".to_owned(), folder]).collect()
    }

    pub fn shared_libraries(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| is_shared_library(file))
    }

    /// The objects and libraries to link, after all else.
    pub fn link_words(&self) -> Vec<String> {
        let with_ending = |ending| {
            let paths = self.files.iter().map(|file| file.path.as_str());
            paths.filter(move |path| extension(path) == Some(ending))
        };
        let mut words =
            Vec::from_iter(with_ending("o").filter(|it| !self.has_source_of(it)).map(as_argument));
        // Twice, as one archive may need another that came before it.
        words.extend(with_ending("a").chain(with_ending("a")).map(as_argument));
        words.extend(with_ending("a").map(|path| format!("-L./{}", folder_of(path))));
        for File { path, .. } in self.shared_libraries() {
            let folder = folder_of(path);
            words.extend([format!("-L./{folder}"), format!("-l:{}", file_name(path))]);
            words.extend(["-Xlinker".to_owned(), format!("-rpath=$ORIGIN/{folder}")]);
        }
        if !self.is_cpp && self.units.iter().any(|unit| self.other_language(unit).is_some()) {
            words.push("-lstdc++".into());
        }
        words
    }

    /// The flags for a provided source that is not in the student's language.
    fn other_language(&self, unit: &SourceFile) -> Option<[&'static str; 2]> {
        let flags = if self.is_cpp { ["-xc", "-std=gnu17"] } else { ["-xc++", "-std=gnu++17"] };
        (!is_harness(&unit.path) && is_c(&unit.path) == self.is_cpp).then_some(flags)
    }

    /// Every name that these files include, themselves or through other files of the instructor's.
    pub fn names_included_by<'s>(&'s self, mut files: Vec<&'s SourceFile>) -> BTreeSet<&'s str> {
        let mut names = BTreeSet::new();
        while let Some(file) = files.pop() {
            for spelt in file.includes().filter(|spelt| names.insert(*spelt)) {
                let named = self.code.iter().filter(|it| is_same_name(&it.path, spelt));
                files.extend(named.map(|it| &**it));
            }
        }
        names
    }

    /// Whether a source of the instructor's includes a file of this name.
    pub fn includes(&self, path: &str) -> bool {
        let names = self.names_included_by(self.units.iter().map(|it| &**it).collect());
        names.iter().any(|spelt| is_same_name(spelt, path))
    }
}

impl Native<'_, '_, '_> {
    /// The objects of the instructor's sources. A source that includes nothing of the student's is
    /// compiled once for everyone, and any other with the student's `flags` and `files`.
    pub(super) fn compile_supplied(
        &mut self,
        supplied: &Supplied,
        fixes: &Fixes,
        units: &Units,
        flags: &[String],
        files: &[File],
    ) -> Result<Product> {
        let mut all = Product { is_built: true, ..Product::default() };
        for (index, unit) in supplied.units.iter().enumerate() {
            let is_test = is_test(&unit.path);
            // A test's object is the same whichever others are built with it.
            let object = if is_test { format!("{}.o", unit.path) } else { object_path(index) };
            let (forwarders, is_swapped) = self.students_part(supplied, unit);
            let shown = units.shown.iter().filter(|_| unit.declares_start());
            let shown = Vec::from_iter(shown.flat_map(|it| ["-include".into(), as_argument(it)]));
            let product = if forwarders.is_empty() && !is_swapped && shown.is_empty() && !is_test {
                self.compile_for_all(supplied, unit, &object)?
            } else {
                let ours =
                    ["-iquote", THEIR_FOLDER, "-idirafter", THEIR_FOLDER, "-include", FIXES_HEADER];
                let flags = [flags, &ours.map(String::from), &shown].concat();
                let command = self.object_command(supplied, unit, fixes, flags, &object);
                let collect = |path: &str| path == object || dependencies::is_list(path);
                let files = [files, &forwarders].concat();
                if is_test {
                    self.compile_test(command, &unit.path, &object, &files)?
                } else {
                    self.job.compiler.run(&command, &dependencies::VARIABLES, &files, &collect)?
                }
            };
            if !product.is_built {
                return Ok(product);
            }
            all.notes.log += &product.notes.log;
            all.files.extend(product.files);
        }
        Ok(all)
    }

    /// Forwarders to the student's files that a source includes, and whether it includes a header
    /// of the harness's for which the student's version stands.
    fn students_part(&self, supplied: &Supplied, unit: &SourceFile) -> (Vec<File>, bool) {
        let (mut forwarders, mut is_swapped) = (Vec::new(), false);
        for spelt in supplied.names_included_by(vec![unit]) {
            let is_named = |path: &str| is_same_name(path, spelt);
            let mut ours = self.sorted.forwarders.iter().map(|file| file.path.as_str());
            is_swapped |= ours.any(|path| is_harness(path) && is_named(path));
            let is_quoted =
                supplied.code.iter().any(|it| it.text.contains(&format!("\"{spelt}\"")));
            let own = self.sorted.program.files.iter().find(|file| is_named(&file.path));
            if let Some(own) = own.filter(|own| is_quoted || own.path.ends_with(spelt))
                && !supplied.files.iter().any(|file| is_named(&file.path))
            {
                let inside = dependencies::resolve(spelt).replace("../", "");
                let path = format!("{THEIR_FOLDER}/{}", inside.trim_start_matches('/'));
                forwarders.push(forwarder(&path, &own.path));
            }
        }
        (forwarders, is_swapped)
    }

    fn compile_for_all(
        &mut self,
        supplied: &Supplied,
        unit: &SourceFile,
        object: &str,
    ) -> Result<Product> {
        let mut flags = supplied.search_flags();
        let usual = self.object_command(supplied, unit, &Fixes::default(), flags.clone(), object);
        let is_lax =
            is_c(&unit.path) && !suites_flags(self.job.language).any(|it| it == "-pedantic-errors");
        flags.extend(is_lax.then(|| "-fpermissive".to_owned()));
        // The instructor's code is forgiven our additions and a newer compiler, as a student's is.
        let plain = Fixes { is_plain: true, ..Fixes::default() };
        let commands = [
            usual,
            self.object_command(supplied, unit, &plain, supplied.search_flags(), object),
            self.object_command(supplied, unit, &Fixes::default(), flags, object),
        ];
        let files = [&supplied.files[..], &[File::new(FIXES_HEADER, "")]].concat();
        let may_optimise = self.job.is_optimised_by_suite() || !self.job.has_additions();
        let compiler = &mut *self.job.compiler;
        let mut key = compiler.key();
        key.add(commands[0].join("\0"));
        key.add_files(&files);
        let builder = compiler.builder;
        builder.cache.share(key, || {
            let mut first_log = None;
            for command in &commands {
                let attempt = compiler.run(command, &[], &files, &|path| path == object)?;
                let is_safe = may_optimise
                    || first_log.is_some()
                    || unoptimised::choices(&attempt.notes.log).is_empty();
                if attempt.is_built && is_safe {
                    return Ok(Product {
                        is_built: true,
                        files: attempt.files,
                        ..Product::default()
                    });
                }
                first_log.get_or_insert(attempt.notes.log);
            }
            let log = first_log.unwrap_or_default();
            // The file may be one that the student was to write. It may also be installed later.
            if log.contains("No such file") {
                return Ok(Product { was_cut_short: true, ..Product::failed(log) });
            }
            let whose = if is_harness(&unit.path) { "harness" } else { "provided code" };
            let place = blame::place(&log);
            let error =
                error!(Suite, "the suite's {whose} does not build: there is an error at {place}");
            Err(error.public_before(crate::text::clip(&log, 20)))
        })
    }

    fn object_command(
        &self,
        supplied: &Supplied,
        unit: &SourceFile,
        fixes: &Fixes,
        mut flags: Vec<String>,
        object: &str,
    ) -> Vec<String> {
        flags.extend(["-c", "-ffunction-sections"].map(String::from));
        let source = as_argument(&unit.path);
        let Some(language) = supplied.other_language(unit) else {
            return self.job.command(fixes, flags, &[source], object);
        };
        let mut command = self.job.command(fixes, flags, &[language[0].into(), source], object);
        // The suite's standard and warnings are meant for the student's language.
        command.retain(|word| {
            !["-std=", "-ansi", "-Werror", "-pedantic"].iter().any(|it| word.starts_with(it))
        });
        command.extend([language[1], "-w"].map(String::from));
        command
    }
}
