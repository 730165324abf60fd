//! Makes an executable or a command line runnable away from where it lies.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::path::Path;

use super::compiler::{put, within};
use super::home::Origin;
use super::toolchain::{is_system, locate};
use super::{Builder, Runnable, cannot_write, java, provide};
use crate::error::Result;
use crate::files::{self, File};
use crate::paths::{extension, file_name, file_stem, folder_of};
use crate::submission::Submission;
use crate::suite::Assignment;
use crate::text;

const LARGEST_MODULE: u64 = 1 << 20;

impl Builder {
    /// The submission's other files go with it, as it may load them.
    pub fn executable(
        &self,
        file: &File,
        submission: &Submission,
        assignment: &Assignment,
    ) -> Result<Runnable> {
        let start = folder_of(&file.path);
        let laid = provide::lay(&assignment.provided, start, submission);
        let mut program = File { executable: true, ..file.clone() };
        let mut command = match java::is_jar(&file.path) {
            true => java::jar_runner(&assignment.languages),
            false => interpreter(&mut program),
        };
        command.push(format!("{{folder}}/{}", file.path));
        let mut files = laid.submission.files.clone();
        put(&mut files, program);
        let mut runnable = Runnable::stage(self, &files, command, &[])?;
        runnable.root = start.to_owned();
        runnable.settle(&Origin {
            folders: &[],
            is_project: false,
            files: &files,
            provided: &laid.paths,
            is_code: &|other| other.path == file.path,
            source: None,
            start,
            entry_folder: start,
        })?;
        Ok(runnable)
    }

    /// The files and folders that the command names are copied, and it is given the copies.
    pub fn command(&self, words: &[OsString]) -> Result<Runnable> {
        let (mut command, mut files) = (Vec::new(), Vec::new());
        for (index, word) in words.iter().enumerate() {
            let word = word.to_string_lossy().into_owned();
            let is_on_path = index == 0 && !word.contains(['/', '\\']);
            let path = if is_on_path { locate(&word)?.program } else { word.clone().into() };
            let is_installed = index == 0
                && locate(&word).is_ok_and(|tool| {
                    is_on_path || tool.installation.iter().all(|folder| folder.is_dir())
                });
            let is_local = path.canonicalize().is_ok_and(|real| {
                !is_system(&real) && real.parent().is_some() && !real.starts_with("/dev")
            });
            if is_installed {
                let absolute = std::path::absolute(&path).map_err(cannot_write)?;
                command.push(absolute.to_string_lossy().into_owned());
                continue;
            } else if !is_local {
                command.push(word);
                continue;
            }
            let mut copies = self.copy(&path)?;
            if index == 0
                && let Some(program) = copies.first_mut()
            {
                program.executable = true;
                command.extend(interpreter(program));
            }
            let name = if path.is_dir() { "" } else { file_name(&word) };
            command.push(format!("{{folder}}/{index}/{name}"));
            files.extend(copies.iter().map(|file| within(&index.to_string(), file)));
        }
        Runnable::stage(self, &files, command, &[])
    }

    /// A folder's files, or a file with the modules beside it that it names.
    fn copy(&self, path: &Path) -> Result<Vec<File>> {
        if !path.is_file() {
            return Submission::read_whole(path, &self.masked);
        }
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut files =
            vec![File { path: name(path), bytes: files::read(path)?.into(), executable: true }];
        let ending = extension(&files[0].path).map(str::to_owned);
        let real = path.canonicalize().map_err(|error| files::unreadable(path, error))?;
        let folder = real.parent().map(Path::to_owned).unwrap_or_default();
        let mut neighbours: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
        neighbours.retain(|entry| {
            let is_small_file =
                entry.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_MODULE);
            let own = name(&entry.path());
            is_small_file
                && ending.is_some()
                && extension(&own) == ending.as_deref()
                && own != files[0].path
                && !self.masked.contains(&entry.path())
        });
        let mut next = 0;
        while let Some(file) = files.get(next).filter(|_| !neighbours.is_empty()) {
            let text = text::decode(&file.bytes);
            let import = text::pattern!(r"\b(import|require\w*|from|source|load)\b");
            let imports = text.lines().filter(|line| import.is_match(line));
            let named: HashSet<&str> = imports.flat_map(crate::syntax::words).collect();
            let is_named = |entry: &mut DirEntry| named.contains(file_stem(&name(&entry.path())));
            for entry in neighbours.extract_if(.., is_named) {
                files.push(File::new(name(&entry.path()), files::read(&entry.path())?));
            }
            next += 1;
        }
        Ok(files)
    }
}

/// The command on a script's first line, so that its toolchain can be found and exposed.
fn interpreter(script: &mut File) -> Vec<String> {
    if crate::submission::is_runnable_jar(script) {
        return ["java", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-jar"].map(String::from).into();
    }
    if !script.bytes.starts_with(b"#!") {
        return Vec::new();
    }
    script.bytes = text::normalise(&script.bytes).into_owned().into();
    let line = script.bytes[2..].split(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut words: Vec<String> =
        String::from_utf8_lossy(line).split_whitespace().map(String::from).collect();
    words.retain(|word| file_name(word) != "env" && word != "-S");
    // The student chooses a program by its name only, and never which folder is exposed.
    if let Some(program) = words.first_mut().filter(|program| {
        !is_system(Path::new(program)) || program.contains("..") || !Path::new(program).exists()
    }) {
        *program = file_name(program).to_owned();
    }
    words
}
