//! What is forgiven in code that was written for another compiler or another set-up.

use std::collections::BTreeSet;

use super::command::suites_flags;
use super::edits::Edits;
use super::library::header_of;
use super::supplied::Supplied;
use super::units::is_only_main;
use super::unoptimised::Unoptimised;
use super::{blame, linker};
use crate::language::Language;
use crate::paths::{file_name, is_header};
use crate::submission::{Program, SourceFile};
use crate::syntax;
use crate::text::{list, pattern};

pub const RENAMED_MAIN: &str = "main_of_the_submission";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fixes {
    pub is_allowed: bool,
    /// The student's bytes are built just as they came.
    pub is_untouched: bool,
    pub headers: BTreeSet<&'static str>,
    pub using_namespace: bool,
    pub microsoft_library: bool,
    pub microsoft_exception: bool,
    pub permissive: bool,
    /// The flag that makes a newer compiler accept what GCC 12 did.
    pub older_rules: Option<&'static str>,
    pub spare_files: bool,
    /// Without the flags that we add to the suite's.
    pub is_plain: bool,
    pub unoptimised: Unoptimised,
    /// A provided object has the `main`.
    pub main_is_linked: bool,
    /// The instructor's headers of C are read as `extern "C"`.
    pub c_linkage: bool,
    /// The files that have only a `main` are left out.
    pub without_tests: bool,
    /// The instructor's `main` is compiled after the student's headers.
    pub shows_headers: bool,
    /// A provided object is not position-independent.
    pub no_pie: bool,
    /// The names that both the harness and the student define are settled.
    pub settles_clashes: bool,
    /// The harness's names that a student's header has too.
    pub renamed: BTreeSet<String>,
    /// An index into the language's standards.
    pub standard: usize,
}

impl Fixes {
    pub fn untouched() -> Self {
        Self { is_untouched: true, ..Self::default() }
    }

    /// Those that the text is sure to need, which saves a build that would fail.
    pub fn predicted(program: &Program, language: &Language) -> Self {
        if language.accommodate == Some(false) {
            return Self::default();
        }
        let any = |test: &dyn Fn(&SourceFile) -> bool| program.files.iter().any(|file| test(file));
        let is_portable = program.mentions("_WIN32") || program.mentions("_MSC_VER");
        let calls_cmd = pattern!(
            r#"(?i)\bsystem\s*\(\s*"\s*(cls|clear|pause|color|title|chcp|mode|timeout)\b"#
        );
        let is_cpp = language.is_cpp();
        let needs_microsoft = |word: &String| is_microsofts(word) && !program.defines(word);
        let throws_text = pattern!(r"\bthrow\s+(new\s+)?(std\s*::\s*)?exception\s*\(\s*[^)\s]");
        let mut fixes = Self {
            is_allowed: true,
            microsoft_library: any(&|file| calls_cmd.is_match(&file.text))
                || (!is_portable && any(&|file| file.words.iter().any(needs_microsoft))),
            microsoft_exception: is_cpp && any(&|file| throws_text.is_match(&throws(file))),
            ..Self::default()
        };
        let includes =
            |names: &[&str]| any(&|file| file.includes().any(|spelt| names.contains(&spelt)));
        let may_have_using = program.mentions("using") || program.mentions("define");
        let is_undeclared = !includes(&["iostream", "bits/stdc++.h", "console.h", "simpio.h"])
            || (is_used_bare("cout", program) && !may_have_using);
        if is_cpp && program.entry().words.contains("cout") && is_undeclared {
            fixes.learn_names("error: 'cout' was not declared", program, true);
        }
        fixes
    }

    pub fn forces_headers(&self) -> bool {
        self.microsoft_library || self.microsoft_exception || !self.headers.is_empty()
    }

    pub fn is_usual_dialect(&self) -> bool {
        self.standard == 0
            && !self.spare_files
            && !self.c_linkage
            && !self.without_tests
            && !self.shows_headers
            && self.renamed.is_empty()
    }

    /// Adds what a failed build's log calls for. False if there is nothing more to try.
    pub fn learn(&mut self, log: &str, program: &Program, language: &Language) -> bool {
        let before = self.clone();
        if self.older_rules.is_none() {
            self.older_rules = older_rules(log, language);
            // Nothing else is guessed yet, since GCC 12 may have needed nothing else.
            if self.older_rules.is_some() {
                return true;
            }
        }
        self.spare_files |= log.contains("undefined reference") && !program.spare.is_empty();
        if self.is_allowed {
            self.learn_names(log, program, language.is_cpp());
            let mut errors = log.lines().filter(|line| line.contains("error:"));
            let is_only_lax = errors.all(|line| line.contains("[-fpermissive]"));
            // Other errors come first, as they often bring this kind in their wake.
            self.permissive |= *self == before && is_only_lax && log.contains("[-fpermissive]");
        }
        let has_choice = language.build.iter().flatten().any(|word| word.contains("{standard}"))
            && !language.flags.iter().flatten().any(|it| it.starts_with("-std=") || it == "-ansi");
        let slip = pattern!(
            r"\A(?:.*\n)*?.*error: (expected [‘'][;)}]|.*No such file|missing terminating|stray)"
        );
        let is_plain_slip = slip.is_match(log) && log.matches("error:").count() == 1;
        if *self == before && has_choice && !is_plain_slip && !linker::has_failed(log) {
            let last = language.standards.iter().flatten().count().saturating_sub(1);
            self.standard = last.min(self.standard + 1);
        }
        *self != before
    }

