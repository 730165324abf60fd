//! Python's packages, from wheels alone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Versions, run};
use crate::build::cannot_write;
use crate::build::toolchain::Tool;
use crate::error::{Result, bail};
use crate::files;
use crate::text::{self, pattern};

pub const MODULES: &str = "site-packages";

/// These say where to find wheels, or which.
const HARMLESS_OPTIONS: [&str; 10] = [
    "-i",
    "--index-url",
    "--extra-index-url",
    "--no-index",
    "--trusted-host",
    "--pre",
    "--prefer-binary",
    "--only-binary",
    "--require-hashes",
    "--hash",
];

/// Refuses a line that asks for a build, and returns the files that the lines name.
pub fn inputs(path: &Path) -> Result<Vec<PathBuf>> {
    let top = path.parent().unwrap_or(path);
    let (mut lists, mut wheels) = (vec![path.to_owned()], Vec::new());
    let mut next = 0;
    while let Some(list) = lists.get(next).cloned() {
        let text = text::decode(&files::read(&list)?);
        let text = pattern!(r"\\\r?\n").replace_all(&text, "");
        let text = pattern!(r"(?m)(^|\s)#.*").replace_all(&text, "");
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let start = pattern!(r"(^|\s)-").find(line).map_or(line.len(), |found| found.start());
            let (requirement, options) = line.split_at(start);
            wheels.extend(wheel(requirement, top)?);
            for (option, value) in split_options(options) {
                let beside = list.with_file_name(value.strip_prefix("file://").unwrap_or(&value));
                match option.as_str() {
                    "-r" | "--requirement" | "-c" | "--constraint" => {
                        let Ok(real) = beside.canonicalize() else {
                            bail!(Suite, "`{line}` names no file of the suite's");
                        };
                        if lists
                            .iter()
                            .all(|known| known.canonicalize().ok().as_ref() != Some(&real))
                        {
                            lists.push(beside);
                        }
                    }
                    "-f" | "--find-links" if Path::new(&value).is_relative() => {
                        let entries = fs::read_dir(beside).into_iter().flatten().flatten();
                        let paths = entries.map(|entry| entry.path());
                        wheels
                            .extend(paths.filter(|path| path.extension() == Some("whl".as_ref())));
                    }
                    "-f" | "--find-links" => (),
                    _ if HARMLESS_OPTIONS.contains(&&*option) && !value.contains(":none:") => (),
                    _ => bail!(
                        Suite,
                        "`{line}` is not allowed: only wheels are installed, and `{option}` could undo that"
                    ),
                }
            }
        }
        next += 1;
    }
    wheels.sort();
    Ok([&lists[1..], &wheels].concat())
}

/// Each option with its value, however they are joined.
fn split_options(text: &str) -> Vec<(String, String)> {
    let words =
        shlex::split(text).unwrap_or_else(|| text.split_whitespace().map(String::from).collect());
    let mut options: Vec<(String, String)> = Vec::new();
    for word in words {
        match (pattern!(r"^(--[^=]*|-.?)=?(.*)").captures(&word), options.last_mut()) {
            (Some(found), _) => options.push((found[1].into(), found[2].into())),
            (None, Some((_, value))) => *value = word,
            (None, None) => (),
        }
    }
    options
}

/// The wheel on this machine that a requirement names, if it names a place and not just a package.
fn wheel(requirement: &str, top: &Path) -> Result<Option<PathBuf>> {
    let named = requirement.split(';').next().unwrap_or_default().trim();
    let place =
        pattern!(r"^[\w.-]+\s*(\[.*?\])?\s*@\s*|(\[[\w\s,.-]*\]|[#?].*)$").replace_all(named, "");
    let is_place = pattern!(r"^\.|[/\\:]|\.(whl|zip|tar|tgz|tbz|txz|gz|bz2|xz)$").is_match(&place);
    if !is_place {
        return Ok(None);
    } else if !place.ends_with(".whl") {
        bail!(
            Suite,
            "`{named}` is not a wheel. Building it would run its code, so make a wheel with `pip wheel` and name that"
        );
    }
    let path = top.join(pattern!(r"^file:(//)?").replace(&place, "").as_ref());
    Ok(path.is_file().then_some(path))
}

pub fn install(python: &Tool, requirements: &Path, folder: &Path) -> Result<Versions> {
    let target = folder.join(MODULES);
    fs::create_dir(&target).map_err(cannot_write)?;
    let mut command = Command::new(&python.program);
    command.args(["-E", "-c", include_str!("wheels_only.py"), "install", "--only-binary=:all:"]);
    command.args(["--no-input", "--no-user", "--no-color", "--progress-bar=off"]);
    command.args([
        "--disable-pip-version-check",
        "--no-warn-conflicts",
        "--no-warn-script-location",
    ]);
    command.arg("--target").arg(&target).arg("--requirement").arg(requirements);
    // pip looks for a wheel's relative path from here.
    command.current_dir(requirements.parent().unwrap_or(folder));
    run("pip", command.env("PIP_REQUIRE_VIRTUALENV", "0"))?;
    let entries = fs::read_dir(target).map_err(cannot_write)?.flatten();
    let versions = entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let (package, version) = name.strip_suffix(".dist-info")?.rsplit_once('-')?;
        Some((package.to_owned(), version.to_owned()))
    });
    Ok(versions.collect())
}
