//! Joins the instructor's code, a harness or provided files, to a student's.

use super::layout::Layout;
use crate::build::compiler::put;
use crate::build::{java, python, trial};
use crate::files::File;
use crate::paths::{extension, file_name, file_stem, folder_of};
use crate::reason::Reason;
use crate::submission::{SourceFile, USUAL_STARTS};
use crate::suite::Harness;
use crate::syntax::top_level::Names;
use crate::syntax::{Grammar, is_in};
use crate::text::pattern;

impl Layout<'_> {
    pub fn read(&self, file: &File) -> Option<SourceFile> {
        let ending = extension(&file.path)?;
        let mut endings = self.language.extensions.iter().flatten();
        let is_source = endings.any(|own| own.trim_start_matches('.').eq_ignore_ascii_case(ending));
        is_source.then(|| SourceFile::new(file, self.language))
    }

    fn has_grammar(&self, grammar: Grammar) -> bool {
        self.language.grammar == Some(grammar)
    }

    /// Puts the harness beside the file that has its function, or above that file's package, and starts there.
    pub(super) fn join(&mut self, harness: &Harness, supplied: &mut Vec<String>) -> bool {
        // A caller names the function too, but comes before the file that it calls.
        let own = self.own.iter().rfind(|file| has_definition(file, &harness.function));
        let own = own.or_else(|| self.own.iter().rfind(|file| file.defines(&harness.function)));
        let (Some(own), Some(first)) = (own.cloned(), harness.sources.first()) else {
            return false;
        };
        let sources = Vec::from_iter(harness.sources.iter().filter_map(|file| self.read(file)));
        let start = match first.path.contains('/') || java::is_jar(&first.path) {
            true => start_among(&sources).map_or(&first.path, |start| &start.path),
            false => &first.path,
        };
        let folder = match self.has_grammar(Grammar::Python) {
            true => {
                python::root_of(&own, &Vec::from_iter(self.own.iter().chain(&sources)), &self.files)
            }
            false => folder_of(&own.path),
        };
        let saved_as = harness.save_as.as_ref().map(|name| format!("{folder}{name}"));
        if let Some(path) = saved_as.filter(|path| *path != own.path) {
            if folder == folder_of(&own.path) {
                // A script's neighbours may still import it by its own name.
                let is_script = own.grammar.is_some_and(Grammar::is_script);
                self.own.retain(|file| file.path != own.path || is_script);
                self.renamed.push((path.clone(), own.path.clone()));
                self.add(SourceFile { path, ..own.clone() }, false);
            } else {
                self.own.retain(|file| file.path != path);
                put(&mut self.files, File::new(path, python::alias(&own.path, folder)));
            }
        }
        // The folder that the harness starts in is merged with the student's.
        let outer = folder_of(start);
        for file in &harness.sources {
            let path = format!("{folder}{}", file.path.strip_prefix(outer).unwrap_or(&file.path));
            let is_start = file.path == *start;
            let mut file = File { path, ..file.clone() };
            match self.read(&file) {
                Some(source) => {
                    let is_replaced =
                        |it: &SourceFile| it.path != own.path && has_same_type(it, &source);
                    self.own.retain(|it| !is_replaced(it));
                    file.path = self.add(source, true);
                }
                None => put(&mut self.files, file.clone()),
            }
            if is_start {
                self.entry = file.path.clone();
            }
            supplied.push(file.path);
        }
        self.notes.entry_function = Some(harness.function.clone());
        self.notes.has_harness = true;
        true
    }

    /// Starts at a provided program that drives the student's code, if there is one.
    pub(super) fn start_at_provided_main(&mut self, provided: &[String]) -> bool {
        let Some(grammar) = self.language.grammar else { return false };
        if provided.contains(&self.entry) {
            return true;
        }
        let files = self.files.iter().filter(|file| provided.contains(&file.path));
        let mut mains = Vec::from_iter(files.filter_map(|file| self.read(file)));
        let can_start =
            self.own.first().is_some_and(|own| own.declares_start() || trial::acts(own));
        mains.retain(|main| {
            // A student's own `main` may be a mere trial, but so may a provided tool or test be.
            let is_named = is_in(&file_stem(&main.path).to_lowercase(), USUAL_STARTS);
            let is_used = self.own.iter().any(|own| own.uses(main));
            let drives = self.own.iter().any(|own| main.uses(own));
            (grammar.is_script() || main.declares_start())
                && !is_used
                && if can_start { is_named && drives } else { drives || main.declares_start() }
        });
        let Some(main) = start_among(&mains).cloned() else { return false };
        self.entry = self.add(main, true);
        true
    }

    /// It would need every method to be there, and a missing one should cost only its own cases.
    pub fn leave_out_provided_main(&mut self) {
        let is_provided = self.staff.iter().any(|file| file.path == self.entry);
        if let Some(first) = self.own.first().filter(|_| is_provided) {
            self.entry = first.path.clone();
            self.staff.clear();
        }
    }

    /// Adds the provided sources, and the student's others, that the program turns out to use.
    pub fn add_what_is_used(&mut self, supplied: &[String]) {
        let is_new = |file: &&File| {
            self.sources().all(|known| known.path != file.path)
                && self.renamed.iter().all(|(_, theirs)| *theirs != file.path)
        };
        let mut others =
            Vec::from_iter(self.files.iter().filter(is_new).filter_map(|it| self.read(it)));
        others.sort_by_key(|file| (!supplied.contains(&file.path), file.path.len()));
        let is_wanted = |layout: &Self, other: &SourceFile| {
            let is_rival = |it: &SourceFile| {
                has_same_type(it, other)
                    || file_stem(&it.path) == file_stem(&other.path)
                        && !other.path.ends_with("__init__.py")
            };
            // With no grammar there is no telling what is used.
            let is_taken_on_trust = other.grammar.is_none() && supplied.contains(&other.path);
            (is_taken_on_trust || layout.sources().any(|user| user.uses(other)))
                && !layout.sources().any(is_rival)
        };
        while let Some(index) = others.iter().position(|other| is_wanted(self, other)) {
            let source = others.remove(index);
            let is_staffs = supplied.contains(&source.path);
            self.add(source, is_staffs);
        }
    }

    /// Keeps the top-level code of the student's scripts from disturbing the code that imports them.
    pub(super) fn set_trials_aside(&mut self, harness: Option<&Harness>) {
        let Some(grammar) = self.language.grammar.filter(|it| it.is_script()) else { return };
        let function = harness.map(|harness| harness.function.as_str());
        // A harness that never names the function is there to run the whole file.
        if function.is_some_and(|name| !self.staff.iter().any(|file| file.text.contains(name))) {
            return;
        }
        let says = |signs: &regex::Regex| self.staff.iter().any(|file| signs.is_match(&file.code));
        let watches = says(pattern!(r"getvalue\s*\(|\bpatch\b|builtins|\bstdin\s*=[^=]"));
        // Such a harness passes the work by ending well, which the student's `exit` would forge.
        let is_optional = harness.is_some_and(|harness| harness.optional);
        if !is_optional
            && says(pattern!(r"\bassert|\b(raise|throw|exitCode)\b|\bexit\s*\(\s*[^0)\s]"))
        {
            let exits =
                self.own.iter().filter(|file| pattern!(r"(?i)exit|quit").is_match(&file.code));
            self.may_not_exit = exits.map(|file| file_name(&file.path).to_owned()).collect();
        }
        let support = trial::support(grammar, watches, &self.may_not_exit);
        let (mut folders, mut has_trial) = (vec![folder_of(&self.entry).to_owned()], false);
        for source in &self.own {
            let users = self.sources().filter(|user| user.text != source.text);
            let mut wanted = Names::from_iter(users.flat_map(trial::taken_by));
            wanted.extend(function.map(String::from));
            let Some(guarded) = trial::guard(source, &wanted, function) else { continue };
            self.for_running.push(File::new(&source.path, guarded.text));
            folders.push(folder_of(&source.path).to_owned());
            has_trial |= guarded.has_trial;
            if let Some(name) = guarded.lost {
                let message = format!(
                    "The code needs `{name}`, which is set by top-level code that reads input, and that was not run."
                );
                self.notes.doubt = Some((Reason::TopLevelCode, message));
            }
        }
        if self.for_running.is_empty() && self.may_not_exit.is_empty() {
            return;
        }
        if grammar == Grammar::JavaScript {
            self.launch.options = vec!["--require".into(), format!("{{folder}}/{}", support.path)];
            folders = vec![String::new()];
        }
        let copies = folders
            .iter()
            .map(|it| File { path: format!("{it}{}", support.path), ..support.clone() });
        self.for_running.extend(copies);
        if has_trial {
            self.launch.second_try = Some(if is_optional { "all" } else { "prints" }.into());
        }
    }
}

