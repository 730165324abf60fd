//! Where `class` and `merge` put their results, and how they end.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::gradebook::GradebookOptions;
use super::{Exit, class_summary, console};
use crate::class::{self, Class, Folder, Status};
use crate::error::Result;
use crate::files;
use crate::sheet::Gradebook;

#[derive(Args)]
pub struct Output {
    /// The folder of results. A run goes on from what is in it
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub gradebook: GradebookOptions,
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
    pub fn finish(
        &self,
        folder: &Folder,
        mut class: Class,
        before: Option<Class>,
        gradebook: Option<Gradebook>,
    ) -> Result<Exit> {
        let mut news = class::score_warnings(&class);
        news.retain(|warning| !class.warnings.contains(warning));
        class.warnings.extend(news);
        let mut written = vec![
            ("grades", folder.path.join("grades.csv")),
            ("report", folder.path.join("index.html")),
        ];
        let filled = class::fill_gradebook(&mut class, before.as_ref(), gradebook.as_ref());
        if let Some(filled) = &filled {
            let path = folder.path.join(filled.file_name);
            files::write(&path, &filled.bytes)?;
            written.push(("gradebook", path));
        }
        let columns = filled.map(|filled| filled.columns).unwrap_or_default();
        before.iter().try_for_each(|before| folder.set_aside_leavers(before, &class))?;
        folder.finish(&class)?;
        class.warnings.iter().for_each(|warning| console::warn(warning));
        let changes = before.map(|before| class::changes(&before, &class));
        match self.format {
            Summary::Text => {
                console::say(&class_summary::text(&class, changes, &columns, &written))?
            }
            Summary::Json => {
                console::print_rendered(&class_summary::json(&class, changes, &columns))?
            }
        }
        Ok(match class.rows.iter().map(|row| row.status).max() {
            Some(Status::GraderError) => Exit::GraderError,
            Some(Status::NeedsReview) => Exit::NeedsReview,
            _ if !class.questions.is_empty() => Exit::NeedsReview,
            _ => Exit::Success,
        })
    }
}
