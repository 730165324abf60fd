//! POSIX message queues at the `namespaces` level.
//!
//! The kernel has one allowance of queues for each user of the host, so all sandboxes share it.

use std::fs;
use std::path::Path;

use rustix::mount::{MountFlags, mount};

pub const FOLDER: &str = "/dev/mqueue";

/// Whether a queue of the default size could be made now. If that cannot be told, it is assumed.
pub fn has_room() -> bool {
    // The kernel refuses to mount it a second time.
    let _ = mount("mqueue", FOLDER, "mqueue", MountFlags::NOSUID | MountFlags::NODEV, None);
    let trial = Path::new(FOLDER).join("grader-trial");
    match fs::File::create_new(&trial) {
        Ok(_) => fs::remove_file(trial).is_ok(),
        Err(error) => error.raw_os_error() != Some(libc::EMFILE),
    }
}

/// The kernel would take its time over this, and the next case would find the allowance spent.
pub fn remove_all() {
    for queue in fs::read_dir(FOLDER).into_iter().flatten().flatten() {
        let _ = fs::remove_file(queue.path());
    }
}