    /// Like [`Self::learn`], for a program that does not link with the instructor's code.
    pub fn learn_joining(&mut self, log: &str, program: &Program, supplied: &Supplied) -> bool {
        if supplied.files.is_empty() {
            return false;
        }
        let before = self.clone();
        let is_undefined = log.contains("undefined reference");
        let (tests, others): (Vec<_>, Vec<_>) =
            program.files.iter().partition(|it| is_only_main(it));
        let is_in_headers = !others.is_empty() && others.iter().all(|file| is_header(&file.path));
        let may_drop_tests = is_in_headers && !tests.is_empty() && !self.without_tests;
        let has_broken_test = !others.is_empty()
            && blame::first_error(log).is_some_and(|at| tests.iter().any(|it| it.path == at.0));
        if has_broken_test && !self.without_tests {
            // Other standards were tried only for the sake of that file.
            (self.without_tests, self.standard) = (true, 0);
        } else if pattern!(r"recompile with -fPI[CE]").is_match(log) && !self.no_pie {
            self.no_pie = true;
        } else if pattern!(r"multiple definition of .main'").is_match(log) {
            self.main_is_linked |= supplied.files.iter().any(|file| file.path.ends_with(".o"));
        } else if is_undefined && !self.c_linkage && supplied.may_mix_languages() {
            self.c_linkage = true;
        } else if may_drop_tests && (is_undefined || log.contains("multiple definition")) {
            self.without_tests = true;
        } else if log.contains("multiple definition") && !self.settles_clashes {
            self.settles_clashes = true;
        } else {
            self.shows_headers |= is_undefined && is_in_headers;
        }
        *self != before
    }

    fn learn_names(&mut self, log: &str, program: &Program, is_cpp: bool) {
        let unknown = pattern!(concat!(
            r"error: .*(not declared|not been declared|does not name|not a member|incomplete type|undeclared|unknown type",
            r"|no template named|not a template|no member named|implicit declaration|no matching function)"
        ));
        let mut is_any_unknown = false;
        for line in log.lines().filter(|line| unknown.is_match(line)) {
            let complaint = line.split_once("error: ").map_or(line, |(_, rest)| rest);
            let complaint = complaint.split("did you mean").next().unwrap_or(complaint);
            let quoted = complaint.split_once(['‘', '\'']).map_or("", |(_, rest)| rest);
            let quoted = quoted.split(['’', '\'']).next().unwrap_or(quoted);
            for name in syntax::words(quoted).filter(|name| !is_own(name, program)) {
                self.microsoft_library |= is_microsofts(name);
                let Some(header) = header_of(name).filter(|header| is_cpp || header.suits_c())
                else {
                    continue;
                };
                let has_it = |file: &SourceFile| file.includes().any(|spelt| spelt == header.name);
                if header.is_stand_in() || !program.files.iter().all(|file| has_it(file)) {
                    self.headers.insert(header.name);
                }
                self.using_namespace |= header.is_in_std() && is_used_bare(name, program);
                is_any_unknown = true;
            }
        }
        self.microsoft_exception |= is_cpp && log.contains("std::exception::exception(const");
        if is_any_unknown {
            self.add_headers_for_all(program, is_cpp);
        }
    }

    /// One missing header hides others from the compiler, and each round costs a build.
    fn add_headers_for_all(&mut self, program: &Program, is_cpp: bool) {
        let telling =
            pattern!(r"(?:^|[^.\w>])(?:std::(\w+)|(\w+)\s*(?:<\s*\w[^;=(|&]*>|\(|<<\s|>>\s))");
        for file in &program.files {
            let names = telling.captures_iter(&file.code).filter_map(|it| it.get(1).or(it.get(2)));
            let names = names.map(|name| name.as_str()).filter(|name| !is_own(name, program));
            let is_collection = |name: &str| {
                ["Vector", "Set", "Map", "Stack", "Queue", "Grid"].iter().any(|kind| {
                    file.code.contains(&format!("{kind}<"))
                        && name.ends_with(&format!("/{}.h", kind.to_lowercase()))
                })
            };
            let is_included = |name: &str| {
                let in_cpp = format!("c{}", name.trim_end_matches(".h"));
                file.includes().any(|spelt| spelt == file_name(name) || spelt == in_cpp)
            };
            for header in names.filter_map(header_of).filter(|header| is_cpp || header.suits_c()) {
                let is_wanted = !header.is_stand_in() || is_collection(header.name);
                if is_wanted && !is_included(header.name) {
                    self.headers.insert(header.name);
                }
            }
        }
    }

