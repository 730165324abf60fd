//! Says why there is no work to grade.

use super::{SELECTION_ADVICE, Search, Work};
use crate::submission::kinds::is_misnamed_source;
use crate::text::{list, short_list};

impl<'a> Search<'a, '_> {
    pub(super) fn wanted(&self) -> String {
        let accepted = &self.assignment.accepted_languages;
        let languages = self
            .assignment
            .languages
            .0
            .iter()
            .filter(|(name, _)| accepted.is_empty() || accepted.contains(name));
        let endings = languages.filter_map(|(_, language)| language.extensions.as_ref()?.first());
        let endings: Vec<String> = endings.map(|ending| format!(".{ending}")).collect();
        format!("a source file ({})", endings.join(" "))
    }

    pub(super) fn missing(&self, wanted: &str) -> Work<'a> {
        let files = &self.submission.files;
        let found = match files.len() {
            0 => "no files".to_owned(),
            _ => short_list(files.iter().map(|file| &file.path), 5),
        };
        let name = &self.assignment.name;
        let doubt = match files.iter().find(|file| is_misnamed_source(file, self.assignment)) {
            Some(file) => Some(format!("{} looks like source with the wrong ending", file.path)),
            None => self.submission.has_rivals.then(|| "it may be in another upload".to_owned()),
        };
        if let Some(doubt) = doubt {
            let message = format!(
                "No work was found for {name}, but {doubt}: wanted {wanted}, found {found}."
            );
            return Work::Unclear { reason: "ambiguous-submission", message };
        }
        Work::Missing(format!(
            "There is no work for {name}: wanted {wanted}, found {found}. {SELECTION_ADVICE}"
        ))
    }

    pub(super) fn unclear<'p>(&self, paths: impl ExactSizeIterator<Item = &'p str>) -> Work<'a> {
        let name = &self.assignment.name;
        let message = match paths.len() {
            1 => format!(
                "Nothing shows which assignment {} is for. Name it after one, or use --assignment.",
                list(paths)
            ),
            _ => format!("{} could each be the work for {name}. Keep one.", short_list(paths, 8)),
        };
        Work::Unclear { reason: "ambiguous-submission", message }
    }
}
