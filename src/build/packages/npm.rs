//! Node's packages, with none of their scripts.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Map, Value, json};

use super::{Versions, run};
use crate::build::cannot_write;
use crate::build::toolchain::Tool;
use crate::error::{Result, bail, error};
use crate::files;
use crate::suite::files_of_program;
use crate::text::{self, pattern};

pub const MODULES: &str = "node_modules";
const MANIFEST: &str = "package.json";
const LOCK: &str = "package-lock.json";
const LISTS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

fn read(path: &Path) -> Result<Map<String, Value>> {
    serde_json::from_str(&text::decode(&files::read(path)?)).map_err(|cause| {
        error!(Suite, "{} is not a JSON object", path.file_name().unwrap_or_default().display())
            .caused_by(cause)
    })
}

/// Each dependency that is a file or a folder, and the value that names it. Refuses a repository.
fn local<'a>(
    manifest: &'a mut Map<String, Value>,
    path: &Path,
) -> Result<Vec<(PathBuf, &'a mut Value)>> {
    let lists = manifest.iter_mut().filter(|(key, _)| LISTS.contains(&key.as_str()));
    let mut found = Vec::new();
    for (name, value) in lists.filter_map(|(_, list)| list.as_object_mut()).flatten() {
        let source = value.as_str().unwrap_or_default();
        if pattern!(r"^(file:|\.|/)|^[^:]*\.(tgz|tar|tar\.gz)$").is_match(source) {
            let place = path.with_file_name(&*pattern!(r"^file:(//)?").replace(source, ""));
            if !place.exists() {
                bail!(Suite, "`{name}` is to come from {source}, which does not exist");
            }
            found.push((place, value));
        } else if source.contains([':', '/'])
            && !pattern!(r"^npm:|^https?:.*\.(tgz|tar|tar\.gz)$").is_match(source)
        {
            bail!(
                Suite,
                "`{name}` is to come from {source}, and npm would run its scripts. Name a version, or a file made by `npm pack`"
            );
        }
    }
    Ok(found)
}

pub fn inputs(path: &Path) -> Result<Vec<PathBuf>> {
    let mut manifest = read(path)?;
    let places = local(&mut manifest, path)?.into_iter().flat_map(|(place, _)| contents(&place));
    Ok(places.chain(Some(path.with_file_name(LOCK)).filter(|lock| lock.is_file())).collect())
}

fn contents(place: &Path) -> Vec<PathBuf> {
    if place.is_dir() { files_of_program(place) } else { vec![place.to_owned()] }
}

pub fn install(node: &Tool, requirements: &Path, folder: &Path) -> Result<Versions> {
    let mut manifest = read(requirements)?;
    manifest.retain(|key, _| LISTS.contains(&key.as_str()) || key == "overrides");
    for (index, (place, value)) in local(&mut manifest, requirements)?.into_iter().enumerate() {
        let name =
            if place.is_dir() { format!("local/{index}") } else { format!("local/{index}.tgz") };
        copy(&place, &folder.join(&name))?;
        *value = json!(format!("file:{name}"));
    }
    files::write(&folder.join(MANIFEST), json!(manifest).to_string())?;
    if let Ok(lock) = fs::read(requirements.with_file_name(LOCK)) {
        files::write(&folder.join(LOCK), lock)?;
    }

    // The npm that belongs to this Node, which it finds on the PATH.
    let usual = env::var_os("PATH").unwrap_or_default();
    let folders =
        node.program.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&usual));
    let path = env::join_paths(folders).unwrap_or(usual.clone());
    let Ok(npm) = which::which_in("npm", Some(&path), folder) else {
        bail!(Host, "`npm` is not installed, or is not on the PATH");
    };
    let mut command = Command::new(npm);
    command.args(["install", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]);
    // Some versions run the scripts of a dependency's own folders and repositories all the same.
    command
        .args(["--script-shell=/bin/false", "--git=/bin/false"])
        .env("npm_config_allow_git", "none");
    command.args([
        "--no-update-notifier",
        "--no-color",
        "--no-global",
        "--package-lock",
        "--prefix",
    ]);
    run("npm", command.arg(folder).current_dir(folder).env("PATH", path))?;

    fs::create_dir_all(folder.join(MODULES)).map_err(cannot_write)?;
    let lock = read(&folder.join(LOCK))?;
    let packages = lock.get("packages").and_then(Value::as_object);
    let versions = packages.into_iter().flatten().filter_map(|(place, package)| {
        let linked = package["resolved"].as_str().and_then(|target| packages?.get(target));
        let version = linked.unwrap_or(package)["version"].as_str()?;
        Some((place.strip_prefix("node_modules/")?.to_owned(), version.to_owned()))
    });
    Ok(versions.collect())
}

/// Copies a package, less the scripts that npm would run to prepare a folder.
fn copy(from: &Path, to: &Path) -> Result<()> {
    for file in contents(from) {
        let inner = file.strip_prefix(from).unwrap_or(&file);
        let copy = if from.is_dir() { to.join(inner) } else { to.to_owned() };
        fs::create_dir_all(copy.parent().unwrap_or(to)).map_err(cannot_write)?;
        if inner == Path::new(MANIFEST) {
            let mut manifest = read(&file)?;
            manifest.retain(|key, _| key != "scripts" && key != "devDependencies");
            files::write(&copy, json!(manifest).to_string())?;
        } else {
            fs::copy(&file, copy).map_err(cannot_write)?;
        }
    }
    Ok(())
}
