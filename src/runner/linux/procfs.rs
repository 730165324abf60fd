//! Reads a `/proc`. A task may vanish at any moment, so every answer is optional.

use std::fs::File;
use std::io::Read;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::fs::{AtFlags, Dir, Mode, OFlags, Stat};

pub struct Procfs(pub OwnedFd);

/// The `stat` file of a process or a thread.
pub struct Status {
    pub name: String,
    /// Running, ready to run, or waiting for a disk.
    pub busy: bool,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident: u64,
}

/// The `schedstat` file of a thread.
#[derive(Clone, Copy, Default)]
pub struct Schedule {
    pub queued: Duration,
    pub turns: u64,
}

impl Procfs {
    pub fn open() -> std::io::Result<Self> {
        Ok(Self(File::open("/proc")?.into()))
    }

    pub fn file(&self, path: &str) -> Option<File> {
        let flags = OFlags::RDONLY | OFlags::CLOEXEC;
        rustix::fs::openat(&self.0, path, flags, Mode::empty()).ok().map(File::from)
    }

    pub fn text(&self, path: &str) -> Option<String> {
        let mut bytes = Vec::with_capacity(1024);
        self.file(path)?.take(1 << 20).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn stat(&self, path: &str) -> Option<Stat> {
        rustix::fs::statat(&self.0, path, AtFlags::empty()).ok()
    }

    /// The entries of a folder that are numbers.
    pub fn ids(&self, folder: &str) -> Vec<i32> {
        let entries = self.file(folder).and_then(|folder| Dir::new(folder).ok());
        (entries.into_iter().flatten().map_while(Result::ok))
            .filter_map(|entry| entry.file_name().to_str().ok()?.parse().ok())
            .collect()
    }

    /// The number after `label` in a file of labelled lines.
    pub fn figure(&self, path: &str, label: &str) -> Option<u64> {
        let text = self.text(path)?;
        let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
        rest.split_whitespace().next()?.parse().ok()
    }

    pub fn status(&self, task: &str) -> Option<Status> {
        let text = self.text(&format!("{task}/stat"))?;
        // The name is the program's to choose, and may hold brackets and spaces.
        let (name, rest) = text.split_once('(')?.1.rsplit_once(") ")?;
        let fields: Vec<&str> = rest.split(' ').collect();
        // Fields go by their numbers in proc(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let time = |ticks: u64| {
            let per_second = rustix::param::clock_ticks_per_second().max(1);
            Duration::from_millis(ticks.saturating_mul(1000) / per_second)
        };
        Some(Status {
            name: name.to_owned(),
            busy: rest.starts_with(['R', 'D']),
            cpu: time(field(14)? + field(15)?),
            children_cpu: time(field(16)? + field(17)?),
            resident: field(24)? * rustix::param::page_size() as u64,
        })
    }

    pub fn schedule(&self, thread: &str) -> Option<Schedule> {
        let text = self.text(&format!("{thread}/schedstat"))?;
        let mut numbers = text.split_whitespace().skip(1).map(str::parse);
        let queued = Duration::from_nanos(numbers.next()?.ok()?);
        Some(Schedule { queued, turns: numbers.next()?.ok()? })
    }
}
