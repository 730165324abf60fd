//! Lists the source that was graded, with the lines that a rule or a mistake points at.

use maud::{Markup, html};

use crate::files::File;
use crate::report::AssignmentReport;
use crate::text::{self, clip, one_line};

const MOST_LINES: usize = 3000;
const MOST_FILES: usize = 40;

pub fn listings(assignment: &AssignmentReport, files: &[File]) -> Markup {
    let find = |path: &String| files.iter().find(|file| file.path == *path);
    let graded = assignment.build.files.iter().filter_map(find);
    html! { @for file in graded.take(MOST_FILES) { (listing(assignment, file)) } }
}

fn listing(assignment: &AssignmentReport, file: &File) -> Markup {
    let of_mistakes =
        assignment.cases.iter().filter_map(|case| case.mistake.as_ref()?.places.first());
    let places = assignment.rules.iter().flat_map(|rule| &rule.places).chain(of_mistakes);
    let marked: Vec<usize> =
        places.filter(|place| place.file == file.path).map(|place| place.line).collect();
    let text = clip(text::decode(&file.bytes), MOST_LINES);
    html! {
        details.more open[!marked.is_empty()] {
            summary { (one_line(&file.path)) }
            pre.source { @for (line, number) in text.lines().zip(1..) { span.fault[marked.contains(&number)] { (line) "\n" } } }
        }
    }
}
