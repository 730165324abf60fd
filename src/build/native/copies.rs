//! Sorts out a student's copies of the instructor's files, so that a program has one version of each.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::super::Job;
use super::includes::forwarder;
use super::joining::HARNESS_FOLDER;
use super::provided::is_code;
use super::units::is_only_main;
use crate::files::File;
use crate::paths::{file_name, folder_of, is_header};
use crate::submission::{Program, SourceFile};
use crate::syntax::{DefinitionKind, c_tokens};
use crate::text::list;

/// One choice of the student's files.
pub struct Sorted {
    pub program: Program,
    /// Each takes the place of one version of a header, and includes the other.
    pub forwarders: Vec<File>,
    /// The paths of the files that are the instructor's, or copies that are not used.
    pub set_aside: BTreeSet<String>,
    pub phrases: Vec<String>,
}

/// The choices to try: with the student's versions of the harness's files, and then without them.
pub fn sort(job: &Job) -> Vec<Sorted> {
    let read = |file: &File| SourceFile::new(file, job.language);
    let provided = job.submission.files.iter().filter(|file| job.provided.contains(&file.path));
    let provided = Vec::from_iter(provided.filter(|file| is_code(&file.path)).map(read));
    let harness = Vec::from_iter(job.harness.into_iter().flat_map(|it| it.files()).map(read));
    let originals = || provided.iter().chain(&harness);

    let mut own = Vec::from_iter(job.program.files.iter().chain(&job.program.spare).cloned());
    let mut used = BTreeSet::from_iter(job.program.files.iter().map(|file| file.path.clone()));
    // The search for work knows nothing of what the instructor's files include.
    for file in job.submission.files.iter().filter(|file| !job.provided.contains(&file.path)) {
        let is_copy = originals().any(|it| is_same_name(&it.path, &file.path));
        let is_wanted = originals().any(|it| it.includes_file(&file.path));
        if (is_copy || is_wanted) && own.iter().all(|known| known.path != file.path) {
            own.push(Arc::new(read(file)));
        }
        if is_wanted && !is_copy && !used.iter().any(|path| is_same_name(path, &file.path)) {
            used.insert(file.path.clone());
        }
    }

    let mut set_aside = BTreeSet::from_iter(job.provided.iter().cloned());
    let (mut forwarders, mut phrases, mut edited) = (Vec::new(), Vec::new(), Vec::new());
    let root = folder_of(&job.program.entry().path);
    for file in own.iter().filter(|file| !job.provided.contains(&file.path)) {
        let is_named = |original: &&SourceFile| is_same_name(&original.path, &file.path);
        let is_replaced = |original: &&SourceFile| {
            let is_at_top = folder_of(&original.path) == root;
            is_named(original) && (is_at_top || is_version(file, original))
        };
        let is_same = |original: &SourceFile| c_tokens(&original.text).eq(c_tokens(&file.text));
        if let Some(original) = provided.iter().find(is_replaced) {
            set_aside.insert(file.path.clone());
            forwarders.push(forwarder(&file.path, &original.path));
            if !is_same(original) {
                phrases.push(format!("{} replaced by the assignment's own", file.path));
            }
        } else if originals().any(is_same) && !file.code.trim().is_empty() {
            set_aside.insert(file.path.clone());
        } else if let Some(original) = harness.iter().find(is_named)
            && is_harness_version(job, file, original)
        {
            edited.push((file, original));
        }
    }

    // A copy of the driver has a `main`, and so may have been taken for the work beside it.
    let is_copy =
        |path: &str| set_aside.contains(path) || edited.iter().any(|it| it.0.path == path);
    let mut own = own.clone();
    if let Some(harness) = job.harness
        && is_copy(&job.program.entry().path)
        && !job.program.defines(&harness.function)
    {
        let others =
            job.submission.files.iter().filter(|it| is_code(&it.path) && !is_copy(&it.path));
        let answers = others.map(read).filter(|file| file.defines(&harness.function));
        if let Ok([answer]) = <[SourceFile; 1]>::try_from(Vec::from_iter(answers)) {
            used.insert(answer.path.clone());
            own.retain(|file| file.path != answer.path);
            own.insert(0, Arc::new(answer));
        }
    }

    // Of two versions of a header, the one beside the work is the student's latest.
    edited.sort_by_key(|(file, _)| (!used.contains(&file.path), folder_of(&file.path) != root));
    let choose = |keeps_edited: bool| {
        let (mut set_aside, mut forwarders) = (set_aside.clone(), forwarders.clone());
        let mut phrases = phrases.clone();
        let edited_paths = Vec::from_iter(edited.iter().map(|(file, _)| file.path.clone()));
        let mut used = used.clone();
        let has_work = |file: &SourceFile| job.harness.is_some_and(|it| file.defines(&it.function));
        if keeps_edited {
            // A header counts if the student's own code has it, and not if only their driver does.
            let is_own = |it: &&Arc<SourceFile>| {
                used.contains(&it.path)
                    && !set_aside.contains(&it.path)
                    && (has_work(it) || !edited_paths.contains(&it.path))
            };
            let users = Vec::from_iter(own.iter().filter(is_own));
            let is_header_only = users.iter().all(|it| is_header(&it.path) || it.declares_start());
            for (file, original) in edited.iter().filter(|(file, _)| is_header(&file.path)) {
                let ours = format!("{HARNESS_FOLDER}/{}", original.path);
                let is_used = users.iter().any(|user| user.includes_file(&file.path))
                    || has_work(file)
                    || included(file, &own)
                        .iter()
                        .any(|it| users.iter().any(|user| user.path == it.path))
                    || (is_header_only && users.iter().all(|user| !has_work(user)));
                if is_used && forwarders.iter().all(|known| known.path != ours) {
                    forwarders.push(forwarder(&ours, &file.path));
                    used.insert(file.path.clone());
                } else {
                    set_aside.insert(file.path.clone());
                }
            }
            // An edited driver is tried only if something is lacking without it.
            for (file, _) in edited.iter().filter(|it| !is_header(&it.0.path) && !has_work(it.0)) {
                used.remove(&file.path);
            }
        } else {
            let replaced = Vec::from_iter(edited.iter().filter(|(file, _)| !has_work(file)));
            let paths = Vec::from_iter(replaced.iter().map(|(file, _)| file.path.clone()));
            paths.first()?;
            phrases.push(format!("{} replaced by the assignment's own", list(&paths)));
            set_aside.extend(paths);
            for (file, original) in
                edited.iter().filter(|it| has_work(it.0) && is_header(&it.0.path))
            {
                forwarders
                    .push(forwarder(&format!("{HARNESS_FOLDER}/{}", original.path), &file.path));
            }
        }
        let is_kept = |file: &SourceFile| !set_aside.contains(&file.path);
        let users = Vec::from_iter(own.iter().filter(|it| used.contains(&it.path) && is_kept(it)));
        for part in users.into_iter().flat_map(|user| included(user, &own)) {
            if !used.iter().any(|path| is_same_name(path, &part.path)) {
                used.insert(part.path.clone());
            }
        }
        let kept = own.iter().filter(|file| !set_aside.contains(&file.path)).cloned();
        let (mut files, mut spare): (Vec<_>, Vec<_>) = kept.partition(|it| used.contains(&it.path));
        spare.retain(|file| !file.declares_start() || edited_paths.contains(&file.path));
        if files.is_empty() {
            files.append(&mut spare);
        }
        // Work that was all in the replaced files has not been built at all.
        if !keeps_edited && files.iter().all(|it| it.definitions.is_empty() || is_only_main(it)) {
            return None;
        }
        if files.first()?.path != job.program.entry().path {
            files.sort_by_key(|file| is_header(&file.path));
        }
        let program = Program { files, spare, ..job.program.clone() };
        Some(Sorted { program, forwarders, set_aside, phrases })
    };
    [true, false].into_iter().filter_map(choose).collect()
}

