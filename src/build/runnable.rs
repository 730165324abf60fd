//! A program that is ready to run, in a temporary folder of its own.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::compiler::{OUTPUT, fill};
use super::home::{CaseFiles, Home, Origin, Place, Way};
use super::trial::TRIAL_VARIABLE;
use super::{Builder, cannot_write};
use crate::error::Result;
use crate::files::{File, set_mode};
use crate::runner::{self, Limits, TemporaryFolder, View};

#[derive(Default)]
pub struct Runnable {
    /// Still holds the placeholders that depend on a case.
    command: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub view: View,
    /// It can be a fork server.
    pub forks: bool,
    /// What was built, and where it lies.
    pub(super) files: Vec<File>,
    folder: PathBuf,
    /// The submission's folder in which it starts.
    pub(super) root: String,
    home: Home,
    /// A value of [`TRIAL_VARIABLE`] that lets more of the student's top-level code run.
    pub(super) second_try: Option<String>,
    _folder: Option<TemporaryFolder>,
}

impl Runnable {
    /// Writes the files to a new folder, for which `{folder}` in the command stands.
    pub(super) fn stage(
        builder: &Builder,
        files: &[File],
        mut command: Vec<String>,
        others: &[String],
    ) -> Result<Self> {
        let mut tools = builder.tools(&mut command, others)?;
        let (temporary, folder) = private_folder().map_err(cannot_write)?;
        for file in files {
            write(&folder, file).map_err(cannot_write)?;
        }
        let above = folder.parent().unwrap_or(&folder);
        let link = builder.host.equip(&mut tools, files, above).map_err(cannot_write)?;
        let exposed = tools.exposed().into_iter().chain(link).chain([folder.clone()]).collect();
        let view = View { exposed, masked: builder.masked.clone() };
        let (environment, files, _folder) = (tools.environment(), files.to_vec(), Some(temporary));
        Ok(Self { command, environment, view, files, folder, _folder, ..Self::default() })
    }

    /// Gives it the data files that it had where it was written.
    pub(super) fn settle(&mut self, origin: &Origin) -> Result<()> {
        // A compiler's lone output belongs in the working folder, as `./a.out` would be.
        let output = format!("{{folder}}/{OUTPUT}");
        if let ([program], Some(word)) =
            (&mut self.files[..], self.command.iter_mut().find(|word| **word == output))
        {
            program.path.insert_str(0, origin.start);
            *word = format!("{{folder}}/{}", program.path);
        }
        self.home = Home::new(origin, &self.files, &self.command);
        let mut absent = self.home.files().filter(|file| !self.folder.join(&file.path).exists());
        absent.try_for_each(|file| write(&self.folder, file)).map_err(cannot_write)
    }

    /// The ways to run it on a case, the likeliest first.
    pub fn ways(&self, case_has_files: bool) -> Vec<Way> {
        let mut ways = self.home.ways(case_has_files);
        if self.second_try.is_some() {
            let usual = ways.iter().find(|way| !way.is_stopgap).copied().unwrap_or_default();
            ways.push(Way { runs_trial: true, ..usual });
        }
        ways
    }

    pub fn place(&self, way: Way, case: CaseFiles) -> Place {
        let value = self.second_try.clone().filter(|_| way.runs_trial);
        let variable = value.map(|value| (TRIAL_VARIABLE.to_owned(), value));
        Place { variable, ..self.home.place(way, case, &self.folder) }
    }

    /// The grader itself, with these arguments.
    pub fn own(builder: &Builder, arguments: &[&str]) -> Result<Self> {
        let program = runner::own_program()?;
        let words = [program.to_string_lossy().into_owned()].into_iter();
        let command = words.chain(arguments.iter().map(|&word| word.to_owned())).collect();
        let view = View { exposed: vec![program], masked: builder.masked.clone() };
        Ok(Self { command, view, ..Self::default() })
    }

    /// The first word of its command.
    pub fn program(&self) -> &str {
        self.command.first().map_or("", String::as_str)
    }

    /// `folder` is that of a copy of the program, if that is the one to run.
    pub fn command(
        &self,
        folder: Option<&str>,
        limits: &Limits,
        arguments: &[String],
    ) -> Vec<OsString> {
        let heap = (2 * limits.memory.div_ceil(1 << 20)).max(64).to_string();
        let stack = (limits.memory / 4 / 1024).clamp(1024, 512 * 1024).to_string();
        let own = self.folder.to_string_lossy();
        let folder = folder.unwrap_or(&own);
        let values = [("{folder}", folder), ("{heap_mib}", &heap), ("{stack_kib}", &stack)];
        let words = fill(&self.command, &values, &[]);
        words.iter().chain(arguments).map(OsString::from).collect()
    }
}

/// A folder that any user could read, as the program's may differ from ours, within a closed one.
fn private_folder() -> io::Result<(TemporaryFolder, PathBuf)> {
    let outer = TemporaryFolder::create()?;
    let inner = outer.path().join(format!("{:016x}", rand::random::<u64>()));
    fs::create_dir(&inner)?;
    set_mode(&inner, 0o755)?;
    outer.admit_programs()?;
    Ok((outer, inner))
}

fn write(folder: &Path, file: &File) -> io::Result<()> {
    let path = folder.join(&file.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    for parent in path.ancestors().skip(1).take_while(|parent| *parent != folder) {
        set_mode(parent, 0o755)?;
    }
    fs::write(&path, &file.bytes)?;
    // Read-only, or a program that runs as our own user could write to it through a link.
    set_mode(&path, if file.executable { 0o555 } else { 0o444 })
}
