//! The compiler's command: what the suite asks for, and what we add to it.

use super::super::Job;
use super::super::compiler::fill;
use super::fixes::Fixes;
use super::unoptimised::Unoptimised;
use crate::language::{Language, Languages};
use crate::text::list;

/// The words of the built-in commands that an instructor never asked for.
const ADDITIONS: [&str; 3] = ["-O2", "-pthread", "-Wreturn-type"];

fn has_built_in_command(language: &Language) -> bool {
    Languages::built_in().0.values().any(|built_in| built_in.build == language.build)
}

/// The flags that the instructor wrote.
pub fn suites_flags(language: &Language) -> impl Iterator<Item = &str> {
    let command = language.build.iter().filter(|_| !has_built_in_command(language));
    command.chain(&language.flags).flatten().map(String::as_str)
}

impl Job<'_, '_> {
    pub(super) fn has_additions(&self) -> bool {
        has_built_in_command(self.language)
    }

    fn suites_level(&self) -> Option<&str> {
        suites_flags(self.language).filter(|flag| flag.starts_with("-O")).last()
    }

    pub(super) fn is_optimised_by_suite(&self) -> bool {
        self.suites_level().is_some_and(|level| level != "-O0")
    }

    pub(super) fn renames_main(&self) -> bool {
        suites_flags(self.language).any(|flag| flag.trim_start_matches("-D").starts_with("main="))
            || self.harness.is_some_and(|harness| harness.function == "main")
    }

    fn standard(&self, fixes: &Fixes) -> &str {
        self.language.standards.iter().flatten().nth(fixes.standard).map_or("", String::as_str)
    }

    /// For the report: how the command differs from the usual one.
    pub(super) fn phrases(&self, fixes: &Fixes) -> Vec<String> {
        let mut phrases = Vec::new();
        if fixes.standard > 0 {
            phrases.push(format!("built with {}", self.standard(fixes)));
        }
        if fixes.is_plain {
            let was_used = |word: &&str| {
                self.compiler.template.iter().any(|own| own == word)
                    && (*word != "-O2" || self.suites_level().is_none())
            };
            let additions = list(ADDITIONS.into_iter().filter(was_used));
            phrases.push(format!("built without the grader's own {additions}"));
        }
        phrases
    }

    pub(super) fn command(
        &self,
        fixes: &Fixes,
        mut flags: Vec<String>,
        inputs: &[String],
        output: &str,
    ) -> Vec<String> {
        flags.extend(self.language.flags.iter().flatten().cloned());
        let mut template = self.compiler.template.clone();
        if self.has_additions() {
            if fixes.is_plain {
                template.retain(|word| !ADDITIONS.contains(&word.as_str()));
                template.push("-lpthread".into());
            } else if self.suites_level().is_some() || fixes.unoptimised == Unoptimised::All {
                template.retain(|word| word != "-O2");
            }
        }
        // A suite's own command may have left no place for the flags that a harness needs.
        let has_place = template.iter().any(|word| word == "{flags}");
        let inputs = if has_place { inputs.to_vec() } else { [&flags, inputs].concat() };
        let libraries = self.language.libraries.as_deref().unwrap_or_default();
        let values = [("{standard}", self.standard(fixes)), ("{output}", output)];
        let lists = [("{flags}", &flags[..]), ("{sources}", &inputs), ("{libraries}", libraries)];
        fill(&template, &values, &lists).into_iter().filter(|word| !word.is_empty()).collect()
    }
}
