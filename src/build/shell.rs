//! Lays out a submission for shell lines, and finds their tools.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;

use super::compiler::put;
use super::environment::language_tools;
use super::home::{CaseFiles, Place, folders_above};
use super::{Builder, Runnable, locate, provide};
use crate::case::{Expected, Line, WATCH};
use crate::error::Result;
use crate::files::File;
use crate::paths::{extension, file_name, folder_of};
use crate::runner::{FolderTree, Limits};
use crate::submission::{Submission, is_build_file, language_of_script};
use crate::suite::{Assignment, Lines};
use crate::text;

pub const SHELL: &str = "bash";
/// Holds the program's command, which depends on the case.
const COMMAND_VARIABLE: &str = "GRADER_PROGRAM";

pub struct Shell {
    /// Its command is the shell, and then the folder of our two scripts.
    pub runnable: Runnable,
    files: Vec<File>,
    /// The working folder.
    root: String,
    /// For the report: what was renamed or replaced.
    pub phrases: Vec<String>,
}

impl Builder {
    /// `named` has the student's files by the names that the lines have for them.
    pub fn shell(
        &self,
        assignment: &Assignment,
        lines: &Lines,
        submission: &Submission,
        named: &BTreeMap<String, &File>,
        program: Option<&Runnable>,
    ) -> Result<Shell> {
        let root = root_of(submission, named, program);
        let (mut own, mut phrases) = (submission.clone(), Vec::new());
        own.files.retain(|file| !is_in_the_way(file, &root, assignment, lines));
        for (name, file) in named {
            if file_name(&file.path) != file_name(name) {
                phrases.push(format!("{} taken as {name}", file.path));
                own.files.retain(|it| it.path != file.path);
            }
            let bytes = text::normalise(&file.bytes).into_owned().into();
            put(&mut own.files, File { path: format!("{root}{name}"), bytes, executable: true });
        }
        // An archive loses modes, and Windows adds carriage returns.
        for script in own.files.iter_mut().filter(|file| is_script(file)) {
            script.bytes = text::normalise(&script.bytes).into_owned().into();
            script.executable = true;
        }
        let mut laid = provide::lay(&assignment.provided, &root, &own);
        if let Some(built) = program.filter(|_| assignment.project.is_some()) {
            let is_new = |file: &File| {
                own.files.iter().all(|it| it.path != file.path)
                    && !lines.reserved.contains(&file.path[root.len()..])
            };
            let products = built.files.iter().map(|it| super::compiler::under(&root, it));
            laid.add(products.filter(is_new).collect());
        }
        phrases.append(&mut laid.replaced);
        let mut files = laid.submission.files;
        files.iter_mut().for_each(|file| file.executable |= is_script(file));

        // A makefile or a script may use these without the line's naming them.
        let languages = BTreeSet::from_iter(files.iter().filter_map(|file| {
            let by_ending = assignment.languages.of(&file.path).map(|(name, _)| name);
            by_ending.or_else(|| language_of_script(file, assignment))
        }));
        let usual = languages.into_iter().flat_map(|name| language_tools(assignment, name));
        let usual = usual.filter(|name| locate(name).is_ok());
        let tools = Vec::from_iter(lines.tools.iter().cloned().chain(usual));
        let command = vec![SHELL.to_owned(), "{folder}".to_owned()];
        let runnable = Runnable::stage(self, &scripts(program, assignment)?, command, &tools)?;
        Ok(Shell { runnable, files, root, phrases })
    }
}

impl Shell {
    pub fn place(&self, case: CaseFiles) -> Place {
        let at_root = |name: &str| format!("{}{}", self.root, name.trim_start_matches("./"));
        let submission = Submission { files: self.files.clone(), ..Submission::default() };
        let mut laid = provide::lay(&[], "", &submission);
        laid.add(case.given.into_iter().map(|it| File { path: at_root(&it.path), ..it }).collect());
        let folders = folders_above(&self.root).chain([self.root.as_str()]);
        let folders = folders.filter(|folder| !folder.is_empty()).map(String::from).collect();
        Place {
            files: laid.submission.files,
            tree: Some(FolderTree { start: self.root.clone(), folders, links: Vec::new() }),
            expected: case.expected.iter().map(|&name| (at_root(name), name.to_owned())).collect(),
            ..Place::default()
        }
    }

