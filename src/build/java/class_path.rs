//! Jars and resources.

use std::path::{Path, PathBuf};

use super::root_of;
use crate::build::home::folders_above;
use crate::error::{Fault, Result, bail};
use crate::files::{self, File};
use crate::language::Languages;
use crate::paths::{extension, file_name, folder_of};
use crate::submission::SourceFile;
use crate::suite::Assignment;

const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
const OPTIONS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
pub const SYSTEM_JARS: &str = "/usr/share/java";
const LARGEST_JAR: u64 = 128 << 20;

pub fn is_jar(path: &str) -> bool {
    extension(path).is_some_and(|ending| ending.eq_ignore_ascii_case("jar"))
}

/// The command that runs a jar, less the jar.
pub fn jar_runner(languages: &Languages) -> Vec<String> {
    let run = languages.0.get("java").and_then(|java| java.run.as_ref()).into_iter().flatten();
    let is_option = |word: &&String| !OPTIONS.contains(&word.as_str()) && *word != "{class}";
    let options = run.take_while(is_option).filter(|word| *word != "{flags}");
    options.cloned().chain(["-jar".into()]).collect()
}

/// The jars that `libraries` names, unless the suite's own command has a place for those words.
pub fn libraries(language: &str, assignment: &Assignment) -> Result<Vec<File>> {
    let table = &assignment.languages.0[language];
    if table.build.iter().flatten().any(|word| word == "{libraries}") {
        return Ok(Vec::new());
    }
    let mut jars = Vec::new();
    for name in table.libraries.iter().flatten() {
        let (plain, system) = (name.trim_end_matches('*'), Path::new(SYSTEM_JARS));
        let provided =
            assignment.public_paths.iter().filter_map(|path| Some(path.parent()?.join(plain)));
        let places = [assignment.file.with_file_name(plain), assignment.folder.join(plain)];
        let installed = [system.join(plain), system.join(format!("{plain}.jar"))];
        let Some(path) = places.into_iter().chain(provided).chain(installed).find(|it| it.exists())
        else {
            bail!(
                Suite,
                "`libraries` names {name}, which is neither in the suite nor in {SYSTEM_JARS}"
            );
        };
        let mut paths: Vec<PathBuf> = match path.read_dir() {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            Err(_) => vec![path],
        };
        paths.retain(|path| is_jar(&path.to_string_lossy()));
        if paths.is_empty() {
            bail!(Suite, "`libraries` names {name}, which is not a jar or a folder of jars");
        }
        paths.sort();
        for path in paths {
            let bytes =
                files::read_at_most(&path, LARGEST_JAR).map_err(|it| it.blame(Fault::Suite))?;
            let name = file_name(&path.to_string_lossy()).to_owned();
            jars.push(File::new(format!(".grader/{}/{name}", jars.len()), bytes));
        }
    }
    Ok(jars)
}

/// The instructor's jars, the student's own in `lib`, and the folders in which resources may lie.
pub fn class_path(files: &[File], supplied: &[String], entry: &SourceFile) -> Vec<String> {
    let jars = || files.iter().map(|file| &file.path).filter(|path| is_jar(path));
    let is_library = |path: &&String| {
        let folders = folder_of(path).split('/');
        !supplied.contains(path) && folders.into_iter().any(|name| ["lib", "libs"].contains(&name))
    };
    let jars = jars().filter(|path| supplied.contains(path)).chain(jars().filter(is_library));
    let root = root_of(entry);
    let usual = ["src/main/resources/", "src/resources/", "resources/", "res/"];
    let above = folders_above(root).chain([root]).rev();
    let folders = above.flat_map(|above| usual.map(|folder| format!("{above}{folder}")));
    let folders = folders.chain([root.to_owned(), folder_of(&entry.path).to_owned()]);
    let has_resource = |folder: &String| {
        let mut inside = files.iter().filter(|file| file.path.starts_with(folder));
        inside.any(|file| extension(&file.path) != Some("java") && !is_jar(&file.path))
    };
    let mut path = Vec::from_iter(jars.cloned().chain(folders.filter(has_resource)));
    path.retain(|entry| !entry.contains(SEPARATOR));
    path.dedup();
    path
}

/// Adds to the class path that a command has, or gives it one.
pub fn extend_class_path(command: &mut Vec<String>, entries: impl IntoIterator<Item = String>) {
    let more = String::from_iter(entries.into_iter().map(|entry| format!("{SEPARATOR}{entry}")));
    if more.is_empty() || command.is_empty() {
        return;
    }
    let option = command.iter().rposition(|word| OPTIONS.contains(&word.as_str()));
    match option.and_then(|option| command.get_mut(option + 1)) {
        Some(path) => *path += &more,
        None => drop(command.splice(1..1, ["-cp".into(), format!(".{more}")])),
    }
}
