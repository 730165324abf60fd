//! Tries a level on this host, and says how to get one that is refused.

use std::time::Duration;

use crate::error::{Result, error};
use crate::runner::{Ending, Level, Limits, Request, RunError, Sandbox, Streams, View};

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(30),
    memory: 256 << 20,
    output: 1 << 20,
    processes: 16,
    disk: 1 << 20,
};

pub fn probe(level: Level) -> Result<()> {
    let request = Request {
        command: &["/bin/sh", "-c", ": > file"].map(Into::into),
        environment: &[],
        limits: LIMITS,
        files: &[],
        tree: None,
        collect: None,
        virtual_clock: None,
        channel: false,
        laps: Default::default(),
        forks: false,
    };
    let run = |mut sandbox: Sandbox| sandbox.run(&request, Streams::Batch(&[]));
    let problem = match Sandbox::open(level, &View::default()).and_then(run) {
        Ok(result) if result.ending == Ending::Exited(0) => return Ok(()),
        Ok(result) => format!("a trial program ended with {:?}", result.ending),
        Err(RunError::Sandbox(reason)) => reason,
        Err(fault) => fault.to_string(),
    };
    tracing::debug!("isolation {} is not available: {problem}", level.name());
    Err(error!(Host, "{problem}. {}", advice(level)))
}

fn advice(level: Level) -> &'static str {
    let is_set = |setting: &str, value: &str| {
        std::fs::read_to_string(format!("/proc/sys/{setting}")).is_ok_and(|is| is.trim() == value)
    };
    let exists = |path| std::path::Path::new(path).exists();
    if level == Level::Landlock {
        "This level needs Linux 5.13 or later with `landlock` in the kernel's `lsm=` list, \
         and in a container Docker 23 or later"
    } else if is_set("kernel/apparmor_restrict_unprivileged_userns", "1") && !exists("/.dockerenv")
    {
        "AppArmor restricts user namespaces here, as on Ubuntu 24.04. To allow them: \
         sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
    } else if is_set("kernel/unprivileged_userns_clone", "0") {
        "To allow user namespaces: sudo sysctl kernel.unprivileged_userns_clone=1"
    } else if is_set("user/max_user_namespaces", "0") {
        "To allow user namespaces: sudo sysctl user.max_user_namespaces=10000"
    } else if exists("/.dockerenv") || exists("/run/.containerenv") {
        "A container refuses this by default. To allow it, start the container with --security-opt \
         seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
    } else {
        "This level needs Linux 5.14 or later, with user namespaces allowed"
    }
}
