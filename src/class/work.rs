//! Keeps every piece of work in the results folder, until newer work replaces it or it is removed.

use std::collections::{BTreeSet, HashSet};
use std::fs;

use super::earlier::Earlier;
use super::folder::{Folder, Places, WORK};
use super::people::{Student, Team};
use super::summary::Row;
use crate::download::{Download, Entry, Kept, Version};
use crate::error::{Error, Result, bail, error};
use crate::files::{self, File};
use crate::hash::Fingerprint;
use crate::identity::Kind;
use crate::paths::as_file_name;
use crate::submission::Submission;
use crate::text::{one_line, short_list, suggest};

const LONGEST_NAME: usize = 60;
const MOST_NAMED: usize = 10;

/// Where an entry's work is kept, relative to the results. No two are the same, on any disk.
pub fn place(id: &str) -> String {
    let name = as_file_name(id);
    let (name, hash) =
        (&name[..name.floor_char_boundary(LONGEST_NAME)], Fingerprint::of([id]).to_hex());
    format!("{WORK}/{name}-{}.zip", &hash[..12])
}

pub fn read(folder: &Folder, id: &str) -> Result<Kept> {
    Kept::read(&folder.path.join(place(id)))
}

/// Where the earlier versions of an entry's work lie.
fn replaced_place(id: &str) -> String {
    format!("removed/replaced{}", place(id)[WORK.len()..].trim_end_matches(".zip"))
}

/// Stores work, and sets aside what it replaces.
pub fn keep(folder: &Folder, mut new: Kept, old: Option<Kept>) -> Result<()> {
    let path = folder.path.join(place(&new.entry.id));
    if let Some(old) = old {
        new.replaced = old.replaced;
        if old.version.work != new.version.work {
            let name = format!("{}.zip", as_file_name(&old.version.work));
            let aside = folder.path.join(replaced_place(&new.entry.id)).join(name);
            files::write_private(&aside, files::read(&path)?)?;
            new.replaced.retain(|version| *version != old.version);
            new.replaced.push(old.version);
        }
    }
    let bytes = new
        .to_zip()
        .map_err(|why| error!(Host, "cannot write {}", path.display()).caused_by(why))?;
    if fs::read(&path).is_ok_and(|known| known == bytes) {
        Ok(())
    } else {
        files::write_private(&path, bytes)
    }
}

/// The work that a run has.
pub struct Present<'a> {
    /// The ids that downloads gave it.
    pub entries: HashSet<&'a String>,
    /// Those whom it counts for.
    pub students: Vec<&'a Student>,
}

impl<'a> Present<'a> {
    pub fn of(teams: &'a [Team]) -> Self {
        let with_work = teams.iter().filter(|team| !team.work.is_empty());
        Self {
            entries: with_work.clone().flat_map(|team| &team.work).map(|entry| &entry.id).collect(),
            students: with_work.flat_map(|team| &team.members).collect(),
        }
    }
}

/// The work that a folder holds from earlier runs.
pub struct EarlierWork<'a> {
    pub folder: &'a Folder,
    pub earlier: &'a Earlier,
    /// The students whose work is to be forgotten.
    pub removed: &'a [String],
}

