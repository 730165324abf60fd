//! A program that is ready to run, in a temporary folder of its own.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::compiler::fill;
use super::{Builder, cannot_write};
use crate::error::Result;
use crate::files::{File, set_mode};
use crate::runner::{self, Limits, View};

pub struct Runnable {
    /// Still holds the placeholders that depend on a case's limits.
    command: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub view: View,
    _folder: Option<TempDir>,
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
        let place = folder.to_string_lossy();
        let command = command.iter().map(|word| word.replace("{folder}", &place)).collect();
        let exposed = tools.exposed().into_iter().chain(link).chain([folder]).collect();
        let view = View { exposed, masked: builder.masked.clone() };
        Ok(Self { command, environment: tools.environment(), view, _folder: Some(temporary) })
    }

    /// The grader itself, with these arguments.
    pub fn own(builder: &Builder, arguments: &[&str]) -> Result<Self> {
        let program = runner::own_program()?;
        let words = [program.to_string_lossy().into_owned()].into_iter();
        let command = words.chain(arguments.iter().map(|&word| word.to_owned())).collect();
        let view = View { exposed: vec![program], masked: builder.masked.clone() };
        Ok(Self { command, environment: Vec::new(), view, _folder: None })
    }

    /// The first word of its command.
    pub fn program(&self) -> &str {
        self.command.first().map_or("", String::as_str)
    }

    pub fn command(&self, limits: &Limits, arguments: &[String]) -> Vec<OsString> {
        let heap = (2 * limits.memory.div_ceil(1 << 20)).max(64).to_string();
        let stack = (limits.memory / 4 / 1024).clamp(1024, 512 * 1024).to_string();
        let words = fill(&self.command, &[("{heap_mib}", &heap), ("{stack_kib}", &stack)], &[]);
        words.iter().chain(arguments).map(OsString::from).collect()
    }
}

/// A folder that any user can enter, as the program's may differ from ours, but none can find.
fn private_folder() -> io::Result<(TempDir, PathBuf)> {
    let outer = tempfile::Builder::new().prefix("grader-").tempdir()?;
    let inner = outer.path().canonicalize()?.join(format!("{:016x}", rand::random::<u64>()));
    fs::create_dir(&inner)?;
    set_mode(&inner, 0o755)?;
    set_mode(outer.path(), 0o711)?;
    Ok((outer, inner))
}

fn write(folder: &Path, file: &File) -> io::Result<()> {
    let path = folder.join(&file.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    for parent in path.ancestors().skip(1).take_while(|parent| *parent != folder) {
        set_mode(parent, 0o755)?;
    }
    fs::write(&path, &file.bytes)?;
    set_mode(&path, if file.executable { 0o755 } else { 0o644 })
}