/// Where a program made of these files starts.
fn start_among(sources: &[SourceFile]) -> Option<&SourceFile> {
    sources.iter().min_by_key(|file| {
        let can_start = file.declares_start() || file.grammar.is_none_or(Grammar::is_script);
        let is_used = sources.iter().any(|user| user.path != file.path && user.uses(file));
        let stem = file_stem(&file.path).to_lowercase();
        let is_test = stem.contains("test") || stem == "__init__";
        (!can_start, !is_in(&stem, USUAL_STARTS), is_used, is_test, !file.declares_start())
    })
}

fn has_definition(file: &SourceFile, function: &str) -> bool {
    let definitions = pattern!(concat!(
        r"\b(?:def|class|function|fn|const|let|var)\s+(\w+)|(?m)^(\w+)\s*=",
        r"|[\w>\]]\s+(\w+)\s*\([^;{}()]*\)[\w\s,]*\{"
    ));
    let mut found = definitions.captures_iter(&file.code);
    found.any(|found| {
        let is_import = file.code[found.get_match().end()..].trim_start().starts_with("= require");
        !is_import && found.iter().skip(1).flatten().any(|name| name.as_str() == function)
    })
}

/// Whether two Java files could not be compiled together.
fn has_same_type(one: &SourceFile, other: &SourceFile) -> bool {
    let names = |file| java::outer_types(file).map(|(_, name)| name);
    one.grammar == Some(Grammar::Java)
        && names(&one.code)
            .any(|name| name == file_stem(&one.path) && names(&other.code).any(|it| it == name))
}
