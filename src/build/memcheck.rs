//! The builds on which memory is checked, and the signs that a program works against the check.

use super::toolchain::is_own;
use super::{Builder, Runnable};
use crate::error::Result;
use crate::files::File;
use crate::language::{Language, Languages};
use crate::submission::SourceFile;
use crate::suite::Assignment;
use crate::syntax::Grammar;
use crate::text::{pattern, shell_line};

pub const VALGRIND: &str = "valgrind";

/// Runs a project's build with compilers that add the flags in `$1` to the project's own.
const WITH_FLAGS: &str = r#"
mkdir -p .grader-bin/memcheck || exit 1
for _name in gcc cc g++ c++ clang clang++; do
    _real=$(command -v $_name) || continue
    cat >.grader-bin/memcheck/$_name <<END
#!/bin/sh
for _word; do shift; [ "\$_word" = -static ] || [ "\$_word" = -s ] || set -- "\$@" "\$_word"; done
exec '$_real' "\$@" $1
END
    chmod +x .grader-bin/memcheck/$_name
done
shift
ASAN_OPTIONS=detect_leaks=0 PATH=$PWD/.grader-bin/memcheck:$PATH exec "$@"
"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemoryTool {
    /// It alone sees the bounds of local and global arrays.
    Sanitizer,
    /// It alone sees values that were never set, and it looks for leaks however a program ends.
    Valgrind,
}

impl MemoryTool {
    /// Those for a program in this language, or for one that has no source.
    pub fn all_for(language: Option<&Language>, program: &Runnable) -> &'static [Self] {
        match language.map(|language| language.grammar) {
            Some(Some(Grammar::C | Grammar::Cpp)) => &[Self::Sanitizer, Self::Valgrind],
            Some(Some(Grammar::Rust)) => &[Self::Valgrind],
            None if program.binary().is_some_and(File::is_elf) => &[Self::Valgrind],
            _ => &[],
        }
    }

    /// The assignment as it is built for this tool. An optimiser may take a fault out, but some code
    /// links only with one. `more` are further flags for C and C++.
    pub fn assignment(self, plain: &Assignment, is_optimised: bool, more: &str) -> Assignment {
        let mut flags =
            "-g -Wno-error -fno-omit-frame-pointer -fno-sanitize=all -U_FORTIFY_SOURCE \
                         -DGRADER_CHECKS_MEMORY"
                .to_owned();
        flags += if is_optimised { " -O1" } else { " -O0" };
        if self == Self::Sanitizer {
            flags += " -fsanitize=address -Dno_sanitize_address=unused -Dno_sanitize(x)=unused";
            // On some kernels a random address may lie where the sanitizer has its heap.
            let is_fixed = cfg!(target_os = "linux") && plain.project.is_none();
            flags += if is_fixed { " -no-pie" } else { "" };
        }
        flags.extend([" ", more]);
        let words = |flags: &str| Vec::from_iter(flags.split_whitespace().map(String::from));
        let mut assignment = plain.clone();
        if let Some(project) = &mut assignment.project {
            project.tools.extend(project.build.first().filter(|name| !is_own(name)).cloned());
            let start = ["/bin/sh", "-c", WITH_FLAGS, "sh", &shell_line(&words(&flags))];
            project.build.splice(..0, start.map(String::from));
        }
        for language in assignment.languages.0.values_mut() {
            let added = match language.grammar {
                Some(Grammar::C | Grammar::Cpp) => words(&flags),
                Some(Grammar::Rust) if is_optimised => words("-g -Cstrip=none"),
                Some(Grammar::Rust) => words("-g -Cstrip=none -Copt-level=0"),
                _ => continue,
            };
            // Last, so that they win. A built-in command is known by its words, so it stays as it is.
            let is_built_in = Languages::built_in().0.values().any(|it| it.build == language.build);
            let list = if is_built_in { &mut language.flags } else { &mut language.build };
            list.get_or_insert_default().extend(added);
            for list in [&mut language.build, &mut language.flags].into_iter().flatten() {
                list.retain(|word| !["-static", "-s"].contains(&word.as_str()));
            }
        }
        assignment
    }
}

impl Builder {
    pub fn valgrind(&self) -> Result<Runnable> {
        Runnable::stage(self, &[], vec![VALGRIND.to_owned()], &[])
    }
}

impl Runnable {
    /// The machine code that its command starts, if it does not start a script or an interpreter.
    pub fn binary(&self) -> Option<&File> {
        let path = self.program().strip_prefix("{folder}/")?.trim_start_matches("./");
        self.files.iter().find(|file| file.path == path && !file.bytes.starts_with(b"#!"))
    }

    fn holds(&self, bytes: impl AsRef<[u8]>) -> bool {
        self.binary().is_some_and(|it| memchr::memmem::find(&it.bytes, bytes.as_ref()).is_some())
    }

    pub fn suits(&self, tool: MemoryTool) -> bool {
        match tool {
            MemoryTool::Sanitizer => self.holds("__asan_init"),
            // It sees no allocation in a program that is linked statically.
            MemoryTool::Valgrind => self.holds("/ld-") && !self.holds("__asan_init"),
        }
    }

    /// What it has that can switch a checker off or tell that one is there. Macros can hide a name in
    /// the `sources`, but not in the binary.
    pub fn hindrance(&self, sources: &[SourceFile]) -> Option<String> {
        let names = pattern!(concat!(
            r"\b(_*no_sanitize\w*|_*no_address_safety\w*|disable_sanitizer\w*|__([al]san|sanitizer)_\w+",
            r"|__SANITIZE_\w+|address_sanitizer|VALGRIND_[A-Z_]+|RUNNING_ON_VALGRIND|(?i:grader)_\w+)"
        ));
        let strings = pattern!(
            r#""([AL]SAN_OPTIONS|LD_PRELOAD|vgpreload|\.grader-)[\w-]*"|#\s*(line\s+)?\d+\s+"(/|.*grader).*""#
        );
        let in_source = sources.iter().find_map(|file| {
            Some(names.find(&file.code).or_else(|| strings.find(&file.text))?.as_str())
        });
        let hooks =
            ["__lsan_", "__asan_default_", "__asan_on_error", "__asan_unpoison_memory_region"];
        let has_runtime = self.holds("AddressSanitizer");
        let in_binary = || hooks.into_iter().find(|name| !has_runtime && self.holds(name));
        let request = self.holds(b"\x48\xc1\xc7\x03\x48\xc1\xc7\x0d\x48\xc1\xc7\x3d");
        let name =
            in_source.or_else(in_binary).map(|name| format!("`{}`", crate::text::clip(name, 1)));
        name.or_else(|| request.then(|| "a request to Valgrind".to_owned()))
    }
}
