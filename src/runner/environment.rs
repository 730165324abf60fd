//! The environment in which a program starts.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::Request;

/// The program's account, whoever runs the grader.
pub const USER: &str = "student";

/// Nothing of the grader's own environment is in it, but for what Windows cannot do without.
pub fn variables(
    request: &Request,
    scratch: &Path,
    clock_folder: &Path,
    on_terminal: bool,
) -> BTreeMap<OsString, OsString> {
    let mut variables = BTreeMap::<OsString, OsString>::new();
    let mut set = |name: &str, value: OsString| variables.insert(name.into(), value);
    set("PATH", "/usr/local/bin:/usr/bin:/bin".into());
    set("HOME", request.working_folder(scratch).into());
    set("TMPDIR", request.working_folder(scratch).into());
    set("USER", USER.into());
    set("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }.into());
    set("TERM", if on_terminal { "xterm" } else { "dumb" }.into());
    if cfg!(windows) {
        set("TEMP", scratch.into());
        set("TMP", scratch.into());
        for name in ["PATH", "PATHEXT", "SystemRoot", "ComSpec"] {
            set(name, std::env::var_os(name).unwrap_or_default());
        }
    }
    for (name, value) in request.environment {
        // A case's own folders come before those of installed packages, which stay.
        let is_list = ["PYTHONPATH", "NODE_PATH"].contains(&name.as_str());
        let earlier = variables.remove(OsStr::new(name)).filter(|_| is_list);
        let separator = if cfg!(windows) { ";" } else { ":" };
        let list = Vec::from_iter([OsString::from(value)].into_iter().chain(earlier));
        variables.insert(name.into(), list.join(OsStr::new(separator)));
    }
    if let Some(clock) = request.virtual_clock {
        for (name, value) in clock.environment(clock_folder, scratch) {
            // Those that a request might also set are lists.
            let list = variables.entry(name.into()).or_default();
            list.push(if list.is_empty() { value } else { format!(" {value}") });
        }
    }
    variables
}
