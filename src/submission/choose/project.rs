//! Leaves the choice between a project's programs to its build file.

use super::Search;
use crate::paths::{file_name, file_stem, folder_of};
use crate::submission::kinds::is_build_file;
use crate::submission::programs::Program;
use crate::syntax::Grammar;
use crate::text;

impl Search<'_, '_> {
    /// Programs that are built by one command in one folder give one result, so one stands for all.
    pub(super) fn leave_to_build(&self, programs: &mut Vec<Program>) {
        let (Some(project), [first, _, ..]) = (&self.assignment.project, &programs[..]) else {
            return;
        };
        let provided = self.assignment.provided.iter().find(|file| is_build_file(&file.path));
        let own = |program: &Program| {
            let files = self.submission.files.iter().filter(|file| {
                is_build_file(&file.path) && program.entry().path.starts_with(folder_of(&file.path))
            });
            files.min_by_key(|file| folder_of(&file.path).len()).filter(|_| provided.is_none())
        };
        let home =
            |it: &Program| folder_of(own(it).map_or(&it.entry().path, |own| &own.path)).to_owned();
        if programs.iter().any(|program| home(program) != home(first)) {
            return;
        }
        let recipe = provided.or(own(first)).map(|it| text::decode(&it.bytes)).unwrap_or_default();
        let recipe = [recipe, project.build.join(" "), project.run.join(" ")].join(" ");
        let words = Vec::from_iter(recipe.split(|it: char| !it.is_alphanumeric() && it != '_'));
        let is_named = |program: &Program| {
            let path = &program.entry().path;
            recipe.contains(file_name(path)) || words.contains(&file_stem(path))
        };
        // Rules must read the right source, which only some compilers list.
        let is_listed = |program: &Program| {
            program.entry().grammar.is_some_and(|it| it.is_c_family() || it == Grammar::Rust)
        };
        if self.assignment.rules.is_empty()
            || programs.iter().all(is_listed)
            || programs.iter().filter(|it| is_named(it)).count() == 1
        {
            programs.sort_by_key(|program| !is_named(program));
            programs.truncate(1);
        }
    }
}
