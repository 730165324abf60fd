//! `grader class` and `grader merge`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{self, Progress};
use super::options::{CaseOptions, Isolation, MachineOptions, SuiteOptions};
use super::{Exit, Stop, class_summary};
use crate::class::{self, Class, ClassRun, Folder, Overrides, Shard, Status, Team};
use crate::download::Download;
use crate::grade::{Grader, Settings};
use crate::runner::Level;
use crate::sheet::{Gradebook, Roster};
use crate::suite::Expectations;
use crate::{files, text};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    suite: SuiteOptions,
    /// A folder or a zip: an LMS's download, or one folder, file, zip or repository for each student
    submissions: PathBuf,
    #[command(flatten)]
    output: Output,
    /// A table of ids, names, aliases and groups
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The staff's decisions [default: DIR/overrides.toml]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Grade cloned repositories as they were at the suite's deadline
    #[arg(long)]
    at_deadline: bool,
    /// Grade only the Kth of N parts of the class
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Grade only this student, and keep the others' rows (repeatable)
    #[arg(long, value_name = "ID", conflicts_with = "shard")]
    student: Vec<String>,
    #[command(flatten)]
    cases: CaseOptions,
    #[command(flatten)]
    machine: MachineOptions,
}

#[derive(Args)]
pub struct MergeArguments {
    /// The results of every shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Args)]
struct Output {
    /// The folder of results. A run goes on from what is in it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A gradebook exported from Canvas, Moodle or Brightspace, to copy to DIR/gradebook.csv with the grades filled in
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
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

pub fn execute(arguments: Arguments) -> Result<Exit, Stop> {
    let mut suite = arguments.suite.load(Expectations::Required)?;
    let cases = arguments.cases.globs(&suite)?;
    let roster = arguments.roster.as_deref().map(Roster::read).transpose().map_err(Stop::Usage)?;
    let titles: Vec<_> =
        suite.assignments.iter().map(|each| (each.name.clone(), each.title.clone())).collect();
    let gradebook = arguments.output.read_gradebook(&titles)?;
    let own = [
        Some(&arguments.output.out),
        arguments.roster.as_ref(),
        arguments.output.gradebook.as_ref(),
        arguments.overrides.as_ref(),
    ];
    let own: Vec<PathBuf> =
        own.into_iter().flatten().filter_map(|path| path.canonicalize().ok()).collect();
    let mut excluded: Vec<PathBuf> =
        suite.own_paths.iter().chain(&own).cloned().chain(suite.path.canonicalize()).collect();
    excluded.sort();
    let download = Download::open(&arguments.submissions, &excluded).map_err(Stop::Usage)?;
    let mut warnings = Vec::new();
    let teams = class::teams(
        &download.entries,
        roster.as_ref().map(|roster| &roster.members[..]),
        &mut warnings,
    );
    let chosen = choose(&arguments, &teams)?;

    let settings = arguments.machine.settings_for(&mut suite)?;
    if settings.level == Level::None && arguments.machine.isolation != Isolation::None {
        return Err(Stop::Usage("this machine offers no isolation: to run a class's programs all the same, say --isolation none".into()));
    }
    let folder = Folder::open(&arguments.output.out).map_err(Stop::Usage)?;
    if folder.would_replace(&arguments.submissions) {
        return Err(Stop::Usage(
            "the submissions lie where the results go: choose another --out".into(),
        ));
    }
    let before = folder.class().map_err(Stop::Usage)?;
    let overrides =
        arguments.overrides.clone().or(Some(folder.overrides_path()).filter(|path| path.exists()));
    let overrides = overrides
        .map(|path| Overrides::read(&path, &suite, &teams))
        .transpose()
        .map_err(Stop::Usage)?
        .unwrap_or_default();
    let private =
        own.into_iter().chain([arguments.submissions.clone(), folder.path.clone()]).collect();
    // One more than the cores keeps them busy while a program waits.
    let jobs = settings.jobs + usize::from(arguments.machine.jobs.is_none());
    let grader = Grader::new(&suite, Settings { cases, private, jobs, ..settings });
    let run = ClassRun {
        grader: &grader,
        download: &download,
        overrides: &overrides,
        folder: &folder,
        remembers: !arguments.machine.no_cache,
        at_deadline: arguments.at_deadline,
    };
    run.check().map_err(Stop::Usage)?;
    let mut class = run.outline(&teams, arguments.shard);
    class.warnings.extend(warnings);
    if class.partial && before.as_ref().is_some_and(|before| !before.partial) {
        return Err(Stop::Usage(
            "--case would put partial scores in place of the real ones: choose another --out"
                .into(),
        ));
    }
    let kept = before.as_ref().filter(|_| !arguments.student.is_empty());
    if kept.is_some_and(|kept| kept.suite_hash != class.suite_hash || kept.columns != class.columns)
    {
        return Err(Stop::Usage(
            "the others were graded by another suite or other cases: leave out --student".into(),
        ));
    }

    folder.begin().map_err(Stop::Error)?;
    let progress = Progress::new(chosen.len(), "submissions");
    class.rows = run
        .grade(&chosen, &|| progress.step())
        .map_err(|why| Stop::Error(format!("{why}. The same command goes on from here")))?;
    drop(progress);
    class.warnings.extend(overrides.idle_verdicts(&class.rows));
    let others: Vec<_> = kept
        .iter()
        .flat_map(|kept| &kept.rows)
        .filter(|old| class.rows.iter().all(|row| row.id != old.id))
        .cloned()
        .collect();
    class.rows.extend(others);
    class.rows.sort_by(|a, b| a.id.cmp(&b.id));
    arguments.output.finish(&folder, class, before, gradebook)
}

fn choose<'t, 'e>(arguments: &Arguments, teams: &'t [Team<'e>]) -> Result<Vec<&'t Team<'e>>, Stop> {
    let has = |team: &Team, id: &String| team.members.iter().any(|student| student.is_known_as(id));
    if let Some(id) = arguments.student.iter().find(|id| !teams.iter().any(|team| has(team, id))) {
        let known = teams.iter().flat_map(|team| &team.members).map(|student| student.id.as_str());
        return Err(Stop::Usage(format!(
            "there is no student `{id}`; {}",
            text::suggest(id, known)
        )));
    }
    let in_shard = teams
        .iter()
        .enumerate()
        .filter(|(index, _)| arguments.shard.is_none_or(|shard| shard.has(*index)));
    let is_named = |team: &&Team| {
        arguments.student.is_empty() || arguments.student.iter().any(|id| has(team, id))
    };
    Ok(in_shard.map(|(_, team)| team).filter(is_named).collect())
}

pub fn merge(MergeArguments { shards, output }: MergeArguments) -> Result<Exit, Stop> {
    if shards.iter().any(|shard| {
        shard
            .canonicalize()
            .is_ok_and(|real| output.out.canonicalize().is_ok_and(|out| out == real))
    }) {
        return Err(Stop::Usage("--out cannot be one of the shards".into()));
    }
    let shards = class::merge(&shards).map_err(Stop::Usage)?;
    let gradebook = output.read_gradebook(shards.titles())?;
    let folder = Folder::open(&output.out).map_err(Stop::Usage)?;
    let before = folder.class().map_err(Stop::Usage)?;
    let class = folder.begin().and_then(|()| shards.copy_to(&folder)).map_err(Stop::Error)?;
    output.finish(&folder, class, before, gradebook)
}

impl Output {
    fn read_gradebook(&self, assignments: &[(String, String)]) -> Result<Option<Gradebook>, Stop> {
        let titles: Vec<&str> =
            assignments.iter().flat_map(|(name, title)| [title.as_str(), name]).collect();
        let gradebook = self
            .gradebook
            .as_ref()
            .map(|path| Gradebook::read(path, self.gradebook_column.as_deref(), &titles));
        gradebook.transpose().map_err(Stop::Usage)
    }

