//! The Landlock rules of the `landlock` level.

use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetStatus, Scope,
};
use rustix::fs::{Mode, OFlags};

use super::layout::{DEVICES, Layout, Visibility};
use crate::runner::linux::wire::Context;

/// The newest version whose rights are used. An older kernel enforces those that it knows.
const VERSION: ABI = ABI::V6;

pub struct Ruleset(RulesetCreated);

impl Ruleset {
    pub fn new(layout: &Layout, scratch: &Path) -> io::Result<Self> {
        let created = landlock::Ruleset::default()
            .handle_access(AccessFs::from_all(VERSION))
            .and_then(|ruleset| ruleset.scope(Scope::from_all(VERSION)))
            .and_then(landlock::Ruleset::create);
        let mut ruleset = Self(created.to("create a Landlock ruleset")?);
        for (path, _) in layout.borders.iter().filter(|(_, it)| **it == Visibility::Shown) {
            ruleset.show(path, layout)?;
        }
        for device in DEVICES {
            ruleset.allow_path(Path::new(device), device_rights())?;
        }
        // Runtimes read about themselves here. Landlock itself guards other processes' secrets.
        ruleset.allow_path(Path::new("/proc"), AccessFs::ReadFile | AccessFs::ReadDir)?;
        ruleset.allow_path(scratch, AccessFs::from_all(VERSION))?;
        Ok(ruleset)
    }

    /// A rule covers all beneath it, so a folder with something to hide is allowed entry by entry.
    fn show(&mut self, path: &Path, layout: &Layout) -> io::Result<()> {
        let hidden: Vec<_> = (layout.borders.iter())
            .filter(|(border, it)| **it == Visibility::Hidden && border.starts_with(path))
            .collect();
        if hidden.is_empty() {
            return self.allow_path(path, AccessFs::from_read(VERSION));
        }
        if !hidden.iter().any(|(border, _)| border.is_dir()) {
            self.allow_path(path, AccessFs::ReadDir.into())?;
        }
        for entry in std::fs::read_dir(path).into_iter().flatten().flatten() {
            if layout.visibility_of(&entry.path()) == Visibility::Shown {
                self.show(&entry.path(), layout)?;
            }
        }
        Ok(())
    }

    fn allow_path(&mut self, path: &Path, rights: BitFlags<AccessFs>) -> io::Result<()> {
        // A link is not followed, for it may lead to something hidden.
        let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        rustix::fs::open(path, flags, Mode::empty()).map_or(Ok(()), |file| self.allow(file, rights))
    }

    /// Lets programs open this device again by name, as `/dev/stdin` does.
    pub fn allow_device(&mut self, device: impl AsFd) -> io::Result<()> {
        self.allow(device, device_rights())
    }

    fn allow(&mut self, file: impl AsFd, rights: BitFlags<AccessFs>) -> io::Result<()> {
        (&mut self.0).add_rule(PathBeneath::new(file, rights)).map(drop).to("add a Landlock rule")
    }

    pub fn enforce(&self) -> io::Result<()> {
        let status = self.0.try_clone()?.restrict_self().to("enforce Landlock")?;
        if status.ruleset == RulesetStatus::NotEnforced {
            return Err(io::Error::other("this kernel does not offer Landlock"));
        }
        Ok(())
    }
}

/// The version of Landlock that this kernel offers, or 0.
pub fn kernels_version() -> u32 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag and no attributes, the call only returns a number.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) };
    u32::try_from(version).unwrap_or(0)
}

fn device_rights() -> BitFlags<AccessFs> {
    AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev
}
