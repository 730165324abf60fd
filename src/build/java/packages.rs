//! Moves a student's classes to the package in which the instructor's code looks for them.

use std::collections::BTreeSet;

use super::outer_types;
use crate::submission::SourceFile;
use crate::text::pattern;

/// Each one costs a run of the compiler.
const MOST_TRIED: usize = 3;

pub fn package_of(file: &SourceFile) -> &str {
    let found = pattern!(r"\bpackage\s+([\w.]+)\s*;").captures(&file.code);
    found.and_then(|found| found.get(1)).map_or("", |name| name.as_str())
}

/// The packages in which to try the student's files, the likeliest first. `None` leaves them as they are.
pub fn candidates(own: &[SourceFile], staff: &[SourceFile], has_jars: bool) -> Vec<Option<String>> {
    let types =
        own.iter().flat_map(|file| outer_types(&file.code).map(|it| (it.1, package_of(file))));
    let (mut wanted, mut is_found, mut is_sought) = (Vec::new(), false, false);
    for (name, package) in types {
        let is_user = |user: &&SourceFile| {
            (user.words.contains(name) || user.text.contains(&format!("{name}\"")))
                && user.types().all(|own| own != name)
        };
        for user in staff.iter().filter(is_user) {
            let qualified = pattern!(r"\b((?:[a-z_]\w*\.)*[a-z_]\w*)\.([A-Z]\w*|\*)");
            let named = |ending: &str| {
                let found = qualified.captures_iter(&user.text).filter(|found| &found[2] == ending);
                let packages = found.map(|found| found[1].to_owned());
                Vec::from_iter(packages.filter(|it| !pattern!(r"^javax?\.").is_match(it)))
            };
            let mut places = named(name);
            if places.is_empty() {
                places = [vec![package_of(user).to_owned()], named("*")].concat();
            }
            is_sought = true;
            is_found |= places.iter().any(|place| place == package);
            wanted.extend(places);
        }
    }
    let present = BTreeSet::from_iter(own.iter().map(package_of));
    wanted.extend(staff.iter().map(|file| package_of(file).to_owned()));
    if has_jars || (present.len() > 1 && present.contains("")) {
        wanted.push(String::new());
    }
    let mut seen = BTreeSet::new();
    wanted
        .retain(|package| present.iter().any(|own| own != package) && seen.insert(package.clone()));
    let mut candidates = Vec::from_iter(wanted.into_iter().take(MOST_TRIED).map(Some));
    candidates.insert(usize::from(is_sought && !is_found).min(candidates.len()), None);
    candidates
}

/// Whether these errors may come of a class in the wrong package.
pub fn may_explain(log: &str) -> bool {
    pattern!(r"cannot find symbol|does not exist|is not public|cannot access").is_match(log)
}

/// The text of one of the student's files, with all of them in `package`. Its lines keep their numbers.
pub fn moved(file: &SourceFile, own: &[SourceFile], package: &str) -> String {
    let was_own = |name: &str| own.iter().any(|file| package_of(file) == name);
    let is_own_type = |old: &str, name: &str| {
        let mut members = own.iter().filter(|file| package_of(file) == old);
        members.any(|file| file.types().any(|own| own == name))
    };
    let mentions = pattern!(concat!(
        r"\bpackage\s+[\w.]+\s*;|\bimport\s+(?<all>[\w.]+)\.\*\s*;",
        r"|(?<import>\bimport\s+)?\b(?<old>(?:[a-z_]\w*\.)*[a-z_]\w*)\.(?<name>[A-Z]\w*)(?<end>\s*;)?"
    ));
    let mut text = if package.is_empty() { String::new() } else { format!("package {package}; ") };
    let mut done = 0;
    for found in mentions.captures_iter(&file.code) {
        let Some(whole) = found.get(0) else { continue };
        let (range, new) = match (found.name("all"), found.name("old")) {
            (Some(all), _) if !was_own(all.as_str()) => continue,
            (_, Some(old)) if !is_own_type(old.as_str(), &found["name"]) => continue,
            (_, Some(old)) if found.name("import").and(found.name("end")).is_none() => {
                let new = if package.is_empty() { String::new() } else { format!("{package}.") };
                (old.start()..old.end() + 1, new)
            }
            _ => (whole.range(), "\n".repeat(whole.as_str().matches('\n').count())),
        };
        text += file.text.get(done..range.start).unwrap_or_default();
        text += &new;
        done = range.end;
    }
    text + file.text.get(done..).unwrap_or_default()
}