    fn finish(
        &self,
        folder: &Folder,
        mut class: Class,
        before: Option<Class>,
        gradebook: Option<Gradebook>,
    ) -> Result<Exit, Stop> {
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
                files::write(&path, &filled.bytes).map_err(Stop::Error)?;
                class
                    .warnings
                    .extend(filled.warnings.iter().map(|warning| format!("gradebook: {warning}")));
                class.warnings.extend(
                    (filled.filled == 0).then(|| "gradebook: no grade was filled in".into()),
                );
                written.push(("gradebook", path));
            }
            None if path.exists() => class.warnings.push(format!(
                "{} is from an earlier run: give --gradebook to fill it again",
                path.display()
            )),
            None => {}
        }
        before
            .iter()
            .try_for_each(|before| folder.set_aside_leavers(before, &class))
            .map_err(Stop::Error)?;
        folder.finish(&class).map_err(Stop::Error)?;
        class.warnings.iter().for_each(|warning| console::warn(warning));
        let changes = before.map(|before| class::changes(&before, &class));
        match self.format {
            Summary::Text => console::say(&class_summary::text(&class, changes, &written))?,
            Summary::Json => console::print_rendered(&class_summary::json(&class, changes))?,
        }
        Ok(match class.rows.iter().map(|row| row.status).max() {
            Some(Status::GraderError) => Exit::GraderError,
            Some(Status::NeedsReview) => Exit::NeedsReview,
            _ => Exit::Success,
        })
    }
}