/// The files that this one includes, itself or through others.
fn included<'a>(file: &'a SourceFile, all: &'a [Arc<SourceFile>]) -> Vec<&'a SourceFile> {
    let (mut found, mut next) = (vec![file], 0);
    while let Some(&user) = found.get(next) {
        for spelt in user.includes() {
            let named = all.iter().filter(|it| is_same_name(&it.path, spelt));
            let nearest =
                named.min_by_key(|it| it.path != format!("{}{spelt}", folder_of(&user.path)));
            let is_new = |it: &&Arc<SourceFile>| found.iter().all(|known| known.path != it.path);
            found.extend(nearest.filter(is_new).map(|it| &**it));
        }
        next += 1;
    }
    found.split_off(1)
}

pub fn is_same_name(one: &str, other: &str) -> bool {
    file_name(one).eq_ignore_ascii_case(file_name(other))
}

/// Whether a file of the same name grew out of the original, and is not a namesake by chance.
pub fn is_version(file: &SourceFile, original: &SourceFile) -> bool {
    2 * original.words.intersection(&file.words).count() > original.words.len()
}

fn is_harness_version(job: &Job, file: &SourceFile, original: &SourceFile) -> bool {
    fn types(file: &SourceFile) -> HashSet<&str> {
        let types = file.definitions.iter().filter(|it| it.kind == DefinitionKind::Type);
        types.map(|it| it.name.as_str()).collect()
    }
    // A harness is ready for a student's own version of a type that it `supplies`.
    let is_foreseen =
        |name: &str| job.harness.is_some_and(|it| it.supplies.iter().any(|own| own == name));
    is_version(file, original)
        || types(file).intersection(&types(original)).any(|name| !is_foreseen(name))
}
