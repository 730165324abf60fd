//! The namespaces and mounts of the `namespaces` level.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::layout::{DEVICES, Layout, Visibility};
use super::queues;
use super::temporary::Temporary;
use crate::files::set_mode;
use crate::runner::clock;
use crate::runner::environment::USER;
use crate::runner::linux::wire::{CLOCK_FOLDER, Context, SCRATCH};

/// Where the host's files are while the new root is put together.
const HOST: &str = "/grader-host";
/// What covers a hidden file.
const BLANK: &str = "/grader-blank";
/// Before this version the kernel counts a user's processes across namespaces.
const OLDEST_KERNEL: [u32; 2] = [5, 14];
pub const SAFE: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

pub fn unshare_user() -> io::Result<()> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version = release.split(['.', '-']).map(|number| number.parse().unwrap_or(0));
    if version.lt(OLDEST_KERNEL) {
        return Err(io::Error::other(format!("Linux {release} is too old")));
    }
    // SAFETY: the descriptor table is not among the things unshared.
    unsafe { unshare_unsafe(UnshareFlags::NEWUSER) }.to("make a user namespace")
}

pub fn unshare_host() -> io::Result<()> {
    let flags = UnshareFlags::NEWNS | UnshareFlags::NEWUTS;
    // SAFETY: the descriptor table is not among the things unshared.
    unsafe { unshare_unsafe(flags) }.to("make a mount namespace")?;
    rustix::system::sethostname(b"sandbox").to("use the new namespaces")
}

/// Replaces the root with a read-only one that holds the layout and little else.
pub fn enter_root(layout: &Layout, owner: Option<u32>) -> io::Result<Temporary> {
    move_to_empty_root().to("mount a new root")?;
    clock::install(Path::new(CLOCK_FOLDER))?;
    fs::write(BLANK, [])?;
    set_mode(Path::new(BLANK), 0)?;
    fs::create_dir("/etc")?;
    for (path, text) in name_files(owner) {
        if layout.visibility_of(Path::new(path)) == Visibility::Hidden {
            fs::write(path, text)?;
        }
    }
    for (path, visibility) in &layout.borders {
        match visibility {
            Visibility::Shown => show(path).to(format_args!("expose {}", path.display()))?,
            Visibility::Hidden => hide(path).to(format_args!("hide {}", path.display()))?,
        }
    }
    // The kernel mounts a new /proc only where an old one is visible. Each run covers this one.
    for path in DEVICES.iter().chain(&["/proc"]).map(Path::new) {
        if on_host(path).exists() {
            show(path).to(format_args!("expose {}", path.display()))?;
        }
    }
    for (link, target) in &layout.links {
        make_link(link, target)?;
    }
    for (link, target) in [
        ("/dev/fd", "/proc/self/fd"),
        ("/dev/stdin", "/proc/self/fd/0"),
        ("/dev/stdout", "/proc/self/fd/1"),
        ("/dev/stderr", "/proc/self/fd/2"),
    ] {
        make_link(Path::new(link), Path::new(target))?;
    }
    fs::create_dir_all(queues::FOLDER)?;
    let temporary = Temporary::prepare().to("prepare the temporary folders")?;
    mount::unmount(HOST, UnmountFlags::DETACH).to("detach the host's files")?;
    fs::remove_dir(HOST)?;
    make_all_read_only().to("make the root read-only")?;
    Ok(temporary)
}

/// What lets a program look up its own machine, user and group.
fn name_files(owner: Option<u32>) -> [(&'static str, String); 4] {
    let user = owner.unwrap_or(rustix::process::geteuid().as_raw());
    let group = owner.unwrap_or(rustix::process::getegid().as_raw());
    [
        ("/etc/hosts", "127.0.0.1 localhost sandbox\n::1 ip6-localhost\n".into()),
        ("/etc/passwd", format!("{USER}:x:{user}:{group}::{SCRATCH}:/bin/sh\n")),
        ("/etc/group", format!("{USER}:x:{group}:\n")),
        ("/etc/nsswitch.conf", "hosts: files\npasswd: files\ngroup: files\n".into()),
    ]
}

fn move_to_empty_root() -> io::Result<()> {
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    // Any folder would do: the pivot uncovers it again.
    mount::mount("tmpfs", "/dev", "tmpfs", SAFE, c"mode=755")?;
    let old_root = format!("/dev{HOST}");
    fs::create_dir(&old_root)?;
    rustix::process::pivot_root("/dev", old_root)?;
    std::env::set_current_dir("/")
}

fn on_host(path: &Path) -> PathBuf {
    Path::new(HOST).join(path.strip_prefix("/").unwrap_or(path))
}

fn show(path: &Path) -> io::Result<()> {
    let source = on_host(path);
    if source.is_dir() {
        fs::create_dir_all(path)?;
    } else {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::File::create_new(path)?;
    }
    Ok(mount::mount_bind_recursive(source, path)?)
}

fn hide(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        Ok(mount::mount("tmpfs", path, "tmpfs", SAFE, c"mode=755")?)
    } else {
        Ok(mount::mount_bind(BLANK, path)?)
    }
}

pub fn make_link(link: &Path, target: &Path) -> io::Result<()> {
    if link.symlink_metadata().is_ok() {
        return Ok(());
    }
    link.parent().map_or(Ok(()), fs::create_dir_all)?;
    symlink(target, link)
}

fn make_all_read_only() -> io::Result<()> {
    let change = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let (root, flags, size) = (c"/".as_ptr(), libc::AT_RECURSIVE, size_of_val(&change));
    // SAFETY: the path and the structure, whose size is given, outlive the call.
    let result = unsafe {
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, root, flags, &change, size)
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Mounts the `/proc` of this pid namespace, and returns it.
pub fn mount_proc() -> io::Result<fs::File> {
    let flags = SAFE | MountFlags::NOEXEC | MountFlags::RDONLY;
    mount::mount("proc", "/proc", "proc", flags, None).to("mount /proc")?;
    fs::File::open("/proc")
}
