//! `grader class`

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::class_output::Output;
use super::console::Progress;
use super::options::{CaseOptions, Isolation, MachineOptions, SuiteOptions};
use crate::class::{self, ClassRun, Folder, Shard, Team};
use crate::download::Download;
use crate::engine::{Grader, Settings};
use crate::error::{Result, bail, error};
use crate::runner::Level;
use crate::sheet::Roster;
use crate::suite::Expectations;
use crate::text;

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

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let mut suite = arguments.suite.load(Expectations::Required)?;
    suite.check_secret()?;
    let cases = arguments.cases.globs(&suite)?;
    let roster = arguments.roster.as_deref().map(Roster::read).transpose()?;
    let titles: Vec<_> =
        suite.assignments.iter().map(|each| (each.name.clone(), each.title.clone())).collect();
    let gradebook = arguments.output.read_gradebook(&titles)?;
    let Output { out, gradebook: gradebook_path, .. } = &arguments.output;
    let own = arguments.roster.iter().chain(gradebook_path).chain(&arguments.overrides);
    let own: Vec<_> = [out].into_iter().chain(own).flat_map(|path| path.canonicalize()).collect();
    let mut excluded: Vec<PathBuf> =
        suite.own_paths.iter().chain(&own).cloned().chain(suite.path.canonicalize()).collect();
    excluded.sort();
    let download = Download::open(&arguments.submissions, &excluded)?;
    let mut warnings = Vec::new();
    let members = roster.as_ref().map(|roster| &roster.members[..]);
    let teams = class::teams(&download.entries, members, &mut warnings);
    let chosen = choose(&arguments, &teams)?;

    let settings = arguments.machine.settings_for(&mut suite)?;
    if settings.level == Level::None && arguments.machine.isolation != Isolation::None {
        bail!(
            Usage,
            "this machine offers no isolation: to run a class's programs all the same, say --isolation none"
        );
    }
    let folder = Folder::open(&arguments.output.out)?;
    if folder.would_replace(&arguments.submissions) {
        bail!(Usage, "the submissions lie where the results go: choose another --out");
    }
    let before = folder.class()?;
    let overrides =
        arguments.overrides.clone().or(Some(folder.overrides_path()).filter(|path| path.exists()));
    let decisions = overrides.map(|path| class::read_overrides(&path, &suite, &teams));
    let decisions = decisions.transpose()?.unwrap_or_default();
    let private =
        own.into_iter().chain([arguments.submissions.clone(), folder.path.clone()]).collect();
    // One more than the cores keeps them busy while a program waits.
    let jobs = settings.jobs + usize::from(arguments.machine.jobs.is_none());
    let grader = Grader::new(&suite, Settings { cases, private, jobs, ..settings });
    let run = ClassRun {
        grader: &grader,
        download: &download,
        decisions: &decisions,
        folder: &folder,
        uses_cache: !arguments.machine.no_cache,
        at_deadline: arguments.at_deadline,
    };
    run.check()?;
    let mut class = run.outline(&teams, arguments.shard);
    class.warnings.extend(warnings);
    if class.partial && before.as_ref().is_some_and(|before| !before.partial) {
        bail!(
            Usage,
            "--case would put partial scores in place of the real ones: choose another --out"
        );
    }
    let would_be_dropped = |(name, _): &&(String, String)| {
        let is_in_suite = suite.signs.iter().any(|signs| signs.assignment == *name);
        is_in_suite && class.assignments.iter().all(|(graded, _)| graded != name)
    };
    if let Some((name, _)) =
        before.iter().flat_map(|before| &before.assignments).find(would_be_dropped)
    {
        bail!(
            Usage,
            "these results have scores for {name}, which --assignment would drop: choose another --out"
        );
    }
    let kept = before.as_ref().filter(|_| !arguments.student.is_empty());
    if kept.is_some_and(|kept| kept.suite_hash != class.suite_hash || kept.columns != class.columns)
    {
        bail!(Usage, "the others were graded by another suite or other cases: leave out --student");
    }

    grader.check_references()?;
    folder.begin()?;
    let progress = Progress::new(chosen.len(), "submissions");
    run.grade(&mut class, &chosen, &|| progress.step())
        .map_err(|why| error!(Host, "{why}. The same command goes on from here"))?;
    drop(progress);
    kept.into_iter().for_each(|kept| class.add_rows(kept));
    arguments.output.finish(&folder, class, before, gradebook)
}

fn choose<'t, 'e>(arguments: &Arguments, teams: &'t [Team<'e>]) -> Result<Vec<&'t Team<'e>>> {
    let has = |team: &Team, id: &String| team.members.iter().any(|student| student.is_known_as(id));
    if let Some(id) = arguments.student.iter().find(|id| !teams.iter().any(|team| has(team, id))) {
        let known = teams.iter().flat_map(|team| &team.members).map(|student| student.id.as_str());
        bail!(Usage, "there is no student `{id}`; {}", text::suggest(id, known));
    }
    let is_in_shard = |index| arguments.shard.is_none_or(|shard| shard.has(index));
    let in_shard = teams.iter().enumerate().filter(|(index, _)| is_in_shard(*index));
    let is_named = |team: &&Team| {
        arguments.student.is_empty() || arguments.student.iter().any(|id| has(team, id))
    };
    Ok(in_shard.map(|(_, team)| team).filter(is_named).collect())
}
