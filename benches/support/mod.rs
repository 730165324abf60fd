//! Times commands against one another, on a machine whose speed may drift.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");

/// Something to time.
pub type Work<'a> = &'a dyn Fn() -> io::Result<()>;

/// The times of one piece of work, in the order of the rounds.
#[derive(Default)]
pub struct Times(Vec<Duration>);

impl Times {
    pub fn median(&self) -> f64 {
        median(self.0.iter().map(Duration::as_secs_f64).collect())
    }

    /// The median of each round's ratio, which drift disturbs less than a ratio of medians.
    pub fn ratio_to(&self, other: &Self) -> f64 {
        median(self.0.iter().zip(&other.0).map(|(a, b)| a.div_duration_f64(*b)).collect())
    }
}

impl std::fmt::Display for Times {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [least, most] = [self.0.iter().min(), self.0.iter().max()]
            .map(|time| time.map_or(0.0, Duration::as_secs_f64));
        write!(formatter, "{:.3} s ({least:.3} to {most:.3})", self.median())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// Runs each piece of work once in every round, after one round that only warms caches.
pub fn interleave<const N: usize>(rounds: usize, works: [Work; N]) -> io::Result<[Times; N]> {
    works.iter().try_for_each(|work| work())?;
    let mut all = std::array::from_fn(|_| Times::default());
    for _ in 0..rounds {
        for (work, Times(times)) in works.iter().zip(&mut all) {
            let began = Instant::now();
            work()?;
            times.push(began.elapsed());
        }
    }
    Ok(all)
}

/// Runs a command that must succeed, and discards its stdout.
pub fn run(command: &mut Command) -> io::Result<()> {
    let status = command.stdout(Stdio::null()).status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("{command:?}: {status}"))) }
}

/// Runs a command, and returns its exit code and the peak size in MiB of its largest process.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn peak_memory(command: &mut Command) -> io::Result<(i32, f64)> {
    let child = command.stdout(Stdio::null()).spawn()?.id() as i32;
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and the call only fills in the two values.
    let (waited, account) = unsafe {
        let mut account: libc::rusage = std::mem::zeroed();
        (libc::wait4(child, &mut status, 0, &mut account), account)
    };
    if waited != child {
        return Err(io::Error::last_os_error());
    }
    Ok((libc::WEXITSTATUS(status), account.ru_maxrss as f64 / 1024.0))
}

/// The cores and the load, by which to judge the figures.
pub fn machine() -> String {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    format!("{cores} cores, load average {}", load.split(' ').next().unwrap_or_default())
}
