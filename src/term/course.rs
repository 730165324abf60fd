//! The course file, and the results folders that it names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;

use crate::class::{Class, Folder, MOST_FREE_DAYS, has_new_overrides};
use crate::error::{Result, bail, error};
use crate::parallel;
use crate::points::{self, MOST_POINTS, Points};
use crate::sheet::Roster;
use crate::suite::{At, Document, Problems};
use crate::text::{list, plural};

const FORMAT: u32 = 1;
const MOST_FOLDERS: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseFile {
    format: Option<At<u32>>,
    late_days: Option<At<usize>>,
    roster: Option<String>,
    #[serde(default)]
    excused: BTreeMap<String, At<Vec<String>>>,
    #[serde(default, rename = "category")]
    categories: Vec<At<CategoryTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as in [[category]]")]
struct CategoryTable {
    name: String,
    weight: f64,
    #[serde(default)]
    drop_lowest: usize,
    results: Vec<String>,
}

pub struct Course {
    pub late_days: usize,
    pub roster: Option<Roster>,
    pub categories: Vec<Category>,
    /// In the file's order.
    pub folders: Vec<Results>,
    /// By a student's id, the folders that do not count for them.
    pub excused: BTreeMap<String, Vec<usize>>,
    /// The course file and its roster.
    pub inputs: Vec<PathBuf>,
}

pub struct Category {
    pub name: String,
    /// Its share of the total. Those of a course add up to 1.
    pub weight: Points,
    pub drop_lowest: usize,
}

pub struct Results {
    /// Of its column.
    pub name: String,
    pub category: usize,
    pub class: Class,
}

impl Results {
    pub fn title(&self) -> String {
        list(self.class.assignments.iter().map(|(_, title)| title))
    }

    pub fn deadline(&self) -> Option<Timestamp> {
        let assignments = self.class.rubric.as_ref()?.assignments.iter();
        assignments.filter_map(|each| Some(each.late.as_ref()?.deadline.timestamp())).min()
    }
}

impl Course {
    pub fn read(path: &Path) -> Result<Self> {
        let (document, mut problems) = (Document::read(path)?, Problems::default());
        let Some(file) = document.parse::<CourseFile>(&mut problems) else {
            return refuse(problems);
        };
        if let Some(format) = file.format.as_ref().filter(|format| ***format != FORMAT) {
            let message = format!("this grader reads format {FORMAT}, not {}", **format);
            problems.add(document.place(format).problem(message));
        }
        if let Some(days) = file.late_days.as_ref().filter(|days| ***days > MOST_FREE_DAYS) {
            problems.add(
                document.place(days).problem(format!("`late_days` is at most {MOST_FREE_DAYS}")),
            );
        }
        let (mut categories, mut named) = (Vec::new(), Vec::new());
        for table in &file.categories {
            let category = problems.take(&document.place(table), table.check(&categories));
            named.extend(
                table.results.iter().map(|it| (it, categories.len(), document.place(table))),
            );
            categories.extend(category);
        }
        let all: Points = categories.iter().map(|it| &it.weight).sum();
        if named.len() > MOST_FOLDERS {
            bail!(Usage, "{} names more than {MOST_FOLDERS} folders", path.display());
        } else if categories.len() == file.categories.len() && all == Points::default() {
            problems.add(
                document.start().problem("a course needs a [[category]] with a `weight` above 0"),
            );
        }

        let paths = Vec::from_iter(named.iter().map(|(written, ..)| document.resolve(written)));
        let reals = Vec::from_iter(paths.iter().map(|path| path.canonicalize().ok()));
        let classes = parallel::map(parallel::cores(), &Vec::from_iter(0..paths.len()), |&at| {
            match reals[at].is_some() && reals[..at].contains(&reals[at]) {
                true => bail!(Usage, "{} is named twice", paths[at].display()),
                false => whole_class(&paths[at]),
            }
        });
        let last =
            |path: &PathBuf| path.file_name().map(|name| name.to_string_lossy().into_owned());
        let mut folders = Vec::new();
        for ((class, path), (written, category, place)) in
            classes.into_iter().zip(&paths).zip(named)
        {
            let is_unique = |name: &String| {
                paths.iter().filter(|other| last(other).as_ref() == Some(name)).count() == 1
            };
            let name = last(path).filter(is_unique).unwrap_or(written.clone());
            let is_taken = ["id", "name", "late_days_used", "total"].contains(&name.as_str());
            let name = if is_taken { format!("./{name}") } else { name };
            folders.extend(problems.take(&place, class).map(|class| Results {
                name,
                category,
                class,
            }));
        }
        let mut excused = BTreeMap::<String, Vec<usize>>::new();
        for (id, names) in &file.excused {
            for name in names.iter() {
                let found = paths.iter().position(|path| *path == document.resolve(name));
                let found = found.ok_or_else(|| error!(Usage, "no `results` has `{name}`"));
                excused
                    .entry(id.clone())
                    .or_default()
                    .extend(problems.take(&document.place(names), found));
            }
        }
        problems.or(()).or_else(refuse)?;
        categories.iter_mut().for_each(|category| category.weight /= &all);
        let roster = file.roster.map(|written| document.resolve(&written));
        Ok(Self {
            late_days: file.late_days.map_or(0, |days| *days),
            roster: roster.as_deref().map(Roster::read).transpose()?,
            inputs: roster.into_iter().chain([path.to_owned()]).collect(),
            categories,
            folders,
            excused,
        })
    }
}

fn refuse<T>(problems: Problems) -> Result<T> {
    let lines = problems.into_lines();
    bail!(Usage, "the course has {}\n  {}", plural(lines.len(), "problem"), lines.join("\n  "))
}

impl CategoryTable {
    fn check(&self, earlier: &[Category]) -> Result<Category> {
        let Self { name, weight, drop_lowest, results } = self;
        let Some(weight) = points::exact(*weight).filter(|_| (0.0..=MOST_POINTS).contains(weight))
        else {
            bail!(Usage, "a `weight` is a number from 0 up");
        };
        if earlier.iter().any(|other| other.name == *name) {
            bail!(Usage, "there are two categories named `{name}`");
        } else if results.is_empty() {
            bail!(Usage, "`results` names no folder");
        } else if *drop_lowest >= results.len() {
            bail!(Usage, "`drop_lowest` leaves none of its {}", plural(results.len(), "folder"));
        }
        Ok(Category { name: name.clone(), weight, drop_lowest: *drop_lowest })
    }
}

fn whole_class(path: &Path) -> Result<Class> {
    let shown = path.display();
    if !path.exists() {
        bail!(Usage, "there is no folder {shown}");
    }
    let (folder, class) = Folder::open_finished(path)?;
    let why = if class.partial {
        "has partial scores, from --case"
    } else if class.shard.is_some_and(|shard| shard.count > 1) {
        "is one shard of a class: merge the shards"
    } else if class.origin.is_short {
        "lacks the students whom --student left out"
    } else if has_new_overrides(&folder, &class) {
        "has overrides that are not applied yet: grade it again"
    } else if class.maximum == "0" {
        "is worth no points"
    } else {
        return Ok(class);
    };
    bail!(Usage, "{shown} {why}")
}