    /// The command that runs a line in which `program` is the program, and a variable that it needs.
    pub fn command(
        &self,
        line: &Line,
        program: &[OsString],
        expected: &Expected,
    ) -> (Vec<OsString>, (String, String)) {
        let mut command = self.runnable.command(None, &Limits::default(), &[]);
        let folder = command.pop().unwrap_or_default().display().to_string();
        let words = as_text(program);
        // A tool such as Valgrind or `nm` must be given the real one.
        let path = if let [only] = &words[..] { only.clone() } else { format!("{folder}/program") };
        let script = line.script(&path, &format!("{folder}/watched"), expected);
        command.extend(["--norc", "-c", &script, SHELL].map(OsString::from));
        (command, (COMMAND_VARIABLE.to_owned(), text::shell_line(&words)))
    }
}

fn as_text(words: &[OsString]) -> Vec<String> {
    words.iter().map(|word| word.display().to_string()).collect()
}

/// Each makes one word of the program's command. The second also reports a failure.
fn scripts(program: Option<&Runnable>, assignment: &Assignment) -> Result<Vec<File>> {
    let Some(program) = program else { return Ok(Vec::new()) };
    let usual = text::shell_line(&as_text(&program.command(None, &assignment.limits, &[])));
    let (shell, usual) = (locate(SHELL)?.program, text::shell_line(&[usual]));
    let script = |name: &str, start: &str| {
        let text = format!(
            "#!{}\n{WATCH}\nusual={usual}\neval \"{start} ${{{COMMAND_VARIABLE}:-$usual}}\" '\"$@\"'\n",
            shell.display()
        );
        File { executable: true, ..File::new(name, text) }
    };
    Ok(vec![script("program", "exec"), script("watched", "grader_watch inner")])
}

/// The folder of the program, or of the named files, or else the one that holds all the others.
fn root_of(
    submission: &Submission,
    named: &BTreeMap<String, &File>,
    program: Option<&Runnable>,
) -> String {
    let paths = || submission.files.iter().map(|file| file.path.as_str());
    let of_program = program.map(|it| it.root.as_str());
    let of_program = of_program.filter(|root| paths().any(|path| path.starts_with(root)));
    let of_named = named.iter().map(|(name, file)| {
        let folder = folder_of(&file.path);
        folder
            .strip_suffix(folder_of(name))
            .filter(|it| it.ends_with('/') || it.is_empty())
            .unwrap_or(folder)
    });
    let first = folder_of(paths().next().unwrap_or_default());
    let common = folders_above(first).chain([first]);
    let common = common.filter(|folder| paths().all(|path| path.starts_with(folder)));
    let root = of_program.or(of_named.min_by_key(|folder| folder.len()));
    root.or(common.max_by_key(|folder| folder.len())).unwrap_or_default().to_owned()
}

/// What was left by a run at home could pass a case or spoil it, and `make` reads some names first.
fn is_in_the_way(file: &File, root: &str, assignment: &Assignment, lines: &Lines) -> bool {
    let is_makefile = |path: &str| path.to_lowercase().trim_start_matches("gnu") == "makefile";
    let name = file.path.strip_prefix(root).unwrap_or_default();
    let is_provided = |path: &str| assignment.provided.iter().any(|it| it.path == path);
    let has_makefile = || assignment.provided.iter().any(|it| is_makefile(&it.path));
    file.is_elf()
        || lines.reserved.contains(name)
        || (is_makefile(name) && !is_provided(name) && has_makefile())
}

fn is_script(file: &File) -> bool {
    file.bytes.starts_with(b"#!")
        || matches!(extension(&file.path), Some("sh" | "bash"))
        || is_build_file(&file.path)
}
