//! Puts the lines of a call at the end of the student's file that has most of what they name.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::sources::{Source, Sources};
use super::{Dialect, quoted};
use crate::build::native::driver::driver_path;
use crate::build::native::edits::Edits;
use crate::build::native::library::header_of;
use crate::build::native::units::{Units, with_included};
use crate::call::{Code, Target};
use crate::files::File;
use crate::paths::{file_name, is_header};
use crate::submission::SourceFile;
use crate::syntax::{Grammar, c_tokens, is_in};
use crate::text::pattern;

/// The compiler's errors name this file, and quote from it.
const SHOWN_AS: &str = ".grader/call";

/// A suite's `-Werror` is meant for the student's code.
const HARMLESS: &str = "unused-variable unused-but-set-variable unused-value unused-result unused-local-typedefs \
                        pedantic shadow sign-compare conversion sign-conversion vla";

/// One file that the compiler is given, and the calls that go at its end.
struct Host<'a> {
    /// `None` for the wrapper around headers.
    unit: Option<&'a SourceFile>,
    /// All that it includes, and itself.
    seen: Vec<&'a Source<'a>>,
    text: String,
}

/// Returns the files to add.
pub fn join(
    dialect: &dyn Dialect,
    targets: &[Target],
    sources: &Sources,
    units: &Units,
    edits: &mut Edits,
) -> Vec<File> {
    let mut hosts =
        Vec::from_iter(units.sources.iter().map(|&it| Host::new(Some(it), &[it], sources)));
    hosts.extend(units.wrapper.is_some().then(|| Host::new(None, &units.wrapped, sources)));
    let mut files = Vec::new();
    for (number, target) in targets.iter().enumerate() {
        let Target::Code(code) = target else { continue };
        let whole = format!("{}\n{}\n", code.setup.trim_end(), code.last);
        let tokens = Vec::from_iter(c_tokens(&whole));
        // Of equals, the first.
        if let Some(host) = hosts.iter_mut().rev().max_by_key(|host| host.score(&tokens)) {
            host.add(dialect, code, number, &tokens, sources);
        }
        // Errors are shown only of a call that is built alone.
        files = vec![File::new(SHOWN_AS, whole.trim_start_matches('\n').to_owned())];
    }
    for (number, host) in hosts.iter().enumerate().filter(|(_, host)| !host.text.is_empty()) {
        let path = driver_path(&format!("code{number}"));
        let index =
            edits.files().find(|(_, file)| host.unit.is_some_and(|it| it.path == file.path));
        // By a relative path, since a system header would hide the call of an undeclared function.
        let include =
            |from: &str| format!("#include \"{}{path}\"", "../".repeat(from.matches('/').count()));
        if let Some((index, file)) = index {
            edits.append(index, &include(&file.path));
        } else if let Some(wrapper) = &units.wrapper {
            files.push(File::new(
                &wrapper.path,
                [&wrapper.bytes, include(&wrapper.path).as_bytes(), b"\n"].concat(),
            ));
        }
        let mut text = String::from_iter(
            HARMLESS.split(' ').map(|it| format!("#pragma GCC diagnostic ignored \"-W{it}\"\n")),
        );
        if dialect.grammar() == Grammar::C {
            text += "#pragma GCC diagnostic ignored \"-Wdeclaration-after-statement\"\n\
                     #pragma GCC diagnostic error \"-Wimplicit-function-declaration\"\n";
        }
        files.push(File::new(path, text + &host.text));
    }
    files
}

/// The names that it uses by themselves, and not as members, each between the tokens beside it.
fn names<'a>(tokens: &'a [&'a str]) -> impl Iterator<Item = [&'a str; 3]> {
    let token = |at: Option<usize>| at.and_then(|at| tokens.get(at)).copied().unwrap_or_default();
    let all =
        (0..tokens.len()).map(move |at| [at.checked_sub(1), Some(at), Some(at + 1)].map(token));
    all.filter(|[before, name, _]| {
        !is_in(before, ". ->")
            && pattern!(r"\A[^\W\d]\w*\z").is_match(name)
            && !is_in(name, KEYWORDS)
    })
}

const KEYWORDS: &str = "int long short char float double unsigned signed void const static struct class enum auto std \
                        using namespace";