impl EarlierWork<'_> {
    /// A student's name for a piece of work removes just that piece, and any other all of theirs.
    fn is_removed(&self, id: &str) -> bool {
        let is_theirs = |row: &Row, removed: &String| {
            !row.entries.contains(removed)
                && row.student().is_known_as(removed)
                && row.student().is_known_as(id)
        };
        let rows = self.earlier.rows();
        self.removed.iter().any(|it| it == id || rows.iter().any(|row| is_theirs(row, it)))
    }

    /// Each kept piece of work that can be read, with its place, and the places of those that cannot.
    fn list(&self) -> (Vec<(String, Kept)>, Vec<String>) {
        let (mut read, mut damaged) = (Vec::new(), Vec::new());
        for name in self.folder.names_in(WORK).iter().filter(|name| name.ends_with(".zip")) {
            let place = format!("{WORK}/{name}");
            match Kept::about(&self.folder.path.join(&place)) {
                Some(kept) => read.push((place, kept)),
                None => damaged.push(place),
            }
        }
        (read, damaged)
    }

    /// All that is kept and is not to be removed, without its files.
    pub fn all(&self) -> Result<Vec<Kept>> {
        let (kept, _) = self.list();
        let rows = self.earlier.rows().iter();
        let ids =
            kept.iter().map(|(_, kept)| &*kept.entry.id).chain(rows.clone().map(|row| &*row.id));
        let ids: BTreeSet<&str> = ids.collect();
        let gone = self.earlier.last_run().map(|class| &class.origin.removed);
        let is_known = |id: &String| {
            ids.contains(id.as_str())
                || gone.is_some_and(|gone| gone.contains_key(id))
                || rows.clone().any(|row| row.aliases.contains(id))
                || [place(id), Places::of(&as_file_name(id)).submission]
                    .iter()
                    .any(|it| self.folder.path.join(it).exists())
        };
        if let Some(id) = self.removed.iter().find(|id| !is_known(id)) {
            bail!(
                Usage,
                "there is no student `{id}` to remove; {}",
                suggest(id, ids.iter().copied())
            );
        }
        Ok(kept
            .into_iter()
            .map(|(_, kept)| kept)
            .filter(|kept| !self.is_removed(&kept.entry.id))
            .collect())
    }

    /// The ids that this run removes, each with the hash of the work that it had.
    pub fn leavers(&self) -> Vec<(String, Option<String>)> {
        let rows = self.earlier.rows().iter().filter(|row| self.is_removed(&row.id));
        let kept = if self.removed.is_empty() { Vec::new() } else { self.list().0 };
        let kept =
            kept.into_iter().map(|(_, kept)| kept).filter(|it| self.is_removed(&it.entry.id));
        let kept = kept.map(|kept| (kept.entry.id, Some(kept.version.work)));
        rows.map(|row| (row.id.clone(), row.work.clone())).chain(kept).collect()
    }

    /// Adds to a download the kept work that it lacks, or that is newer than its own.
    pub fn add_to(&self, download: &mut Download, source: &str) -> Result<()> {
        for kept in self.all()? {
            let id = &kept.entry.id;
            let found = download.entries.binary_search_by(|entry| entry.id.cmp(id));
            if let Ok(at) = found {
                let entry = &download.entries[at];
                let as_of = kept.repository.and_then(|reading| reading.as_of);
                let version = || Version {
                    source: source.into(),
                    work: download.submission(entry, as_of).hash(),
                };
                if entry.kept.is_some() {
                    continue;
                }
                check_same_person(&kept, entry, || version().work)?;
                if !kept.supersedes(entry, version, source) {
                    continue;
                }
            }
            if read(self.folder, id).is_err() {
                if found.is_ok() { return Err(lost(self.folder, [id])) } else { continue }
            }
            let entry = Entry::kept_at(self.folder.path.join(place(id)), kept.entry);
            match found {
                Ok(at) => download.entries[at] = entry,
                Err(at) => download.entries.insert(at, entry),
            }
        }
        Ok(())
    }

    /// The earlier rows whose work is neither present nor to be removed.
    pub fn unaccounted(&self, Present { entries, students }: &Present) -> Vec<&Row> {
        let found: Vec<&Row> =
            students.iter().filter_map(|student| self.earlier.row(student)).collect();
        let found_ids: HashSet<&String> = found.iter().map(|row| &row.id).collect();
        let is_accounted = |row: &Row| match row.entries.is_empty() {
            // A teammate who stays must not lose their mark with the work of one who goes.
            false => {
                let can_spare = found_ids.contains(&row.id) || self.is_removed(&row.id);
                row.entries
                    .iter()
                    .all(|id| entries.contains(id) || (can_spare && self.is_removed(id)))
            }
            true => {
                row.work.is_none()
                    || found_ids.contains(&row.id)
                    || self.is_removed(&row.id)
                    || (sharing(row).is_some()
                        && found.iter().any(|other| sharing(other) == sharing(row)))
            }
        };
        self.earlier.rows().iter().filter(|row| !is_accounted(row)).collect()
    }

    /// The rows whose kept work is gone or damaged.
    pub fn damaged(&self) -> Vec<&Row> {
        let is_gone = |id: &String| Kept::about(&self.folder.path.join(place(id))).is_none();
        self.earlier.rows().iter().filter(|row| row.entries.iter().any(is_gone)).collect()
    }

    /// Keeps the work of these rows again, from `submissions`. True if there was any.
    pub fn recover(&self, rows: Vec<&Row>) -> Result<bool> {
        let mut has_recovered = false;
        for row in rows {
            // A row does not say who of a team handed the work in, or when.
            let is_plain = sharing(row).is_none()
                && row.entries.iter().all(|id| *id == row.id)
                && !row.adjustments.iter().any(|each| each.starts_with("late"));
            let submission = self.as_graded(row)?.filter(|_| is_plain);
            if let Some((submission, work)) = submission.zip(row.work.clone()) {
                let entry = Entry::of(&row.id, &row.name, &row.aliases, &row.ids);
                let version = Version { source: String::new(), work };
                let aside = replaced_place(&row.id);
                let names = self.folder.names_in(&aside).into_iter();
                let replaced =
                    names.filter_map(|name| Kept::about(&self.folder.path.join(&aside).join(name)));
                let replaced = replaced.map(|old| old.version).collect();
                keep(
                    self.folder,
                    Kept { entry, version, submission, replaced, repository: None },
                    None,
                )?;
                has_recovered = true;
            }
        }
        Ok(has_recovered)
    }

    fn as_graded(&self, row: &Row) -> Result<Option<Submission>> {
        let folder = Places::of(&row.folder).submission;
        let mut files = self.folder.files_under(&folder)?;
        files.iter_mut().for_each(|file| file.path.drain(..=folder.len()).for_each(drop));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        // The hash covers each file's mode, which the copy may lack.
        let modes: [fn(&File) -> bool; 3] = [|_| false, |_| true, File::looks_runnable];
        let mut readings = modes.into_iter().map(|mode| Submission {
            name: row.id.clone(),
            files: files
                .iter()
                .map(|file| File { executable: mode(file), ..file.clone() })
                .collect(),
            ..Submission::default()
        });
        Ok(readings.find(|submission| !files.is_empty() && Some(submission.hash()) == row.work))
    }

    /// Refuses a run that would leave out work which the folder is known to have had.
    pub fn check_nothing_lost(&self, present: &Present) -> Result<()> {
        let mut ids: Vec<String> =
            self.unaccounted(present).iter().map(|row| row.id.clone()).collect();
        let places: HashSet<String> =
            present.entries.iter().copied().chain(self.removed).map(|id| place(id)).collect();
        let (kept, damaged) = self.list();
        let is_left = |(place, kept): &&(String, Kept)| {
            !places.contains(place) && !self.is_removed(&kept.entry.id)
        };
        ids.extend(kept.iter().filter(is_left).map(|(_, kept)| kept.entry.id.clone()));
        if ids.is_empty() {
            let names = damaged.iter().filter(|place| !places.contains(*place));
            ids.extend(
                names.filter_map(|place| {
                    Some(place[WORK.len() + 1..].rsplit_once('-')?.0.to_owned())
                }),
            );
        }
        if self.earlier.class.is_none() {
            let folders: HashSet<&String> = present.students.iter().map(|it| &it.folder).collect();
            let removed: Vec<String> = self.removed.iter().map(|id| as_file_name(id)).collect();
            let names = self.folder.names_in("submissions").into_iter();
            ids.extend(names.filter(|name| !folders.contains(name) && !removed.contains(name)));
        }
        ids.sort();
        ids.dedup();
        if ids.is_empty() { Ok(()) } else { Err(lost(self.folder, &ids)) }
    }

    /// Moves to `removed` the work that is to be forgotten.
    pub fn remove(&self) -> Result<()> {
        if self.removed.is_empty() {
            return Ok(());
        }
        let kept = self.list().0.into_iter().filter(|(_, kept)| self.is_removed(&kept.entry.id));
        let mut places =
            kept.map(|(place, _)| place).chain(self.removed.iter().map(|id| place(id)));
        places.try_for_each(|place| self.folder.set_aside(&place))
    }
}

