//! The user that a program runs as when the grader is root.
#![allow(unsafe_code)]

use std::io;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use rustix::process::{Gid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::runner::reach::{Obstacle, obstacle};
use crate::runner::{View, own_program};

/// Ids that no account has: above all ordinary use or, in a container of 65,536, near its top.
const SPARE_IDS: [Range<u32>; 2] = [0x7E00_0000..0x7E40_0000, 61_184..65_519];

/// Set by a caller that relies on file permissions to keep its secrets.
const UNPRIVILEGED: &str = "GRADER_UNPRIVILEGED";

/// A user and group id that owns nothing.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct SandboxUser {
    pub id: u32,
    /// The capability without which it could not use its own toolchain, if there is one.
    capability: u64,
    /// The group that may enter the temporary folder which holds its program.
    group: Option<u32>,
}

impl SandboxUser {
    /// `None` unless this process is able to change user. `serial` tells sandboxes apart.
    pub fn choose(serial: u32, needed: &[PathBuf], through_parents: bool) -> Option<Self> {
        let held = thread::capabilities(None).ok()?.effective;
        let required = CapabilitySet::SETUID
            | CapabilitySet::SETGID
            | CapabilitySet::CHOWN
            | CapabilitySet::KILL
            | CapabilitySet::FOWNER
            | CapabilitySet::DAC_OVERRIDE;
        if !rustix::process::geteuid().is_root() || !held.contains(required) {
            return None;
        }
        let maps = [mapped_ids("uid_map"), mapped_ids("gid_map")];
        let id = (SPARE_IDS.iter())
            .map(|spare| spare.start + serial % (spare.end - spare.start))
            .find(|id| maps.iter().all(|map| map.iter().any(|ids| ids.contains(id))))?;
        let group = (needed.iter().filter(|_| through_parents))
            .filter_map(|path| path.parent()?.metadata().ok())
            .filter(|folder| folder.uid() == 0 && folder.mode() & 0o777 == 0o710)
            .map(|folder| folder.gid())
            .find(|group| SPARE_IDS.iter().any(|spare| spare.contains(group)));
        let capability = match obstacle(needed, through_parents, group) {
            Obstacle::None => CapabilitySet::empty(),
            // Docker withholds this weaker one.
            Obstacle::Reading if held.contains(CapabilitySet::DAC_READ_SEARCH) => {
                CapabilitySet::DAC_READ_SEARCH
            }
            Obstacle::Reading | Obstacle::Executing => CapabilitySet::DAC_OVERRIDE,
        };
        Some(Self { id, capability: capability.bits(), group })
    }
}

/// A group that nobody is in, if programs run as another user.
pub fn spare_group() -> Option<u32> {
    SandboxUser::choose(rand::random(), &[], false).map(|user| user.id)
}

/// Refuses, where that was asked for, a program that file permissions would not stop.
pub fn check_unprivileged(run_as: Option<SandboxUser>, view: &View) -> io::Result<()> {
    let is_own = || own_program().is_ok_and(|own| view.exposed == [own]);
    let why = match run_as {
        _ if std::env::var_os(UNPRIVILEGED).is_none_or(|value| value.is_empty()) => return Ok(()),
        None => "the grader cannot run programs as another user",
        Some(user) if user.capability == 0 || is_own() => return Ok(()),
        Some(_) => {
            "only root can use the toolchain or the temporary folder: open them to all users"
        }
    };
    Err(io::Error::other(format!("{UNPRIVILEGED} is set, but {why}")))
}

/// Gives up every privilege for good. It is safe to call between fork and exec.
pub fn drop_privileges(run_as: Option<SandboxUser>) -> io::Result<()> {
    let kept = CapabilitySet::from_bits_retain(run_as.map_or(0, |user| user.capability));
    if let Some(SandboxUser { id, group: admitted, .. }) = run_as {
        if !kept.is_empty() {
            // Unlike merely keeping capabilities, this also makes `access` heed them.
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)
                .or_else(|_| thread::set_keep_capabilities(true))?;
        }
        let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
        thread::set_thread_groups(admitted.map(Gid::from_raw).as_slice())?;
        thread::set_thread_res_gid(group, group, group)?;
        thread::set_thread_res_uid(user, user, user)?;
    }
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: kept };
    thread::set_capabilities(None, sets)?;
    if !kept.is_empty() {
        thread::configure_capability_in_ambient_set(kept, true)?;
    }
    Ok(thread::set_no_new_privs(true)?)
}

/// Calls `look` with the right to read the `/proc` files of the sandbox user's processes.
///
/// Docker denies root that right, so the calling thread acts as that user meanwhile.
pub fn inspecting<T>(run_as: Option<u32>, look: impl FnOnce() -> T) -> T {
    let held = run_as.and_then(|_| thread::capabilities(None).ok());
    let held = held.filter(|held| !held.effective.contains(CapabilitySet::SYS_PTRACE));
    let Some((id, held)) = run_as.zip(held) else { return look() };
    // SAFETY: they take numbers only, and change this thread alone.
    let pass_for = |user, group| unsafe { (libc::setfsuid(user), libc::setfsgid(group)) };
    let (user, group) = pass_for(id, id);
    // The change dropped some capabilities, and one who looks must have all that the process has.
    let _ = thread::set_capabilities(None, held);
    let seen = look();
    pass_for(user as u32, group as u32);
    seen
}

/// The ids that exist in this user namespace, by its `uid_map` or `gid_map`.
pub fn mapped_ids(map: &str) -> Vec<Range<u32>> {
    let text = std::fs::read_to_string(format!("/proc/self/{map}"))
        .unwrap_or_else(|_| format!("0 0 {}", u32::MAX));
    let range = |line: &str| {
        let mut numbers = line.split_whitespace().map(str::parse::<u32>);
        let (first, count) = (numbers.next()?.ok()?, numbers.nth(1)?.ok()?);
        Some(first..first.saturating_add(count))
    };
    text.lines().filter_map(range).collect()
}

/// How many tasks to allow for beside a program that shares its user with the rest of the host.
pub fn tasks_of_others() -> u64 {
    const ROOM_TO_GROW: u64 = 2048;
    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let existing = load.split([' ', '/']).nth(4).and_then(|count| count.parse::<u32>().ok());
    u64::from(existing.unwrap_or(u32::MAX)) + ROOM_TO_GROW
}
