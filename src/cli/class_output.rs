//! Where `class` and `merge` put their results, and how they end.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Exit, class_summary, console};
use crate::class::{self, Class, Earlier, Folder, Status};
use crate::error::Result;
use crate::files::File;
use crate::sheet::Gradebook;

#[derive(Args)]
pub struct Output {
    /// The folder of results. A run goes on from what is in it
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// A file of the staff's decisions, besides DIR/overrides.toml (repeatable) [default: the last run's]
    #[arg(long, value_name = "FILE")]
    pub overrides: Vec<PathBuf>,
    /// Set aside the work that earlier downloads brought for this student (repeatable)
    #[arg(long, value_name = "ID")]
    pub remove: Vec<String>,
    /// A gradebook exported from Canvas, Moodle or Brightspace, to copy to DIR/gradebook.csv with the grades filled in
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column to fill, where it has several
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    gradebook_column: Option<String>,
    /// The format of the summary on stdout
    #[arg(long, value_enum, default_value_t = Summary::Text)]
    format: Summary,
}

#[derive(Clone, Copy, ValueEnum)]
enum Summary {
    Text,
    Json,
}

impl Output {
    pub fn read_gradebook(&self, assignments: &[(String, String)]) -> Result<Option<Gradebook>> {
        let titles: Vec<&str> =
            assignments.iter().flat_map(|(name, title)| [title.as_str(), name]).collect();
        let column = self.gradebook_column.as_deref();
        self.gradebook.as_ref().map(|path| Gradebook::read(path, column, &titles)).transpose()
    }

    /// Refuses a folder in which a run would replace one of the command's inputs, or a stranger's file.
    pub fn open<'p>(&'p self, inputs: impl IntoIterator<Item = &'p PathBuf>) -> Result<Folder> {
        let folder = Folder::open(&self.out)?;
        let filled = self.gradebook.as_ref().map(|_| "gradebook.csv");
        for input in inputs.into_iter().chain(&self.gradebook).chain(&self.overrides) {
            folder.check_input(input, filled.as_slice())?;
        }
        filled.map_or(Ok(()), |name| folder.check_table(name))?;
        Ok(folder)
    }

    pub fn finish(
        &self,
        folder: &Folder,
        mut class: Class,
        earlier: &Earlier,
        gradebook: Option<Gradebook>,
    ) -> Result<Exit> {
        class::review_tables(folder, earlier, &mut class);
        let mut file = None;
        let mut written = vec![
            ("grades", folder.path.join("grades.csv")),
            ("report", folder.path.join("index.html")),
        ];
        let path = folder.path.join("gradebook.csv");
        match gradebook {
            Some(_) if class.partial => class
                .warnings
                .push("the gradebook is not filled in, since only some cases were run".into()),
            Some(gradebook) => {
                let filled = class::fill_gradebook(&class, &gradebook);
                file = Some(File::new("gradebook.csv", filled.bytes));
                for warning in filled.warnings {
                    class.warnings.push(format!("gradebook: {warning}"));
                }
                if filled.filled == 0 {
                    class.warnings.push("gradebook: no grade was filled in".into());
                }
                written.push(("gradebook", path));
            }
            None => {}
        }
        class::finish(folder, earlier, &mut class, file)?;
        class.warnings.iter().for_each(|warning| console::warn(warning));
        let changes = earlier.class.as_ref().map(|before| class::changes(before, &class));
        match self.format {
            Summary::Text => console::say(&class_summary::text(&class, changes, &written))?,
            Summary::Json => console::print_rendered(&class_summary::json(&class, changes))?,
        }
        Ok(match class.rows.iter().map(|row| row.status).max() {
            Some(Status::GraderError) => Exit::GraderError,
            Some(Status::NeedsReview) => Exit::NeedsReview,
            _ if !class.questions.is_empty() => Exit::NeedsReview,
            _ => Exit::Success,
        })
    }
}
