//! Joins the shards of a class, and scores every student again from their record.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::earlier::Earlier;
use super::folder::{Folder, Places};
use super::overrides::{self, Overrides, Scope, real_path};
use super::pages::{Graded, Scoring};
use super::people::Student;
use super::shards::Shards;
use super::summary::{Class, Row};
use super::work::{self, EarlierWork, Present};
use crate::download::Kept;
use crate::error::{Result, bail, error};
use crate::files;
use crate::question::Question;
use crate::score::{Override, Rubric, Setup};
use crate::text::{one_line, short_list};

const MOST_NAMED: usize = 10;

/// A merge that is known to leave `out` whole. Nothing is written until it is run.
pub struct Merge<'a> {
    shards: &'a Shards,
    out: &'a EarlierWork<'a>,
    class: Class,
    overrides: Overrides,
    /// The one file that the shards have of their own, if `out` is to get it.
    carried: Option<Vec<u8>>,
}

/// A shard's rows that share one record. With no record, or no kept work, they stand as they are.
type Rows<'a> = (&'a Folder, Vec<&'a Row>);

impl<'a> Merge<'a> {
    pub fn plan(shards: &'a Shards, out: &'a EarlierWork, files: &[PathBuf]) -> Result<Self> {
        let mut class = shards.outline();
        out.earlier.check_replaced_by(&class)?;
        let carried = carried(shards, out.folder);
        let overrides = read_overrides(shards, out, &class, files, carried.is_some())?;
        (class.decisions, class.origin.overrides) =
            (overrides.decisions.clone(), overrides.files.clone());
        let mut merge = Self { shards, out, class, overrides, carried };
        merge.check_records()?;
        merge.check_earlier_work()?;
        Ok(merge)
    }

    fn scoring<'s>(&'s self, rubric: &'s Rubric) -> Scoring<'s> {
        let EarlierWork { folder, earlier, .. } = *self.out;
        Scoring { folder, earlier, rubric, decisions: &self.overrides.decisions }
    }