    /// Makes the changes, and returns a phrase for each.
    pub fn apply(
        &self,
        edits: &mut Edits,
        forced: &mut String,
        flags: &mut Vec<String>,
    ) -> Vec<String> {
        let mut phrases = Vec::new();
        let (stand_ins, standard): (Vec<&str>, Vec<&str>) =
            self.headers.iter().partition(|name| name.contains('/'));
        forced.extend(standard.iter().chain(&stand_ins).map(|name| format!("#include <{name}>\n")));
        if !standard.is_empty() {
            let headers = list(standard.iter().map(|name| format!("<{name}>")));
            phrases.push(format!("missing includes: {headers}"));
        }
        for name in stand_ins {
            phrases.push(format!("a stand-in for {}, which was not included", file_name(name)));
        }
        if self.microsoft_library {
            *forced += "#include <windows/msvc.h>\n";
            phrases.push("Microsoft's C library and console commands".into());
        }
        if self.microsoft_exception {
            *forced += "#include <windows/msvc_exception.h>\n";
            phrases.push("Microsoft's exception(\"text\")".into());
        }
        if self.using_namespace {
            *forced += "namespace std {} using namespace std;\n";
            phrases.push("missing `using namespace std`".into());
        }
        if self.permissive {
            flags.push("-fpermissive".into());
            phrases.push("built with -fpermissive".into());
        }
        if let Some(flag) = self.older_rules {
            flags.push(flag.into());
            phrases.push(format!("built with {flag}, as older compilers accept this code"));
        }
        if self.is_allowed && mend_main(edits) {
            phrases.push("`void main`".into());
        }
        phrases
    }
}

/// GCC 14 and 15 turned these into errors. The flag leaves them to any `-Werror` of the suite's.
fn older_rules(log: &str, language: &Language) -> Option<&'static str> {
    let lax_c = pattern!(concat!(
        r"error: .*\[-W(implicit-int|implicit-function-declaration|int-conversion",
        r"|incompatible-pointer-types|return-mismatch|declaration-missing-parameter-type)\]"
    ));
    if pattern!(r"error: .*\[-Wtemplate-body\]").is_match(log) {
        return Some("-Wno-template-body");
    }
    let is_forbidden = suites_flags(language).any(|flag| flag == "-pedantic-errors");
    (lax_c.is_match(log) && !is_forbidden).then_some("-fpermissive")
}

fn is_own(name: &str, program: &Program) -> bool {
    program.files.iter().any(|file| file.definitions.iter().any(|own| own.name == name))
}

fn is_microsofts(name: &str) -> bool {
    let names = "scanf_s sscanf_s fscanf_s printf_s fprintf_s sprintf_s vsprintf_s gets_s fopen_s localtime_s memcpy_s strcat_s \
        strcpy_s strncat_s strncpy_s strnlen_s strtok_s _itoa_s _stricmp _strdup _countof __int64 __int32 errno_t";
    syntax::is_in(name, names)
}

/// The lines that throw, with their strings still in them.
fn throws(file: &SourceFile) -> String {
    let lines = file.code.split('\n').zip(file.text.split('\n'));
    lines.filter(|(code, _)| code.contains("throw")).map(|(_, line)| line).collect()
}

/// Whether some file relies on a `using` that it does not have.
fn is_used_bare(name: &str, program: &Program) -> bool {
    program.files.iter().any(|file| {
        let is_word = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
        let bare = file.code.match_indices(name).map(|(at, _)| at).find(|&at| {
            let (before, after) = (&file.code[..at], &file.code[at + name.len()..]);
            let is_directive =
                before.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('#'));
            let is_joined = before.ends_with(is_word) || after.starts_with(is_word);
            !is_directive && !is_joined && !before.ends_with(['.', ':'])
        });
        bare.is_some_and(|at| !pattern!(r"using\s+namespace\s+std").is_match(&file.code[..at]))
    })
}

/// Calls a `void main` from a proper one, which also gives the program an exit status of 0.
fn mend_main(edits: &mut Edits) -> bool {
    let mut is_mended = false;
    for (index, file) in edits.files() {
        let Some(main) = file.main().filter(|main| main.returns == "void") else { continue };
        if edits.replace(index, main.name_span.clone(), RENAMED_MAIN) {
            let arguments = ["argc", "argv"][..main.parameters.len().min(2)].join(", ");
            edits.append(index, &format!("int main(int argc, char** argv) {{ (void)argc, (void)argv; {RENAMED_MAIN}({arguments}); return 0; }}"));
            is_mended = true;
        }
    }
    is_mended
}
