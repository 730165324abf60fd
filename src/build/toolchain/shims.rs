//! Version managers put a small program on the PATH, which picks the real one at every run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::needs::script_text;
use super::real;
use crate::text::pattern;

/// The program itself, or what a shim would run. `None` if the shim has nothing to run.
pub fn see_through(found: PathBuf) -> Option<PathBuf> {
    let name = found.file_name()?.to_string_lossy();
    let rustup = found.with_file_name("rustup");
    if ["rustc", "cargo"].contains(&&*name) && rustup.exists() {
        return ask(&rustup, &["which", &name]);
    }
    let script = script_text(&found);
    let is_among_shims = found.parent()?.ends_with("shims");
    let is_shim = script.is_some() || is_among_shims || real(&found).ends_with("volta-shim");
    // pyenv, rbenv, jenv and asdf write `exec MANAGER exec NAME`, and mise makes a link to itself.
    let manager = match &script {
        Some(text) => pattern!(r#"(?m)^exec "?([^"\n]+?)"? exec "#)
            .captures(text)
            .map(|found| PathBuf::from(&found[1])),
        None => Some(real(&found)).filter(|manager| manager.ends_with("mise")),
    };
    if let Some(program) = manager.as_deref().and_then(|manager| chosen_by_pyenv(manager, &name)) {
        Some(program)
    } else if is_shim && is_python(&name) {
        ask(&found, &["-I", "-c", "import sys; print(sys.executable)"])
    } else if is_shim && name == "node" {
        ask(&found, &["-p", "process.execPath"])
    } else if let Some(manager) = manager.filter(|_| is_among_shims) {
        ask(&manager, &["which", &name])
    } else {
        Some(found)
    }
}

/// Asking pyenv takes longer than regrading a class, so the plain case is read from its files.
fn chosen_by_pyenv(manager: &Path, name: &str) -> Option<PathBuf> {
    let root = manager.ancestors().nth(2).filter(|_| manager.ends_with("pyenv"))?;
    let folder = real(&env::temp_dir());
    let files = folder.ancestors().map(|folder| folder.join(".python-version"));
    let written =
        || files.chain([root.join("version")]).find_map(|file| fs::read_to_string(file).ok());
    let version =
        env::var("PYENV_VERSION").ok().filter(|name| !name.is_empty()).or_else(written)?;
    let bin = root.join("versions").join(version.trim()).join("bin");
    Some(real(&bin).join(name)).filter(|program| program.is_file() && !version.contains('/'))
}

pub fn is_python(name: &str) -> bool {
    pattern!(r"^(python|pypy)[\d.]*t?$").is_match(name)
}

fn ask(program: &Path, arguments: &[&str]) -> Option<PathBuf> {
    let mut command = Command::new(program);
    // Not in the current folder, where a student's file could choose the version.
    command.args(arguments).current_dir(env::temp_dir()).env_remove("PYENV_DIR");
    command.stdin(Stdio::null()).stderr(Stdio::null());
    let output = command.output();
    let status = output.as_ref().map_or_else(ToString::to_string, |ran| ran.status.to_string());
    tracing::debug!("ran {command:?} | isolation none | {status}");
    let output = output.ok().filter(|output| output.status.success())?;
    Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim()))
}