    fn teams(&self) -> Vec<Rows<'a>> {
        let mut teams = Vec::new();
        for (folder, class) in self.shards.all() {
            let by_id: HashMap<&String, &Row> =
                class.rows.iter().map(|row| (&row.id, row)).collect();
            let mut seen = HashSet::new();
            for row in &class.rows {
                let ids = folder.record(row).map_or_else(|| vec![row.id.clone()], |it| it.team);
                let rows = ids.iter().chain([&row.id]).filter_map(|id| by_id.get(id).copied());
                let rows: Vec<&Row> = rows.filter(|row| seen.insert(&row.id)).collect();
                teams.extend((!rows.is_empty()).then_some((folder, rows)));
            }
        }
        teams
    }

    /// A team as its shard graded it, and its work. `None` if its rows stand as they are.
    fn load(&self, (shard, rows): &Rows) -> Result<Option<(Graded, Vec<Kept>)>> {
        let (first, shown) = (rows[0], shard.path.display());
        let Some(rubric) = self.class.rubric.as_ref().filter(|_| first.basis.is_some()) else {
            return Ok(None);
        };
        let damaged = || {
            error!(
                Usage,
                "what {shown} holds for {} is damaged: run `grader class` on it again",
                one_line(&first.id)
            )
        };
        let record = shard.record(first).ok_or_else(damaged)?;
        let kept = first.entries.iter().map(|id| work::read(shard, id).map_err(|_| damaged()));
        let kept: Vec<Kept> = kept.collect::<Result<_>>()?;
        let mut team = Graded {
            members: rows.iter().map(|row| row.student()).collect(),
            is_off_roster: first.is_off_roster,
            record,
            work: kept.iter().map(|it| (it.entry.id.clone(), it.submission.clone())).collect(),
        };
        self.scoring(rubric).bind(&mut team);
        Ok(Some((team, kept)))
    }

    /// Refuses records that are damaged, that other tools made, or that an override needs made again.
    fn check_records(&mut self) -> Result<()> {
        let mut versions: BTreeMap<(String, String), (String, &Path)> = BTreeMap::new();
        let mut standing = Vec::new();
        for rows in self.teams() {
            let Some(((team, _), rubric)) = self.load(&rows)?.zip(self.class.rubric.as_ref())
            else {
                standing.extend(rows.1.iter().map(|row| row.id.clone()));
                continue;
            };
            let (record, decisions, shard) =
                (&team.record, &self.overrides.decisions, &*rows.0.path);
            if !record.holds_under(&Setup::new(
                rubric,
                decisions,
                &record.team,
                self.class.origin.at_deadline,
            )) {
                bail!(
                    Usage,
                    "the overrides for {} need their work run again: grade {} again with them",
                    one_line(&rows.1[0].id),
                    shard.display()
                );
            }
            overrides::check_seen(record, rubric, decisions)?;
            let used = record.versions.iter().flat_map(|(assignment, used)| {
                used.tools
                    .iter()
                    .chain(&used.packages)
                    .map(move |(name, version)| (assignment.as_str(), name.as_str(), version))
            });
            for (assignment, name, version) in used.chain([("", "grader", &record.grader_version)])
            {
                let (known, other) = versions
                    .entry((assignment.into(), name.into()))
                    .or_insert((version.clone(), shard));
                if known != version && *other != shard {
                    bail!(
                        Usage,
                        "{} and {} were graded with different versions of {name}: {known}, and {version}",
                        other.display(),
                        shard.display()
                    );
                }
            }
        }
        let own = files::read(&self.out.folder.overrides_path())
            .ok()
            .filter(|it| !overrides::is_blank(it));
        let is_applied = |own: &Vec<u8>| {
            self.shards
                .all()
                .all(|(shard, _)| files::read(&shard.overrides_path()).is_ok_and(|it| it == *own))
        };
        if !standing.is_empty() && own.is_some_and(|own| !is_applied(&own)) {
            let what =
                "An earlier grader made these shards, so merging cannot apply overrides.toml.";
            self.class.questions.push(
                Question::new(what, "Run `grader class` on the merged folder.").holding(standing),
            );
        }
        Ok(())
    }

    /// Refuses to drop work that `out` has, or to put older results in the place of its own.
    fn check_earlier_work(&self) -> Result<()> {
        let EarlierWork { folder, earlier, .. } = *self.out;
        let rows = || {
            self.shards
                .all()
                .flat_map(|(shard, class)| class.rows.iter().map(move |row| (shard, row)))
        };
        let entries: HashMap<&String, &Folder> =
            rows().flat_map(|(shard, row)| row.entries.iter().map(move |id| (id, shard))).collect();
        let students: Vec<Student> =
            rows().filter(|(_, row)| row.work.is_some()).map(|(_, row)| row.student()).collect();
        self.out.check_nothing_lost(&Present {
            entries: entries.keys().copied().collect(),
            students: students.iter().collect(),
        })?;

        let last = earlier.last_run();
        let is_older = last.is_some_and(|last| last.origin.started > self.class.origin.started);
        let mut newer = Vec::new();
        for kept in self.out.all()? {
            let id = &kept.entry.id;
            let Some(own) =
                entries.get(id).and_then(|shard| Kept::about(&shard.path.join(work::place(id))))
            else {
                continue;
            };
            work::check_same_person(&kept, &own.entry, || own.version.work.clone())?;
            let is_replaced = (is_older && own.version.work != kept.version.work)
                || kept.supersedes(&own.entry, || own.version.clone(), &own.version.source);
            newer.extend(is_replaced.then(|| one_line(id)));
        }
        let shown = folder.path.display();
        if !newer.is_empty() {
            bail!(
                Usage,
                "{shown} has newer work than these shards, from {}: grade them again from the newest download",
                short_list(newer, MOST_NAMED)
            );
        } else if is_older && last.is_some_and(|last| last.suite_hash != self.class.suite_hash) {
            bail!(Usage, "{shown} was graded by a newer suite than these shards: grade them again");
        }
        Ok(())
    }

    /// Writes every student's files, and returns the whole class.
    pub fn run(self) -> Result<Class> {
        let (out, mut class) = (self.out.folder, self.class.clone());
        let roster = self
            .shards
            .all()
            .find_map(|(shard, _)| Earlier::read(shard).ok()?.roster(shard).ok()?);
        super::begin(
            out,
            &mut class,
            roster.map(|path| files::read(&path)).transpose()?.as_deref(),
        )?;
        self.out.remove()?;
        for rows in self.teams() {
            match self.load(&rows)?.zip(self.class.rubric.as_ref()) {
                Some(((team, kept), rubric)) => {
                    for new in kept {
                        let old = Kept::about(&out.path.join(work::place(&new.entry.id)));
                        work::keep(out, new, old)?;
                    }
                    self.copy_cache(rows.0, rows.1[0])?;
                    class.rows.extend(self.scoring(rubric).publish(&team)?);
                }
                None => {
                    rows.1.iter().try_for_each(|row| self.copy_as_it_is(rows.0, row))?;
                    class.rows.extend(rows.1.into_iter().cloned());
                }
            }
        }
        class.rows.sort_by(|a, b| a.id.cmp(&b.id));
        class.questions.extend(self.overrides.changed_since());
        if let Some(bytes) = &self.carried {
            files::write_private(&out.overrides_path(), bytes)?;
        }
        Ok(class)
    }

    fn copy_cache(&self, shard: &Folder, row: &Row) -> Result<()> {
        self.out.folder.cache(&row.folder, shard.cached(&row.folder))
    }

    fn copy_as_it_is(&self, shard: &Folder, row: &Row) -> Result<()> {
        let places = Places::of(&row.folder);
        let own =
            [&places.staff, &places.feedback, &places.submission].map(|it| shard.files_under(it));
        let own = own.into_iter().collect::<Result<Vec<_>>>()?.concat();
        super::pages::replace(self.out.folder, &places, String::new(), &own)
    }
}