impl<'a> Host<'a> {
    fn new(unit: Option<&'a SourceFile>, roots: &[&'a SourceFile], sources: &'a Sources) -> Self {
        let mut host = Self { unit, seen: Vec::new(), text: String::new() };
        host.see(roots, sources);
        host
    }

    fn see(&mut self, roots: &[&'a SourceFile], sources: &'a Sources) {
        let files = with_included(roots, &Vec::from_iter(sources.all().map(|it| it.file)));
        self.seen.extend(
            sources.all().filter(|source| files.iter().any(|it| it.path == source.file.path)),
        );
    }

    fn has_name(&self, name: &str) -> bool {
        self.seen.iter().any(|source| source.has_name(name))
    }

    /// Only the file that defines a thing is sure to see all of it.
    fn score(&self, tokens: &[&str]) -> usize {
        let defines = |name: &str| {
            let mut functions = self.seen.iter().flat_map(|it| &it.declared.functions);
            functions
                .any(|it| it.head.name == name || it.head.qualifiers.iter().any(|it| it == name))
        };
        let names = BTreeSet::from_iter(names(tokens).map(|[_, name, _]| name));
        names
            .into_iter()
            .map(|name| 2 * usize::from(self.has_name(name)) + usize::from(defines(name)))
            .sum()
    }

    fn include_own(&mut self, source: &'a Source, sources: &'a Sources) {
        _ = writeln!(self.text, "#include \"../../{}\"", source.file.path);
        self.see(&[source.file], sources);
    }

    /// Out of the reach of a macro such as `#define int long long`.
    fn include_library(&mut self, header: &str) {
        let line = format!("#include <{header}>\n");
        if self.text.contains(&line) {
            return;
        }
        let macros = self.seen.iter().flat_map(|source| source.macros());
        let macros =
            BTreeSet::from_iter(macros.filter(|name| !name.starts_with('_') && *name != "NDEBUG"));
        self.text
            .extend(macros.iter().map(|it| format!("#pragma push_macro(\"{it}\")\n#undef {it}\n")));
        self.text += &line;
        self.text.extend(macros.iter().map(|it| format!("#pragma pop_macro(\"{it}\")\n")));
    }

    /// Moves the setup's includes out of the function, and returns the rest, line for line.
    fn take_includes(&mut self, setup: &str, sources: &'a Sources) -> String {
        let include = pattern!(r#"(?m)^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)[>"].*"#);
        for found in include.captures_iter(setup) {
            let is_named =
                |it: &&Source| file_name(&it.file.path).eq_ignore_ascii_case(file_name(&found[1]));
            // It may have no guard against a second reading.
            if self.seen.iter().any(|it| is_named(it) || it.file.includes_file(&found[1])) {
                continue;
            }
            match sources.all().find(is_named) {
                Some(source) if is_header(&source.file.path) => self.include_own(source, sources),
                // A source is linked, and a student who has all in one file needs no header.
                _ if found[0].contains('"') => {}
                _ => self.include_library(&found[1]),
            }
        }
        include.replace_all(setup, "").into_owned()
    }

    /// Declares a name that another of the program's files has.
    fn borrow(&mut self, name: &str, sources: &'a Sources) {
        if let Some(header) = sources.all().find(|it| is_header(&it.file.path) && it.has_name(name))
        {
            return self.include_own(header, sources);
        }
        for function in sources.all().flat_map(|source| &source.declared.functions) {
            let head = &function.head;
            let is_plain =
                function.scopes.is_empty() && head.qualifiers.is_empty() && !head.is_lambda;
            let line = format!("{};\n", head.text);
            if head.name == name && is_plain && !head.has("static") && !self.text.contains(&line) {
                self.text += &line;
            }
        }
    }

    /// Includes the library's headers that the call takes for granted, and returns the `using`s that it does.
    fn supply_library(&mut self, is_cpp: bool, tokens: &[&str], sources: &Sources) -> String {
        let mut usings = BTreeSet::new();
        for [before, name, after] in names(tokens) {
            let is_truth = is_in(name, "bool true false");
            let Some(header) = header_of(if is_truth { "bool" } else { name }) else { continue };
            let is_theirs = before != "::" && (self.has_name(name) || sources.defines(name));
            // Such as `count = 0`, or `time` with no brackets.
            let is_variable = after == "="
                || (after != "(" && is_in(name, "time clock log exp floor round system free"));
            let suits = !header.is_stand_in() && if is_cpp { !is_truth } else { header.suits_c() };
            if suits && !is_theirs && !is_variable {
                self.include_library(header.name);
                usings.extend(
                    (header.is_in_std() && before != "::" && after != "::")
                        .then(|| format!("using std::{name}; ")),
                );
            }
        }
        String::from_iter(usings)
    }

    fn add(
        &mut self,
        dialect: &dyn Dialect,
        code: &Code,
        number: usize,
        tokens: &[&str],
        sources: &'a Sources,
    ) {
        let setup = self.take_includes(code.setup.trim_end().trim_start_matches('\n'), sources);
        for [_, name, _] in names(tokens) {
            if !self.has_name(name) && (header_of(name).is_none() || sources.defines(name)) {
                self.borrow(name, sources);
            }
        }
        let mut usings = self.supply_library(dialect.grammar() == Grammar::Cpp, tokens, sources);
        if dialect.grammar() == Grammar::Cpp {
            // Under `using namespace std`, the library's `swap` would stand in for a student's that does not fit.
            let called =
                names(tokens).filter(|[before, _, after]| *before != "::" && *after == "(");
            let is_own = |name: &&str| self.seen.iter().any(|it| it.file.has_free_function(name));
            let own = BTreeSet::from_iter(called.map(|[_, name, _]| name).filter(is_own));
            let is_global = |name: &&str| {
                let mut functions = self.seen.iter().flat_map(|it| &it.declared.functions);
                functions.any(|it| {
                    it.head.name == *name && it.scopes.is_empty() && it.head.qualifiers.is_empty()
                })
            };
            usings
                .extend(own.into_iter().filter(is_global).map(|name| format!("using ::{name}; ")));
        }
        let line = code.setup.trim_end().trim_start_matches('\n').lines().count() + 1;
        let last = format!("\n#line {line} \"{SHOWN_AS}\"\n{}\n", code.last);
        let reply =
            if code.last.trim().is_empty() { String::new() } else { dialect.reply_with(&last) };
        let id = quoted(&code.id);
        _ = writeln!(
            self.text,
            "static void grader_code_{number}(void) {{ {usings} {{\n#line 1 \"{SHOWN_AS}\"\n{setup}\n\
             ; grader_end_setup(); {{ {reply} }} }} }}\n\
             __attribute__((__constructor__)) static void grader_add_code_{number}(void) {{\n\
             grader_add_code({id}, grader_code_{number}); }}"
        );
    }
}
