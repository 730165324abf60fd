//! Writes a term's sheet, its pages and its gradebook.

use std::collections::HashMap;
use std::fs;

use super::{Term, pages, percent};
use crate::class::{Folder, Written, own_marks};
use crate::error::{Result, bail};
use crate::files::{self, File};
use crate::sheet::{Filled, Grade, Gradebook, OwnMarks, Part, as_text_cell, write_csv};

const LIST: &str = ".grader/term.json";
const MARKS: &str = ".grader/term-marks.json";

/// Refuses a folder whose files are not a term's to replace.
pub fn check_out(folder: &Folder, term: &Term, gradebook: Option<&Gradebook>) -> Result<()> {
    let (written, shown) = (Written::open(folder, LIST), folder.path.display());
    if folder.class()?.or(folder.outline()?).is_some() {
        bail!(Usage, "{shown} holds the results of an assignment: choose another --out");
    }
    let filled = gradebook.map(|it| it.file_name);
    if let Some(name) = filled.filter(|name| !written.has(name) && folder.path.join(name).exists())
    {
        bail!(
            Usage,
            "{shown} has a {name} that would be replaced: move it, or choose another --out"
        );
    }
    term.course.inputs.iter().try_for_each(|input| folder.check_input(input, filled.as_slice()))
}

/// Returns a line for each column of the gradebook that was filled.
pub fn write(
    folder: &Folder,
    term: &mut Term,
    gradebook: Option<Gradebook>,
) -> Result<Vec<String>> {
    let filled = gradebook.map(|gradebook| fill(folder, term, gradebook)).transpose()?;
    let (file, columns) = filled.map(|it| (File::new(it.file_name, it.bytes), it.columns)).unzip();
    let mut files = pages::all(term);
    files.extend(file.into_iter().chain([File::new("grades.csv", grades(term))]));
    Written::open(folder, LIST).replace(String::new(), &files)?;
    term.warnings.extend(folder.kept_in_words());
    Ok(columns.unwrap_or_default())
}

fn grades(term: &Term) -> Vec<u8> {
    let folders = term.course.folders.iter().map(|folder| folder.name.as_str());
    let headings = ["id", "name"].into_iter().chain(folders).chain(["late_days_used", "total"]);
    let mut table = vec![headings.map(as_text_cell).collect()];
    for (person, total) in &term.students {
        let mut row = vec![as_text_cell(&person.id), as_text_cell(&person.name)];
        row.extend(total.marks.iter().map(|mark| mark.percent.clone()));
        row.extend([total.free_days().to_string(), percent(total.share.as_ref())]);
        table.push(row);
    }
    write_csv(&table)
}

fn fill(folder: &Folder, term: &mut Term, mut gradebook: Gradebook) -> Result<Filled> {
    let (folders, path) = (&term.course.folders, folder.path.join(MARKS));
    // Free days change marks that `class` has written.
    let stored = serde_json::from_slice(&fs::read(&path).unwrap_or_default());
    let mut own: OwnMarks = stored.unwrap_or_default();
    for (at, results) in folders.iter().enumerate() {
        let ids = term.students.iter().filter_map(|(it, _)| Some((&it.rows[at]?.id, &it.id)));
        own.add_older(own_marks(&results.class), &HashMap::from_iter(ids));
    }
    let place =
        |part: &Part| folders.iter().position(|it| *part == Part::Assignment(it.name.clone()));
    let places = Vec::from_iter(gradebook.parts().map(place));
    let excused = gradebook.excused(&marks(term, &places)).into_iter();
    term.ask_about_excused(
        excused.filter_map(|(student, column)| Some((student, places[column]?))),
    );
    let left = gradebook.leave_out_the_rest();
    let mut filled = gradebook.fill(&marks(term, &places), &mut own);
    term.warnings.extend(left.map(|names| format!("the gradebook has no column for {names}")));
    term.questions.append(&mut filled.questions);
    term.warnings.append(&mut filled.warnings);
    files::write_private(&path, serde_json::to_vec(&own).unwrap_or_default())?;
    Ok(filled)
}

/// `places` has the folder for each of a gradebook's columns, or none for the total.
fn marks<'t>(term: &'t Term, places: &[Option<usize>]) -> Vec<Grade<'t>> {
    let grades = term.students.iter().map(|(person, total)| {
        let share =
            |at: &Option<usize>| at.map_or(&total.share, |at| &total.marks[at].share).clone();
        Grade {
            id: &person.id,
            name: &person.name,
            aliases: &[],
            ids: &person.ids,
            is_missing: false,
            shares: places.iter().map(|at| share(at).filter(|_| person.twins.is_empty())).collect(),
        }
    });
    grades.collect()
}