/// The shards' own file, if they have just one, and `out` has never had results or decisions.
fn carried(shards: &Shards, out: &Folder) -> Option<Vec<u8>> {
    let own = |folder: &Folder| {
        files::read(&folder.overrides_path()).ok().filter(|it| !overrides::is_blank(it))
    };
    let mut all: Vec<Vec<u8>> = shards.all().filter_map(|(shard, _)| own(shard)).collect();
    all.dedup();
    all.pop().filter(|_| all.is_empty() && own(out).is_none() && !out.is_used())
}

/// Every file that the shards or `out` applied, as it is now. What one that is gone decided, stands.
fn read_overrides(
    shards: &Shards,
    out: &EarlierWork,
    class: &Class,
    given: &[PathBuf],
    is_carried: bool,
) -> Result<Overrides> {
    let Some(rubric) = &class.rubric else { return Ok(Overrides::default()) };
    let mut own = out.folder.overrides_path();
    let mut files = if given.is_empty() { out.earlier.overrides().0 } else { given.to_vec() };
    let mut stored: Vec<Vec<Override>> = Vec::new();
    for (shard, class) in shards.all() {
        let theirs = shard.overrides_path();
        let is_decided = files::read(&theirs).is_ok_and(|bytes| !overrides::is_blank(&bytes));
        files.extend(class.origin.overrides.iter().map(PathBuf::from).filter(|path| path.exists()));
        match is_decided {
            true if is_carried => own = theirs,
            true => files.push(theirs),
            false => {}
        }
        let outs =
            real_path(&out.folder.path.canonicalize().unwrap_or_default().join("overrides.toml"));
        let is_gone = |each: &&Override| {
            each.file.as_ref().is_some_and(|file| *file != outs && !Path::new(file).exists())
        };
        stored.push(class.decisions.0.iter().filter(is_gone).cloned().collect());
    }
    let rows = shards.all().flat_map(|(_, class)| &class.rows);
    let students: Vec<Student> = rows.map(Row::student).collect();
    let scope = Scope {
        rubric,
        assignments: &class.origin.assignments,
        students: students.iter().collect(),
    };
    let mut overrides = Overrides::read(&files, &own, &scope)?;
    stored.into_iter().try_for_each(|decisions| overrides.add_stored(decisions))?;
    Ok(overrides)
}