/// The note that names a row's team.
fn sharing(row: &Row) -> Option<&String> {
    row.notes.iter().find(|note| note.starts_with("Shared by "))
}

/// Moodle numbers people afresh for each assignment, and a folder's name may be such a number by chance.
pub fn check_same_person(kept: &Kept, entry: &Entry, work: impl FnOnce() -> String) -> Result<()> {
    let (id, then, now) = (&entry.id, &kept.entry.name, &entry.name);
    let is_renamed = !then.is_empty() && !now.is_empty() && then != now;
    let inner_kind = |entry: &Entry| {
        let mut kinds = entry.ids.iter().map(|id| id.kind);
        kinds.find(|kind| [Kind::MoodleParticipant, Kind::BrightspaceUser].contains(kind))
    };
    let is_other_kind = then != now && inner_kind(&kept.entry) != inner_kind(entry);
    if (is_renamed || is_other_kind) && work() != kept.version.work {
        let [id, then, now] = [id, then, now]
            .map(|it| if it.is_empty() { "a folder's name".into() } else { one_line(it) });
        bail!(
            Usage,
            "{id} is {then} in these results, and {now} in this download: choose another --out, or if they are one person, say --remove {id}"
        );
    }
    Ok(())
}

fn lost(folder: &Folder, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Error {
    error!(
        Usage,
        "{} had work that would be lost, from {}: give a download that has it, or say --remove for each",
        folder.path.display(),
        short_list(ids.into_iter().map(|id| one_line(id.as_ref())), MOST_NAMED)
    )
}
