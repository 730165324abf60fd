//! Picks one of the programs in a submission.

use super::{Choice, Search};
use crate::paths::file_stem;
use crate::submission::Submission;
use crate::submission::claims::{Claim, is_named};
use crate::submission::programs::Program;
use crate::suite::{AssignmentSigns, accepts};
use crate::syntax;

impl Search<'_, '_> {
    pub(super) fn choose_program(&self, mut programs: Vec<Program>) -> Choice<Program> {
        let own_signs =
            self.suite.signs.iter().find(|signs| signs.assignment == self.assignment.name);
        let claim = |program: &Program, signs: &AssignmentSigns| {
            let defines =
                |function: &String| program.files.iter().any(|file| file.defines(function));
            let text: String = program.files.iter().map(|file| file.text.as_str()).collect();
            let is_listed = signs
                .files
                .iter()
                .any(|wanted| program.files.iter().any(|file| is_named(&file.path, wanted)));
            Claim {
                is_listed,
                ..Claim::new(
                    signs,
                    &program.entry().path,
                    signs.functions.iter().any(defines),
                    &text,
                )
            }
        };
        if programs.len() > 1
            && let Some(starter) = &self.assignment.starter
            && let Ok(starter) = Submission::read(starter, &[])
        {
            let untouched = self.programs_in(&starter.files);
            prefer(&mut programs, |program| {
                !untouched.iter().any(|starter| starter.has_same_text(program))
            });
        }
        prefer(&mut programs, |program| {
            !program.is_auxiliary()
                || own_signs.is_some_and(|signs| claim(program, signs).is_strong())
        });
        let (mut programs, is_sure) = self.keep_own(programs, |program, signs| {
            accepts(&signs.languages, &program.language).then(|| claim(program, signs))
        });

        let harness = |program: &Program| self.assignment.harnesses.get(&program.language);
        let has_function = |program: &Program| {
            harness(program).is_some_and(|harness| {
                program.files.iter().any(|file| file.defines(&harness.function))
            })
        };
        prefer(&mut programs, |program| {
            own_signs.is_some_and(|signs| claim(program, signs).is_listed)
        });
        prefer(&mut programs, |program| !program.is_auxiliary());
        // A file of loose functions does not rival a program, but a script in another language may.
        prefer(&mut programs, |program| {
            let is_script = program.entry().grammar.is_none_or(syntax::Grammar::is_script);
            is_script || program.entry().declares_start() || has_function(program)
        });
        prefer(&mut programs, |program| {
            harness(program).is_some_and(|harness| !harness.optional) && has_function(program)
        });
        // A suite of one assignment does not know of the others whose work may lie beside this.
        if self.suite.signs.len() == 1 {
            let is_claimed = |program: &Program| {
                own_signs.is_some_and(|signs| claim(program, signs).is_strong())
            };
            prefer(&mut programs, |program| is_claimed(program) || is_usual_entry(program));
        }
        let mut distinct: Vec<Program> = Vec::new();
        for program in programs {
            if !distinct.iter().any(|known| known.has_same_text(&program)) {
                distinct.push(program);
            }
        }
        // One that is named for the job beats a script of another name, though not its own twin.
        let is_named_for_it = |program: &Program| {
            let stem = file_stem(&program.entry().path).to_lowercase();
            is_usual_entry(program) || stem == self.assignment.name.to_lowercase()
        };
        let stems: Vec<String> = distinct
            .iter()
            .filter(|p| is_named_for_it(p))
            .map(|p| file_stem(&p.entry().path).to_lowercase())
            .collect();
        prefer(&mut distinct, |program| {
            stems.iter().any(|stem| file_stem(&program.entry().path).to_lowercase().contains(stem))
        });
        Choice::of(distinct, is_sure)
    }
}

fn is_usual_entry(program: &Program) -> bool {
    ["main", "__main__", "solution"]
        .contains(&file_stem(&program.entry().path).to_lowercase().as_str())
}

/// Keeps the items that pass, unless none does.
fn prefer<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if items.len() > 1 && items.iter().any(&passes) {
        items.retain(passes);
    }
}
