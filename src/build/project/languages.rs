//! Holds a project to the suite's `languages`, since a build file can make a program of anything.

use memchr::memmem;

use super::super::Product;
use super::inputs::Inputs;
use super::sources::build_files;
use crate::files::File;
use crate::paths::{file_name, file_stem, is_header};
use crate::reason::Reason;
use crate::submission::{Program, SourceFile, language_of_script};
use crate::suite::{Assignment, Project, accepts};
use crate::syntax::Grammar;
use crate::text::{self, pattern};

/// How many files are followed from the one that is run.
const MOST_PARTS: usize = 32;

enum Finding {
    Certain(String),
    Unsure(String),
}

/// A program that was built.
pub struct Work<'a> {
    pub assignment: &'a Assignment,
    pub project: &'a Project,
    pub program: &'a Program,
    pub inputs: &'a Inputs,
    /// The starter's files, which are the instructor's in whatever language they are.
    pub starter: &'a [File],
}

impl Work<'_> {
    /// Fails the build of work in another language, and asks for a review where that is unsure.
    pub fn enforce(&self, product: &mut Product) {
        let accepted = &self.assignment.accepted_languages;
        let takes = format!("This assignment takes {}", text::list(accepted));
        match self.find(product) {
            None => return,
            Some(Finding::Certain(fact)) => product.notes.log = format!("{takes}, but {fact}.\n"),
            Some(Finding::Unsure(fact)) => {
                let message = format!("{takes}, but {fact}. A person must decide if it counts.");
                product.notes.log = format!("{message}\n");
                product.notes.doubt = Some((Reason::UnclearLanguage, message));
            }
        }
        product.is_built = false;
    }

    fn find(&self, product: &Product) -> Option<Finding> {
        let (foreign, parts) = (self.foreign_files(), self.parts(product));
        let is_new = |file: &&File| is_binary(file) && !self.inputs.files.contains(file);
        let binaries = Vec::from_iter(product.files.iter().filter(is_new));
        let is_compiled = self.program.entry().grammar.is_some_and(|grammar| !grammar.is_script());
        if let Some(finding) = self.find_cpp(product, &parts) {
            return Some(finding);
        }
        for (index, part) in parts.iter().enumerate().filter(|(_, part)| self.is_own(part)) {
            let Some(name) = language_of_script(part, self.assignment) else { continue };
            if !self.accepts(name) {
                let fact = format!("{} is a script in {name}", part.path);
                // Otherwise it may only start the program.
                let is_all = index == 0 && is_compiled && binaries.is_empty() && parts.len() == 1;
                let is_certain = is_all && !self.names_tool(part);
                return Some(if is_certain {
                    Finding::Certain(fact)
                } else {
                    Finding::Unsure(fact)
                });
            }
        }
        let is_used = |file: &File| {
            parts.iter().any(|part| self.is_own(part) && names(&part.bytes, file_name(&file.path)))
        };
        if let Some((file, name)) = foreign.iter().find(|(file, _)| is_used(file)) {
            return Some(Finding::Unsure(format!("the program uses {}, in {name}", file.path)));
        }
        let shows_source = |part: &&File| {
            let mut sources = self.inputs.files.iter().filter(|file| self.is_accepted(file));
            sources.any(|file| names(&part.bytes, file_name(&file.path)))
        };
        match parts.first() {
            Some(start) if !is_binary(start) && self.is_own(start) && is_compiled => {
                let starts_program = parts.iter().any(|it| is_binary(it)) || self.names_tool(start);
                let fact = format!("{} is a script that starts no compiled program", start.path);
                (!starts_program).then_some(Finding::Unsure(fact))
            }
            _ if !is_compiled || parts.iter().any(shows_source) => None,
            // Nothing shows what it was made of, so any file that the build names may be the work.
            _ => {
                let commands = build_files(self.inputs);
                let may_be_work = |(file, name): &&(&File, &str)| {
                    let grammar = self.assignment.languages.0[*name].grammar;
                    let fits = match grammar {
                        Some(Grammar::Cpp) => parts.iter().any(|part| has_cpp_symbols(part)),
                        Some(grammar) if grammar.is_script() => binaries.is_empty(),
                        _ => true,
                    };
                    fits && names(commands.as_bytes(), file_stem(&file.path))
                };
                let (file, name) = foreign.iter().find(may_be_work)?;
                Some(Finding::Unsure(format!("the build names {}, in {name}", file.path)))
            }
        }
    }

    /// C++ in a C program, whatever its file is called. C that `g++` compiled is still C.
    fn find_cpp(&self, product: &Product, parts: &[&File]) -> Option<Finding> {
        let (name, cpp) = self.assignment.languages.0.iter().find(|(_, it)| it.is_cpp())?;
        if self.accepts(name) || self.program.entry().grammar != Some(Grammar::C) {
            return None;
        }
        let signs = pattern!(concat!(
            r"#\s*include\s*<([a-z_]+|bits/stdc\+\+\.h)>|\busing\s+namespace\b|\bstd\s*::",
            r"|\btemplate\s*<\s*(class|typename)\b|\bclass\s+\w+\s*[{:]|[=(]\s*new\s+\w+\s*[\[(;{]"
        ));
        let is_named = |file: &File| {
            parts.iter().any(|part| is_binary(part) && names(&part.bytes, file_name(&file.path)))
        };
        let was_read = |file: &File| {
            let ending = format!("/{}", file.path);
            product.notes.compiled.iter().flatten().any(|it| format!("/{it}").ends_with(&ending))
        };
        let is_cpp_program = parts.iter().any(|part| has_cpp_symbols(part));
        let names_sources = self.inputs.files.iter().any(|it| self.is_accepted(it) && is_named(it));
        let used = self.inputs.own().filter(|file| was_read(file) && !self.is_handed_out(file));
        let findings = used.filter_map(|file| {
            let code = SourceFile::new(file, cpp).code;
            if !(is_cpp_program && signs.is_match(&code)) {
                return None;
            }
            let is_in_program = is_named(file) || (is_header(&file.path) && names_sources);
            let may_be_skipped = pattern!(r"__cplusplus|#\s*if\s+0").is_match(&code);
            Some(match is_in_program && !may_be_skipped {
                true => Finding::Certain(format!("{} is in C++", file.path)),
                false => Finding::Unsure(format!("the build uses {}, which has C++", file.path)),
            })
        });
        findings.min_by_key(|finding| matches!(finding, Finding::Unsure(_)))
    }

    /// The file that is run, and the scripts, programs and libraries that it names, and so on.
    fn parts<'p>(&self, product: &'p Product) -> Vec<&'p File> {
        let named = |word: &String| {
            product.files.iter().find(|file| file.path == word.trim_start_matches("./"))
        };
        let is_runnable =
            |file: &&File| file.bytes.starts_with(b"#!") || (file.executable && is_binary(file));
        let start = self.project.run.iter().find_map(named);
        let mut parts = Vec::from_iter(start.filter(|file| !self.is_accepted(file)));
        let mut next = 0;
        while let Some(part) = parts.get(next).copied() {
            for file in product.files.iter().filter(is_runnable) {
                // In a binary, a bare word is more likely a function or a message.
                let name = file_name(&file.path);
                let is_bare = is_binary(part) && !name.contains('.');
                let name = if is_bare { format!("/{name}") } else { name.into() };
                if parts.len() < MOST_PARTS && !parts.contains(&file) && names(&part.bytes, &name) {
                    parts.push(file);
                }
            }
            next += 1;
        }
        parts
    }

    /// The student's source in languages that are not taken, each with its language.
    fn foreign_files(&self) -> Vec<(&File, &str)> {
        let known = self
            .inputs
            .own()
            .filter(|file| !is_header(&file.path))
            .filter_map(|file| Some((file, self.assignment.languages.of(&file.path)?.0)));
        known.filter(|(file, name)| !self.accepts(name) && !self.is_handed_out(file)).collect()
    }

    /// Whether a script names a tool that builds or runs the program's language.
    fn names_tool(&self, script: &File) -> bool {
        let usual = self.assignment.languages.0[&self.program.language].programs();
        let listed = self.project.tools.iter().chain(self.project.build.first());
        let interpreter = script.bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let mut tools = usual.into_iter().chain(listed.map(|tool| file_name(tool)));
        tools.any(|tool| names(&script.bytes, tool) && !names(interpreter, tool))
    }

    fn accepts(&self, language: &str) -> bool {
        accepts(&self.assignment.accepted_languages, language)
    }

    fn is_accepted(&self, file: &File) -> bool {
        self.assignment.languages.of(&file.path).is_some_and(|(name, _)| self.accepts(name))
    }

    fn is_own(&self, file: &File) -> bool {
        self.inputs.provided.iter().all(|it| it.bytes != file.bytes) && !self.is_handed_out(file)
    }

    fn is_handed_out(&self, file: &File) -> bool {
        let mut namesakes =
            self.starter.iter().filter(|it| file_name(&it.path) == file_name(&file.path));
        namesakes.any(|it| text::normalise(&it.bytes) == text::normalise(&file.bytes))
    }
}

fn is_binary(file: &File) -> bool {
    file.bytes.contains(&0)
}

fn has_cpp_symbols(file: &File) -> bool {
    let marks = ["\0_Z", "libstdc++", "libc++", "St9exception"];
    is_binary(file) && marks.iter().any(|mark| memmem::find(&file.bytes, mark.as_bytes()).is_some())
}

/// Whether the name is there, and is not part of a longer one.
fn names(bytes: &[u8], name: &str) -> bool {
    let joins = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    memmem::find_iter(bytes, name.as_bytes()).any(|at| {
        (name.starts_with('/') || !bytes[..at].last().is_some_and(joins))
            && !bytes.get(at + name.len()).is_some_and(joins)
    })
}
