//! Checks a notebook's cells one by one, and makes a module of those that are sound.

use std::collections::BTreeMap;

use crate::build::Job;
use crate::build::calls::script::spaced;
use crate::error::{Result, bail};
use crate::files::File;
use crate::submission::{Cell, SourceFile, cells_of};
use crate::text::{clip, pattern};

pub struct Notebook {
    pub path: String,
    /// The sound cells, as one file.
    pub source: SourceFile,
    /// The line of that file at which each starts, and its number.
    pub starts: Vec<(usize, usize)>,
    /// For each of the other cells, the names that it would define, and its error.
    pub broken: Vec<(String, String)>,
    /// Why a failure may not be the student's.
    pub doubt: Option<String>,
}

impl Notebook {
    pub fn log(&self) -> String {
        self.broken.iter().map(|(_, error)| format!("{error}\n")).collect()
    }
}

/// The notebooks in the job's program.
pub fn check(job: &mut Job) -> Result<Vec<Notebook>> {
    let mut notebooks = Vec::new();
    for source in &job.program.files {
        let Some((path, cells)) = cells_of(source, &job.submission.files) else { continue };
        let errors = syntax_errors(job, &cells)?;
        let (mut text, mut line) = (String::new(), 1);
        let (mut starts, mut broken, mut doubt) = (Vec::new(), Vec::new(), None);
        for cell in &cells {
            let Cell { number, source, .. } = cell;
            if let Some((line, error)) = errors.get(number) {
                let code = source.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
                let place = format!("  File \"{path}\", cell {number}, line {line}");
                let error = format!("{place}\n    {}\n{error}", clip(code.trim(), 1));
                broken.push((spaced(cell.names()), error));
            } else if cell.is_readable {
                starts.push((line, *number));
                line += source.text.lines().count();
                text += &source.text;
            } else {
                // The rules on source have not seen it, so it must earn nothing unseen.
                doubt = Some(format!(
                    "The grader cannot read cell {number} of {path}, and did not run it."
                ));
            }
        }
        let source = SourceFile::new(&File::new(&source.path, text), job.language);
        notebooks.push(Notebook { path: path.into(), source, starts, broken, doubt });
    }
    Ok(notebooks)
}

/// By cell, the line in it and what the interpreter says.
fn syntax_errors(job: &mut Job, cells: &[Cell]) -> Result<BTreeMap<usize, (usize, String)>> {
    let Some(python) =
        job.compiler.template.first().filter(|it| pattern!("python|pypy").is_match(it))
    else {
        let unreadable = cells.iter().filter(|cell| !cell.is_readable);
        return Ok(unreadable
            .map(|cell| (cell.number, (1, "SyntaxError: in this cell".into())))
            .collect());
    };
    let command = [python, "-I", "-S", "-c", include_str!("check_cells.py")].map(String::from);
    let file = |cell: &Cell| File::new(format!("cells/{}", cell.number), cell.source.text.as_str());
    let checked =
        job.compiler.run(&command, &[], &Vec::from_iter(cells.iter().map(file)), &|_| false)?;
    if !checked.is_built {
        bail!(Host, "cannot check a notebook's cells: {}", clip(&checked.notes.log, 5));
    }
    let errors = pattern!(r"(?m)^(\d+) (\d+) (.+)").captures_iter(&checked.notes.log);
    Ok(errors
        .filter_map(|it| Some((it[1].parse().ok()?, (it[2].parse().ok()?, it[3].into()))))
        .collect())
}
